import gc
import os
import sys

import pytest

import tui_ir
from tui_ir.collection import source
from tui_ir.reading import manifest

SMART = ".I 1\n.W\nsun\n.I 2\n.W\nsea\n"
TABBED = {"docs.tsv": "1\tsun\n2\tsea\n", "queries.tsv": "1\tsun\n2\tsea\n"}
LAYOUTS = {
    "padded SMART": {
        "x.all": SMART,
        "query.text": SMART,
        "qrels.text": "01 0001 0 0\n02 0002 0 0\n",
        "common_words": "the",
    },
    "TREC with operators as words": {
        "doc-text.trec": "<DOC><DOCNO>1</DOCNO>sun</DOC>\n<DOC><DOCNO>2</DOCNO>sea</DOC>",
        "query-text.trec": "<top><num>1</num><title>NOT SUN</title></top>\n"
        "<top><num>2</num><title>SEA AND (SKY</title></top>",
        "qrels": "1 0 1 1\n2 0 2 1\n",
    },
    "BEIR with splits": {
        "corpus.jsonl": '{"_id": "1", "text": "sun"}\n{"_id": "2", "text": "sea"}',
        "queries.jsonl": '{"_id": "1", "text": "sun"}\n{"_id": "2", "text": "sea"}\n'
        '{"_id": "3", "text": "sky"}',
        "qrels/dev.tsv": "query-id\tcorpus-id\tscore\r\n3\t1\t1\r\n",
        "qrels/test.tsv": "query-id\tcorpus-id\tscore\r\n1\t1\t1\r\n2\t2\t1\r\n",
        "LICENSE.md": "sun",
    },
    "loose files": {
        "a b.txt": "sun",
        "c.txt": "sea",
        "topics.txt": "sun\nsea",
        "qrels.txt": "1 0 a%20b.txt 1\n2 0 c.txt 1\n",
    },
    "manifest": {
        "collection.toml": 'documents = "t/*"\ntopics = "ask"\nqrels = "marks"\n'
        'topic_ids = "position"\n[grades]\n0 = 1\n9 = 0',
        "t/all": SMART,
        "ask": "004 sun\n008 sea",
        "marks": "1 1 0\n1 2 9\n2 2 0",
    },
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_collection_opens_by_its_path_alone(folder, layout):
    collection = tui_ir.open(folder(LAYOUTS[layout]))
    assert (len(collection), list(collection.topics)) == (2, ["1", "2"])
    assert collection.evaluate(measures=["AP", "SetP"]).mean == {"AP": 1, "SetP": 1}


def test_known_files_are_remapped_aloud(folder, monkeypatch):
    path = folder({"x.all": SMART, "x.qry": ".I 004\n.W\nsun\n", "xqrel": "1 1 1\n1 2 -1\n"})
    known = {
        manifest.checksum(path / "x.qry"): manifest.Manifest(topic_ids="position"),
        manifest.checksum(path / "xqrel"): manifest.Manifest(grades={"1": 4, "-1": 0}),
    }
    monkeypatch.setattr(manifest, "_BUILT_IN", known)
    benchmark = tui_ir.open(folder({"xqrel": "1 1 1 \r\n1 2 -1"})).benchmark
    assert (list(benchmark.topics), benchmark.qrels) == (["1"], {"1": {"1": 4, "2": 0}})
    assert "renumbered" in benchmark.notes[0] and "1→4" in benchmark.notes[1]


def test_what_an_evaluation_leaves_out_is_noted(folder):
    path = folder(TABBED | {"qrels": "1 0 1 1\n1 0 gone 1\n3 0 1 1\n"})
    report = tui_ir.open(path).evaluate(measures=["AP"])
    assert report.per_topic == {"1": {"AP": 0.5}}
    assert [note.rpartition(": ")[2] for note in report.notes] == ["2", "3", "gone"]


@pytest.mark.parametrize(
    ("qrels", "cause"), [("9 0 1 1", "no topic in common"), ("1 0 x 1", "no judged document")]
)
def test_qrels_of_another_collection_are_refused(folder, qrels, cause):
    with pytest.raises(tui_ir.SourceError, match=cause):
        tui_ir.open(folder(TABBED | {"qrels": qrels})).evaluate()


def test_a_manifest_sets_language_and_model(folder):
    stated = 'language = "es"\nmodel = "tfidf"\ndocuments = "./"'
    collection = tui_ir.open(folder({"collection.toml": stated, "a.txt": "the sun"}))
    assert (collection.language, str(collection.system()), [*collection]) == (
        "es",
        "tfidf",
        ["a.txt"],
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\nlanguage = es", "line 2"),
        ('langauge = "es"', "unknown key “langauge”"),
        ('language = "xx"', "unknown language"),
        ('model = "bm26"', "unknown model"),
        ("topics = 3", "topics cannot be 3"),
        ('documents = "*.csv"', "no file matches"),
        ('documents = "**.txt"', "documents cannot be"),
    ],
)
def test_bad_manifests_are_named(folder, text, cause):
    with pytest.raises(tui_ir.SourceError, match=f"collection.toml: .*{cause}"):
        tui_ir.open(folder({"collection.toml": text, "a.txt": "sun"}))


