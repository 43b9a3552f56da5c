from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from tui_ir.render.bars import stacked_bar
from tui_ir.render.palette import ink, textured
from tui_ir.render.passages import snippet
from tui_ir.render.text import breaks, harmless, plain


@given(st.text())
def test_harmless_text_keeps_its_offsets_and_has_no_control_character(text):
    safe = harmless(text)
    assert len(safe) == len(text)
    assert all(ord(letter) >= 32 and not 127 <= ord(letter) < 160 for letter in safe)


@given(st.text("ab 漢\n", max_size=80), st.integers(2, 20))
def test_wrapping_fits_and_loses_only_spaces(text, width):
    rows = [text[start:end] for start, end in breaks(text, width)]
    assert all(cell_len(row) <= width for row in rows)
    assert "".join("".join(rows).split()) == "".join(text.split())


def test_a_stacked_bar_is_in_proportion():
    bar = stacked_bar([(3, ink(0)), (-1, ink(2)), (2, ink(1))], 8, 16)
    assert plain(bar) == "██████████−−    "
    assert plain(map(textured, bar)) == "██████▓▓▓▓−−    "


def test_a_snippet_opens_on_its_first_highlight():
    text = "sun " + "filler " * 100 + "sun and sea " + "filler " * 100
    line = snippet(text, {101: ink(0), 103: ink(1)}, 40)
    assert [piece.text for piece in line if piece.style] == ["sun", "sea"]
