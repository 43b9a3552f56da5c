import pytest

import tui_ir

ALBUMS = [f"Album {n},Band,{1990 + n},{10 + n}" for n in range(8)]


def opened(write, first=(), last=()):
    lines = ["title,artist,year,price", *first, *ALBUMS, *last]
    return tui_ir.open(write("a.csv", "\n".join(lines)))


@pytest.mark.parametrize(
    "last", ["Total,,,108", "TOTAL:,,,", ",Grand total,,1 €", "Total general,,-,5", "Totales,,8,3"]
)
def test_a_last_row_labelled_total_is_left_out_whatever_its_figures(write, last):
    table = opened(write, last=[last])
    assert len(table) == 8 and "line 10: left out" in table.source.notes[0]


@pytest.mark.parametrize(
    "last",
    [
        ["The Sum of All Fears,,,108"],
        ["Sum 41,,,108"],
        ["Total Recall,,,108"],
        ["Total,Joy Division,2011,108"],
        ["Stapler,,,108"],
        [",,,108"],
        ["Average,,,13.5"],
        ["Total,,,108", "Album 9,Band,2001,9"],
    ],
)
def test_every_other_row_is_a_document_even_if_it_adds_up(write, last):
    assert len(opened(write, last=last)) == 8 + len(last)


@pytest.mark.parametrize(
    ("first", "kept"),
    [(",,,EUR", 8), ("-,(text),,(€)", 8), ("[REC],,unknown,free", 9), ("(Untitled),,,", 9)],
)
def test_a_first_row_of_nothing_but_units_is_left_out(write, first, kept):
    assert len(opened(write, first=[first])) == kept


def test_a_lone_row_is_no_total(write):
    assert len(tui_ir.open(write("a.csv", "title,year\nTotal,2011\n"))) == 1
