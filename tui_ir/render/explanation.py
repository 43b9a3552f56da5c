"""An explanation: a row for each part of the score, and the working behind a row."""

from collections.abc import Callable, Iterable, Sequence

from tui_ir.engine.scoring.explanation import Explanation, Row, Step, Total
from tui_ir.engine.scoring.formula import is_exact, number, rounded
from tui_ir.i18n import _
from tui_ir.render.bars import bar
from tui_ir.render.names import spoken
from tui_ir.render.palette import BAD, FAINT, STRONG
from tui_ir.render.results import Inks
from tui_ir.render.table import Column, table
from tui_ir.render.text import Line, joined, span, width_of, wrap

# Past this many terms the query's order is no help, and the largest shares go first.
_FEW_TERMS = 6


def figure(value: float | None) -> str:
    return "–" if value is None else rounded(value)


def _alike(values: Iterable[float | None]) -> Callable[[float | None], str]:
    """How to write values that stand together. Counts need no decimals, and 29.000 misleads."""
    if all(value is None or value % 1 == 0 for value in values):
        return lambda value: "–" if value is None else number(value)
    return figure


def _sign(*values: float) -> Line:
    return span(" = " if all(map(is_exact, values)) else " ≈ ", FAINT)


def ordered_rows(explanation: Explanation) -> list[Row]:
    if len(explanation.rows) <= _FEW_TERMS:
        return explanation.rows
    return sorted(explanation.rows, key=lambda row: (row.share is None, -abs(row.share or 0)))


def headline(explanation: Explanation) -> str:
    if explanation.mismatch:
        return _("Why document {id} is not retrieved", id=explanation.id)
    score = _alike([explanation.score, *explanation.contributions.values()])(explanation.score)
    return _("Why document {id} scores {score}", id=explanation.id, score=score)


def share_table(rows: Sequence[Row], inks: Inks, width: int | None) -> list[Line]:
    names = list(dict.fromkeys(name for row in rows for name in row.columns))
    titles = {name: spoken(name) for name in names} | {"document": _("× document")}
    optional = {"tf": 1, "df": 4, "query": 2, "document": 2}
    columns = [
        Column(_("term") if "tf" in names else _("part"), text=True, least=12),
        *(Column(titles[name], optional=optional.get(name, 3)) for name in names),
        Column(_("share")),
        Column("", optional=5),
    ]
    top = max((abs(row.share or 0) for row in rows), default=0)
    written = {name: _alike(row.columns.get(name) for row in rows) for name in names}
    share = _alike(row.share for row in rows)

    def cell(row: Row, name: str) -> Line:
        if name not in row.columns:
            return []
        return span(written[name](row.columns[name]), FAINT if row.share is None else None)

    cells = [
        [
            inks[row.label].label(row.label),
            *(cell(row, name) for name in names),
            span(share(row.share), FAINT if row.share is None else STRONG + inks[row.label].style),
            bar(abs(row.share or 0), top, 12, inks[row.label].style),
        ]
        for row in rows
    ]
    return table(columns, cells, width)


def working_lines(steps: Sequence[Step], width: int) -> list[Line]:
    lines = []
    margin = max((len(spoken(step.name)) for step in steps), default=0)
    for step in steps:
        result = number(step.value)
        sides = dict.fromkeys(filter(None, (step.symbols, step.numbers, result)))
        line = span(spoken(step.name).rjust(margin), STRONG)
        for count, side in enumerate(sides):
            if count and width_of(line) + len(side) + 3 > width:
                lines += wrap(line, width, margin + 3)
                line = span(" " * margin)
            line += (_sign(step.value) if side == result else _sign()) + span(side)
        lines += wrap(line, width, margin + 3)
    return lines


def _total_lines(step: Total, width: int) -> list[Line]:
    """A vector's length from the table of its terms, so that it can be checked by hand."""
    names, squared = list(next(iter(step.terms.values()))), step.value**2
    squares = [values[step.weight] ** 2 for values in step.terms.values()]
    written = {name: _alike(values[name] for values in step.terms.values()) for name in names}
    squared_as = _alike([*squares, round(squared, 6)])
    rows: list[list[Line | str]] = [
        [label, *(written[name](values[name]) for name in names), squared_as(square)]
        for (label, values), square in zip(step.terms.items(), squares, strict=True)
    ]
    blanks = [""] * len(names)
    if others := step.count - len(rows):
        rows.append(
            [span(_("{n:,} more", n=others), FAINT), *blanks, squared_as(squared - sum(squares))]
        )
    rows.append([span("Σ", STRONG), *blanks, span(squared_as(squared), STRONG)])
    columns = [
        Column(_("term"), text=True, least=12),
        *(Column(name, optional=name != step.weight) for name in names),
        Column(f"({step.weight})²"),
    ]
    root = Step(step.name, step.symbols, f"√{number(squared)}", step.value)
    return working_lines([root], width) + table(columns, rows, width)


def full_explanation(explanation: Explanation, inks: Inks, width: int) -> list[Line]:
    """The table, the sum of its shares, and the working of every one."""
    rows = ordered_rows(explanation)
    adding = [row for row in rows if row.share is not None]
    lines = wrap(span(explanation.mismatch, BAD), width) if explanation.mismatch else []
    if explanation.mismatch and not rows:
        return lines
    if not explanation.mismatch and adding and all(row.columns.get("tf") == 0 for row in rows):
        lines += wrap(span(_("It is found with no word in common with the query.")), width)
    lines += share_table(rows, inks, width)
    values = [explanation.score, *explanation.contributions.values()]
    written = _alike(values)
    shares = [span(written(row.share), inks[row.label].style) for row in adding]
    total = span(_("score"), STRONG)
    if len(shares) > 1:
        total += _sign() + joined(span(" + "), shares)
    total += _sign(*values)
    lines += [[], *wrap(total + span(written(explanation.score), STRONG), width, 6)]
    # A vector's length is the same for all its terms, so it is worked out once, at the end.
    lengths: list[Total] = []
    for row in adding:
        lengths += [step for step in row.steps if isinstance(step, Total) and step not in lengths]
        steps = [step for step in row.steps if not isinstance(step, Total)]
        lines += [[], inks[row.label].label(row.label), *working_lines(steps, width)]
    for length in lengths:
        lines += [[], *_total_lines(length, width)]
    return lines
