"""A ranking: each hit with its score as a bar of its terms' shares, and a snippet."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count, zip_longest

from tui_ir.engine import Hit, Ranking
from tui_ir.engine.arrays import Array, index_of
from tui_ir.engine.index import text_of
from tui_ir.i18n import _, ngettext
from tui_ir.render.bars import stacked_bar
from tui_ir.render.blocks import Picture
from tui_ir.render.inks import Inks
from tui_ir.render.numbers import decimal
from tui_ir.render.palette import BAD, FAINT, GOOD, KEY, STRONG, own_grade_mark
from tui_ir.render.passages import id_cell, summary
from tui_ir.render.table import Column, Entry, Table
from tui_ir.render.text import Line, clip, fit, joined, restyled, span, spread, width_of, wrap

_LEAST_TITLE_WIDTH = 16


def match_count(ranking: Ranking) -> str:
    return ngettext("{n} match", "{n} matches", ranking.total)


def hit_lines(
    ranking: Ranking,
    ranks: range,
    inks: Inks,
    width: int,
    grades: Mapping[str, Line] | None = None,
    other: Ranking | None = None,
) -> list[Line]:
    """A heading, then two lines for each of these ranks.

    `grades` are the marks of the judged documents. With an `other` ranking, each hit shows how
    far it has moved from there.
    """
    hits = [ranking[rank] for rank in ranks]
    if not hits:
        return []
    scorer = ranking.scorer
    index, is_set = ranking.corpus, bool(scorer and not scorer.ranked)
    shares = ranking.shares(ranking.docs[[0, *ranks]])
    ids = [span(hit.id, FAINT) for hit in hits]
    rank_width = len(str(ranks.stop))
    id_width = min(max(2, *map(width_of, ids)), max(width // 4, 6))
    places = _decimal_places(ranking.scores[: max(ranks.stop, 10)])
    score_width = max(len(decimal(hit.score, places)) for hit in hits)
    was = dict(zip(other.docs.tolist(), count())) if other is not None else None
    field = index.schema.find(ranking.sort.removeprefix("-")) if ranking.sort else None
    values = [_value(hit, field.name) for hit in hits if field]
    asked = [name for name in _filtered_fields(ranking) if not (field and field.name == name)]
    value_width = min(max(len(field.name), *map(width_of, values)), 19) if field else 0
    grade_width = max(len(_("grade")), 3)
    top = max(sum(map(abs, row.values())) for row in shares)

    titles = [
        "#".rjust(rank_width),
        *[_("moved").ljust(_movement_width())] * (was is not None),
        _("id").rjust(id_width),
        *[_("grade").ljust(grade_width)] * (grades is not None),
        *([field.name[:value_width].ljust(value_width)] if field else []),
        _("terms") if is_set else _("score"),
    ]
    lines = [clip(span(" ".join(titles), FAINT), width)]
    for rank, hit, parts in zip(ranks, hits, shares[1:], strict=True):
        line = span(f"{rank + 1:>{rank_width}} ", STRONG)
        if was is not None:
            line += fit(_movement(was.get(hit.doc), rank), _movement_width() + 1)
        line += id_cell(hit.id, id_width)
        if grades is not None:
            line += span(" ") + fit(grades.get(hit.id) or own_grade_mark(None, False), grade_width)
        if field:
            line += span(" ") + fit(values[rank - ranks.start], value_width)
        line += span(" " if is_set else f" {decimal(hit.score, places):>{score_width}} ")
        room = width - width_of(line)
        bar_width = min(len(inks.terms), room // 2) if is_set else max(room * 2 // 5, 0)
        indent = rank_width + 1
        title_width = max(room - bar_width - 1, 0)
        is_cramped = title_width < _LEAST_TITLE_WIDTH and _has_titles(ranking)
        lead = joined(span(" · ", FAINT), [_value(hit, name) for name in asked])
        lead += span("  ") if lead else []
        widths = width - indent if is_cramped else title_width, width - indent - width_of(lead)
        title, body = summary(index, hit.doc, inks.terms, widths)
        if is_cramped and title:
            title, body, bar_width = [], title + span("  ") + body, room
        if is_set:
            line += _incidence(inks, hit.doc)[:bar_width]
        else:
            line += stacked_bar(
                inks.shares(parts), top, bar_width if _has_titles(ranking) else room
            )
        lines += [
            clip(line + span(" ") + title if title else line, width),
            clip(span(" " * indent) + lead + body, width),
        ]
        if _is_last_above_cutoff(ranking, rank):
            lines[-1] = spread(lines[-1], span(" ▁▁▁ " + _("odds 1") + " ▁▁▁", KEY), width)
    return lines


def slide_lines(
    ranking: Ranking,
    ranks: range,
    inks: Inks,
    width: int,
    grades: Mapping[str, Line] | None,
    by_term: bool,
) -> list[Line]:
    """As `hit_lines`, for a lesson: the words come first, and a bar is cut only `by_term`."""
    hits = [ranking[rank] for rank in ranks]
    if not hits:
        return []
    is_set = bool(ranking.scorer and not ranking.scorer.ranked)
    shares = ranking.shares(ranking.docs[[0, *ranks]])
    top = max(sum(map(abs, row.values())) for row in shares)
    places = _decimal_places(ranking.scores[: max(ranks.stop, 10)])
    id_width = min(max(2, *(width_of(span(hit.id)) for hit in hits)), width // 4)
    bar_width = width // 5 if width > 50 and ranking.scores[0] > 0 else 0
    asked = _filtered_fields(ranking)
    scores = [span(decimal(hit.score, places), STRONG) for hit in hits]

    def before(rank: Line, id: Line, grade: Line) -> Line:
        line = [] if is_set else fit(rank, len(str(ranks.stop)) + 2)
        line += fit(id, id_width + 2)
        return line + ([] if grades is None else fit(grade, len(_("grade")) + 2))

    def after(score: Line, bar: Line) -> Line:
        return [] if is_set else span("  ") + score + fit(span(" ") + bar, bar_width + 1)

    heading = before(span("#"), span(_("id")), span(_("grade")))
    indent = span(" " * width_of(heading))
    room = max(width - width_of(heading + after(max(scores, key=width_of), [])), 2)
    heading = spread(heading + span(_("document")), after(span(_("score")), []), width)
    lines = [restyled(heading, FAINT)]
    for rank, hit, parts, score in zip(ranks, hits, shares[1:], scores, strict=True):
        bar = span("█" * round(bar_width * max(hit.score, 0) / (top or 1)), FAINT)
        if by_term:
            bar = stacked_bar(inks.shares(parts), top, bar_width)
        title, body = summary(ranking.corpus, hit.doc, inks.terms, (room, 2 * room))
        body = joined(span(" · ", FAINT), [*(_value(hit, name) for name in asked), body])
        words = [title, clip(restyled(body, FAINT), room)] if title else [*wrap(body, room), []]
        start = before(span(rank + 1, STRONG), span(hit.id), (grades or {}).get(hit.id, []))
        lines += [spread(start + words[0], after(score, bar), width), indent + words[1]]
    return lines


def _is_last_above_cutoff(ranking: Ranking, rank: int) -> bool:
    """Whether the odds of relevance fall to 1 after this rank, for a model that knows them."""
    cutoff = ranking.scorer.cutoff if ranking.scorer else None
    if cutoff is None:
        return False
    below = ranking.scores[rank + 1] if rank + 1 < len(ranking) else cutoff
    return bool(ranking.scores[rank] > cutoff >= below)


def _decimal_places(scores: Array) -> int:
    """Small scores get more. Counts get none, since 29.000 may be read as twenty-nine thousand."""
    if not (scores % 1).any():
        return 0
    return 5 if 0 < abs(scores[0]) < 0.1 else 3


def _value(hit: Hit, name: str) -> Line:
    return span(text_of(hit.fields.get(name)) or "–", KEY)


def _filtered_fields(ranking: Ranking) -> list[str]:
    """The numbers and dates that the query asks about, which no snippet would show."""
    query = ranking.query
    clause = query.clause if query else None
    named = (part.label.partition(":") for _depth, part in (clause.walk() if clause else ()))
    fields = [ranking.corpus.schema.find(name) for name, colon, _value in named if colon]
    return list({f.name: None for f in fields if f and f.type in ("number", "date")})


def _movement(was: int | None, rank: int) -> Line:
    """How far a hit has moved since it `was` at another rank."""
    if was is None:
        return span(_("new"), GOOD)
    if was == rank:
        return span("=", FAINT)
    return span(f"▲{was - rank}", GOOD) if was > rank else span(f"▼{rank - was}", BAD)


def _movement_width() -> int:
    return max(len(_("moved")), len(_("new")), 4)


def _has_titles(ranking: Ranking) -> bool:
    index = ranking.corpus
    return bool(index.roles.get("title")) and len(index.schema.text_fields) > 1


def _incidence(inks: Inks, doc: int) -> Line:
    """Which of the terms a hit has. This stands for the bar when a model gives no scores."""
    return [
        span("█" if index_of(term.docs, doc) is not None else "·", own.style)[0]
        for term, own in inks.terms
    ]


def side_by_side(
    rankings: tuple[Ranking, Ranking], names: Sequence[str], depth: int, width: int
) -> Picture:
    """Two rankings under their names. The second shows how each hit has moved from the first."""
    half = (width - 3) // 2
    sides = [
        [
            span(name, STRONG),
            *hit_lines(own, range(min(depth, len(own))), Inks(own), half, None, other),
        ]
        for name, own, other in zip(names, rankings, (None, rankings[0]), strict=True)
    ]
    lines = [
        fit(left or [], half) + span(" │ ", FAINT) + (right or [])
        for left, right in zip_longest(*sides)
    ]
    named = zip(rankings, names, strict=True)
    return Picture(lines, [replace(ranking_table(own, depth), title=name) for own, name in named])


def ranking_table(ranking: Ranking, depth: int) -> Table:
    """The first hits, with a column for each part of the score."""
    labels, shares = ranking.labels, ranking.shares(ranking.docs[:depth])
    rows: list[list[Entry]] = [
        [rank, hit.id, hit.score, *(parts.get(label, 0.0) for label in labels)]
        for rank, (hit, parts) in enumerate(zip(ranking[:depth], shares, strict=True), 1)
    ]
    columns = [Column(_("rank")), Column(_("id"), text=True), *map(Column, (_("score"), *labels))]
    return Table(columns, rows)
