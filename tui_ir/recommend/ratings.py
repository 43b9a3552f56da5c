"""A sparse rating matrix, as an immutable value."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tui_ir.engine.arrays import Array, offsets_of
from tui_ir.errors import NotFound
from tui_ir.i18n import _
from tui_ir.reading.formats.ratings import RatingRows


@dataclass(frozen=True, eq=False)
class Ratings:
    """Who gave which item what rating. Users and items are numbers into the lists of ids."""

    users: list[str]
    items: list[str]
    user: Array
    item: Array
    value: Array
    """With `user` and `item`, an entry for each rating, in the order of the file."""

    @classmethod
    def of(cls, rows: RatingRows) -> "Ratings":
        """Of a pair that is rated twice, the later rating is kept."""
        user, item = np.asarray(rows.user), np.asarray(rows.item)
        every = cls(list(rows.users), list(rows.items), user, item, np.asarray(rows.value))
        from_the_end = np.unique(every.cells[::-1], return_index=True)[1]
        return every.only(np.sort(len(user) - 1 - from_the_end))

    def __len__(self) -> int:
        return len(self.value)

    def only(self, chosen: Array) -> "Ratings":
        """Some of the ratings. Users and items keep their numbers."""
        return replace(
            self, user=self.user[chosen], item=self.item[chosen], value=self.value[chosen]
        )

    @property
    def cells(self) -> Array:
        """Each rating's user and item, as one number."""
        return self.user.astype(np.int64) << 32 | self.item

    @cached_property
    def scale(self) -> tuple[float, float]:
        return float(self.value.min()), float(self.value.max())

    @property
    def liked_from(self) -> float:
        """The top quarter of the scale is liked: 4 and up out of 5, and 8 and up out of 10."""
        low, high = self.scale
        return low + 0.75 * (high - low)

    @cached_property
    def longest_value(self) -> int:
        """The most characters that a rating takes to write."""
        return max(len(f"{value:g}") for value in np.unique(self.value).tolist())

    @cached_property
    def user_numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.users)}

    @cached_property
    def item_numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.items)}

    def user_number(self, user: object) -> int:
        if str(user) not in self.user_numbers:
            raise NotFound(_("no user has the id “{id}”", id=user))
        return self.user_numbers[str(user)]

    def item_number(self, item: object) -> int:
        if str(item) not in self.item_numbers:
            raise NotFound(_("no item has the id “{id}”", id=item))
        return self.item_numbers[str(item)]

    @cached_property
    def user_counts(self) -> Array:
        return np.bincount(self.user, minlength=len(self.users))

    @cached_property
    def item_counts(self) -> Array:
        return np.bincount(self.item, minlength=len(self.items))

    @cached_property
    def _by_user(self) -> tuple[Array, Array]:
        return np.argsort(self.user, kind="stable"), offsets_of(self.user_counts)

    def entries_of(self, user: int) -> Array:
        order, offsets = self._by_user
        return order[offsets[user] : offsets[user + 1]]

    def given_by(self, user: int) -> dict[int, float]:
        entries = self.entries_of(user)
        return dict(zip(self.item[entries].tolist(), self.value[entries].tolist(), strict=True))

    def unrated_by(self, user: int) -> Array:
        return np.delete(np.arange(len(self.items)), self.item[self.entries_of(user)])

    def with_rating(self, user: int, item: int, value: float | None) -> "Ratings":
        """A copy with one rating changed or, with None, removed."""
        is_other = (self.user != user) | (self.item != item)
        if value is None:
            return self.only(is_other)
        if not is_other.all():
            return replace(self, value=np.where(is_other, self.value, value))
        return replace(
            self,
            user=np.append(self.user, np.array([user], np.int32)),
            item=np.append(self.item, np.array([item], np.int32)),
            value=np.append(self.value, [value]),
        )

    def aligned(self, other: "Ratings") -> tuple["Ratings", "Ratings"]:
        """These ratings and the other's, with the users and items of both numbered alike."""
        users = list(dict.fromkeys(self.users + other.users))
        items = list(dict.fromkeys(self.items + other.items))
        wider = replace(self, users=users, items=items)
        user = np.array([wider.user_numbers[name] for name in other.users])[other.user]
        item = np.array([wider.item_numbers[name] for name in other.items])[other.item]
        return wider, Ratings(users, items, user, item, other.value)

    def split(self) -> tuple["Ratings", "Ratings"]:
        """Ratings to learn from, and every fifth to test on."""
        held_out = np.arange(len(self)) % 5 == 4
        return self.only(~held_out), self.only(held_out)
