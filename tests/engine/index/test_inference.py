"""Inferring a type loses nothing of what was written."""

import csv
import json
import random
from datetime import UTC, datetime, timedelta, timezone
from email.utils import format_datetime

import pytest

import tui_ir


def column(values, name="x"):
    return tui_ir.open([{"text": "sun", name: value} for value in values], language="en")


def found(collection, query, **options):
    return [int(hit.id) for hit in collection.search(query, k=None, **options)]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("x", ["02134", "90210"]),
        ("x", ["007", "7"]),
        ("x", ["0213", "1999"]),
        ("x", ["+34600111222", "+34600111333"]),
        ("x", ["+34 600 111 222", "+34 600 111 333"]),
        ("x", ["12E3", "4410"]),
        ("x", ["02134", "SW1A 1AA"]),
        ("x", ["3.10", "3.1", "3.9"]),
        ("Python version", ["3.10", "3.9"]),
        ("versión", ["1.10.12", "2.11.10"]),
        ("x", ["F"]),
        ("x", ["F", "N"]),
    ],
)
def test_codes_stay_as_written_and_are_found(name, values):
    collection = column(values, name)
    assert [hit.values[name] for hit in collection.search("*")] == values
    for number, value in enumerate(values):
        assert found(collection, f'{name.replace(" ", "_")}:"{value}"') == [number]
        assert found(collection, value.lstrip("+"))[0] == number


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("x", ["4.50", "9.5", "12", "0.99"], "number"),
        ("x", ["4.50", "4.5", "12.05"], "number"),
        ("x", ["+3", "-2", "0"], "number"),
        ("x", ["1e-05", "2.5E3"], "number"),
        ("version", ["1", "2"], "number"),
        ("x", ["01.02.2024", "03.04.2024"], "date"),
        ("x", ["01 Feb 2024", "2024-02-03"], "date"),
        ("x", ["T", "F"], "boolean"),
        ("x", ["no", "No"], "boolean"),
    ],
)
def test_amounts_dates_and_answers_are_no_codes(name, values, kind):
    assert column(values, name).fields[name] == kind


def test_a_range_of_codes_is_refused_with_the_way_to_have_one():
    with pytest.raises(tui_ir.Error, match='x = "number"'):
        column(["08", "12"]).search("x:>9")


def test_a_list_is_searched_as_the_same_table_in_csv_is(tmp_path):
    people = [["Ana Quill"], ["Ben Marsh", "Ana Quill"], ["Ben Marsh"], ["Ana Quill", "Ben Marsh"]]
    rows = [{"id": n, "text": "sun", "by": by} for n, by in enumerate(people)]
    (tmp_path / "t.json").write_text(json.dumps(rows))
    with (tmp_path / "t.csv").open("w", newline="") as file:
        cells = [[row["id"], "sun", ", ".join(row["by"])] for row in rows]
        csv.writer(file).writerows([["id", "text", "by"], *cells])
    for name in "t.json", "t.csv":
        table = tui_ir.open(tmp_path / name)
        for query in "marsh", "by:marsh", 'by:"ben marsh"', '"ben marsh"':
            assert sorted(found(table, query)) == [1, 2, 3], (name, query)
        assert not table.search('"marsh ana"'), name
        assert table.search("*").counts("by") == {"Ana Quill": 3, "Ben Marsh": 3}


@pytest.mark.parametrize(("name", "values"), [("links", [["sea"], []]), ("x", [[7, 8], [9]])])
def test_links_and_lists_of_numbers_are_not_words(name, values):
    assert not column(values, name).search("sea 7")


@pytest.mark.parametrize("spell", [datetime.isoformat, format_datetime, lambda moment: moment])
def test_times_with_zones_compare_as_instants(spell):
    chance, noon = random.Random(1), datetime(2024, 5, 1, 12, tzinfo=UTC)
    moments = [
        (noon + timedelta(minutes=minutes)).astimezone(
            timezone(timedelta(minutes=30 * chance.randint(-22, 26)))
        )
        for minutes in chance.sample(range(-900, 900), 40)
    ]
    collection = column(map(spell, moments))
    assert found(collection, "*", sort="x") == sorted(range(40), key=moments.__getitem__)
    later = [number for number, moment in enumerate(moments) if moment >= noon]
    for written in "2024-05-01T12:00", "2024-05-01T12:00Z", "2024-05-01T21:00+09:00":
        assert found(collection, f"x:>={written}") == later
    shown = [hit.values["x"].isoformat() for hit in collection.search("*", k=None)]
    assert shown == [moment.isoformat() for moment in moments]
