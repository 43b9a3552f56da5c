import random
from collections import Counter
from contextlib import suppress
from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tui_ir
from tui_ir.engine.facets import clause_for

MODELS = ["bm25", "tfidf", "boolean"]


def ids(collection, query, **options):
    return [hit.doc for hit in collection.search(query, k=None, **options)]


def column(values, stated=None, **options):
    rows = [{"text": "sun", "x": value} for value in values]
    return tui_ir.open(rows, schema=stated and {"x": stated}, language="en", **options)


@pytest.mark.parametrize(
    ("values", "kind", "query", "found"),
    [
        (["1", "20", "N/A", "", None], "number", "x:>=2", [1]),
        (["1,5", "1.250,75", "-3"], "number", "x:>1250", [1]),
        (["1,250.5", "$2", "3%"], "number", "x:[2 TO 1250.5}", [1, 2]),
        (["1.250", "2.500"], "number", "x:1.25", [0]),
        (["１２", "−3"], "number", "x:[-3 TO 12]", [0, 1]),
        ([-1, 0, 1], "number", "x:{-1 TO 0]", [1]),
        (["Yes", "no", "sí", "F", "-"], "boolean", "x:true", [0, 2]),
        (["1", "0"], "boolean", "x:no", [1]),
        ([True, False, None], "boolean", "x:[TO]", [0, 1]),
        (["01/02/2024", "13/02/2024"], "date", "x:202402", [0, 1]),
        (["01/02/2024", "02/13/2024"], "date", "x:202402", [1]),
        ([date(2005, 3, 23), "23 de marzo de 2005", "n/a"], "date", "x:20050323", [0, 1]),
        ([["Ciencia Ficción", "b"], ["ciencia"], []], "text", 'x:"ciencia ficcion"', [0]),
        (["12", "twelve"], "text", "x:12", [0]),
        (["dark comedy", "comedy"] * 2, "text", "x:dark", [0, 2]),
        (["dark comedy", "comedy"] * 2, "text", "x:comedy", [1, 3]),
        (["dark comedy", "comedy"] * 2, "text", "x:=comedy", [1, 3]),
    ],
)
def test_types_are_inferred(values, kind, query, found):
    collection = column(values)
    assert collection.fields["x"] == kind
    assert sorted(ids(collection, query)) == found


@pytest.mark.parametrize(
    ("values", "stated", "query", "found"),
    [
        (["a b, c", "b"], "keyword", "x:b", [1]),
        (["a b, c", "b"], {"type": "keyword", "split": "space"}, "x:b", [0, 1]),
        (["a b, c", "c"], {"type": "keyword", "split": "none"}, "x:c", [1]),
        (["007", "7"], "id", "x:007", [0]),
        (["A-1", "A-12", "B-1"], "id", "x:a-*", [0, 1]),
        (["1.250", "2"], {"type": "number", "decimal": ","}, "x:1250", [0]),
        (["01/02/2024"], {"type": "date", "order": "day-first"}, "x:202402", [0]),
        (["01/02/2024"], {"type": "date", "order": "month-first"}, "x:202402", []),
        (["2005", "20060301"], "date", "x:200603", [1]),
        ([1, 0], "boolean", "x:yes", [0]),
        (["ships", "ship"], {"stemmer": "none"}, "ship", [1]),
        (["the end", "end"], {"stopwords": "none"}, "x:the", [0]),
        (["cantaban", "cantar", "sing"], {"language": "es"}, "x:cantar", [0, 1]),
        (["ship"], {"default": False}, "ship", []),
        (["ship"], {"default": False}, "x:ship", [0]),
        (["red ship"], {"positions": False}, "x:shi*", [0]),
        (["ship"], {"stored": False}, "x:ship", [0]),
    ],
)
def test_declarations(values, stated, query, found):
    assert sorted(ids(column(values, stated), query)) == found


