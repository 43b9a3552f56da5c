"""Exercises on the index and its dictionary. The step-throughs solve them."""

from itertools import accumulate
from random import Random

from tui_ir.collection.opening import open_local
from tui_ir.i18n import _
from tui_ir.render.table import Column, Table
from tui_ir.teaching.exercises.exercise import (
    Exercise,
    counted,
    require,
    some_documents,
    some_words,
    steps_of,
)
from tui_ir.teaching.exercises.question import Question, written
from tui_ir.teaching.steps.compression import Compression, gamma, variable_bytes
from tui_ir.teaching.steps.edits import Edits
from tui_ir.teaching.steps.incidence import Incidence
from tui_ir.teaching.steps.indexing import Indexing
from tui_ir.teaching.steps.merge import Merge, Skips


def _texts_table(texts: list[str]) -> Table:
    return Table([Column(_("document")), Column(_("text"), text=True)], list(enumerate(texts, 1)))


def _lists_table(lists: dict[str, list[int]]) -> Table:
    columns = [Column(_("term"), text=True), Column(_("posting list"), text=True)]
    return Table(columns, [(term, written(docs)) for term, docs in lists.items()])


def index(random: Random) -> Exercise:
    """A word that is repeated in a document still makes one posting."""
    words, stop_words = some_words(random, 6), _("and with").split()
    drawn = [random.choices(words, k=3) for _document in range(4)]
    tokens = [word for document in drawn for word in document]
    repeated = [word for word in words if any(document.count(word) == 2 for document in drawn)]
    require(len(set(tokens)) >= 5, len(repeated) == 2, all(len(set(d)) > 1 for d in drawn))
    texts = [f"{a.title()}, {b} {stop_words[n % 2]} {c}." for n, (a, b, c) in enumerate(drawn)]
    records = [{"id": str(n), "text": text} for n, text in enumerate(texts, 1)]
    collection = open_local(records, language="en", stemmer="none", stopwords=stop_words)
    term = repeated[0]
    walk = Indexing(collection.searcher(), term, len(texts))
    inverted = walk.subject.scope.inverted_index
    docs = [int(posting.id) for posting in collection.postings(term)]
    require(len(docs) in (2, 3))
    rules = _(
        "Build the inverted index of these documents. Drop punctuation, fold capitals to lower "
        "case, and leave out the stop words “{a}” and “{b}”. Do not stem. A posting is a term "
        "with a document that has it.",
        a=stop_words[0],
        b=stop_words[1],
    )
    with_stop_words = _("That counts the stop words.")
    each_occurrence = _("That counts each occurrence; a document counts once for a term.")
    as_typed = {word for a, b, c in drawn for word in (a.title(), b, c)}
    return Exercise(
        [rules, _texts_table(texts)],
        [
            Question(
                _("How many terms has the dictionary?"),
                len(inverted.terms),
                steps_of(walk, [1, 3, -1]),
                {
                    with_stop_words: len(inverted.terms) + len(stop_words),
                    _("That is before folding the capitals."): len(as_typed),
                },
            ),
            Question(
                _("Which documents are in the posting list of “{term}”?", term=term),
                docs,
                steps_of(walk, [-3]),
                {each_occurrence: [n for n, d in enumerate(drawn, 1) for w in d if w == term]},
                is_set=True,
                among=range(1, len(texts) + 1),
            ),
            Question(
                _("How many postings has the whole index?"),
                len(inverted.docs),
                steps_of(walk, [-2]),
                {each_occurrence: len(tokens), with_stop_words: len(inverted.docs) + len(texts)},
            ),
        ],
    )


