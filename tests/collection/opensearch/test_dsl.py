"""A typed query finds on a server what it finds on a local index."""

import csv
import random

import pytest

import tui_ir

WORDS = ["love", "space", "ship", "night", "title:love", "robot*", '"escape velocity"', "ghost^2"]
FILTERS = [
    "genres:drama", 'genres:"science fiction"', "genres:(space comedy)", "country:spain",
    "year:>2000", "year:{1980 TO 2010]", "price:<10", "price:*", "colour:no", "id:23",
    "released:1999", "released:>1999", "released:<=1999-02", "code:AB-*",
]  # fmt: skip
JOINTS = [" ", " ", " AND ", " OR ", " NOT ", " BUT ", " and ", " or ", " y no ", " and not "]


def found(collection, query, **options):
    return {hit.id for hit in collection.search(query, k=None, **options)}


def outcome(collection, query, **options):
    try:
        return found(collection, query, **options)
    except tui_ir.SettingError:
        return "refused"


def random_query(rng, depth=2):
    def operand():
        is_group = depth and rng.random() < 0.2
        text = f"({random_query(rng, depth - 1)})" if is_group else rng.choice(WORDS + FILTERS)
        return rng.choice(["", "", "", "", "+", "-", "NOT "]) + text

    return operand() + "".join(rng.choice(JOINTS) + operand() for _ in range(rng.randrange(3)))


@pytest.fixture
def both(pushed):
    return tui_ir.open("films"), tui_ir.open(pushed("films"))


@pytest.mark.parametrize(
    "query",
    [
        *FILTERS,
        "love year:>2000",
        "love space and price:<10",
        "genres:space genres:drama",
        "genres:drama or genres:comedy",
        "genres:drama or not year:>2000",
        "love AND space OR ghost",
        "love OR NOT space",
        '"fall love"~2',
        '(love AND "ship',
        "sh?p",
        "love AND",
        "note:love",
    ],
)
def test_it_means_what_it_means_here(query, both):
    ours, theirs = both
    assert found(theirs, query) == found(ours, query) != set()
    assert theirs.search(query).notes == ours.search(query).notes


@pytest.mark.parametrize("operator", ["or", "and"])
def test_random_queries_and_filters(operator, both):
    rng = random.Random(operator)
    for _ in range(100):
        query, filter = random_query(rng), rng.choice([None, None, random_query(rng, 0)])
        ours, theirs = (outcome(c, query, operator=operator, filter=filter) for c in both)
        assert theirs == ours, (query, filter)


@pytest.mark.parametrize("mask", ["(genres:drama", "year>2000", "love and war", "love NEAR war"])
def test_a_mask_that_would_be_misread_is_refused(mask, both):
    assert outcome(both[1], "love", mask=mask) == "refused"


def test_a_filter_beside_words_adds_no_score(both):
    alone = {hit.id: hit.score for hit in both[1].search("love", k=None)}
    ranking = both[1].search("love year:>2000 genres:romance")
    assert [hit.score for hit in ranking] == [alone[hit.id] for hit in ranking] != []
    assert list(ranking.explain(ranking[0].id).contributions) == ["love"]


def test_each_counted_value_is_a_clause_that_finds_its_documents(cluster):
    values = ['12" disc', "12 disc", "«a»", "C:\\u0041", "a<b", "AND", "x*"]
    shop = tui_ir.open(
        cluster.index(
            {str(n): {"text": "sale", "kind": value} for n, value in enumerate(values)},
            {"kind": {"type": "keyword"}},
        )
    )
    for n, value in enumerate(values):
        clause = shop.clause_for(shop.index.schema.find("kind"), value)
        assert found(shop, "sale", filter=clause) == {str(n)}


def test_a_hit_has_the_values_that_it_has_here(both):
    ours, theirs = (collection.search("id:23")[0].values for collection in both)
    assert theirs == ours | {"released": ours["released"].isoformat()}


def test_csv_has_the_cells_that_it_has_here(pushed, command):
    ours, theirs = (
        command("search", source, "year:>2015 or price:<5", "--csv", "-k", 40)
        for source in ("films", pushed("films"))
    )
    ours, theirs = (list(csv.DictReader(text.splitlines())) for text in (ours, theirs))
    for row in ours:
        # A server's documents lie in no file.
        del row["location"]
    assert theirs == ours and len(ours) > 2


@pytest.mark.parametrize(
    "query", ["the AND love", "+the love", "the genres:drama", "love -the", "(the OR of) AND ship"]
)
def test_a_stop_word_drops_out_of_its_clause(query, both):
    ours, theirs = both
    assert found(theirs, query) == found(ours, query) != set()
