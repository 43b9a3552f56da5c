"""Exercises on ranking. The engine's explanations solve them."""

import math
from itertools import pairwise
from random import Random
from statistics import mean

from tui_ir.engine import LocalRanking, Ranking
from tui_ir.engine.scoring import Equation
from tui_ir.i18n import _
from tui_ir.plumbing.rounding import number
from tui_ir.render.blocks import Content
from tui_ir.render.explanation import (
    length_working,
    lengths_in,
    ordered_rows,
    own_steps,
    share_table,
    sum_line,
    working_lines,
)
from tui_ir.render.inks import Inks
from tui_ir.render.text import plain
from tui_ir.teaching.exercises.exercise import (
    Exercise,
    counted,
    counts_table,
    require,
    some_words,
)
from tui_ir.teaching.exercises.question import TOLERANCE, Question

_SIZE, _UNWRAPPED = 4, 1000


def _row(random: Random, df: int, most: int = 3) -> list[int]:
    """A term's count in each document."""
    return random.sample([random.randint(1, most) * (n < df) for n in range(_SIZE)], _SIZE)


def _order(ranking: Ranking) -> list[int]:
    """The documents by score, which must be far enough apart that no rounding swaps them."""
    require(all(a.score - b.score > 6 * TOLERANCE for a, b in pairwise(ranking)))
    return [int(hit.id) for hit in ranking]


def _score(ranking: Ranking, document: int) -> float:
    return ranking.explain(str(document)).score


def _explained(ranking: Ranking, document: int) -> list[Content]:
    """A score's explanation as steps: the vectors' lengths, each term, and last their sum."""
    explanation, inks = ranking.explain(str(document)), Inks(ranking)
    rows = ordered_rows(explanation)
    adding = [row for row in rows if row.share is not None]
    steps: list[Content] = [
        [*_written([root]), table] for root, table in map(length_working, lengths_in(adding))
    ]
    for row in adding:
        title = _("The term “{term}” in d{n}:", term=row.label, n=document)
        steps.append([title, *_written(own_steps(row)[::-1])])
    return [*steps, [share_table(rows, inks), plain(sum_line(explanation, inks))]]


def _written(steps: list[Equation]) -> list[str]:
    return [plain(line).strip() for line in working_lines(steps, _UNWRAPPED)]


def _idf_question(ranking: Ranking, term: str, base: float) -> Question:
    rows = (row for hit in ranking for row in ranking.explain(hit.id).rows)
    row = next(row for row in rows if row.label == term and row.share)
    (idf,) = [step for step in row.steps if step.name == "idf"]
    slips = _in_other_bases(idf.value, base) | {
        _("That is before taking the logarithm."): base**idf.value
    }
    return Question(
        _("What is the idf of “{term}”?", term=term), idf.value, [_written([idf])], slips
    )


def _in_other_bases(value: float, base: float) -> dict[str, float]:
    """What a value that is proportional to a logarithm comes to in each base."""
    names = {
        10: _("That is with base 10."),
        2: _("That is with base 2."),
        math.e: _("That is with natural logarithms."),
    }
    return {name: value * math.log(base, other) for other, name in names.items()}


def _order_question(ranking: Ranking, slip: str, slipped: Ranking) -> Question:
    order = _order(ranking)
    working: list[Content] = []
    for document in sorted(order):
        steps = next(row for row in ranking.explain(str(document)).rows if row.share).steps
        (length,) = _written([step for step in steps if step.name in ("|d|", "norm")])
        working.append([f"d{document}: {length}", *_explained(ranking, document)[-1]])
    text = _("Rank the documents that score above 0: give their numbers, the best first.")
    return Question(text, order, working, {slip: _order(slipped)}, among=sorted(order))


def tfidf(random: Random) -> Exercise:
    """Normalising takes first place from the document with the largest dot product."""
    words = some_words(random, 5)
    counts = {word: _row(random, df) for word, df in zip(words, (1, 2, 2, 1, 4), strict=True)}
    require(counts[words[1]] != counts[words[2]])
    size = random.choice((8, 16, 32, 64))
    collection, query = counted(counts, size), " ".join(words[:3])

    def ranked(smart: str) -> Ranking:
        return collection.search(query, f"tfidf:smart={smart},log=2")

    cosines, products = ranked("ntc.ntc"), ranked("ntn.ntn")
    document = _order(products)[0]
    require(len(cosines) == 3, _order(cosines)[0] != document)
    rows = cosines.explain(str(document)).rows
    length = next(step.value for row in rows for step in row.steps if step.name == "|d|")
    rules = _(
        "Of N = {size} documents, only these four have any of these terms, and they have no "
        "others. The query is “{query}”. In documents and query alike, a term weighs tf·idf, with "
        "tf its count and idf = log₂(N/df). The score is the cosine between the two vectors.",
        size=size,
        query=query,
    )
    of_length, *steps = _explained(cosines, document)
    unnormalised = _("That is before normalising.")
    return Exercise(
        [rules, counts_table(dict(sorted(counts.items())))],
        [
            _idf_question(cosines, random.choice(words[:2]), 2),
            Question(
                _("What is the Euclidean length of the vector of d{n}?", n=document),
                length,
                [of_length],
                _in_other_bases(length, 2)
                | {
                    _("That is before taking the square root."): length**2,
                    _("That is without idf."): math.hypot(
                        *(row[document - 1] for row in counts.values())
                    ),
                },
            ),
            Question(
                _("What is the score of d{n}?", n=document),
                _score(cosines, document),
                steps,
                {
                    unnormalised: _score(products, document),
                    _("That leaves out the query's length."): _score(ranked("ntc.ntn"), document),
                    _("That leaves out the document's length."): _score(
                        ranked("ntn.ntc"), document
                    ),
                    _("That is without idf."): _score(ranked("nnc.nnc"), document),
                    _("That is without idf in the query."): _score(ranked("ntc.nnc"), document),
                },
            ),
            _order_question(cosines, unnormalised, products),
        ],
    )


