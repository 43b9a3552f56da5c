import gzip
import io
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

import tui_ir
from tui_ir.reading.formats import files
from tui_ir.reading.formats.topics import read_topics
from tui_ir.recommend import open_ratings


def read(source, **options):
    collection = tui_ir.open(source, **options)
    return {id: collection[id] for id in collection}


def found(source, query, **options):
    return sorted(hit.id for hit in tui_ir.open(source, **options).search(query))


def workbook(path, **sheets):
    """An ODS file. A cell is a string, or its type and value."""

    def cell(value):
        if isinstance(value, str):
            typed = f'office:value-type="string"><text:p>{value}</text:p>'
        else:
            name = "value" if value[0] == "float" else f"{value[0]}-value"
            typed = f'office:value-type="{value[0]}" office:{name}="{value[1]}">'
        return f"<table:table-cell {typed}</table:table-cell>"

    def sheet(name, rows):
        rows = (f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
        return f'<table:table table:name="{name}">{"".join(rows)}</table:table>'

    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        content = "".join(sheet(*named) for named in sheets.items())
        archive.writestr("content.xml", f"<office:spreadsheet>{content}</office:spreadsheet>")
    return path


def pdf(text, trailer=""):
    stream = f"BT /F 12 Tf 10 50 Td ({text}) Tj ET"
    return (
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        "2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        "3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 99]/Contents 4 0 R/Resources<</Font<</F"
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>>>>>endobj\n"
        f"4 0 obj<</Length {len(stream)}>>stream\n{stream}\nendstream endobj\n"
        f"5 0 obj<</Title(Sol)>>endobj\ntrailer<</Root 1 0 R{trailer}>>\n"
    )


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]"
MESSAGE = (
    "From: José <j@example.org>\nTo: ana@example.org\nSubject: =?iso-8859-1?q?El_ni?=\n"
    " =?iso-8859-1?q?=F1o?=\nDate: Wed, 23 Mar 2005 10:00:00 +0100\n"
    "Content-Type: text/html; charset=iso-8859-2\nContent-Transfer-Encoding: quoted-printable\n\n"
    "<p>=B3ad</p><p>mar</p>\n"
)
MESSAGE_FIELDS = {
    "subject": "El niño",
    "from": "José <j@example.org>",
    "to": "ana@example.org",
    "date": "2005-03-23T10:00:00+01:00",
    "text": "ład\n\nmar",
}
PAGE = (
    "<title>El\n niño</title><style>x</style><nav>x</nav><div class='navheader'>x</div>"
    "<h1>Faro<a href='#f'>¶</a></h1>"
    "<p>ca<b>&ntilde;</b>a\n dulce<br>sol<script>x</script><i hidden><i hidden>x</i></i>"
    "<template>x</template><b style='display: none'>x</b><table><td>a<td>b</table><pre>if:\n  c"
)
PAGE_FIELDS = {
    "title": "El niño",
    "text": "Faro\n\ncaña dulce\nsol\n\na b\n\nif:\n  c",
    "links": [],
}


@pytest.mark.parametrize("ending", ["", ".gz"])
@pytest.mark.parametrize(
    ("name", "text", "fields"),
    [
        ("a.html", PAGE, PAGE_FIELDS),
        ("a.htm", "x<main><h1>Sol</h1></main>x", {"title": "Sol", "text": "Sol", "links": []}),
        ("a.md", "```\n# no\n```\n# Sí #", {"title": "Sí", "text": "```\n# no\n```\n# Sí #"}),
        ("a.md", '---\ntitle: "A"\nby: b\n---\n# C', {"title": "A", "text": "# C\n\nby: b"}),
        ("a.pdf", pdf("el niño", "/Info 5 0 R"), {"title": "Sol", "text": "el niño"}),
        ("a.eml", MESSAGE, MESSAGE_FIELDS),
        ("1111.M2P3.host", MESSAGE, MESSAGE_FIELDS),
    ],
    ids=["page", "main", "heading", "front matter", "pdf", "eml", "maildir"],
)
def test_a_file_that_is_one_document(tmp_path, name, text, fields, ending):
    path, data = tmp_path / (name + ending), text.encode("cp1252")
    path.write_bytes(gzip.compress(data) if ending else data)
    assert read(path) == {path.name: fields}


def test_a_word_cut_at_a_lines_end_is_found_whole_and_by_its_parts(write):
    path = write("a.pdf", pdf("a long-) Tj 0 -14 Td (distance bea-) Tj 0 -14 Td (con"))
    for query in ("beacon", "long-distance", "distance", '"long distance"'):
        assert found(path, query) == ["a.pdf"], query


def test_threads_may_read_pdfs_at_once(write):
    paths = [write(f"{n}.pdf", pdf(f"page {n}")) for n in range(40)]
    with ThreadPoolExecutor(8) as threads:
        texts = list(threads.map(lambda path: read(path)[path.name]["text"], paths))
    assert texts == [f"page {n}" for n in range(40)]


def test_a_mailbox_is_a_document_a_message(write):
    envelope = "From j@example.org Wed Mar 23 10:00:00 2005\n"
    second = (
        "Content-Type: multipart/mixed; boundary=b\n\n--b\n\n>From here\nFrom there\n"
        "--b\nContent-Disposition: attachment; filename=a.txt\n\nx\n--b--\n"
    )
    assert read(write("in", f"{envelope}{MESSAGE}\n{envelope}{second}")) == {
        "in#1": MESSAGE_FIELDS,
        "in#2": {"text": "From here\nFrom there", "attachments": ["a.txt"]},
    }


