"""Recommending as searching: a user's ratings become a query, and the engine scores the items."""

import numpy as np

from tui_ir.engine.arrays import Array, offsets_of
from tui_ir.engine.query import Query, QueryTerm, listed_term
from tui_ir.engine.scoring import Scorer
from tui_ir.i18n import _
from tui_ir.plumbing import progress
from tui_ir.recommend.catalogue import Catalogue
from tui_ir.recommend.prediction import Addend, Predictor
from tui_ir.recommend.ratings import Ratings

_UNDESCRIBED = -1


class ContentBased:
    """Predicts a rating from the words of the items that the user has rated."""

    def __init__(
        self, ratings: Ratings, catalogue: Catalogue, centre: Predictor, terms: int, damping: float
    ) -> None:
        self._ratings, self._catalogue, self._centre = ratings, catalogue, centre
        self._terms, self._damping = terms, damping
        self._liking = ratings.value - centre.predict(ratings.user, ratings.item)
        documents = map(catalogue.document, ratings.items)
        self._documents = np.array([_UNDESCRIBED if d is None else d for d in documents])

    def _profile(self, user: int) -> Query:
        """Rocchio's sum: the vectors of liked items pull, and those of disliked ones push.

        Each term's sum is divided by its squared weights, which makes it the least-squares
        estimate of what the term adds to a rating.
        """
        scope, terms = self._catalogue.searcher.scope, []
        entries = self._ratings.entries_of(user)
        documents = self._documents[self._ratings.item[entries]]
        described = documents != _UNDESCRIBED
        if vectors := list(map(self._catalogue.vector, documents[described].tolist())):
            rows, places = np.unique(
                np.concatenate([v.terms for v in vectors]), return_inverse=True
            )
            weights = np.concatenate([v.weights for v in vectors])
            liking = self._liking[entries[described]].repeat([len(v.terms) for v in vectors])
            sums = np.bincount(places, weights * liking)
            boosts = sums / (np.bincount(places, weights**2) + self._damping)
            # A term of one document alone says nothing of any other.
            df = scope.inverted_index.offsets[rows + 1] - scope.inverted_index.offsets[rows]
            merit = sums * boosts * (df > 1)
            chosen = np.argsort(-merit, kind="stable")[: min(self._terms, np.count_nonzero(merit))]
            terms = [
                QueryTerm(listed_term(int(rows[n]), scope), 1, float(boosts[n])) for n in chosen
            ]
        return Query.of_terms(terms, scope.index.size)

    def _scorer(self, user: int) -> Scorer:
        return self._catalogue.searcher.model_scorer(self._profile(user))

    def predict(self, users: Array, items: Array) -> Array:
        predictions = self._centre.predict(users, items)
        described = (self._documents[items] != _UNDESCRIBED).nonzero()[0]
        order = described[np.argsort(users[described], kind="stable")]
        distinct, counts = np.unique(users[order], return_counts=True)
        offsets = offsets_of(counts)
        for done, user in enumerate(distinct.tolist()):
            if done % 32 == 31:
                progress.report(_("Searching with each user's profile"), done / len(distinct))
            pairs = order[offsets[done] : offsets[done + 1]]
            documents, places = np.unique(self._documents[items[pairs]], return_inverse=True)
            predictions[pairs] += self._scorer(user).score(documents)[places]
        return predictions

    def parts(self, user: int, item: int) -> list[Addend]:
        document = int(self._documents[item])
        terms = [
            Addend("term", row.label, row.columns["document"] or 0, row.columns["query"] or 0)
            for row in (self._scorer(user).rows(document) if document != _UNDESCRIBED else ())
            if row.share
        ]
        return self._centre.parts(user, item) + sorted(terms, key=lambda part: -abs(part.share))
