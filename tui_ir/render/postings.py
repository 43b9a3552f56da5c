"""Posting lists, the dictionary and document vectors."""

from collections.abc import Sequence

import numpy as np

from tui_ir.engine import Posting
from tui_ir.engine.arrays import Array
from tui_ir.engine.index import Scope, text_of
from tui_ir.engine.query import Term
from tui_ir.engine.scoring import Expression, Vector
from tui_ir.i18n import _
from tui_ir.plumbing.rounding import number
from tui_ir.render.chart import Axis, Chart, Series
from tui_ir.render.numbers import MISSING, decimal, exact, whole
from tui_ir.render.palette import CHOSEN, FAINT, RULE, STRONG, Ink, ink
from tui_ir.render.passages import snippet
from tui_ir.render.table import Bar, Cell, Column, Entry, Table
from tui_ir.render.text import Line, clip, joined, span, spread, width_of


def idf_of(idf: Expression, df: Array | int, scope: Scope) -> Array:
    return idf.evaluate({"df": df, "N": scope.index.collection_size})


def term_heading(term: Term, own: Ink, idf: Expression, width: int) -> Line:
    figures = [span(" df ", FAINT) + span(whole(term.collection_df))]
    if term.collection_df:
        figures.append(span(" idf ", FAINT) + span(decimal(_idf(term, idf))))
    return spread(_as_indexed(term, own), joined([], figures), width)


def _as_indexed(term: Term, own: Ink) -> Line:
    """The term itself rather than its commonest word, since the index is the subject here."""
    return own._replace(name=None).label(term.label)


def _idf(term: Term, idf: Expression) -> float | None:
    return float(idf_of(idf, term.collection_df, term.scope)) if term.collection_df else None


def term_table(terms: Sequence[tuple[Term, Ink]], idf: Expression) -> Table:
    columns = [Column(_("term"), text=True), Column("df")]
    rows: list[list[Entry]] = [
        [Cell(term.label, drawn=_as_indexed(term, own)), term.collection_df, _idf(term, idf)]
        for term, own in terms
    ]
    return Table([*columns, Column("idf", optional=1, format=decimal)], rows)


def posting_flow(term: Term, own: Ink, selected: int | None, width: int, height: int) -> list[Line]:
    """A posting list as `id×tf`, on as many lines as there are, around the selected document."""
    index = term.scope.index
    chosen = int(term.docs.searchsorted(np.uint32(selected or 0)))

    def flow(first: int) -> tuple[list[Line], int]:
        lines: list[Line] = [span("…" if first else " ", FAINT)]
        for entry in range(first, term.df):
            document = int(term.docs[entry])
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
    inverted = scope.inverted_index
    place = inverted.terms.place(label)
    first = max(min(place - (height - 1) // 2, len(inverted.terms) - height + 1), 0)
    title = span("── ", RULE) + span(_("Around “{term}”", term=label), FAINT)
    rule = span(" " + "─" * (width - width_of(title) - 4), RULE)
    lines = [spread(title + rule, span(" df", FAINT), width)]
    for row in range(first, min(first + height - 1, len(inverted.terms))):
        term, df = inverted.terms[row], float(scope.collection_df(np.array(row)))
        style = CHOSEN if term == label else None if term.startswith(label) else FAINT
        lines.append(spread(span("  ") + span(term, style), span(f" {whole(df)}", FAINT), width))
    return lines


def vocabulary_table(scope: Scope, rows: Sequence[int], idf: Expression) -> Table:
    """The terms at these rows of the dictionary."""
    inverted, digits = scope.inverted_index, len(whole(scope.index.size))
    # Least widths keep the columns still while the list scrolls.
    columns = [
        Column(_("term"), text=True, least=10, heading=_("term").ljust(14)),
        Column("df", least=digits),
        Column("cf", optional=2, least=digits, format=exact),
        Column("idf", optional=1, format=decimal),
    ]
    cells: list[list[Entry]] = []
    for row in rows:
        tf, df = inverted.postings_at(row).tf, int(scope.collection_df(np.array(row)))
        # A table that states a df has only some of the postings, and so tells no cf.
        cf = Cell(tf.sum(dtype=float) if len(tf) == df else MISSING, FAINT)
        cells.append([inverted.terms[row], df, cf, float(idf_of(idf, df, scope))])
    return Table(columns, cells)


def postings_table(term: Term, entries: range, own: Ink, width: int | None) -> Table:
    """Each posting with its positions, and the term in as much context as suits `width`."""
    index, cells = term.scope.index, list[list[Entry]]()
    several = len(term.scope.fields) > 1
    for entry in entries:
        document_id, tf, places = Posting.at(term, entry)
        where = [
            span(f"{field} " * several, FAINT) + span(",".join(map(str, positions[:40])))
            for field, positions in places.items()
        ]
        context: Line = []
        if places:
            field = max(places, key=lambda name: len(places[name]))
            text = text_of(index.fields_of(int(term.docs[entry])).get(field))
            context = snippet(text, {places[field][0]: own}, max((width or 120) - 24, 16))
        cells.append(
            [document_id, tf, Cell.of_text(joined(span(" "), where)), Cell.of_text(context)]
        )
    columns = [
        Column(_("id"), text=True, least=12),
        Column("tf", format=number),
        Column(_("positions"), text=True, least=14),
        Column(_("context"), text=True, optional=1, least=(width or 0) // 3),
    ]
    return Table(columns, cells)


def vector_table(scope: Scope, vector: Vector, rows: range) -> Table:
    top = float(vector.weights.max(initial=0))
    columns = [
        Column(_("term"), text=True, least=10),
        Column("tf", optional=1, format=number),
        Column("df", optional=3),
        Column(_("weight"), format=decimal),
        Column.of_bars(60, optional=2, least=6),
    ]
    cells = [
        [
            scope.inverted_index.terms[vector.terms[row]],
            vector.tf[row],
            Cell(vector.df[row], FAINT),
            vector.weights[row],
            Bar(vector.weights[row], top, ink(0).style),
        ]
        for row in rows
    ]
    return Table(columns, cells)


def heaviest_terms(scope: Scope, vector: Vector, width: int) -> Line:
    """As many of the heaviest terms as fit, with their weights if there is room for those."""
    names = [
        span(name) for name in scope.inverted_index.terms.take(vector.terms[:3].astype(np.intp))
    ]
    weighed = [
        name + span(f" {decimal(float(weight), 2)}", FAINT)
        for name, weight in zip(names, vector.weights, strict=False)
    ]
    line = joined(span("  "), weighed)
    return line if width_of(line) <= width else clip(joined(span(", ", FAINT), names), width)


def idf_chart(scope: Scope, idf: Expression, terms: Sequence[tuple[Term, Ink]]) -> Chart:
    """The curve of idf against df, with `terms` marked on it. The first is the selected one."""
    size = scope.index.collection_size
    across = np.unique(np.geomspace(1, size, 200).round())
    values = np.broadcast_to(idf_of(idf, across, scope), across.shape)
    series = [Series("", across, values, Ink(FAINT, "", ""), marked=False)]
    for place, (term, own) in enumerate(terms):
        df, label = np.array([term.collection_df]), f"{term.label} {decimal(_idf(term, idf))}"
        own = own if place else own._replace(marker="◉")
        series.append(Series(label, df, idf_of(idf, df, scope), own, joined=False))
    up = Axis("idf", min(float(values.min()), 0), max(float(values.max()), 1))
    cursor = (series[1].x[0], series[1].y[0]) if terms else None
    return Chart(series, Axis("df", 0, size, whole=True), up, cursor)
