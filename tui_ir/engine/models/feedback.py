"""Relevance feedback: a query is rewritten from documents that are, or seem, relevant."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from tui_ir.engine.arrays import Array, add_up, find
from tui_ir.engine.index.scope import Scope
from tui_ir.engine.models import bim, bm25
from tui_ir.engine.parameters import Number, evenly
from tui_ir.engine.query.query import Query, QueryTerm
from tui_ir.engine.query.terms import listed_term
from tui_ir.engine.scoring.formula import ONE, Aggregate, Expression, Formula
from tui_ir.engine.scoring.formula_scorer import FormulaScorer, document_weights, query_weights
from tui_ir.engine.scoring.maxscore import top_k
from tui_ir.engine.scoring.scorer import Scorer
from tui_ir.engine.scoring.statistics import PostingStatistics, QueryStatistics
from tui_ir.engine.scoring.topk import Scored
from tui_ir.engine.vectors.space import CosineScorer, MovedScorer
from tui_ir.i18n import N_

_DOCS = Number(
    "docs", N_("how many top documents"), 10, 1, 1000, 1, (1, 2, 3, 5, 10, 20, 30), whole=True
)
_TERMS = Number(
    "terms", N_("how many terms are taken from them"), 10, 0, 1000, 5, (5, 10, 20, 30, 50), True
)
_KEEP = Number(
    "keep", N_("the original query's share of the weight"), 0.5, 0, 1, 0.05, evenly(0, 1, 11)
)
METHODS = {
    "tuned": (_DOCS, replace(_TERMS, default=30), _KEEP),
    "rm3": (_DOCS, _TERMS, _KEEP),
    "rocchio": (
        _DOCS,
        replace(_TERMS, default=math.inf),
        Number("alpha", N_("the weight of the query"), 1, 0, 1000, 0.05, evenly(0, 2, 9)),
        Number(
            "beta", N_("the pull of the relevant documents"), 0.75, 0, 1000, 0.05, evenly(0, 2, 9)
        ),
        Number(
            "gamma", N_("the push of the other documents"), 0.15, 0, 1000, 0.05, evenly(0, 1, 11)
        ),
    ),
    "bim": (_DOCS,),
}
"""Each method's parameters."""

MAX_ROUNDS = 10
# A top document is the likelier relevant the nearer it is to the best. Counting all ten alike is
# what makes feedback drift: under `tuned`, one with 6/7 of the best score counts 1/e as much.
_SHARPNESS = 7


class Examples(NamedTuple):
    """The documents that feedback learns from."""

    relevant: Array
    weights: Array
    """How much each of the relevant ones counts in a relevance model. They add up to 1."""
    irrelevant: Array


