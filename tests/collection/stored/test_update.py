"""A stored index whose sources are edited, and whose records are changed one by one."""

import mmap
import os
import weakref
from pathlib import Path

import pytest

import tui_ir
from tui_ir.engine.index import storage

TABLE = "title,price\nAlien,4\nUp,5\nHeat,6\n"


def contents(index, name):
    return sorted(hit.fields[name] for hit in tui_ir.open(index).search("*"))


@pytest.mark.parametrize("name", ["films.csv", "edited.csv"])
@pytest.mark.parametrize(("gone", "prices"), [("delete", "569"), ("keep", "4569")])
def test_an_edited_row_with_no_id_is_never_doubled_unasked(
    tmp_path, write, command, name, gone, prices
):
    index = tmp_path / "index"
    command("index", write("films.csv", TABLE), "--into", index)
    assert "no id column" in command.notes
    (tmp_path / "films.csv").unlink()
    edited = write(name, TABLE.replace("4", "9"))
    assert "1 row is edited or gone (Alien)" in command.refusal("index", edited, "--into", index)
    assert contents(index, "price") == list("456")
    command("index", edited, "--into", index, "--gone", gone)
    assert contents(index, "price") == list(prices)


def test_an_edited_copy_neither_doubles_rows_unasked_nor_deletes_them(tmp_path, write, command):
    index = tmp_path / "index"
    command("index", write("films.csv", TABLE), "--into", index)
    copy = write("copy.csv", TABLE.replace("4", "9"))
    assert "most rows of" in command.refusal("index", copy, "--into", index)
    command("index", copy, "--into", index, "--gone", "delete")
    assert contents(index, "price") == list("4569")


def test_the_same_path_is_the_same_source_however_much_changed(tmp_path, write, command):
    index = tmp_path / "index"
    command("index", write("films.csv", TABLE), "--into", index)
    edited = write("films.csv", "title,price\nAlien,1\nUp,2\nHeat,3\n")
    assert "3 rows are edited or gone" in command.refusal("index", edited, "--into", index)
    command("index", edited, "--into", index, "--gone", "delete")
    assert contents(index, "price") == list("123")


def test_rows_may_be_added_and_overlapping_tables_joined(tmp_path, write, command):
    index = tmp_path / "index"
    tables = write("a.csv", TABLE), write("b.csv", TABLE.replace("Alien,4", "Her,7"))
    for _twice in range(2):
        command("index", *tables, "--into", index, "--gone", "delete")
    command("index", write("a.csv", TABLE + "It,8\n"), "--into", index)
    assert contents(index, "price") == list("45678")


def test_files_that_left_their_folder_are_named_until_they_are_deleted(tmp_path, write, command):
    index, notes = tmp_path / "index", tmp_path / "notes"
    for name in "abc":
        write(f"notes/{name}.txt", name)
    command("index", notes, write("other/d.txt", "d").parent, "--into", index)
    (notes / "a.txt").unlink()
    notes = notes.rename(tmp_path / "moved")
    for _twice in range(2):
        command("index", notes, "--into", index, "--optimise")
        assert "has gone from moved but stays in the index: notes/a.txt" in command.notes
    command("index", notes, "--into", index, "--gone", "delete")
    assert contents(index, "text") == list("bcd")
    assert len(list(index.glob("*.roster"))) == 2


def test_a_large_table_is_followed_too(tmp_path, write):
    for first in 0, 1:
        rows = "".join(f"{n},sun\n" for n in range(first, 3000))
        with tui_ir.write(tmp_path / "index") as writer:
            writer.add_source(write("a.csv", "id,text\n" + rows), gone="delete")
    assert (writer.deleted, len(tui_ir.open(tmp_path / "index"))) == (1, 2999)


def test_update_keeps_the_other_fields_as_they_were_read(tmp_path, write):
    index, header = tmp_path / "index", "id;Título;day;price\n"
    with tui_ir.write(index) as writer:
        writer.add_source(write("a.csv", header + "a;Up;01/02/2024;4,5\nb;It;13/02/2024;5\n"))
        writer.add_source(write("b.csv", header + "c;Her;02/13/2024;6\n"))
        writer.update("a", price=2.5)
        writer.update("a", {"titulo": "Up!"})
        with pytest.raises(tui_ir.Error, match="no document has the id"):
            writer.update("z", price=1)
    (hit,) = tui_ir.open(index).search("day:20240201 price:2.5")
    assert (hit.id, hit.fields["Título"], len(tui_ir.open(index))) == ("a", "Up!", 3)


@pytest.fixture
def like_windows(monkeypatch):
    """No file can be deleted or replaced while it is mapped."""
    maps, real_map = [], mmap.mmap

    def mapping(descriptor, *arguments, **options):
        mapped = real_map(descriptor, *arguments, **options)
        maps.append((os.fstat(descriptor).st_ino, weakref.ref(mapped)))
        return mapped

    def check(path):
        if path.exists() and any(n == path.stat().st_ino and alive() for n, alive in maps):
            raise PermissionError(13, "in use", str(path))

    unlink, replace = Path.unlink, Path.replace
    monkeypatch.setattr(storage.mmap, "mmap", mapping)
    monkeypatch.setattr(Path, "unlink", lambda path, **how: check(path) or unlink(path, **how))
    monkeypatch.setattr(Path, "replace", lambda path, to: check(to) or replace(path, to))


def test_where_mapped_files_are_locked_a_writer_still_clears_up(tmp_path, like_windows):
    for name in "abc":
        with tui_ir.write(tmp_path) as writer:
            writer.add(id=name, text=f"sun {name}")
    with tui_ir.write(tmp_path) as writer:
        writer.delete_matching("id:a")
        writer.optimise()
    assert len(list(tmp_path.glob("*.segment"))) == 1
    reader = tui_ir.open(tmp_path)
    with tui_ir.write(tmp_path) as writer:
        writer.delete("b")
        writer.optimise()
    assert (list(reader), list(tui_ir.open(tmp_path))) == (["b", "c"], ["c"])


def test_where_mapped_files_are_locked_an_edited_source_is_read_again(write, like_windows):
    before = tui_ir.open(write("a.csv", TABLE))
    after = tui_ir.open(write("a.csv", TABLE + "It,8\n"))
    assert (before.search("*").total, after.search("*").total) == (3, 4)


def test_grades_follow_a_file_whose_folder_moves_and_that_is_then_edited(tmp_path, write, command):
    index = tmp_path / "index"
    for name in "jam", "pie", "tart":
        write(f"notes/{name}.txt", f"how to make {name}")
    command("index", tmp_path / "notes", "--into", index)
    topics, qrels = write("topics.txt", "1\tpie\n"), write("qrels", "1 0 notes/pie.txt 3\n")
    command("judgments", "import", index, qrels, "--topics", topics)
    moved = (tmp_path / "notes").rename(tmp_path / "recipes")
    command("index", moved, "--into", index)
    write("recipes/pie.txt", "how to make pie with apples")
    command("index", moved, "--into", index)
    assert list(tui_ir.open(index).judgments().qrels().values()) == [{"recipes/pie.txt": 3}]
