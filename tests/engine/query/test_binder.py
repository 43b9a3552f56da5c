import dataclasses
import random

import pytest

import tui_ir

PLAYS = [
    {"id": "be", "text": "To be, or not to be", "year": 1600},
    {"id": "none", "text": "if value is None the search ends", "year": 2000},
    {"id": "apart", "text": "be kind to the sea, for none is left", "year": 2000},
    {"id": "link", "text": "see https://example.org/watch?v=abc123 and wait", "year": 2010},
    {"id": "wiki", "text": "see https://example.org/wiki/Sun_(star) for more", "year": 2010},
    {"id": "other", "text": "example org watchav abc123", "year": 2010},
]


@pytest.fixture(scope="module")
def plays():
    return tui_ir.open(PLAYS, language="en", stopwords=["to", "be", "is", "none", "the", "or"])


def ids(ranking):
    return sorted(hit.id for hit in ranking)


@pytest.mark.parametrize("model", ["bm25", "tfidf", "ql", "boolean"])
@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("to be", ["be"]),
        ("To be?", ["be"]),
        ("is None", ["none"]),
        ("the", ["apart", "none"]),
        ("to AND be", ["apart", "be"]),
        ("the year:2000 -sea", ["none"]),
        ("text:(to be)", ["be"]),
    ],
)
def test_stop_words_alone_are_searched_as_written(plays, model, query, found):
    assert ids(plays.search(query, model)) == found


def test_a_stop_word_beside_another_word_drops_out(plays):
    assert plays.search("to the sea").understood == "sea"


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("https://example.org/watch?v=abc123", ["link"]),
        ('"https://example.org/watch?v=abc123"', ["link"]),
        ("example.org/watch?v=abc123", ["link"]),
        ("(https://example.org/wiki/Sun_(star))", ["wiki"]),
        ("watch?v", ["other"]),
    ],
)
def test_a_url_is_text_and_no_pattern(plays, query, found):
    assert ids(plays.search(query)) == found


def test_each_clause_has_one_role(plays):
    query = plays.search("sea value +search year:2000 -kind").query
    roles = [query.should, query.must, query.filter, query.must_not]
    assert [list(map(str, role)) for role in roles] == [
        ["sea", "valu"],
        ["search"],
        ["year:2000"],
        ["kind"],
    ]
    with pytest.raises(dataclasses.FrozenInstanceError):
        query.terms = ()


@pytest.mark.parametrize(
    ("query", "acted"),
    [("sea (value)", False), ("sea, value?", False), ("python -m venv", True), ("se*", True)],
)
def test_it_knows_whether_an_operator_acted(plays, query, acted):
    assert plays.search(query).query.has_syntax == acted


def test_free_text_means_what_the_binder_would_make_of_it(plays):
    rng = random.Random(1)
    words = ["to", "be", "the", "Sea", "value", "café", "abc123", "searchEnds", "unseen"]
    for _round in range(200):
        text = " ".join(rng.choices(words, k=rng.randint(1, 4)))
        prose, parsed = plays.search(text), plays.search(f"({text})")
        assert prose.understood == parsed.understood
        assert [(h.id, h.score) for h in prose] == [(h.id, h.score) for h in parsed]
