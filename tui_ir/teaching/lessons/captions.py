"""A caption's paragraphs, lists, formulas and emphasis."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from rich.style import Style

from tui_ir.render.palette import KEY, STRONG
from tui_ir.render.text import Line, centred, span, width_of, wrap

BLANK = "\ud800"
"""Stands for a figure while a caption is parsed, so that a title's asterisks mark nothing.

No file can hold this character.
"""
Mark = Literal["", "code", "strong", "em"]
_STYLES: dict[Mark, Style | None] = {
    "": None,
    "code": KEY,
    "strong": STRONG + Style(underline=True),
    "em": Style(italic=True),
}
_MARKED = re.compile(
    r"`(?P<code>[^`]+)`"
    r"|(?<![\w*])\*\*(?P<strong>[^\s*`][^*`]*)(?<!\s)\*\*(?![\w*])"
    r"|(?<![\w*])\*(?P<em>[^\s*`][^*`]*)(?<!\s)\*(?![\w*])"
)
_ITEM = re.compile(r"([-*]|\d{1,2}\.) +(.*)")


class Paragraph(NamedTuple):
    """Running text, an item of a list or a formula, in pieces that each have one mark."""

    pieces: list[tuple[Mark, str]]
    bullet: str = ""
    is_formula: bool = False


def parse_caption(lines: Iterable[str], figures: Iterator[str]) -> list[Paragraph]:
    """Each `BLANK` in the lines is filled with the next of the `figures`."""
    blocks: list[tuple[str, list[str]]] = []
    is_open = False
    for line in lines:
        item = _ITEM.fullmatch(line)
        # A wrapped sentence may happen to break just before a number and its full stop.
        if item and (item[1] in ("-", "*", "1.") or not is_open or blocks[-1][0]):
            blocks.append((item[1] if item[1][0].isdigit() else "•", [item[2]]))
        elif line.startswith("$$"):
            blocks.append(("$$", [line.strip("$ ")]))
        elif line and is_open:
            blocks[-1][1].append(line)
        elif line:
            blocks.append(("", [line]))
        is_open = bool(line) and not line.startswith("$$")

    def filled(text: str) -> str:
        return re.sub(BLANK, lambda _blank: next(figures), text)

    return [
        Paragraph([("", filled(texts[0]))], is_formula=True)
        if start == "$$"
        else Paragraph([(mark, filled(text)) for mark, text in _pieces(" ".join(texts))], start)
        for start, texts in blocks
    ]


def _pieces(text: str) -> Iterator[tuple[Mark, str]]:
    at = 0
    for found in _MARKED.finditer(text):
        mark = next(mark for mark in _STYLES if mark == found.lastgroup)
        yield from (("", text[at : found.start()]), (mark, found[mark]))
        at = found.end()
    yield "", text[at:]


def caption_lines(caption: list[Paragraph], width: int, spaced: bool = False) -> list[Line]:
    """If `spaced`, an empty line stands between each two paragraphs."""
    lines: list[Line] = []
    for pieces, bullet, is_formula in caption:
        lines += [[]] * (spaced and bool(lines))
        line = [
            s for mark, text in pieces for s in span(text, KEY if is_formula else _STYLES[mark])
        ]
        if is_formula:
            lines += wrap(centred([line], width)[0], width)
        else:
            start = span(f"{bullet} ", KEY) if bullet else []
            lines += wrap(start + line, width, width_of(start))
    return lines
