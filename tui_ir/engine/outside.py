"""Systems that the user brings: a model of their own, a function, a run or a reranker.

Each is a `System` that carries its `Model`. All but the first only list documents with their
scores, and `ListedScorer` makes a scorer of that, which is all that fusion, evaluation and the
explorer ask for.
"""

import math
import traceback
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from tui_ir.engine.arrays import Array, find
from tui_ir.engine.index.index import Index
from tui_ir.engine.index.scope import Scope
from tui_ir.engine.models.model import Model
from tui_ir.engine.parameters import Parameter, Value
from tui_ir.engine.query.boolean import BooleanQuery
from tui_ir.engine.query.query import Query, clause_of
from tui_ir.engine.scoring.explanation import Contribution
from tui_ir.engine.scoring.formula import Formula
from tui_ir.engine.scoring.scorer import Scorer
from tui_ir.engine.scoring.topk import TopK
from tui_ir.engine.specs import show_spec, show_value
from tui_ir.engine.system import System
from tui_ir.errors import SettingError
from tui_ir.i18n import N_, _

Listing = Mapping[int, float]
"""The score of each document that a system retrieves."""
_FUSING = ("weight", "fusion")
_ANALYSIS = ("stemmer", "stopwords", "accents")
_PACKAGE = str(Path(__file__).parents[1])


class ListedScorer(Scorer):
    """Scores that were worked out elsewhere, and so have one part. Filters and masks still act."""

    reads_any_word = True

    def __init__(self, query: Query, scope: Scope, label: str, listing: Listing) -> None:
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


@dataclass(frozen=True, kw_only=True)
class OutsideSystem(System):
    """A system whose model is not one of ours, and so cannot be looked up by its name."""

    own_model: Model = field(hash=False)
    origin: str = ""
    """The SPEC that loads it, such as `run:theirs.run`. An object in a program has none."""

    @property
    def _declared(self) -> Model:
        return self.own_model

    @property
    def controls(self) -> dict[str, Parameter]:
        """Where documents are only listed, the analysis still decides which words are marked."""
        controls = super().controls
        return controls if self.model.reads_syntax else {key: controls[key] for key in _ANALYSIS}

    @property
    def is_default_model(self) -> bool:
        return False

    @property
    def needs_links(self) -> bool:
        return False

    def __str__(self) -> str:
        spec = show_spec(self.name, self.settings)
        if not self.origin:
            return spec
        return self.origin + spec.removeprefix(self.name).replace(":", ",", 1)


def model_system(model: Model) -> OutsideSystem:
    """The model is tried once here, so that a fault in it is named before any query is."""
    parameters = model.parameters
    is_sound = isinstance(parameters, tuple | list) and all(
        isinstance(p, Parameter) for p in parameters
    )
    if not (is_sound and isinstance(model.name, str) and callable(model.formula or model.scorer)):
        raise SettingError(
            _("a Model takes a name, a summary, a tuple of parameters and a function")
        )
    system = OutsideSystem(_name_of(model), own_model=replace(model, parameters=tuple(parameters)))
    if model.formula and not isinstance(call(system.name, lambda: system.formula), Formula):
        raise SettingError(_("the function of {system} must return a Formula", system=system))
    return system


def listing_model(name: str, summary: str, scorer: Callable[..., Scorer] | None) -> Model:
    return Model(name, summary, (), scorer=scorer, reads_terms=False, reads_syntax=False)


def function_system(function: Callable[[str], object]) -> OutsideSystem:
    """`function` takes a query's text, and gives scores by id, or ids in order."""
    name = _name_of(function)
    model = listing_model(name, N_("your own function"), partial(_ask, function))
    return OutsideSystem(name, own_model=model)


def _ask(function: Callable[[str], object], query: Query, scope: Scope) -> ListedScorer:
    name = _name_of(function)
    answer = call(name, lambda: _collected(function(query.text))) if query.text.strip() else {}
    return ListedScorer(query, scope, name, _listing(name, answer, scope.index))


def _listing(name: str, answer: object, index: Index) -> Listing:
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
        listing[doc] = _score(name, score)
    return listing


def _pair(item: Any, by_rank: int) -> tuple[object, object]:
    """An item of a list is a hit, an id with its score, or an id that its place gives a score."""
    if hasattr(item, "id") and hasattr(item, "score"):
        return item.id, item.score
    return (item[0], item[1]) if isinstance(item, tuple) and len(item) == 2 else (item, by_rank)


