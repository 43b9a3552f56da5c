"""A second stage, which scores another system's best documents again."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from tui_ir.engine.outside.listing import ListedScorer, as_list, as_score, listing_model
from tui_ir.engine.outside.system import OutsideSystem, call, name_of
from tui_ir.engine.parameters import Parameter
from tui_ir.engine.scoring.maxscore import top_k
from tui_ir.engine.scoring.scorer import Scorer
from tui_ir.engine.system import System
from tui_ir.errors import SettingError
from tui_ir.i18n import N_, _
from tui_ir.plumbing.specs import Value, show_value

_FUSING = ("weight", "fusion")


@dataclass(frozen=True, kw_only=True)
class Reranking(OutsideSystem):
    """A first stage's best documents, scored again by a function. It has the stage's settings."""

    first: System
    function: Callable[[str, list[Any]], object] = field(hash=False)
    depth: int

    @staticmethod
    def of(first: System, function: Callable[[str, list[Any]], object], depth: int) -> "Reranking":
        name = name_of(function)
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
        """The reranker's `settings` keep the first stage's changes too, for its SPEC to show."""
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

    def rescored(self, first: Scorer) -> ListedScorer:
        docs, before = (values.tolist() for values in top_k(first, self.depth))
        index, text = first.scope.index, first.query.text
        documents = [{**index.fields_of(doc), "id": index.id_of(doc)} for doc in docs]
        scores = call(self.name, lambda: as_list(self.function(text, documents))) if docs else []
        if not isinstance(scores, list) or len(scores) != len(docs):
            cause = _("{system} must return a list of {n} scores, one for each document")
            raise SettingError(cause.format(system=self.name, n=len(docs)))
        listing = {doc: as_score(self.name, score) for doc, score in zip(docs, scores, strict=True)}
        scorer = ListedScorer(first.query, first.scope, self.name, listing)
        scorer.notes = first.notes
        for rank, (doc, score) in enumerate(zip(docs, before, strict=True), 1):
            scorer.columns[doc] = {self.first.name: score, "rank": rank}
        scorer.absence = _("it is not in the top {n} of {system}", n=self.depth, system=self.first)
        return scorer
