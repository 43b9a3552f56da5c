"""Settings that know their own values, so that they can be parsed, stepped and swept."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from tui_ir.errors import SettingError
from tui_ir.i18n import _
from tui_ir.plumbing.specs import Value


def evenly(low: float, high: float, count: int) -> tuple[float, ...]:
    return tuple(round(low + n * (high - low) / (count - 1), 10) for n in range(count))


@dataclass(frozen=True)
class Number:
    """A setting that is a number between two limits, such as BM25's `k1`."""

    name: str
    meaning: str
    default: float
    low: float
    high: float
    step: float
    usual: tuple[float, ...] = ()
    """The values that a sweep tries unless told others."""
    whole: bool = False
    per_document: float = math.inf
    """The default is no more than this times the number of documents."""

    def parse(self, text: str) -> float:
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        if value != self.default and not self.low <= value <= self.high:
            raise SettingError(
                _(
                    "{name} must be a number from {low} to {high}, not “{text}”",
                    name=self.name,
                    low=f"{self.low:g}",
                    high=f"{self.high:g}",
                    text=text,
                )
            )
        if self.whole and value != self.default and value % 1:
            raise SettingError(
                _("{name} must be a whole number, not “{text}”", name=self.name, text=text)
            )
        return value

    def moved(self, value: Value, steps: int) -> float:
        """The value some steps away. An infinite default lies one step below the lowest."""
        if value == math.inf:
            return self.low if steps > 0 else math.inf
        # Small whole numbers matter one by one.
        step = 1 if self.whole and float(value) + steps / 2 < 2 * self.step else self.step
        moved = round(float(value) + steps * step, 10)
        if moved < self.low and self.default == math.inf:
            return math.inf
        return min(max(moved, self.low), self.high)


@dataclass(frozen=True)
class Choice:
    """A setting that is one of some words, such as `idf=plain`."""

    name: str
    meaning: str
    choices: tuple[str, ...]
    """The first is the default."""
    check_other: Callable[[str], None] | None = None
    """If given, other values are allowed unless this raises."""

    @property
    def default(self) -> str:
        return self.choices[0]

    def parse(self, text: str) -> str:
        if self.check_other:
            self.check_other(text)
        elif text not in self.choices:
            raise SettingError(
                _(
                    "{name} must be one of {choices}, not “{text}”",
                    name=self.name,
                    choices=", ".join(self.choices),
                    text=text,
                )
            )
        return text

    def moved(self, value: Value, steps: int) -> str:
        place = self.choices.index(value) if value in self.choices else 0
        return self.choices[(place + steps) % len(self.choices)]


class Text(Choice):
    """A setting that is typed, such as a file's name or a formula, and so has no next value."""

    def parse(self, text: str) -> str:
        return text

    def moved(self, value: Value, steps: int) -> str:
        return str(value)


Parameter = Number | Choice
