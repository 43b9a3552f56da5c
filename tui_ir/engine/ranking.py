"""The answer to a query. It can explain any document, retrieved or not."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import overload

import numpy as np

from tui_ir.engine.arrays import Array, contains, index_of
from tui_ir.engine.documents import Documents
from tui_ir.engine.facets import count_values, sort_keys
from tui_ir.engine.fields import Scopes
from tui_ir.engine.index.document_store import Fields
from tui_ir.engine.index.index import Index
from tui_ir.engine.passages import AnyTerm, Passage, best_passage, record_location
from tui_ir.engine.query.diagnosis import misspellings, why_empty, why_not
from tui_ir.engine.query.query import Query
from tui_ir.engine.query.terms import Term
from tui_ir.engine.scoring.explanation import Contrast, Explanation
from tui_ir.engine.scoring.maxscore import top_k
from tui_ir.engine.scoring.scorer import Scorer
from tui_ir.engine.scoring.topk import Scored
from tui_ir.plumbing.notebooks import Displayable


class Hit:
    """A document in a ranking. Its id and fields are read when they are asked for."""

    __slots__ = ("_ranking", "doc", "score")

    def __init__(self, ranking: "Ranking", doc: int, score: float) -> None:
        self._ranking = ranking
        self.doc = doc
        """In a local index, the document's place in the corpus, from 0."""
        self.score = score

    @property
    def id(self) -> str:
        return self._ranking.corpus.id_of(self.doc)

    @property
    def fields(self) -> Fields:
        return self._ranking.corpus.fields_of(self.doc)

    @property
    def values(self) -> Fields:
        """The fields as they are searched: numbers, dates, booleans and lists of labels."""
        return self._ranking.corpus.typed_fields(self.doc)

    @property
    def passage(self) -> Passage:
        """The part of the document that answers the query best."""
        return self._ranking.passage(self.doc)

    @property
    def location(self) -> str | None:
        """The passage's place, such as `path:line`; None for a document that is in no file."""
        return self._ranking.location(self.doc)

    def __repr__(self) -> str:
        return f"Hit(id={self.id!r}, score={self.score:.6g})"


class Ranking(Sequence[Hit], Displayable, ABC):
    """The hits of a query in order, from our engine or from a server."""

    corpus: Documents
    docs: Array
    scores: Array
    sort: str | None

    def __len__(self) -> int:
        return len(self.docs)

    @overload
    def __getitem__(self, rank: int) -> Hit: ...
    @overload
    def __getitem__(self, rank: slice) -> list[Hit]: ...
    def __getitem__(self, rank: int | slice) -> Hit | list[Hit]:
        if isinstance(rank, slice):
            return [self[n] for n in range(len(self))[rank]]
        return Hit(self, int(self.docs[rank]), float(self.scores[rank]))

    def __iter__(self) -> Iterator[Hit]:
        return map(Hit, [self] * len(self), self.docs.tolist(), self.scores.tolist())

    def __repr__(self) -> str:
        return f"<Ranking of {len(self)} hits: {', '.join(map(repr, self[:3]))}>"

    @property
    def query(self) -> Query | None:
        """The query as it was run. A server keeps this to itself, and its scorer too."""
        return None

    @property
    def scorer(self) -> Scorer | None:
        return None

    @property
    def has_syntax(self) -> bool:
        """Whether an operator acted in the query, which is then worth showing as `understood`."""
        return self.query is not None and self.query.has_syntax

    @property
    def request(self) -> object:
        """What a server was sent for it, as JSON."""
        return None

    @property
    def before(self) -> "Ranking | None":
        """The ranking that feedback started from, if there was any."""
        return None

    def fetch(self, docs: Iterable[int]) -> None:
        """Have at hand all that it takes to show these documents with their terms marked."""

    def location(self, doc: int) -> str | None:
        return record_location(self.corpus, doc) or self.passage(doc).location

    def passage(self, doc: int) -> Passage:
        self.fetch([doc])
        return best_passage(self.corpus, doc, self.terms)

    @property
    @abstractmethod
    def total(self) -> int:
        """How many documents match, however many were asked for."""

    @property
    @abstractmethod
    def notes(self) -> list[str]:
        """What was made of an unfinished query, and why nothing was found if nothing was."""

    @property
    @abstractmethod
    def understood(self) -> str:
        """The query as it was understood."""

    @property
    @abstractmethod
    def terms(self) -> Sequence[AnyTerm]: ...

    @property
    @abstractmethod
    def labels(self) -> list[str]:
        """The names of the parts that scores are made of."""

    @abstractmethod
    def shares(self, docs: Array) -> list[dict[str, float]]:
        """For each of these documents, what each part adds to its score."""

    @abstractmethod
    def holds(self, docs: Array) -> Array:
        """Whether each of these documents matches."""

    @abstractmethod
    def to_depth(self, k: int | None) -> "Ranking": ...

    @abstractmethod
    def counts(self, field: str, most: int | None = None) -> dict[str, int]:
        """How many of all the matches have each value of a field, the commonest first."""

    @abstractmethod
    def rank_of(self, document_id: str, within: int | None = None) -> int | None:
        """The document's rank, from 1; None if it does not match, or is not `within` so many."""

    @abstractmethod
    def _explanation(self, document_id: str) -> Explanation: ...

    @overload
    def explain(self, document_id: str) -> Explanation: ...
    @overload
    def explain(self, document_id: str, other_id: str) -> Contrast: ...
    def explain(self, document_id: str, other_id: str | None = None) -> Explanation | Contrast:
        """Where a document's score comes from or, of two, why one beats the other."""
        own = self._explanation(document_id)
        return own if other_id is None else Contrast(own, self._explanation(other_id))


