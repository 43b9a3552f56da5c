"""Hits as what they are to their owner: passages of files, or rows of a spreadsheet."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from typing import cast

from tui_ir.engine import Hit, Ranking
from tui_ir.engine.index import Field, Fields, text_of
from tui_ir.i18n import _
from tui_ir.render.bars import stacked_bar
from tui_ir.render.inks import Inks
from tui_ir.render.numbers import decimal
from tui_ir.render.palette import CHOSEN, FAINT, own_grade_mark
from tui_ir.render.passages import highlights_in, snippet, summary
from tui_ir.render.table import Cell, Column, Entry, Table
from tui_ir.render.text import Line, plain, restyled, span, spread, width_of

GradeMarks = Mapping[str, Line] | None
"""The mark of each judged document, by id, if the query has been graded."""

_WIDEST_BAR, _NARROWEST_TEXT, _SHORT_VALUE, _GAP = 10, 18, 100, 2


def _mark(grades: GradeMarks, id: str) -> Line:
    return [] if grades is None else grades.get(id) or own_grade_mark(None, False)


def passage_lines(
    ranking: Ranking, ranks: range, inks: Inks, width: int, grades: GradeMarks
) -> list[Line]:
    """Two lines for each hit: its title and heading beside its score's bar, then its passage."""
    shares = ranking.shares(ranking.docs[[0, *ranks]]) if ranks else [{}]
    top = max(sum(map(abs, parts.values())) for parts in shares)
    bar_width = min(width // 6, _WIDEST_BAR) if top else 0
    lines = []
    for hit, parts in zip(ranking[ranks.start : ranks.stop], shares[1:], strict=True):
        mark = _mark(grades, hit.id)
        right = span(" ") + stacked_bar(inks.shares(parts), top, bar_width)
        room = width - width_of(right) - width_of(mark)
        title, passage = summary(ranking.corpus, hit.doc, inks.terms, (room, width - 1))
        # Files that are titled by their names are told apart by their folders.
        *folders, name = hit.id.split("/")
        if folders and plain(title).startswith(name):
            title = span(f"{folders[-1]}/", FAINT) + title
        lines.append(spread(mark + (title or span(hit.id)), right, width))
        lines.append(span(" ") + restyled(passage, FAINT))
    return lines


def own_columns(ranking: Ranking) -> list[Field]:
    return [field for field in ranking.corpus.schema if field.stored]


def record_table(ranking: Ranking, ranks: range) -> Table:
    """The hits' values as their file has them, and their scores unless all are the same."""
    fields, hits = own_columns(ranking), ranking[ranks.start : ranks.stop]
    columns = [Column(f.name, text=f.type != "number") for f in fields]
    rows: list[list[Entry]] = []
    for hit in hits:
        values = hit.fields
        rows.append([text_of(values.get(field.name)) for field in fields])
    if has_scores(ranking):
        columns.append(Column(_("score"), format=decimal))
        rows = [[*row, hit.score] for row, hit in zip(rows, hits, strict=True)]
    return Table(columns, rows)


def has_scores(ranking: Ranking) -> bool:
    """Whether the query ranks. One of filters alone does not, nor does a Boolean model."""
    return bool(ranking.scores.any() and (not ranking.scorer or ranking.scorer.ranked))


def record_lines(
    ranking: Ranking,
    ranks: range,
    inks: Inks,
    width: int,
    grades: GradeMarks,
    chosen: int,
    is_marked: bool,
) -> list[Line]:
    """A heading and a line for each hit, with the `chosen` column in view."""
    table, hits = record_table(ranking, ranks), ranking[ranks.start : ranks.stop]
    fields, order = own_columns(ranking), ranking.sort or ""
    sorted_by = ranking.corpus.schema.find(order.removeprefix("-")) if order else None
    columns, rows = list(table.columns), [list(row) for row in table.rows]
    marked = [highlights_in(hit.doc, inks.terms) for hit in hits]
    sizes = []
    for n, field in enumerate(fields):
        heading = field.name + (" ▼" if order[:1] == "-" else " ▲") * (field == sorted_by)
        # Numbers are set right, and so never cut, unless a stray text is among them.
        size = max(len(heading), *(len(str(row[n])) for row in rows), 0)
        is_text = columns[n].text or size > _NARROWEST_TEXT
        least = _NARROWEST_TEXT * is_text
        columns[n] = replace(columns[n], heading=heading, text=is_text, least=least)
        sizes.append(min(size, _NARROWEST_TEXT) + _GAP)
        for row, highlights in zip(rows, marked, strict=True):
            text = str(row[n])
            # A short value is shown from its start, and a long one from its first match.
            room = 2 * _SHORT_VALUE if len(text) <= _SHORT_VALUE else width // 2
            row[n] = Cell(text, drawn=snippet(text, highlights.get(field.name, {}), room))
    if grades is not None:
        columns.append(Column(_("grade")))
        rows = [
            [*row, Cell.of_text(_mark(grades, h.id))] for row, h in zip(rows, hits, strict=True)
        ]
    last = range(len(fields), len(columns))
    room = width + _GAP - sum(max(len(columns[n].title), 6) + _GAP for n in last)
    first = next((n for n in range(chosen) if sum(sizes[n : chosen + 1]) <= room), chosen)
    fitting = [n for n in range(first, len(fields)) if sum(sizes[first : n + 1]) <= room]
    shown = [*(fitting or [chosen]), *last]
    table = Table([columns[n] for n in shown], [[row[n] for n in shown] for row in rows])
    titles, *lines = table.lines(width)
    pieces = [n for n, piece in enumerate(titles) if piece.text.strip()]
    for at in pieces[shown.index(chosen) :][:is_marked]:
        titles[at] = titles[at]._replace(style=CHOSEN)
    return [titles, *lines]


def brief_fields(ranking: Ranking, hit: Hit) -> Fields:
    """A hit's fields as they are searched, but for the main text, which may be a whole book."""
    return {
        name: value.isoformat() if isinstance(value, date) else value
        for name, value in ranking.corpus.typed_fields(hit.doc).items()
        if name != ranking.corpus.roles.get("text")
    }


def hit_table(ranking: Ranking) -> Table:
    """A row for each hit, with a column for each field that any of them has."""
    ranking.fetch(ranking.docs.tolist())
    found = [brief_fields(ranking, hit) for hit in ranking]
    names = list(dict.fromkeys(name for fields in found for name in fields))
    rows: list[list[Entry]] = [
        [rank, hit.id, hit.score, *(_value(fields.get(name)) for name in names)]
        for rank, (hit, fields) in enumerate(zip(ranking, found, strict=True), 1)
    ]
    if any(locations := [hit.location for hit in ranking]):
        names.append("_location" if "location" in names else "location")
        rows = [[*row, location or ""] for row, location in zip(rows, locations, strict=True)]
    columns = [Column("rank"), Column("id", text=True), Column("score")]
    # A field's number is written as it stands, since it may be a year.
    return Table([*columns, *(Column(name, text=True, format=str) for name in names)], rows)


def _value(value: object) -> Entry:
    return cast(float, value) if type(value) in (int, float) else text_of(value)
