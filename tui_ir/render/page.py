"""A whole document, laid out to be read: with its headings, tables, line numbers and colours."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import PurePath
from typing import NamedTuple

from rich.cells import cell_len
from rich.style import Style

from tui_ir.engine import Documents, Passage
from tui_ir.engine.analysis import words_of
from tui_ir.engine.index import LINK_NAMES, Origin, Region, field_key, text_of
from tui_ir.render.palette import FAINT, RULE, STRONG
from tui_ir.render.passages import Highlights, Inked, highlights_in, inked, inked_spans
from tui_ir.render.syntax import StyledSpan, lexer_for, syntax_spans
from tui_ir.render.text import Line, breaks, fit, joined, span

Extent = tuple[int, int]
"""Where some characters of a text start and end."""

_LONGEST_NAME, _NARROWEST_COLUMN, _TAB = 14, 6, 4
_HEADING = Style(color="#b4a0e0", bold=True)
_CELL_GAP = " │ "
# A table with a longer cell holds a page's layout, and no data.
_LONGEST_CELL = 1500
# Code is coloured from the definition before it, and at most this many characters at a time.
_MOST_LEXED = 6000
# Longer lines were not wrapped by anyone, so their ends mean something.
_WIDEST_WRAPPING = 120
_BULLET = r" *(?:[-*+]|\d+\.) "
_INDENT = re.compile(r"\n +")
_LINE = re.compile(r"(?m)^(\t*).*$")
_FENCE_OR_TABLE = re.compile(r"(?m)^(?:(```|~~~).*\n(?:.*\n)*?\1.*|(?:\|.*\n)+\|.*)")
_PIPED_CELL = re.compile(r"\| *((?:\\.|[^|\n])*?) *(?=\|)")


class MarkedWord(NamedTuple):
    """The first word of a match: its line of the page, and its place in its field."""

    line: int
    field: str
    word: int
    start: int


class _WrappedLine(NamedTuple):
    """One line of a page: a piece of the text or, in a table, a piece of each cell."""

    start: int
    pieces: Sequence[Extent]
    widths: Sequence[int] = ()
    """The widths of a table's columns. With no pieces, the line is the rule under its heading."""
    lead: str = ""


