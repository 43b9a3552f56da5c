"""An explanation: a row for each part of the score, and the working behind a row."""

from collections.abc import Mapping, Sequence

from tui_ir.engine.models.model import Formula
from tui_ir.engine.scoring.explanation import Explanation, Row, Step
from tui_ir.engine.scoring.formula import Aggregate, Factor, number
from tui_ir.i18n import _
from tui_ir.render.bars import bar
from tui_ir.render.names import spoken
from tui_ir.render.palette import BAD, FAINT, STRONG
from tui_ir.render.results import Inks
from tui_ir.render.table import Column, decimal, table
from tui_ir.render.text import Line, joined, span, width_of, wrap

_COUNTS = ("tf", "df", "N", "n", "R", "r", "rank", "links", "weight")
# Past this many terms the query's order is no help, and the largest shares go first.
_FEW_TERMS = 6


def figure(value: float | None) -> str:
    """Three decimals, or more if those would say next to nothing."""
    return (
        decimal(value)
        if not value or abs(value) >= 0.01
        else f"{value:.5f}"
        if abs(value) >= 1e-4
        else f"{value:.1e}"
    )


def ordered_rows(explanation: Explanation) -> list[Row]:
    if len(explanation.rows) <= _FEW_TERMS:
        return explanation.rows
    return sorted(explanation.rows, key=lambda row: (row.share is None, -abs(row.share or 0)))


def headline(explanation: Explanation) -> str:
    if explanation.mismatch:
        return _("Why document {id} is not retrieved", id=explanation.id)
    return _("Why document {id} scores {score}", id=explanation.id, score=figure(explanation.score))


def share_table(rows: Sequence[Row], inks: Inks, width: int | None) -> list[Line]:
    names = list(dict.fromkeys(name for row in rows for name in row.columns))
    titles = {"query": _("query"), "document": _("× document")}
    optional = {"tf": 1, "df": 4, "query": 2, "document": 2}
    columns = [
        Column(_("term") if "tf" in names else _("part"), text=True, least=12),
        *(Column(titles.get(name, name), optional=optional.get(name, 3)) for name in names),
        Column(_("= share")),
        Column("", optional=5),
    ]
    top = max((abs(row.share or 0) for row in rows), default=0)

    def cell(row: Row, name: str) -> Line:
        if name not in row.columns:
            return []
        value = row.columns[name]
        text = number(value) if name in _COUNTS and value is not None else figure(value)
        return span(text, FAINT if row.share is None else None)

    cells = [
        [
            inks[row.label].label(row.label),
            *(cell(row, name) for name in names),
            span(figure(row.share), FAINT if row.share is None else STRONG + inks[row.label].style),
            bar(abs(row.share or 0), top, 12, inks[row.label].style),
        ]
        for row in rows
    ]
    return table(columns, cells, width)


def working_lines(steps: Sequence[Step], width: int) -> list[Line]:
    lines = []
    margin = max((len(spoken(step.name)) for step in steps), default=0)
    for step in steps:
        sides = dict.fromkeys(filter(None, (step.symbols, step.numbers, number(step.value))))
        line = span(spoken(step.name).rjust(margin), STRONG)
        for count, side in enumerate(sides):
            if count and width_of(line) + len(side) + 3 > width:
                lines += wrap(line, width, margin + 3)
                line = span(" " * margin)
            line += span(" = ", FAINT) + span(side)
        lines += wrap(line, width, margin + 3)
    return lines


def formula_lines(formula: Formula, width: int) -> list[Line]:
    """A model's formula in symbols: the score, then each named part."""
    parts = [f"Σ {(formula.query * formula.document).show()}"] if formula.document else []
    parts += [formula.part.name] if formula.part else []
    definitions = {_("score"): " + ".join(parts)}
    if formula.finish:
        definitions = {_("score"): formula.finish.show(), "sum": " + ".join(parts)}
    for side in filter(None, (formula.finish, formula.document, formula.query, formula.part)):
        for part in side.walk():
            if isinstance(part, Factor):
                definitions.setdefault(part.name, part.definition.show())
            elif isinstance(part, Aggregate):
                definitions.setdefault(part.name, part.show_definition())
    return definition_lines(definitions, width)


def definition_lines(definitions: Mapping[str, str], width: int) -> list[Line]:
    margin, lines = max(map(len, definitions)), []
    for name, text in definitions.items():
        line = span(name.rjust(margin), STRONG) + span(" = ", FAINT) + span(text)
        lines += wrap(line, width, margin + 3)
    return lines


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
    shares = [span(figure(row.share), inks[row.label].style) for row in adding]
    total = joined(
        span(" = ", FAINT),
        [joined(span(" + "), shares) * (len(shares) > 1), span(figure(explanation.score), STRONG)],
    )
    lines += [[], *wrap(span(_("score"), STRONG) + span(" = ", FAINT) + total, width, 6)]
    for row in adding:
        lines += [[], inks[row.label].label(row.label), *working_lines(row.steps, width)]
    return lines
