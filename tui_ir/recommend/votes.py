"""What to show a user: the items that the most similar users liked.

A predicted rating says how much an item would be liked if it were seen, and so favours obscure
items. Votes also say how likely it is to be wanted.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from tui_ir.engine.arrays import Array
from tui_ir.recommend.ratings import Ratings

# Similarities this close are equal, and differ only by rounding.
_TIE = 1e-12


class Vote(NamedTuple):
    """A similar user who liked an item. The vote counts for their similarity."""

    user: str
    similarity: float


class Votes:
    """A recommender in which the `k` users with the most similar likes vote for what they liked."""

    def __init__(self, ratings: Ratings, k: int) -> None:
        self._users, self._k = ratings.users, k
        liked = ratings.only(ratings.value >= ratings.liked_from)
        shape = len(ratings.users), len(ratings.items)
        self._likes = csr_array((np.ones(len(liked)), (liked.user, liked.item)), shape)
        self._counts = liked.user_counts

    def _voters(self, user: int) -> tuple[Array, Array]:
        """The voters, nearest first, and their cosines. Those that tie with the k-th are kept."""
        in_common = self._likes @ self._likes[[user]].toarray()[0]
        in_common[user] = 0
        others = in_common.nonzero()[0]
        cosines = in_common[others] / np.sqrt(self._counts[others] * self._counts[user])
        order = np.argsort(-cosines, kind="stable")
        if len(order) > self._k:
            order = order[cosines[order] >= cosines[order[self._k - 1]] - _TIE]
        return others[order], cosines[order]

    def totals(self, user: int) -> Array:
        """The sum of the votes for each item."""
        voters, cosines = self._voters(user)
        return cosines @ self._likes[voters]

    def cast_for(self, user: int, items: Array) -> list[list[Vote]]:
        """The votes for each of these items, the weightiest first."""
        voters, cosines = self._voters(user)
        every = list(map(Vote, [self._users[voter] for voter in voters], cosines.tolist()))
        by_item = self._likes[voters].T.tocsr()[items]
        return [[every[n] for n in sorted(row)] for row in by_item.tolil().rows]
