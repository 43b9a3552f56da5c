"""A query under a formula: the one place where scores are added up, and taken apart."""

from functools import partial
from operator import itemgetter

import numpy as np

from tui_ir.engine import topk
from tui_ir.engine.arrays import Array, find, index_of
from tui_ir.engine.explanation import Row, Step, working
from tui_ir.engine.formula import Constant
from tui_ir.engine.formula import Statistics as Known
from tui_ir.engine.index.scope import Scope
from tui_ir.engine.models.model import Formula
from tui_ir.engine.query.query import Query, QueryTerm
from tui_ir.engine.topk import Accumulators, Addend
from tui_ir.engine.weights import Statistics, document_weights, query_statistics


class Scorer:
    def __init__(
        self, formula: Formula, query: Query, scope: Scope, accumulators: Accumulators
    ) -> None:
        self.formula, self.query, self.scope = formula, query, scope
        self._accumulators = accumulators
        # A term that no document has adds nothing, and has no idf to be normalised with.
        self._terms = [entry for entry in query.terms if entry.term.df]
        self._statistics = query_statistics(formula.query, self._terms, scope)
        self._in_query_order: list[Addend] = []
        if formula.document is not None:
            for entry, statistics in zip(self._terms, self._statistics, strict=True):
                weights = document_weights(formula.document, entry.term)
                # The boost comes after the query's normalisation, which would cancel it.
                factor = float(formula.query.evaluate(statistics)) * entry.boost
                self._in_query_order.append(Addend(factor * weights.highest, factor, weights))
        self.addends = sorted(self._in_query_order, key=itemgetter(0), reverse=True)

    def top(self, k: int | None) -> tuple[Array, Array]:
        """The k best documents and their scores."""
        if self.query.eligible is not None or self.formula.part is not None:
            documents = self.query.matches
            return topk.best(documents, self.score(documents), k)
        without = self.query.without
        if k is None:
            documents, scores = topk.score_all(self.addends, self._accumulators)
        else:
            depth = k if without is None else k + 1
            documents, scores = topk.contenders(self.addends, depth, self._accumulators)
        if without is not None:
            documents, scores = documents[documents != without], scores[documents != without]
        return topk.best(documents, scores, k)

    def score(self, documents: Array) -> Array:
        scores = topk.score(self.addends, documents)
        if (part := self.formula.part) is not None:
            scores += part.evaluate(Statistics(part, self.scope, documents))
        return scores

    def shares(self, documents: Array) -> list[dict[str, float]]:
        """For each of these documents, in any order, what each part adds to its score."""
        shares: list[dict[str, float]] = [{} for _document in documents]
        for entry, addend in zip(self._terms, self._in_query_order, strict=False):
            places, found = find(addend.weights.documents, documents)
            values = addend.scale(addend.weights.values[places[found]])
            for row, share in zip(found.nonzero()[0].tolist(), values.tolist(), strict=True):
                shares[row][entry.term.label] = share
        if (part := self.formula.part) is not None:
            own = np.zeros(len(documents)) + part.evaluate(Statistics(part, self.scope, documents))
            for parts, share in zip(shares, own.tolist(), strict=True):
                parts[part.name] = share
        return shares

    def rows(self, document: int) -> list[Row]:
        """The parts of a document's score: the query's terms in order, then its own part."""
        known = zip(self._terms, self._statistics, self._in_query_order, strict=False)
        scored = {entry: (statistics, addend) for entry, statistics, addend in known}
        rows = [self._row(entry, document, scored.get(entry)) for entry in self.query.terms]
        if (part := self.formula.part) is not None:
            statistics = Statistics(part, self.scope, document)
            work_out = partial(working, part.name, part.definition, statistics)
            rows.append(Row(part.name, float(part.evaluate(statistics)), {}, work_out))
        return rows

    def _row(self, entry: QueryTerm, document: int, scored: tuple[Known, Addend] | None) -> Row:
        term, expression = entry.term, self.formula.document
        place = index_of(term.documents, document)
        tf = 0.0 if place is None else float(term.tf[place])
        columns: dict[str, float | None] = {"tf": tf, "df": term.df}
        if scored is None or expression is None:
            return Row(term.label, None, columns)
        in_query, addend = scored
        in_document = Statistics(expression, term.scope, document, tf=tf, df=term.df)
        # The weight is read from the very array that ranked.
        weight = None if place is None else float(addend.weights.values[place])
        for factor in expression.factors:
            if weight is not None or not factor.uses("tf"):
                columns[factor.name] = float(factor.evaluate(in_document))
            else:
                columns[factor.name] = None
        columns |= {"query": addend.factor, "document": weight}

        def work_out() -> list[Step]:
            boost = Constant("boost", entry.boost)
            boosted = self.formula.query * boost if entry.boost != 1 else self.formula.query
            steps = working("document", expression, in_document) if weight is not None else []
            return steps + working("query", boosted, in_query)

        return Row(
            term.label, None if weight is None else weight * addend.factor, columns, work_out
        )
