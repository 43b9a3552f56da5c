"""A server's answer. Ids and scores come first; content and explanations, as they are shown."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from tui_ir.collection.opensearch.highlights import RemoteTerm
from tui_ir.collection.opensearch.search import RemoteSearch, score_of
from tui_ir.collection.opensearch.server import USUAL_WINDOW
from tui_ir.engine import Ranking
from tui_ir.engine.arrays import Array
from tui_ir.engine.scoring import Contribution, Explanation
from tui_ir.i18n import _

_PAGE, _LONG_PAGE = 20, 200


class RemoteRanking(Ranking):
    """The first `k` hits of a search on a server."""

    def __init__(self, search: RemoteSearch, k: int | None, sort: str | None) -> None:
        self._search, self.corpus, self.sort = search, search.documents, sort
        self._k = k
        hits, self._total = search.top(k)
        docs = search.documents.docs_of(hits)
        search.documents.check_distinct(docs)
        self.docs = np.array(docs, np.int64)
        self.scores = np.array(list(map(score_of, hits)), float)

    @cached_property
    def _ranks(self) -> dict[int, int]:
        """Each hit's rank, from 0."""
        return {doc: rank for rank, doc in enumerate(self.docs.tolist())}

    @property
    def total(self) -> int:
        return self._total

    @property
    def has_syntax(self) -> bool:
        return bool(self._search.syntax)

    @property
    def request(self) -> object:
        return self._search.body or None

    @property
    def notes(self) -> list[str]:
        is_empty = self._search.body and not self._total
        return [*self._search.notes, *[_("the server finds no match")] * bool(is_empty)]

    @property
    def understood(self) -> str:
        return self._search.syntax or " ".join(term.label for term in self.terms)

    @property
    def terms(self) -> list[RemoteTerm]:
        self.fetch(self.docs[:1].tolist())
        return self._search.terms

    @property
    def labels(self) -> list[str]:
        self.fetch(self.docs[:1].tolist())
        return [*self._search.labels]

    def fetch(self, docs: Iterable[int]) -> None:
        search = self._search
        wanted = [doc for doc in docs if doc not in search.explained]
        ranks = sorted(self._ranks[doc] for doc in wanted if doc in self._ranks)
        size = _PAGE if len(ranks) <= 2 * _PAGE else _LONG_PAGE
        if search.is_hybrid:
            # Only a request of the same depth gives a hybrid query the same scores.
            size = self._k or USUAL_WINDOW
        for start in dict.fromkeys(rank - rank % size for rank in ranks):
            if start < search.documents.server.window:
                search.explain_ranks(start, size)
        rest = [doc for doc in wanted if doc not in search.explained]
        for start in range(0, len(rest), _LONG_PAGE):
            search.explain(rest[start : start + _LONG_PAGE])

    def shares(self, docs: Array) -> list[dict[str, float]]:
        self.fetch(docs.tolist())
        return [
            {row.label: row.share for row in self._rows(doc) if row.share is not None}
            for doc in docs.tolist()
        ]

    def _rows(self, doc: int) -> list[Contribution]:
        """A document's rows in the order of the query, with an empty one for a term it lacks."""
        if (explained := self._search.explained[doc]) is None:
            return []
        rows = {term.label: Contribution(term.label, None) for term in self._search.terms}
        return list((rows | {row.label: row for row in explained.rows}).values())

    def holds(self, docs: Array) -> Array:
        if len(self) == self._total:
            return np.array([doc in self._ranks for doc in docs.tolist()], bool)
        return np.array(self._search.matches(docs.tolist()), bool)

    def to_depth(self, k: int | None) -> "RemoteRanking":
        search = self._search
        if search.is_hybrid:
            search = RemoteSearch(search.documents, search.text, search.body, search.notes)
        return RemoteRanking(search, k, self.sort)

    def counts(self, field: str, most: int | None = None) -> dict[str, int]:
        return self._search.counts(field, most)

    def _reaching(self, doc: int) -> "RemoteRanking":
        """This ranking, deepened until it has the document, but no further than a usual window."""
        ranking, deepest = self, min(self._total, USUAL_WINDOW)
        if self._search.is_reranked:
            # A server reranks only within its window.
            deepest = min(deepest, self._search.documents.server.window)
        for depth in min(1000, deepest), deepest:
            if doc not in ranking._ranks and len(ranking) < depth:
                ranking = self.to_depth(depth)
        return ranking

    def rank_of(self, id: str, within: int | None = None) -> int | None:
        doc = self.corpus.doc_of(id)
        if doc not in self._ranks and not self.holds(np.array([doc]))[0]:
            return None
        rank = None if doc in self._ranks else self._search.rank_by_counting(doc)
        if rank is None:
            rank = self._reaching(doc)._ranks.get(doc, -1) + 1
        return rank if 0 < rank <= (within or rank) else None

    def _explanation(self, id: str) -> Explanation:
        doc = self.corpus.doc_of(id)
        ranking = self._reaching(doc) if self._search.is_reranked else self
        ranking.fetch([*ranking.docs[:1].tolist(), doc])
        if (explained := ranking._search.explained[doc]) is None:
            mismatch = _("The server's query, or a filter, leaves it out.")
            return Explanation(str(id), 0.0, [], mismatch)
        return Explanation(str(id), explained.score, ranking._rows(doc), None)
