import re

import pytest

import tui_ir
from tui_ir.render.inks import Inks
from tui_ir.render.page import Page
from tui_ir.render.text import plain, width_of

TABLE = "<table><tr><th>Port<th>Tide<tr><td>Vigo<td>very high in spring<tr><td><td>low</table>"
FILES = {
    "a.html": f"<h2>Ports</h2>{TABLE}<p>After</p><pre>tide\n  indented</pre>",
    "a.md": "# Ports\n\n| Port | Tide |\n|---|---|\n| Vigo | very high in spring |\n"
    "| | low |\n\nAfter",
    "a.py": 'def tide():\n\t"""Doc\n\tif more"""\n\n\treturn "very high in spring"  # 潮汐 tide\n',
}


def page_of(source, query, width=60, reach=None):
    ranking = tui_ir.open(source.parent, language="en").search(query)
    hit = ranking[0]
    return Page(ranking.corpus, hit.doc, Inks(ranking).terms, width, hit.passage, reach)


def lines_of(page):
    return [page[number] for number in range(len(page))]


@pytest.mark.parametrize("name", ["a.html", "a.md"])
def test_a_table_has_its_cells_in_columns(write, name):
    lines = list(map(plain, lines_of(page_of(write(name, FILES[name]), "tide"))))
    rows = [line for line in lines if " │ " in line]
    assert [row.split("│")[1].strip() for row in rows] == ["Tide", "very high in spring", "low"]
    assert len({row.index("│") for row in rows}) == 1 and any("After" in line for line in lines)


@pytest.mark.parametrize("width", [12, 25, 40, 90])
@pytest.mark.parametrize("name", FILES)
def test_no_word_is_lost_and_no_line_is_too_wide(write, name, width):
    source = write(name, FILES[name])
    page = page_of(source, "tide", width)
    lines = lines_of(page)
    text = tui_ir.open(source.parent).search("tide")[0].fields["text"]
    shown = "".join(map(plain, lines))
    assert all(shown.count(letter) >= text.count(letter) for letter in re.findall(r"\w", text))
    assert max(map(width_of, lines)) <= width


def test_code_has_its_line_numbers_and_a_docstring_is_one_string(write):
    lines = lines_of(page_of(write("a.py", FILES["a.py"]), "tide"))[-5:]
    assert [plain(line)[:1] for line in lines] == list("12345")
    styles = {piece.text.strip(): piece.style for line in lines for piece in line}
    assert styles["def"] == styles["return"] != styles['if more"""'] == styles['"""Doc']


def test_an_excerpt_marks_and_counts_as_the_whole_page_does(write):
    text = "the año of the sea\n" * 400 + "a rare sea lion\n" + "the sea\n" * 400
    source = write("a.txt", text)
    whole, excerpt = (page_of(source, "sea lion", reach=reach) for reach in (None, 300))
    assert len(excerpt) < 100 and excerpt[excerpt.passage_line] == whole[whole.passage_line]
    assert plain(whole[whole.passage_line]) == "401 a rare sea lion"
    assert excerpt.matches[0].word == whole.matches[excerpt.matches_before].word


def test_each_wrapped_paragraph_is_wrapped_again_whatever_the_others_are(write):
    line = "the tide comes in over the sand twice a day"
    text = f"{line}\n{line}\n\n{'x' * 150}\n\n- {line}\n  {line}\n- a gull\n\n  {line}\n  f(x)"
    page = Page(tui_ir.open([text]).index, 0, [], 40)
    lines = [plain(page[n]).strip() for n in range(len(page))]
    assert sum("day the" in line for line in lines) == 2
    assert {"- a gull", "f(x)"} <= set(lines)


def test_every_line_of_a_file_stands_by_its_own_number(write):
    written = [f"line{n} of a paragraph that was wrapped for a wider page" for n in range(1, 6)]
    lines = map(plain, lines_of(page_of(write("a.txt", "\n".join(written)), "page", 40)))
    assert [line.split()[:2] for line in lines if "line" in line] == [
        [str(n), f"line{n}"] for n in range(1, 6)
    ]


@pytest.mark.parametrize("reach", [None, 100])
def test_a_phrase_is_one_match(write, reach):
    source = write("a.txt", "the sea lion swims by\n" * 30 + "a seal")
    page = page_of(source, '"sea lion" seal', reach=reach)
    assert page.match_count == page.matches_before + len(page.matches) == 31
