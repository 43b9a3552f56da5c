"""Logs of formats 1 and 2 keep their grades on files that the readers now read better."""

import json
import os
import re
import shutil
import sqlite3
from contextlib import closing

import pytest
import xxhash

import tui_ir

TABLES = {
    "sightings": "location, sample",
    "topics": "topic, query, need, typed, own",
    "verdicts": "topic, document, fingerprint, judge, verdict, note",
    "drops": "topic, dropped",
    "outlines": "document, fingerprint, title, words, gist",
}


def fingerprint(fields):
    line = json.dumps(fields, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return xxhash.xxh3_64_hexdigest(line.encode())


@pytest.fixture
def logged(tmp_path):
    """Opens a source with an old log. Each graded document is an id, its text then, and a grade."""

    def logged(source, graded, version=2, edit=lambda: None):
        path, prints = tmp_path / "old.sqlite", [fingerprint({"text": g[1]}) for g in graded]
        sample = b"".join(int(each, 16).to_bytes(8, "little") for each in sorted(set(prints)))
        rows = [("sightings", str(source.resolve()), sample), ("topics", "u1", "apple", "", 1, 1)]
        for (id, text, grade), then in zip(graded, prints, strict=True):
            words = " ".join(re.findall(r"\w+", text.lower()))
            rows.append(("verdicts", "u1", id or then[:10], then, "ana", str(grade), ""))
            rows += [("outlines", id or then[:10], then, text, words, "")] * (version == 2)
        with closing(sqlite3.connect(path)) as log, log:
            log.execute(f"PRAGMA application_id = {int.from_bytes(b'tuir')}")
            log.execute(f"PRAGMA user_version = {version}")
            for table, columns in list(TABLES.items())[: 3 if version == 1 else 5]:
                log.execute(
                    f"CREATE TABLE {table} (collection, {columns}, at DEFAULT CURRENT_TIMESTAMP)"
                )
            for table, *cells in rows:
                marks = ", ".join("?" * len(cells))
                log.execute(
                    f"INSERT INTO {table} (collection, {TABLES[table]}) VALUES ('c', {marks})",
                    cells,
                )
        source = edit() or source
        collection = tui_ir.open(source)
        first, again = (collection.judgments(path=path) for _look in range(2))
        assert (first.qrels(), first.notes) == (again.qrels(), again.notes)
        return again.qrels().get("u1", {}), again.notes

    return logged


def later(path):
    os.utime(path, (path.stat().st_atime, path.stat().st_mtime + 60))


@pytest.mark.parametrize("version", [1, 2])
def test_a_file_that_is_read_quite_differently_keeps_its_grade(write, logged, version):
    cells = [{"cell_type": "markdown", "source": ["apple pie"]}]
    folder = write("notes/a.ipynb", json.dumps({"cells": cells, "nbformat": 4})).parent
    write("notes/b.txt", "plum jam")
    graded = [("a.ipynb", "cell_type markdown nbformat", 3)]
    assert logged(folder, graded, version) == ({"a.ipynb": 3}, [])


def test_lines_that_were_garbled_keep_their_grades(write, logged):
    source = write("a.txt", "el niño comió\nmás allá\n")
    graded = [("1", "el niÃ±o comiÃ³", 3), ("2", "mÃ¡s allÃ¡", 1)]
    assert logged(source, graded) == ({"1": 3, "2": 1}, [])


def test_rows_keep_their_grades_under_new_ids(write, logged):
    source = write("a.csv", "id,text,price\nk,apple pie,1\nm,plum jam,2\n")
    assert logged(source, [("", "plum jam", 1), ("", "apple pie", 3)]) == ({"k": 3, "m": 1}, [])


@pytest.fixture
def notes(write):
    write("notes/b.txt", "how to make plum jam")
    return write("notes/c.txt", "lentil soup").parent


def test_a_file_edited_since_is_flagged(write, notes, logged):
    draft = write("notes/a.txt", "apple pie for four")
    graded = [("a.txt", "apple pie", 3), ("c.txt", "lentil soup", 0)]
    grades, (note,) = logged(notes, graded, edit=lambda: later(draft))
    assert grades == {"a.txt": 3, "c.txt": 0} and "a.txt has changed" in note


def test_a_file_deleted_since_leaves_its_grade_to_no_similar_one(notes, logged):
    graded = [("a.txt", "how to make apple jam", 3), ("c.txt", "lentil soup", 0)]
    grades, (note,) = logged(notes, graded, edit=lambda: later(notes))
    assert grades == {"c.txt": 0} and "a.txt was not found" in note


@pytest.mark.parametrize("order, aside", [(1, 1), (-1, 0)])
def test_a_deleted_copy_never_overrides_the_file_that_remains(notes, logged, order, aside):
    graded = [("c.txt", "lentil soup", 3), ("copy.txt", "lentil soup", 0)][::order]
    grades, flags = logged(notes, graded)
    assert (grades, len(flags)) == ({"c.txt": 3}, aside)


def test_a_file_graded_again_after_an_edit_has_its_last_grade(notes, logged):
    graded = [("c.txt", "lentil stew", 3), ("c.txt", "lentil soup", 1)]
    assert logged(notes, graded) == ({"c.txt": 1}, [])


def test_a_file_that_is_now_read_as_a_record_keeps_its_grade(write, notes, logged):
    fields = '<field name="id">o1</field><field name="name">Oven</field>'
    write("notes/o.xml", f"<add><doc>{fields}</doc></add>")
    assert logged(notes, [("o.xml", "add doc field name", 1)]) == ({"o1": 1}, [])


def test_a_long_document_wins_no_grade_by_having_every_word(write, logged):
    book = " ".join(f"chapter{n} apple pie" for n in range(100))
    source = write("a.csv", f"id,text\nbook,{book}\nm,plum jam\n")
    grades, (note,) = logged(source, [("", "plum jam", 1), ("", "apple pie", 3)])
    assert grades == {"m": 1} and "set aside" in note


def test_no_file_gets_the_grade_of_another_by_its_words(write, notes, logged):
    write("notes/a.csv", "id,text\nk,figs\nm,dates\n")
    grades, _notes = logged(notes, [("a.csv", "make plum jam", 3), ("c.txt", "lentil soup", 0)])
    assert grades == {"c.txt": 0}


def notebook(text):
    return json.dumps({"cells": [{"cell_type": "markdown", "source": [text]}], "nbformat": 4})


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("place", ["notes", "moved", "copied"])
def test_notebooks_keep_their_grades_when_copying_renews_their_times(write, logged, version, place):
    graded = [("a.ipynb", notebook("apple pie"), 3), ("b.ipynb", notebook("plum jam"), 1)]
    folder, _same = (write(f"notes/{id}", text).parent for id, text, _grade in graded)

    def copy():
        for id, text, _grade in graded:
            later(write(f"{place}/{id}", text))
        if place == "moved":
            shutil.rmtree(folder)
        return folder.with_name(place)

    assert logged(folder, graded, version, copy) == ({"a.ipynb": 3, "b.ipynb": 1}, [])


def test_in_a_copied_folder_only_the_files_that_were_edited_are_flagged(write, notes, logged):
    write("notes/menu.html", "<nav>recipes</nav><p>apple pie</p>")
    write("notes/edited.html", "<p>fig roll with cream</p>")
    graded = [
        ("menu.html", "recipes apple pie", 3),
        ("edited.html", "fig roll with custard", 2),
        ("b.txt", "make plum jam", 1),
        ("c.txt", "lentil soup", 0),
    ]

    def renew():
        for path in notes.iterdir():
            later(path)

    grades, (note,) = logged(notes, graded, edit=renew)
    assert grades == {id: grade for id, _text, grade in graded}
    assert "b.txt" in note and "edited.html" in note and "menu.html" not in note


@pytest.mark.parametrize("version", [1, 2])
def test_reading_follows_a_source_and_leaves_the_log_open_to_its_release(
    notes, logged, tmp_path, version
):
    def judgments():
        return tui_ir.open(notes).judgments("ana", path=tmp_path / "old.sqlite")

    def stated_version():
        with closing(sqlite3.connect(tmp_path / "old.sqlite")) as log:
            return log.execute("PRAGMA user_version").fetchone()[0]

    logged(notes, [("c.txt", "lentil soup", 3)], version)
    renamed = (notes / "c.txt").rename(notes / "d.txt")
    assert judgments().qrels() == {"u1": {"d.txt": 3}}
    renamed.write_text("lentil soup for four")
    assert (judgments().qrels(), stated_version()) == ({"u1": {"d.txt": 3}}, 2)
    judgments().grade("u1", "b.txt", 1)
    assert (judgments().qrels(), stated_version()) == ({"u1": {"d.txt": 3, "b.txt": 1}}, 3)
