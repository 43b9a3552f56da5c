"""A statistic of a whole vector, such as |d|, worked out term by term."""

import numpy as np

from tui_ir.engine.arrays import Array
from tui_ir.engine.scoring.document_vector import Vector
from tui_ir.engine.scoring.explanation import Equation, Total
from tui_ir.engine.scoring.formula import ONE, Aggregate, Values
from tui_ir.engine.scoring.statistics import PostingStatistics, QueryStatistics
from tui_ir.i18n import _
from tui_ir.plumbing.rounding import number

_IN_A_LINE, _IN_A_TABLE = 4, 30
# Listing a document's terms turns the whole matrix round, which past this size is a wait.
_MOST_POSTINGS = 1_000_000


def total(aggregate: Aggregate, value: float, statistics: QueryStatistics) -> Equation:
    """The working of `value`, over the terms of the query or of the document of `statistics`."""
    over, terms, scope, doc = aggregate.over, statistics.terms, statistics.scope, statistics.docs
    bare = Equation(aggregate.name, aggregate.show_definition(), "", value)
    if over == ONE:
        return bare
    known: list[Values]
    if aggregate.of_query:
        weights = over.evaluate(statistics) + np.zeros(len(terms))
        order = np.argsort(-weights, kind="stable")
        shown, weights = order[:_IN_A_TABLE].tolist(), weights[order]
        labels, known = [terms[n].term.label for n in shown], list(map(statistics.of, shown))
    elif doc is not None and len(scope.inverted_index.docs) <= _MOST_POSTINGS:
        rows, tf, _df, weights = Vector.of(over, scope, doc)
        labels = scope.inverted_index.terms.take(rows[:_IN_A_TABLE].astype(np.intp))
        known = [PostingStatistics(scope, rows[n], doc, tf[n]) for n in range(len(labels))]
    else:
        return bare
    if not weights.any():
        return bare
    step = (bare.name, bare.symbols, _in_a_line(aggregate, weights), value)
    if aggregate.kind != "norm":
        return Equation(*step)

    counts = [name for name in ("qtf", "tf", "df") if over.uses(name)]
    table = {
        label: {name: float(each[name]) for name in counts}
        | {part.show(): float(part.evaluate(each)) for part in (*over.factors, over)}
        for label, each in zip(labels, known, strict=True)
    }
    return Total(*step, table, over.show(), len(weights))


def _in_a_line(aggregate: Aggregate, weights: Array) -> str:
    """The largest `weights`, which come first, and what the others come to."""
    shown = len(weights) if len(weights) <= _IN_A_LINE else _IN_A_LINE - 1
    parts, rest = list(map(number, weights[:shown].tolist())), weights[shown:]
    if aggregate.kind == "max":
        return f"max({', '.join(parts + ['…'] * bool(len(rest)))})"
    if is_norm := aggregate.kind == "norm":
        parts, rest = [f"{part}²" for part in parts], rest * rest
    if len(rest):
        parts.append(_("{sum} from {n:,} more", sum=number(float(rest.sum())), n=len(rest)))
    added = " + ".join(parts).replace("+ -", "− ")
    return f"√({added})" if is_norm else added
