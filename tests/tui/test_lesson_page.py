from selectolax.lexbor import LexborHTMLParser

import tui_ir


def test_each_slide_has_its_own_panes_and_its_text_stays_text(write):
    write("notes.tsv", "a\tstorm <script>alert(1)</script>\nb\tcastle wall\n")
    steps = (
        "## One\nsource: notes.tsv\nquery: storm\n\nA <b> `storm`.\n\n## Two\nquery: castle\n\nB.\n"
    )
    page = LexborHTMLParser(tui_ir.lesson_page(write("mine.txt", "# Mine\n\n" + steps)))
    first, second = page.css("section")
    assert "<script>alert" in first.css_first("pre").text() and len(page.css("script")) == 1
    assert "castle wall" in second.css_first("pre").text()
    assert first.css_first("p").text() == "A <b> storm."
    assert not page.css("[src], [href]")
