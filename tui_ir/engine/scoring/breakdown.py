"""Takes one document's score under a formula apart, into a row for each term."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from tui_ir.engine.arrays import Array, index_of
from tui_ir.engine.query.query import QueryTerm
from tui_ir.engine.scoring.explanation import Contribution, Equation, FieldCount, working
from tui_ir.engine.scoring.formula import Constant, Expression, Formula
from tui_ir.engine.scoring.statistics import QueryStatistics, Statistics, TermStatistics
from tui_ir.engine.scoring.totals import total


class Breakdown:
    """One document's score, read from the very weights that ranked it."""

    def __init__(
        self,
        formula: Formula,
        statistics: QueryStatistics,
        term_weights: Sequence[tuple[float, Array]],
    ) -> None:
        """`statistics` are those of the document, and of the terms that have `term_weights`."""
        self._formula, self._statistics, self._term_weights = formula, statistics, term_weights
        self._doc: int = statistics.docs
        self._places = {entry: place for place, entry in enumerate(statistics.terms)}

    def rows(self, terms: Sequence[QueryTerm]) -> list[Contribution]:
        """A row for each of the query's terms, then one for the document's own part."""
        rows = list(map(self._row, terms))
        if (part := self._formula.part) is not None:
            work_out = partial(self._working, part.name, part.definition, self._statistics)
            rows.append(
                Contribution(part.name, float(part.evaluate(self._statistics)), {}, work_out)
            )
        return rows if self._formula.finish is None else self._scaled(rows, self._formula.finish)

    def _row(self, entry: QueryTerm) -> Contribution:
        formula, term, document = self._formula, entry.term, self._formula.document
        posting = index_of(term.docs, self._doc)
        tf = 0.0 if posting is None else float(term.tf[posting])
        columns: dict[str, float | None] = {"tf": tf, "df": term.collection_df}
        if not term.collection_df or document is None:
            return Contribution(term.label, None, columns)
        in_query = self._statistics.of(self._places[entry])
        in_document = TermStatistics(term, self._doc, tf)
        factor, weights = self._term_weights[self._places[entry]]
        weight = None if posting is None else float(weights[posting])
        if formula.shown:
            del columns["df"]
            columns |= {symbol.name: float(symbol.evaluate(in_query)) for symbol in formula.shown}
        for part in document.factors:
            is_defined = weight is not None or not part.uses("tf")
            columns[part.name] = float(part.evaluate(in_document)) if is_defined else None
        columns |= {"query": factor, "document": weight}

        def work_out() -> list[Equation]:
            boost = Constant("boost", entry.boost)
            boosted = formula.query * boost if entry.boost != 1 else formula.query
            steps = [] if weight is None else self._working("document", document, in_document)
            of_query = partial(total, statistics=self._statistics)
            steps += [s for s in working("query", boosted, in_query, of_query) if s not in steps]
            # "document = 1" explains the least, so it comes last.
            return sorted(steps, key=lambda step: step.symbols == "1")

        def count_fields() -> dict[str, FieldCount]:
            boosts = {field.name: field.boost for field in term.scope.fields}
            return {n: FieldCount(tf, boosts[n]) for n, tf in term.counts(self._doc).items()}

        share = None if weight is None else weight * factor
        return Contribution(term.label, share, columns, work_out, count_fields)

    def _scaled(self, rows: list[Contribution], finish: Expression) -> list[Contribution]:
        """When the score is a function of the sum, each row has its proportion of the score."""
        added = self._statistics["sum"] = sum(row.share or 0 for row in rows)
        score = float(finish.evaluate(self._statistics))
        last = partial(self._working, "score", finish, self._statistics)
        if not added:
            unscored = [Contribution(row.label, None, row.columns) for row in rows]
            return [*unscored, Contribution("(rest)", score, {}, last)]

        def scaled(row: Contribution) -> Contribution:
            if row.share is None:
                return row
            columns = row.columns | {"score/sum": score / added}
            share = row.share * score / added
            return replace(row, share=share, columns=columns, work_out=lambda: last() + row.steps)

        return list(map(scaled, rows))

    def _working(self, name: str, expression: Expression, statistics: Statistics) -> list[Equation]:
        # A term of a named field has that field's norms, which its own scope knows.
        of_both = QueryStatistics(statistics.scope, self._statistics.terms, self._doc)
        return working(name, expression, statistics, partial(total, statistics=of_both))