def test_a_workbook_keeps_types_and_tells_sheets_apart(tmp_path):
    header = ["id", "text", "price", "day", "seen"]
    row = [("float", 1), "sol", ("float", 1.125), ("date", "2005-03-04"), ("boolean", "true")]
    other = [["id", "text"], [("float", 1), "mar", "aside"]]
    path = workbook(tmp_path / "a.ods", A=[["Report"], [""], header, row], Empty=[], B=other)
    assert read(path)["B#1"] == {"text": "mar", "column3": "aside", "sheet": "B"}
    for query in ("price:[1 TO 2]", "day:200503", "seen:yes"):
        assert found(path, query) == ["1"]


def test_topics_in_a_workbook(tmp_path):
    topics = [["qid", "query"], [("float", 7), ("float", 1917)]]
    path = workbook(tmp_path / "a.ods", Notes=[["a"], ["b"]], Topics=topics)
    assert [(topic.id, topic.query) for topic in read_topics(path).values()] == [("7", "1917")]


BOOK = '<b id="{}"><d:title>sol</d:title><tags><t>x</t><t>y</t></tags><p c="EUR">9</p></b>'
BOOK_FIELDS = {"title": "sol", "tags": ["x", "y"], "p": "9", "p_c": "EUR"}
BOOKS = [BOOK.format(n) for n in (1, 2)]
ENTRY = {"title": "sol", "text": "a\n\nb", "date": "2005-03-23T10:00:00+00:00"}


@pytest.mark.parametrize(
    ("text", "documents"),
    [
        ("<r xmlns:d='u'><made>now</made><all>{}{}</all></r>", dict.fromkeys("12", BOOK_FIELDS)),
        ("<r><shelf>{}</shelf><shelf>{}</shelf></r>", dict.fromkeys("12", BOOK_FIELDS)),
        ("<r>{}</r>", {"1": BOOK_FIELDS}),
        (
            "<r><s id='1'>c<i>añ</i>a</s><s id='2'>y</s></r>",
            {"1": {"text": "caña"}, "2": {"text": "y"}},
        ),
        ("<r id='1'><body><p>a</p><p>b</p></body></r>", {"1": {"body": "a\n\nb"}}),
        (
            "<!DOCTYPE r SYSTEM 'r.dtd' [<!ENTITY e 'el'>]><r id='1'>&e; ni&ntilde;o</r>",
            {"1": {"text": "el niño"}},
        ),
        (
            "<rss><channel><title>x</title><item><guid>1</guid><title>sol</title><description>"
            "<![CDATA[<p>a<p>b]]></description><pubDate>23 Mar 2005 10:00 GMT</pubDate></item>"
            "</channel></rss>",
            {"1": ENTRY},
        ),
        (
            "<feed xmlns='u'><entry><id>1</id><title>sol</title><content type='html'>a&lt;p>b"
            "</content><updated>2005-03-23T10:00:00+00:00</updated></entry></feed>",
            {"1": ENTRY},
        ),
    ],
)
def test_xml_records(write, text, documents):
    assert read(write("a.xml", text.format(*BOOKS))) == documents


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.xml", "\n<r>\n<a></r>", ", line 3: not valid XML"),
        ("a.xml", "<r><a id='1'/>\n<a id='1'/></r>", ", line 2: the id “1” appears twice"),
        ("a.xml", "<!DOCTYPE r [<!ENTITY a 'x'><!ENTITY b '&a;&a;'>]><r/>", ", line 1: the entity"),
        ("a.xml", "<!DOCTYPE r [<!ENTITY a SYSTEM 'a.xml'>]><r>&a;</r>", ", line 1: the entity"),
        ("a.xml", "<a>" * 300, ", line 1: it is nested over 200"),
        ("a.pdf", pdf(""), ": a PDF with no text"),
        ("a.pdf", pdf("sol", LOCK), ": an encrypted PDF"),
        ("a.pdf", "sol", ": a damaged PDF"),
        ("a.xlsx", "PK sol", ": not a readable workbook"),
        ("a.xls", "sol", ": not a readable workbook"),
        ("a.csv", "\0\1\2", ": not text"),
        ("a.eml", "sol y mar", ", line 1: a message must begin"),
        ("a.mbox", "\nsol", ", line 2: a mailbox must begin"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_files_are_named(write, name, text, message):
    path = write(name, text)
    with pytest.raises(tui_ir.SourceError, match=f"^{re.escape(f'{path}{message}')}"):
        read(path)


def test_limits(write, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_ALWAYS_EXPANDED_BYTES", 1000)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet", "a" * 500_000)
    for name, data in {"a.gz": gzip.compress(b"a" * 500_000), "a.xlsx": packed.getvalue()}.items():
        (tmp_path / name).write_bytes(data)
        with pytest.raises(tui_ir.SourceError, match="expands over"):
            read(tmp_path / name)
    monkeypatch.setattr(files, "MAX_DOCUMENT_BYTES", 10)
    with pytest.raises(tui_ir.SourceError, match="one document may have"):
        read(write("a.md", "sol y mar y pan"))


def test_a_workbook_of_ratings(tmp_path):
    rows = [["user", "item", "rating"], ["ana", "a", ("float", 4.5)], ["eva", "a", ("float", 2)]]
    ratings = open_ratings(workbook(tmp_path / "a.ods", Ratings=rows)).ratings
    assert (list(ratings.users), ratings.value.tolist()) == (["ana", "eva"], [4.5, 2])
