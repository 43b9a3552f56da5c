"""Sources that share an index leave each other's documents alone."""

import os
import random
import shutil
from itertools import permutations

import pytest

import tui_ir


def texts(index):
    return {hit.id: hit.fields["text"].strip() for hit in tui_ir.open(index).search("*", k=None)}


def add(index, *sources, **options):
    with tui_ir.write(index) as writer:
        for source in sources:
            writer.add_source(source, **options)
    return writer


def test_ids_depend_neither_on_order_nor_on_company(tmp_path, write, monkeypatch):
    expected = {"work/a.txt": "budget", "2023/n/a.txt": "old", "2024/n/a.txt": "new"}
    sources = [write(name, text).parent for name, text in expected.items()]
    sources.append(write("logs/a.txt", "line"))
    expected["logs/a.txt#1"] = "line"
    for number, order in enumerate(list(permutations(sources))[::5]):
        add(tmp_path / f"together{number}", *order)
        for source in order:
            monkeypatch.chdir(source.parent)
            add(tmp_path / f"apart{number}", source.name, gone="delete")
        assert (
            texts(tmp_path / f"together{number}") == texts(tmp_path / f"apart{number}") == expected
        )


@pytest.mark.parametrize("seed", range(4))
def test_each_source_stands_as_it_was_last_read(tmp_path, write, seed):
    chance, folders = random.Random(seed), ["work", "home", "old/work"]
    on_disk, expected = {folder: {"keep.txt": "kept"} for folder in folders}, {}
    for folder in folders:
        write(f"{folder}/keep.txt", "kept")
    for step in range(15):
        folder, name = chance.choice(folders), chance.choice(["a.txt", "b.txt", "work/a.txt"])
        if name in on_disk[folder] and chance.random() < 0.5:
            (tmp_path / folder / name).unlink()
            del on_disk[folder][name]
        else:
            on_disk[folder][name] = f"step{step}"
            write(f"{folder}/{name}", f"step{step}")
        named = chance.sample(folders, chance.randint(1, 3))
        add(tmp_path / "index", *(tmp_path / folder for folder in named), gone="delete")
        expected |= {folder: dict(on_disk[folder]) for folder in named}
        assert texts(tmp_path / "index") == {
            f"{folder}/{name}": text
            for folder in expected
            for name, text in expected[folder].items()
        }


def test_a_source_that_is_out_of_reach_is_not_taken_for_another(tmp_path, write):
    for folder, text in ("drive", "budget"), ("home", "garden"):
        write(f"{folder}/notes.txt", text)
        add(tmp_path / "index", write(f"{folder}/LICENSE.txt", "free").parent, gone="delete")
        shutil.rmtree(tmp_path / folder)
    assert sorted(texts(tmp_path / "index").values()) == ["budget", "free", "free", "garden"]


def test_a_file_within_two_sources_is_one_document(tmp_path, write):
    add(tmp_path / "index", write("notes/sub/a.txt", "old").parent.parent)
    add(tmp_path / "index", write("notes/sub/a.txt", "new").parent)
    assert texts(tmp_path / "index") == {"notes/sub/a.txt": "new"}


@pytest.mark.parametrize("carry", [shutil.move, shutil.copytree])
@pytest.mark.parametrize("carried", ["", "index"])
def test_an_index_goes_on_at_a_new_place(tmp_path, write, carry, carried):
    for name in "abc":
        write(f"one/notes/{name}.txt", name)
    add(tmp_path / "one/index", tmp_path / "one/notes")
    carry(tmp_path / "one" / carried, tmp_path / "two" / carried)
    notes = tmp_path / ("one" if carried else "two") / "notes"
    (notes / "a.txt").write_text("edited")
    add(tmp_path / "two/index", notes, gone="delete")
    assert texts(tmp_path / "two/index") == {
        "notes/a.txt": "edited", "notes/b.txt": "b", "notes/c.txt": "c"
    }  # fmt: skip


def test_a_later_table_updates_records_and_says_so(tmp_path, write):
    add(tmp_path / "index", write("a.csv", "id,text\n1,sun\n2,sea\n"))
    writer = add(tmp_path / "index", write("b.csv", "id,text,year\n2,sky,2020\n"))
    assert texts(tmp_path / "index") == {"1": "sun", "2": "sky"}
    assert "b.csv replaced 1 record of a.csv that had the same id" in writer.notes


def test_tables_whose_ids_merely_coincide_are_refused(tmp_path, write, command):
    index = tmp_path / "index"
    films = write("films.csv", "id,text,director\n1,alien,Scott\n")
    books = write("books.csv", "id,text,author\n1,emma,Austen\n")
    more = write("more.csv", "id,text,director\n1,heat,Mann\n")
    assert "“1” belongs to another" in command.refusal("index", films, more, "--into", index)
    command("index", films, "--into", index)
    assert "films.csv" in command.refusal("index", books, "--into", index)
    assert texts(index) == {"1": "alien"}
    command("index", books, "--into", index, "--replace")
    assert texts(index) == {"1": "emma"}


