"""A predicted rating, taken apart, and what every model offers."""

from dataclasses import dataclass
from typing import Literal, Protocol

from tui_ir.engine.arrays import Array
from tui_ir.recommend.votes import Vote

AddendKind = Literal[
    "mean", "user mean", "item mean", "user bias", "item bias", "user", "item", "term", "limit"
]


@dataclass(frozen=True)
class Addend:
    """One part of a prediction: `share = blend · weight · value / divisor`."""

    kind: AddendKind
    id: str
    """The neighbour or the term; for a mean or a bias, whose it is."""
    value: float
    """A neighbour's deviation, a term's weight in the item, or the sum that is being averaged."""
    weight: float = 1.0
    """A neighbour's similarity, or a term's weight in the profile."""
    divisor: float = 1.0
    blend: float = 1.0
    """The model's part in a blend."""
    rating: float | None = None
    """The rating that a neighbour brings."""
    count: int = 0
    """The ratings behind it: those in common with a neighbour, or those averaged."""

    @property
    def share(self) -> float:
        return self.blend * self.weight * self.value / self.divisor


@dataclass(frozen=True)
class Prediction:
    """The rating that a user is expected to give an item, and how it comes about."""

    user: str
    item: str
    score: float
    parts: list[Addend]
    """The parts' shares add up to the score."""
    notes: list[str]
    votes: list[Vote] | None
    """The votes for the item, if the model orders its lists by them."""


class Predictor(Protocol):
    """A model fitted to ratings."""

    def predict(self, users: Array, items: Array) -> Array:
        """A rating for each pair, which may lie beyond the scale."""

    def parts(self, user: int, item: int) -> list[Addend]: ...