def boolean(random: Random) -> Exercise:
    """The same words find other documents when the brackets move."""
    a, b, c = words = some_words(random, 3)
    size = 7
    lists = {word: some_documents(random, random.choice((3, 4)), size) for word in words}
    held = [[word for word in words if n in lists[word]] for n in range(1, size + 1)]
    require(all(held))
    collection = counted({word: [int(word in own) for own in held] for word in words})

    def matches(query: str) -> list[int]:
        return sorted(int(hit.id) for hit in collection.search(query, "boolean"))

    regrouped, without_not = _("That is with the brackets elsewhere."), _("That leaves out NOT.")
    first, second = f"({a} OR {b}) AND NOT {c}", f"{a} OR ({b} AND NOT {c})"
    slips = {
        f"{a} AND {b}": {_("That is OR: AND needs both words."): f"{a} OR {b}"},
        first: {regrouped: second, without_not: f"({a} OR {b}) AND {c}"},
        second: {regrouped: first, without_not: f"{a} OR ({b} AND {c})"},
    }
    require(all(0 < len(matches(query)) < size - 1 for query in slips))
    require(len({written(matches(query)) for query in slips}) == len(slips))
    questions = []
    for query, wrong in slips.items():
        walk = Incidence(collection.searcher("boolean"), query)
        questions.append(
            Question(
                _("Which documents match {query}?", query=query),
                matches(query),
                steps_of(walk, range(2, len(walk) - 2)),
                {name: matches(other) for name, other in wrong.items()},
                is_set=True,
                among=range(1, size + 1),
            )
        )
    rules = _(
        "Answer these Boolean queries with the numbers of the documents. OR is true if either "
        "word is there, or both."
    )
    return Exercise([rules, _texts_table([" ".join(own) for own in held])], questions)


def merge(random: Random) -> Exercise:
    """One skip pointer saves work, and another leads too far."""
    common, rare = some_words(random, 2)
    stride, long = 4, some_documents(random, 13, 40)
    lists = {common: long, rare: sorted({*random.sample(long, 2), *some_documents(random, 2, 40)})}
    require(len(lists[rare]) == 4, len({*long, *lists[rare]}) == 15)
    searcher, query = open_local(lists, postings=True).searcher(), f"{common} {rare}"
    plain, skipping = Merge(searcher, query), Skips(searcher, query, stride)
    outcomes = [move.outcome for move in skipping.comparisons]
    require(len(outcomes) < len(plain.comparisons), "skip" in outcomes, "overshoot" in outcomes)
    matches = [long[move.at[0]] for move in plain.comparisons if move.outcome == "match"]
    rules = _(
        "Intersect these lists with two pointers. Comparing two entries is one comparison, "
        "whatever comes of it. Stop as soon as either list runs out."
    )
    skips = _(
        "Now “{term}” has the skip pointers {pointers}. When its entry is the smaller and has a "
        "skip pointer, the skip is taken unless it leads past the other list's entry. After a "
        "match, both pointers move by one. How many skips are taken?",
        term=common,
        pointers=" ".join(f"{long[n]}→{long[n + stride]}" for n in range(0, 12, stride)),
    )
    tried = [n for n, outcome in enumerate(outcomes, 1) if outcome in ("skip", "overshoot")]
    return Exercise(
        [rules, _lists_table(lists)],
        [
            Question(
                _("Which documents match {query}?", query=f"{common} AND {rare}"),
                matches,
                [[plain.sentence(step)] for step in range(len(plain) - 1)],
                {_("That is OR: AND needs both words."): sorted({*long, *lists[rare]})},
                is_set=True,
                among=sorted({*long, *lists[rare]}),
            ),
            Question(
                _("How many comparisons does it take?"),
                len(plain.comparisons),
                steps_of(plain, [-1]),
                {
                    _("That is the sum of the lengths, which is only a bound."): 13 + 4,
                    _("That is every pair; the lists are in order, so one pass will do."): 13 * 4,
                },
            ),
            Question(
                skips,
                outcomes.count("skip"),
                [*([skipping.sentence(step)] for step in tried), *steps_of(skipping, [-2])],
                {_("That also counts the skips that lead too far."): len(tried)},
            ),
        ],
    )


