"""Whatever our parsers are given, they answer or refuse in one line; they never crash.

TUI_IR_FUZZ=50 tries fifty times as many inputs.
"""

# A sample file is easiest to read on one line.
# ruff: noqa: E501

import os
import random
import re
from contextlib import suppress

import pytest

import tui_ir
from tui_ir.cli.main import main
from tui_ir.collection import cached
from tui_ir.evaluation.measures import Measure

EFFORT = int(os.environ.get("TUI_IR_FUZZ", "1"))
SPLINTERS = [
    *"\"',;:|#<>[]{}()*?^~=+-./\\@%&\t\n\r\0\x1b ",
    *("\n\n", "\ufeff", "\u2028", "ñ", "İ", "²", "٣", "語", "\U0001f600", "\u0301", "“"),
    *("0", "-1", "1e999", "nan", "inf", "9" * 30, "0.5", "1,5", "2024-02-30", "null", "[]", "{}"),
    *("id", "text", "title", "TO", "AND", "NOT", "NEAR/2", "x" * 300),
]

DOCUMENTS = {
    "films.csv": 'Films\n\nid;title;genres;price;date\n1;"Sol, mar";a|b;1,5;23/03/2005\n2;Pan;b;2;1/4/06\n',
    "rows.tsv": "d1\tsun and sea\nd2\tbread\n",
    "rows.jsonl": '{"id": 1, "text": "sun", "tags": ["a"], "n": {"m": 2}}\n{"id": 2, "seen": true}\n',
    "rows.json": '{"docs": [{"id": "a", "text": "sun", "year": 2001}, {"id": "b", "text": "sea"}]}',
    "rows.xml": '<?xml version="1.0"?><all><doc id="1"><title>sun</title></doc><doc id="2">sea</doc></all>',
    "feed.rss": "<rss><channel><item><title>sun</title><link>a</link></item></channel></rss>",
    "docs.all": ".I 1\n.T\nsun\n.W\nsun and sea\n.X\n2 5 1\n.I 2\n.W\nbread\n",
    "docs.trec": "<DOC>\n<DOCNO>a</DOCNO>\n<HL>sun</HL> sea\n</DOC>\n<DOC><DOCNO>b</DOCNO>x</DOC>\n",
    "page.md": "---\ntitle: Sun\n---\n# Sea\n\n```\n# code\n```\n[bread](b.md)\n",
    "page.html": '<html><meta charset="utf-8"><title>Sun</title><nav>x</nav><a href="b.html#c">sea</a>',
    "news.sgm": '<!DOCTYPE a><R ID="1"><TEXT><TITLE>sun</TITLE>sea</TEXT></R>\n<R ID=2><P>x</R>\n',
    "bulk.jsonl": '{"index": {"_id": 1}}\n{"text": "sun", "at": {"$date": 5}}\n{"update": {"_id": 1}}\n{"doc": {"n": 2}}\n',
    "hits.json": '{"hits": {"hits": [{"_id": "a", "_source": {"text": "sun"}}]}}',
    "frame.json": '{"title": {"0": "sun", "1": "sea"}, "n": {"0": 1, "1": 2}}',
    "book.ipynb": '{"cells": [{"cell_type": "markdown", "source": ["# sun"], "outputs": [{"text": "a"}]}]}',
    "box.mbox": "From a@b Sat Jan  3 01:05:34 1996\nSubject: =?utf-8?q?sun?=\nDate: 3 Jan 1996 01:05 +0100\n\nsea\n",
}  # fmt: skip
BESIDE = {
    "corpus.tsv": "a\tsun and sea\nb\tbread and sun\nc\tmilk\n",
    "queries.tsv": "1\tsun\n2\tbread\n",
    "qrels.txt": "1 0 a 1\n2 0 b 2\n",
}
# A file's name, a sound text for it, and a command that reads it.
OTHERS = {
    "topics.txt": ("1. sun sea\n2. bread\n", "run {source} --topics {}"),
    "topics.trec": ("<top>\n<num> Number: 1\n<title> sun\n<desc> sea\n</top>\n", "run {source} --topics {}"),
    "topics.csv": ("qid,query,syntax\n1,sun AND sea,tui-ir\n", "run {source} --topics {}"),
    "graded.txt": ("# judged\n1 0 a 1\n1 0 b 0\n2 0 b 2\n", "eval {source} --qrels {}"),
    "graded.csv": ("topic;document;grade\n1;a;1\n2;b;2\n", "judgments import {source} {} --judge j"),
    "run.txt": ("1 Q0 a 1 2.5 t\n1 Q0 b 2 1 t\n2 Q0 b 1 -3e2 t\n", "eval {source} --run {}"),
    "links.csv": ("from,to\na,b\nb,c\nc,a\n", "pagerank {}"),
    "ratings.csv": ("user,item,rating\nu,a,4\nu,b,2.5\nv,a,5\nv,c,1\n", "recommend {} --user u"),
    "matrix.csv": (";a;b;c\nu;4;2,5;\nv;5;?;1\n", "recommend {} --user u"),
    "stop.txt": ("# words\nand\nthe, of\n", "search {source} sun --stopwords {}"),
    "schema.toml": ('[fields]\ntext = {type = "text", boost = 2}\nn = "number"\n', "search {source} sun --schema {}"),
    "collection.toml": ('documents = ["corpus.*"]\nmodel = "bm25:b=0.5"\n[grades]\n1 = 2\n', "eval {source}"),
    "lesson.txt": (
        "# Sun\nsource: classroom\n## One\nquery: storm\nmodel: tfidf\nshow: why\n\n{df storm} {score}\n"
        "## Two\nask: Why?\ntopic: 3\ntab: evaluate\nrank: 2\n## Three\nwalk: merge\nframe: 2\n",
        "lesson {} --text",
    ),
}  # fmt: skip
QUERIES = [
    'title:(sol OR "mar azul"~2)^2 -pan* NEAR/3 luz~1',
    'date:[october 2005 TO feb 2008} date:"last tuesday to today" date:>=-3d date:1/2/2003',
    "price:{1,5 TO] price:>=2e3 genres:=b seen:yes id:1* [a TO c]",
]
SPECS = ["bm25:k1=1.5,feedback=rm3,docs=2+lsa:k=2,weight=0.5,fusion=rrf", "tfidf:smart=Lnu.ltc,fields=title^2"]  # fmt: skip


