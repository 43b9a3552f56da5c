"""A question, its answer, and what is said of an answer that a student types."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from tui_ir.i18n import _
from tui_ir.render.blocks import Content
from tui_ir.render.numbers import decimal

Answer = int | float | list[int] | str
"""A count, a measure, some numbers in order, or bits."""

TOLERANCE = 0.005
"""How far off a measure may be. It forgives rounding to three decimals at each step."""

# The pattern has no exponent, so that no answer takes long to read.
_NUMBER = r"[-+]?(?:[0-9]{1,12}(?:\.[0-9]{0,20})?|\.[0-9]{1,20})"


class Reply(NamedTuple):
    """Whether a typed answer is right, and what the student is told."""

    is_right: bool
    message: str


@dataclass(frozen=True)
class Question:
    """One thing that an exercise asks."""

    text: str
    answer: Answer
    working: Sequence[Content] = field(repr=False)
    """The steps that lead to the answer."""
    mistakes: Mapping[str, Answer] = field(default_factory=dict, repr=False)
    """What each known slip leads to, under the sentence that names it."""
    is_set: bool = False
    """Whether the numbers of the answer may come in any order."""
    among: Sequence[int] = ()
    """The documents that the answer picks from or puts in order, if it does."""

    @property
    def tolerance(self) -> float:
        return TOLERANCE if isinstance(self.answer, float) else 0

    @property
    def slips(self) -> dict[str, Answer]:
        """The mistakes that can be told from the right answer, and from those before them."""
        told: dict[str, Answer] = {}
        for name, value in self.mistakes.items():
            others = [self.answer, *told.values()]
            if value != [] and not any(_near(value, one, 2 * self.tolerance) for one in others):
                told[name] = value
        return told

    def check(self, typed: str) -> Reply:
        """Mark an answer as a student writes it, such as `0,58`, `7/12` or `d3, d1`."""
        given = self._read(typed.strip())
        if given is None:
            forms: dict[type, str] = {
                list: _("Type numbers, such as 2 4 5."),
                str: _("Type bits, such as 11001."),
            }
            return Reply(False, forms.get(type(self.answer), _("Type a number.")))
        if _near(given, self.answer, self.tolerance):
            return Reply(True, _("Right: {answer}.", answer=written(self.answer)))
        for name, value in self.slips.items():
            if _near(given, value, self.tolerance):
                return Reply(False, name)
        if _near(given, self.answer, 4 * self.tolerance):
            return Reply(False, _("Close. Keep more decimals as you work."))
        return Reply(False, _("That is not it."))

    def _read(self, typed: str) -> Answer | None:
        if isinstance(self.answer, str):
            return typed if re.fullmatch(r"[01][01\s]*", typed) else None
        if isinstance(self.answer, list):
            numbers = [int(digits) for digits in re.findall(r"[0-9]{1,12}", typed)]
            return (sorted(numbers) if self.is_set else numbers) or None
        typed = typed.replace(",", ".").replace("−", "-")
        found = re.fullmatch(rf"({_NUMBER})(?:\s*/\s*({_NUMBER}))?\s*(%?)", typed)
        if not found or not (divisor := Fraction(found[2] or 1)):
            return None
        return float(Fraction(found[1]) / divisor / (100 if found[3] else 1))


def _near(one: Answer, other: Answer, tolerance: float) -> bool:
    if isinstance(one, str) and isinstance(other, str):
        return "".join(one.split()) == "".join(other.split())
    if isinstance(one, int | float) and isinstance(other, int | float):
        return round(abs(one - other), 9) <= tolerance
    return one == other


def written(answer: Answer) -> str:
    if isinstance(answer, list):
        return " ".join(map(str, answer))
    return decimal(answer) if isinstance(answer, float) else str(answer)
