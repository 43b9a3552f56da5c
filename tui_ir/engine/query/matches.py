"""Where a word, a pattern, a phrase or a NEAR occurs in one field of one segment."""

from collections import defaultdict
from dataclasses import dataclass
from functools import reduce

import numpy as np

from tui_ir.engine.analysis.words import parts_of
from tui_ir.engine.arrays import NOTHING, Array, contains, count_runs, union
from tui_ir.engine.index.positional_index import PositionalIndex
from tui_ir.engine.index.scope import FieldReader
from tui_ir.engine.query.bitmaps import BitmapMatches, bits_of, is_wide
from tui_ir.engine.query.expansion import Like, Slot
from tui_ir.engine.query.proximity import Link, Spans, chain, phrase, phrase_by_steps

MAX_EXPANSION = 200_000
_ADJACENT = Link(1, ordered=True)


class TooManyWords(Exception):
    """A slot stands for more than `MAX_EXPANSION` words."""


@dataclass(frozen=True)
class Shape:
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
    if (len(slots) == len(words) or not shape.links) and is_wide(slots, positional):
        bits = [_bits(slot, field) for run in shape.runs for slot in run]
        return BitmapMatches(bits, shape.links or [_ADJACENT] * (len(bits) - 1), positional)
    runs = [phrase(list(map(positional.positions_of, run)), positional) for run in words]
    runs = chain(runs, list(shape.links), positional) if shape.links else runs
    return ListMatches([run.starts for run in runs], runs, positional)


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
