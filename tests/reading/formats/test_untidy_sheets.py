"""Tables as people keep them: mixed prices, lists of labels and day numbers."""

import csv
import io
import random
from datetime import date

import pytest

import tui_ir

FILMS = """\
Título;Sinopsis;Géneros;Fecha de estreno;Precio
Alien;Love in space;Horror, Sci-Fi;25/05/1979;19,99 €
Up;A house flies;Animation / Comedy;29/05/2009;$4.50
Amélie;Love in Paris;Comedy, Romance;25/04/2001;9,99 €
Casablanca;Love at war;Romance, Drama;26/11/1942;1.299,00 €
Orfanato;A haunted house;Horror, Drama;N/A;$7.95
"""


def values(table, name):
    return [table.index.typed_fields(n)[name] for n in range(len(table))]


def column(name, cells, stated=None):
    rows = [{"text": "sun", name: cell} for cell in cells]
    return tui_ir.open(rows, schema=stated and {name: stated})


def titles(table, query, **options):
    return [hit.fields["Título"] for hit in table.search(query, **options)]


def test_each_price_is_read_by_its_own_mark():
    rng = random.Random(1)
    prices = [rng.randrange(300_000) / 100 for _ in range(200)]
    cells = [f"{price:,.2f}" for price in prices]
    european = str.maketrans(",.", ".,")
    cells = [rng.choice([f"${cell}", f"{cell.translate(european)} €"]) for cell in cells]
    for stated in None, "number", {"type": "number", "decimal": ","}:
        assert values(column("price", cells, stated), "price") == prices


def test_among_both_marks_an_ambiguous_number_is_not_guessed():
    with pytest.raises(tui_ir.Error, match=r"such as 1\.250"):
        column("x", ["4,5", "7.95", "1.250"]).search("x:>5")
    stated = {"type": "number", "decimal": ","}
    assert values(column("x", ["4,5", "7.95", "1.250"], stated), "x") == [4.5, 7.95, 1250]


@pytest.mark.parametrize("stated", [None, "text"])
@pytest.mark.parametrize(
    "cells",
    [
        *([*"abcdefghijkl"[:odd], "9", "10", "100"] for odd in (1, 4, 12)),
        ["90 min", "100 min"],
        ["13/01/2020", "01/14/2020", "2020-01-15"],
    ],
)
def test_amounts_are_never_compared_as_words(cells, stated):
    with pytest.raises(tui_ir.QueryError, match="no order of numbers"):
        column("x", cells, stated).search("x:<10")


def test_words_keep_their_ranges_and_amounts_with_units_sort():
    assert column("x", ["in 1995", "in 2005"]).search("x:[1990 TO 1999]").total == 1
    ranking = column("x", ["100 min", "90 min"]).search("*", sort="x")
    assert [hit.id for hit in ranking] == ["1", "0"]


def test_odd_cells_are_named_by_line_and_the_advice_works(write, command):
    path = write("a.csv", FILMS.replace("$4.50", "Gratis"))
    refusal = command.refusal("search", path, "precio:<10")
    assert "“Gratis” (line 3)" in refusal
    with pytest.raises(tui_ir.SourceError, match="line 3: “Gratis”"):
        tui_ir.open(path, schema={"precio": "number"})
    advice = refusal.partition("schema: ")[2].partition(" (at")[0]
    table = tui_ir.open(path, schema=write("schema.toml", advice))
    assert titles(table, "precio:<10") == ["Amélie", "Orfanato"]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("generos:horror generos:drama", ["Orfanato"]),
        ("love generos:comedy", ["Amélie"]),
        ("generos:(animation drama)", ["Up", "Casablanca", "Orfanato"]),
        ("generos:=animation", ["Up"]),
        ("romance precio:<10", ["Amélie"]),
    ],
)
def test_labels_filter_and_are_still_words(write, query, found):
    assert titles(tui_ir.open(write("a.csv", FILMS)), query) == found


