"""Headings are found in every format, and a hit leads to its best passage in its file."""

import ast
import inspect
import json
import random
from pathlib import Path

import docx
import pytest

import tui_ir
from tui_ir.engine import start_of_word
from tui_ir.engine.analysis import tokens_of
from tui_ir.reading.formats.definitions import definitions

FILLER = "<p>Other things are told here.</p>" * 20


def regions(collection, id):
    text, origin = collection[id]["text"], collection.index.origin_of(collection.index.doc_of(id))
    return [(own.kind, text[own.start : own.end], own.anchor) for own in origin.regions]


def places(source, query, **options):
    return [Path(hit.location).name for hit in tui_ir.open(source, **options).search(query)]


@pytest.mark.parametrize(
    "markup",
    [
        '<h2 id="here">Spring tides</h2>',
        '<h2><a name="here"></a>Spring tides</h2>',
        '<a name="here"></a> <!-- old --> <h2>Spring tides</h2>',
        '<section id="here"><h2>Spring tides</h2></section>',
        '<div id="other"><h2>Spring tides<a href="#here">¶</a></h2></div>',
        '<dl><dt id="here">Spring tides</dt><dd>High ones</dd></dl>',
        '<ul><li><b>Spring tides</b><a href="#here">¶</a> are high</li></ul>',
        '<h2 id="here">Water</h2><p>There are <em>spring</em> tides.</p>',
    ],
)
@pytest.mark.parametrize("paragraphs", [False, True])
def test_a_hit_in_a_page_is_at_the_anchor_before_it(tmp_path, write, markup, paragraphs):
    write("s/a.html", f'<h1 id="top">Sea</h1><p>Spring</p>{FILLER}{markup}<h2 id="z">End</h2>')
    assert places(tmp_path / "s", "spring tides", paragraphs=paragraphs)[0] == "a.html#here"


def test_a_definition_beats_mentions_and_is_found_by_its_anchor(tmp_path, write):
    write("s/api.html", f'{FILLER}<dt id="sea.Tide.height">height(port)</dt>{FILLER}')
    write("s/news.html", "<p>Tide.height is faster. Try Tide.height.</p>" + FILLER)
    write("s/other.html", FILLER)
    assert places(tmp_path / "s", "Tide.height")[0] == "api.html#sea.Tide.height"


def test_a_page_keeps_the_shape_of_its_tables(write):
    table = "<table><tr><th>Port<th><th>m<tr><td><p>Vigo</p><td>a<br><td> 3 </table>"
    page = tui_ir.open(write("a.html", f"<h2> Año  uno</h2>{table}<pre> x\n y</pre>"))
    found = regions(page, "a.html")
    assert [text for kind, text, _ in found if kind == "cell"] == [
        "Port",
        "",
        "m",
        "Vigo",
        "a",
        "3",
    ]
    assert (found[0], found[-1]) == (("h2", "Año uno", ""), ("code", "x\n y", ""))


def test_word_has_headings_and_tables(tmp_path):
    written = docx.Document()
    written.add_heading("Tides", 1)
    written.add_paragraph("They rise.")
    written.add_heading("Neap tides", 2)
    written.add_table(1, 2).rows[0].cells[1].text = "Vigo"
    written.save(tmp_path / "a.docx")
    collection = tui_ir.open(tmp_path / "a.docx")
    assert [own[:2] for own in regions(collection, "a.docx")] == [
        ("h1", "Tides"), ("h2", "Neap tides"),
        ("table", "Vigo"), ("row", "Vigo"), ("cell", ""), ("cell", "Vigo"),
    ]  # fmt: skip
    assert collection.search("vigo")[0].passage.heading == "Neap tides"


@pytest.mark.parametrize("paragraphs", [False, True])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("name", ["a.md", "a.py", "a.txt"])
def test_each_word_is_on_its_line(tmp_path, name, ending, paragraphs):
    lines = ["", "", "---", "tags: w4", "---", "", "# w7", "", "", "  é w10", "w11", "", "## w13"]
    (tmp_path / name).write_bytes(ending.join(lines).encode())
    for line in 4, 7, 10, 11, 13:
        assert places(tmp_path, f"w{line}", paragraphs=paragraphs)[0] == f"{name}:{line}"


def test_a_record_is_on_its_line_and_a_list_is_nowhere(write):
    assert places(write("t.csv", 'id,text\na,"sun\nsun"\nb,sea\n'), "sea") == ["t.csv:4"]
    assert tui_ir.open(["sea"]).search("sea")[0].location is None


def test_a_hit_in_a_pdf_is_on_its_page_though_others_are_blank(write):
    font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    pdf = "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
    pdf += "2 0 obj<</Type/Pages/Kids[3 0 R 5 0 R 7 0 R]/Count 3>>endobj\n"
    for n, text in (3, "sun"), (5, ""), (7, "neap tide"):
        stream = f"BT /F 12 Tf 10 50 Td ({text}) Tj ET"
        pdf += f"{n} 0 obj<</Type/Page/MediaBox[0 0 200 99]/Contents {n + 1} 0 R{font}>>endobj\n"
        pdf += f"{n + 1} 0 obj<</Length {len(stream)}>>stream\n{stream}\nendstream endobj\n"
    assert places(write("a.pdf", pdf + "trailer<</Root 1 0 R>>\n"), "neap") == ["a.pdf#page=3"]


