"""Changes to a system that may mend a topic, each with its measured effect."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from tui_ir.engine import Number, System
from tui_ir.engine.arrays import Array
from tui_ir.evaluation.causes import Cause
from tui_ir.evaluation.comparison import TIE
from tui_ir.plumbing.specs import show_value

# Each pair of neighbouring words is counted from positions, and more would take over a second.
_MOST_PAIRS = 1000


@dataclass(frozen=True)
class Fix:
    """One changed setting, and what it does to its topic and to the others. A gain is positive."""

    change: str
    """The setting, as a SPEC has it. For synonyms and stop words, just what is added."""
    system: System
    gain: float
    on_others: Array = field(repr=False, compare=False)
    """The gain on each of the other topics."""

    @property
    def others(self) -> float:
        """The mean gain on the other topics."""
        return float(self.on_others.mean()) if len(self.on_others) else 0.0

    @property
    def better(self) -> int:
        return int((self.on_others > TIE).sum())

    @property
    def worse(self) -> int:
        return int((self.on_others < -TIE).sum())

    @property
    def overall(self) -> float:
        """The mean gain on all the topics."""
        return float(self.gain + self.on_others.sum()) / (len(self.on_others) + 1)

    @property
    def is_sound(self) -> bool:
        """Whether it raises the mean. A stop word that helps just one topic is that one's luck."""
        return self.overall > TIE and (self.better > 0 or not self.change.startswith("stop="))


Candidates = dict[str, System]
"""Ways to make one kind of change, of which only the best is worth measuring on every topic."""


def candidates(system: System, causes: Sequence[Cause], words_asked: int) -> Iterator[Candidates]:
    """`words_asked` is how many words the queries of all the topics have."""

    def adding(key: str, separator: str, texts: list[str]) -> Candidates:
        before = system.stated(key)
        return {
            f'{key}="{text}"': system.set(key, separator.join(filter(None, (before, text))))
            for text in texts
        }

    def setting(key: str, values: Sequence[float | str]) -> Candidates:
        return {f"{key}={show_value(value)}": system.set(key, value) for value in values}

    words = [cause for cause in causes if cause.word.replace(" ", "").isalnum()]
    # A word stands for just one of the query's: that whose absence it best makes up for.
    pairs = sorted((share, other, cause.word) for cause in words for share, other in cause.synonyms)
    stands_for = {other: word for _share, other, word in pairs}
    for word in dict.fromkeys(stands_for.values()):
        rules = [f"{word} => {word}, {other}" for other in stands_for if stands_for[other] == word]
        yield adding("same", "; ", rules)
    yield adding("stop", " ", [cause.word for cause in words[:1]])
    for parameter in system.model.parameters[:2]:
        if isinstance(parameter, Number) and system.formula:
            yield setting(parameter.name, parameter.usual[1::3])
    if not system.stated("match"):
        yield setting("match", ["50%", "100%"])
    if (
        "phrases" in system.parameters
        and not system.stated("phrases")
        and words_asked <= _MOST_PAIRS
    ):
        yield setting("phrases", [0.2])