class LocalRanking(Ranking):
    """A ranking from one of our indexes, whose query and scorer can be looked into."""

    corpus: Index

    def __init__(
        self,
        hits: Scored,
        scorer: Scorer | Callable[[], Scorer],
        scopes: Scopes,
        sort: str | None = None,
    ) -> None:
        """Hits that were found without a `scorer` come with the means to make it when needed."""
        self.docs, self.scores = hits
        self._scorer, self.scopes, self.sort = scorer, scopes, sort
        self.corpus = scopes.default.index

    @staticmethod
    def top_k(scorer: Scorer, scopes: Scopes, k: int | None, sort: str | None) -> "LocalRanking":
        """The first k by a field or, with MaxScore where it applies, by score."""
        hits = _by_field(scorer, sort, k) if sort else top_k(scorer, k)
        return LocalRanking(hits, scorer, scopes, sort)

    @property
    def scorer(self) -> Scorer:
        if not isinstance(self._scorer, Scorer):
            self._scorer = self._scorer()
        return self._scorer

    @property
    def query(self) -> Query:
        return self.scorer.query

    @property
    def understood(self) -> str:
        return str(self.query) if self.query.text else ""

    @property
    def terms(self) -> list[Term]:
        return [entry.term for entry in self.query.terms]

    @property
    def labels(self) -> list[str]:
        return self.scorer.labels

    def shares(self, docs: Array) -> list[dict[str, float]]:
        return self.scorer.shares(docs)

    def holds(self, docs: Array) -> Array:
        return contains(self.scorer.matches, docs)

    @property
    def total(self) -> int:
        return len(self.scorer.matches)

    @cached_property
    def notes(self) -> list[str]:
        if self.query.reading is None:
            return [*self.scorer.notes]
        notes = [*self.scorer.notes, *self.query.reading.notes]
        if not len(self) and not self.scorer.absence:
            return notes + why_empty(self.query)
        return notes if self.scorer.reads_any_word else notes + misspellings(self.query)

    def to_depth(self, k: int | None) -> "LocalRanking":
        return LocalRanking.top_k(self.scorer, self.scopes, k, self.sort)

    @cached_property
    def before(self) -> "LocalRanking | None":
        first = self.scorer.before
        return LocalRanking.top_k(first, self.scopes, 1000, self.sort) if first else None

    def counts(self, field: str, most: int | None = None) -> dict[str, int]:
        return count_values(self.scopes, field, self.scorer.matches, most)

    def rank_of(self, document_id: str, within: int | None = None) -> int | None:
        matches = self.scorer.matches
        place = index_of(matches, self.corpus.doc_of(document_id))
        if place is None:
            return None
        if self.sort:
            above = int((self.to_depth(None).docs == matches[place]).argmax())
        else:
            scores = self.scorer.score(matches)
            above = int((scores > scores[place]).sum() + (scores[:place] == scores[place]).sum())
        return above + 1 if within is None or above < within else None

    def _explanation(self, document_id: str) -> Explanation:
        doc = self.corpus.doc_of(document_id)
        rows = self.scorer.rows(doc)
        matches = self.scorer.has_match(doc)
        score = float(self.scorer.score(np.array([doc]))[0])
        if not (matches or self.scorer.ranked):
            # A set's score is nothing but the match itself.
            score, rows = 0.0, [row for row in rows if row.share is None]
        mismatch = None if matches else self.scorer.absence or why_not(self.query, doc)
        return Explanation(str(document_id), score, rows, mismatch)


def _by_field(scorer: Scorer, order: str, k: int | None) -> Scored:
    """The first k by a field; among equal values, the best score first."""
    docs = scorer.matches
    keys = sort_keys(scorer.scope.index, order).take(docs)
    if k is not None and k < len(keys):
        kept = keys <= np.partition(keys, k - 1)[k - 1]
        docs, keys = docs[kept], keys[kept]
    scores = scorer.score(docs)
    first = np.lexsort((-scores, keys))[:k]
    return docs[first], scores[first]
