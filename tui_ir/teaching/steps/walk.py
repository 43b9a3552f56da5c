"""A walk is an algorithm run once, leaving a sentence and a picture for each of its steps."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from tui_ir.engine.search import Searcher
from tui_ir.render.text import Line, clip
from tui_ir.teaching.steps.subject import Subject, Unsuited

Picture = Callable[[int, int], list[Line]]
"""Gives the lines for a width and a height."""


class Step(NamedTuple):
    sentence: str
    picture: Picture


class Knob(NamedTuple):
    value: int
    low: int
    high: int
    label: str
    """Its name and its value, as they are shown."""


class Walk:
    TITLE = ""
    SUMMARY = ""

    def __init__(self, searcher: Searcher, query: str, knob: int | None = None) -> None:
        self.subject = Subject(searcher, query)
        self.notes = self.subject.notes
        """What was taken in place of the query, and which window of the corpus is shown."""
        self.knob: Knob | None = None
        self.answer: Any = None
        """What the algorithm ends in; None if the corpus has too little to run it on."""
        self._asked_knob = knob
        try:
            self._steps = list(self.run())
        except Unsuited as reason:
            self._steps = [Step(str(reason), lambda _width, _height: [])]

    def run(self) -> Iterator[Step]:
        """Yield each step, and set `answer`."""
        raise NotImplementedError

    def adjustable(self, usual: int, low: int, high: int, label: Callable[[int], str]) -> int:
        """Declare the knob, and give its value."""
        value = min(max(usual if self._asked_knob is None else self._asked_knob, low), high)
        self.knob = Knob(value, low, high, label(value))
        return value

    def __len__(self) -> int:
        return len(self._steps)

    def clamp(self, step: int) -> int:
        """The nearest step that exists. A negative one is the last."""
        return step if 0 <= step < len(self) else len(self) - 1

    def sentence(self, step: int) -> str:
        return self._steps[self.clamp(step)].sentence

    def draw(self, step: int, width: int, height: int) -> list[Line]:
        if width < 1 or height < 1:
            return []
        lines = self._steps[self.clamp(step)].picture(width, height)
        return [clip(line, width) for line in lines[:height]]
