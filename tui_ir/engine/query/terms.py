"""A term is whatever a model scores as one: a word, and equally a pattern or a phrase."""

from collections import Counter

import numpy as np

from tui_ir.engine.analysis.words import (
    whole,
)
from tui_ir.engine.arrays import add_up, index_of, union
from tui_ir.engine.index.inverted_index import Postings
from tui_ir.engine.index.scope import Scope
from tui_ir.engine.query.expansion import Like, Stem
from tui_ir.engine.query.matches import Shape, matches_of, words_in
from tui_ir.errors import SettingError
from tui_ir.i18n import _


class Term:
    """A posting list in one scope, with a label to show and the shape that it has in a text."""

    __slots__ = ("_shape", "collection_df", "df", "docs", "key", "label", "nbytes", "scope", "tf")

    def __init__(
        self, label: str, scope: Scope, identity: str, shape: Shape | str, postings: Postings
    ) -> None:
        """`shape` may be just the word that was typed."""
        self.label = scope.label + label
        self.scope = scope
        self.key = f"{scope.key} {scope.label} {identity}"
        self._shape = shape
        self.docs, self.tf = docs, tf = postings
        self.df = len(docs)
        counts = scope.index.count_table
        self.collection_df = counts.df_of(label, self.df) if counts else self.df
        """The df that formulas use. A table of counts may state more than the postings show."""
        self.nbytes = docs.nbytes + tf.nbytes if tf.base is None else 0

    def __repr__(self) -> str:
        return f"<Term {self.label}: df {self.df}>"

    @property
    def shape(self) -> Shape:
        return Shape(((Like(self._shape),),)) if isinstance(self._shape, str) else self._shape

    def places(self, doc: int, most: int | None = None) -> dict[str, list[int]]:
        """For each field, the first `most` of the document's words (0, 1, 2 …) that it covers."""
        if self.scope.index.count_table:
            return {}
        reader, local = self.scope.index.locate(doc)
        places: dict[str, list[int]] = {}
        for own in self.scope.field_readers:
            if own.reader is reader and self.scope.index.schema.is_text(own.field.name):
                start, stop = own.positional.extent(local)
                if start < stop and len(found := matches_of(self.shape, own).between(start, stop)):
                    places[own.field.name] = (found[:most] - start).tolist()
        return places

    def counts(self, doc: int) -> dict[str, int]:
        """How often each field of the document has the term, before any boost."""
        if not self.shape.needs_positions:
            return {name: len(places) for name, places in self.places(doc).items()}
        reader, local = self.scope.index.locate(doc)
        counts = {}
        for own in self.scope.field_readers:
            if own.reader is reader:
                docs, tf = matches_of(self.shape, own).per_document()
                if (place := index_of(docs, local)) is not None:
                    counts[own.field.name] = int(tf[place])
        return counts

    def shown_word(self) -> str:
        """The word as typed, or else a stem's commonest. A phrase or a pattern keeps its label."""
        if self.scope.index.count_table or not self.label.removeprefix(self.scope.label).isalnum():
            return self.label
        typed = [slot.word for run in self.shape.runs for slot in run if isinstance(slot, Like)]
        return next((self.scope.label + word for word in typed or self.words(1)[1]), self.label)

    def words(self, most: int) -> tuple[int, list[str]]:
        """How many words as written the term stands for, and the commonest of them."""
        counts: Counter[str] = Counter()
        slots, total = {slot for run in self.shape.runs for slot in run}, 0
        for reader in self.scope.index.readers:
            fields = [own for own in self.scope.field_readers if own.reader is reader]
            words = union([words_in(slot, own) for own in fields for slot in slots])
            sizes = sum((own.positional.counts(words) for own in fields), np.zeros(len(words), int))
            for place in np.argsort(-sizes, kind="stable")[: min(most, np.count_nonzero(sizes))]:
                counts[whole(reader.segment.words[words[place]])] += int(sizes[place])
            total = max(total, int(np.count_nonzero(sizes)))
        commonest = [word for word, _count in counts.most_common(most)]
        if self.scope.index.count_table:
            # A table's words are stored in lower case, and its terms are as it writes them.
            commonest = self.scope.analyzers[0].terms(commonest)
        return max(total, len(counts)), commonest


def listed_term(number: int, scope: Scope) -> Term:
    """The term of that number in the scope's term dictionary."""
    return scope.index.cache.get((number, scope.key, scope.label), _listed, number, scope)


def _listed(number: int, scope: Scope) -> Term:
    label = scope.inverted_index.terms[number]
    return Term(
        label, scope, label, Shape(((Stem(label),),)), scope.inverted_index.postings_at(number)
    )


def shaped_term(label: str, shape: Shape, scope: Scope) -> Term:
    """A term whose postings are counted from positions."""
    if scope.index.count_table and shape.needs_positions:
        raise SettingError(_("this needs texts, and the source has only counts"))

    def count() -> Term:
        tallies = []
        for own in scope.field_readers:
            docs, tf = matches_of(shape, own).per_document()
            docs, tf = own.reader.renumber(docs.astype(np.uint32), tf)
            tallies.append((docs, tf * own.field.boost))
        return Term(label, scope, repr(shape), shape, Postings(*add_up(tallies)))

    return scope.index.cache.get((shape, label, scope.key, scope.label), count)
