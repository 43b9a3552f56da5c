"""An index of format 1 goes on taking its sources.

`sources-1` was written by `tui-ir index work home log.txt --language en --optimise`, from SOURCES.
"""

import shutil
from pathlib import Path

import pytest

import tui_ir
from tui_ir.collection import commit

TABLE = (
    "id,text,zip,sent\n1,sun,02134,2024-05-01T18:00:00+09:00\n2,moon,7,2024-05-01T08:00:00-07:00\n"
)
SOURCES = {
    "work/notes.txt": "budget\n",
    "work/t.csv": TABLE,
    "home/notes.txt": "garden\n",
    "log.txt": "one\ntwo\n",
}
INDEXED = {
    "notes.txt": "budget",
    "1": "sun",
    "2": "moon",
    "home/notes.txt": "garden",
    "log.txt#1": "one",
    "log.txt#2": "two",
}


@pytest.fixture
def moved(tmp_path, write):
    """The index and its sources, no longer where they were when it was written."""
    for name, text in SOURCES.items():
        write(name, text)
    return shutil.copytree(Path(__file__).with_name("sources-1"), tmp_path / "index")


@pytest.fixture
def index(moved):
    """The same, as if it had been written here."""
    state = commit.read_commit(moved)
    here = moved.parent.resolve()
    state.rosters = {str(here / Path(old).name): name for old, name in state.rosters.items()}
    commit.write_commit(moved, state)
    return moved


def updated(index, *sources):
    for source in sources:
        with tui_ir.write(index) as writer:
            writer.add_source(index.parent / source, gone="delete")
    return {hit.id: hit.fields["text"].strip() for hit in tui_ir.open(index).search("*", k=None)}


@pytest.mark.parametrize("sources", [["home"], ["home", "log.txt", "work"] * 2])
def test_documents_keep_their_ids(index, sources):
    assert updated(index, *sources) == INDEXED


def test_edits_reach_the_right_documents(index, write):
    write("home/notes.txt", "roses")
    write("home/new.txt", "tulips")
    write("log.txt", "only")
    (index.parent / "work/notes.txt").unlink()
    assert updated(index, "home", "work", "log.txt") == {
        "1": "sun",
        "2": "moon",
        "home/notes.txt": "roses",
        "home/new.txt": "tulips",
        "log.txt#1": "only",
    }


def test_the_rows_of_a_broken_table_stay(index, write):
    write("work/t.csv", TABLE + '3,"unclosed\n')
    assert updated(index, "work", "work") == INDEXED


def test_moved_sources_are_not_doubled(moved):
    assert sorted(updated(moved, "work", "home", "log.txt").values()) == sorted(INDEXED.values())


def test_old_and_new_times_compare_as_instants(index):
    with tui_ir.write(index) as writer:
        writer.add(id="3", text="star", sent="2024-05-01T12:00:00Z")
    hits = tui_ir.open(index).search("sent:2024", sort="sent")
    assert [(hit.id, hit.values["sent"].hour) for hit in hits] == [("1", 18), ("3", 12), ("2", 8)]
