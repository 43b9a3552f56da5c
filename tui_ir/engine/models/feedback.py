"""Relevance feedback: a query is rewritten from documents that are, or seem, relevant."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tui_ir.engine.arrays import Array, find
from tui_ir.engine.index.scope import Scope
from tui_ir.engine.models import bim, bm25
from tui_ir.engine.models.tfidf import smart_weight
from tui_ir.engine.query.query import Query, QueryTerm
from tui_ir.engine.query.terms import listed_term
from tui_ir.engine.scoring.document_vector import vector
from tui_ir.engine.scoring.formula import Formula, tf
from tui_ir.engine.scoring.scorer import Scorer
from tui_ir.engine.scoring.statistics import QueryStatistics
from tui_ir.engine.scoring.topk import Scored, TopK

MAX_ROUNDS = 10
# Rocchio's pull away from the irrelevant documents, against that towards the relevant ones.
_REPULSION = 0.2
# A top document is the likelier relevant the nearer it is to the best. Counting all ten alike is
# what makes feedback drift: here, one with 6/7 of the best score counts 1/e as much.
_SHARPNESS = 7
_UNIT_VECTOR = smart_weight("ltc", "e", tf, "|d|")


class Examples(NamedTuple):
    """The documents that feedback learns from."""

    relevant: Array
    weights: Array
    """How much each of the relevant ones counts. They add up to 1."""
    irrelevant: Array


class Round(NamedTuple):
    """One pass of feedback."""

    docs: Array
    """Those taken as relevant."""
    terms: list[QueryTerm]
    """The query that was made of them."""


@dataclass(frozen=True)
class Rewriting:
    """What feedback did to a query."""

    method: str
    from_grades: bool
    original: list[QueryTerm]
    rounds: list[Round]
    settled: bool = True


@dataclass(frozen=True)
class Feedback:
    """A system's way of learning a better query from its first results, or from grades."""

    method: str
    documents: int
    terms: int
    keep: float
    from_grades: bool
    formula: Formula | None
    """The model's, if it has one."""

    def apply(
        self,
        query: Query,
        scorer_for: Callable[[Query], Scorer],
        top_k: TopK,
        grades: Mapping[int, int],
    ) -> Scorer:
        """`grades` are by document number, and are used only if the feedback is from grades."""
        scorer = first = scorer_for(query)
        known = [entry for entry in query.terms if entry.term.df]
        rounds: list[Round] = []
        settled = True
        while known:
            examples = _graded(grades) if self.from_grades else _top(top_k(scorer, self.documents))
            settled = bool(rounds) and set(examples.relevant) == set(rounds[-1].docs)
            if settled or not len(examples.relevant) or len(rounds) == MAX_ROUNDS:
                break
            terms = self._rewritten(known, examples, first.scope)
            rounds.append(Round(examples.relevant, terms))
            scorer = scorer_for(query.with_terms(terms + [e for e in query.terms if not e.term.df]))
            # Only reweighting is repeated: a query that grew each round would drift away.
            if self.method != "bim":
                settled = True
                break
        if rounds:
            scorer.before = first
            rewriting = Rewriting(self.method, self.from_grades, known, rounds, settled)
            scorer.insights = [rewriting, *scorer.insights]
            if self.method == "bim" and self.formula is bim.FORMULA:
                scorer.cutoff = bim.even_odds(QueryStatistics(first.scope, rounds[-1].terms))
        return scorer

    def _rewritten(
        self, terms: list[QueryTerm], examples: Examples, scope: Scope
    ) -> list[QueryTerm]:
        counted = _with_counts(terms, examples.relevant)
        if self.method == "bim":
            return counted if self.formula is bim.FORMULA else list(map(self._reweighted, counted))
        rows, weights, merit = (_rocchio if self.method == "rocchio" else _relevance_model)(
            examples, scope
        )
        chosen = np.argsort(-merit, kind="stable")[: self.terms]
        chosen = chosen[merit[chosen] > 0]
        # The new terms share what the old give up, so the query weighs as much as it did.
        mass = sum(entry.count * entry.boost for entry in terms)
        added = (1 - self.keep) * mass * weights[chosen] / (weights[chosen].sum() or 1)
        keep = self.keep if len(chosen) else 1
        rewritten = {e.term.key: QueryTerm(e.term, e.count, e.boost * keep) for e in terms}
        for row, weight in zip(rows[chosen].tolist(), added.tolist(), strict=True):
            term = listed_term(row, scope)
            if weight > 0:
                entry = rewritten.get(term.key, QueryTerm(term, 1, 0.0))
                rewritten[term.key] = entry._replace(boost=entry.boost + weight / entry.count)
        return list(rewritten.values())

    def _reweighted(self, entry: QueryTerm) -> QueryTerm:
        """Under another model, the relevance weight takes the place of the term's rarity."""
        statistics = QueryStatistics(entry.term.scope, [entry]).of(0)
        weight, rarity = bim.WEIGHT.evaluate(statistics), bm25.IDF["lucene"].evaluate(statistics)
        return entry._replace(boost=entry.boost * float(max(weight, 0) / rarity))


