"""The answer to a query. It can explain any document, retrieved or not."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import overload

import numpy as np

from tui_ir.engine.arrays import Array, index_of
from tui_ir.engine.explanation import Explanation
from tui_ir.engine.facets import count_values, sort_keys
from tui_ir.engine.fields import Scopes
from tui_ir.engine.index.index import Index
from tui_ir.engine.index.stored import Fields
from tui_ir.engine.query.diagnosis import misspellings, why_empty, why_not
from tui_ir.engine.query.query import TypedQuery
from tui_ir.engine.scorer import Scorer


class Hit:
    __slots__ = ("_index", "number", "score")

    def __init__(self, index: Index, number: int, score: float) -> None:
        self._index = index
        self.number = number
        """The document's place in the corpus, from 0."""
        self.score = score

    @property
    def id(self) -> str:
        return self._index.id_of(self.number)

    @property
    def fields(self) -> Fields:
        return self._index.fields_of(self.number)

    def __repr__(self) -> str:
        return f"Hit(id={self.id!r}, score={self.score:.6g})"


class Ranking(Sequence[Hit]):
    def __init__(
        self, scorer: Scorer, scopes: Scopes, k: int | None, sort: str | None = None
    ) -> None:
        self.scorer = scorer
        self.query = scorer.query
        self._index = scorer.scope.index
        self._scopes, self.sort = scopes, sort
        self.numbers, self.scores = self._sorted(sort, k) if sort else scorer.top(k)

    def _sorted(self, order: str, k: int | None) -> tuple[Array, Array]:
        """The first k by a field; among equal values, the best score first."""
        documents = self.query.matches
        keys = sort_keys(self._index, order).take(documents)
        if k is not None and k < len(keys):
            kept = keys <= np.partition(keys, k - 1)[k - 1]
            documents, keys = documents[kept], keys[kept]
        scores = self.scorer.score(documents)
        first = np.lexsort((-scores, keys))[:k]
        return documents[first], scores[first]

    def __len__(self) -> int:
        return len(self.numbers)

    @overload
    def __getitem__(self, rank: int) -> Hit: ...
    @overload
    def __getitem__(self, rank: slice) -> list[Hit]: ...
    def __getitem__(self, rank: int | slice) -> Hit | list[Hit]:
        if isinstance(rank, slice):
            return [self[n] for n in range(len(self))[rank]]
        return Hit(self._index, int(self.numbers[rank]), float(self.scores[rank]))

    def __iter__(self) -> Iterator[Hit]:
        return map(Hit, [self._index] * len(self), self.numbers.tolist(), self.scores.tolist())

    def __repr__(self) -> str:
        return f"<Ranking of {len(self)} hits: {', '.join(map(repr, self[:3]))}>"

    @property
    def total(self) -> int:
        """How many documents match, however many were asked for. Counted on first use."""
        return len(self.query.matches)

    @cached_property
    def notes(self) -> list[str]:
        """What was made of an unfinished query, and why nothing was found if nothing was."""
        if not isinstance(self.query, TypedQuery):
            return [*self.scorer.notes]
        notes = [*self.scorer.notes, *(note.text for note in self.query.binder.notes)]
        return notes + (misspellings if len(self) else why_empty)(self.query)

    def to_depth(self, k: int | None) -> "Ranking":
        return Ranking(self.scorer, self._scopes, k, self.sort)

    @cached_property
    def before(self) -> "Ranking | None":
        """The ranking that feedback started from, if there was any."""
        first = self.scorer.before
        return Ranking(first, self._scopes, 1000, self.sort) if first else None

    def counts(self, field: str, most: int | None = None) -> dict[str, int]:
        """How many of all the matches have each value of a field, the commonest first."""
        return count_values(self._scopes, field, self.query.matches, most)

    def rank_of(self, document_id: str) -> int | None:
        """The document's rank, from 1, however far down; None if it does not match."""
        matches = self.query.matches
        place = index_of(matches, self._index.number_of(document_id))
        if place is None:
            return None
        if self.sort:
            return 1 + int((self.to_depth(None).numbers == matches[place]).argmax())
        scores = self.scorer.score(matches)
        return 1 + int((scores > scores[place]).sum() + (scores[:place] == scores[place]).sum())

    def explain(self, document_id: str) -> Explanation:
        number = self._index.number_of(document_id)
        rows = self.scorer.rows(number)
        if self.query.eligible is None:
            matches = any(index_of(e.term.documents, number) is not None for e in self.query.terms)
        else:
            matches = index_of(self.query.eligible, number) is not None
        score = float(self.scorer.score(np.array([number]))[0])
        if not (matches or self.scorer.ranked):
            # A set's score is nothing but the match itself.
            score, rows = 0.0, [row for row in rows if row.share is None]
        mismatch = None if matches else why_not(self.query.failing or self.query.clause, number)
        return Explanation(str(document_id), score, rows, mismatch)
