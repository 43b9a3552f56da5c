"""Systems that only list documents with their scores, such as the user's function."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from tui_ir.engine.arrays import NOTHING, Array, find
from tui_ir.engine.index.index import Index
from tui_ir.engine.index.scope import Scope
from tui_ir.engine.models.model import Model
from tui_ir.engine.outside.system import OutsideSystem, call, keywords_of, name_of, parameters_of
from tui_ir.engine.parameters import Number
from tui_ir.engine.query.boolean import BooleanQuery
from tui_ir.engine.query.clauses import Filter
from tui_ir.engine.query.query import Query, clause_of
from tui_ir.engine.scoring.explanation import Contribution
from tui_ir.engine.scoring.scorer import Scorer
from tui_ir.errors import SettingError
from tui_ir.i18n import N_, _
from tui_ir.plumbing.specs import Value

ListedScores = Mapping[int, float]
"""The score of each document that a system retrieves."""


class ListedScorer(Scorer):
    """Scores that were worked out elsewhere, and so have one part. Filters and masks still act."""

    reads_any_word = True

    def __init__(self, query: Query, scope: Scope, label: str, listing: ListedScores) -> None:
        self.query, self.scope, self._label = query, scope, f"({label})"
        docs = np.array(sorted(listing), np.uint32)
        if allowed := clause_of(BooleanQuery((), (), query.filter, query.must_not), query.size):
            docs = docs[allowed.holds(docs)]
        self._docs, self._scores = docs, np.array([listing[doc] for doc in docs.tolist()], float)
        self.absence = _("{system} does not return it", system=label)
        self.columns: dict[int, dict[str, float | None]] = {}
        """What else an explanation shows of each document."""
        if not listing:
            self.notes = [_("{system} returns nothing for this query", system=label)]

    @property
    def matches(self) -> Array:
        return self._docs

    @property
    def labels(self) -> list[str]:
        return [self._label]

    def score(self, docs: Array) -> Array:
        places, found = find(self._docs, docs)
        scores = np.zeros(len(docs))
        scores[found] = self._scores[places[found]]
        return scores

    def rows(self, doc: int) -> list[Contribution]:
        score = float(self.score(np.array([doc]))[0])
        share = score if self.has_match(doc) else None
        return [Contribution(self._label, share, self.columns.get(doc, {}))]


def as_text(query: Query, topic: str) -> Query:
    """The query for a system that only lists. Even with no words it has results to filter."""
    words = (Filter(query.text, NOTHING),) if query.is_empty else query.should
    return replace(query, should=words, topic=topic)


def listing_model(
    name: str, summary: str, scorer: Callable[..., Scorer] | None, *parameters: Number
) -> Model:
    return Model(name, summary, parameters, scorer=scorer, reads_terms=False, reads_syntax=False)


def function_system(function: Callable[[str], object]) -> OutsideSystem:
    """`function` takes a query's text, and gives scores by id, or ids in order."""
    name, scorer = name_of(function), partial(_ask, function)
    model = listing_model(name, N_("your own function"), scorer, *parameters_of(function))
    return OutsideSystem(name, own_model=model)


def _ask(
    function: Callable[..., object], query: Query, scope: Scope, /, **arguments: Value
) -> ListedScorer:
    name, ask = name_of(function), partial(function, query.text, **keywords_of(arguments))
    answer = call(name, lambda: _collected(ask())) if query.text.strip() else {}
    return ListedScorer(query, scope, name, _listing(name, answer, scope.index))


def _listing(name: str, answer: object, index: Index) -> ListedScores:
    if isinstance(answer, list):
        pairs = [_pair(item, len(answer) - rank) for rank, item in enumerate(answer)]
    elif isinstance(answer, dict):
        pairs = list(answer.items())
    else:
        cause = _("{system} must return scores by id, or a list of ids, not {kind}")
        raise SettingError(cause.format(system=name, kind=type(answer).__name__))
    listing: dict[int, float] = {}
    for id, score in pairs:
        doc = index.find(str(id))
        if doc is None:
            cause = _("{system} returned “{id}”, which is no document's id")
            raise SettingError(cause.format(system=name, id=str(id)[:60]))
        if doc in listing:
            raise SettingError(_("{system} returned “{id}” twice", system=name, id=id))
        listing[doc] = as_score(name, score)
    return listing


def _pair(item: Any, by_rank: int) -> tuple[object, object]:
    """An item of a list is a hit, an id with its score, or an id that its place gives a score."""
    if hasattr(item, "id") and hasattr(item, "score"):
        return item.id, item.score
    return (
        (item[0], item[1]) if isinstance(item, tuple | list) and len(item) == 2 else (item, by_rank)
    )


def _collected(answer: Any) -> object:
    """An answer as a dict or a list, if it has keys or an order. A generator's code runs here."""
    if hasattr(answer, "columns"):
        # A frame of pandas or of Polars, with its ids named as in PyTerrier or as in ours.
        ids = answer["docno" if "docno" in answer.columns else "id"]
        return list(zip(ids, answer["score"], strict=True))
    return dict(answer.items()) if hasattr(answer, "items") else as_list(answer)


def as_list(answer: Any) -> object:
    if hasattr(answer, "tolist"):
        return answer.tolist()
    is_ordered = isinstance(answer, Iterable) and not isinstance(
        answer, str | bytes | set | Mapping
    )
    return list(answer) if is_ordered else answer


def as_score(name: str, score: Any) -> float:
    # NumPy and PyTorch give their numbers as objects that have an `item`.
    number = score.item() if getattr(score, "ndim", None) == 0 else score
    if not (isinstance(number, Real) and math.isfinite(number)):
        cause = _("{system} gave the score {score}, which is no finite number")
        raise SettingError(cause.format(system=name, score=repr(score)[:60]))
    return float(number)
