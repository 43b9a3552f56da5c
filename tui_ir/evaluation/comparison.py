"""Is one system really better than another? Paired tests over topics."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from tui_ir.engine.arrays import Array
from tui_ir.errors import SettingError
from tui_ir.evaluation.definitions import unjudged_share
from tui_ir.evaluation.measures import Measure
from tui_ir.evaluation.report import Report, Reports
from tui_ir.i18n import _
from tui_ir.plumbing.notebooks import Displayable, DisplayableList

SHUFFLES = 10_000
SIGNIFICANCE = 0.05
# A smaller difference between two values of a measure is only rounding.
TIE = 1e-9
# Shares of unjudged results further apart than this may decide a comparison by themselves.
_UNEVEN = 0.15


def paired_t(differences: Array) -> float:
    """The two-sided p-value of Student's t for a mean difference of zero."""
    from scipy.special import stdtr

    count = len(differences)
    if count < 2 or not differences.any():
        return 1.0
    error = differences.std(ddof=1) / np.sqrt(count)
    return float(2 * stdtr(count - 1, -abs(differences.mean()) / error)) if error else 0.0


def randomisation(differences: Array) -> float:
    """How often flipping the topics' signs at random gives a difference as large, either way."""
    differences = differences[differences != 0]
    observed, count = abs(differences.sum()) - TIE, len(differences)
    if 2**count <= SHUFFLES:
        signs = np.array(list(product((-1, 1), repeat=count)))
        return float((abs(signs @ differences) >= observed).mean())
    chance, as_large = np.random.default_rng(0), 0
    for _round in range(10):
        flipped = chance.integers(0, 2, (SHUFFLES // 10, count), np.int8).astype(np.float64)
        as_large += int((abs(differences.sum() - 2 * (flipped @ differences)) >= observed).sum())
    # The observed signs are one of the possible ones, so p is never 0.
    return (as_large + 1) / (SHUFFLES + 1)


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values, raised so that testing several at once is no easier than testing one."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.take(p_values, order) * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1).tolist()


@dataclass(frozen=True)
class Comparison(Displayable):
    """One system against the baseline, on one measure. Both p-values have Holm's correction."""

    system: str
    baseline: str
    measure: str
    topics: list[str] = field(repr=False)
    differences: Array = field(repr=False)
    """For each of the `topics`, the system's value less the baseline's."""
    t_test: float
    randomisation: float
    caution: str = ""
    """A warning, if one system has far more unjudged results, which count against it."""

    @property
    def title(self) -> str:
        return Measure.parse(self.measure).title(len(self.differences))

    @property
    def difference(self) -> float:
        return float(self.differences.mean())

    @property
    def interval(self) -> tuple[float, float] | None:
        """The difference's 95% confidence interval, by Student's t. One topic gives none."""
        from scipy.special import stdtrit

        if (count := len(self.differences)) < 2:
            return None
        error = self.differences.std(ddof=1) / np.sqrt(count)
        margin = float(stdtrit(count - 1, 1 - SIGNIFICANCE / 2) * error)
        return self.difference - margin, self.difference + margin

    @property
    def gains(self) -> Array:
        """The differences, turned so that a positive one is always for the better."""
        return self.differences * Measure.parse(self.measure).definition.sign

    @property
    def wins(self) -> int:
        return int((self.gains > 0).sum())

    @property
    def losses(self) -> int:
        return int((self.gains < 0).sum())

    @property
    def ties(self) -> int:
        return int((self.differences == 0).sum())

    @property
    def significant(self) -> bool:
        """Whether both tests find the difference significant."""
        return max(self.t_test, self.randomisation) < SIGNIFICANCE

    def __repr__(self) -> str:
        figures = f"{self.measure} {self.difference:+.4f}, p={self.t_test:.2g}"
        return f"<Comparison of {self.system} with {self.baseline}: {figures}>"


class Comparisons(DisplayableList[Comparison]):
    """Several systems against one baseline."""


def _caution(*pair: Report) -> str:
    if not all(report.outcome.ranked for report in pair):
        return ""
    (low, better), (high, worse) = sorted((unjudged_share(r.outcome), r.name) for r in pair)
    message = _(
        "{worse} has {high:.0%} of its top 10 unjudged and {better} {low:.0%}, which favours "
        "{better}: judge a pool of both before you trust the difference"
    )
    return message.format(worse=worse, high=high, better=better, low=low) * (high - low > _UNEVEN)


def cautions(tests: Iterable[Comparison]) -> list[str]:
    return list(dict.fromkeys(test.caution for test in tests if test.caution))


def compare(reports: Sequence[Report], measure: str = "AP", baseline: int | str = 0) -> Comparisons:
    """Every other report against the baseline, given by place or name, on the same topics."""
    if not (
        isinstance(reports, Sequence) and reports and all(isinstance(r, Report) for r in reports)
    ):
        raise SettingError(_("compare takes a list of reports, as evaluate gives them"))
    base = Reports(reports)[baseline]
    chosen = Measure.parse(str(measure))
    if not chosen.applies_to(base.outcome):
        return Comparisons()
    others = [r for r in reports if r is not base and chosen.applies_to(r.outcome)]
    if any(report.topics != base.topics for report in others):
        raise SettingError(_("systems can only be compared on the same topics"))
    differences = [
        chosen.per_topic(report.outcome) - chosen.per_topic(base.outcome) for report in others
    ]
    differences = [np.where(abs(values) < TIE, 0, values) for values in differences]
    t_tests = holm([paired_t(values) for values in differences])
    shuffled = holm([randomisation(values) for values in differences])
    return Comparisons(
        Comparison(r.name, base.name, str(chosen), base.topics, values, t, p, _caution(r, base))
        for r, values, t, p in zip(others, differences, t_tests, shuffled, strict=True)
    )


def compare_on_all(reports: Sequence[Report]) -> list[Comparison]:
    """Every other report against the first, on each measure but the share that is judged."""
    measures = [name for name in reports[0].values if not name.startswith("Judged")]
    return [found for measure in measures for found in compare(reports, measure)]
