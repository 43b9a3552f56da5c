"""The term-document matrix as a table."""

from collections.abc import Collection

from tui_ir.engine import Matrix
from tui_ir.i18n import _
from tui_ir.reading.counts import NORM, SCORE
from tui_ir.render.numbers import alike, decimal, whole
from tui_ir.render.palette import CHOSEN, FAINT, KEY, RULE, STRONG
from tui_ir.render.table import Cell, Column, Entry, Table
from tui_ir.render.text import clip, plain, span


def matrix_caption(matrix: Matrix) -> str:
    return f"{matrix.model} · " + _("weight") + f" = {matrix.weighting} · N = {whole(matrix.size)}"


def matrix_table(
    matrix: Matrix,
    chosen: tuple[str, str] | None = None,
    name_width: int = 0,
    omitted: Collection[str] = (),
) -> Table:
    """For a screen, the cell of a `chosen` term and id is marked, and ids are cut to a width.

    A lesson may have `omitted` the df, the idf, the norms or the scores.
    """
    ids, has_query = list(matrix.norms), matrix.scores is not None and "scores" not in omitted
    has_df, has_idf = "df" not in omitted, "idf" not in omitted
    written = alike(value for row in matrix.weights.values() for value in row.values())
    columns = [
        Column(_("term"), text=True, least=10),
        *[Column("df")] * has_df,
        *[Column("idf", format=decimal)] * has_idf,
        *[Column(_("query"), format=alike(matrix.query.values()))] * has_query,
    ]
    for id in ids:
        heading = plain(clip(span(id), name_width)) if name_width else None
        columns.append(Column(id, format=written, heading=heading, least=6 * bool(chosen)))
    zero = Cell(0, RULE, text="0")

    def cell(term: str, id: str, weight: float) -> Entry:
        if (term, id) == chosen and not omitted:
            return Cell(weight, CHOSEN)
        return (int(weight) if weight.is_integer() else weight) or zero

    rows: list[list[Entry]] = [
        [
            term,
            *[Cell(matrix.df[term], FAINT)] * has_df,
            *[Cell(matrix.idf[term], FAINT)] * has_idf,
            *[Cell(matrix.query.get(term, ""), KEY)] * has_query,
            *(cell(term, id, weight) for id, weight in row.items()),
        ]
        for term, row in matrix.weights.items()
    ]
    blanks = [""] * (has_df + has_idf + has_query)
    norms = [Cell(norm, FAINT, text=decimal(norm)) for norm in matrix.norms.values()]
    if "norms" not in omitted:
        rows.append([Cell(NORM, FAINT), *blanks, *norms])
    if has_query and matrix.scores is not None:
        scores = [Cell(s, KEY + STRONG, text=decimal(s)) for s in map(matrix.scores.get, ids)]
        rows.append([Cell(SCORE, KEY, text=_("score")), *blanks, *scores])
    return Table(columns, rows, matrix_caption(matrix))