def _top(hits: Scored) -> Examples:
    documents, scores = hits
    if not len(documents):
        return Examples(documents, scores, documents)
    # Log probabilities compare by their differences, and other scores by their ratios.
    gaps = scores - scores[0]
    weights = np.exp(_SHARPNESS * gaps / scores[0] if scores[0] > 0 else gaps)
    return Examples(documents, weights / weights.sum(), documents[:0])


def _graded(grades: Mapping[int, int]) -> Examples:
    documents, given = np.array(list(grades), np.intp), np.array(list(grades.values()), float)
    good = given > 0
    return Examples(documents[good], given[good] / given[good].sum(), documents[given == 0])


def _with_counts(terms: list[QueryTerm], relevant: Array) -> list[QueryTerm]:
    holding = [int(find(entry.term.docs, relevant)[1].sum()) for entry in terms]
    return [e._replace(relevant=(len(relevant), r)) for e, r in zip(terms, holding, strict=True)]


def _summed(vectors: list[tuple[Array, Array]], scope: Scope) -> tuple[Array, Array, Array]:
    """The sum of some sparse vectors: its terms, its weights, and those terms' idf."""
    rows, places = np.unique(np.concatenate([terms for terms, _w in vectors]), return_inverse=True)
    weights = np.bincount(places, np.concatenate([weights for _terms, weights in vectors]))
    df = scope.inverted_index.offsets[rows + 1] - scope.inverted_index.offsets[rows]
    return rows, weights, np.log(scope.index.size / df)


def _rocchio(examples: Examples, scope: Scope) -> tuple[Array, Array, Array]:
    """The centroid of the relevant documents less a part of that of the others."""
    pulls = [
        *examples.weights,
        *[-_REPULSION / max(len(examples.irrelevant), 1)] * len(examples.irrelevant),
    ]
    vectors = [
        vector(_UNIT_VECTOR, scope, int(d)) for d in (*examples.relevant, *examples.irrelevant)
    ]
    rows, centroid, idf = _summed(
        [(v.terms, v.weights * pull) for v, pull in zip(vectors, pulls, strict=True)], scope
    )
    # The model will weigh the query's terms by their rarity, so it must not be in here too.
    return rows, np.divide(centroid, idf, np.zeros(len(idf)), where=idf > 0), centroid


def _relevance_model(examples: Examples, scope: Scope) -> tuple[Array, Array, Array]:
    """P(term | relevant): each document's share of words, times the document's weight."""
    vectors = []
    for document, weight in zip(examples.relevant.tolist(), examples.weights, strict=True):
        terms, counts = scope.vectors[document]
        vectors.append((terms, counts * (weight / (scope.lengths[document] or 1))))
    rows, likelihood, idf = _summed(vectors, scope)
    # The likeliest terms are likely everywhere. Those worth adding are also rare.
    return rows, likelihood, likelihood * idf
