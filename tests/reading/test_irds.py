"""Only data sets that the tests register are opened, so nothing is ever downloaded."""

import socket
from datetime import datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from typing import NamedTuple

import pytest
from pytest import approx

import tui_ir
from tui_ir.plumbing import progress
from tui_ir.tui import suggestions

ir_datasets = pytest.importorskip("ir_datasets")
formats, util = ir_datasets.formats, ir_datasets.util

DOCS = "d1\tsun and sea\nd2\tsun sun\nd3\tbread and wine\n"
QUERIES = "q1\tsun\nq2\twine\n"
QRELS = "q1 0 d1 1\nq1 0 d2 0\nq2 0 d3 2\n"


@pytest.fixture(autouse=True)
def register(monkeypatch, tmp_path):
    monkeypatch.setenv("IR_DATASETS_HOME", str(tmp_path / "ir_datasets"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setattr(ir_datasets, "registry", util.Registry())
    return lambda name, *parts: ir_datasets.registry.register(name, ir_datasets.Dataset(*parts))


@pytest.fixture
def toy(register, write):
    files = write("docs.tsv", DOCS), write("queries.tsv", QUERIES), write("qrels.txt", QRELS)
    documents = ir_datasets.create_dataset(docs_tsv=files[0])
    register("toy", documents)
    register("toy/test", documents, ir_datasets.create_dataset(None, *files[1:]))
    return files[0]


class Docs(formats.BaseDocs):
    def __init__(self, *documents):
        self.docs_iter = lambda: iter(documents)


class Queries(formats.BaseQueries):
    def __init__(self, *queries):
        self.queries_iter = lambda: iter(queries)


def test_it_is_a_source_like_its_own_files(toy, command, tmp_path):
    opened, files = tui_ir.open("irds:toy/test"), tui_ir.open(toy.parent)
    assert (opened.topics, opened.qrels, opened["d1"]) == (files.topics, files.qrels, files["d1"])
    assert opened.evaluate().mean["AP"] == approx((1 / 2 + 1) / 2)
    assert "0.75" in command("eval", "irds:toy/test")
    assert command("search", "irds:toy", "bread").startswith("1\td3\t")
    command("index", "irds:toy", "--into", tmp_path / "index")
    assert list(tui_ir.open(tmp_path / "index")) == ["d1", "d2", "d3"]


def test_documents_are_read_once_for_all_splits_until_they_change(toy, monkeypatch, tmp_path):
    tui_ir.open("irds:toy")
    with monkeypatch.context() as patch:
        patch.chdir(tmp_path)
        patch.delattr(formats.TsvDocs, "docs_iter")
        assert len(tui_ir.open("irds:toy/test")) == 3
    toy.write_text(DOCS + "d4\tsalt\n")
    assert len(tui_ir.open("irds:toy/test")) == 4


def test_judgments_are_found_again(toy, tmp_path, monkeypatch):
    tui_ir.open("irds:toy/test").judgments().grade("q1", "d2", 3)
    monkeypatch.chdir(tmp_path)
    toy.write_text("d2\tsun sun\nd7\tall\nd8\tthe rest\nd9\tis new\n")
    assert tui_ir.open("irds:toy/test").judgments().qrels() == {"q1": {"d2": 3}}


def test_documents_of_many_shapes(register):
    from ir_datasets.datasets.gov2 import Gov2Doc

    class Section(NamedTuple):
        heading: str
        text: str
        offset: int

    class Paper(NamedTuple):
        doc_id: str
        title: str
        body: tuple
        tags: list
        seen: datetime
        png: bytes
        abstract: bytes
        marked_up_doc: str

    sections = (Section("Method", "We boiled it.", 7), Section("", "It broke.", 30))
    paper = Paper("p", "Eggs", sections, ["a b"], datetime(2020, 1, 2), b"\x89", b"Ol\xc3\xa9", "<")
    register("papers", Docs(paper, paper._replace(title="Again")))
    papers = tui_ir.open("irds:papers")
    assert papers["p"] == {
        "title": "Eggs",
        "body": "Method\n\nWe boiled it.\n\nIt broke.",
        "tags": ["a b"],
        "seen": "2020-01-02T00:00:00",
        "abstract": "Olé",
    }
    assert papers.source.notes == ["left out 1 document whose id an earlier one has"]

    page = b"<html><script>hidden()</script><p>Taxes are <b>due</b></p></html>"
    register("web", Docs(Gov2Doc("g", "http://example.org", "Server: x", page, "text/html")))
    assert tui_ir.open("irds:web")["g"]["body"].split() == ["Taxes", "are", "due"]


def test_trec_topics_and_qrels_by_subtopic(toy, register, write):
    topic = formats.TrecQuery("301", "sun\n sea", "Find beaches.", "Not pools.")
    qrels = ir_datasets.create_dataset(qrels_trec=write("by.txt", "301 1 d1 2\n301 2 d1 0\n"))
    register("trec", ir_datasets.load("toy"), Queries(topic), qrels)
    trec = tui_ir.open("irds:trec")
    assert (trec.topics["301"].query, trec.topics["301"].need) == (
        "sun sea",
        "Find beaches. Not pools.",
    )
    assert trec.qrels == {"301": {"d1": 2}}


def test_cranfields_best_grade_is_its_highest(toy, register):
    register("cranfield", ir_datasets.load("toy/test"))
    assert tui_ir.open("irds:cranfield").qrels["q1"]["d1"] == 4


def test_what_is_lacking_is_said(toy, register, command):
    register("family")
    register("family/one", ir_datasets.load("toy"))
    register("empty", Docs())
    register("clueweb09", Docs())
    assert "no documents; try irds:family/one" in command.refusal("search", "irds:family", "a")
    assert "irds:empty: it holds no documents" in command.refusal("search", "irds:empty", "a")
    assert "the limit is 10,000,000" in command.refusal("search", "irds:clueweb09", "a")
    assert "no such data set; try irds:toy/test" in command.refusal("eval", "irds:toy/tset")
    assert "no such data set" in command.refusal("eval", "irds:")
    assert "no topics" in command.refusal("eval", "irds:toy")
    assert tui_ir.open("irds:toy").source.notes == [
        "irds:toy has no qrels of its own; try irds:toy/test"
    ]


def test_a_licensed_collection_says_how_to_get_it(register, command, tmp_path):
    by_hand = util.LocalDownload(tmp_path / "disks", "Buy the disks,\nand link them here.")
    register("licensed", formats.TsvDocs(by_hand))
    assert command.refusal("inspect", "irds:licensed").endswith("disks, and link them here.")


def downloaded(port, path, **options):
    mirror = util.RequestsDownload(f"http://127.0.0.1:{port}/docs.tsv", **options)
    return formats.TsvDocs(util.Download([mirror], path, dua="For research only."))


def test_offline_is_one_line(register, tmp_path, capfd):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        register("far", downloaded(silent.getsockname()[1], tmp_path / "far.tsv"))
        register("shut", downloaded(silent.getsockname()[1], tmp_path / "shut.tsv", auth="key"))
        with pytest.raises(tui_ir.Error, match=r"^irds:far: cannot download \S+; is this .*\?$"):
            tui_ir.open("irds:far")
        with pytest.raises(tui_ir.Error, match="username and password"):
            tui_ir.open("irds:shut")
    assert capfd.readouterr() == ("", "")


def test_a_download_is_quiet_and_can_be_cancelled(register, tmp_path, capfd, monkeypatch):
    class Files(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Length", str(len(DOCS)))
            self.end_headers()
            self.wfile.write(DOCS.encode())

        def log_message(self, *_arguments):
            pass

    def cancel(activity, fraction):
        raise InterruptedError(activity)

    with HTTPServer(("127.0.0.1", 0), Files) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        register("near", downloaded(server.server_port, tmp_path / "near.tsv"))
        with pytest.raises(InterruptedError, match="Fetching near"), progress.watched_by(cancel):
            tui_ir.open("irds:near")
        monkeypatch.setattr("ir_datasets.util.download._ENCOUNTERD_DUAS", set())
        near = tui_ir.open("irds:near")
        server.shutdown()
    assert len(near) == 3 and near.source.notes == ["For research only."]
    assert capfd.readouterr() == ("", "")


async def test_the_explorer_offers_and_opens_them(toy, explore):
    async with explore() as user:
        await user.press("enter", "o")
        assert "irds:cranfield" in user.sees()
        await user.press(*"irds:toy/test", "enter")
        await user.settle()
        assert user.state.query == "sun" and "irds:toy/test" in user.sees()


def test_those_offered_are_in_the_catalogue_at_the_size_stated():
    offered = suggestions.sources("irds:")
    assert len(offered) >= 3
    for name, line in offered:
        known = util.default_metadata_provider.get_metadata(name.removeprefix("irds:"), "docs")
        assert f"{known['count']:,} " in line[-1].text


@pytest.mark.parametrize(
    ("meanings", "lowest"),
    [
        (("It is completely out of context", "It does not answer", "It can be", "It looks"), 1),
        (("Irrelevant: no", "Related: but no answer", "Highly relevant", "Perfectly relevant"), 0),
    ],
)
def test_the_data_sets_definitions_say_which_grades_are_relevant(register, write, meanings, lowest):
    judged = write("qrels.txt", f"q1 0 d2 {lowest + 1}\nq1 0 d1 {lowest + 2}\n")
    files = write("docs.tsv", DOCS), write("queries.tsv", QUERIES)
    qrels = formats.TrecQrels(util.LocalDownload(judged), dict(enumerate(meanings, lowest)))
    register("graded", ir_datasets.create_dataset(*files), qrels)
    collection = tui_ir.open("irds:graded")
    assert collection.qrels == {"q1": {"d2": 1, "d1": 2}}
    assert collection.evaluate(measures="RR").mean["RR"] == 0.5
    assert collection.evaluate(measures="RR", relevant_from=1).mean["RR"] == 1