@pytest.mark.parametrize(
    ("values", "stated", "query", "cause"),
    [
        (["01/02/2024", "03/04/2024"], None, "x:2024", "“x”, such as 01/02/2024, may be day-first"),
        (["2024-01-02"], None, "x:01/02/2024", "write the year first"),
        (["1", "many"], "number", "sun", "document 1: “many” does not fit"),
        ([1, 2], None, "sun x:many", r"“many” is not one \(at character 7\)"),
        (["9", "10", "about 11", "12"], None, "x:>9", "because of “about 11”"),
        ([True], None, "x:maybe", "yes or no"),
        (["a"], "stored", "x:a", "not searchable"),
        (["a b"], {"positions": False}, 'x:"a b"', "no positions"),
        (["a"], "integer", "sun", "unknown type"),
        (["a"], {"type": "id", "boost": 2}, "sun", "not “boost”"),
        (["a"], {"boost": "high"}, "sun", "boost cannot be"),
        (["a"], None, "x:a NEAR b", "name the field outside"),
    ],
)
def test_refusals(values, stated, query, cause):
    with pytest.raises(tui_ir.Error, match=cause):
        column(values, stated).search(query)


def test_dates_with_a_stray_value_are_not_sorted_as_words():
    values = ["13/02/2024", "01/03/2024", "soon", "02/01/2025"]
    with pytest.raises(tui_ir.Error, match="because of “soon”"):
        column(values).search("sun", sort="x")
    assert ids(column(values, "text"), "sun", sort="x") == [1, 3, 0, 2]


def test_what_is_stored_and_what_names_a_document():
    rows = [{"isbn": "x-1", "name": "sun", "_stored_name": "The Sun", "secret": "sea"}]
    schema = {"isbn": {"type": "id", "unique": True}, "secret": {"stored": False}}
    collection = tui_ir.open(rows, schema=schema, language="en")
    (hit,) = collection.search("name:sun AND sea")
    assert (hit.id, hit.fields["name"], hit.fields.get("secret")) == ("x-1", "The Sun", None)


def test_globs_in_a_file_and_names_with_accents(write):
    schema = write("schema.toml", '[fields]\n"*_date" = "date"\nend_date = "id"\n')
    rows = [{"text": "sun", "Start Date": "2005", "end_date": "2006", "Año": "7"}]
    collection = tui_ir.open(rows, schema=schema)
    assert list(collection.fields.values()) == ["text", "date", "id", "number"]
    assert ids(collection, "START_DATE:200501 ano:7 AÑO:7") == [0]


def test_what_scores():
    rows = [{"text": "sun", "x": ["rare"]}, {"text": "sun", "x": ["other"]}]
    assert tui_ir.open(rows).search("x:rare")[0].score == 0
    scored = tui_ir.open(rows, schema={"x": {"type": "keyword", "scored": True}})
    assert ids(scored, "sun x:other") == [1, 0]
    rows = [{"a": "sea", "b": "sun"}, {"a": "sun", "b": "sea"}]
    boosted = tui_ir.open(rows, schema={"a": {"boost": 3}})
    assert ids(boosted, "sun") == [1, 0]
    assert ids(boosted, "sun", fields=["b"]) == [0]


@pytest.mark.parametrize("query", ["librar*", "library~", "[libr TO libs]"])
def test_a_pattern_scores_as_one_term(query):
    ranking = tui_ir.open(["library"] * 5 + ["librarx", "sea"], language="en").search(query)
    assert len(ranking) == 6 and len({hit.score for hit in ranking}) == 1
    assert len(ranking.explain("5").contributions) == 1


WORDS, TAGS = ["sun", "sea", "sand", "salt"], ["Red", "dark red", "azul", 'a "b"']
DAYS = [date(2004, 12, 30) + timedelta(days) for days in (0, 1, 2, 32, 33, 400)]


def random_row(rng):
    row = {
        "tags": rng.sample(TAGS, rng.randint(0, 2)),
        "size": rng.randint(-4, 4) / 2,
        "day": rng.choice(DAYS),
        "seen": rng.random() < 0.5,
    }
    given = {name: value for name, value in row.items() if rng.random() < 0.85}
    return {"text": " ".join(rng.choices(WORDS, k=rng.randint(1, 4)))} | given