def test_markdown_and_notebooks_have_headings_outside_code(tmp_path, write):
    text = "# One\n\n```\n# not\n```\n\nTwo\n---\n\nNeap\n: a low tide"
    cells = [{"cell_type": "code", "source": "# no"}, {"cell_type": "markdown", "source": text}]
    write("f/a.md", text)
    write("f/a.ipynb", json.dumps({"cells": cells}))
    for id in (collection := tui_ir.open(tmp_path / "f")):
        assert regions(collection, id) == [
            ("h1", "One", ""),
            ("h2", "Two", ""),
            ("term", "Neap", ""),
        ]


def test_every_definition_that_python_finds_is_found():
    text = inspect.getsource(inspect)
    kinds = ast.FunctionDef | ast.ClassDef
    wanted = {node.name for node in ast.walk(ast.parse(text)) if isinstance(node, kinds)}
    assert wanted <= {text[own.start : own.end] for own in definitions(Path("a.py"), text)}


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("a.c", "static char *\ntide(int port)\n{\n  if (x) {\n    call(x);\n  }\n}"),
        ("a.cpp", "int Sea::tide(int port) const {\n  return call(x);\n}"),
        ("a.java", "  public static List<Port> tide(int a) throws E {\n  while (a) {"),
        ("a.go", "func (s *Sea) tide(port int) int {"),
        ("a.rs", "pub(crate) async fn tide<T>(port: T) {"),
        ("a.ts", "export const tide = (port) => call(port);"),
        ("a.py", "tide: int = 3\n'''\nclass of ships\n'''"),
        ("a.rst", ".. py:function:: tide(port)"),
    ],
)
def test_a_definition_is_told_from_a_use(name, code):
    assert [code[own.start : own.end] for own in definitions(Path(name), code)] == ["tide"]


def test_the_rarer_words_together_are_the_passage(tmp_path, write):
    write("f/a.txt", "sun\n" + "and so on\n" * 30 + "sun\nof the\nneap tide sun\n")
    write("f/b.txt", "sun")
    assert places(tmp_path / "f", "sun neap tide")[0] == "a.txt:34"


def test_a_word_is_found_however_far_into_a_text():
    chance = random.Random(1)
    text = "".join(chance.choices(["sea ", "año\n", "a-b", "海", " ", "x" * 900], k=3000))
    starts = [token.start() for token in tokens_of(text)]
    for word in chance.sample(range(len(starts)), 20):
        assert start_of_word(text, word) == starts[word]


def test_titles_lose_a_shared_suffix_and_a_file_without_one_has_its_name(tmp_path, write):
    for name in "Tides - Part 1", "Winds", "Gulls":
        write(f"s/{name[0]}.html", f"<title>{name} | Sea Manual</title>text")
    write("s/net/proto.py", "x = 1")
    write("s/7.txt", "y")
    site = tui_ir.open(tmp_path / "s")
    titles = [site[id].get("title") for id in site]
    assert titles == [None, "Gulls", "Tides - Part 1", "Winds", "proto.py"]
    assert not site.search("manual")


def test_a_grade_outlasts_a_new_name_and_a_new_suffix(tmp_path, write):
    write("s/a.html", "<title>A | Sea</title>sun")
    script = write("s/old.py", "def sun(): pass")
    before = tui_ir.open(tmp_path / "s")
    script.rename(script.with_name("new.py"))
    write("s/b.html", "<title>B | Sea</title>wind")
    after = tui_ir.open(tmp_path / "s")
    assert (before["a.html"]["title"], after["a.html"]["title"]) == ("A | Sea", "A")
    assert set(before.index.fingerprints) < set(after.index.fingerprints)


def test_a_stored_index_leads_to_files_when_moved_with_them(tmp_path, write):
    write("work/notes/a.md", "# Sea\n\nsun\n\n## Neap tide")
    with tui_ir.write(tmp_path / "work" / "index") as writer:
        writer.add_source(tmp_path / "work" / "notes")
        writer.update("notes/a.md", author="Ana")
        writer.optimise()
    moved = (tmp_path / "work").rename(tmp_path / "moved")
    passage = tui_ir.open(moved / "index").search("headings:neap")[0].passage
    assert (passage.path.resolve(), passage.line) == ((moved / "notes/a.md").resolve(), 5)


def test_every_boost_is_in_the_spec_and_in_the_explanation(tmp_path, write):
    write("s/a.md", "# Sun\n\nsun sea, sun sea\n\n## Sun sea")
    write("s/b.md", "# Wind")
    site = tui_ir.open(tmp_path / "s")
    spec = str(site.in_full(site.system()))
    assert spec == "bm25:fields=title^20/headings^5/text"
    for query in "sun", '"sun sea"', "s*", "title:sun":
        assert site.search(query, spec)[0].score == site.search(query)[0].score
        (row,) = site.search(query).explain("a.md").rows
        assert sum(tf * boost for tf, boost in row.fields.values()) == row.columns["tf"]
    (row,) = site.search("sun", "bm25:fields=title/text^2").explain("a.md").rows
    assert row.fields == {"title": (1, 1), "text": (4, 2)}
