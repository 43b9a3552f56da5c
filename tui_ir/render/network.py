"""A small graph of links as boxes and arrows, with each page's rank and what each link carries."""

import heapq
import random
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations, product
from math import ceil
from pathlib import PurePosixPath

from rich.cells import cell_len

from tui_ir.engine.arrays import Array
from tui_ir.plumbing.wording import short_name
from tui_ir.render.bars import bar
from tui_ir.render.numbers import decimal
from tui_ir.render.palette import RULE, STRONG, ink
from tui_ir.render.sketch import HEADINGS, Sketch, Spot
from tui_ir.render.text import Line, centred, plain

PageLink = tuple[int, int]
"""The page that links, and the page that is linked."""

MOST_PAGES, MOST_LINKS = 12, 24
_BOX_HEIGHT, _WIDEST_BOX, _WIDEST, _TALLEST = 3, 14, 110, 21
# What an arrow pays, in cells of length, to turn, to cross another, and to run alongside anything.
_TURN, _CROSSING, _CROWDING = 4, 12, 1.5
_SHUFFLES = 12


def network_lines(
    names: Sequence[str],
    links: Sequence[PageLink],
    ranks: Array,
    carried: dict[PageLink, float],
    top: float,
    width: int,
    height: int,
) -> list[Line]:
    """Nothing if there is too little room. A rank of `top` fills its bar.

    If some links have something `carried`, they say how much, and the other links are faint.
    """
    size = min(width, _WIDEST), min(height, _TALLEST)
    if not (layout := _layout(len(names), tuple(links), *size)):
        return []
    box, corners, paths = layout
    sketch = Sketch(*size)
    for page, ((x, y), name) in enumerate(zip(corners, _brief(names), strict=True)):
        style, loop = ink(page).style, "↺" * ((page, page) in links)
        name, rank = short_name(name, box - 2 - len(loop)) + loop, decimal(ranks[page])
        sketch.write(x, y, "╔" + "═" * (box - 2) + "╗", style)
        sketch.write(x + (box - cell_len(name)) // 2, y, name, style + STRONG)
        sketch.write(x, y + 1, "║" + " " * (box - 2) + "║", style)
        sketch.write(x + 1, y + 1, rank, STRONG)
        length = plain(bar(ranks[page], top, box - 3 - len(rank)))
        sketch.write(
            x + 2 + len(rank), y + 1, length.replace("━", "█").replace("╸", "▌"), style + STRONG
        )
        sketch.write(x, y + 2, "╚" + "═" * (box - 2) + "╝", style)
    for link, path in sorted(paths.items(), key=lambda entry: entry[0] in carried):
        style = ink(link[0]).style if link in carried or not carried else RULE
        sketch.stroke(path, style)
        (x, y), (end_x, end_y) = path[-2:]
        sketch.write(x, y, "▶◀▼▲"[HEADINGS.index((end_x - x, end_y - y))], style)
    for link, path in paths.items():
        if link in carried:
            _label(sketch, path, decimal(carried[link]), link[0], list(paths.values()))
    return centred(sketch.lines(), width)


def _brief(names: Sequence[str]) -> list[str]:
    """Names without the first one's folder, or an extension that all of them have."""
    paths = list(map(PurePosixPath, names))
    if len({path.suffix for path in paths}) == 1:
        names = [name.removesuffix(paths[0].suffix) for name in names]
    return [name.removeprefix(f"{paths[0].parent}/") for name in names]


def _label(sketch: Sketch, path: list[Spot], text: str, page: int, paths: list[list[Spot]]) -> None:
    """Write on a level stretch of an arrow, or else across it, as near its middle as is free."""
    others = {spot for other in paths if other is not path for spot in other}
    shaft, size = set(path[1:-2]) - others, len(text)
    places = []
    for (n, (x, y)), shift in product(enumerate(path[1:-1]), range(-size, 2)):
        cells = [(x + shift + k, y) for k in range(size)]
        if all(cell in shaft or sketch.is_free(*cell) for cell in cells):
            touches = sum(
                sketch.cells.get((end, y), " ")[0].isdigit()
                for end in (x + shift - 1, x + shift + size)
            )
            on_shaft = sum(cell in shaft for cell in cells)
            places.append(
                (touches, -on_shaft, abs(n + 2 - len(path) / 2), abs(shift + 2), cells[0])
            )
    if places:
        sketch.write(*min(places)[-1], text, ink(page).style + STRONG)


@lru_cache(maxsize=8)
def _layout(
    count: int, links: tuple[PageLink, ...], width: int, height: int
) -> tuple[int, list[Spot], dict[PageLink, list[Spot]]] | None:
    """The width of a box, the corner of each, and each arrow's way from box to box."""
    rows = min(1 if count < 3 else 2 if count < 7 else 3, (height + 1) // (_BOX_HEIGHT + 1))
    columns = max(ceil(count / max(rows, 1)), 2)
    box = min(_WIDEST_BOX, (width + 7) // columns - 7)
    if not rows or box < 9:
        return None
    pitch = min((width - box) // (columns - 1), 3 * box)
    left, spare = (width - box - pitch * (columns - 1)) // 2, height - _BOX_HEIGHT
    tops = [spare // 2] if rows == 1 else [spare * row // (rows - 1) for row in range(rows)]
    arrows = [(source, target) for source, target in links if source != target]
    slots = _arranged(arrows, list(product(range(columns), range(rows))))[:count]
    corners = [(left + pitch * column, tops[row]) for column, row in slots]
    boxes = {
        (x + across, y + down)
        for x, y in corners
        for across, down in product(range(box), range(_BOX_HEIGHT))
    }
    router, paths = _Router(boxes, width, height), {}
    for source, target in sorted(arrows, key=lambda link: _apart(*(slots[n] for n in link))):
        if not (path := router.route(_doors(corners[source], box), _doors(corners[target], box))):
            return None
        paths[source, target] = path
    return box, corners, paths


def _apart(one: Spot, other: Spot) -> int:
    return (one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2


def _arranged(links: list[PageLink], slots: list[Spot]) -> list[Spot]:
    """The slots in an order that keeps linked pages near: swaps from several starts, the best."""

    def length(order: list[Spot]) -> int:
        return sum(_apart(order[source], order[target]) for source, target in links)

    chance, orders = random.Random(0), []
    for start in range(_SHUFFLES):
        order, best = chance.sample(slots, len(slots)) if start else slots, None
        while order is not best:
            best = order
            for a, b in combinations(range(len(slots)), 2):
                swapped = order.copy()
                swapped[a], swapped[b] = order[b], order[a]
                order = min(order, swapped, key=length)
        orders.append(order)
    return min(orders, key=length)


def _doors(corner: Spot, box: int) -> dict[Spot, float]:
    """Where an arrow may meet a box, each with a cost that favours the middle of a side."""
    x, y = corner
    level = {(x + n, y + edge): abs(n - box / 2) / 4 for n in range(1, box - 1) for edge in (0, 2)}
    return level | {(x + edge, y + n): 2.0 * abs(n - 1) for n in range(3) for edge in (0, box - 1)}


class _Router:
    """Finds each arrow's cheapest way around the boxes and across the arrows before it."""

    def __init__(self, boxes: set[Spot], width: int, height: int) -> None:
        self._free = set(product(range(width), range(height))) - boxes
        self._crowded = {(x + n, y) for x, y in boxes for n in (-1, 1)}
        self._crowded |= {(x, y + n) for x, y in boxes for n in (-1, 1)}
        self._crossable: dict[Spot, bool] = {}
        """The straight cells of arrows, and whether each is level."""

    def route(self, starts: dict[Spot, float], ends: dict[Spot, float]) -> list[Spot]:
        """By A* search. The way begins and ends on a box, and is empty if there is none."""
        (left, top), (right, bottom) = min(ends), max(ends)
        queue = [(0.0, cost, [spot], way) for spot, cost in starts.items() for way in HEADINGS]
        seen = set()
        while queue:
            _hope, cost, path, heading = heapq.heappop(queue)
            if path[-1] in ends:
                self._occupy(path)
                return path
            x, y = spot = path[-1][0] + heading[0], path[-1][1] + heading[1]
            if (spot, heading) in seen:
                continue
            seen.add((spot, heading))
            cost += 1 + abs(heading[1]) + _CROWDING * (spot in self._crowded)
            # An arrow's head needs a cell of its own, with a straight shaft behind it.
            if spot in ends and len(path) > 2 and path[-1] in self._free:
                if (path[-1][0] - path[-2][0], path[-1][1] - path[-2][1]) == heading:
                    heapq.heappush(queue, (cost + ends[spot], cost, [*path, spot], heading))
                seen.discard((spot, heading))
                continue
            if spot in self._free:
                ways = [heading, heading[::-1], (-heading[1], -heading[0])]
            elif self._crossable.get(spot) == bool(heading[1]):
                ways, cost = [heading], cost + _CROSSING
            else:
                continue
            rest = max(left - x, x - right, 0) + 2 * max(top - y, y - bottom, 0)
            for way in ways:
                paid = cost + _TURN * (way != heading)
                heapq.heappush(queue, (paid + rest, paid, [*path, spot], way))
        return []

    def _occupy(self, path: list[Spot]) -> None:
        for before, (x, y), after in zip(path, path[1:-1], path[2:], strict=False):
            is_straight = before[0] == after[0] or before[1] == after[1]
            self._crossable.pop((x, y), None)
            if is_straight and (x, y) in self._free and after != path[-1]:
                self._crossable[x, y] = before[1] == after[1]
            self._free.discard((x, y))
            self._crowded |= {(x + n, y) for n in (-3, -2, -1, 1, 2, 3)}
