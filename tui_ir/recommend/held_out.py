"""Recommenders measured on ratings that they have not seen."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from tui_ir.engine.arrays import Array
from tui_ir.errors import SettingError
from tui_ir.evaluation.measures import Measure
from tui_ir.evaluation.outcome import Outcome, QrelArrays
from tui_ir.evaluation.report import Report
from tui_ir.i18n import _
from tui_ir.recommend.blend import Blend
from tui_ir.recommend.ratings import Ratings

USERS_RANKED = 100
# 4 and up on scales of 1 to 5 and of 0.5 to 5, and 8 and up on 1 to 10.
_LIKED_FROM = 0.75


@dataclass(frozen=True)
class Result:
    name: str
    rmse: float | None
    mae: float | None
    """None for a ranking that predicts no ratings."""
    top: dict[str, float]
    """The means of P@k, R@k and nDCG@k; empty if no held-out item is liked."""


@dataclass(frozen=True)
class Evaluation:
    results: list[Result]
    """Of each model, and last of the most popular items."""
    ratings: int
    users: int
    """Those whose top N was measured."""
    liked_from: float
    notes: list[str]

    @property
    def rmse(self) -> float | None:
        return self.results[0].rmse

    @property
    def mae(self) -> float | None:
        return self.results[0].mae


def evaluate(
    blends: Iterable[Blend], train: Ratings, test: Ratings, k: int, most_users: int
) -> Evaluation:
    """A user is a topic, and the held-out items that they liked are its relevant documents."""
    if not len(test):
        raise SettingError(_("there are too few ratings to hold any out"))
    low, high = train.scale
    threshold = low + _LIKED_FROM * (high - low)
    liked = test.only(test.value >= threshold)
    users = np.unique(liked.user).tolist()
    if len(users) > most_users:
        users = [users[n * len(users) // most_users] for n in range(most_users)]
    qrels = QrelArrays(
        {str(user): dict.fromkeys(map(str, liked.given_by(user)), 1) for user in users}
    )
    measures = [Measure.parse(f"{name}@{k}") for name in ("P", "R", "nDCG")]

    def measured(rankings: Iterable[Array]) -> dict[str, float]:
        if not users:
            return {}
        lists = [list(map(str, items[:k].tolist())) for items in rankings]
        outcome = Outcome.of_lists(qrels, dict(zip(qrels.topics, lists, strict=True)))
        return Report("", outcome, measures).mean

    def by_popularity(items: Array) -> Array:
        return items[np.argsort(-train.item_counts[items], kind="stable")]

    results = []
    for blend in blends:
        errors = blend.predict(test.user, test.item) - test.value
        top = measured(items for items, _scores in blend.rankings(users))
        rmse, mae = float(np.sqrt(np.mean(errors**2))), float(np.abs(errors).mean())
        results.append(Result(blend.name, rmse, mae, top))
    popular = measured(by_popularity(train.unrated_by(user)) for user in users)
    results.append(Result(_("most popular"), None, None, popular))
    liked_from = float(liked.value.min(initial=max(high, threshold)))
    return Evaluation(results, len(test), len(users), liked_from, _doubts(train, test))


def _doubts(train: Ratings, test: Ratings) -> list[str]:
    notes = []
    if seen := int(np.isin(test.cells, train.cells).sum()):
        notes.append(_("test ratings that were also learnt from, which flatters: {n:,}", n=seen))
    if new := int((train.user_counts[test.user] == 0).sum()):
        notes.append(_("test ratings of users with no others, given the baseline: {n:,}", n=new))
    return notes
