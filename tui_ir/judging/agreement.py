"""Several judges on the same pairs: how far they agree, and what their grades come to."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import combinations, permutations
from statistics import median, median_low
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


class JudgeAgreement(NamedTuple):
    """How far one judge agrees with all the others."""

    name: str
    graded: int
    shared: int
    """How many of those pairs someone else has graded too."""
    mean_grade: float
    agreement: float | None
    """1 − their distance from the others' grades / that distance if they were shuffled."""


class Reliability(NamedTuple):
    """How far any number of judges agree, whoever graded what. 1 is perfect and 0 is chance."""

    alpha: float | None
    """Krippendorff's, for ordinal grades. None if the shared pairs all have one grade."""
    judges: list[JudgeAgreement]
    """From the one who agrees least."""

    @property
    def outliers(self) -> list[str]:
        """The judges who agree less than half as well as the median judge."""
        known = {j.name: j.agreement for j in self.judges if j.agreement is not None}
        typical = median(known.values()) if known else 0
        return [name for name, own in known.items() if typical > 0 and own < typical / 2]


_Coincidences = dict[tuple[int, int], float]
"""How often one judge's grade met another's. Each grade of a shared pair counts 1 in all."""


def reliability(grades: Mapping[Pair, Mapping[str, int]]) -> Reliability:
    given: dict[str, list[int]] = defaultdict(list)
    everyone: _Coincidences = defaultdict(float)
    own: dict[str, _Coincidences] = defaultdict(lambda: defaultdict(float))
    for of_pair in grades.values():
        votes = [(judge, grade) for judge, grade in of_pair.items() if judge != SETTLED]
        for judge, grade in votes:
            given[judge].append(grade)
        for (judge, grade), (_other, met) in permutations(votes, 2):
            for table in everyone, own[judge]:
                table[grade, met] += 1 / (len(votes) - 1)
    # The ordinal distance of two grades is that of their middle ranks among all that were given.
    counts = _margin(everyone, 0)
    rank = {g: sum(n for h, n in counts.items() if h < g) + counts[g] / 2 for g in counts}

    def beyond_chance(table: _Coincidences, not_drawn: int) -> float | None:
        rows, columns = _margin(table, 0), _margin(table, 1)
        observed = sum(n * (rank[a] - rank[b]) ** 2 for (a, b), n in table.items())
        chance = sum(rows[a] * columns[b] * (rank[a] - rank[b]) ** 2 for a in rows for b in columns)
        return 1 - observed * (sum(rows.values()) - not_drawn) / chance if chance else None

    judges = [
        JudgeAgreement(
            name,
            len(theirs),
            round(sum(own[name].values())),
            sum(theirs) / len(theirs),
            beyond_chance(own[name], 0),
        )
        for name, theirs in sorted(given.items())
    ]
    judges.sort(key=lambda judge: 2 if judge.agreement is None else judge.agreement)
    # In alpha, no grade is drawn to meet itself.
    return Reliability(beyond_chance(everyone, 1), judges)


def _margin(table: _Coincidences, side: int) -> dict[int, float]:
    totals: dict[int, float] = defaultdict(float)
    for both, n in table.items():
        totals[both[side]] += n
    return totals
