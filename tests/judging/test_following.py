"""What becomes of grades when a source is edited, copied or replaced."""

import os
import shutil
import subprocess
import sys

import pytest

import tui_ir

FILMS = [
    "Alien,A creature stalks a freighter,5",
    "Heat,A detective hunts a professional thief,4",
    "Dune,An heir crosses the desert,3",
    "Dune,An heir crosses the desert,9",
    "Jaws,A shark closes the beaches,2",
]


def table(write, rows, header="title,text,price", name="films.csv"):
    return write(name, "".join(f"{row}\n" for row in [header, *rows]))


def grade(source, query):
    collection = tui_ir.open(source)
    judgments = collection.judgments()
    judgments.grade(judgments.add_topic(query), collection.search(query)[0].id, 2)


def test_a_row_keeps_its_grade_when_another_cell_is_edited(write, command):
    grade(table(write, FILMS), "creature")
    source = table(write, [*FILMS[1:], FILMS[0].replace(",5", ",7")])
    report = tui_ir.open(source).evaluate(measures=["AP"])
    assert report.mean["AP"] == 1
    assert report.notes[-1] == "document “Alien” has changed since it was graded"
    (row,) = command("judgments", "list", source).splitlines()[1:]
    assert "creature" in row and "! changed" in row


def test_a_deleted_row_leaves_no_grade_to_a_similar_one_and_a_note_names_it(write):
    grade(table(write, FILMS), "desert")
    grade(table(write, FILMS), "shark")
    collection = tui_ir.open(table(write, FILMS[:2] + FILMS[3:]))
    assert list(collection.judgments().qrels()) == ["u2"]
    (note,) = [note for note in collection.evaluate().notes if "set aside" in note]
    assert "“Dune”" in note and "relink" in note


def test_an_unrelated_source_inherits_nothing_but_an_edit_of_every_row_does(write):
    rows, header = [f"{n},{row}" for n, row in enumerate(FILMS)], "id,title,text,price"
    grade(source := table(write, rows, header), "creature")
    table(write, ["0,Soup,Simmer the lentils,1", "1,Tart,Bake the apples,2"], header)
    judgments = tui_ir.open(source).judgments()
    assert not (judgments.verdicts or judgments.topics)
    assert "other documents were graded" in judgments.notes[0]
    grade(source, "apples")
    assert tui_ir.open(source).judgments().qrels() == {"u1": {"1": 2}}
    table(write, [f"{row},1999" for row in rows], f"{header},year")
    assert tui_ir.open(source).judgments().qrels() == {"u1": {"0": 2}}


def test_an_edited_copy_is_told_where_its_grades_are(write, command):
    grade(source := table(write, FILMS), "creature")
    copy = table(write, FILMS[:4], name="copy.csv")
    assert f"relink SOURCE --from {source.resolve()}" in command.refusal("eval", copy)
    command("judgments", "relink", copy, "--from", source)
    assert tui_ir.open(copy).evaluate().mean["AP"] == 1


def test_a_search_loads_no_log_and_no_measures():
    code = "import sys, tui_ir; tui_ir.open(['sun']).search('sun'); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not loaded & {"tui_ir.judging.log", "tui_ir.evaluation"}


@pytest.fixture
def notes(write, tmp_path):
    """A folder in which draft.txt is graded 3."""
    for name in "jam", "tart", "soup":
        write(f"notes/{name}.txt", f"how to make {name}")
    write("notes/draft.txt", "apple pie with cinnamon")
    judgments = tui_ir.open(tmp_path / "notes").judgments()
    judgments.grade(judgments.add_topic("apple"), "draft.txt", 3)
    return tmp_path / "notes"


def grades(source):
    return tui_ir.open(source).judgments().qrels().get("u1", {})


def test_a_plain_search_records_a_rename(notes, command):
    (notes / "draft.txt").rename(notes / "pie.txt")
    command("search", notes, "apple")
    (notes / "pie.txt").write_text("apple pie with cinnamon, for four")
    assert grades(notes) == {"pie.txt": 3}


def test_an_unrelated_file_under_the_same_name_gets_no_grade(notes):
    (notes / "draft.txt").write_text("tax return with checklist")
    assert grades(notes) == {}
    (notes / "draft.txt").write_text("apple pie with cinnamon")
    assert grades(notes) == {"draft.txt": 3}


def test_the_judged_content_brings_a_grade_back_after_several_edits(notes):
    for text, expected in ("apple pie with cloves", 3), ("tax return", None):
        (notes / "draft.txt").write_text(text)
        assert grades(notes).get("draft.txt") == expected
    (notes / "again.txt").write_text("apple pie with cinnamon")
    assert grades(notes) == {"again.txt": 3}
    assert not tui_ir.open(notes).judgments().notes


def test_a_file_that_becomes_two_copies_is_given_to_neither(notes):
    shutil.copy(notes / "draft.txt", notes / "a.txt")
    (notes / "draft.txt").rename(notes / "b.txt")
    assert grades(notes) == grades(notes) == {}


def test_two_copies_of_a_source_share_grades_and_are_edited_apart(notes):
    copy = shutil.copytree(notes, notes.with_name("copy"))
    assert grades(copy) == {"draft.txt": 3}
    (copy / "draft.txt").unlink()
    assert grades(copy) == {}
    (notes / "draft.txt").write_text("apple pie with cloves")
    tui_ir.open(copy).judgments().grade("u1", "jam.txt", 1)
    assert grades(notes) == {"draft.txt": 3, "jam.txt": 1}


def test_a_source_that_was_out_of_reach_keeps_its_grades(notes):
    copy = shutil.copytree(notes, notes.with_name("copy"))
    away = notes.rename(notes.with_name("unplugged"))
    (copy / "jam.txt").unlink()
    assert grades(copy) == {"draft.txt": 3}
    assert grades(away.rename(notes)) == {"draft.txt": 3}


@pytest.mark.parametrize("name, header", [("a.txt", []), ("a.csv", ["text"])])
@pytest.mark.parametrize("deleted, kept", [(0, 0), (2, 3)])
def test_identical_rows_are_told_apart_by_their_neighbours(write, name, header, deleted, kept):
    rows = ["apple pie", "plum jam", "apple pie", "fig roll"]
    collection = tui_ir.open(write(name, "\n".join(header + rows)))
    judgments, ids = collection.judgments(), list(collection)
    judgments.grade(judgments.add_topic("apple"), ids[0], 3)
    judgments.grade("u1", ids[2], 0)
    del rows[deleted]
    assert list(grades(write(name, "\n".join(header + rows))).values()) == [kept]


def test_a_new_column_flags_nothing(write):
    grade(table(write, FILMS), "desert")
    source = table(write, [f"{row},1999" for row in FILMS], "Title,Text,Price,Year")
    (id,) = grades(source)
    assert str(tui_ir.open(source)[id]["Price"]) == "3"
    assert not tui_ir.open(source).judgments().notes


@pytest.mark.parametrize("is_edited", [False, True])
def test_a_new_reader_flags_only_what_the_user_edited(notes, monkeypatch, is_edited):
    # Other text in a file that is older than the grade is what a new reader gives.
    before = (notes / "draft.txt").stat()
    (notes / "draft.txt").write_text("Apple pie, with cinnamon")
    if not is_edited:
        os.utime(notes / "draft.txt", (before.st_atime, before.st_mtime))
    monkeypatch.setattr("tui_ir.collection.local.READING_VERSION", 1000)
    for _look in range(2):
        judgments = tui_ir.open(notes).judgments()
        assert judgments.qrels() == {"u1": {"draft.txt": 3}}
        assert bool(judgments.notes) == is_edited
