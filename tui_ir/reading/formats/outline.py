"""Finds headings and tables again in a text whose spacing has been tidied since they were met."""

import re

import numpy as np

from tui_ir.engine.index import Region

# A region's number between two of Unicode's noncharacters, which no text holds.
_MARK = re.compile("\ufdd8([0-9]{1,9})\ufdd9")
_SPACES = [code for code in range(0x3001) if chr(code).isspace()]


def unmarked(text: str) -> str:
    return _MARK.sub("", text)


class Outline:
    """The regions of one text. A reader puts marks around each as it takes the text out."""

    def __init__(self) -> None:
        self._met: list[tuple[str, str]] = []

    def marks(self, kind: str, anchor: str = "") -> tuple[str, str]:
        """What to put before and after a new region. Regions are met in order, the outer first."""
        self._met.append((kind, anchor))
        mark = f"\ufdd8{len(self._met) - 1}\ufdd9"
        return mark, mark

    def regions(self, marked: str, text: str) -> list[Region]:
        """The regions in `text`, which differs from the `marked` one in marks and spacing alone."""
        if not self._met:
            return []
        # A mark is placed by how many characters other than spaces come before it.
        edges: dict[int, list[int]] = {}
        pieces, count = _MARK.split(marked), 0
        for piece, number in zip(pieces[::2], pieces[1::2], strict=False):
            count += sum(map(len, piece.split()))
            edges.setdefault(int(number), []).append(count)
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
        offsets = np.append(np.isin(codes, _SPACES, invert=True).nonzero()[0], len(text))
        regions = []
        for number, (kind, anchor) in enumerate(self._met):
            if len(own := edges.get(number, [])) == 2 and own[1] < len(offsets):
                start = int(offsets[own[0]])
                end = int(offsets[own[1] - 1]) + 1 if own[1] > own[0] else start
                # An empty cell still holds its column's place.
                if end > start or kind == "cell":
                    regions.append(Region(start, end, kind, anchor))
        return regions
