import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

import tui_ir

LINES = ["red apple pie", "green apple tart", "plum jam", "pear cider", "fig roll"]
GRADER = """
import os, sys, tui_ir
collection = tui_ir.open("classroom")
judgments = collection.judgments(sys.argv[1])
print("ready", flush=True)
sys.stdin.readline()
topic = judgments.add_topic(sys.argv[1])
for document in list(collection)[:20]:
    judgments.grade(topic, document, 2)
os.kill(os.getpid(), 9)
"""


def lines(texts, header=()):
    return "".join(f"{text}\n" for text in (*header, *texts))


def grade(source, by_text):
    collection = tui_ir.open(source)
    judgments = collection.judgments("ana")
    topic = judgments.add_topic("apple")
    for document in collection:
        if (text := collection[document]["text"].strip()) in by_text:
            judgments.grade(topic, document, by_text[text])


def graded(source):
    """The grades of the documents that are there, by their text."""
    collection = tui_ir.open(source)
    grades = collection.judgments().qrels().get("u1", {})
    return {collection[id]["text"].strip(): grades[id] for id in grades if id in collection}


def test_two_processes_judge_at_once_and_their_grades_survive_a_kill():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    judges = [subprocess.Popen([sys.executable, "-c", GRADER, n], **pipes) for n in ("ana", "ben")]
    assert [judge.stdout.readline() for judge in judges] == ["ready\n"] * 2
    for judge in judges:
        print(file=judge.stdin, flush=True)
    for judge in judges:
        judge.communicate()
        assert abs(judge.returncode) == 9
    judgments = tui_ir.open("classroom").judgments()
    assert len(judgments.own_topics) == 2
    for topic in judgments.own_topics.values():
        assert list(judgments.qrels(topic.query)[topic.id].values()) == [2] * 20


@pytest.mark.parametrize("name, header", [("a.txt", []), ("a.csv", ["text"])])
def test_grades_follow_documents_that_have_no_ids(write, private_home, name, header):
    given = {LINES[0]: 3, LINES[1]: 0}
    source = write(name, lines(LINES, header))
    grade(source, given)
    shutil.rmtree(private_home / "cache", ignore_errors=True)
    assert graded(source) == given
    for texts in sorted(LINES), ["new apple", LINES[0], "oat cake", *LINES[1:]]:
        assert graded(write(name, lines(texts, header))) == given
    moved = source.rename(source.with_stem("moved"))
    assert graded(moved) == given
    assert not tui_ir.open(moved).judgments().notes


def test_a_deleted_line_leaves_its_grade_to_no_other(write):
    grade(write("a.txt", lines(LINES)), {LINES[0]: 3})
    source = write("a.txt", lines(LINES[1:]))
    assert graded(source) == {}
    assert "set aside" in tui_ir.open(source).judgments().notes[0]
    assert graded(write("a.txt", lines(LINES[::-1]))) == {LINES[0]: 3}


def test_files_are_followed_when_renamed_and_flagged_when_edited(write, tmp_path):
    paths = [write(f"notes/{n}.txt", text) for n, text in enumerate(LINES)]
    grade(tmp_path / "notes", {LINES[0]: 3, LINES[1]: 1})
    paths[0].rename(paths[0].with_stem("renamed"))
    paths[0].write_text("a stranger under the old name")
    paths[1].write_text("green apple tart, revised")
    judgments = tui_ir.open((tmp_path / "notes").rename(tmp_path / "moved")).judgments("ana")
    assert judgments.qrels() == {"u1": {"renamed.txt": 3, "1.txt": 1}}
    assert judgments.notes == ["document 1.txt has changed since it was graded"]
    judgments.grade("u1", "1.txt", 1)
    assert not judgments.notes


def test_another_collection_gets_none_of_the_grades(write):
    grade(write("a.txt", lines(LINES)), {LINES[0]: 3})
    for texts in ["one", "two", "three"], [*LINES, "an overlapping collection"]:
        assert not tui_ir.open(write("b.txt", lines(texts))).judgments().verdicts


def test_a_moved_source_keeps_its_grades_when_another_takes_its_place(write):
    source = write("a.txt", lines(LINES))
    grade(source, {LINES[0]: 3})
    moved = source.rename(source.with_stem("old"))
    grade(write("a.txt", lines(["one apple", "two apples"])), {"one apple": 1})
    assert graded(moved) == {LINES[0]: 3}
    assert graded(source) == {"one apple": 1}


@pytest.fixture
def judged_folder(write, tmp_path):
    write("c/corpus.jsonl", lines(f'{{"_id": "d{n}", "text": "{t}"}}' for n, t in enumerate(LINES)))
    write("c/queries.tsv", "1\tapple\n")
    write("c/qrels.txt", "1 0 d0 1\n1 0 d1 1\n")
    return tmp_path / "c"


def test_the_users_grades_lie_over_the_collections(judged_folder):
    before = {path: path.read_bytes() for path in judged_folder.iterdir()}
    collection = tui_ir.open(judged_folder)
    collection.judgments("ana").grade("1", "d1", 0)

    def qrels(**choice):
        return collection.experiment(**choice).qrels.by_topic["1"]

    assert qrels(grades="collection") == {"d0": 1, "d1": 1}
    assert qrels(grades="mine") == qrels(judge="ana") == {"d1": 0}
    assert qrels() == qrels(grades="both") == {"d0": 1, "d1": 0}
    with pytest.raises(tui_ir.Error, match="judgment log"):
        collection.judgments(path=judged_folder / "qrels.txt").grade("1", "d1", 0)
    assert {path: path.read_bytes() for path in judged_folder.iterdir()} == before

    (judged_folder / "qrels.txt").unlink()
    assert tui_ir.open(judged_folder).experiment().qrels.by_topic == {"1": {"d1": 0}}


def test_a_log_of_a_newer_format_is_refused():
    judgments = tui_ir.open(LINES).judgments()
    judgments.add_topic("apple")
    with closing(sqlite3.connect(judgments.path)) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (3,)
        connection.execute("PRAGMA user_version = 4")
    with pytest.raises(tui_ir.Error, match="newer"):
        judgments.add_topic("plum")


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE sightings SET sample = x'0102'",
        "UPDATE sightings SET sample = 'text'",
        "UPDATE verdicts SET fingerprint = 'not hex'",
        "UPDATE verdicts SET verdict = 'x3'",
        "UPDATE documents SET neighbours = 'one'",
        "UPDATE topics SET query = x'ff'",
        "ALTER TABLE verdicts DROP COLUMN judge",
        "DROP TABLE drops",
        None,
    ],
)
def test_a_damaged_log_gives_a_message_and_is_left_as_it_is(write, command, damage):
    grade(source := write("a.txt", lines(LINES)), {LINES[0]: 3})
    path = tui_ir.open(source).judgments().path
    if damage:
        with closing(sqlite3.connect(path)) as connection, connection:
            connection.execute(damage)
    else:
        path.write_bytes(path.read_bytes()[:5000])
    before = path.read_bytes()
    assert "judgment log is damaged" in command.refusal("judgments", "export", source)
    assert command("search", write("a.txt", lines(LINES[1:])), "apple")
    assert path.read_bytes() == before
