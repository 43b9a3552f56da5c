"""A server's answer. Ids and scores come first; content and explanations, as they are shown."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from tui_ir.collection.opensearch.question import Question
from tui_ir.collection.opensearch.server import WINDOW
from tui_ir.collection.opensearch.terms import RemoteTerm
from tui_ir.engine.arrays import Array
from tui_ir.engine.ranking import Ranking
from tui_ir.engine.scoring.explanation import Explanation, Row
from tui_ir.i18n import _

_PAGE, _LONGEST_PAGE = 20, 200


class RemoteRanking(Ranking):
    def __init__(self, question: Question, k: int | None, sort: str | None) -> None:
        self._question, self.corpus, self.sort = question, question.documents, sort
        hits, self._total = question.top(k)
        numbers = question.documents.meet(hits)
        question.documents.check_distinct(numbers)
        self.numbers = np.array(numbers, np.int64)
        self.scores = np.array([hit["_score"] for hit in hits], float)

    @cached_property
    def _places(self) -> dict[int, int]:
        return {number: place for place, number in enumerate(self.numbers.tolist())}

    @property
    def total(self) -> int:
        return self._total

    @property
    def request(self) -> object:
        return self._question.body

    @property
    def notes(self) -> list[str]:
        is_empty = self._question.body and not self._total
        return [*self._question.notes, *[_("the server finds no match")] * bool(is_empty)]

    @property
    def understood(self) -> str:
        return self._question.syntax or " ".join(term.label for term in self.terms)

    @property
    def terms(self) -> list[RemoteTerm]:
        self.fetch(self.numbers[:1].tolist())
        return self._question.terms

    @property
    def labels(self) -> list[str]:
        self.fetch(self.numbers[:1].tolist())
        return [*self._question.labels]

    def fetch(self, documents: Iterable[int]) -> None:
        question = self._question
        wanted = [number for number in documents if number not in question.scored]
        places = sorted(p for n in wanted if (p := self._places.get(n, WINDOW)) < WINDOW)
        count, reached = _PAGE if len(places) <= 2 * _PAGE else _LONGEST_PAGE, 0
        for place in places:
            if place >= reached:
                start = place - place % count
                question.explain_ranks(start, count)
                reached = start + count
        rest = [number for number in wanted if number not in question.scored]
        for start in range(0, len(rest), _LONGEST_PAGE):
            question.explain(rest[start : start + _LONGEST_PAGE])

    def shares(self, documents: Array) -> list[dict[str, float]]:
        self.fetch(documents.tolist())
        return [
            {row.label: row.share for row in self._rows(number) if row.share is not None}
            for number in documents.tolist()
        ]

    def _rows(self, document: int) -> list[Row]:
        """In the order of the query, with one for each known term that adds nothing."""
        if (scored := self._question.scored[document]) is None:
            return []
        rows = {term.label: Row(term.label, None) for term in self._question.terms}
        return list((rows | {row.label: row for row in scored.rows}).values())

    def holds(self, documents: Array) -> Array:
        numbers = documents.tolist()
        if len(self) == self._total:
            return np.array([number in self._places for number in numbers], bool)
        self._question.check(numbers)
        return np.array([self._question.matching[number] for number in numbers], bool)

    def to_depth(self, k: int | None) -> "RemoteRanking":
        return RemoteRanking(self._question, k, self.sort)

    def counts(self, field: str, most: int | None = None) -> dict[str, int]:
        return self._question.counts(field, most)

    def _reaching(self, document: int, within: int | None) -> "RemoteRanking":
        """This ranking, deepened until it has the document, if that matches."""
        ranking, deepest = self, min(within or self._total, self._total)
        if document not in self._places and self.holds(np.array([document]))[0]:
            for depth in 1000, WINDOW, deepest:
                if document not in ranking._places and len(ranking) < min(depth, deepest):
                    ranking = self.to_depth(min(depth, deepest))
        return ranking

    def rank_of(self, document_id: str, within: int | None = None) -> int | None:
        document = self.corpus.number_of(document_id)
        place = self._reaching(document, within)._places.get(document)
        return None if place is None or place >= (within or self._total) else place + 1

    def explain(self, document_id: str) -> Explanation:
        document = self.corpus.number_of(document_id)
        is_rescored = "rescore" in (self._question.body or ())
        self.fetch(self.numbers[:1].tolist())
        (self._reaching(document, WINDOW) if is_rescored else self).fetch([document])
        if (scored := self._question.scored[document]) is None:
            mismatch = _("The server's query, or a filter, leaves it out.")
            return Explanation(str(document_id), 0.0, [], mismatch)
        return Explanation(str(document_id), scored.score, self._rows(document), None)
