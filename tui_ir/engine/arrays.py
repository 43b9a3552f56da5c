"""The few array operations that the engine is made of. A set is a sorted array."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]

NOTHING: Array = np.empty(0, np.uint32)


def offsets_of(sizes: ArrayLike) -> Array:
    """Where lists of these sizes start when laid end to end, and where the last one ends."""
    return np.concatenate(([0], np.cumsum(sizes, dtype=np.int64)))


def ranges(starts: Array, sizes: Array) -> Array:
    """`start, start + 1, …` for `size` steps, for each pair in turn."""
    offsets = offsets_of(sizes)
    steps = np.repeat(starts - offsets[:-1], sizes)
    steps += np.arange(offsets[-1])
    return steps


def rows(values: Array, offsets: Array, chosen: Array) -> tuple[Array, Array]:
    """The `chosen` lists of those that `offsets` cuts `values` into, joined, and their sizes."""
    starts = offsets[chosen].astype(np.int64)
    sizes = offsets[chosen + 1] - starts
    return values.take(ranges(starts, sizes)), sizes


def blocks(offsets: Array, size: int) -> list[tuple[int, int]]:
    """Cut the lists that `offsets` describes into consecutive groups of about `size` items."""
    cuts = np.searchsorted(offsets, np.arange(size, int(offsets[-1]), size))
    return list(pairwise(sorted({0, *cuts.tolist(), len(offsets) - 1})))


def run_starts(ordered: Array) -> Array:
    """The index at which each run of equal values begins."""
    changes = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=changes[1:])
    return changes.nonzero()[0]


def count_runs(ordered: Array) -> tuple[Array, Array]:
    """The distinct values of a sorted array, and how often each occurs."""
    starts = run_starts(ordered)
    counts = np.empty_like(starts)
    counts[:-1], counts[-1:] = starts[1:], len(ordered)
    return ordered.take(starts), counts - starts


def add_up(tallies: Sequence[tuple[Array, Array]]) -> tuple[Array, Array]:
    """Merge `(sorted keys, amounts)` pairs, adding the amounts of equal keys."""
    tallies = [tally for tally in tallies if len(tally[0])]
    if len(tallies) < 2:
        return tallies[0] if tallies else (NOTHING, NOTHING)
    count, size = (
        sum(len(keys) for keys, _ in tallies),
        max(keys.item(-1) for keys, _ in tallies) + 1,
    )
    if count > 10_000 and size < 4 * count:
        # Keys that fill much of their range are sooner counted in a table than sorted.
        sums, is_key = np.zeros(size), np.zeros(size, bool)
        for keys, amounts in tallies:
            places = keys.astype(np.intp)
            np.add.at(sums, places, amounts.astype(np.float64, copy=False))
            is_key[places] = True
        return is_key.nonzero()[0].astype(keys.dtype), sums[is_key]
    keys = np.concatenate([keys for keys, _ in tallies])
    amounts = np.concatenate([amounts for _, amounts in tallies], dtype=np.float64)
    # The stable sort merges runs that are already in order instead of sorting them again.
    order = keys.argsort(kind="stable")
    keys = keys.take(order)
    starts = run_starts(keys)
    return keys.take(starts), np.add.reduceat(amounts.take(order), starts)


def narrowest(counts: Array) -> Array:
    """`counts` in the smallest type that holds them exactly."""
    if counts.dtype.kind == "f" and (counts % 1).any():
        return counts
    return counts.astype(np.min_scalar_type(int(counts.max(initial=0))))


def kth_largest(values: Array, k: int) -> float:
    values = values.copy()
    values.partition(len(values) - k)
    return values.item(-k)


def find(members: Array, wanted: Array) -> tuple[Array, Array]:
    """For each wanted value, its index in the set `members` and whether it is really there."""
    if not len(members):
        return np.zeros(len(wanted), np.intp), np.zeros(len(wanted), bool)
    # With unequal types NumPy would convert all of `members` first.
    wanted = wanted.astype(members.dtype, copy=False)
    places = members.searchsorted(wanted)
    return places, members.take(places, mode="clip") == wanted


def index_of(members: Array, value: int) -> int | None:
    place = int(members.searchsorted(members.dtype.type(value)))
    return place if place < len(members) and members[place] == value else None


def contains(members: Array, wanted: Array) -> Array:
    """Which of the `wanted` values are in the set `members`."""
    size = members.item(-1) + 2 if len(members) else 1
    # A binary search costs as much as marking 16 members in a table of flags, or wiping 1,000.
    if len(wanted) < 100 + len(members) // 16 + size // 1000:
        return find(members, wanted)[1]
    flags = np.zeros(size, bool)
    flags[members.astype(np.intp)] = True
    return flags.take(wanted, mode="clip")


def union(sets: Sequence[Array]) -> Array:
    sets = [members for members in sets if len(members)]
    if len(sets) < 2:
        return sets[0] if sets else NOTHING
    joined = np.concatenate(sets, dtype=np.uint32, casting="unsafe")
    if len(joined) > 10_000 and (top := int(joined.max())) < 4 * len(joined):
        flags = np.zeros(top + 1, bool)
        flags[joined] = True
        return flags.nonzero()[0].astype(np.uint32)
    joined.sort()
    return joined.take(run_starts(joined))
