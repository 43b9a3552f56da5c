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


@dataclass(frozen=True)
class HeldOutScores:
    """How well one recommender predicted held-out ratings, and ranked the liked items."""

    name: str
    rmse: float | None
    mae: float | None
    """None for a ranking that predicts no ratings."""
    top: dict[str, float]
    """The means of P@k, R@k and nDCG@k; empty if no held-out item is liked."""


@dataclass(frozen=True)
class Evaluation:
    """Recommenders compared on the same held-out ratings."""

    results: list[HeldOutScores]
    """One for each model, and a last one for showing the most popular items."""
    ratings: int
    users: int
    """How many users' top lists were measured."""
    liked_from: float
    notes: list[str]

    @property
    def rmse(self) -> float | None:
        return self.results[0].rmse

    @property
    def mae(self) -> float | None:
        return self.results[0].mae


def evaluate(
    blends: Iterable[Blend], train: Ratings, test: Ratings, k: int, most_users: int | None
) -> Evaluation:
    """A user is a topic, and the held-out items that they liked are its relevant documents."""
    if not len(test):
        raise SettingError(_("there are too few ratings to hold any out"))
    liked = test.only(test.value >= train.liked_from)
    users = np.unique(liked.user).tolist()
    if most_users and len(users) > most_users:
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
        results.append(HeldOutScores(blend.name, rmse, mae, top))
    popular = measured(by_popularity(train.unrated_by(user)) for user in users)
    results.append(HeldOutScores(_("most popular"), None, None, popular))
    liked_from = float(liked.value.min(initial=train.scale[1]))
    return Evaluation(results, len(test), len(users), liked_from, _cautions(train, test))


def _cautions(train: Ratings, test: Ratings) -> list[str]:
    notes = []
    if seen := int(np.isin(test.cells, train.cells).sum()):
        notes.append(_("test ratings that were also learnt from, which flatters: {n:,}", n=seen))
    if new := int((train.user_counts[test.user] == 0).sum()):
        notes.append(_("test ratings of users with no others, given the baseline: {n:,}", n=new))
    return notes
