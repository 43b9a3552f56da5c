"""Several judges on the same pairs: how far they agree, and what their grades come to."""

from collections import Counter
from collections.abc import Mapping
from itertools import combinations
from statistics import median_low
from typing import NamedTuple

from tui_ir.judging.verdict import Pair

SETTLED = "(settled)"
"""The name under which a disagreement's final grade is logged."""


def merged(grades: Mapping[str, int]) -> int:
    """The merge rule: a settled grade stands; otherwise the median, the lower if there are two."""
    return grades[SETTLED] if SETTLED in grades else median_low(grades.values())


def disputed(grades: Mapping[str, int]) -> bool:
    return len({grade for judge, grade in grades.items() if judge != SETTLED}) > 1


class Agreement(NamedTuple):
    """How far two judges agree on the pairs that both have graded."""

    judges: tuple[str, str]
    shared: int
    observed: float
    """The share of the pairs to which both gave the same grade."""
    chance: float
    """The share expected if each had dealt out their own grades at random."""

    @property
    def kappa(self) -> float | None:
        """Cohen's kappa. None if both only ever gave one and the same grade."""
        return (self.observed - self.chance) / (1 - self.chance) if self.chance < 1 else None


def agreements(grades: Mapping[Pair, Mapping[str, int]]) -> list[Agreement]:
    """The agreement of each two judges who share a pair."""
    shared: dict[tuple[str, str], list[tuple[int, int]]] = {}
    for given in grades.values():
        for first, second in combinations(sorted(given.keys() - {SETTLED}), 2):
            shared.setdefault((first, second), []).append((given[first], given[second]))
    found = []
    for judges, both in sorted(shared.items()):
        firsts, seconds = (Counter(column) for column in zip(*both, strict=True))
        chance = sum(count * seconds[grade] for grade, count in firsts.items()) / len(both) ** 2
        found.append(Agreement(judges, len(both), sum(a == b for a, b in both) / len(both), chance))
    return found
