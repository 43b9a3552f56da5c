"""Styled lines. Text becomes part of one only through `span`, and is never read as markup."""

import json
import re
from collections.abc import Iterable
from itertools import zip_longest

from rich.cells import cell_len, chop_cells, set_cell_size
from rich.segment import Segment
from rich.style import Style

Line = list[Segment]

# Control characters and direction overrides would act on the terminal instead of showing.
_UNSAFE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)


class Headline(str):
    """The title of a sheet or, at `level` 2, of a part of one."""

    level: int

    def __new__(cls, text: str, level: int = 1) -> "Headline":
        headline = super().__new__(cls, text)
        headline.level = level
        return headline


def harmless(text: str) -> str:
    """`text` with a stand-in for each unsafe character, one for one, so offsets still hold."""
    if text.isprintable():
        return text
    return _UNSAFE.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def span(text: object, style: Style | None = None) -> Line:
    return [Segment(harmless(str(text)), style)]


def joined(separator: Line, lines: Iterable[Line]) -> Line:
    result: Line = []
    for line in filter(None, lines):
        result += separator + line if result else line
    return result


def plain(line: Line) -> str:
    return "".join([segment.text for segment in line])


def width_of(line: Line) -> int:
    return sum([cell_len(segment.text) for segment in line])


def restyled(line: Line, style: Style) -> Line:
    """`line` over a base style."""
    return list(Segment.apply_style(line, style))


def clip(line: Line, width: int) -> Line:
    """`line`, ending in an ellipsis if it is wider than `width`."""
    if width_of(line) <= width:
        return line
    kept: Line = []
    room = width - 1
    for segment in line:
        size = cell_len(segment.text)
        if size > room:
            text = set_cell_size(segment.text, room) + "…" if room >= 0 else ""
            return [*kept, Segment(text, segment.style)]
        kept.append(segment)
        room -= size
    return kept


def fit(line: Line, width: int, right: bool = False) -> Line:
    """`line`, clipped or padded to exactly `width`."""
    room = width - width_of(line)
    if room <= 0:
        return clip(line, width) if room else line
    return [Segment(" " * room), *line] if right else [*line, Segment(" " * room)]


def spread(left: Line, right: Line, width: int) -> Line:
    """Two parts at the two ends of a line. If they do not fit, the left one is clipped."""
    right = clip(right, width)
    return fit(left, width - width_of(right)) + right


def beside(left: list[Line], right: list[Line], gap: int = 3) -> list[Line]:
    width = max(map(width_of, left), default=0) + gap
    return [fit(one or [], width) + (other or []) for one, other in zip_longest(left, right)]


def centred(lines: list[Line], width: int) -> list[Line]:
    """The lines as one block, in the middle of `width`."""
    indent = span(" " * ((width - max(map(width_of, lines))) // 2))
    return [indent + line for line in lines]


def as_many_as_fit(parts: list[Line], separator: Line, width: int) -> Line:
    """The first of `parts` that fit whole, so that no number is ever cut."""
    line: Line = []
    for part in parts:
        longer = joined(separator, [line, part])
        if width_of(longer) > width:
            break
        line = longer
    return line


def abridged(parts: list[Line], separator: Line, width: int) -> Line:
    """Whole parts, and an ellipsis if some are left out."""
    whole = joined(separator, parts)
    if width_of(whole) <= width:
        return whole
    return joined(span(" "), [as_many_as_fit(parts, separator, width - 2), span("…")])


def breaks(text: str, width: int) -> list[tuple[int, int]]:
    """Where each line of `text` starts and ends when it is wrapped at spaces."""
    width = max(width, 2)
    found = []
    row = re.compile(rf"([^\n]{{0,{width}}})(?:\n|\Z| +)|([^\n]{{{width}}})")
    at = 0
    while at < len(text):
        match = row.match(text, at)
        assert match
        end, after = match.end(match.lastindex or 0), match.end()
        if not (piece := text[at:end]).isascii() and cell_len(piece) > width:
            end = after = at + len(chop_cells(piece, width)[0])
        found.append((at, end))
        at = after
    return found


def cut(line: Line, start: int, end: int) -> Line:
    """The characters `start` to `end` of a line."""
    kept, at = [], 0
    for segment in line:
        if text := segment.text[max(start - at, 0) : max(end - at, 0)]:
            kept.append(Segment(text, segment.style))
        at += len(segment.text)
    return kept


def wrap(line: Line, width: int, indent: int = 0) -> list[Line]:
    """`line` broken at spaces to fit `width`, with all but its first row indented."""
    if width_of(line) <= width:
        return [line]
    pieces = [cut(line, start, end) for start, end in breaks(plain(line), width - indent)]
    return pieces[:1] + [span(" " * indent) + piece for piece in pieces[1:]]


def paragraphs(texts: Iterable[str], width: int, style: Style | None = None) -> list[Line]:
    return [line for text in texts for line in wrap(span(text, style), width)]


def json_text(value: object) -> str:
    """JSON that keeps accents readable and is safe on a terminal."""
    text = json.dumps(value, ensure_ascii=False)
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