class _FieldText:
    """One field's text between two of its characters, wrapped."""

    def __init__(self, text: str, origin: Origin, label: str, style: Style | None) -> None:
        self.text, self.origin, self.style = text, origin, style
        self.lexer = lexer_for(PurePath(origin.file).name) if origin.lines else None
        self.regions = list(origin.regions)
        if origin.lines and not self.lexer:
            self.regions = sorted([*self.regions, *_markdown_regions(text)], key=lambda r: r.start)
        self.headings = [
            StyledSpan(own.start, own.end, STRONG if own.kind == "term" else _HEADING)
            for own in self.regions
            if own.is_heading
        ]
        last_line = origin.line_at(text, len(text)) if origin.lines else None
        self.label, self.margin = label, len(str(last_line)) + 1 if last_line else len(label)

    def mark(self, highlights: Highlights, start: int, end: int, first_word: int) -> list[int]:
        """Find the highlights between two characters, and give their words' positions."""
        own = {at - first_word: ink for at, ink in highlights.items() if at >= first_word}
        found = inked_spans(self.text[start:end], own)
        self.marked = [w._replace(start=w.start + start, end=w.end + start) for w in found]
        return [at + first_word for at in sorted(own)[: len(found)]]

    def wrapped(self, start: int, end: int, width: int) -> Iterator[_WrappedLine]:
        width -= self.margin
        if self.lexer:
            yield from self._code(start, end, width, "")
            return
        at = start
        for number, region in enumerate(self.regions):
            if region.kind not in ("code", "table") or region.end <= at or region.start >= end:
                continue
            if region.kind == "code":
                first, last = max(region.start, at), min(region.end, end)
                lines = list(self._code(first, last, width - 2, "│ "))
            elif rows := self._rows(number, at, end, width):
                first, last = rows[0][0][0], max(stop for _start, stop in rows[-1])
                lines = list(self._table(rows, width, is_headed=region.start >= at))
                if self.origin.lines:
                    first, last = max(region.start, at), min(region.end, end)
            else:
                continue
            yield from self._prose(at, first, width)
            yield from lines
            at = last + self.text.startswith("\n", last)
        yield from self._prose(at, end, width)

    def _prose(self, start: int, end: int, width: int) -> Iterator[_WrappedLine]:
        text = self.text[start:end]
        # Lines that are numbered are never joined, or their words would stand by the wrong number.
        for first, last in breaks(text if self.origin.lines else _reflowed(text, width), width):
            yield _WrappedLine(start + first, [(start + first, start + last)])

    def _code(self, start: int, end: int, width: int, lead: str) -> Iterator[_WrappedLine]:
        for line in _LINE.finditer(self.text[start:end].removesuffix("\n")):
            # A tab is drawn as one space, and the rest of its width goes before the line.
            indent = " " * min(len(line[1]) * (_TAB - 1), width // 2)
            at, room = start + line.start(), width - len(indent)
            (_first, end_of_first), *rest = breaks(line[0], room) or [(0, 0)]
            yield _WrappedLine(at, [(at, at + end_of_first)], (), lead + indent)
            if rest:
                # What runs over is indented further than its line.
                indent += " " * min(len(line[0]) - len(line[0].lstrip()) + 2, room // 3)
                at, over = at + rest[0][0], line[0][rest[0][0] :]
                for first, last in breaks(over, width - len(indent)):
                    yield _WrappedLine(at + first, [(at + first, at + last)], (), lead + indent)

    def _rows(self, table: int, start: int, end: int, width: int) -> list[list[Extent]]:
        """The cells of a table's rows between two characters; none if it is better read as text."""
        rows: list[list[Extent]] = []
        for number in range(table + 1, len(self.regions)):
            own = self.regions[number]
            if own.start >= self.regions[table].end:
                break
            if own.kind in ("table", "code") or (
                own.kind == "cell" and own.end - own.start > _LONGEST_CELL
            ):
                return []
            if own.kind == "row":
                rows.append([])
            elif own.kind == "cell" and rows:
                rows[-1].append((own.start, own.end))
        rows = [row for row in rows if row and row[-1][1] > start and row[0][0] < end]
        count = max(map(len, rows), default=0)
        return rows if 1 < count <= width // (_NARROWEST_COLUMN + len(_CELL_GAP)) else []

    def _table(
        self, rows: list[list[Extent]], width: int, is_headed: bool
    ) -> Iterator[_WrappedLine]:
        texts = [[self.text[start:end].replace("\n", " ") for start, end in row] for row in rows]
        widths = [max(map(cell_len, column)) for column in zip_longest(*texts, fillvalue="")]
        # The narrow columns get what they need, and the wide ones share the rest.
        room = width - len(_CELL_GAP) * (len(widths) - 1)
        for served, column in enumerate(sorted(range(len(widths)), key=widths.__getitem__)):
            widths[column] = max(min(widths[column], room // (len(widths) - served)), 2)
            room -= widths[column]
        for row, cells in zip(rows, texts, strict=True):
            columns = [
                [(start + first, start + last) for first, last in breaks(text, size)]
                for (start, _end), text, size in zip(row, cells, widths, strict=False)
            ]
            for pieces in zip_longest(*columns, fillvalue=(0, 0)):
                yield _WrappedLine(row[0][0], pieces, widths)
            if is_headed and row is rows[0]:
                yield _WrappedLine(row[0][0], (), widths)

    def drawn(self, line: _WrappedLine, above: _WrappedLine | None) -> Line:
        label = "" if above else self.label
        if self.origin.lines:
            number = self.origin.line_at(self.text, line.start)
            is_new = not above or self.text.count("\n", above.start, line.start)
            label = f"{number} ".rjust(self.margin) if is_new else ""
        left = fit(span(label, FAINT), self.margin) + span(line.lead, RULE)
        if not line.widths:
            # The indent of a line that was joined to the one before is not drawn.
            start, end = line.pieces[0]
            cuts = [at for gap in _INDENT.finditer(self.text, start, end) for at in gap.span()]
            return left + joined(
                span(" "), map(self._styled, [start, *cuts[1::2]], [*cuts[::2], end])
            )
        if not line.pieces:
            return left + span("─┼─".join("─" * size for size in line.widths), RULE)
        cells = zip(line.pieces, line.widths, strict=False)
        return left + joined(span(_CELL_GAP, RULE), (fit(self._styled(*c), n) for c, n in cells))

    def _styled(self, start: int, end: int) -> Line:
        offset, spans = self._syntax(start, end) if self.lexer else (0, self.headings)
        line: Line = []
        for number in range(bisect_right(spans, start - offset, key=lambda s: s.end), len(spans)):
            first, last = max(spans[number].start + offset, start), spans[number].end + offset
            if first >= end:
                break
            line += inked(self.text, self.marked, start, first, self.style) if first > start else []
            start = max(min(last, end), first)
            line += inked(self.text, self.marked, first, start, spans[number].style)
        return line + inked(self.text, self.marked, start, end, self.style) * (start < end)

    def _syntax(self, start: int, end: int) -> tuple[int, list[StyledSpan]]:
        """The colours of the stretch of code that holds a line, and where that stretch starts."""
        assert self.lexer
        text, after = self.text, bisect_left(self.headings, (end,))
        first = text.rfind("\n", 0, self.headings[after - 1].start) + 1 if after else 0
        first += max(start - first, 0) // _MOST_LEXED * _MOST_LEXED
        last = self.headings[after].start if after < len(self.headings) else len(text)
        return first, syntax_spans(text[first : min(last, first + _MOST_LEXED)], self.lexer)


def _markdown_regions(text: str) -> Iterator[Region]:
    """The fenced code and the tables of a text that is kept as it was written."""
    for block in _FENCE_OR_TABLE.finditer(text):
        yield Region(*block.span(), "code" if block[1] else "table")
        if block[1]:
            continue
        for row in _LINE.finditer(text, *block.span()):
            if row[0].strip("|:- "):
                yield Region(*row.span(), "row")
                cells = _PIPED_CELL.finditer(text, *row.span())
                yield from (Region(*cell.span(1), "cell") for cell in cells)


def _reflowed(text: str, width: int) -> str:
    """Text that was wrapped for a wider page, with each paragraph on one line again."""

    def unwrapped(paragraph: re.Match[str]) -> str:
        if not width < max(map(len, paragraph[0].split("\n"))) <= _WIDEST_WRAPPING:
            return paragraph[0]
        # An indented line goes on with a list's item, and anywhere else it is code or verse.
        indent = "" if re.match(_BULLET, paragraph[0]) else "| "
        return re.sub(rf"(?<=[^\n]{{30}})\n(?![#|>\t]|{_BULLET}{indent})", " ", paragraph[0])

    return re.sub(r"(?m)^[ \t]*\S.*(?:\n[ \t]*\S.*)+", unwrapped, text)


class Page:
    """A document, wrapped. Lines are styled only when they are asked for."""

    def __init__(
        self,
        index: Documents,
        doc: int,
        terms: Inked,
        width: int,
        passage: Passage = Passage(None),  # noqa: B008
        reach: int | None = None,
    ) -> None:
        """With a `reach`, only so many characters either side of the passage are laid out."""
        origin, highlights = index.origin_of(doc), highlights_in(doc, terms)
        is_file = bool(origin.lines or origin.regions)
        texts = {
            name: text for name, value in index.fields_of(doc).items() if (text := text_of(value))
        }
        if is_file:
            # A file's text comes last, and its links and its own name say nothing to its reader.
            texts = {
                name: texts[name]
                for name in sorted(texts, key=lambda name: field_key(name) == "text")
                if field_key(name) not in LINK_NAMES and texts[name] != PurePath(origin.file).name
            }
        margin = min(max(map(len, texts)), _LONGEST_NAME) + 2 if len(texts) > 1 else 0
        self._lines: list[tuple[_FieldText, _WrappedLine]] = []
        self.matches: list[MarkedWord] = []
        self.passage_line = 0
        self.match_count = sum(len(_match_starts(highlights.get(name, {}))) for name in texts)
        self.matches_before = 0
        """How many matches come before those that are laid out."""
        for name, text in texts.items():
            if is_file and field_key(name) == "text":
                field = _FieldText(text, origin, "", None)
            else:
                style = STRONG if name == index.roles.get("title") else None
                field = _FieldText(text, Origin(), name[: max(margin - 2, 0)].ljust(margin), style)
            at, word = (passage.start, passage.word) if name == passage.field else (0, 0)
            start, end = _around(text, at, reach) if reach else (0, len(text))
            word = word - len(words_of(text[start:at])) if start else 0
            own = highlights.get(name, {})
            starts = _match_starts(own)
            if start:
                self.matches_before += len(self.matches) + sum(place < word for place in starts)
                self.matches = []
            lines = list(field.wrapped(start, end, width))
            words, first = field.mark(own, start, end, word), len(self._lines)
            self.matches += [
                MarkedWord(first + _line_of(lines, mark.start), name, place, mark.start)
                for mark, place in zip(field.marked, words, strict=True)
                if place in starts
            ]
            if name == passage.field:
                self.passage_line = first + _line_of(lines, at)
            self._lines += [(field, line) for line in lines]

    def __len__(self) -> int:
        return len(self._lines)

    def __getitem__(self, number: int) -> Line:
        field, line = self._lines[number]
        field_above, above = self._lines[number - 1]
        return field.drawn(line, above if number and field_above is field else None)


def _match_starts(highlights: Highlights) -> set[int]:
    """Words in a row that one term covers, as a phrase does, are one match."""
    return {place for place, ink in highlights.items() if highlights.get(place - 1) is not ink}


def _around(text: str, at: int, reach: int) -> Extent:
    """A stretch around a character that starts with a line, or else with a word."""
    start = max(at - reach, 0)
    if start:
        start = text.find("\n", start, at) + 1 or text.find(" ", start, at) + 1 or at
    return start, min(at + reach, len(text))


def _line_of(lines: list[_WrappedLine], at: int) -> int:
    """Which line holds a character. The lines of one row of a table all have the row's start."""
    last = max(bisect_right(lines, at, key=lambda line: line.start) - 1, 0)
    first = bisect_left(lines, lines[last].start, key=lambda line: line.start) if lines else 0
    row = enumerate(lines[first : last + 1], first)
    return next((n for n, line in row if any(a <= at < b for a, b in line.pieces)), first)