def _collected(answer: Any) -> object:
    """An answer as a dict or a list, if it has keys or an order. A generator's code runs here."""
    if hasattr(answer, "items"):
        return dict(answer.items())
    if hasattr(answer, "tolist"):
        return answer.tolist()
    is_ordered = isinstance(answer, Iterable) and not isinstance(answer, str | bytes | set)
    return list(answer) if is_ordered else answer


def _score(name: str, score: Any) -> float:
    # NumPy and PyTorch give their numbers as objects that have an `item`.
    number = score.item() if getattr(score, "ndim", None) == 0 else score
    if not (isinstance(number, Real) and math.isfinite(number)):
        cause = _("{system} gave the score {score}, which is no finite number")
        raise SettingError(cause.format(system=name, score=repr(score)[:60]))
    return float(number)


@dataclass(frozen=True, kw_only=True)
class Reranking(OutsideSystem):
    """A first stage's best documents, scored again by a function. It has the stage's settings."""

    first: System
    function: Callable[[str, list[Any]], object] = field(hash=False)
    depth: int

    @staticmethod
    def of(first: System, function: Callable[[str, list[Any]], object], depth: int) -> "Reranking":
        name = _name_of(function)
        model = listing_model(name, N_("another system's best results, scored again"), None)
        return Reranking(name, own_model=model, first=first, function=function, depth=depth)

    def __str__(self) -> str:
        return super().__str__() if self.origin else f"{self.name}({self.first}@{self.depth})"

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        own = {each.name: each for each in self._beside_the_model if each.name in _FUSING}
        return self.first.parameters | own

    @property
    def controls(self) -> dict[str, Parameter]:
        return {key: each for key, each in self.first.controls.items() if key not in _FUSING}

    def stated(self, key: str) -> str | None:
        return super().stated(key) if key in _FUSING else self.first.stated(key)

    def value(self, key: str) -> Value:
        return super().value(key) if key in _FUSING else self.first.value(key)

    def _changed(self, changes: Mapping[str, Value | None]) -> System:
        """Its own `settings` keep the first stage's changes too, so that its SPEC shows them."""
        first, stated = self.first, dict(self.settings)
        for key, value in changes.items():
            first = first if key in _FUSING else first.set(key, value)
            stated.pop(key, None)
            if value is not None:
                parameter = (self if key in _FUSING else first).parameters[key]
                stated[key] = parameter.parse(show_value(value))
        return replace(self, first=first, settings=tuple(stated.items()))

    @cached_property
    def learns_from_grades(self) -> bool:
        return self.first.learns_from_grades

    @property
    def usual_feedback(self) -> str:
        return self.first.usual_feedback

    def rescored(self, first: Scorer, top_k: TopK) -> ListedScorer:
        docs, before = (values.tolist() for values in top_k(first, self.depth))
        index, text = first.scope.index, first.query.text
        documents = [{**index.fields_of(doc), "id": index.id_of(doc)} for doc in docs]
        scores = call(self.name, lambda: _collected(self.function(text, documents))) if docs else []
        if not isinstance(scores, list) or len(scores) != len(docs):
            cause = _("{system} must return a list of {n} scores, one for each document")
            raise SettingError(cause.format(system=self.name, n=len(docs)))
        listing = {doc: _score(self.name, score) for doc, score in zip(docs, scores, strict=True)}
        scorer = ListedScorer(first.query, first.scope, self.name, listing)
        scorer.notes = first.notes
        for rank, (doc, score) in enumerate(zip(docs, before, strict=True), 1):
            scorer.columns[doc] = {self.first.name: score, "rank": rank}
        scorer.absence = _("it is not in the top {n} of {system}", n=self.depth, system=self.first)
        return scorer


def _name_of(given: object) -> str:
    """It has no dot, since a fusion's settings are named as in `lsa.k`."""
    function = given.func if isinstance(given, partial) else given
    name = getattr(function, "__name__", type(function).__name__)
    return (given.name if isinstance(given, Model) else name).strip("<>").replace(".", "_")


def call(name: str, users_code: Callable[[], Any]) -> Any:
    """Run the user's code. If it fails, the error says where, and has the failure as its cause."""
    try:
        return users_code()
    except (Exception, SystemExit) as failure:
        frames = traceback.extract_tb(failure.__traceback__)
        theirs = [frame for frame in frames if not frame.filename.startswith(_PACKAGE)]
        place = f" ({theirs[0].filename}:{theirs[0].lineno})" if theirs else ""
        why = " ".join(f"{type(failure).__name__}: {failure}".split())
        raise SettingError(_("{system} failed: {why}", system=name, why=why) + place) from failure