def bm25(random: Random) -> Exercise:
    """The discount for length takes first place from a long document."""
    first, second, filler = some_words(random, 3)
    counts = {first: _row(random, 2, 4), second: _row(random, 3, 4)}
    lengths = random.sample([4, 8, 12, 16], _SIZE)
    rest = [length - a - b for length, a, b in zip(lengths, *counts.values(), strict=True)]
    require(min(rest) >= 0)
    size = random.randint(5, 30)
    collection, query = counted(counts | {filler: rest}, size), f"{first} {second}"
    ranking, flat = (collection.search(query, f"bm25:idf=plain,b={b}") for b in (0.75, 0))
    document = _order(flat)[0]
    require(len(ranking) == 3, _order(ranking)[0] != document)
    rules = _(
        "There are N = {size} documents, of mean length {mean}. Only these four can have a term of "
        "the query “{query}”. BM25 adds up, for each of its terms, "
        "idf·tf·(k1 + 1)/(tf + k1·(1 − b + b·length/mean length)), with idf = ln(N/df), "
        "k1 = {k1} and b = {b}.",
        size=size,
        mean=number(mean(lengths)),
        query=query,
        k1=number(1.2),
        b=number(0.75),
    )
    score, lengthless = _score(ranking, document), _("That ignores length, as if b were 0.")
    return Exercise(
        [rules, counts_table(counts | {"(" + _("length") + ")": lengths})],
        [
            _idf_question(ranking, random.choice((first, second)), math.e),
            Question(
                _("What is the score of d{n}?", n=document),
                score,
                _explained(ranking, document),
                _in_other_bases(score, math.e)
                | {
                    lengthless: _score(flat, document),
                    _("That leaves out the factor k1 + 1."): score / 2.2,
                    _("That is with Lucene's idf."): _score(collection.search(query), document),
                },
            ),
            _order_question(ranking, lengthless, flat),
        ],
    )


def rocchio(random: Random) -> Exercise:
    """Feedback finds a document that has no word of the query."""
    asked, gained, lost, other = words = some_words(random, 4)
    counts = {word: [random.randint(0, 4) for _document in range(_SIZE)] for word in words}
    counts[asked][3] = 0
    beta, gamma = 0.75, 0.25
    pull = {word: beta * mean(row[:2]) - gamma * row[2] for word, row in counts.items()}
    require(all(counts[asked][:3]), counts[gained][2], counts[gained][3], counts[lost][3])
    require(pull[gained] > 0, pull[lost] < 0, any(counts[other]))
    collection = counted(counts)

    def moved(beta: float, gamma: float) -> Ranking:
        spec = f"tfidf:smart=nnn.nnn,feedback=rocchio,from=grades,beta={beta},gamma={gamma}"
        return collection.search(asked, spec, grades={"1": 1, "2": 1, "3": 0})

    def weight(ranking: Ranking, word: str) -> float:
        assert isinstance(ranking, LocalRanking)
        return math.fsum(e.boost for e in ranking.scorer.query.terms if e.term.label == word)

    ranking = moved(beta, gamma)
    slipped = {
        _("That adds up the relevant documents; take their mean."): moved(2 * beta, gamma),
        _("That leaves out the document that is not relevant."): moved(beta, 0),
    }

    def working(word: str) -> Content:
        a, b, c, _unjudged = counts[word]
        own, value = int(word == asked), number(weight(ranking, word))
        sums = f"{word}: {own} + {number(beta)}·({a} + {b})/2 − {number(gamma)}·{c}"
        below_zero = f"{number(pull[word])} → " if own + pull[word] < 0 else ""
        return [f"{sums} = {below_zero}{value}"]

    negative = _("That keeps a negative weight, which should become 0.")
    questions = [
        Question(
            _("What does “{term}” weigh in the new query?", term=word),
            weight(ranking, word),
            [working(word)],
            {name: weight(wrong, word) for name, wrong in slipped.items()}
            | {_("That leaves out the old query.") if word == asked else negative: pull[word]},
        )
        for word in random.sample((asked, gained, lost), 3)
    ]
    score = Question(
        _("What is the score of d{n} for the new query?", n=4),
        _score(ranking, 4),
        [working(other), _explained(ranking, 4)[-1]],
        {name: _score(wrong, 4) for name, wrong in slipped.items()}
        | {negative: sum(pull[word] * counts[word][3] for word in words)},
    )
    rules = _(
        "The query is “{query}”; d1 and d2 are judged relevant, and d3 not. Rocchio's new query "
        "is the old one + {beta}·(mean of the relevant) − {gamma}·(mean of the non-relevant), and "
        "a negative weight becomes 0. Vectors are raw counts, with no idf and no normalising. "
        "The score is the dot product.",
        query=asked,
        beta=number(beta),
        gamma=number(gamma),
    )
    return Exercise([rules, counts_table(dict(sorted(counts.items())))], [*questions, score])
