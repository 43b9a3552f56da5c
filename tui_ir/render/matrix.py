"""The term-document matrix as a table."""

from tui_ir.engine import Matrix
from tui_ir.i18n import _
from tui_ir.reading.counts import NORM, SCORE
from tui_ir.render.numbers import alike, decimal, whole
from tui_ir.render.palette import CHOSEN, FAINT, KEY, RULE, STRONG
from tui_ir.render.table import Cell, Column, Entry, Table
from tui_ir.render.text import clip, plain, span


def caption(matrix: Matrix) -> str:
    return f"{matrix.model} · " + _("weight") + f" = {matrix.weighting} · N = {whole(matrix.size)}"


def matrix_table(
    matrix: Matrix, chosen: tuple[str, str] | None = None, name_width: int = 0
) -> Table:
    """For a screen, the cell of a `chosen` term and id is marked, and ids are cut to a width."""
    ids, has_query = list(matrix.norms), matrix.scores is not None
    written = alike(value for row in matrix.weights.values() for value in row.values())
    columns = [
        Column(_("term"), text=True, least=10),
        Column("df"),
        Column("idf", format=decimal),
        *[Column(_("query"), format=alike(matrix.query.values()))] * has_query,
    ]
    for id in ids:
        heading = plain(clip(span(id), name_width)) if name_width else None
        columns.append(Column(id, format=written, heading=heading, least=6 * bool(chosen)))
    zero = Cell(0, RULE, text="0")

    def cell(term: str, id: str, weight: float) -> Entry:
        if (term, id) == chosen:
            return Cell(weight, CHOSEN)
        return (int(weight) if weight.is_integer() else weight) or zero

    rows: list[list[Entry]] = [
        [
            term,
            Cell(matrix.df[term], FAINT),
            Cell(matrix.idf[term], FAINT),
            *[Cell(matrix.query.get(term, ""), KEY)] * has_query,
            *(cell(term, id, weight) for id, weight in row.items()),
        ]
        for term, row in matrix.weights.items()
    ]
    blanks = [""] * (2 + has_query)
    norms = [Cell(norm, FAINT, text=decimal(norm)) for norm in matrix.norms.values()]
    rows.append([Cell(NORM, FAINT), *blanks, *norms])
    if matrix.scores is not None:
        scores = [Cell(s, KEY + STRONG, text=decimal(s)) for s in map(matrix.scores.get, ids)]
        rows.append([Cell(SCORE, KEY, text=_("score")), *blanks, *scores])
    return Table(columns, rows, caption(matrix))
