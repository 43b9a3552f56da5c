"""The query language, against a scan of the documents."""

import random
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cache
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tui_ir
from tui_ir.engine.index.schema import Schema
from tui_ir.engine.index.term_dictionary import dictionary_of
from tui_ir.engine.query import matches, wildcards
from tui_ir.engine.query.parser import Dialect, parse

NO_FIELDS = Dialect(Schema(), Schema().find)
WORDS = ["sol", "sal", "mar", "mal", "marea", "pan", "paño", "pato", "rio", "luz"]


def sentences(rng, most):
    return [rng.choices(WORDS, k=rng.randint(1, 4)) for _ in range(rng.randint(0, most))]


_rng = random.Random(1)
DOCUMENTS = [{"title": sentences(_rng, 1), "text": sentences(_rng, 3)} for _ in range(150)]


@pytest.fixture(scope="module")
def collection():
    rows = [{n: ". ".join(map(" ".join, field)) for n, field in d.items()} for d in DOCUMENTS]
    return tui_ir.open(rows, language="es", stemmer="none", stopwords=["el", "de"])


def found(collection, query, **options):
    return sorted(hit.doc for hit in collection.search(query, k=None, **options))


@cache
def edits(a, b):
    if not a or not b:
        return len(a + b)
    return min(edits(a[1:], b) + 1, edits(a, b[1:]) + 1, edits(a[1:], b[1:]) + (a[0] != b[0]))


def alphabetical(word):
    return ["abcdefghijklmnñopqrstuvwxyz".index(letter) for letter in word]


def random_slot(rng):
    """Some syntax for one position, and the words that it stands for."""
    word, (low, high) = rng.choice(WORDS), sorted(rng.sample(WORDS, 2), key=alphabetical)
    pattern, most = rng.choice(["ma*", "*l", "*a*", "s?l", "pa?o", "p*o", "*ñ*"]), rng.randint(1, 2)
    inside = {w for w in WORDS if alphabetical(low) < alphabetical(w) < alphabetical(high)}
    choices = [
        (pattern, {w for w in WORDS if fnmatchcase(w, pattern)}),
        (f"{word}~{most}", {w for w in WORDS if edits(w, word) <= most}),
        (f"[{low} TO {high}}}", inside | {low}),
        (f"{{{low} TO {high}]", inside | {high}),
        (f"[{high} TO]", {w for w in WORDS if alphabetical(w) >= alphabetical(high)}),
        (f"({low} OR {high})", {low, high}),
    ]
    return rng.choice([(word, {word})] * 6 + choices)


def has_chain(field, slots, links):
    """Whether each slot has a word whose gap from the last is in its link (None: one sentence)."""
    tokens = list(enumerate((s, word) for s, words in enumerate(field) for word in words))
    ends = [(at, s) for at, (s, word) in tokens if word in slots[0]]
    for slot, gaps in zip(slots[1:], links, strict=True):
        ends = [
            (at, s)
            for at, (s, word) in tokens
            for last, last_s in ends
            if word in slot and at != last and (at - last in gaps if gaps else s == last_s)
        ]
    return bool(ends)


def random_leaf(rng):
    count, reach = rng.randint(2, 3), rng.randint(1, 3)
    if rng.random() < 0.3:
        words = rng.choices(WORDS, k=count)
        text = f'"{" ".join(words)}"' + f"~{reach}" * (reach > 1)
        slots, links = [{word} for word in words], [range(1, reach + 1)] * (count - 1)
    else:
        text, slot = random_slot(rng)
        slots, links = [slot], []
        for _ in range(rng.choice([0, 0, 1, 2, 3])):
            near = (f"NEAR/{reach}", range(-reach, reach + 1))
            (operator, gaps), (more, slot) = (
                rng.choice([near, ("SENTENCE", None)]),
                random_slot(rng),
            )
            text, slots, links = f"{text} {operator} {more}", [*slots, slot], [*links, gaps]
    names = rng.choice([["title"], ["text"], ["title", "text"], ["title", "text"]])
    matches = {n for n, d in enumerate(DOCUMENTS) for f in names if has_chain(d[f], slots, links)}
    return f"{names[0]}:({text})" if len(names) == 1 else f"({text})", matches


def random_query(rng, depth):
    if not depth:
        return random_leaf(rng)
    (a, x), (b, y), (c, z) = (random_query(rng, rng.randrange(depth)) for _ in range(3))
    text, matches = rng.choice(
        [
            (f"{a} {b}^2 {c}", x | y | z),
            (f"{a} OR {b} AND {c}", x | y & z),
            (f"{a} AND {b} {c}", x & y | z),
            (f"{a} BUT {b} AND {c}", x - (y & z)),
            (f"{a} OR {b} ANDNOT {c}", x | y - z),
            (f"{a} {b} NOT {c}", (x | y) - z),
            (f"+{a} {b} -{c}", x - z),
            (f"+{a} +{b} {c}", x & y),
            (f"NOT {a} OR {b}", set(range(len(DOCUMENTS))) - x | y),
        ]
    )
    return f"({text})", matches


