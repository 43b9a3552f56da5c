"""A second stage, which scores another system's best documents again."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from math import inf
from typing import Any

from tui_ir.engine.outside.listing import ListedScorer, as_list, as_score, listing_model
from tui_ir.engine.outside.system import OutsideSystem, call, keywords_of, name_of, parameters_of
from tui_ir.engine.parameters import Number, Parameter
from tui_ir.engine.scoring.maxscore import top_k
from tui_ir.engine.scoring.scorer import Scorer
from tui_ir.engine.system import System
from tui_ir.errors import SettingError
from tui_ir.i18n import N_, _
from tui_ir.plumbing.specs import Value, show_spec, show_value

_FUSING = ("weight", "fusion")
_DEPTH = Number(
    "depth", N_("how many results are scored again"), 100, 1, 1e9, 10, (10, 20, 50, 100), whole=True
)


@dataclass(frozen=True, kw_only=True)
class Reranking(OutsideSystem):
    """A first stage's best documents, scored again by a function. It has the stage's settings."""

    first: System
    function: Callable[..., object] = field(hash=False)

    @staticmethod
    def of(first: System, function: Callable[[str, list[Any]], object], depth: int) -> "Reranking":
        name, summary = name_of(function), N_("another system's best results, scored again")
        own = [each for each in parameters_of(function) if each.name != _DEPTH.name]
        model = listing_model(name, summary, None, replace(_DEPTH, default=depth), *own)
        return Reranking(name, own_model=model, first=first, function=function)

    @property
    def depth(self) -> int:
        return int(self.value("depth"))

    def __str__(self) -> str:
        if self.origin:
            return super().__str__()
        own = tuple((key, value) for key, value in self.settings if key in self._keywords)
        return f"{show_spec(self.name, own)}({self.first}@{self.depth})"

    @cached_property
    def _own(self) -> dict[str, Parameter]:
        """The parameters that are not the first stage's."""
        fusing = (each for each in self._beside_the_model if each.name in _FUSING)
        return {each.name: each for each in (*self.model.parameters, *fusing)}

    @property
    def _keywords(self) -> dict[str, Value]:
        return keywords_of({key: v for key, v in self.arguments.items() if key != "depth"})

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        return self.first.parameters | self._own

    @property
    def controls(self) -> dict[str, Parameter]:
        controls = self.first.controls | self._own
        return {key: each for key, each in controls.items() if key not in _FUSING}

    def stated(self, key: str) -> str | None:
        return super().stated(key) if key in self._own else self.first.stated(key)

    def value(self, key: str) -> Value:
        return super().value(key) if key in self._own else self.first.value(key)

    def _changed(self, changes: Mapping[str, Value | None]) -> System:
        """The reranker's `settings` keep the first stage's changes too, for its SPEC to show."""
        first, stated = self.first, dict(self.settings)
        for key, value in changes.items():
            first = first if key in self._own else first.set(key, value)
            stated.pop(key, None)
            if value is not None:
                parameter = (self if key in self._own else first).parameters[key]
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
        blank = {field.name: "" for field in index.schema.text_fields if field.stored}
        documents = [
            {**blank, **index.fields_of(doc), "id": index.id_of(doc), "_score": score}
            for doc, score in zip(docs, before, strict=True)
        ]
        ask = partial(self.function, text, documents, **self._keywords)
        scores = call(self.name, lambda: as_list(ask())) if docs else []
        if not isinstance(scores, list) or len(scores) != len(docs):
            cause = _("{system} must return a list of {n} scores, one for each document")
            raise SettingError(cause.format(system=self.name, n=len(docs)))
        listing = {doc: as_score(self.name, score) for doc, score in zip(docs, scores, strict=True)}
        scorer = ListedScorer(first.query, first.scope, self.name, _untied(listing))
        scorer.notes = first.notes
        for rank, (doc, score) in enumerate(zip(docs, before, strict=True), 1):
            scorer.columns[doc] = {self.first.name: score, "rank": rank}
        scorer.absence = _("it is not in the top {n} of {system}", n=self.depth, system=self.first)
        return scorer


def _untied(listing: dict[int, float]) -> dict[int, float]:
    """Each tie lowered by a hair, so that equals keep their order instead of the corpus's."""
    untied, last = {}, inf
    for doc in sorted(listing, key=listing.__getitem__, reverse=True):
        score = listing[doc]
        untied[doc] = last = score if score < last else last - max(abs(last), 1) * 1e-12
    return untied