def test_an_unchanged_source_is_not_read_again(write, monkeypatch):
    path = write("a.txt", "sun")
    tui_ir.open(path)
    monkeypatch.setattr(source, "_read", lambda *_: pytest.fail("read again"))
    assert tui_ir.open(path).search("sun")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows keeps no time of change")
def test_an_edit_that_keeps_size_and_date_is_seen(write):
    path = write("a.txt", "sun")
    before = path.stat()
    assert tui_ir.open(path).search("sun")
    os.utime(write("a.txt", "sea"), ns=(before.st_atime_ns, before.st_mtime_ns))
    assert tui_ir.open(path).search("sea")


def test_files_added_renamed_and_removed_are_seen(folder):
    path = folder({"a.txt": "sun"})
    assert list(tui_ir.open(path)) == ["a.txt"]
    assert list(tui_ir.open(folder({"b.txt": "sea"}))) == ["a.txt", "b.txt"]
    (path / "a.txt").replace(path / "b.txt")
    assert tui_ir.open(path).search("sun")[0].id == "b.txt"


def test_adding_topics_changes_how_a_cached_file_is_read(folder):
    assert list(tui_ir.open(folder({"docs.txt": TABBED["docs.tsv"]}))) == ["docs.txt"]
    assert list(tui_ir.open(folder({"queries.txt": "sun"}))) == ["1", "2"]


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-70], lambda data: data[:-200] + b"\xff" * 200],
    ids=["emptied", "cut", "overwritten"],
)
@pytest.mark.parametrize("kind", ["*.index", "*.derived"])
def test_a_damaged_cache_is_rebuilt(write, private_home, damage, kind):
    path = write("a.txt", "sun sea\nsea sky\nbread")

    def answer():
        return [(hit.id, hit.score) for hit in tui_ir.open(path).search("sun sky", "tfidf")]

    expected, files = answer(), list(private_home.rglob(kind))
    # Windows lets no one write to a file that is still mapped.
    gc.collect()
    for file in files:
        file.write_bytes(damage(file.read_bytes()))
    assert files and answer() == expected


def test_a_cache_that_cannot_be_written_is_done_without(write, private_home):
    (private_home / "cache").touch()
    assert tui_ir.open(write("a.txt", "sun")).search("sun")


def test_a_subfolder_called_documents_makes_no_test_collection_of_loose_notes(folder):
    notes = {"topics.txt": "sun and sea", "diary.txt": "rain", "documents/lease.txt": "rent"}
    assert sorted(tui_ir.open(folder(notes))) == sorted(notes)


def test_a_subfolder_of_documents_and_its_topics_need_no_qrels(folder):
    collection = tui_ir.open(folder({"topics.txt": "rent", "documents/lease.txt": "rent"}))
    assert list(collection) == ["documents/lease.txt"]
    assert [topic.query for topic in collection.benchmark.topics.values()] == ["rent"]


def test_a_stored_index_inside_a_folder_is_not_read_as_documents(folder, command):
    notes = folder({"a.txt": "sun"})
    command("index", notes, "--into", notes / "index")
    collection = tui_ir.open(notes)
    assert list(collection) == ["a.txt"]
    assert any("index (made by a tool)" in note for note in collection.source.notes)
