"""Makes a `System` of whatever stands for one: a SPEC, a saved name, a function or a run."""

import runpy
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tui_ir.engine import (
    Fusion,
    OutsideSystem,
    Reranking,
    System,
    call,
    function_system,
    model_system,
)
from tui_ir.engine.models import MODELS, Model
from tui_ir.errors import SettingError, SourceError
from tui_ir.i18n import _
from tui_ir.plumbing.specs import TypedSpec, quoted, split_parts
from tui_ir.reading.formats import files
from tui_ir.reading.formats.frames import InMemory, is_frame
from tui_ir.reading.named_files import file_and_settings

if TYPE_CHECKING:
    from tui_ir.reading.formats.runs import Run

Spec = Any
"""A SPEC or a saved name; a `System` or a `Model`; a function of a query; what `rerank` or `fuse`
gives; a run, as a dict or a frame; or None for the collection's default."""

_MOST_PARTS, _MOST_NESTED = 32, 8


@dataclass(frozen=True)
class Composite:
    """A system that is built from others, once a collection has said what those stand for."""

    parts: tuple[Spec, ...]
    build: Callable[[list[System]], System]

    def __repr__(self) -> str:
        return f"<System made of {len(self.parts)} more>"


def rerank(first: Spec, score: Callable[[str, list[Any]], object], depth: int = 100) -> Composite:
    """A system that keeps the best `depth` results of `first`, and scores them again.

    `score(query, documents)` gets each document as a dict of its `id`, its fields and its
    first `_score`, and returns a number for each.
    """
    if not callable(score):
        raise SettingError(_("rerank takes a system, then a function of a query and its documents"))
    if not (isinstance(depth, Integral) and depth >= 1):
        raise SettingError(_("the depth must be 1 or more"))
    return Composite((first,), lambda parts: Reranking.of(parts[0], score, int(depth)))


def fuse(*systems: Spec, weights: Sequence[float] = (), fusion: str = "sum") -> Composite:
    """Any systems joined as `+` joins them in a SPEC. `fusion` is `sum` or `rrf`."""
    if len(systems) < 2 or not (
        isinstance(weights, Sequence) and len(weights) in (0, len(systems))
    ):
        raise SettingError(_("fuse takes two or more systems, and a weight for each or for none"))

    def build(parts: list[System]) -> System:
        weighted = [part.set("weight", str(w)) for part, w in zip(parts, weights, strict=False)]
        fused = _fused(weighted or parts)
        return fused if fusion == "sum" else fused.set("fusion", str(fusion))

    return Composite(systems, build)


def _fused(systems: list[System]) -> System:
    parts = [part for one in systems for part in (one.parts if isinstance(one, Fusion) else [one])]
    if len(parts) > _MOST_PARTS:
        raise SettingError(_("at most {n} systems can be fused", n=_MOST_PARTS))
    return System.joined(parts)


class Systems:
    """What the systems of one collection stand for. A file is loaded again once it has changed."""

    def __init__(
        self, saved: Callable[[], Mapping[str, str]], topic_of: Callable[[str], str]
    ) -> None:
        """`saved` gives the SPEC of each saved name, and `topic_of` the topic of a query."""
        self._saved, self._topic_of = saved, topic_of
        self.default = System("bm25")
        self._run_file = lru_cache(maxsize=8)(self._read_run)
        self._python = lru_cache(maxsize=8)(self._run_python)

    def __getitem__(self, given: Spec) -> System:
        match given:
            case None:
                return self.default
            case System():
                return given
            case str():
                return _built_in(given) or self._parse(given, isinstance(given, TypedSpec))
            case Model():
                return model_system(given)
            case Composite():
                return given.build([self[part] for part in given.parts])
            case _ if callable(given):
                return function_system(given)
        return self._of_run(_as_run(given))

    def _parse(self, spec: str, is_typed: bool, nested: int = 0) -> System:
        return _fused([self._part(part, is_typed, nested) for part in split_parts(spec)])

    def _part(self, spec: str, is_typed: bool, nested: int) -> System:
        name, _colon, rest = (half.strip() for half in spec.partition(":"))
        if name.lower() in MODELS:
            return System.parse_part(spec)
        if name.lower() not in ("run", "python"):
            return self._named(name, nested).with_settings(rest)
        file, settings = file_and_settings(rest)
        if name.lower() == "run":
            return self._run_file(file, files.version(Path(file).expanduser())).with_settings(
                settings
            )
        if not is_typed:
            raise SettingError(
                _("python: runs code, so it must be typed: on the command line or in the explorer")
            )
        file, _colon, variable = file.rpartition(":")
        if not (file and variable.isidentifier()):
            raise SettingError(_("write python:FILE.py:NAME, where the file defines NAME"))
        return self._python(file, variable, files.version(Path(file).expanduser())).with_settings(
            settings
        )

    def _named(self, name: str, nested: int) -> System:
        saved = self._saved()
        if name not in saved:
            if name.lower() in ("rm3", "rocchio"):
                cause = _("{name} is feedback for a model, as in bm25:feedback={name}")
                raise SettingError(cause.format(name=name.lower()))
            known = ", ".join([*MODELS, *saved, "run:FILE"])
            raise SettingError(_("unknown model “{name}”; use {known}", name=name, known=known))
        if nested == _MOST_NESTED:
            raise SettingError(_("the saved system “{name}” is defined by itself", name=name))
        return self._parse(saved[name], False, nested + 1)

    def _read_run(self, file: str, _version: object) -> System:
        from tui_ir.evaluation.run_files import read_runs

        return self._of_run(read_runs(Path(file).expanduser())[0], "run:" + quoted(file))

    def _of_run(self, run: "Run", origin: str = "") -> System:
        from tui_ir.evaluation.run_system import RunSystem

        return RunSystem.of(run, self._topic_of, origin)

    def _run_python(self, file: str, variable: str, _version: object) -> System:
        path = Path(file).expanduser()
        # As when Python runs a script, the file can import its neighbours.
        sys.path.insert(0, folder := str(path.resolve().parent))
        try:
            defined = call(file, partial(runpy.run_path, str(path)))
        finally:
            sys.path.remove(folder)
        if defined.get(variable) is None:
            raise SourceError.at(file, None, _("it defines no “{name}”", name=variable))
        system = self[defined[variable]]
        origin = "python:" + quoted(f"{file}:{variable}")
        return replace(system, origin=origin) if isinstance(system, OutsideSystem) else system


@lru_cache(maxsize=64)
def _built_in(spec: str) -> System | None:
    """The system of a SPEC that names our models alone, and so means the same in any collection."""
    names = (part.partition(":")[0].strip().lower() for part in split_parts(spec))
    return System.parse(spec) if all(name in MODELS for name in names) else None


def _as_run(given: object) -> "Run":
    from tui_ir.reading.formats.runs import Run, load_run

    if isinstance(given, Run):
        return given
    if not (isinstance(given, Mapping) or is_frame(given)):
        cause = _(
            "a system is a SPEC, a Model, a function, or a run as a dict or a frame, not {kind}"
        )
        raise SettingError(cause.format(kind=type(given).__name__))
    return load_run(InMemory("run", given), "run")
