import pytest

import tui_ir

ROWS = [
    {"title": "Love and war", "genre": ["drama"], "price": 4, "Release Date": "1999-01-01"},
    {"title": "Dr No", "genre": ["spy"], "price": 10, "Release Date": "1962-10-05"},
    {"title": "Love in space", "genre": ["drama", "space"], "price": 20},
    {"title": "War games", "genre": ["space"], "price": 8},
]


@pytest.fixture(scope="module")
def films():
    return tui_ir.open(ROWS, language="en")


def found(ranking):
    return "".join(sorted(hit.id for hit in ranking))


@pytest.mark.parametrize("model", ["bm25", "boolean"])
@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("not genre:drama", "13"),
        ("price:<5 or price:>15", "02"),
        ("genre:space and not genre:drama", "3"),
        ("genre:spy or not price:>5", "01"),
        ("not (genre:drama or genre:spy)", "3"),
        ("genre:(drama and space)", "2"),
        ("genre:(space and not drama)", "3"),
        ("title:love and title:war", "0"),
    ],
)
def test_beside_a_field_they_are_operators(films, model, query, ids):
    ranking = films.search(query, model)
    assert found(ranking) == ids
    assert model == "boolean" or "was read as" in ranking.notes[0]
    if "title" not in query:
        assert found(films.search("*", model, filter=query)) == ids
        assert found(films.search("*", model, mask=query)) == "".join(sorted({*"0123"} - {*ids}))


@pytest.mark.parametrize(
    ("query", "understood"),
    [
        ("war not genre:drama", "war AND NOT genre:drama"),
        ("price:8 not genre:drama", "price:8 AND NOT genre:drama"),
        ("love games and price:<9", "(love OR game) AND price:[TO 9}"),
        ("love games AND price:<9", "(love OR game) AND price:[TO 9}"),
        ("games or genre:space", "game OR genre:space"),
        ("love and not genre:space", "love AND NOT genre:space"),
        ("genre:drama and not war", "genre:drama AND NOT war"),
        ("title:(games or not love)", "title:game OR NOT title:love"),
        ("genre:drama love and war", "(love OR war) AND genre:drama"),
        ("love and war", "love OR war"),
        ("dr no price:10", "dr AND price:10"),
    ],
)
def test_they_act_next_to_a_field_and_nowhere_else(films, query, understood):
    assert films.search(query).understood == understood


@pytest.mark.parametrize(
    ("query", "ids", "note"),
    [
        ("love not war", "023", "“not” is a word here; write NOT"),
        ("love without genre:drama", "02", "write NOT"),
        ("price<10", "", "write price:<10"),
        ("price >= 10", "", "write price:>=10"),
        ("price = 10", "", "write price:10"),
        ("price :<10", "", "write price:<10"),
        ("genre != drama", "02", "write NOT genre:drama"),
        ("genre:-drama", "02", "write NOT genre:drama"),
        ("- genre:drama", "02", "write NOT"),
        ("price:<5 | price:>15", "", "write OR"),
        ('"Release Date":>1990', "", "write release_date:>1990"),
        ("release date:>1990", "", "the nearest field is release_date"),
        ('dr "no" genre:spy', "1", None),
        ('love price:>-5 -"price<10"', "02", None),
    ],
)
def test_what_is_in_doubt_gets_a_note_and_chooses_nothing(films, query, ids, note):
    ranking = films.search(query)
    assert found(ranking) == ids
    if note is None:
        assert not ranking.notes
        return
    assert note in ranking.notes[0]
    with pytest.raises(tui_ir.Error, match=r"^mask: "):
        films.search("*", mask=query)


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("No genre:drama", "13"),
        ("price:<5 o price:>15", "02"),
        ("genre:space y no genre:drama", "3"),
        ("genre:(drama y space)", "2"),
        ("genre:drama no war", "2"),
        ("love no price:4", "2"),
    ],
)
def test_spanish_ones_act_in_a_spanish_collection(query, ids):
    assert found(tui_ir.open(ROWS, language="es").search(query)) == ids


@pytest.mark.parametrize("ends", ["price:5-10", "price:5..10", "release_date:1990-1999"])
def test_a_dash_between_two_ends_is_pointed_to_a_range(films, ends):
    with pytest.raises(tui_ir.QueryError, match=r"write \w+:\[\d+ TO \d+\]"):
        films.search(ends)


@pytest.mark.parametrize(
    "query", ["not genre:drama", "no genre:drama", "love y war", "not love", "price < 10"]
)
def test_a_deletion_takes_operators_only_in_capitals(tmp_path, query):
    with tui_ir.write(tmp_path) as writer:
        writer.add_source(ROWS)
        with pytest.raises(tui_ir.Error, match="nothing was deleted"):
            writer.delete_matching(query)
        assert writer.delete_matching("NOT genre:drama") == 2
