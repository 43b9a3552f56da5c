"""A step's settings as the explorer's state, and a state as settings."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tui_ir.collection.local import with_postings
from tui_ir.engine import System
from tui_ir.errors import NotFound, SettingError
from tui_ir.evaluation.measures import Measure
from tui_ir.i18n import _
from tui_ir.reading.named_files import located
from tui_ir.tui.workbench.state import State, TabName
from tui_ir.tui.workbench.workbench import Workbench

PANES: dict[TabName, tuple[str, ...]] = {
    "search": (
        "results",
        "beside",
        "preview",
        "why",
        "model",
        "tree",
        "postings",
        "values",
        "corpus",
        "judged",
    ),
    "index": ("vocabulary", "positions", "documents", "vector", "idf", "segments", "matrix"),
    "evaluate": ("topics", "diagnosis", "trace", "curve", "at_k", "measures"),
    "judge": (),
    "learn": (),
    "walk": ("picture",),
    "recommend": ("matrix", "why", "top"),
}
"""The ids that `show` accepts. They are listed here so that checking a lesson needs no screen."""
DETAILS = (
    "model", "keys", "timings", "terms", "shares", "grades", "measures", "df", "idf", "norms",
    "scores", "cells",
)  # fmt: skip
"""What `with` may ask for."""
# Settings whose text goes into the state as it is written, each with its field there.
_AS_WRITTEN = {
    "query": "query",
    "filter": "filter",
    "mask": "mask",
    "sort": "sort",
    "counts": "counted",
    "recommender": "recommender",
}


@dataclass(frozen=True)
class Scene:
    """All that it takes to bring back what is on the screen."""

    state: State
    tab: TabName = "search"
    panes: tuple[tuple[str, ...], ...] = ()
    """Rows of panes to show instead of the tab's usual ones."""
    is_text: bool = False
    """Whether the caption has the screen to itself."""
    details: frozenset[str] | None = None
    """The details that the step asks for, if the lesson says."""

    def shown(self, projected: bool) -> State:
        """The state, with the details that are left out."""
        usual = ("grades",) if projected else DETAILS
        asked = usual if self.details is None else self.details
        return replace(self.state, omitted=frozenset(DETAILS).difference(asked))


def first_scene(workbench: Workbench) -> Scene:
    """What a lesson starts from. It must come out the same whatever the user has graded."""
    return Scene(State(workbench.collection.default_system, own_grades=False))


def with_setting(
    scene: Scene, key: str, text: str, workbench: Workbench, path_of: Callable[[str], Path]
) -> Scene:
    """`path_of` finds a file that a SPEC names."""
    if key == "tab":
        if text not in PANES:
            raise SettingError(
                _("“{name}” is no tab; use {known}", name=text, known=", ".join(PANES))
            )
        return replace(scene, tab=text)
    if key == "with":
        details = frozenset(text.replace(",", " ").split())
        if unknown := sorted(details - set(DETAILS)):
            cause = _("“{name}” is no detail; use {known}")
            raise SettingError(cause.format(name=unknown[0], known=", ".join(DETAILS)))
        return replace(scene, details=details)
    if key == "show" and text == "text":
        return replace(scene, is_text=True)
    if key == "show":
        panes = tuple(
            tuple(row.replace("|", " ").split()) for row in text.split("/") if row.strip(" |")
        )
        names = [name for row in panes for name in row]
        if len(set(names)) < len(names) or not set(names) <= set(PANES[scene.tab]):
            known = ", ".join(PANES[scene.tab]) or _("none")
            raise SettingError(_("name each pane once; this tab has {known}", known=known))
        state = replace(scene.state, previews="preview" in names, diagnosing="diagnosis" in names)
        return replace(scene, state=state, panes=panes)
    state = _changed(scene.state, key, text, workbench, path_of)
    return replace(scene, state=state, tab="walk" if key == "walk" else scene.tab)


def _changed(
    state: State, key: str, text: str, workbench: Workbench, path_of: Callable[[str], Path]
) -> State:
    collection = with_postings(workbench.collection, _("lessons"))

    def system(spec: str) -> System:
        return collection.searcher(located(spec, path_of) or None).system

    def whole() -> int:
        if not re.fullmatch(r"[0-9]{1,9}", text) or not int(text):
            raise SettingError(
                _("{name} must be a whole number, not “{text}”", name=key, text=text)
            )
        return int(text)

    doc = collection.index.doc_of(text) if text and key in ("document", "similar") else None
    match key:
        case "topic" if text:
            if text not in workbench.topics:
                raise NotFound(_("no topic has the id “{id}”", id=text))
            return replace(
                state, topic=text, examined=text, query=state.query or workbench.topics[text].query
            )
        case "model":
            return replace(state, system=system(text))
        case "beside":
            return replace(state, beside=system(text) if text else None)
        case "compare":
            return replace(
                state, compared=tuple(system(s) for s in re.split(r"\s+\|\s+", text) if s)
            )
        case "document":
            return replace(state, doc=doc)
        case "similar":
            return replace(state, like=doc)
        case "term":
            term = collection.searcher(state.system).term(text) if text else None
            is_listed = (
                collection.searcher(state.system).scope.inverted_index.terms.find(text) is not None
            )
            return replace(state, term=text if is_listed else term.label if term else None)
        case "measure":
            return replace(state, measure=str(Measure.parse(text or "AP")))
        case "rank":
            return replace(state, rank=whole())
        case "walk":
            from tui_ir.teaching.steps.registry import WALKS

            if text not in WALKS:
                raise SettingError(
                    _("“{name}” is no step-through; use {known}", name=text, known=", ".join(WALKS))
                )
            return replace(state, walk=text)
        case "frame":
            return replace(state, frame=-1 if text == "last" else whole() - 1)
        case "knob":
            return replace(state, knob=whole() if text else None)
        case "cell":
            user, bar, item = map(str.strip, text.partition("|"))
            if text and not bar:
                raise SettingError(_("write a cell as user | item"))
            return replace(state, cell=(user, item) if text else None)
    changes: dict[str, Any] = {_AS_WRITTEN[key]: text} if key in _AS_WRITTEN else {}
    return replace(state, **changes)


def settings_of(
    scene: Scene, workbench: Workbench, spec_of: Callable[[System], str]
) -> dict[str, str]:
    """All that differs from a lesson's first scene."""
    state, index = scene.state, workbench.collection.index
    is_walk = scene.tab == "walk"
    settings = {
        "tab": scene.tab,
        "show": " / ".join(" | ".join(row) for row in scene.panes),
        "model": spec_of(state.system),
        **{key: getattr(state, name) for key, name in _AS_WRITTEN.items()},
        "topic": state.examined if scene.tab == "evaluate" else None,
        "beside": state.beside and spec_of(state.beside),
        "compare": " | ".join(spec_of(s) for s in state.compared if isinstance(s, System)),
        "document": None if state.doc is None else index.id_of(state.doc),
        "similar": None if state.like is None else index.id_of(state.like),
        "term": state.term,
        "measure": state.measure if state.measure != workbench.collection.main_measure else None,
        "rank": state.rank if state.rank > 1 else None,
        "walk": state.walk if is_walk else None,
        "frame": is_walk and (state.frame + 1 or "last"),
        "knob": is_walk and state.knob,
        "cell": state.cell and " | ".join(state.cell),
    }
    return {key: str(value) for key, value in settings.items() if value}
