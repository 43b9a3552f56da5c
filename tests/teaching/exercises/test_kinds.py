"""Each kind is solved again from the text of its statement alone, with nothing of the engine's."""

import math
import re
from fractions import Fraction
from functools import cache
from itertools import pairwise

import pytest

import tui_ir
from tui_ir import i18n
from tui_ir.teaching.exercises.kinds import KINDS, MOST_VARIANTS
from tui_ir.teaching.exercises.question import written


def rows(statement):
    lines = [line for line in statement.splitlines() if line.startswith("|")]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines[2:]]


def quoted(text):
    return re.findall(r"[“«](.*?)[”»]", text)


def numbers(text):
    return [int(digits) for digits in re.findall(r"\d+", text)]


def counts(statement):
    return {term: list(map(int, cells)) for term, *cells in rows(statement)}


def best_first(scores):
    return sorted((n for n in scores if scores[n] > 0), key=scores.get, reverse=True)


def dot(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True))


def index(statement, asked):
    pairs = {
        (word, int(n))
        for n, text in rows(statement)
        for word in re.findall(r"\w+", text.lower())
        if word not in quoted(statement)
    }
    listed = sorted(n for word, n in pairs if [word] == quoted(asked[1]))
    return [len({word for word, _n in pairs}), listed, len(pairs)]


def boolean(statement, asked):
    a, b, c = re.search(r"\((\w+) OR (\w+)\) AND NOT (\w+)", asked[1]).groups()
    assert f"{a} AND {b}" in asked[0] and f"{a} OR ({b} AND NOT {c})" in asked[2]
    a, b, c = ({int(n) for n, text in rows(statement) if w in text.split()} for w in (a, b, c))
    assert (a | b) - c != a | (b - c)
    return [sorted(a & b), sorted((a | b) - c), sorted(a | (b - c))]


def merge(statement, asked):
    long, short = (numbers(listed) for _term, listed in rows(statement))
    skips = {int(a): int(b) for a, b in re.findall(r"(\d+)→(\d+)", asked[2])}
    i = j = taken = 0
    while i < len(long) and j < len(short):
        if skips.get(long[i], math.inf) <= short[j]:
            i, taken = long.index(skips[long[i]]), taken + 1
        else:
            i, j = i + (long[i] <= short[j]), j + (short[j] <= long[i])
    # Each comparison disposes of one distinct number, until the first list ends.
    comparisons = sum(n <= min(long[-1], short[-1]) for n in {*long, *short})
    return [sorted({*long} & {*short}), comparisons, taken]


def compression(statement, asked):
    gaps = [b - a for a, b in pairwise([0, *numbers(rows(statement)[0][1])])]
    *_rest, second, largest = sorted(gaps)
    high, low = divmod(largest, 128)
    gamma = "1" * int(math.log2(second)) + "0" + bin(second)[3:]
    bits = sum(2 * int(math.log2(gap)) + 1 for gap in gaps)
    return [gaps, f"{high:08b} {128 + low:08b}", gamma, bits]


@cache
def distance(a, b, cost):
    if not a or not b:
        return len(a + b)
    replaced = distance(a[1:], b[1:], cost) + cost * (a[0] != b[0])
    return min(replaced, distance(a[1:], b, cost) + 1, distance(a, b[1:], cost) + 1)


def edits(statement, asked):
    start, word = quoted(asked[0])
    row = [distance(start, word[: n + 1], 1) for n in range(len(word))]
    return [row, distance(*quoted(asked[1]), 1), distance(*quoted(statement), 2)]


def tfidf(statement, asked):
    table, query = counts(statement), quoted(statement)[0].split()
    idf = {
        term: math.log2(numbers(statement)[0] / sum(map(bool, row))) for term, row in table.items()
    }
    q = [idf[term] * (term in query) for term in table]
    vectors = {n + 1: [idf[term] * row[n] for term, row in table.items()] for n in range(4)}
    products = {n: dot(q, d) for n, d in vectors.items()}
    cosines = {n: dot(q, d) / math.hypot(*q) / (math.hypot(*d) or 1) for n, d in vectors.items()}
    assert best_first(products)[0] != best_first(cosines)[0]
    (n,) = numbers(asked[1])
    return [idf[quoted(asked[0])[0]], math.hypot(*vectors[n]), cosines[n], best_first(cosines)]


def bm25(statement, asked):
    table = counts(statement)
    lengths, (size, mean, *_rest) = table.popitem()[1], numbers(statement)
    idf = {term: math.log(size / sum(map(bool, row))) for term, row in table.items()}

    def scores(b):
        return {
            n + 1: sum(
                idf[term] * row[n] * 2.2 / (row[n] + 1.2 * (1 - b + b * length / mean))
                for term, row in table.items()
            )
            for n, length in enumerate(lengths)
        }

    found = scores(0.75)
    assert best_first(found)[0] != best_first(scores(0))[0]
    assert all(found[a] - found[b] > 0.02 for a, b in pairwise(best_first(found)))
    return [idf[quoted(asked[0])[0]], found[numbers(asked[1])[0]], best_first(found)]


