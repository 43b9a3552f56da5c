"""Grades that are set aside: what says so, and what attaches them."""

import shutil

import pytest

import tui_ir


@pytest.fixture
def notes(write, tmp_path):
    """A folder whose draft.txt was graded for two topics, then renamed and edited at once."""
    write("notes/jam.txt", "apple jam")
    write("notes/soup.txt", "lentil soup")
    draft = write("notes/draft.txt", "apple pie with cinnamon")
    judgments = tui_ir.open(tmp_path / "notes").judgments("ana")
    judgments.grade(judgments.add_topic("apple"), "draft.txt", 3, note="the best")
    judgments.grade("u1", "jam.txt", 1)
    judgments.grade(judgments.add_topic("cinnamon"), "draft.txt", 2)
    draft.unlink()
    write("notes/pie.txt", "apple pie with cinnamon and cloves")
    return tmp_path / "notes"


ATTACHED = {"u1": {"jam.txt": 1, "pie.txt": 3}, "u2": {"pie.txt": 2}}
FEEDBACK = ("--model", "bm25:feedback=rocchio,from=grades")


@pytest.mark.parametrize(
    "before, after",
    [
        (["eval"], []),
        (["run"], FEEDBACK),
        (["search"], ["apple", *FEEDBACK]),
        *((["judgments", name], []) for name in ("export", "list", "topics", "agreement")),
    ],
)
def test_every_command_that_would_use_the_grade_says_so(notes, command, before, after):
    command(*before, notes, *after)
    assert "draft.txt was not found" in command.notes and "relink" in command.notes


def test_relinking_moves_every_topics_grade_and_can_be_undone(notes):
    judgments = tui_ir.open(notes).judgments("ana")
    assert judgments.lost["draft.txt"].grades == {"u1": {"ana": 3}, "u2": {"ana": 2}}
    undo = judgments.relink(judgments.suggest_links())
    again = tui_ir.open(notes).judgments("ana")
    assert (again.qrels(), again.notes) == (ATTACHED, [])
    assert again.verdict(("u1", "pie.txt")).note == "the best"
    judgments.apply(undo)
    again = tui_ir.open(notes).judgments("ana")
    assert (again.qrels(), list(again.lost)) == ({"u1": {"jam.txt": 1}}, ["draft.txt"])


def test_a_relinked_grade_outlasts_the_return_of_the_old_content(notes):
    tui_ir.open(notes).judgments().relink({"draft.txt": "pie.txt"})
    (notes / "pie.txt").write_text("apple pie with cinnamon")
    assert tui_ir.open(notes).judgments().qrels() == ATTACHED


def test_a_documents_own_grade_stands(notes, command):
    command("judgments", "relink", notes, "draft.txt", "jam.txt")
    assert tui_ir.open(notes).judgments().qrels() == {"u1": {"jam.txt": 1}, "u2": {"jam.txt": 2}}


def test_a_document_left_for_later_takes_the_relinked_grade(notes):
    judgments = tui_ir.open(notes).judgments("ana")
    judgments.grade("u1", "pie.txt", "later")
    judgments.relink({"draft.txt": "pie.txt"})
    assert judgments.qrels() == ATTACHED


def test_the_command_lists_refuses_and_accepts(notes, command):
    (row,) = command("judgments", "relink", notes).splitlines()[1:]
    assert row.startswith("draft.txt") and "pie.txt" in row
    assert "no.txt" in command.refusal("judgments", "relink", notes, "draft.txt", "no.txt")
    assert "soup.txt" in command.refusal("judgments", "relink", notes, "soup.txt", "pie.txt")
    assert "NEW" in command.refusal("judgments", "relink", notes, "draft.txt")
    command("judgments", "relink", notes, "--suggested")
    assert tui_ir.open(notes).judgments().qrels() == ATTACHED


def test_discarding_ends_the_notes(notes, command):
    command("judgments", "relink", notes, "--discard")
    judgments = tui_ir.open(notes).judgments()
    assert (judgments.qrels(), judgments.notes) == ({"u1": {"jam.txt": 1}}, [])


def test_the_csv_carries_grades_that_are_set_aside(notes, write, tmp_path):
    write("notes/draft.txt", "tax return")
    sheet = write("all.csv", tui_ir.open(notes).judgments().export("csv"))
    other = tui_ir.open(notes).judgments(path=tmp_path / "other")
    assert [other.import_file(sheet).added for _time in range(2)] == [3, 0]
    assert other.qrels() == {"u1": {"jam.txt": 1}}
    other.relink(dict.fromkeys(other.lost, "pie.txt"))
    assert other.qrels() == ATTACHED


def test_a_source_that_moved_and_changed_throughout_is_relinked_whole(write, command):
    old = write("a.csv", "id,text\n1,apple pie\n2,plum jam\n")
    judgments = tui_ir.open(old).judgments()
    judgments.grade(judgments.add_topic("apple"), "1", 3)
    judgments.grade("u1", "2", 0)
    old.unlink()
    new = write("b.csv", "id,text\n1,apple pie for four\n2,mermelada de ciruela\n")
    assert not command("judgments", "export", new) and str(old) in command.notes
    command("judgments", "relink", new, "--from", old)
    assert tui_ir.open(new).judgments().qrels() == {"u1": {"1": 3}}
    command("judgments", "relink", new, "--suggested")
    assert tui_ir.open(new).judgments().qrels() == {"u1": {"1": 3, "2": 0}}


async def test_a_key_of_the_judge_tab_relinks_and_u_undoes_it(notes, explore):
    async with explore(notes, tab="judge") as user:
        assert "@ relinks" in user.sees()
        await user.press("at", "enter")
        assert "pie.txt" in user.sees()
        await user.press("enter")
        assert tui_ir.open(notes).judgments().qrels() == ATTACHED
        assert "@ relinks" not in user.sees()
        await user.press("u")
        assert "@ relinks" in user.sees()
        await user.press("at", "enter", *"soup.txt", "enter")
        assert tui_ir.open(notes).judgments().qrels()["u2"] == {"soup.txt": 2}


async def test_the_judge_tab_copies_the_grades_of_the_original_to_an_edited_copy(notes, explore):
    tui_ir.open(notes).judgments().relink({"draft.txt": "pie.txt"})
    copy = shutil.copytree(notes, notes.with_name("copy"))
    (copy / "soup.txt").unlink()
    async with explore(copy, tab="judge") as user:
        assert "@ copies" in user.sees()
        await user.press("at", "tab", "enter")
        assert "Topic u" in user.sees()
    assert tui_ir.open(copy).judgments().qrels() == ATTACHED


def test_with_no_log_nothing_is_set_aside(command):
    assert command.json("judgments", "relink", "classroom")["set_aside"] == []
    assert "3" in command.refusal("judgments", "relink", "classroom", "3", "4")
