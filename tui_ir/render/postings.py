"""Posting lists, the dictionary and document vectors."""

from collections.abc import Sequence

import numpy as np

from tui_ir.engine.arrays import Array
from tui_ir.engine.index.schema import text_of
from tui_ir.engine.index.scope import Scope
from tui_ir.engine.inspection import Vector, posting
from tui_ir.engine.query.terms import Term
from tui_ir.engine.scoring.formula import Expression, number
from tui_ir.i18n import _
from tui_ir.render.bars import bar
from tui_ir.render.palette import CHOSEN, FAINT, RULE, STRONG, Ink, ink
from tui_ir.render.passages import snippet
from tui_ir.render.plot import Axis, Series, plot
from tui_ir.render.table import Column, decimal, table
from tui_ir.render.text import Line, clip, joined, span, spread, width_of


def idf_of(idf: Expression, df: Array | int, scope: Scope) -> Array:
    return idf.evaluate({"df": df, "N": scope.index.size})


def term_heading(term: Term, own: Ink, idf: Expression, width: int) -> Line:
    figures = [span(" df ", FAINT) + span(f"{term.df:,}")]
    if term.df:
        figures.append(span(" idf ", FAINT) + span(_idf_text(term, idf)))
    return spread(own.label(term.label), joined([], figures), width)


def _idf_text(term: Term, idf: Expression) -> str:
    return decimal(float(idf_of(idf, term.df, term.scope)) if term.df else None)


def term_rows(terms: Sequence[tuple[Term, Ink]], idf: Expression, width: int) -> list[Line]:
    """A heading, then each term with its df and idf."""
    columns = [Column(_("term"), text=True), Column("df"), Column("idf", optional=1)]
    cells: list[list[Line | str]] = [
        [own.label(term.label), f"{term.df:,}", _idf_text(term, idf)] for term, own in terms
    ]
    return table(columns, cells, width)


