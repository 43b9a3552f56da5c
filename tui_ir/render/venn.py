"""Up to three sets of documents as overlapping circles, with the count of each region."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len
from rich.style import Style

from tui_ir.engine.arrays import Array
from tui_ir.engine.query import AllOf, Clause, HasTerm, NoneOf
from tui_ir.i18n import _
from tui_ir.render.numbers import whole
from tui_ir.render.palette import FAINT, STRONG
from tui_ir.render.sketch import Sketch
from tui_ir.render.table import Column, Table
from tui_ir.render.text import Line, centred, clip, plain, span

MOST_SETS = 3
# By the number of sets: the circles' centres and their two radii, as shares of the frame.
_CIRCLES = {
    1: ([(0.5, 0.5)], (0.27, 0.48)),
    2: ([(0.37, 0.5), (0.63, 0.5)], (0.28, 0.48)),
    3: ([(0.39, 0.36), (0.61, 0.36), (0.5, 0.64)], (0.26, 0.35)),
}
_LEAST_WIDTH, _LEAST_HEIGHT, _MOST_HEIGHT, _MOST_NAMED = 30, 7, 26, 8
_SHADE = "░", None


class Circle(NamedTuple):
    """A named set of documents."""

    name: str
    docs: Array
    style: Style


class Venn:
    """Some sets among `size` documents. A region's number has a bit for each set that it is in."""

    def __init__(self, circles: Sequence[Circle], size: int, name_of: Callable[[int], str]) -> None:
        self.circles, self._name_of = circles, name_of
        self.region_of = np.zeros(size, np.uint8)
        for bit, circle in enumerate(circles):
            self.region_of[circle.docs] |= 1 << bit
        self.counts = np.bincount(self.region_of, minlength=1 << len(circles))

    def inside(self, circle: int) -> Array:
        """Whether each region lies in that circle."""
        return np.arange(len(self.counts)) >> circle & 1 == 1

    def table(self, shaded: Array | None = None) -> Table:
        """A row for each region, or for each that is `shaded`."""
        columns = [Column(circle.name, text=True) for circle in self.circles]
        rows = [
            [*(_("yes") if region >> bit & 1 else _("no") for bit in range(len(columns))), count]
            for region, count in reversed(list(enumerate(self.counts.tolist())))
            if shaded is None or shaded[region]
        ]
        return Table([*columns, Column(_("documents"))], rows)

    def lines(self, shaded: Array | None, width: int, height: int) -> list[Line]:
        """`shaded` has a flag for each region."""
        if width < _LEAST_WIDTH or height < _LEAST_HEIGHT:
            return self.table(shaded).lines(width)
        height = min(height, _MOST_HEIGHT)
        sketch = Sketch(min(width, 6 * height), height)
        # The two halves of a character are square dots.
        across = (np.arange(sketch.width) + 0.5) / sketch.width
        down = (np.arange(2 * height)[:, None] + 0.5) / (2 * height)
        centres, (wide, tall) = _CIRCLES[len(self.circles)]
        discs = [np.hypot((across - x) / wide, (down - y) / tall) <= 1 for x, y in centres]
        regions = np.sum([disc[::2] << bit for bit, disc in enumerate(discs)], axis=0)
        for disc, circle in zip(discs, self.circles, strict=True):
            rim = disc & ~_eroded(disc)
            halves = rim[::2] + 2 * rim[1::2]
            for y, x in np.argwhere(halves).tolist():
                sketch.write(x, y, " ▀▄█"[halves[y, x]], circle.style + STRONG)
        self._name_circles(sketch)
        for region in range(len(self.counts)):
            room = regions == region
            room[tuple(np.array(list(sketch.cells)).T[::-1])] = False
            if is_shaded := shaded is not None and bool(shaded[region]):
                sketch.cells |= {(x, y): _SHADE for y, x in np.argwhere(room).tolist()}
            self._count(sketch, region, room, STRONG if is_shaded or shaded is None else FAINT)
        return centred(sketch.lines(), width)

    def _name_circles(self, sketch: Sketch) -> None:
        """Each name stands outside its circle, in the corner nearest to it."""
        rows = 0, 0, sketch.height - 1
        rooms = [max(k for k in range(sketch.width) if sketch.is_free(0, y, k)) - 1 for y in rows]
        for n, (circle, y, room) in enumerate(zip(self.circles, rows, rooms, strict=False)):
            size = f" ({whole(len(circle.docs))})"
            name = plain(clip(span(circle.name), max(room - len(size), 4))) + size
            x = sketch.width - room if n else room - cell_len(name)
            x = min(max(x, 0), sketch.width - cell_len(name))
            sketch.write(x, y, name, circle.style + STRONG)

    def _count(self, sketch: Sketch, region: int, room: Array, style: Style) -> None:
        """Write a region's count, and its documents too if they fit, in the middle of its room."""
        count = int(self.counts[region])
        texts = [whole(count) if region else _("{n:,} outside", n=count)]
        if region and 0 < count <= _MOST_NAMED:
            names = map(self._name_of, np.flatnonzero(self.region_of == region).tolist())
            texts.append("{" + " ".join(names) + "}")
        for shown in texts, texts[:1]:
            size = len(shown), min(max(map(cell_len, shown)) + 2, sketch.width)
            windows = np.lib.stride_tricks.sliding_window_view(room, size)
            if len(spots := np.argwhere(windows.all(axis=(2, 3)))):
                break
        else:
            size, spots = (1, 1), np.argwhere(room)
        if len(spots):
            aim = np.median(spots, axis=0) if region else (sketch.height, 0)
            y, x = spots[(abs(spots - aim) @ (2, 1)).argmin()].tolist()
            for n, text in enumerate(shown):
                left = x + (size[1] - cell_len(text) - 2) // 2
                sketch.write(left, y + n, f" {text} ", FAINT if n else style)


def _eroded(disc: Array) -> Array:
    """The dots whose four neighbours are in the disc too."""
    around = np.pad(disc, 1)
    return around[2:, 1:-1] & around[:-2, 1:-1] & around[1:-1, 2:] & around[1:-1, :-2]


def operands_of(clause: Clause) -> dict[str, Clause]:
    """The different words, phrases and filters that a Boolean query combines, by label."""
    return {leaf.label: leaf for _depth, leaf in clause.walk() if not leaf.children}


def query_in_words(clause: Clause) -> str:
    """A Boolean query with words in place of their stems."""
    if not clause.children:
        return clause.term.shown_word() if isinstance(clause, HasTerm) else clause.label
    parts = [
        f"({query_in_words(c)})" if c.children[1:] else query_in_words(c) for c in clause.children
    ]
    return f"NOT {parts[0]}" if isinstance(clause, NoneOf) else f" {clause.label} ".join(parts)


class QueryVenn(Venn):
    """A circle for each operand of a Boolean query."""

    def __init__(
        self,
        clause: Clause,
        size: int,
        name_of: Callable[[int], str],
        style_of: Callable[[str], Style],
    ) -> None:
        operands = operands_of(clause)
        self._labels = list(operands)
        circles = [Circle(query_in_words(c), c.docs, style_of(c.label)) for c in operands.values()]
        super().__init__(circles, size, name_of)

    def satisfying(self, clause: Clause) -> Array:
        """Whether each region satisfies the query, or a part of it."""
        if not clause.children:
            return self.inside(self._labels.index(clause.label))
        parts = np.array(list(map(self.satisfying, clause.children)))
        if isinstance(clause, NoneOf):
            return ~parts[0]
        return np.array(parts.all(axis=0) if isinstance(clause, AllOf) else parts.any(axis=0))
