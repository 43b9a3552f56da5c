import pytest
from pytest import approx

import tui_ir
from tui_ir.reading.links import graph_of_table, read_link_table

LINKS = [("a", "b"), ("b", "c"), ("c", "c")]


@pytest.mark.parametrize(
    "text",
    [
        "from,to\na,b\nb,c\nc,c\n",
        "\ufeffDestino;Origen\r\nb;a\r\nc;b\r\nc;c\r\n",
        "a\tb\nb\tc\nc\tc",
        "# A graph\n# FromNodeId ToNodeId\na b\nb c\n\nc c\n",
        "source, target, weight\na, b, 1\nb, c, 1\nc, c, 2\n",
    ],
)
def test_tables(write, text):
    assert read_link_table(write("links.csv", text)) == LINKS


def test_other_tables_are_not_links(write):
    assert read_link_table(write("mail.csv", "from,to,subject\na,b,hello\n")) is None
    assert read_link_table(write("notes.csv", "id,text\n1,sun and sea\n")) is None


def test_a_link_from_nowhere_is_placed(write):
    with pytest.raises(tui_ir.Error, match=r"links\.csv.*3.*nowhere"):
        read_link_table(write("links.csv", "from,to\na,b\n,c\n"))


def test_both_unicode_forms_name_one_page():
    assert graph_of_table([("caf\u00e9", "a"), ("a", "cafe\u0301")])[0] == ["caf\u00e9", "a"]


def test_a_field_and_a_table_agree(write):
    fields = {"a": "b, lost", "b": "c", "c": "c"}
    own = tui_ir.open([{"id": id, "text": "sun", "links": to} for id, to in fields.items()])
    table = write("links.csv", "from,to\na,b\nb,c\nc,c\n")
    given = tui_ir.open([{"id": id, "text": "sun"} for id in fields], links=table)
    assert own.pagerank() == given.pagerank() == approx({"a": 0.05, "b": 0.0925, "c": 0.8575})
    assert own.index.links().notes == ["1 link leads to no document, and is left out"]


def test_the_later_paper_cites_the_earlier(write):
    papers = [(1, "May, 1960", [2]), (2, "June, 1962", [1, 3]), (3, "June, 1962", [2])]
    text = "".join(
        f".I {id}\n.T\nSorting\n.B\nCACM {date}\n.X\n" + "".join(f"{n}\t5\t{id}\n" for n in others)
        for id, date, others in papers
    )
    graph = tui_ir.open(write("papers.all", text)).index.links()
    assert [graph.voters(page).tolist() for page in range(3)] == [[1], [], []]
    assert "no direction" in graph.notes[0]


def test_the_site_shows_its_lessons():
    site = tui_ir.open("site")
    ranks = site.pagerank()
    assert max(ranks, key=ranks.get) == "index.html"
    assert ranks["lighthouse.html"] > ranks["museum.html"] > ranks["deals.html"]
    assert [site.index.id_of(page) for page in site.index.links().dangling] == ["tides.html"]
    assert site.search("boat trips", "bm25")[0].id == "deals.html"
    assert site.search("boat trips").rank_of("deals.html") == 3
