"""What to expect before looking at tastes: the mean, a user's generosity and an item's merit."""

import numpy as np

from tui_ir.engine.arrays import Array
from tui_ir.recommend.prediction import Addend, AddendKind
from tui_ir.recommend.ratings import Ratings

_ROUNDS = 10


class Baseline:
    """Damped means of what the other biases leave unexplained, found in turns."""

    def __init__(self, ratings: Ratings, user_damping: float, item_damping: float) -> None:
        self._ratings = ratings
        self._mean = ratings.value.sum() / len(ratings)
        user, item = ratings.user.astype(np.intp), ratings.item.astype(np.intp)
        rest = ratings.value - self._mean
        self._user_divisors = np.maximum(ratings.user_counts + user_damping, 1)
        self._item_divisors = np.maximum(ratings.item_counts + item_damping, 1)
        self._user_bias = np.zeros(len(ratings.users))
        for _round in range(_ROUNDS):
            self._item_sums = np.bincount(item, rest - self._user_bias[user], len(ratings.items))
            self._item_bias = self._item_sums / self._item_divisors
            self._user_sums = np.bincount(user, rest - self._item_bias[item], len(ratings.users))
            self._user_bias = self._user_sums / self._user_divisors

    def predict(self, users: Array, items: Array) -> Array:
        return self._mean + self._user_bias[users] + self._item_bias[items]

    def parts(self, user: int, item: int) -> list[Addend]:
        ratings = self._ratings
        return [
            _overall_mean(ratings),
            Addend(
                "user bias",
                ratings.users[user],
                float(self._user_sums[user]),
                divisor=float(self._user_divisors[user]),
                count=int(ratings.user_counts[user]),
            ),
            Addend(
                "item bias",
                ratings.items[item],
                float(self._item_sums[item]),
                divisor=float(self._item_divisors[item]),
                count=int(ratings.item_counts[item]),
            ),
        ]


class OwnMean:
    """The user's mean rating, or the item's; the mean of all if it has none."""

    def __init__(self, ratings: Ratings, of_users: bool) -> None:
        self._ratings, self._of_users = ratings, of_users
        self._counts = ratings.user_counts if of_users else ratings.item_counts
        owner = ratings.user if of_users else ratings.item
        self._sums = np.bincount(owner, ratings.value, len(self._counts))
        self._means = np.full(len(self._counts), _overall_mean(ratings).share)
        np.divide(self._sums, self._counts, self._means, where=self._counts > 0)

    def predict(self, users: Array, items: Array) -> Array:
        return self._means[users if self._of_users else items]

    def parts(self, user: int, item: int) -> list[Addend]:
        ratings, owner = self._ratings, user if self._of_users else item
        if not (count := int(self._counts[owner])):
            return [_overall_mean(ratings)]
        kind: AddendKind = "user mean" if self._of_users else "item mean"
        name = (ratings.users if self._of_users else ratings.items)[owner]
        return [Addend(kind, name, float(self._sums[owner]), divisor=count, count=count)]


def _overall_mean(ratings: Ratings) -> Addend:
    return Addend("mean", "", float(ratings.value.sum()), divisor=len(ratings), count=len(ratings))
