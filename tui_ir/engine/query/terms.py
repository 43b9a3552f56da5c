"""A term is whatever a model scores as one: a word, and equally a pattern or a phrase."""

from collections import Counter
from dataclasses import dataclass
from functools import reduce

import numpy as np

from tui_ir.engine.analysis.analyzer import STOPPED
from tui_ir.engine.arrays import NOTHING, Array, add_up, count_runs, union
from tui_ir.engine.index.inverted_index import Postings
from tui_ir.engine.index.scope import Scope, Site
from tui_ir.engine.index.text_field import TextField
from tui_ir.engine.query.expansion import Like, Slot, Stem
from tui_ir.engine.query.marks import Marks, bits_of, is_wide
from tui_ir.engine.query.proximity import Link, Spans, chain, phrase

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

    def locate(self, site: Site) -> "Located | Marks":
        field = site.field
        if self.needs_positions and not site.positions:
            return Located([], field)
        words = [[select(slot, site) for slot in run] for run in self.runs]
        slots = [slot for run in words for slot in run]
        if (len(slots) == len(words) or not self.links) and is_wide(slots, field):
            bits = [_bits(slot, site) for run in self.runs for slot in run]
            return Marks(bits, self.links or [_ADJACENT] * (len(bits) - 1), field)
        runs = [phrase(list(map(field.positions_of, run))) for run in words]
        return Located(chain(runs, list(self.links), field) if self.links else runs, field)


class Located:
    """Where each run of a shape occurs in one site."""

    def __init__(self, runs: list[Spans], field: TextField) -> None:
        self._runs, self._units = runs or [Spans(NOTHING)], field.documents
        self.nbytes = sum([spans.starts.nbytes for spans in runs])

    def per_document(self) -> tuple[Array, Array]:
        """The documents that it occurs in, and how often."""
        per_run = [count_runs(self._units.unit_of(spans.starts)) for spans in self._runs]
        # Each run is in the same documents; the scarcest says how many matches there are.
        return per_run[0][0], reduce(np.minimum, [counts for _documents, counts in per_run])

    def between(self, start: int, stop: int) -> Array:
        """The positions that it covers from `start` up to `stop`."""
        bounds = np.array([start, stop], np.uint32)
        return union(
            [
                starts[slice(*starts.searchsorted(bounds))] + offset
                for starts, width in self._runs
                for offset in range(width)
            ]
        )


def select(slot: Slot, site: Site) -> Array:
    lexicon = site.lexicon
    key = (slot, lexicon.segment.name, lexicon.analyzer.key)
    words = site.cache.get(key, slot.select, lexicon)
    if len(words) > 1:
        words = words[site.field.counts(words) > 0]
    if len(words) > MAX_EXPANSION:
        raise TooManyWords(slot)
    return words


def _bits(slot: Slot, site: Site) -> Array:
    return site.cache.get((slot, site.key), lambda: bits_of(select(slot, site), site.field))


def locate(shape: Shape, site: Site) -> Located | Marks:
    return site.cache.get((shape, site.key), shape.locate, site)


class Term:
    __slots__ = ("_shape", "df", "documents", "key", "label", "nbytes", "scope", "tf")

    def __init__(
        self, label: str, scope: Scope, identity: str, shape: Shape | str, postings: Postings
    ) -> None:
        """`shape` may be just the word that was typed."""
        self.label = scope.label + label
        self.scope = scope
        self.key = f"{scope.key} {scope.label} {identity}"
        self._shape = shape
        self.documents, self.tf = documents, tf = postings
        self.df = len(documents)
        self.nbytes = documents.nbytes + tf.nbytes if tf.base is None else 0

    @property
    def shape(self) -> Shape:
        return Shape(((Like(self._shape),),)) if isinstance(self._shape, str) else self._shape

    def places(self, document: int) -> dict[str, list[int]]:
        """For each field, which of the document's words (0, 1, 2 …) the term covers."""
        part, local = self.scope.index.locate(document)
        places: dict[str, list[int]] = {}
        for site in self.scope.sites:
            if site.part is part and self.scope.index.schema.is_text(site.name):
                start, stop = site.field.documents.starts[local : local + 2].tolist()
                if len(covered := locate(self.shape, site).between(start, stop)):
                    places[site.name] = (covered - (start + 1)).tolist()
        return places

    def words(self, most: int) -> tuple[int, list[str]]:
        """How many words as written the term stands for, and the commonest of them."""
        counts: Counter[str] = Counter()
        total = 0
        for part in self.scope.index.parts:
            sites = [site for site in self.scope.sites if site.part is part]
            slots = {slot for run in self.shape.runs for slot in run}
            numbers = union([np.sort(select(slot, site)) for site in sites for slot in slots])
            sizes = sum((site.field.counts(numbers) for site in sites), np.zeros(len(numbers), int))
            commonest = np.argsort(-sizes, kind="stable")[: min(most, np.count_nonzero(sizes))]
            counts.update(
                dict(
                    zip(part.segment.words.take(numbers[commonest]), sizes[commonest], strict=True)
                )
            )
            total = max(total, int(np.count_nonzero(sizes)))
        return max(total, len(counts)), [word for word, _count in counts.most_common(most)]


def word_term(word: str, scope: Scope) -> Term | None:
    """The term of a folded word, or None for a stop word."""
    return scope.index.cache.get((word, scope.key, scope.label), _look_up, word, scope)


def _look_up(word: str, scope: Scope) -> Term | None:
    terms = scope.terms_of(word)
    for label in terms:
        if label != STOPPED:
            return Term(label, scope, " ".join(terms), word, scope.postings(terms))
    return None


def listed_term(number: int, scope: Scope) -> Term:
    """The term of one row of the scope's matrix."""
    return scope.index.cache.get((number, scope.key, scope.label), _of_row, number, scope)


def _of_row(number: int, scope: Scope) -> Term:
    label = scope.matrix.terms[number]
    identity = " ".join([label] * len(scope.analyzers))
    return Term(label, scope, identity, Shape(((Stem(label),),)), scope.matrix.row(number))


def shaped_term(label: str, shape: Shape, scope: Scope) -> Term:
    """A term whose postings are counted from positions."""

    def count() -> Term:
        tallies = []
        for site in scope.sites:
            documents, tf = locate(shape, site).per_document()
            documents, tf = site.part.renumber(documents.astype(np.uint32), tf)
            tallies.append((documents, tf * site.boost))
        return Term(label, scope, repr(shape), shape, Postings(*add_up(tallies)))

    return scope.index.cache.get((shape, label, scope.key, scope.label), count)
