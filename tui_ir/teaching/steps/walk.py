"""A step-through, or walk: an algorithm run once, leaving a frame for each of its steps."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from tui_ir.engine import Searcher
from tui_ir.evaluation.experiment import Experiment
from tui_ir.render.blocks import Exhibit, draw
from tui_ir.render.chart import Chart
from tui_ir.render.table import Table
from tui_ir.render.text import Line, clip
from tui_ir.teaching.steps.layout import folded, scrolled
from tui_ir.teaching.steps.subject import Subject, Unsuited


class Frame(NamedTuple):
    """What one step says and shows."""

    sentence: str
    exhibits: Sequence[Exhibit]
    """The step's data, which is what a file gets."""
    layout: Callable[[int, int], list[Line]] | None = None
    """Draws the step for a width and a height, if that takes more than stacking its exhibits."""
    slide: Callable[[int, int], list[Line]] | None = None
    """Draws the step without its working, for a lesson's caption to speak over."""

    @staticmethod
    def scrolling(sentence: str, table: Table, row: int) -> "Frame":
        """A table that keeps one of its rows in view."""
        return Frame(sentence, [table], lambda w, height: scrolled(table.lines(w), row, height))

    @staticmethod
    def in_columns(sentence: str, table: Table, wanted: Sequence[bool] = ()) -> "Frame":
        """A long table, folded. If rows must go, the `wanted` stay, or else the first."""
        kept = [*wanted] or [True] * len(table.rows)
        return Frame(sentence, [table], lambda w, height: folded(table.lines(w), kept, w, height))


class Knob(NamedTuple):
    """The one number of a walk that the user can change."""

    value: int
    low: int
    high: int
    label: str
    """Its name and its value, as they are shown."""


class Walk:
    """An algorithm run on a corpus and a query. Pass `TITLE` and `SUMMARY` to `_` to show them."""

    TITLE = ""
    SUMMARY = ""
    NEEDS_QRELS = False
    """Whether it wants an `experiment`, for its judged topics."""

    def __init__(
        self,
        searcher: Searcher,
        query: str,
        knob: int | None = None,
        experiment: Experiment | None = None,
    ) -> None:
        self.query, self.experiment = query, experiment
        self.subject = Subject(searcher, query)
        self.notes = self.subject.notes
        """What was used in place of the query, and which window of the corpus is shown."""
        self.knob: Knob | None = None
        self.answer: object = None
        """What the algorithm ends in; None if the corpus has too little to run it on."""
        self._asked_knob = knob
        try:
            self._frames = list(self.run())
        except Unsuited as reason:
            self._frames = [Frame(str(reason), [])]

    def run(self) -> Iterator[Frame]:
        """Yield each step's frame, and set `answer`."""
        raise NotImplementedError

    def adjustable(self, usual: int, low: int, high: int, label: Callable[[int], str]) -> int:
        """Declare the knob, and give its value."""
        value = min(max(usual if self._asked_knob is None else self._asked_knob, low), high)
        self.knob = Knob(value, low, high, label(value))
        return value

    def __len__(self) -> int:
        return len(self._frames)

    def clamp(self, step: int) -> int:
        """`step` if it exists, and otherwise the last step."""
        return step if 0 <= step < len(self) else len(self) - 1

    def sentence(self, step: int) -> str:
        return self._frames[self.clamp(step)].sentence

    def exhibits(self, step: int) -> list[Exhibit]:
        return list(self._frames[self.clamp(step)].exhibits)

    def draw(self, step: int, width: int, height: int, as_slide: bool = False) -> list[Line]:
        if width < 1 or height < 1:
            return []
        _sentence, exhibits, layout, slide = self._frames[self.clamp(step)]
        if as_slide and slide:
            lines = slide(width, height)
        elif layout:
            lines = layout(width, height)
        elif len(exhibits) == 1 and isinstance(chart := exhibits[0], Chart):
            lines = chart.lines(width, height)
        else:
            lines = [line for exhibit in exhibits for line in draw([exhibit, []], width)][:-1]
        return [clip(line, width) for line in lines[:height]]
