"""An exercise, and what the kinds share in making one."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from tui_ir.collection.local import LocalCollection
from tui_ir.collection.opening import open_local
from tui_ir.i18n import _
from tui_ir.render.blocks import Content
from tui_ir.render.export import export
from tui_ir.render.numbers import decimal
from tui_ir.render.table import Column, Table
from tui_ir.teaching.exercises.question import TOLERANCE, Question
from tui_ir.teaching.steps.walk import Walk

TermCounts = Mapping[str, Sequence[int]]
"""Each term's count in documents 1, 2 and so on."""


@dataclass(frozen=True)
class Exercise:
    """Some data, the conventions that apply to it, and questions on it."""

    given: Content
    questions: Sequence[Question]

    @property
    def content(self) -> Content:
        """All that the student is told before the questions."""
        if not any(question.tolerance for question in self.questions):
            return self.given
        rounding = _("Round to three decimals; an answer within {margin} is right.")
        return [*self.given, rounding.format(margin=decimal(TOLERANCE))]

    @property
    def statement(self) -> str:
        """The content in Markdown."""
        return export("markdown", self.content)


class Pointless(Exception):
    """The data that were drawn have a tie, or do not make the exercise's point."""


def require(*conditions: object) -> None:
    """Have the data drawn again unless all the conditions hold."""
    if not all(conditions):
        raise Pointless


def some_words(random: Random, count: int) -> list[str]:
    words = _("sun sea sand boat wind rain moon fish rock wave salt star cloud river lake snow")
    return random.sample(words.split(), count)


def some_documents(random: Random, count: int, size: int) -> list[int]:
    return sorted(random.sample(range(1, size + 1), count))


def counted(counts: TermCounts, size: int | None = None) -> LocalCollection:
    """`size` is N, if there are more documents than these."""
    matrix = {term: {str(n): tf for n, tf in enumerate(row, 1)} for term, row in counts.items()}
    return open_local(matrix, matrix=True, size=size)


def counts_table(counts: TermCounts) -> Table:
    size = len(next(iter(counts.values())))
    columns = [Column(_("term"), text=True), *(Column(f"d{n}") for n in range(1, size + 1))]
    return Table(columns, [[term, *row] for term, row in counts.items()])


def steps_of(walk: Walk, steps: Iterable[int]) -> list[Content]:
    """Some steps of a step-through. Negative numbers count from its end."""
    return [[walk.sentence(n % len(walk)), *walk.exhibits(n % len(walk))] for n in steps]
