"""Latent semantic analysis: the cosine of query and document in a few singular directions."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from tui_ir.engine.arrays import Array
from tui_ir.engine.index.scope import Scope
from tui_ir.engine.models.model import Model
from tui_ir.engine.models.tfidf import check_letters, smart_weight
from tui_ir.engine.parameters import Choice, Number
from tui_ir.engine.query.query import Query, QueryTerm
from tui_ir.engine.query.terms import Term
from tui_ir.engine.scoring.explanation import Contribution, Equation, working
from tui_ir.engine.scoring.formula import Expression, qtf, tf
from tui_ir.engine.scoring.formula_scorer import document_weights
from tui_ir.engine.scoring.statistics import PostingStatistics, QueryStatistics
from tui_ir.engine.scoring.totals import total
from tui_ir.engine.vectors.space import CosineScorer, Space, counts_of, lengths_of
from tui_ir.engine.vectors.svd import is_exact, truncated_svd
from tui_ir.errors import SettingError
from tui_ir.i18n import N_, _
from tui_ir.plumbing.rounding import number

# The decomposition is made for a round number of dimensions, and any k below is a slice of it.
_DIMENSIONS_AT_ONCE = 100
MAX_CELLS = 1_000_000_000


@dataclass(frozen=True)
class _Decomposition:
    """The singular values, and the terms' and the documents' coordinates row after row."""

    values: Array
    terms: Array
    documents: Array


def _decompose(weight: Expression, scope: Scope, dimensions: int) -> _Decomposition:
    from scipy.sparse import csc_array

    matrix, shape = scope.inverted_index, (scope.index.size, len(scope.inverted_index.terms))
    if sum(shape) * min(dimensions, *shape) > MAX_CELLS:
        raise SettingError(
            _("{k} dimensions of this collection would not fit in memory", k=dimensions)
        )
    weights = weight.evaluate(PostingStatistics.of_terms(scope, 0, shape[1]))
    entries = np.zeros(len(matrix.docs)) + weights
    weighted = csc_array(
        (entries, matrix.docs.astype(np.int32), matrix.offsets.astype(np.int32)), shape
    )
    values, terms = truncated_svd(weighted, dimensions)
    documents = weighted.astype(terms.dtype).tocsr() @ terms
    return _Decomposition(values, terms.ravel(), documents.ravel())


class LatentSpace(Space):
    """Terms and documents as points in k dimensions."""

    def __init__(self, weight: Expression, scope: Scope, k: int) -> None:
        self.weight, self.scope = weight, scope
        fitted = -(-k // _DIMENSIONS_AT_ONCE) * _DIMENSIONS_AT_ONCE
        matrix = scope.inverted_index
        self.is_exact = is_exact((scope.index.size, len(matrix.terms)), len(matrix.docs), fitted)
        cache, key = scope.index.cache, f"svd {fitted} {self.is_exact} {weight.key} {scope.key}"
        decompose = partial(_decompose, weight, scope, fitted)
        svd = cache.get(key, cache.on_disk, key, decompose, _Decomposition)
        self.all_values: Array = svd.values
        rank = len(self.all_values)
        self.k = min(k, rank)
        self.terms: Array = svd.terms.reshape(len(scope.inverted_index.terms), rank)[:, : self.k]
        super().__init__(svd.documents.reshape(scope.index.size, rank)[:, : self.k])
        self.nbytes = self.lengths.nbytes

    def place_of(self, term: Term) -> Array:
        row = self.scope.inverted_index.terms.find(term.label) if term.scope is self.scope else None
        if row is not None:
            return self.terms[row].astype(np.float64)
        # A phrase or a pattern has no row, so it is folded in from the documents that hold it.
        weights = document_weights(self.weight, term)
        return weights.values @ self.documents[weights.docs] / self.all_values[: self.k] ** 2

    @cached_property
    def _term_lengths(self) -> Array:
        return lengths_of(self.terms * self.all_values[: self.k].astype(self.terms.dtype))

    def nearest_terms(self, term: Term, count: int) -> list[tuple[str, float]]:
        """By the cosine of their points, each dimension stretched by its singular value."""
        values = self.all_values[: self.k]
        point = self.place_of(term) * values
        cosines = self.terms @ (point * values).astype(self.terms.dtype)
        cosines = cosines / self._term_lengths / lengths_of(point[None])
        # A term of one document is exactly as near as every other term of that document.
        cosines[self.scope.inverted_index.df < 2] = -2
        nearest = [
            (self.scope.inverted_index.terms[row], float(cosines[row]))
            for row in _highest(cosines, count + 1)
        ]
        return [entry for entry in nearest if entry[0] != term.label and entry[1] > -2][:count]

    def poles(self, dimension: int, count: int) -> tuple[list[str], list[str]]:
        """The terms at the two ends of a dimension."""
        column = np.ascontiguousarray(self.terms[:, dimension])
        high, low = (
            [
                self.scope.inverted_index.terms[row]
                for row in _highest(side, count)
                if side[row] > 1e-6
            ]
            for side in (column, -column)
        )
        return high, low


def _highest(values: Array, count: int) -> list[int]:
    rows = (
        np.argpartition(-values, count)[:count] if count < len(values) else np.arange(len(values))
    )
    return rows[np.lexsort((rows, -values[rows]))].tolist()


class LatentScorer(CosineScorer):
    """Folds a query into the latent space, as the sum of its terms' points."""

    space: LatentSpace

    def __init__(self, query: Query, scope: Scope, k: float, smart: str) -> None:
        weight, self._in_query = (
            smart_weight(smart[:3], "e", tf, "|d|"),
            smart_weight(smart[-3:], "e", qtf, "|q|"),
        )
        key = ("space", weight.key, scope.key, k)
        self.space = space = scope.index.cache.get(key, LatentSpace, weight, scope, int(k))
        terms = [entry for entry in query.terms if entry.term.df]
        self.query, self.scope = query, scope
        if space.k < k:
            self.notes = [_("k is capped at {rank}, the rank of the matrix", rank=space.k)]
        if not space.is_exact:
            self.notes = [*self.notes, _("LSA is approximate here, since exact would take long")]
        self.insights = [self]

        self._of_query = QueryStatistics(scope, terms)
        self._statistics = {entry: self._of_query.of(n) for n, entry in enumerate(terms)}
        self._places = {entry: space.place_of(entry.term) for entry in terms}
        self._weights = {
            entry: float(self._in_query.evaluate(known))
            for entry, known in self._statistics.items()
        }
        plain = sum((self._weights[e] * self._places[e] for e in terms), np.zeros(space.k))
        self._length = float(lengths_of(plain[None])[0])
        # As in every model, a boost comes after the query's normalisation.
        self.point = sum((self._factor(e) * self._places[e] for e in terms), np.zeros(space.k))

    def _factor(self, entry: QueryTerm) -> float:
        return self._weights[entry] * entry.boost / self._length

    def rows(self, doc: int) -> list[Contribution]:
        direction = self.space.direction(doc)
        rows = []
        for entry in self.query.terms:
            term, columns = entry.term, counts_of(entry.term, doc)
            if not term.df:
                rows.append(Contribution(term.label, None, columns))
                continue
            factor, nearness = self._factor(entry), float(self._places[entry] @ direction)
            columns |= {"query": factor, "document": nearness}
            rows.append(
                Contribution(
                    term.label,
                    factor * nearness,
                    columns,
                    partial(self._steps, entry, doc, nearness),
                )
            )
        return rows

    def _steps(self, entry: QueryTerm, doc: int, nearness: float) -> list[Equation]:
        length, weight = float(self.space.lengths[doc]), self._weights[entry]
        product = float(self._places[entry] @ self.space.documents[doc])
        of_query = partial(total, statistics=self._of_query)
        boost = ("·" + _("boost"), f"·{number(entry.boost)}") if entry.boost != 1 else ("", "")
        return [
            Equation(
                "document", _("(term·d)/|d|"), f"{number(product)}/{number(length)}", nearness
            ),
            Equation(
                "query",
                _("weight") + f"{boost[0]}/|qₖ|",
                f"{number(weight)}{boost[1]}/{number(self._length)}",
                self._factor(entry),
            ),
            *working("weight", self._in_query, self._statistics[entry], of_query),
        ]


MODEL = Model(
    "lsa",
    N_("the cosine in a few latent dimensions, where synonyms lie together"),
    (
        Number(
            "k",
            N_("how many dimensions"),
            100,
            1,
            1000,
            10,
            (2, 5, 10, 20, 30, 50, 75, 100, 150, 200),
            whole=True,
            # With a dimension for each document nothing is dropped, and nothing is latent.
            per_document=0.5,
        ),
        Choice(
            "smart", N_("SMART letters of the matrix"), ("ltc", "ntc", "ltn", "nnn"), check_letters
        ),
    ),
    scorer=LatentScorer,
)
