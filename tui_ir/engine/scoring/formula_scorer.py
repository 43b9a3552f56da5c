"""Scores by a model's formula: the one place where those are added up, and taken apart."""

from functools import partial
from typing import Any

from tui_ir.engine.arrays import Array, find, index_of
from tui_ir.engine.index.scope import Scope
from tui_ir.engine.models.model import Formula
from tui_ir.engine.query.query import Query, QueryTerm, by_rarity
from tui_ir.engine.scoring import topk
from tui_ir.engine.scoring.explanation import Row, Step, working
from tui_ir.engine.scoring.formula import Constant, Expression
from tui_ir.engine.scoring.formula import Statistics as Known
from tui_ir.engine.scoring.scorer import Scorer
from tui_ir.engine.scoring.topk import Accumulators, Addend
from tui_ir.engine.scoring.totals import total
from tui_ir.engine.scoring.weights import (
    Statistics,
    document_weights,
    query_aggregates,
    query_statistics,
    query_weights,
)


class FormulaScorer(Scorer):
    def __init__(
        self, formula: Formula, query: Query, scope: Scope, accumulators: Accumulators
    ) -> None:
        self.formula, self.query, self.scope = formula, query, scope
        self.ranked = formula.document is not None
        self._accumulators = accumulators
        # A term that no document has adds nothing, and has no idf to be normalised with.
        self._terms = [entry for entry in query.terms if entry.term.df]
        self.addends: list[Addend] = []
        if (document := formula.document) is not None:
            self._terms.sort(key=by_rarity)
            factors = query_weights(formula.query, self._terms, scope)
            for place, entry in enumerate(self._terms):
                self.addends.append((factors[place], document_weights(document, entry.term)))

    def top(self, k: int | None) -> tuple[Array, Array]:
        if self.query.eligible is not None or not self.formula.is_plain_sum:
            return super().top(k)
        without = self.query.without
        depth = k if k is None or without is None else k + 1
        documents, scores = topk.contenders(self.addends, depth, self._accumulators)
        if without is not None:
            documents, scores = documents[documents != without], scores[documents != without]
        return topk.best(documents, scores, k)

    def score(self, documents: Array) -> Array:
        sums = topk.score(self.addends, documents, self._accumulators)
        if (part := self.formula.part) is not None:
            sums += part.evaluate(self._known(part, documents))
        if (finish := self.formula.finish) is not None:
            return finish.evaluate(self._known(finish, documents, sum=sums))
        return sums

    def _known(self, expression: Expression, documents: Any, **more: Any) -> Statistics:
        """For an expression of the whole query and a whole document."""
        of_query = query_aggregates(expression, self._terms, self.scope)
        of_query["|Q|"] = len(self.query.terms)
        return Statistics(expression, self.scope, documents, **of_query, **more)

    def shares(self, documents: Array) -> list[dict[str, float]]:
        if not self.formula.is_plain_sum:
            return super().shares(documents)
        shares: list[dict[str, float]] = [{} for _document in documents]
        addends = dict(zip(self._terms, self.addends, strict=False))
        for entry in filter(addends.__contains__, self.query.terms):
            factor, weights = addends[entry]
            places, found = find(weights.documents, documents)
            values = weights.values[places[found]] * factor
            for row, share in zip(found.nonzero()[0].tolist(), values.tolist(), strict=True):
                shares[row][entry.term.label] = share
        return shares

    def rows(self, document: int) -> list[Row]:
        """The query's terms in order, then the document's own part."""
        in_query = query_statistics(self.formula.query, self._terms, self.scope)
        scored = dict(zip(self._terms, zip(in_query, self.addends, strict=False), strict=False))
        rows = [self._row(entry, document, scored.get(entry)) for entry in self.query.terms]
        if (part := self.formula.part) is not None:
            statistics = self._known(part, document)
            work_out = partial(self._working, part.name, part.definition, statistics)
            rows.append(Row(part.name, float(part.evaluate(statistics)), {}, work_out))
        return rows if self.formula.finish is None else self._finished(rows, document)

    def _finished(self, rows: list[Row], document: int) -> list[Row]:
        """When the score is a function of the sum, each part has its proportion of the score."""
        finish, added = self.formula.finish, sum(row.share or 0 for row in rows)
        assert finish
        statistics = self._known(finish, document, sum=added)
        score = float(finish.evaluate(statistics))
        last = partial(self._working, "score", finish, statistics)
        if not added:
            return [
                *(Row(row.label, None, row.columns) for row in rows),
                Row("(rest)", score, {}, last),
            ]

        def scaled(row: Row) -> Row:
            if row.share is None:
                return row
            columns = row.columns | {"score/sum": score / added}
            return Row(row.label, row.share * score / added, columns, lambda: last() + row.steps)

        return list(map(scaled, rows))

    def _working(self, name: str, expression: Expression, known: Statistics) -> list[Step]:
        of_both = partial(total, terms=self._terms, scope=known.scope, document=known.documents)
        return working(name, expression, known, of_both)

    def _row(self, entry: QueryTerm, document: int, scored: tuple[Known, Addend] | None) -> Row:
        term, expression = entry.term, self.formula.document
        place = index_of(term.documents, document)
        tf = 0.0 if place is None else float(term.tf[place])
        columns: dict[str, float | None] = {"tf": tf, "df": term.df}
        if scored is None or expression is None:
            return Row(term.label, None, columns)
        in_query, (factor, weights) = scored
        if self.formula.shown:
            del columns["df"]
            columns |= {s.name: float(s.evaluate(in_query)) for s in self.formula.shown}
        in_document = Statistics(expression, term.scope, document, term, tf=tf, df=term.df)
        # The weight is read from the very array that ranked.
        weight = None if place is None else float(weights.values[place])
        for part in expression.factors:
            is_defined = weight is not None or not part.uses("tf")
            columns[part.name] = float(part.evaluate(in_document)) if is_defined else None
        columns |= {"query": factor, "document": weight}

        def work_out() -> list[Step]:
            boost = Constant("boost", entry.boost)
            boosted = self.formula.query * boost if entry.boost != 1 else self.formula.query
            steps = [] if weight is None else self._working("document", expression, in_document)
            of_query = partial(total, terms=self._terms, scope=self.scope)
            steps += [s for s in working("query", boosted, in_query, of_query) if s not in steps]
            # "document = 1" explains the least, so it comes last.
            return sorted(steps, key=lambda step: step.symbols == "1")

        return Row(term.label, None if weight is None else weight * factor, columns, work_out)