@pytest.mark.parametrize(
    ("cells", "counts"),
    [
        (["a/b", "b/a", "a", "N/A"] * 2, {"a": 6, "b": 4, "N/A": 2}),
        (["AC/DC", "Queen"] * 2, {"AC/DC": 2, "Queen": 2}),
        (["['a', 'b c']", "['a']", "[]"] * 2, {"a": 4, "b c": 2}),
    ],
)
def test_what_separates_labels(cells, counts):
    assert column("x", cells).search("*").counts("x") == counts


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("Release Date", [38415, "25569", ""], [date(2005, 3, 4), date(1970, 1, 1), None]),
        ("fecha", ["20050304"], [date(2005, 3, 4)]),
        *(
            (name, [53496, 30878], [53496, 30878])
            for name in ("Sales to date", "Released copies", "Importe a la fecha", "Date ID")
        ),
        ("postcode", [38415, 25569], [38415, 25569]),
        ("date", [1999, 2005], [1999, 2005]),
    ],
)
def test_day_numbers_are_dates_where_the_column_is_plainly_of_dates(name, cells, expected):
    assert values(column(name, cells), name) == expected


def test_day_numbers_are_noted_and_a_slip_among_dates_is_not_one():
    assert "were read as dates" in column("Fecha", [38415]).source.notes[0]
    cells = ["2005-03-01", "20110", "2010-05-05"]
    with pytest.raises(tui_ir.QueryError, match="“20110”"):
        column("date", cells).search("date:<2000")
    assert values(column("date", cells, {"type": "date", "strict": False}), "date")[1] is None


TAGS = ["Science Fiction", "Non-Fiction, History", "Fiction", "C, Code", "C++, Code", "C#, Code"]


@pytest.mark.parametrize(
    ("value", "ids"),
    [("C#", "5"), ("c", "3"), ("fiction", "2"), ("science", "0"), ("*fiction", "012")],
)
def test_a_label_matches_itself_alone(value, ids):
    assert sorted(hit.id for hit in column("tags", TAGS).search(f"tags:{value}")) == list(ids)


def test_deleting_a_label_twice_spares_those_like_it(tmp_path):
    with tui_ir.write(tmp_path) as writer:
        writer.add_source([{"tags": tags} for tags in TAGS])
        assert writer.delete_matching("tags:C#") == 1
        with pytest.raises(tui_ir.Error, match="only part of a label"):
            writer.delete_matching("tags:C#")
    assert len(tui_ir.open(tmp_path)) == 5


@pytest.mark.parametrize("mark", [", ", "/"])
def test_a_label_is_found_in_a_list_too(mark):
    cells = ["Horror", mark.join(["Horror", "Drama", "War"])] * 4
    assert column("kind", cells).search("kind:horror").total == 8


def test_remarks_come_once_and_warnings_each_time(folder, command):
    path = folder({"a.csv": "title,n\nUp,1\nUp,1\nTotal,2\n", "b.jsonl": "{\n", "c.svg": "<svg/>"})
    command("search", path, "up")
    assert "line 4: left out" in command.notes and "copy of an earlier one" in command.notes
    command("search", path, "up")
    assert command.notes.count("\n") == 1 and "skipped 2 files" in command.notes
    (path / "b.jsonl").unlink()
    for _twice in range(2):
        command("search", path, "up")
    assert not command.notes
    assert "line 4: left out" in command("inspect", path)


def test_hits_carry_their_fields(write, command):
    path, query = write("a.csv", FILMS.replace("Up", "=Up")), "precio:<5"
    (hit,) = command.json("search", path, query)["hits"]
    assert hit["fields"] == {
        "Título": "=Up",
        "Géneros": ["Animation", "Comedy"],
        "Fecha de estreno": "2009-05-29",
        "Precio": 4.5,
    }
    (row,) = csv.DictReader(io.StringIO(command("search", path, query, "--csv")))
    assert (row["Título"], row["Fecha de estreno"], row["Precio"]) == ("'=Up", "2009-05-29", "4.5")
    line = command("search", path, query, "--sort=-fecha_de_estreno")
    assert line.endswith("\tprecio=4.5\tfecha_de_estreno=2009-05-29\n")
    assert "fecha_de_estreno (date" in command("inspect", path)


def test_a_page_is_the_same_page_whatever_becomes_of_its_links(folder):
    page = '<title>{0}</title><p>On {0}: <a href="a.html#top">a</a> and <a href="b.html">b</a>'
    path = folder({f"{name}.html": page.format(name) for name in "abc"})
    before = tui_ir.open(path).index.fingerprints.tolist()
    (path / "a.html").rename(path / "a2.html")
    (path / "b.html").unlink()
    assert tui_ir.open(path).index.fingerprints.tolist() == [before[0], before[2]]


def test_a_label_has_postings(write):
    assert len(tui_ir.open(write("a.csv", FILMS)).postings("generos:horror")) == 2
