import sys

import pytest

import tui_ir
from tui_ir.cli.main import main
from tui_ir.reading import documents


def test_a_folder_of_anything_opens_and_says_what_it_left(folder):
    path = folder(
        {
            "article.json": '{"title": "Sol", "text": "mar"}',
            "broken.jsonl": '{"id": "x", "text": "sol"}\n{"id": \n',
            "empty.csv": "id,text\n",
            "films.json": '[{"id": "x", "plot": "sol"}, {"id": "y", "plot": "mar"}]',
            "logo.svg": "<svg/>",
            "main.py": "print(1)",
            "node_modules/a.js": "x",
            "package.json": '{"name": "app", "description": "An app", "scripts": {"a": "b"}}',
            "pom.xml": "<p><d><a>x</a><v>1</v></d><d><a>y</a><v>2</v></d></p>",
        }
    )
    collection = tui_ir.open(path)
    assert list(collection) == ["article.json", "x", "y", "main.py", "package.json", "pom.xml"]
    assert {name: why.partition(":")[0] for name, why in collection.source.skipped} == {
        "broken.jsonl": "line 2",
        "empty.csv": "it holds no documents",
        "logo.svg": "an image",
    }
    assert "node_modules" in collection.source.notes[0]


@pytest.mark.skipif(sys.platform == "win32", reason="a link takes special rights")
def test_links_to_files_are_read_and_others_are_named(folder):
    path = folder({"a.txt": "sol"})
    try:
        for name, target in {"b.txt": "a.txt", "dead": "gone", "loop": "."}.items():
            (path / name).symlink_to(target, target_is_directory=name == "loop")
    except OSError:
        pytest.skip("this account may not make links")
    collection = tui_ir.open(path)
    assert list(collection) == ["a.txt", "b.txt"] and "loop" in collection.source.notes[0]
    assert collection.source.skipped == [("dead", "a link that leads nowhere")]


def test_a_long_file_keeps_the_records_before_its_fault(folder, monkeypatch):
    monkeypatch.setattr(documents, "_RECORDS_HELD", 1)
    good = '{"id": 1}\n{"id": 2}\n'
    collection = tui_ir.open(folder({"a.jsonl": good + "{", "b.jsonl": good}))
    assert list(collection) == ["1", "2", "b.jsonl#1", "b.jsonl#2"]
    assert "2 records before it are kept" in collection.source.skipped[0][1]


def test_a_collection_skips_a_photo_but_not_a_broken_file(folder):
    path = folder({"docs/a.txt": "sol", "docs/b.png": "\0", "queries.tsv": "1\tsol"})
    assert list(tui_ir.open(path)) == ["docs/a.txt"]
    with pytest.raises(tui_ir.SourceError, match=r"c\.jsonl, line 1"):
        tui_ir.open(folder({"docs/c.jsonl": "{"}))


def test_a_site_gives_its_pages_and_their_links(folder):
    links = "../ b%20c.html?q#f /a/b%20c.html #top index.html gone.html //example.org/ http://["
    path = folder(
        {
            "index.html": "<nav>" + "<li><a href='a/'>faro</a>" * 10,
            "a/index.html": "".join(f"<a href='{link}'>faro</a> " for link in links.split()),
            "a/b c.html": "<title>Faro</title>y otras muchas palabras",
            "_posts/d.md": "sol",
            "_sources/a.txt": "faro",
            "search.js": "faro",
        }
    )
    site = tui_ir.open(path)
    assert site["a/index.html"]["links"] == ["index.html", "a/b c.html", "a/index.html"]
    assert site["index.html"]["links"] == ["a/index.html"]
    assert [hit.id for hit in site.search("faro")] == ["a/b c.html", "a/index.html"]
    assert not site.search("text:html")
    assert [name for name, _why in site.source.skipped] == ["_sources/a.txt", "search.js"]


FILMS = 'id,Código,Rótulo,trama,text\n1,k7,1917,"sol\n\nmar",pan\n2,k8,2001,luna,vino\n'


def test_columns_can_be_chosen(write):
    path = write("a.csv", FILMS)
    films = tui_ir.open(path, id_field="codigo", title_field="rotulo", text_field="trama")
    assert films.source.index.roles == {"id": "Código", "title": "Rótulo", "text": "trama"}
    assert [[hit.id for hit in films.search(word)] for word in ("1917", "k8")] == [["k7"], ["k8"]]


@pytest.mark.parametrize("option", ["id_field", "title_field", "text_field"])
def test_a_column_that_is_not_there_is_named(write, option):
    with pytest.raises(tui_ir.Error, match=r"“nope”.*trama"):
        tui_ir.open(write("a.csv", FILMS), **{option: "nope"})


def test_paragraphs_keep_the_other_fields(write):
    page = tui_ir.open(write("a.html", "<title>T</title><p>sol<p>mar"), paragraphs=True)
    assert list(page) == ["a.html#1", "a.html#2"]
    assert page["a.html#2"] == {"title": "T", "text": "mar"}


def test_the_options_reach_the_reader(write, capsys):
    options = "--id-field codigo --title-field rotulo --text-field trama --paragraphs --json"
    main(["search", str(write("a.csv", FILMS)), "mar", *options.split()])
    assert '"k7#2"' in capsys.readouterr().out
