"""Makes a dictionary of many strings, comparing few of them in Python."""

from operator import ne

import numpy as np

from tui_ir.engine.analysis.bulk import eight_bytes
from tui_ir.engine.arrays import Array, offsets_of
from tui_ir.engine.index.storage import Tree
from tui_ir.engine.index.strings import Dictionary, Strings


def dictionary_of(strings: list[str]) -> tuple[Tree, Array]:
    """The `Dictionary` of the distinct strings, and each string's place in it."""
    unsorted = Strings.pack(strings)
    data, offsets = unsorted["bytes"].tobytes() + bytes(8), unsorted["offsets"]
    sizes = np.diff(offsets) - 1
    # UTF-8 sorts as its characters do, so the first bytes, as a number, settle most of the order.
    prefixes = eight_bytes(data, offsets[:-1], sizes).byteswap()
    order = prefixes.argsort()
    ordered = prefixes[order]
    is_new = np.ones(len(order) + 1, bool)
    is_new[1:-1] = ordered[1:] != ordered[:-1]

    tied = (~(is_new[:-1] & is_new[1:]) & (sizes[order] >= 8)).nonzero()[0]
    order[tied] = numbers = sorted(order[tied].tolist(), key=strings.__getitem__)
    spelled = list(map(strings.__getitem__, numbers))
    is_new[tied[1:]] = list(map(ne, spelled[1:], spelled))

    places = np.empty_like(order)
    places[order] = is_new[:-1].cumsum() - 1
    return Dictionary(unsorted | {"prefixes": prefixes}).select(order[is_new[:-1]]), places


def union_of(dictionaries: list[Dictionary]) -> tuple[Tree, list[Array]]:
    """One dictionary of them all, and for each the places of its entries in that one."""
    union, places = dictionary_of([entry for own in dictionaries for entry in own.tolist()])
    return union, np.split(places, offsets_of(list(map(len, dictionaries)))[1:-1])
