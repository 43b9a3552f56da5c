"""Where a word, a pattern, a phrase or a NEAR occurs in one field of one segment."""

from collections import defaultdict
from functools import reduce
from typing import NamedTuple

import numpy as np

from tui_ir.engine.analysis.words import parts_of
from tui_ir.engine.arrays import NOTHING, Array, contains, count_runs, find, union
from tui_ir.engine.index.positional_index import PositionalIndex
from tui_ir.engine.index.scope import FieldReader
from tui_ir.engine.query.bitmaps import (
    BitmapMatches,
    are_set,
    bits_of,
    is_wide,
    positions_in_blocks,
)
from tui_ir.engine.query.expansion import Like, Slot
from tui_ir.engine.query.proximity import Link, Spans, chain, phrase_by_steps, within_items

MAX_EXPANSION = 200_000


class TooManyWords(Exception):
    """A slot stands for more than `MAX_EXPANSION` words."""


class Shape(NamedTuple):
    """How a term's words lie in a text: runs of adjacent slots, with a link between runs."""

    runs: tuple[tuple[Slot, ...], ...]
    links: tuple[Link, ...] = ()

    @property
    def needs_positions(self) -> bool:
        return len(self.runs) > 1 or len(self.runs[0]) > 1


class ListMatches:
    """The matches of a shape in one field, as sorted lists of positions."""

    def __init__(self, starts: list[Array], spans: list[Spans], field: PositionalIndex) -> None:
        """`starts` has a list for each run of the shape, and `spans` is all that they cover."""
        self._starts, self._spans, self._field = starts, spans, field
        self.nbytes = sum([own.starts.nbytes for own in spans])

    def per_document(self) -> tuple[Array, Array]:
        """The documents that have a match, and how many."""
        per_run = [count_runs(self._field.documents.unit_of(starts)) for starts in self._starts]
        # Each run is in the same documents; the scarcest says how many matches there are.
        counts = reduce(np.minimum, [counts for _units, counts in per_run])
        return self._field.docs_of(per_run[0][0]), counts

    def between(self, start: int, stop: int) -> Array:
        """The positions that the matches cover from `start` up to `stop`."""
        bounds = np.array([start, stop], np.uint32)
        return union(
            [
                starts[slice(*starts.searchsorted(bounds))] + offset
                for starts, width in self._spans
                for offset in range(width)
            ]
        )


def matches_of(shape: Shape, field: FieldReader) -> ListMatches | BitmapMatches:
    return field.cache.get((shape, field.words_key, field.field), _match, shape, field)


def words_in(slot: Slot, field: FieldReader) -> Array:
    """The words of the field that a slot stands for."""
    words = field.cache.get((slot, field.words_key), slot.select, field)
    if len(words) > 1:
        words = words[field.positional.counts(words) > 0]
    if len(words) > MAX_EXPANSION:
        raise TooManyWords(slot)
    return words


def _match(shape: Shape, field: FieldReader) -> ListMatches | BitmapMatches:
    positional = field.positional
    if shape.needs_positions and not field.field.positions:
        return ListMatches([NOTHING], [], positional)
    words = [[words_in(slot, field) for slot in run] for run in shape.runs]
    if not shape.links and (steps := _compounds(shape.runs[0], words[0], field)):
        steps |= {(n, n + 1): own for n, own in enumerate(words[0])}
        lists = {step: positional.positions_of(np.array(own)) for step, own in steps.items()}
        spans = phrase_by_steps(lists, positional)
        return ListMatches([union([own.starts for own in spans])], spans, positional)
    slots = [slot for run in words for slot in run]
    if len(slots) == len(words):
        searches = min(map(positional.total, slots)) * max(len(shape.links), 1)
        if is_wide(slots, searches, positional):
            bits = [_bits(slot, field) for (slot,) in shape.runs]
            return BitmapMatches(bits, shape.links, positional)
    runs = [_phrase(run, own, field) for run, own in zip(shape.runs, words, strict=True)]
    runs = chain(runs, list(shape.links), positional) if shape.links else runs
    return ListMatches([run.starts for run in runs], runs, positional)


def _phrase(run: tuple[Slot, ...], words: list[Array], field: FieldReader) -> Spans:
    """Where the `words` of each slot stand straight after those of the slot before."""
    positional = field.positional
    if len(run) == 1:
        return Spans(positional.positions_of(words[0]))
    # Starting from the rarest slot keeps every later step as small as it can be.
    (count, rarest), *others = sorted([(positional.total(own), n) for n, own in enumerate(words)])

    def starts_among(positions: Array) -> Array:
        starts = positions - rarest
        # A start before the field's has wrapped round, and so is dropped too.
        starts = starts[starts <= positional.documents.starts.item(-1) - len(run)]
        for _count, n in others:
            if not len(starts):
                break
            if is_wide([words[n]], count, positional):
                starts = starts[are_set(_bits(run[n], field), starts + n)]
            else:
                starts = starts[find(positional.positions_of(words[n]), starts + n)[1]]
        return starts

    if is_wide([words[rarest]], count, positional):
        blocks = positions_in_blocks(words[rarest], positional)
        starts = np.concatenate([NOTHING, *map(starts_among, blocks)])
        starts.sort()
    else:
        starts = starts_among(positional.positions_of(words[rarest]))
    return within_items(Spans(starts, len(run)), positional)


def _bits(slot: Slot, field: FieldReader) -> Array:
    key = (slot, field.words_key, field.field.name)
    return field.cache.get(key, lambda: bits_of(words_in(slot, field), field.positional))


def _compounds(
    run: tuple[Slot, ...], words: list[Array], field: FieldReader
) -> dict[tuple[int, int], Array]:
    """For each stretch `run[i:j]` of a phrase, the compounds that have it as consecutive parts.

    `loadUserProfile` stands at one position, and yet it holds the phrase "user profile".
    """
    compounds = field.lexicon.compounds
    found: dict[tuple[int, int], list[int]] = defaultdict(list)
    for first in range(len(run) - 1 if len(compounds) else 0):
        if not isinstance(run[first], Like):
            continue
        shared = words[first][contains(compounds, words[first])]
        for word in shared[contains(words[first + 1], shared)].tolist() if len(shared) else ():
            parts = parts_of(field.reader.segment.words[word])
            for start in range(len(parts)):
                for stop, (part, slot) in enumerate(zip(parts[start:], run[first:], strict=False)):
                    if not (isinstance(slot, Like) and slot.accepts(part, field)):
                        break
                    if stop:
                        found[first, first + stop + 1].append(word)
    return {step: np.unique(own) for step, own in found.items()}