class Round(NamedTuple):
    """One pass of feedback."""

    docs: Array
    """The documents taken as relevant."""
    terms: list[QueryTerm]
    """The query that was made of them."""
    against: Array
    """The documents that pushed the query away, as only Rocchio's do."""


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
    from_grades: bool
    formula: Formula | None
    """The model's, if it has one."""
    docs: float
    terms: float = 0
    keep: float = 0
    alpha: float = 0
    beta: float = 0
    gamma: float = 0

    def apply(
        self, query: Query, scorer_for: Callable[[Query], Scorer], grades: Mapping[int, int]
    ) -> Scorer:
        """`grades` are by document number, and are used only if the feedback is from grades."""
        scorer = first = scorer_for(query)
        known = [entry for entry in query.terms if entry.term.collection_df]
        rounds: list[Round] = []
        settled = True
        while known:
            examples = (
                _graded(grades) if self.from_grades else self._top(top_k(scorer, int(self.docs)))
            )
            settled = bool(rounds) and set(examples.relevant) == set(rounds[-1].docs)
            if settled or not len(examples.relevant) or len(rounds) == MAX_ROUNDS:
                break
            if self.method == "rocchio":
                scorer = self._rocchio(first, known, examples)
            else:
                terms = self._rewritten(known, examples, first.scope)
                scorer = scorer_for(_with_known(query, terms))
            kept = [entry for entry in scorer.query.terms if entry.term.collection_df]
            against = examples.irrelevant if self.gamma else examples.irrelevant[:0]
            rounds.append(Round(examples.relevant, kept, against))
            # Only reweighting is repeated: a query that grew each round would drift away.
            if self.method != "bim":
                settled = True
                break
        if rounds:
            scorer.before = first
            if self.method == "rocchio" and self.formula:
                known = _as_vector(known, self.formula, first.scope)
            rewriting = Rewriting(self.method, self.from_grades, known, rounds, settled)
            scorer.insights = [rewriting, *scorer.insights]
            if self.method == "bim" and self.formula is bim.FORMULA:
                scorer.cutoff = bim.even_odds(QueryStatistics(first.scope, rounds[-1].terms))
        return scorer

    def _top(self, hits: Scored) -> Examples:
        docs, scores = hits
        if not len(docs):
            return Examples(docs, scores, docs)
        if scores[0] <= 0:
            # Scores of 0 or less are log probabilities, which compare by their differences.
            weights = np.exp(scores - scores[0])
        elif self.method == "tuned":
            weights = np.exp(_SHARPNESS * (scores - scores[0]) / scores[0])
        else:
            weights = np.maximum(scores, 0)
        return Examples(docs, weights / weights.sum(), docs[:0])

    def _rocchio(self, first: Scorer, terms: list[QueryTerm], examples: Examples) -> Scorer:
        """α·q + β·(mean of the relevant) − γ·(mean of the others), on the model's own vectors."""
        pulls = {
            doc: factor / len(docs)
            for docs, factor in ((examples.relevant, self.beta), (examples.irrelevant, -self.gamma))
            for doc in docs.tolist()
        }
        if isinstance(first, CosineScorer):
            return MovedScorer(first, self.alpha, pulls)
        formula, scope = self.formula, first.scope
        assert formula and formula.document
        docs = np.array(sorted(pulls), np.uint32)
        factors = np.array([pulls[doc] for doc in docs.tolist()])
        moved = {}
        for term, _count, weight, _relevant in _as_vector(terms, formula, scope):
            pull = float(document_weights(formula.document, term).at(docs) @ factors)
            moved[term.key] = QueryTerm(term, 1, max(self.alpha * weight + pull, 0))
        vectors = []
        for doc, pull in pulls.items():
            numbers, tf = scope.vectors[doc]
            weights = formula.document.evaluate(PostingStatistics(scope, numbers, doc, tf))
            vectors.append((numbers, np.full(len(numbers), pull) * weights))
        most = len(moved) + self.terms
        for number, weight in _heaviest(*add_up(vectors)):
            if len(moved) >= most:
                break
            term = listed_term(number, scope)
            moved.setdefault(term.key, QueryTerm(term, 1, weight))
        query = _with_known(first.query, list(moved.values()))
        return FormulaScorer(_with_boosts_as_weights(formula), query, scope)

    def _rewritten(
        self, terms: list[QueryTerm], examples: Examples, scope: Scope
    ) -> list[QueryTerm]:
        if self.method == "bim":
            counted = _with_counts(terms, examples.relevant)
            return counted if self.formula is bim.FORMULA else list(map(self._reweighted, counted))
        numbers, likelihood = _relevance_model(examples, scope)
        merit, mass = likelihood, sum(entry.count * entry.boost for entry in terms) or 1
        if self.method == "tuned":
            # The likeliest terms are likely everywhere. Those worth adding are also rare.
            merit = likelihood * np.log(scope.index.collection_size / scope.collection_df(numbers))
        else:
            # RM3 mixes two distributions, so the query's weights add up to 1.
            terms, mass = [QueryTerm(e.term, 1, e.count * e.boost / mass) for e in terms], 1
        chosen = np.argsort(-merit, kind="stable")[: int(self.terms)]
        chosen = chosen[merit[chosen] > 0]
        # The new terms share what the old give up, so the query weighs as much as it did.
        added = (1 - self.keep) * mass * likelihood[chosen] / (likelihood[chosen].sum() or 1)
        keep = self.keep if len(chosen) else 1
        rewritten = {e.term.key: QueryTerm(e.term, e.count, e.boost * keep) for e in terms}
        for number, weight in _heaviest(numbers[chosen], added):
            term = listed_term(number, scope)
            entry = rewritten.get(term.key, QueryTerm(term, 1, 0.0))
            rewritten[term.key] = entry._replace(boost=entry.boost + weight / entry.count)
        return list(rewritten.values())

    def _reweighted(self, entry: QueryTerm) -> QueryTerm:
        """Under another model, the relevance weight takes the place of the term's rarity."""
        statistics = QueryStatistics(entry.term.scope, [entry]).of(0)
        weight, rarity = (
            bim.RELEVANCE_WEIGHT.evaluate(statistics),
            bm25.IDF["lucene"].evaluate(statistics),
        )
        return entry._replace(boost=entry.boost * float(max(weight, 0) / rarity))


def _with_known(query: Query, terms: list[QueryTerm]) -> Query:
    """The query with other terms in place of those that some document has."""
    return query.with_terms(
        terms + [entry for entry in query.terms if not entry.term.collection_df]
    )


def _as_vector(terms: list[QueryTerm], formula: Formula, scope: Scope) -> list[QueryTerm]:
    """The terms, each with all its weight under the formula as its boost."""
    weights = query_weights(formula.query, terms, scope)
    return [QueryTerm(e.term, 1, weight) for e, weight in zip(terms, weights, strict=True)]


def _with_boosts_as_weights(formula: Formula) -> Formula:
    """The formula for a query whose boosts are its final weights, with no idf or norm to come."""

    def changed(part: Expression, of_query: bool = False) -> Expression:
        if of_query and part == formula.query:
            return ONE
        of_query |= isinstance(part, Aggregate) and part.of_query
        return part.with_parts(lambda inner: changed(inner, of_query))

    return replace(formula, query=ONE, finish=formula.finish and changed(formula.finish))


def _heaviest(numbers: Array, weights: Array) -> list[tuple[int, float]]:
    """The terms of positive weight, by their numbers, the heaviest first."""
    order = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights > 0)]
    return list(zip(numbers[order].tolist(), weights[order].tolist(), strict=True))


def _graded(grades: Mapping[int, int]) -> Examples:
    documents, given = np.array(list(grades), np.intp), np.array(list(grades.values()), float)
    good = given > 0
    return Examples(documents[good], given[good] / given[good].sum(), documents[given == 0])


def _with_counts(terms: list[QueryTerm], relevant: Array) -> list[QueryTerm]:
    holding = [int(find(entry.term.docs, relevant)[1].sum()) for entry in terms]
    return [e._replace(relevant=(len(relevant), r)) for e, r in zip(terms, holding, strict=True)]


def _relevance_model(examples: Examples, scope: Scope) -> tuple[Array, Array]:
    """P(term | relevant): each document's share of words, times the document's weight."""
    vectors = []
    for doc, weight in zip(examples.relevant.tolist(), examples.weights, strict=True):
        terms, counts = scope.vectors[doc]
        vectors.append((terms, counts * (weight / (scope.lengths[doc] or 1))))
    numbers, likelihood = add_up(vectors)
    return numbers.astype(np.intp), likelihood.astype(np.float64)
