"""An explanation: a row for each part of the score, and the working behind a row."""

from collections.abc import Mapping, Sequence

from tui_ir.engine.scoring import Contribution, Equation, Explanation, Total, spoken
from tui_ir.i18n import _
from tui_ir.plumbing.rounding import is_exact, number
from tui_ir.render.blocks import Block
from tui_ir.render.numbers import alike
from tui_ir.render.palette import BAD, FAINT, STRONG, Ink
from tui_ir.render.table import Bar, Cell, Column, Entry, Table
from tui_ir.render.text import Line, joined, span, width_of, wrap

# Past this many terms the query's order is no help, and the largest shares go first.
_FEW_TERMS = 6


def _sign(*values: float) -> Line:
    return span(" = " if all(map(is_exact, values)) else " ≈ ", FAINT)


def ordered_rows(explanation: Explanation) -> list[Contribution]:
    if len(explanation.rows) <= _FEW_TERMS:
        return explanation.rows
    return sorted(explanation.rows, key=lambda row: (row.share is None, -abs(row.share or 0)))


def headline(explanation: Explanation) -> str:
    if explanation.mismatch:
        return _("Why document {id} is not retrieved", id=explanation.id)
    score = alike([explanation.score, *explanation.contributions.values()])(explanation.score)
    return _("Why document {id} scores {score}", id=explanation.id, score=score)


def share_table(rows: Sequence[Contribution], inks: Mapping[str, Ink]) -> Table:
    names = list(dict.fromkeys(name for row in rows for name in row.columns))
    optional = {"tf": 1, "df": 4, "query": 2, "document": 2}
    columns = [
        Column(_("term") if "tf" in names else _("part"), text=True, least=12),
        *(
            Column(
                spoken(name),
                optional=optional.get(name, 3),
                format=alike(row.columns.get(name) for row in rows),
                heading=_("× document") if name == "document" else None,
            )
            for name in names
        ),
        Column(_("share"), format=alike(row.share for row in rows)),
        Column.of_bars(12, optional=5, least=12),
    ]
    top = max((abs(row.share or 0) for row in rows), default=0)

    def cells(row: Contribution) -> list[Entry]:
        ink, adds = inks[row.label], row.share is not None
        return [
            Cell(row.label, drawn=ink.label(row.label)),
            *(Cell(row.columns.get(name, ""), None if adds else FAINT) for name in names),
            Cell(row.share, STRONG + ink.style if adds else FAINT),
            Bar(abs(row.share or 0), top, ink.style),
        ]

    return Table(columns, list(map(cells, rows)))


def tf_by_field(row: Contribution) -> str:
    """A tf by field, `32 = 12 in text + 4 in headings × 5`; empty for one field's plain count."""
    if len(row.fields) < 2 and all(own.boost == 1 for own in row.fields.values()):
        return ""
    parts = [
        _("{n} in {field}", n=tf, field=name) + (f" × {number(boost)}" if boost != 1 else "")
        for name, (tf, boost) in sorted(row.fields.items(), key=lambda item: item[1].boost)
    ]
    return f"{number(row.columns['tf'] or 0)} = {' + '.join(parts)}"


def row_working(row: Contribution, steps: Sequence[Equation], width: int) -> list[Line]:
    """Some of a row's steps, and then where its tf comes from."""
    margin, parts = max((len(spoken(step.name)) for step in steps), default=2), tf_by_field(row)
    line = span("tf".rjust(margin), STRONG) + _sign() + span(parts)
    return working_lines(steps, width) + (wrap(line, width, margin + 3) if parts else [])


def working_lines(steps: Sequence[Equation], width: int) -> list[Line]:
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


def length_working(step: Total) -> tuple[Equation, Table]:
    """A vector's length from the table of its terms, so that it can be checked by hand."""
    names, squared = list(next(iter(step.terms.values()))), step.value**2
    squares = [values[step.weight] ** 2 for values in step.terms.values()]
    rows: list[list[Entry]] = [
        [label, *(values[name] for name in names), square]
        for (label, values), square in zip(step.terms.items(), squares, strict=True)
    ]
    blanks = [""] * len(names)
    if others := step.count - len(rows):
        rows.append([Cell(_("{n:,} more", n=others), FAINT), *blanks, squared - sum(squares)])
    rows.append([Cell("Σ", STRONG), *blanks, Cell(squared, STRONG)])
    columns = [Column(_("term"), text=True, least=12)]
    for name in names:
        written = alike(values[name] for values in step.terms.values())
        columns.append(Column(name, optional=name != step.weight, format=written))
    columns.append(Column(f"({step.weight})²", format=alike([*squares, round(squared, 6)])))
    root = Equation(step.name, step.symbols, f"√{number(squared)}", step.value)
    return root, Table(columns, rows)


def own_steps(row: Contribution) -> list[Equation]:
    return [step for step in row.steps if not isinstance(step, Total)]


def lengths_in(rows: Sequence[Contribution]) -> list[Total]:
    """A vector's length is the same for all its terms, so it is worked out once."""
    totals: list[Total] = []
    for row in rows:
        totals += [step for step in row.steps if isinstance(step, Total) and step not in totals]
    return totals


def sum_line(explanation: Explanation, inks: Mapping[str, Ink]) -> Line:
    adding = [row for row in ordered_rows(explanation) if row.share is not None]
    values = [explanation.score, *explanation.contributions.values()]
    written = alike(values)
    shares = [span(written(row.share or 0), inks[row.label].style) for row in adding]
    total = span(_("score"), STRONG)
    if len(shares) > 1:
        total += _sign() + joined(span(" + "), shares)
    total += _sign(*values)
    return total + span(written(explanation.score), STRONG)


def full_explanation(explanation: Explanation, inks: Mapping[str, Ink], width: int) -> list[Block]:
    """The table of shares, their sum, and the working of each share."""
    rows = ordered_rows(explanation)
    adding = [row for row in rows if row.share is not None]
    blocks: list[Block] = []
    if explanation.mismatch:
        blocks += wrap(span(explanation.mismatch, BAD), width)
    if explanation.mismatch and not rows:
        return blocks
    if not explanation.mismatch and adding and all(row.columns.get("tf") == 0 for row in rows):
        blocks += wrap(span(_("It is found with no word in common with the query.")), width)
    blocks.append(share_table(rows, inks))
    blocks += [[], *wrap(sum_line(explanation, inks), width, 6)]
    for row in adding:
        blocks += [[], inks[row.label].label(row.label), *row_working(row, own_steps(row), width)]
    for root, table in map(length_working, lengths_in(adding)):
        blocks += [[], *working_lines([root], width), table]
    return blocks