ROWS = [random_row(random.Random(seed)) for seed in range(80)]


@pytest.fixture(scope="module")
def typed():
    return tui_ir.open(ROWS, language="en")


def random_clause(rng, depth):
    """A query, and the numbers of the rows that a scan finds for it."""
    if depth:
        (a, x), (b, y) = (random_clause(rng, rng.randrange(depth)) for _ in range(2))
        operator, found = rng.choice([("AND", x & y), ("OR", x | y), ("BUT", x - y)])
        return f"({a} {operator} {b})", found
    word, tag, day = rng.choice(WORDS), rng.choice(TAGS[:3]), rng.choice(DAYS)
    low, high = sorted(rng.randint(-4, 4) / 2 for _ in range(2))
    name, text, holds = rng.choice(
        [
            ("text", word, lambda text: word in text.split()),
            ("tags", f'"{tag.upper()}"', lambda tags: tag in tags),
            ("tags", "*red", lambda tags: {"Red", "dark red"} & {*tags}),
            ("tags", "[TO]", bool),
            ("size", f"{low}", lambda size: size == low),
            ("size", f"<={low}", lambda size: size <= low),
            ("size", f"{{{low} TO {high}]", lambda size: low < size <= high),
            ("size", f"[{low} TO {high}}}", lambda size: low <= size < high),
            ("day", f"{day.year}", lambda other: other.year == day.year),
            ("day", f">{day:%Y%m}", lambda other: f"{other:%Y%m}" > f"{day:%Y%m}"),
            ("day", f"[TO {day}}}", lambda other: other < day),
            ("seen", "no", lambda seen: not seen),
        ]
    )
    return f"{name}:{text}", {n for n, row in enumerate(ROWS) if name in row and holds(row[name])}


@pytest.mark.parametrize("model", MODELS)
def test_queries_filters_masks_orders_and_counts_equal_a_scan(typed, model):
    rng = random.Random(model)
    for _ in range(120):
        (query, found), (kept, inside), (masked, outside) = (
            random_clause(rng, rng.randrange(3)) for _ in range(3)
        )
        scores = {hit.doc: hit.score for hit in typed.search(query, model, k=None)}
        assert scores.keys() == found, query

        name, sign = rng.choice(["size", "day", "seen"]), rng.choice([1, -1])
        values = [*sorted({row[name] for row in ROWS if name in row})[::sign], None]
        left = sorted(
            found & inside - outside,
            key=lambda n: (values.index(ROWS[n].get(name)), -scores[n], n),
        )
        order = "-" * (sign < 0) + name
        ranking = typed.search(query, model, k=5, filter=kept, mask=masked, sort=order)
        assert [(hit.doc, hit.score) for hit in ranking] == [(n, scores[n]) for n in left[:5]]
        assert ranking.total == len(left)
        assert ranking.counts("tags") == Counter(t for n in left for t in ROWS[n].get("tags", ()))


@pytest.mark.parametrize("name", ["tags", "size", "seen"])
def test_each_counted_value_can_be_searched(typed, name):
    for value, count in typed.search("*").counts(name).items():
        assert typed.search(clause_for(typed.index.schema.find(name), value)).total == count


PIECES = [
    *"()[]{}\"'*?~^:.,/<>=+- \0",
    *["tags:", "size:", "day:", "seen:", "id:", "text:", " day:", " TO ", " to ", " NEAR ", " OR "],
    *["red", "sun", "2005", "0001", "9999", "12", "1e99", "²", "٣", "y", "pm", "may ", "last "],
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join), st.sampled_from(PIECES[20:25]))
def test_any_text_is_answered_or_refused_on_typed_fields(typed, text, field):
    with suppress(tui_ir.Error):
        ranking = typed.search(field + text)
        assert ranking or ranking.notes
        assert (ranking.explain("0").mismatch is None) == (ranking.rank_of("0") is not None)
