import pytest

import tui_ir


@pytest.fixture
def text_of(write):
    return lambda page: tui_ir.open(write("a.html", page))["a.html"]["text"]


def test_only_marked_navigation_is_left_out(text_of):
    foods = [f"food{n}" for n in range(12)]
    items = "".join(f"<li><a href='{food}.html'>{food}</a>" for food in foods)
    marked = f"<div class=nosearch>x</div><div class=toc><ul>{items}</ul></div><nav>x</nav>"
    assert text_of(f"{marked}<ul class=menu>{items}</ul>").split() == foods


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("Bees dance<sup><a href='#n'>1</a></sup> at dawn", "Bees dance 1 at dawn"),
        ("dance<a href='#n'><sup>a</sup></a>.", "dance a."),
        ("dance<sup>[1]</sup>", "dance[1]"),
        ("<sup>2</sup>Department", "2 Department"),
        ("in 1905<sup>3</sup>", "in 1905 3"),
        ("the 21<sup>st</sup> of H<sub>2</sub>O", "the 21st of H2O"),
    ],
)
def test_a_footnote_mark_is_no_part_of_its_word(text_of, page, text):
    assert text_of(page) == text


def test_ruby_readings_follow_the_text(text_of):
    page = "<ruby>学<rp>(</rp><rt>がく</rt><rp>)</rp>生<rt>せい</rt></ruby>です"
    assert text_of(page) == "学生です\n\nがくせい"


def test_a_note_that_begins_with_a_tag_is_still_text(write):
    note = write("notes/a.txt", "<html> is the root tag; <script> loads code")
    assert tui_ir.open(note.parent).search("loads").total == 1
