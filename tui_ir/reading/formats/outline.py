"""Finds headings and tables again in a text whose spacing has been tidied since they were met."""

import numpy as np

from tui_ir.engine.arrays import Array
from tui_ir.engine.index import Region

# Two of Unicode's noncharacters, which no text holds.
OPENING, CLOSING = "\ufdd8", "\ufdd9"
# No space comes after U+3000, so the last entry stands for all later characters.
_IS_VISIBLE = np.array([not chr(code).isspace() for code in range(0x3002)])


def unmarked(text: str) -> str:
    return text.replace(OPENING, "").replace(CLOSING, "")


def regions_in(text: str, marked: str, outline: list[tuple[str, str]]) -> list[Region]:
    """The regions of `text`, which differs from the `marked` one in marks and spacing alone.

    `outline` has the kind and the anchor of each region, in the order of their opening marks.
    """
    if not outline:
        return []
    # A mark is placed by how many visible characters come before it.
    codes = _codes(marked)
    codes = codes[_IS_VISIBLE.take(codes, mode="clip")]
    (marks,) = ((codes == ord(OPENING)) | (codes == ord(CLOSING))).nonzero()
    counts, opens = marks - np.arange(len(marks)), codes[marks] == ord(OPENING)
    (offsets,) = _IS_VISIBLE.take(_codes(text + "."), mode="clip").nonzero()
    if not len(outline) == opens.sum() == len(marks) / 2 or counts[-1] >= len(offsets):
        return []  # The file holds marks of its own.
    # Among the marks of one depth, each opening is followed by its own closing.
    depths = np.where(opens, 1, -1).cumsum() - opens
    pairs = depths.argsort(kind="stable").reshape(-1, 2)
    first, last = counts[pairs[pairs[:, 0].argsort()]].T
    starts = offsets[first]
    ends = np.where(last > first, offsets[last - 1] + 1, starts)
    return [
        Region(start, end, kind, anchor)
        for start, end, (kind, anchor) in zip(starts.tolist(), ends.tolist(), outline, strict=True)
        # An empty cell still holds its column's place.
        if end > start or kind == "cell"
    ]


def _codes(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