def rocchio(statement, asked):
    table = counts(statement)
    new = {
        term: max(0, (term in quoted(statement)) + 0.75 * (a + b) / 2 - 0.25 * c)
        for term, (a, b, c, _d) in table.items()
    }
    score = sum(new[term] * row[3] for term, row in table.items())
    return [*(new[quoted(text)[0]] for text in asked[:3]), score]


def evaluation(statement, asked):
    relevant = numbers(statement)[0]
    ranks = [rank for rank, mark in enumerate(rows(statement)[0][1:], 1) if mark == "R"]
    early = [rank for rank in ranks if rank <= 5]
    dcg, ideal = (sum(1 / math.log2(r + 1) for r in own) for own in (early, range(1, 6)))
    ap = sum(n / rank for n, rank in enumerate(ranks, 1)) / relevant
    return [len(early) / 5, len(ranks) / relevant, ap, dcg / ideal]


def kappa(statement, asked):
    (a, b), (c, d) = counts(statement).values()
    n, disagreement = a + b + c + d, (a + b) * (b + d) + (a + c) * (c + d)
    return [(a + d) / n, 1 - disagreement / n**2, 2 * (a * d - b * c) / disagreement]


def pagerank(statement, asked):
    pages = range(1, 6)
    links = {int(page): numbers(targets) or pages for page, targets in rows(statement)}
    history = [dict.fromkeys(pages, Fraction(1, 5))]
    for _iteration in range(2):
        old = history[-1]
        received = {p: sum(old[q] / len(links[q]) for q in pages if p in links[q]) for p in pages}
        history.append({p: Fraction(1, 25) + Fraction(4, 5) * received[p] for p in pages})
    ranks = [float(history[n + 1][numbers(asked[n])[0]]) for n in range(2)]
    return [*ranks, best_first(history[2])[0]]


def recommend(statement, asked):
    rated = {user: [int(r) for r in cells if r.isdigit()] for user, *cells in rows(statement)}
    centred = {user: [r - sum(row) / len(row) for r in row] for user, row in rated.items()}
    own = centred.pop("u1")
    similarity = {
        user: max(dot(own, row[:3]) / math.hypot(*own) / math.hypot(*row[:3]), 0)
        for user, row in centred.items()
    }
    pull = sum(similarity[user] * row[3] for user, row in centred.items())
    named = [similarity[f"u{numbers(text)[1]}"] for text in asked[:2]]
    return [*named, sum(rated["u1"]) / 3 + pull / sum(similarity.values())]


@pytest.mark.parametrize("language", i18n.LANGUAGES)
@pytest.mark.parametrize("kind", KINDS)
def test_the_statement_alone_leads_to_the_answers(kind, language):
    i18n.speak(language)
    exercises = [one for seed in range(3) for one in tui_ir.exercise(kind, seed, 7).exercises]
    for exercise in exercises:
        expected = globals()[kind](exercise.statement, [q.text for q in exercise.questions])
        for question, answer in zip(exercise.questions, expected, strict=True):
            assert question.answer == pytest.approx(answer, abs=1e-6), exercise.statement
            assert question.working and question.check(written(answer)).is_right
            for name, value in question.slips.items():
                assert question.check(written(value)) == (False, name)


@pytest.mark.parametrize("kind", ["edits", "evaluation", "kappa", "pagerank"])
def test_the_kinds_with_fewest_variants_have_enough(kind):
    exercises = tui_ir.exercise(kind, variants=MOST_VARIANTS).exercises
    assert len({exercise.statement for exercise in exercises}) == MOST_VARIANTS


@pytest.mark.parametrize("kind", KINDS)
def test_no_part_has_one_answer_in_every_variant(kind):
    exercises = tui_ir.exercise(kind, 5309, 30).exercises
    for part in zip(*(one.questions for one in exercises), strict=True):
        assert len({written(question.answer) for question in part}) > (
            3 if kind in ("tfidf", "bm25", "rocchio") else 1
        )


def test_more_variants_leave_the_first_as_they_were():
    few, more, other = (
        [one.statement for one in tui_ir.exercise("bm25", seed, count).exercises]
        for seed, count in ((4, 2), (4, 3), (5, 2))
    )
    assert few == more[:2] != other


def test_spanish_exercises_have_spanish_data():
    english = tui_ir.exercise("rocchio").exercises[0].statement
    i18n.speak("es")
    spanish = tui_ir.exercise("rocchio").exercises[0].statement
    assert counts(spanish).keys().isdisjoint(counts(english))
    assert sorted(counts(spanish).values()) == sorted(counts(english).values())


def test_the_cosine_slips_are_what_they_are_called():
    idf, length, score, _order = tui_ir.exercise("tfidf", 7).exercises[0].questions
    # The term is in one document of eight. The vectors are (0, 6, 4, 2) and (3, 2, 2, 0).
    assert "base 10" in idf.check(f"{math.log10(8):.3f}").message
    assert "square root" in length.check("56").message
    assert "before normalising" in score.check("20").message
    assert "query's length" in score.check(f"{20 / math.sqrt(56):.2f}").message
