"""Ratings, opened: predictions, top lists and their evaluation. This is the Python interface."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import repeat
from math import isfinite
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tui_ir.collection.local import LocalCollection
from tui_ir.collection.opening import open_local
from tui_ir.collection.source import Openable
from tui_ir.errors import SettingError, SourceError
from tui_ir.i18n import _, ngettext
from tui_ir.plumbing.folders import PathLike
from tui_ir.reading.formats.ratings import read_ratings
from tui_ir.reading.layout import find_layout, locate
from tui_ir.recommend import held_out
from tui_ir.recommend.blend import Blend
from tui_ir.recommend.catalogue import Catalogue
from tui_ir.recommend.prediction import Prediction
from tui_ir.recommend.ratings import Ratings
from tui_ir.recommend.spec import default_spec, parse_blend
from tui_ir.recommend.votes import Vote


class Recommendation(NamedTuple):
    """An item of a user's top list."""

    id: str
    score: float
    """The predicted rating."""
    title: str
    votes: list[Vote] | None
    """The votes whose sum put it in its place, or None if the list is in order of prediction."""


def open_ratings(
    source: PathLike, items: Openable | LocalCollection | None = None
) -> "Recommender":
    """Open a file of ratings, or a folder or bundled corpus that has one beside its documents.

    `items` is any source of the items' titles and texts; by default, those documents.
    """
    path = locate(source)
    if path.is_dir():
        layout = find_layout(path)
        if layout.ratings is None:
            raise SourceError.at(source, None, _("it has no file named like ratings.csv"))
        if items is None and layout.documents:
            items = path
        path = layout.ratings
    ratings, notes = _read(path)
    if items is None:
        return Recommender(ratings, None, notes)
    described = items if isinstance(items, LocalCollection) else open_local(items)
    catalogue = Catalogue(described, ratings.items)
    if missing := len(ratings.items) - catalogue.count(ratings.items):
        notes.append(
            ngettext(
                "{n} rated item is not in {name}, so it has no title or text",
                "{n} rated items are not in {name}, so they have no title or text",
                missing,
                name=described.name,
            )
        )
    return Recommender(ratings, catalogue if missing < len(ratings.items) else None, notes)


def _read(path: Path) -> tuple[Ratings, list[str]]:
    rows = read_ratings(path)
    ratings = Ratings.of(rows)
    if repeats := len(rows.value) - len(ratings):
        rows.notes.append(
            ngettext(
                "{n} rating is replaced by a later one of the same user and item",
                "{n} ratings are replaced by later ones of the same user and item",
                repeats,
            )
        )
    return ratings, rows.notes


class Recommender:
    """Ratings, ready to recommend from with any model."""

    def __init__(self, ratings: Ratings, catalogue: Catalogue | None, notes: list[str]) -> None:
        self.ratings, self.catalogue, self.notes = ratings, catalogue, notes
        self.default_model = default_spec(catalogue is not None)
        self.fitted = lru_cache(maxsize=8)(self._fit)
        self._without = lru_cache(maxsize=1)(self.with_rating)

    def __repr__(self) -> str:
        users, items = len(self.ratings.users), len(self.ratings.items)
        return f"<Recommender: {len(self.ratings)} ratings, {users} users, {items} items>"

    def _fit(self, model: str | None) -> Blend:
        return Blend(parse_blend(model or self.default_model), self.ratings, self.catalogue)

    def title(self, item: str) -> str:
        return self.catalogue.title(item) if self.catalogue else item

    def recommend(
        self, user: object, model: str | None = None, k: int | None = 10
    ) -> list[Recommendation]:
        """The `k` best items that the user has not rated, or all if `k` is None."""
        _check_count("k", k)
        blend, row = self.fitted(model), self.ratings.user_number(user)
        items, scores = next(blend.rankings([row]))
        votes = blend.votes.cast_for(row, items[:k]) if blend.votes else repeat(None)
        ids = [self.ratings.items[item] for item in items[:k].tolist()]
        return list(map(Recommendation, ids, scores.tolist(), map(self.title, ids), votes))

    def explain(self, user: object, item: object, model: str | None = None) -> Prediction:
        """A predicted rating, with the parts that add up to it. A known one is hidden first."""
        row, column = self.ratings.user_number(user), self.ratings.item_number(item)
        known = self.ratings.given_by(row).get(column)
        if known is not None and len(self.ratings) > 1:
            hidden = self._without(str(user), str(item), None).explain(user, item, model)
            note = _("the real rating, {rating:g}, is hidden for this prediction", rating=known)
            return replace(hidden, notes=[note, *hidden.notes])
        score, parts = self.fitted(model).explain(row, column)
        notes = self.notes_on(user)
        if not self.ratings.item_counts[column]:
            notes.append(_("nobody has rated this item, so it has no neighbours"))
        voting = self.fitted(model).votes
        votes = voting.cast_for(row, np.array([column]))[0] if voting else None
        return Prediction(str(user), str(item), score, parts, notes, votes)

    def notes_on(self, user: object) -> list[str]:
        count = self.ratings.user_counts[self.ratings.user_number(user)]
        if count == len(self.ratings.items):
            return [_("{user} has rated every item", user=user)]
        return [] if count else [_("{user} has no ratings, and so gets the baseline", user=user)]

    def with_rating(self, user: object, item: object, rating: float | None) -> "Recommender":
        """A copy with one rating changed or, with None, removed. No file is written."""
        if rating is not None and not isfinite(rating):
            raise SettingError(_("the rating “{text}” is not a number", text=rating))
        row, column = self.ratings.user_number(user), self.ratings.item_number(item)
        ratings = self.ratings.with_rating(row, column, rating)
        if not len(ratings):
            raise SettingError(_("the last rating cannot be removed"))
        return Recommender(ratings, self.catalogue, self.notes)

    def evaluate(
        self,
        test: PathLike | None = None,
        models: str | Iterable[str] | None = None,
        k: int = 10,
        users: int | None = None,
    ) -> held_out.Evaluation:
        """Measure models on a file of other ratings or, with none, on every fifth of these.

        Errors are over all test ratings, and the top `k` over all users or that many `users`.
        """
        _check_count("k", k)
        _check_count("users", users)
        names = [models] if isinstance(models, str) else list(models or [self.default_model])
        specs = list(map(parse_blend, names))
        if test is None:
            notes: list[str] = []
            train, unseen = self.ratings.split()
        else:
            other, notes = _read(Path(test).expanduser())
            train, unseen = self.ratings.aligned(other)
        blends = (Blend(blend, train, self.catalogue) for blend in specs)
        evaluation = held_out.evaluate(blends, train, unseen, k, users)
        evaluation.notes.extend(notes)
        return evaluation


def _check_count(name: str, count: int | None) -> None:
    if count is not None and count < 1:
        raise SettingError(_("{name} must be 1 or more, not {n}", name=name, n=count))
