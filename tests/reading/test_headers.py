import pytest

import tui_ir

MARKS = "Student,Mark,Comment\nAnn,7,good\nBob,9,fine\n"


@pytest.mark.parametrize(
    "above",
    ["Class:,Biology,Term 1\n\n", "Biology marks\nTeacher:,Smith\n\n", "Biology,Term 1\n\n"],
)
def test_what_stands_above_a_header_is_passed_over(write, above):
    table = tui_ir.open(write("marks.csv", above + MARKS))
    assert (list(table.fields), len(table)) == (["Student", "Mark", "Comment"], 2)


def test_a_first_row_of_prose_is_a_record(write):
    table = tui_ir.open(write("films.csv", "Alien,A crew meets a monster\nUp,A house flies away\n"))
    assert len(table) == 2 and table.search("monster").total == 1


def test_a_header_too_short_for_its_rows_is_not_passed_over(write):
    rows = "name,city\nAnn,Paris,France,tall\nBob,Rome,Italy,short\nCy,Oslo,Norway,mid\n"
    with pytest.raises(tui_ir.SourceError, match="line 2: 4 cells, but the header has 2"):
        tui_ir.open(write("people.csv", rows))


def test_a_last_column_may_lack_a_name(write):
    table = tui_ir.open(write("people.csv", "name,age,\nAnn,20,late\nBob,21,\n"))
    assert table.search("column3:late")[0].fields["name"] == "Ann"


def test_a_note_that_begins_with_a_tag_is_still_text(write):
    note = write("notes/a.txt", "<html> is the root tag; <script> loads code")
    assert tui_ir.open(note.parent).search("loads").total == 1