def compression(random: Random) -> Exercise:
    """A gap from 128 to 255 fits eight bits, and yet takes two bytes."""
    (term,) = some_words(random, 1)
    small, large = random.randint(17, 31), random.randint(129, 255)
    gaps = [random.randint(2, 7), *random.sample([1, small, large], 3)]
    docs = list(accumulate(gaps))
    walk = Compression(open_local({term: docs}, postings=True).searcher(), term)
    rules = _(
        "This list is stored as gaps, and its first gap is its first number. Variable-byte code "
        "puts 7 bits in each byte, the highest first, after a bit that is 1 only in a gap's last "
        "byte. Gamma code is the length of the offset in unary (that many 1s, then a 0) and then "
        "the offset, which is the gap in binary less its leading 1."
    )
    groups, (length, offset) = variable_bytes(large), gamma(small)
    flipped = " ".join(f"{1 - int(group[0])}{group[1:]}" for group in groups)
    return Exercise(
        [rules, _lists_table({term: docs})],
        [
            Question(
                _("What are the gaps, in order?"),
                gaps,
                steps_of(walk, [1]),
                {_("The first number is a gap too."): gaps[1:]},
            ),
            Question(
                _("What is the largest gap in variable-byte code?"),
                " ".join(groups),
                steps_of(walk, [2]),
                {
                    _("That marks the bytes the other way round."): flipped,
                    _("That is plain binary; a byte has room for just 7 bits."): f"{large:b}",
                },
            ),
            Question(
                _("What is the second largest gap in gamma code?"),
                length + offset,
                [[walk.sentence(3 + gaps.index(small))]],
                {
                    _("That keeps the leading 1."): f"{length}1{offset}",
                    _("That has its unary part in 0s."): f"{'0' * len(offset)}1{offset}",
                },
            ),
            Question(
                _("How many bits does the whole list take in gamma code?"),
                sum(len("".join(gamma(gap))) for gap in gaps),
                steps_of(walk, [-3, -1]),
                {
                    _("That codes the numbers, and not their gaps."): sum(
                        len("".join(gamma(doc))) for doc in docs
                    )
                },
            ),
        ],
    )


def edits(random: Random) -> Exercise:
    """A missing or extra letter shifts the rest, and two swapped letters are two edits."""
    from rapidfuzz.distance import OSA, Hamming, Levenshtein

    words = _(
        "planet garden silver window basket candle forest market pencil rocket winter castle "
        "bridge island monkey orange"
    )
    word = random.choice(words.split())
    letters, at = list(word), random.randrange(len(word) - 1)
    letters[at : at + 2] = letters[at + 1], letters[at]
    for _edit in range(random.randint(1, 3)):
        letter, at = random.choice("aeilmnorst"), random.randrange(1, len(letters))
        letters[at : at + 1] = random.choice([[], [letter], [letter, letters[at]]])
    typo, row = "".join(letters), random.randint(3, 5)
    require(abs(len(typo) - len(word)) == 1 and row < len(typo))
    searcher = open_local([word], language="en").searcher()
    usual, costly = (Edits(searcher, f"{typo} {word}", cost) for cost in (1, 2))
    assert isinstance(usual.answer, int) and isinstance(costly.answer, int)
    require(OSA.distance(typo, word) < usual.answer <= 4)
    rules = _(
        "Someone typed “{typo}” for “{word}”. Fill in the table of edit distances. Inserting, "
        "deleting or replacing a letter costs 1, and there is no other edit.",
        typo=typo,
        word=word,
    )
    return Exercise(
        [rules],
        [
            Question(
                _(
                    "What is the distance from “{a}” to each beginning of “{b}”, "
                    "from its first letter to the whole word?",
                    a=typo[:row],
                    b=word,
                ),
                [Levenshtein.distance(typo[:row], word[: n + 1]) for n in range(len(word))],
                steps_of(usual, range(row + 1)),
            ),
            Question(
                _("What is the distance from “{a}” to “{b}”?", a=typo, b=word),
                usual.answer,
                steps_of(usual, [-2, -1]),
                {
                    _("That counts a swap of two letters as one edit."): OSA.distance(typo, word),
                    _("That is with a replacement that costs 2."): costly.answer,
                    _("That compares letter by letter, with no shift."): Hamming.distance(
                        typo, word
                    ),
                },
            ),
            Question(
                _("What is the distance between the whole words if a replacement costs 2?"),
                costly.answer,
                steps_of(costly, [-2, -1]),
                {_("That is with a replacement that costs 1."): usual.answer},
            ),
        ],
    )
