"""Word files, slides, books, notebooks and Markdown."""

import io
import json
import zipfile

import docx
import pptx
import pytest
from docx.oxml import parse_xml

import tui_ir

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def fields(path):
    return tui_ir.open(path)[path.name]


def test_word_gives_its_tables_insertions_and_footers_but_not_its_deletions(tmp_path):
    document = docx.Document()
    document.add_heading("Harbour dues", 0)
    paragraph = document.add_paragraph("har")
    paragraph.add_run("bour").bold = True
    paragraph._p.append(parse_xml(f"<w:del {WORD}><w:r><w:delText>x</w:delText></w:r></w:del>"))
    paragraph._p.append(parse_xml(f"<w:ins {WORD}><w:r><w:tab/><w:t>new</w:t></w:r></w:ins>"))
    left, right = document.add_table(1, 2).rows[0].cells
    left.text, right.text = "keel", "mast"
    document.sections[0].footer.paragraphs[0].text = "draft"
    document.save(tmp_path / "a.docx")
    assert fields(tmp_path / "a.docx") == {
        "title": "Harbour dues",
        "text": "Harbour dues\n\nharbour\tnew\n\nkeel\n\nmast\n\ndraft",
    }


def test_slides_give_their_groups_and_notes(tmp_path):
    deck = pptx.Presentation()
    for title in ("Tides", "Winds"):
        slide = deck.slides.add_slide(deck.slide_layouts[5])
        slide.shapes.title.text = title
    slide.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = "gale"
    slide.notes_slide.notes_text_frame.text = "pause here"
    deck.save(tmp_path / "a.pptx")
    text = "Tides\n\nWinds\n\ngale\n\npause here"
    assert fields(tmp_path / "a.pptx") == {"title": "Tides", "text": text}


BOOK = {
    "META-INF/container.xml": '<container><rootfile full-path="b/book.opf"/></container>',
    "b/book.opf": "<package><metadata><dc:title>Tides</dc:title><dc:creator>Anon</dc:creator>"
    '</metadata><manifest><item id="a" href="a%20z.xhtml" media-type="application/xhtml+xml"/>'
    '<item id="b" href="../b.xhtml" media-type="application/xhtml+xml"/></manifest>'
    '<spine><itemref idref="b"/><itemref idref="a"/></spine></package>',
    "b/a z.xhtml": "<html><head><title/></head><body><p>ebb</p></body></html>",
    "b.xhtml": "<html><body><p>flow</p></body></html>",
}


def zipped(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return path


def test_a_book_is_read_in_the_order_of_its_spine(tmp_path):
    book = zipped(tmp_path / "a.epub", BOOK)
    assert fields(book) == {"title": "Tides", "author": "Anon", "text": "flow\n\nebb"}


def test_an_encrypted_book_says_so(tmp_path):
    lock = {"META-INF/encryption.xml": '<e><CipherReference URI="b.xhtml"/></e>'}
    with pytest.raises(tui_ir.SourceError, match="encrypted"):
        fields(zipped(tmp_path / "a.epub", BOOK | lock))


@pytest.mark.parametrize(
    ("name", "make"), [("a.docx", docx.Document), ("a.pptx", pptx.Presentation)]
)
def test_a_damaged_member_gives_a_message(tmp_path, name, make):
    make().save(data := io.BytesIO())
    with zipfile.ZipFile(data) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    main = next(m for m in members if m.endswith(("/document.xml", "/presentation.xml")))
    for member in (main, "[Content_Types].xml", "_rels/.rels"):
        for damage in ("<a", "<a/>"):
            with pytest.raises(tui_ir.SourceError, match="not a readable"):
                fields(zipped(tmp_path / name, members | {member: damage}))


@pytest.mark.parametrize("name", ["a.docx", "a.pptx", "a.epub", "a.ipynb"])
@pytest.mark.parametrize("text", ["", "PK", "[1]"])
def test_a_file_that_is_not_what_it_is_called_is_skipped(folder, name, text):
    collection = tui_ir.open(folder({name: text, "b.txt": "sol"}))
    assert list(collection) == ["b.txt"] and collection.source.skipped[0][0] == name


def test_a_notebook_is_its_cells_and_what_they_printed(write):
    plot = {"data": {"image/png": "AAAA", "text/plain": ["<Figure size 6x4>"]}}
    cells = [
        {"cell_type": "code", "source": "# setup", "outputs": [plot, {"text": "high tide"}]},
        {"cell_type": "markdown", "source": ["# Tides\n", "![](data:image/png;base64,QUJD)"]},
    ]
    expected = {"title": "Tides", "text": "# setup\n\nhigh tide\n\n# Tides\n![]()"}
    assert fields(write("a.ipynb", json.dumps({"cells": cells}))) == expected
    assert fields(write("b.ipynb", json.dumps({"worksheets": [{"cells": cells}]}))) == expected


@pytest.mark.parametrize(
    ("front_matter", "title"),
    [
        ("---\ndate created: 2024\ntitle: Tides # a draft\nby: kelp\n---", "Tides"),
        ("---\n\n# kelp\n'title': 'It''s 1984'\n...", "It's 1984"),
        ("---\nby: kelp\ntitle: >-\n  High\n  tides\n---", "High tides"),
        ("---\n{title: No, by: kelp}\n---", "No"),
        ("---\ntitle: Dune: a review\nby: kelp\n---", "Dune: a review"),
        ("---\nseo:\n  title: kelp\n---", "Sea"),
        ('+++\n[a]\nby = "kelp"\n+++', "Sea"),
        ('+++\n"by whom" = "kelp"\ntitle = "Caf\\u00e9"\n+++', "Café"),
        ('{\n  "title": "Tides",\n  "by": {"a": "kelp"}\n}', "Tides"),
        ("---\ntitle: Deep\nkelp: " + "[" * 1000 + "]" * 1000 + "\n---", "Deep"),
    ],
    ids=range(10),
)
def test_front_matter_gives_the_title_and_stays_searchable(write, front_matter, title):
    page = fields(write("a.md", f"{front_matter}\n\n# Sea\n"))
    assert page["title"] == title and page["text"].startswith("# Sea") and "kelp" in page["text"]