def mutants(sound, count):
    rng = random.Random(sound)
    for _ in range(count * EFFORT):
        pieces = re.findall(r"\w+|\W", sound)
        for _ in range(rng.choice([1, 1, 2, 4])):
            start = rng.randrange(len(pieces) + 1)
            stop = start + rng.choice([0, 1, 1, 3, 12])
            pieces[start:stop] = rng.choice([[], [rng.choice(SPLINTERS)], pieces[start:stop] * 2])
        yield "".join(pieces)


@pytest.fixture
def survives(capsys, monkeypatch):
    # A file that is written and read in one instant needs no time to settle.
    monkeypatch.setattr(cached.time, "sleep", lambda _seconds: None)

    def survives(words, text):
        try:
            status = main(words)
        except Exception as error:
            raise AssertionError(f"{error!r} on {text!r}") from error
        out, notes = capsys.readouterr()
        assert status == 0 or (notes and not out), text
        assert all(line.startswith("tui-ir: ") for line in notes.splitlines()), text
        assert "\x1b" not in out + notes, text
        return status == 0

    return survives


@pytest.mark.parametrize("name", DOCUMENTS)
def test_damaged_documents(name, write, survives):
    sound = DOCUMENTS[name]
    for number, text in enumerate([sound, *mutants(sound, 20)]):
        path = write(f"{number}/{name}", text, "utf-16" if number % 9 == 8 else "utf-8")
        assert survives(["search", str(path), "sun sol"], text) or number


@pytest.mark.parametrize("name", OTHERS)
def test_other_damaged_files(name, folder, write, survives):
    (sound, command), source = OTHERS[name], folder({f"c/{n}": t for n, t in BESIDE.items()}) / "c"
    for number, text in enumerate([sound, *mutants(sound, 15)]):
        path = write(f"c/{name}" if name == "collection.toml" else f"{number}/{name}", text)
        words = [word.format(path, source=source) for word in command.split()]
        assert survives(words, text) or number


@pytest.fixture
def films():
    rows = [
        ("sol mar azul", "a|b", "1,5", "2005-11-02", "yes"),
        ("luz", "b", "3", "2009-01-01", "no"),
    ]
    names = ("title", "genres", "price", "date", "seen")
    return tui_ir.open([dict(zip(names, row, strict=True)) for row in rows], language="es")


def assert_explained(collection, query, spec):
    with suppress(tui_ir.Error):
        ranking = collection.search(query, spec)
        assert isinstance(ranking.notes, list) and len(ranking) <= ranking.total, (query, spec)
        for hit in ranking:
            shares = ranking.explain(hit.id).contributions.values()
            assert sum(shares) == pytest.approx(hit.score, abs=1e-6), (query, spec)


@pytest.mark.parametrize("sound", QUERIES)
def test_damaged_queries(sound, films):
    for query in mutants(sound, 200):
        assert_explained(films, query, "bm25")


@pytest.mark.parametrize("sound", SPECS)
def test_damaged_specs(sound, films):
    assert films.search("sol", sound)
    for spec in mutants(sound, 150):
        assert_explained(films, "sol luz", spec)


@pytest.mark.parametrize("sound", ["nDCG@10", "iprec_at_recall_0.30", "P_5"])
def test_damaged_measures_print_as_they_parse(sound):
    for name in mutants(sound, 200):
        with suppress(tui_ir.Error):
            measure = Measure.parse(name)
            assert Measure.parse(str(measure)) == measure, name
