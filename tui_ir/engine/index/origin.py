"""Where a document stands in its file, and how its text is laid out."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tui_ir.engine.analysis.words import whole, words_of

HEADINGS = "headings"
"""The field that the index makes of the headings and defined terms of a document's text."""
_HEADING_KINDS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6", "term"))


class Region(NamedTuple):
    """Some characters of a document's `text`, and what they are in its file."""

    start: int
    end: int
    kind: str
    """`h1` to `h6`, a defined `term`, `code`, `table`, `row`, `cell`, `page` or a bare `anchor`."""
    anchor: str = ""
    """What follows `#` in a link to it."""

    @property
    def is_heading(self) -> bool:
        return self.kind in _HEADING_KINDS


class Origin(NamedTuple):
    """What is stored beside a document to lead back to its file. No fingerprint depends on it."""

    file: str = ""
    """The path from the index's `root`."""
    line: int | None = None
    """The line on which a record begins."""
    lines: Sequence[tuple[int, int]] = ()
    """If `text` is the file as written: where each unbroken stretch starts, and on which line."""
    regions: Sequence[Region] = ()
    """In order of their starts, the outer first."""
    written_title: str | None = None
    """The title as the file has it, if the document was given another."""

    def line_at(self, text: str, offset: int) -> int | None:
        """The file's line that holds this character of the text."""
        if not self.lines:
            return self.line
        start, line = self.lines[bisect_right(self.lines, offset, key=lambda own: own[0]) - 1]
        return line + text.count("\n", start, offset)

    def anchor_at(self, offset: int) -> str:
        """The last anchor up to this character."""
        return next((r.anchor for r in self._up_to(offset) if r.anchor), "")

    def heading_at(self, offset: int) -> Region | None:
        return next((region for region in self._up_to(offset) if region.is_heading), None)

    def _up_to(self, offset: int) -> Iterator[Region]:
        count = bisect_right(self.regions, offset, key=lambda region: region.start)
        return map(self.regions.__getitem__, reversed(range(count)))

    def headings(self, text: str) -> list[tuple[str, Region]]:
        """The items of the field `headings`: each heading, and its anchor if that says more."""
        items = []
        for region in self.regions:
            if region.is_heading:
                items.append((heading := text[region.start : region.end], region))
                if region.anchor and words_of(region.anchor) != words_of(heading):
                    items.append((region.anchor, region))
        return items

    def cut(self, text: str, pieces: Iterable[str]) -> Iterator["Origin"]:
        """The origin of each of these successive pieces of the text, as a document of its own."""
        text, jumps = whole(text), list(self.lines)
        start = end = first = 0
        anchor, line = "", 0
        for piece in map(whole, pieces):
            counted, start = start, text.index(piece, end)
            end = start + len(piece)
            while jumps and jumps[0][0] <= start:
                counted, line = jumps.pop(0)
            line += text.count("\n", counted, start)
            regions = [Region(0, 0, "anchor", anchor)] if anchor else []
            stop = bisect_right(self.regions, end - 1, key=lambda region: region.start)
            for own in self.regions[first:stop]:
                regions.append(
                    own._replace(start=max(own.start - start, 0), end=min(own.end, end) - start)
                )
                anchor = own.anchor or anchor
            first = stop
            yield self._replace(lines=[(0, line)] if self.lines else (), regions=regions)