def posting_flow(term: Term, own: Ink, selected: int | None, width: int, height: int) -> list[Line]:
    """A posting list as `id×tf`, on as many lines as there are, around the selected document."""
    index = term.scope.index
    chosen = int(term.documents.searchsorted(np.uint32(selected or 0)))

    def flow(first: int) -> tuple[list[Line], int]:
        lines: list[Line] = [span("…" if first else " ", FAINT)]
        for entry in range(first, term.df):
            document = int(term.documents[entry])
            name, count = index.id_of(document), f"×{number(float(term.tf[entry]))}"
            name = name if len(name) <= width - 10 else name[: max(width - 11, 1)] + "…"
            item = span(name) + span(count, FAINT)
            if document == selected:
                item = span(f"[{name}{count}]", own.style + STRONG)
            if width_of(lines[-1]) + width_of(item) + 2 > width and len(lines[-1]) > 1:
                if len(lines) == height:
                    lines[-1] += span("…", FAINT)
                    return lines, entry
                lines.append(span(" "))
            lines[-1] += span(" ") + item
        return lines, term.df

    lines, reached = flow(0)
    if chosen >= reached and reached < term.df:
        first = min(chosen - (reached - 1) // 3, max(term.df - reached + 1, chosen - reached + 2))
        first = min(first, chosen, term.df - 1)
        lines, _reached = flow(first)
    return lines if height else []


def neighbours(scope: Scope, label: str, width: int, height: int) -> list[Line]:
    """The stretch of the dictionary where a term is, or where it would be."""
    matrix = scope.matrix
    place = matrix.terms.place(label)
    first = max(min(place - (height - 1) // 2, len(matrix.terms) - height + 1), 0)
    title = span("── ", RULE) + span(_("Around “{term}”", term=label), FAINT)
    lines = [clip(title + span(" " + "─" * (width - width_of(title) - 1), RULE), width)]
    for row in range(first, min(first + height - 1, len(matrix.terms))):
        term, df = matrix.terms[row], matrix.offsets[row + 1] - matrix.offsets[row]
        style = CHOSEN if term == label else None if term.startswith(label) else FAINT
        lines.append(spread(span("  ") + span(term, style), span(f" {df:,}", FAINT), width))
    return lines


def vocabulary_table(
    scope: Scope, rows: Sequence[int], idf: Expression, width: int | None
) -> list[Line]:
    matrix = scope.matrix
    digits = len(f"{scope.index.size:,}")
    columns = [
        Column(_("term").ljust(14), text=True, least=10),
        Column("df", least=digits),
        Column("cf", optional=2, least=digits),
        Column("idf", optional=1),
    ]
    cells = []
    for row in rows:
        tf = matrix.row(row).tf
        rarity = decimal(float(idf_of(idf, len(tf), scope)))
        total = f"{tf.sum(dtype=float):,.10g}"
        cells.append(
            [span(matrix.terms[row]), span(f"{len(tf):,}"), span(total, FAINT), span(rarity)]
        )
    return table(columns, cells, width)


def postings_table(term: Term, entries: range, own: Ink, width: int | None) -> list[Line]:
    """Each posting with its positions, and the term in its context."""
    index, cells = term.scope.index, []
    several = len(term.scope.fields) > 1
    for entry in entries:
        document_id, tf, places = posting(term, entry)
        where = [
            span(f"{field} " * several, FAINT) + span(",".join(map(str, positions[:40])))
            for field, positions in places.items()
        ]
        context: Line = []
        if places:
            field = max(places, key=lambda name: len(places[name]))
            text = text_of(index.fields_of(int(term.documents[entry])).get(field))
            context = snippet(text, {places[field][0]: own}, max((width or 120) - 24, 16))
        cells.append([span(document_id), span(number(tf)), joined(span(" "), where), context])
    columns = [
        Column(_("id"), text=True, least=12),
        Column("tf"),
        Column(_("positions"), text=True, least=14),
        Column(_("context"), text=True, optional=1, least=(width or 0) // 3),
    ]
    return table(columns, cells, width)


def vector_table(scope: Scope, vector: Vector, rows: range, width: int) -> list[Line]:
    top = float(vector.weights.max(initial=0))
    columns = [
        Column(_("term"), text=True, least=10),
        Column("tf", optional=1),
        Column("df", optional=3),
        Column(_("weight")),
        Column("", optional=2),
    ]
    cells = [
        [
            span(scope.matrix.terms[vector.terms[row]]),
            span(number(float(vector.tf[row]))),
            span(f"{vector.df[row]:,}", FAINT),
            span(decimal(float(vector.weights[row]))),
            bar(float(vector.weights[row]), top, max(width - 30, 6), ink(0).style),
        ]
        for row in rows
    ]
    return table(columns, cells, width)


def heaviest_terms(scope: Scope, vector: Vector, width: int, count: int = 3) -> Line:
    """As many of the heaviest terms as fit, with their weights if there is room for those."""
    names = [span(name) for name in scope.matrix.terms.take(vector.terms[:count].astype(np.intp))]
    weighed = [
        name + span(f" {decimal(float(weight), 2)}", FAINT)
        for name, weight in zip(names, vector.weights, strict=False)
    ]
    line = joined(span("  "), weighed)
    return line if width_of(line) <= width else clip(joined(span(", ", FAINT), names), width)


def idf_plot(
    scope: Scope, idf: Expression, terms: Sequence[tuple[Term, Ink]], width: int, height: int
) -> list[Line]:
    """The curve, with each of `terms` marked on it. The first is the selected one."""
    size = scope.index.size
    across = np.unique(np.geomspace(1, size, 200).round())
    values = np.broadcast_to(idf_of(idf, across, scope), across.shape)
    series = [Series("", across, values, Ink(FAINT, "", ""), marked=False)]
    for place, (term, own) in enumerate(terms):
        df, label = np.array([term.df]), f"{term.label} {_idf_text(term, idf)}"
        own = own if place else own._replace(marker="◉")
        series.append(Series(label, df, idf_of(idf, df, scope), own, joined=False))
    up = Axis("idf", min(float(values.min()), 0), max(float(values.max()), 1))
    cursor = (series[1].x[0], series[1].y[0]) if terms else None
    return plot(series, Axis("df", 0, size, whole=True), up, width, height, cursor)
