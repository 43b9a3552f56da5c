"""Phrases and nearness, as operations on sorted arrays of positions."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tui_ir.engine.arrays import NOTHING, Array, find, ranges, union
from tui_ir.engine.index.positional_index import MAX_POSITIONS, Boundaries, PositionalIndex


class Spans(NamedTuple):
    """Stretches of `width` consecutive words."""

    starts: Array
    width: int = 1


class Link(NamedTuple):
    """How one operand must lie from the one before it."""

    distance: int | None
    """At most this many positions away or, if None, in the same sentence."""
    ordered: bool


def phrase_by_steps(steps: Mapping[tuple[int, int], Array], field: PositionalIndex) -> list[Spans]:
    """A phrase in which one word may stand for several slots, so that matches differ in width.

    `steps[i, j]` has the positions of the words that stand for the slots from `i` up to `j`.
    """
    starts_by_width: dict[int, dict[int, Array]] = defaultdict(dict)
    for (first, stop), positions in sorted(steps.items()):
        longer = {1: positions} if first == 0 else {}
        for width, starts in starts_by_width[first].items():
            longer[width + 1] = starts[find(positions, starts + width)[1]]
        reached = starts_by_width[stop]
        for width, starts in longer.items():
            reached[width] = union([reached.get(width, NOTHING), starts])
    complete = starts_by_width[max(steps)[1]]
    return [within_items(Spans(starts, width), field) for width, starts in complete.items()]


def within_items(spans: Spans, field: PositionalIndex) -> Spans:
    """Without the spans that run from one item of a list into the next."""
    starts, width = spans
    if field.items is None or width == 1:
        return spans
    is_within = field.items.unit_of(starts) == field.items.unit_of(starts + (width - 1))
    return Spans(starts[is_within], width)


def chain(operands: list[Spans], links: list[Link], field: PositionalIndex) -> list[Spans]:
    """Of each operand, the spans that take part in some complete, linked chain."""
    operands = list(operands)
    rarest = min(range(len(operands)), key=lambda n: len(operands[n].starts))
    for known, other, link, after, before in sweeps(links, rarest):
        operands[other] = _near(operands[other], operands[known], link, after, before, field)
    return operands


def sweeps(links: Sequence[Link], first: int) -> Iterator[tuple[int, int, Link, bool, bool]]:
    """An operand, a neighbour to narrow by it, their link, and if it may lie after and before.

    From the `first` operand to the end, back to the start, and out again: each sweep drops the
    spans with no partner on the side it comes from, and three leave none without one.
    """
    last = len(links)
    steps = [(n, n + 1) for n in range(first, last)]
    steps += [(n, n - 1) for n in range(last, 0, -1)]
    steps += [(n, n + 1) for n in range(last) if first]
    for known, other in steps:
        link = links[min(known, other)]
        after, before = other > known or not link.ordered, other < known or not link.ordered
        yield known, other, link, after, before


def _near(
    spans: Spans, anchors: Spans, link: Link, after: bool, before: bool, field: PositionalIndex
) -> Spans:
    """The `spans` that lie close enough after or before one of the `anchors`."""
    units = field.sentences if link.distance is None else field.texts
    reach = MAX_POSITIONS if link.distance is None else link.distance
    if 0 < len(spans.starts) < 3 * len(anchors.starts):
        return _beside_nearest(spans, anchors, reach, after, before, units)
    unit = units.unit_of(anchors.starts)
    starts = anchors.starts.astype(np.int64)
    kept = []
    if after:
        low = starts + anchors.width
        high = np.minimum(low + (reach - 1), units.starts.take(unit + 1) - 1)
        kept.append(_inside(spans.starts, low, high))
    if before:
        high = starts - spans.width
        low = np.maximum(high - (reach - 1), units.starts.take(unit))
        kept.append(_inside(spans.starts, low, high))
    return Spans(union(kept), spans.width)


def _beside_nearest(
    spans: Spans, anchors: Spans, reach: int, after: bool, before: bool, units: Boundaries
) -> Spans:
    """As `_near`, by asking each span for its nearest anchors, which pays when spans are few."""
    starts, kept = spans.starts, np.zeros(len(spans.starts), bool)
    place = anchors.starts.searchsorted(starts)
    sides = [(-1, anchors.width)] * after + [(1, spans.width)] * before
    for step, width in sides:
        nearest = place - 1 if step < 0 else place
        # Anchors that overlap a span do not count, and there can be `width` of them at most.
        for _attempt in range(width + (step > 0)):
            partners = anchors.starts.take(nearest, mode="clip")
            gaps = np.subtract(*(partners, starts)[::step], dtype=np.int64)
            if not (overlaps := gaps < width).any():
                break
            nearest = nearest + step * overlaps
        close = ((gaps >= width) & (gaps < width + reach) & ~kept).nonzero()[0]
        kept[close] = units.unit_of(starts.take(close)) == units.unit_of(partners.take(close))
    return Spans(starts[kept], spans.width)


def _inside(positions: Array, low: Array, high: Array) -> Array:
    """The positions within any of the windows `low..high`, whose ends never fall."""
    first = positions.searchsorted(low.astype(np.uint32))
    stop = positions.searchsorted(np.maximum(high + 1, 0).astype(np.uint32))
    # Overlapping windows must not report a position twice.
    first[1:] = np.maximum(first[1:], stop[:-1])
    return positions.take(ranges(first, np.maximum(stop - first, 0)))
