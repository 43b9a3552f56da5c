import gzip
import re

import pytest

import tui_ir

TITLED = {"1": {"title": "El niño", "text": "sol, mar"}, "2": {"title": "Pan", "text": "y vino"}}
KEYED = {"d1": {"text": "el niño"}, "d2": {"text": "pan y vino"}, "d3": {"text": "agua dulce"}}
SAMPLES = {
    "smart.all": ".I 1\n.T\nEl niño\n.W\nsol, mar\n.I 2\n.T \nPan\n.W\ny vino\n",
    "inline.all": ".I 1\n.T El niño\n.W sol, mar\n.I 2\n.T Pan\n.W\ny vino\n",
    "trec.txt": "<DOC>\n<DOCNO> 1 </DOCNO>\n<TITLE>El niño</TITLE><TEXT>sol&#44; mar</TEXT>\n"
    "</DOC>\n<doc><docno>2</docno><hl>Pan</hl>y vino</doc>\n",
    "beir.jsonl": '{"_id": "1", "title": "El niño", "text": "sol, mar"}\n\n'
    '{"_id": 2.0, "title": "Pan", "text": "y vino"}\n',
    "array.json": '{"data": [{"id": 1, "title": "El niño", "text": "sol, mar"},\n'
    '{"id": 2, "title": "Pan", "text": "y vino"}]}',
    "commas.csv": 'id,title,text\n1,El niño,"sol, mar"\n2,Pan,y vino\n',
    "excel.csv": "sep=;\nReport;;\n;;\ntitle;Doc_ID;text\nEl niño;1;sol, mar\n;;\nPan;2;y vino\n",
    "pasted.csv": '```csv\nid,title,text\n1,El niño,"sol, mar"\n2,Pan,y vino\n```\n',
    "tabs.tsv": "id\ttitle\ttext\n1\tEl niño\tsol, mar\n2\tPan\ty vino",
}


def read(source):
    collection = tui_ir.open(source)
    return {id: collection[id] for id in collection}


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(
    ("encoding", "newline"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")],
)
def test_every_format_however_it_was_saved(write, name, encoding, newline):
    assert read(write(name, SAMPLES[name].replace("\n", newline), encoding)) == TITLED


def test_compressed_files(tmp_path):
    path, data = tmp_path / "corpus.csv.gz", gzip.compress(SAMPLES["commas.csv"].encode())
    path.write_bytes(data)
    assert read(path) == TITLED
    path.write_bytes(data[:-12])
    with pytest.raises(tui_ir.SourceError, match="corpus"):
        read(path)


@pytest.mark.parametrize("name", ["a.tsv", "a.csv"])
@pytest.mark.parametrize("row", ["{0}\t{1}\n", "{0},{1}\n", "{0};{1}\n", "{1}\t{0}\n"])
def test_a_table_without_a_header_keeps_its_first_row(write, name, row):
    assert read(write(name, "".join(row.format(id, d["text"]) for id, d in KEYED.items()))) == KEYED


def test_tabbed_text_may_hold_tabs_and_lone_quotes(write):
    assert read(write("a.txt", 'd1\t"el niño\nd2\tpan\tvino\nd3\t5" disk\n')) == {
        "d1": {"text": '"el niño'},
        "d2": {"text": "pan\tvino"},
        "d3": {"text": '5" disk'},
    }


def test_labelled_sentences_are_not_taken_for_ids(write):
    documents = read(write("a.tsv", "good film\t1\nbad film\t0\nfine cast\t1\n")).values()
    assert [fields["text"] for fields in documents] == ["good film", "bad film", "fine cast"]


def test_a_stray_comma_does_not_split_one_column(write):
    lines = ["sol y mar", "pan, vino", "agua dulce"]
    assert [d["text"] for d in read(write("a.csv", "\n".join(lines))).values()] == lines
    assert read(write("b.csv", "Report\nof\ntoday\nid,text\n1,sol\n")) == {"1": {"text": "sol"}}


def test_rows_without_ids_keep_theirs_when_sorted(write):
    documents = read(write("a.csv", "text\nsol, mar\npan\npan\n"))
    assert documents == read(write("b.csv", "text\npan\nsol, mar\npan\n")) and len(documents) == 3


def test_smart_empty_documents_stray_markers_and_citations(write):
    text = ".I 1\n.T\n.W\n.I 2\n.T\nwing\n.A\nlee\n.W\nlift\n.A\ndrag\n.X\n77\t5\t2\n"
    collection = tui_ir.open(write("a", text))
    assert list(collection) == ["1", "2"]
    assert (collection["2"]["author"], collection["2"]["text"]) == ("lee", "lift\ndrag")
    assert not collection.search("77")


def test_a_lone_text_file_is_a_document_a_line(write):
    assert read(write("a.txt", "sol\n\nsol\n")) == {"1": {"text": "sol"}, "3": {"text": "sol"}}


def test_a_folder_is_a_document_a_file(write, tmp_path):
    files = {"10.txt": "a\nb", "2.txt": "", "sub/topics.txt": "c", ".hidden": "d", "x.bin": "\0\1"}
    for name, text in (files | {"a.jsonl": '{"id": 1}', "b.jsonl": '{"id": 1}'}).items():
        write(name, text)
    collection = tui_ir.open(tmp_path)
    assert list(collection) == ["2.txt", "10.txt", "1", "b.jsonl#1", "sub/topics.txt"]
    assert collection.source.skipped == [("x.bin", "not text")]


def test_ids_that_cannot_be_stored_shift_no_others(write):
    assert list(read(write("a", ".I a\0b\n.W\nsol\n.I c\n.W\nmar\n"))) == ["a\ufffdb", "c"]
    assert list(read([{"id": "a\ud800"}, {"id": "c"}])) == ["a\ufffd", "c"]


def test_missing_ids_from_pandas_are_not_repeats():
    assert len(read([{"id": float("nan"), "text": text} for text in ("sol", "mar")])) == 2


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.jsonl", '{"text": "a"}\n{"text": \n', ", line 2: not valid JSON"),
        ("a.jsonl", '{"text": "a"}\n7\n', ", line 2: a record must be"),
        ("a.csv", "id,text\n1,a\n1,b\n", ", line 3: the id “1” appears twice"),
        ("a.csv", 'id,text\n1,a\n2,"b\n3,c\n', ", line 3: a quote is out of place"),
        ("a.csv", "id,title,text\n1,a,b\n2,c,d\n3,e,f,g\n", ", line 4: 4 cells"),
        ("a.csv", "id,text\n", ": it holds no documents"),
        ("a.txt", "", ": it holds no documents"),
        ("a.txt", "a\0\1", ": not text"),
        ("a", "<DOC><DOCNO>1</DOCNO></DOC>\n<DOC>a</DOC>", ", line 2: this <DOC> has no <DOCNO>"),
        ("a", "<DOC><DOCNO> </DOCNO></DOC>", ", line 1: this <DOC> has no <DOCNO>"),
        ("a", "<DOC><DOCNO>1</DOCNO></DOC>\n<DOC>\n", ", line 2: unbalanced <DOC>"),
    ],
)
def test_bad_documents_are_named(write, name, text, message):
    path = write(name, text)
    with pytest.raises(tui_ir.SourceError, match=f"^{re.escape(f'{path}{message}')}[^\n]*$"):
        read(path)


@pytest.mark.parametrize("source", ["no such file", "", [], [1], 7])
def test_bad_sources_are_refused(source):
    with pytest.raises(tui_ir.SourceError):
        read(source)
