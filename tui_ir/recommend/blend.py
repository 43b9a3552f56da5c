"""A SPEC fitted to ratings: the weighted mean of its models' predictions. One model is a blend."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np

from tui_ir.engine.arrays import Array
from tui_ir.errors import SettingError
from tui_ir.i18n import _
from tui_ir.plumbing import progress
from tui_ir.recommend.baseline import Baseline, OwnMean
from tui_ir.recommend.catalogue import Catalogue
from tui_ir.recommend.content import ContentBased
from tui_ir.recommend.neighbours import Neighbours
from tui_ir.recommend.prediction import Addend, Predictor
from tui_ir.recommend.ratings import Ratings
from tui_ir.recommend.spec import RatingSpec
from tui_ir.recommend.votes import Votes

_PAIRS_AT_ONCE = 1 << 20


class Blend:
    """Predicts ratings with its models, and orders lists by `votes` or else by prediction."""

    def __init__(
        self, specs: Sequence[RatingSpec], ratings: Ratings, catalogue: Catalogue | None
    ) -> None:
        self.name = "+".join(map(str, specs))
        self._ratings, self._catalogue = ratings, catalogue
        self._baseline = cache(partial(Baseline, ratings))
        voting = [spec for spec in specs if spec.name == "votes"]
        if len(voting) > 1:
            raise SettingError(_("name votes only once"))
        self.votes = Votes(ratings, int(voting[0].number("k"))) if voting else None
        predicting = [spec for spec in specs if spec not in voting]
        total = sum(spec.number("weight") for spec in predicting)
        self._models = [(spec.number("weight") / total, self._fit(spec)) for spec in predicting]
        self._for_newcomers = self._baseline_of((predicting or specs)[0])
        self._models = self._models or [(1.0, self._for_newcomers)]

    def _baseline_of(self, spec: RatingSpec) -> Baseline:
        return self._baseline(spec.number("user_damping"), spec.number("item_damping"))

    def _fit(self, spec: RatingSpec) -> Predictor:
        ratings, baseline = self._ratings, self._baseline_of(spec)
        if spec.name == "baseline":
            return baseline
        damping = spec.number("damping")
        if spec.name == "content":
            if self._catalogue is None:
                raise SettingError(_("content needs the items' texts; name them with --items"))
            return ContentBased(
                ratings, self._catalogue, baseline, int(spec.number("terms")), damping
            )
        of_users = spec.name == "user-knn"
        centre = baseline if spec.value("centre") == "baseline" else OwnMean(ratings, of_users)
        similarity, k = str(spec.value("similarity")), int(spec.number("k"))
        return Neighbours(
            ratings, of_users, centre, similarity, k, spec.number("shrinkage"), damping
        )

    def _unclipped(self, users: Array, items: Array) -> Array:
        total = sum(weight * model.predict(users, items) for weight, model in self._models)
        is_new = self._ratings.user_counts[users] == 0
        return np.where(is_new, self._for_newcomers.predict(users, items), total)

    def predict(self, users: Array, items: Array) -> Array:
        return self._unclipped(users, items).clip(*self._ratings.scale)

    def explain(self, user: int, item: int) -> tuple[float, list[Addend]]:
        is_new = not self._ratings.user_counts[user]
        # What the models have in common, such as the mean, is shown once.
        weights: dict[Addend, float] = {}
        for weight, model in [(1.0, self._for_newcomers)] if is_new else self._models:
            for part in model.parts(user, item):
                weights[part] = weights.get(part, 0) + weight
        parts = [replace(part, blend=weight) for part, weight in weights.items()]
        unclipped = float(self._unclipped(np.array([user]), np.array([item]))[0])
        score = float(np.clip(unclipped, *self._ratings.scale))
        return score, parts + [Addend("limit", "", score - unclipped)] * (score != unclipped)

    def rankings(self, users: Sequence[int]) -> Iterator[tuple[Array, Array]]:
        """For each user, the unrated items and their predictions, the best first."""
        ratings = self._ratings
        step = max(_PAIRS_AT_ONCE // len(ratings.items), 1)
        for first in range(0, len(users), step):
            progress.report(_("Ranking each user's items"), first / len(users))
            some = users[first : first + step]
            unrated = [ratings.unrated_by(user) for user in some]
            sizes = [len(items) for items in unrated]
            every = self._unclipped(np.repeat(some, sizes), np.concatenate(unrated))
            by_user = np.split(every, np.cumsum(sizes))
            for user, items, scores in zip(some, unrated, by_user, strict=False):
                # Predictions are sorted unclipped, so those beyond the scale keep their order.
                order = np.argsort(-scores, kind="stable")
                if self.votes:
                    totals = self.votes.totals(user)[items[order]].round(9)
                    order = order[np.argsort(-totals, kind="stable")]
                yield items[order], scores[order].clip(*ratings.scale)
