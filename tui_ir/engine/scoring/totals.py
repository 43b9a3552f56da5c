"""A statistic of a whole vector, such as |d|, worked out term by term."""

from collections.abc import Sequence

import numpy as np

from tui_ir.engine.arrays import Array
from tui_ir.engine.index.scope import Scope
from tui_ir.engine.inspection import vector
from tui_ir.engine.query.query import QueryTerm
from tui_ir.engine.scoring.explanation import Step, Total
from tui_ir.engine.scoring.formula import ONE, Aggregate, number
from tui_ir.engine.scoring.formula import Statistics as Known
from tui_ir.engine.scoring.weights import Statistics, query_statistics
from tui_ir.i18n import _

_IN_A_LINE, _IN_A_TABLE = 4, 30
# Listing a document's terms turns the whole matrix round, which past this size is a wait.
_MOST_POSTINGS = 1_000_000


def total(
    aggregate: Aggregate,
    value: float,
    terms: list[QueryTerm],
    scope: Scope,
    document: int | None = None,
) -> Step:
    """The working of `value`, over the query's `terms` or over those of the `document`."""
    over = aggregate.over
    bare = Step(aggregate.name, aggregate.show_definition(), "", value)
    if over == ONE:
        return bare
    known: Sequence[Known]
    if aggregate.of_query:
        known = query_statistics(over, terms, scope)
        weights = np.array([over.evaluate(each) for each in known], float)
        order = np.argsort(-weights, kind="stable")
        labels = [terms[n].term.label for n in order[:_IN_A_TABLE]]
        known, weights = [known[n] for n in order[:_IN_A_TABLE]], weights[order]
    elif document is not None and len(scope.matrix.documents) <= _MOST_POSTINGS:
        rows, tf, df, weights = vector(over, scope, document)
        labels = scope.matrix.terms.take(rows[:_IN_A_TABLE].astype(np.intp))
        known = [
            Statistics(over, scope, document, tf=float(tf[n]), df=float(df[n]))
            for n in range(len(labels))
        ]
    else:
        return bare
    if not weights.any():
        return bare
    step = (bare.name, bare.symbols, _in_a_line(aggregate, weights), value)
    if aggregate.kind != "norm":
        return Step(*step)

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