@pytest.mark.parametrize(("depth", "count"), [(0, 200), (1, 80), (2, 20)])
def test_matches_equal_a_scan_of_the_documents(collection, depth, count):
    rng = random.Random(depth)
    for _ in range(count):
        query, matches = random_query(rng, depth)
        assert found(collection, query) == sorted(matches), query
        tree, notes, *_rest = parse(query, NO_FIELDS)
        assert not notes and parse(str(tree), NO_FIELDS).tree == tree, query


@pytest.mark.parametrize(
    ("query", "same"),
    [
        ("sol AND el", "sol"),
        ("sol NOT el", "sol"),
        ("¿sol?", "sol"),
        ("sol-mar", '"sol mar"'),
        ("“sol mar”", '"sol mar"'),
        ('"sol mar', '"sol mar"'),
        ("(sol AND", "sol"),
        ("TÍTLE:SOL", "title:sol"),
        ("title: sol", "title:sol"),
        ("pan:sol", "pan sol"),
        ("sul~", "sol sal"),
        ("*", "sol OR NOT sol"),
        ("*:*", "*"),
        ("sol && mar || pan", "sol AND mar OR pan"),
        ("sol title:", "sol"),
        ("-sol -mar", "NOT (sol OR mar)"),
        ("sol mar NOT pan NOT luz", "(sol mar) BUT (pan luz)"),
    ],
)
def test_equivalent_queries(collection, query, same):
    assert found(collection, query) == found(collection, same) != []


def test_words_side_by_side_can_mean_and(collection):
    both = found(collection, "sol AND mar")
    assert found(collection, "sol mar", operator="and") == both
    assert found(collection, "sol mar", model="boolean") == both
    assert found(collection, "sol and not mar", model="boolean") == found(collection, "sol -mar")


def test_phrases_keep_stop_words_and_patterns_see_no_stems():
    collection = tui_ir.open(["bases de datos", "base con datos", "computing"], language="es")
    assert found(collection, '"base de dato"') == [0]
    assert found(collection, "*ses") == [0]
    assert found(collection, '"de"') == [0]


@pytest.mark.parametrize(
    ("text", "together"),
    [
        ("sun 3.14 sea", True),
        ("sun,\nsea", True),
        ("sun! sea", False),
        ("sun\n\nsea", False),
        ("sun.” Sea", False),
        ("sun. ¿Sea?", False),
    ],
)
def test_where_sentences_end(text, together):
    assert bool(tui_ir.open([text]).search("sun SENTENCE sea")) == together


PIECES = [
    "'",
    *'()[]{}"“+-*?~^:.,/<>= 2ñ½\0\ud800',
    *["sol", "mar", "el", "title:", "nope:", " TO ", "^2", "~2", " ", " ", " "],
    *[" AND ", " OR ", " NOT ", " BUT ", " NEAR/2 ", " SENTENCE ", " and "],
]
typed = st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text()


@settings(max_examples=400)
@given(query=typed, model=st.sampled_from(["bm25", "tfidf", "boolean"]))
def test_any_text_is_answered_or_refused(collection, query, model):
    with suppress(tui_ir.Error):
        ranking = collection.search(query, model)
        assert ranking or ranking.notes
        explanation = ranking.explain("0")
        assert (explanation.mismatch is None) == (ranking.rank_of("0") is not None)
        assert sum(explanation.contributions.values()) == pytest.approx(explanation.score)


def test_a_printed_tree_parses_to_itself():
    rng = random.Random(1)
    for _ in range(4000):
        query = "".join(rng.choices(PIECES, k=rng.randint(1, 10)))
        if tree := parse(query, NO_FIELDS).tree:
            assert parse(str(tree), NO_FIELDS).tree == tree, query


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("sol " * 3000, "at most 10,000 characters"),
        ("(" * 100 + "sol", "nest at most"),
        ("NOT " * 100 + "sol", "nest at most"),
        ("title:(" * 100 + "sol", "nest at most"),
        ("sol~9", "at most 3 edits"),
        ("*a*a*", "stands for over"),
        ("(sol AND mar) NEAR/2 pan", "NEAR and SENTENCE join"),
    ],
    ids=lambda text: text[:20],
)
def test_limits_refuse(collection, query, cause, monkeypatch):
    monkeypatch.setattr(matches, "MAX_EXPANSION", 0)
    with pytest.raises(tui_ir.QueryError, match=cause):
        collection.search(query)