def test_an_id_with_a_number_sign_is_no_piece_of_a_file(tmp_path, write):
    add(tmp_path / "index", write("a.csv", "id,text\norder#1,sun\n"))
    write("f/box.mbox", "From a Mon Jan  1 10:00:00 2024\nFrom: a\nSubject: s\n\nhello\n")
    add(tmp_path / "index", write("f/b.csv", "id,text\norder#2,sea\n").parent)
    assert sorted(texts(tmp_path / "index")) == ["f/box.mbox#1", "order#1", "order#2"]


@pytest.mark.parametrize(
    ("name", "whole", "broken"),
    [
        ("t.csv", "id,text\n1,sun\n2,moon\n", 'id,text\n1,sun\n2,moon\n3,"unclosed\n'),
        (
            "t.jsonl",
            '{"id":1,"text":"sun"}\n{"id":2,"text":"moon"}\n',
            '{"id":1,"text":"sun"}\n{"i',
        ),
        ("t.json", '[{"id":1,"text":"sun"},{"id":2,"text":"moon"}]', '[{"id":1,"text":"sun"},{"i'),
        (
            "t.xml",
            "<a><b><id>1</id><text>sun</text></b><b><id>2</id><text>moon</text></b></a>",
            "<a><b>",
        ),
        ("t.txt", "moon", "\0\0\0\0"),
    ],
)
def test_an_unreadable_file_is_not_gone_until_it_goes(tmp_path, write, name, whole, broken):
    index, folder = tmp_path / "index", write("f/stays.txt", "rain").parent
    goes = write("f/goes.txt", "snow")
    write(f"f/{name}", whole)
    add(index, folder)
    before = texts(index)
    del before["f/goes.txt"]
    goes.unlink()
    file = write(f"f/{name}", broken)
    for _twice in range(2):
        assert "could not be read" in " ".join(add(index, folder, gone="delete").notes)
        assert texts(index) == before
    file.unlink()
    add(index, folder, gone="delete")
    assert texts(index) == {"f/stays.txt": "rain"}


def test_the_files_of_a_folder_that_cannot_be_listed_are_not_gone(tmp_path, write, monkeypatch):
    write("f/locked/deep/b.txt", "snow")
    folder, scandir = write("f/a.txt", "rain").parent, os.scandir
    add(tmp_path / "index", folder)

    def unless_locked(path):
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied", str(path))
        return scandir(path)

    monkeypatch.setattr(os, "scandir", unless_locked)
    assert "could not be read" in " ".join(add(tmp_path / "index", folder, gone="delete").notes)
    assert sorted(texts(tmp_path / "index").values()) == ["rain", "snow"]


@pytest.mark.parametrize(
    ("name", "whole"),
    [
        ("t.json", '[{"id": "1", "text": "sun"}, {"id": "2", "text": "fog"}]'),
        ("t.jsonl", '{"id": "1", "text": "sun"}\n{"id": "2", "text": "fog"}\n'),
        ("t.csv", "id,text\n1,sun\n2,fog\n"),
        ("t.all", ".I 1\n.W\nsun\n.I 2\n.W\nfog\n"),
    ],
)
def test_the_records_of_a_file_cut_to_no_bytes_are_not_gone(tmp_path, write, name, whole):
    index, folder = tmp_path / "index", write("f/a.txt", "rain").parent
    for text in whole, "", "":
        file = write(f"f/{name}", text)
        add(index, folder, gone="delete")
        assert {"sun", "fog"} < set(texts(index).values())
    file.unlink()
    add(index, folder, gone="delete")
    assert texts(index) == {"f/a.txt": "rain"}


def test_the_rows_of_an_emptied_table_are_gone(tmp_path, write):
    write("f/a.txt", "rain")
    for rows in "1,sun\n", "":
        add(tmp_path / "index", write("f/t.csv", "id,text\n" + rows).parent, gone="delete")
    assert texts(tmp_path / "index") == {"f/a.txt": "rain"}


@pytest.mark.parametrize("ids", ["1 2 3", "0 1 2", "d001 d002 d003"])
def test_tables_that_both_count_from_one_replace_only_their_own_copies(
    command, write, tmp_path, ids
):
    def indexing(name, texts):
        rows = "".join(map("{},{}\n".format, ids.split(), texts.split()))
        return "index", write(name, "id,text\n" + rows), "--into", tmp_path / "index"

    def texts():
        return sorted(hit.fields["text"] for hit in tui_ir.open(tmp_path / "index").search("*"))

    command(*indexing("fruit.csv", "apple fig plum"))
    assert "--replace" in command.refusal(*indexing("tools.csv", "saw axe"))
    assert texts() == ["apple", "fig", "plum"]
    command(*indexing("corrected.csv", "pear fig plum"))
    assert texts() == ["fig", "pear", "plum"]
