"""What a student's program computes: a formula, over counts and statistics that may be amiss."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tui_ir.engine.arrays import Array
from tui_ir.engine.scoring import Aggregate, Expression, Formula
from tui_ir.teaching.marking.counting import Analysis, CountedTerms, Counting, QueryPostings

OF_QUERYS_TERMS = "|d∩q|"
"""The name of a document's norm if it is taken over the query's terms alone."""


@dataclass(frozen=True, eq=False)
class Program:
    """The plainest way to score: term at a time, with a query that is a bag of words."""

    counting: Counting
    analysis: Analysis
    formula: Formula
    given: Mapping[str, str]
    """What it takes a symbol to be: a number, or another statistic, as `cf` may be for `df`."""
    needs_every_word: bool = False

    @cached_property
    def counts(self) -> CountedTerms:
        return self.counting.counts(self.analysis)

    @cached_property
    def lengths(self) -> Array:
        match self.given.get("length"):
            case "distinct":
                return self.counts.distinct
            case "words":
                return self.counting.counts(self.analysis._replace(stopwords="none")).lengths
            case "characters":
                fields = self.counting.texts(self.analysis.fields)
                return np.sum([list(map(len, texts)) for _boost, texts in fields], axis=0)
        return self.counts.lengths

    @cached_property
    def constants(self) -> dict[str, Any]:
        """The symbols that have one value for the whole collection."""
        size, counts = self.counting.collection.index.collection_size, self.counts
        known = {"N": size, "mean": self.lengths.mean(), "pivot": counts.distinct.mean()}
        known |= {"|C|": counts.lengths.sum(), "boost": 1, "R": 0, "r": 0}
        numbers = {key: text for key, text in self.given.items() if text[-1:].isdigit()}
        return {key: np.float64(value) for key, value in (known | numbers).items()}

    def scores(self, topic: str) -> tuple[Array, Array]:
        """Every document's score, and those of the matches from the best down."""
        postings, size = self.counts.of_topic(topic), len(self.lengths)
        in_query, in_documents = self._weights(postings)
        scores = np.bincount(postings.docs, in_query * in_documents, size).astype(float)
        whole = _Values(self, postings, docs=slice(None))
        if self.formula.part:
            scores += self.formula.part.evaluate(whole)
        least = max(postings.named * self.needs_every_word, 1)
        is_match = np.bincount(postings.docs, minlength=size) >= least
        if left_out := self.counting.topics[topic].left_out:
            is_match &= np.array(self.counting.collection.index.ids) != left_out
        # Smoothing gives a score even to a document with none of the terms.
        scores = scores if self.formula.part else scores * is_match
        return scores, np.sort(scores[is_match])[::-1]

    def weights(self, term: str) -> tuple[Array, Array]:
        """The documents that have a term, and its weight in each."""
        postings = self.counts.of_term(term)
        return postings.docs, self._in_documents(postings)

    def working(self, postings: QueryPostings, doc: int) -> dict[str, tuple[float, str]]:
        """For each term that a document has, its share of the score, and its weight worked out."""
        in_query, in_documents = self._weights(postings)
        values, weight = self._of_postings(postings), self.weight
        return {
            postings.terms[postings.places[at]]: (
                float(in_query[at] * in_documents[at]),
                weight.show(_OnePosting(values, at)),
            )
            for at in (postings.docs == doc).nonzero()[0]
        }

    @property
    def weight(self) -> Expression:
        """A term's weight in a document, written out with no named factors."""
        assert self.formula.document
        return self.formula.document.rewritten(lambda _part: None)

    def _weights(self, postings: QueryPostings) -> tuple[Array, Array]:
        in_query = self.formula.query.evaluate(self.of_query(postings)) + 0 * postings.qtf
        return in_query[postings.places], self._in_documents(postings)

    def _in_documents(self, postings: QueryPostings) -> Array:
        assert self.formula.document
        return self.formula.document.evaluate(self._of_postings(postings)) + 0 * postings.tf

    def _of_terms(self, df: Array, cf: Array) -> dict[str, Array]:
        return {"df": cf if self.given.get("df") == "cf" else df, "cf": cf}

    def _of_postings(self, postings: QueryPostings) -> "_Values":
        terms = self._of_terms(postings.df[postings.places], postings.cf[postings.places])
        return _Values(self, postings, docs=postings.docs, tf=postings.tf, **terms)

    def of_query(self, postings: QueryPostings) -> "_Values":
        """A query is weighed as a document is, so its counts are `tf` too."""
        qtf, terms = postings.qtf, self._of_terms(postings.df, postings.cf)
        return _Values(self, postings, docs=None, qtf=qtf, tf=qtf, length=qtf.sum(), **terms)

    def per_document(self, aggregate: Aggregate, postings: QueryPostings) -> Array:
        if aggregate.name == OF_QUERYS_TERMS:
            return self._combined(aggregate, self._of_postings(postings))
        counts, key = self.counts, (aggregate, *self.given.items())
        if key not in counts.aggregates:
            rows = np.repeat(np.arange(len(counts.df)), np.diff(counts.tf.indptr))
            terms = self._of_terms(counts.df[rows], counts.cf[rows])
            every = _Values(self, postings, docs=counts.tf.indices, tf=counts.tf.data, **terms)
            counts.aggregates[key] = self._combined(aggregate, every)
        return counts.aggregates[key]

    def _combined(self, aggregate: Aggregate, values: "_Values") -> Array:
        combined = np.zeros(len(self.lengths))
        aggregate.combine.at(combined, values["docs"], aggregate.each(values))
        return aggregate.finish(combined)


class _Values(dict[Any, Any]):
    """The symbols' values for some postings in `docs` or, if that is None, for a query's terms."""

    def __init__(self, program: Program, query: QueryPostings, **known: Any) -> None:
        super().__init__(program.constants, **known)
        self._program, self._query = program, query

    def __missing__(self, symbol: str | Aggregate) -> Any:
        if not isinstance(symbol, Aggregate):
            return {"length": self._program.lengths}[symbol][self["docs"]]
        if symbol.of_query or self["docs"] is None:
            each = symbol.each(self._program.of_query(self._query)) + 0 * self._query.qtf
            return symbol.finish(symbol.combine.reduce(each, initial=0))
        return self._program.per_document(symbol, self._query)[self["docs"]]


class _OnePosting(dict[Any, Any]):
    def __init__(self, values: _Values, at: int) -> None:
        self._values, self._at = values, at

    def __missing__(self, symbol: str | Aggregate) -> float:
        value = self._values[symbol]
        return float(value[self._at] if np.ndim(value) else value)