@pytest.mark.parametrize(
    ("query", "note"),
    [
        ("", "no words"),
        ("the of", 'no document matches "the of"'),
        ("libary", "no document has “libary”; nearest: library"),
        ("sun AND library", "1 document matches sun, but it fails librari"),
        ('"sea sun"', 'no document matches "sea sun"'),
        ("NOT sea", "every document matches sea"),
        ("colour:red", "“colour” is not a field"),
        ("moon ANDMAYBE star", "write +a b"),
    ],
)
def test_notes_say_why_nothing_was_found(query, note):
    ranking = tui_ir.open(["sun sea", "library sea"], language="en").search(query)
    assert not ranking and note in " ".join(ranking.notes)


def test_marking_positions_equals_merging_them(monkeypatch):
    rng = random.Random(1)
    words = [*WORDS * 9, "sol. Mar"]
    texts = [" ".join(rng.choices(words, k=rng.randint(1, 150))) for _ in range(29)] + ["sol"]

    def located(wide):
        monkeypatch.setattr(matches, "is_wide", lambda *_: wide)
        searcher = tui_ir.open(texts, language="es").searcher()
        for query in (
            "ma* NEAR/2 *l",
            "sol NEAR/40 sol",
            '"sol p* ma*"~3',
            "luz NEAR *a* NEAR/1 rio",
            '"ma* *l *a*"',
            '"sol sol"',
            "[b TO]",
            "[b TO] NEAR/2 [TO s]",
            "sol SENTENCE [b TO]",
            "luz SENTENCE p* NEAR/2 rio",
            *(f"luz NEAR/{distance} rio" for distance in (3, 4, 6, 7, 8, 33, 64, 100, 9999)),
        ):
            term = searcher.term(query)
            yield term.docs.tolist(), term.tf.tolist(), list(map(term.places, range(30)))

    assert list(located(True)) == list(located(False))


@pytest.mark.parametrize("reach", [1, 3])
def test_phrases_near_each_other_never_overlap(reach):
    rng = random.Random(reach)
    texts = [rng.choices("xy", [3, 1], k=rng.randint(1, 9)) for _ in range(120)]
    collection = tui_ir.open([" ".join(text) for text in texts], language="en", stopwords="none")

    def starts(run, text):
        return [at for at in range(len(text)) if text[at : at + len(run)] == list(run)]

    for a, b in product(["x", "y", "xx", "xy", "xxx"], repeat=2):
        expected = [
            number
            for number, text in enumerate(texts)
            if any(
                0 <= max(j - i - len(a), i - j - len(b)) < reach
                for i, j in product(starts(a, text), starts(b, text))
            )
        ]
        assert found(collection, f'"{" ".join(a)}" NEAR/{reach} "{" ".join(b)}"') == expected


@pytest.mark.parametrize("wide", [True, False])
def test_a_pattern_is_counted_and_placed_alike_however_wide(wide, monkeypatch):
    monkeypatch.setattr(matches, "is_wide", lambda *_: wide)
    rng = random.Random(1)
    texts = [rng.choices(WORDS, k=rng.randint(1, 40)) for _ in range(30)]
    collection = tui_ir.open([" ".join(text) for text in texts], language="es")
    for pattern in ("ma*", "*l"):
        term = collection.searcher().term(pattern)
        places = [[at for at, w in enumerate(text) if fnmatchcase(w, pattern)] for text in texts]
        assert [term.places(n).get("text", []) for n in range(30)] == places
        assert term.tf.tolist() == [len(some) for some in places if some]


@pytest.mark.parametrize("letters", ["ab", "abß語"])
def test_patterns_over_many_words_equal_fnmatch(letters, monkeypatch):
    monkeypatch.setattr(wildcards, "FEW", 0)
    rng = random.Random(1)
    words = sorted({"".join(rng.choices(letters, k=rng.randint(1, 6))) for _ in range(200)})
    dictionary = dictionary_of(words)[0]
    for _ in range(500):
        pattern = "".join(rng.choices(letters + "**?", k=rng.randint(1, 6)))
        expected = [word for word in words if fnmatchcase(word, pattern)]
        assert dictionary.take(wildcards.matching(pattern, dictionary)) == expected, pattern


def test_ids_are_matched_whole_or_by_pattern():
    collection = tui_ir.open([{"id": id, "text": "sol"} for id in ("Año/1", "año/22", "b?")])
    queries = ["id:AÑO/1", "id:año/*", "id:*/?2*", 'id:"B?"', "id:c", "id:*"]
    assert [found(collection, q) for q in queries] == [[0], [0, 1], [1], [2], [], [0, 1, 2]]
