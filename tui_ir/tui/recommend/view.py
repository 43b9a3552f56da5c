"""What the recommender's panes draw."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from tui_ir.engine.arrays import Array
from tui_ir.recommend import Recommender
from tui_ir.recommend.prediction import Prediction
from tui_ir.recommend.ratings import Ratings
from tui_ir.recommend.spec import MODELS
from tui_ir.tui.workbench.state import State

UserAndItem = tuple[int, int]
"""A user and an item, by number."""


@dataclass
class EditedRatings:
    """Ratings with the user's edits, which no file holds."""

    name: str
    recommender: Recommender
    scale: tuple[float, float]
    """The lowest and the highest of the ratings as they were read."""
    edits: list[tuple[UserAndItem, float | None]] = field(default_factory=list)
    """Each edited cell, with what it held before."""

    @classmethod
    def of(cls, name: str, recommender: Recommender) -> "EditedRatings":
        return cls(name, recommender, recommender.ratings.scale)


def cell_of(ratings: Ratings, state: State) -> UserAndItem:
    """The chosen cell; until there is one, the first user's first empty one."""
    user, item = state.cell or ("", "")
    row = ratings.user_numbers.get(user, 0)
    if item in ratings.item_numbers:
        return row, ratings.item_numbers[item]
    return row, int(next(iter(ratings.unrated_by(row)), 0))


def usual_models(recommender: Recommender) -> list[str]:
    """The models that these ratings can serve, the default first."""
    names = [name for name in MODELS if name != "content" or recommender.catalogue]
    return list(dict.fromkeys([recommender.default_model, *names]))


@lru_cache(maxsize=1)
def _ranking(recommender: Recommender, model: str, user: int) -> dict[int, float]:
    items, scores = next(recommender.fitted(model).rankings([user]))
    return dict(zip(items.tolist(), scores.tolist(), strict=True))


@dataclass(frozen=True)
class RecommendView:
    """One cell of the rating matrix, with its predictions and its user's best items."""

    draft: EditedRatings
    recommender: Recommender
    model: str
    cell: UserAndItem
    ranking: dict[int, float]
    """The user's unrated items with their predictions, the best first."""
    predictions: dict[str, Prediction]
    """The cell's prediction by each model."""
    omitted: frozenset[str]

    @classmethod
    def of(cls, draft: EditedRatings, state: State) -> "RecommendView":
        recommender = draft.recommender
        ratings, model = recommender.ratings, state.recommender or recommender.default_model
        user, item = cell = cell_of(ratings, state)
        predictions = {
            name: recommender.explain(ratings.users[user], ratings.items[item], name)
            for name in dict.fromkeys([*usual_models(recommender), model])
        }
        ranking = _ranking(recommender, model, user)
        return cls(draft, recommender, model, cell, ranking, predictions, state.omitted)

    @cached_property
    def votes(self) -> Array | None:
        """The sum of the votes for each item, if the model orders its list by them."""
        voting = self.recommender.fitted(self.model).votes
        return voting.totals(self.cell[0]) if voting else None

    @property
    def prediction(self) -> Prediction:
        return self.predictions[self.model]

    def title(self, item: int) -> str:
        return self.recommender.title(self.recommender.ratings.items[item])
