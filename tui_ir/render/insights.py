"""Models at work: a rewritten query, latent dimensions, PageRank's iterations."""

from functools import singledispatch

import numpy as np

from tui_ir.engine.arrays import Array
from tui_ir.engine.links import PageRank
from tui_ir.engine.models import bim
from tui_ir.engine.models.dense import DenseScorer
from tui_ir.engine.models.lsa import LatentScorer
from tui_ir.engine.ranking import LocalRanking
from tui_ir.engine.scoring.feedback import Rewriting
from tui_ir.engine.scoring.formula import number
from tui_ir.engine.scoring.formula_scorer import FormulaScorer
from tui_ir.engine.scoring.fusion import FusedScorer
from tui_ir.engine.vectors.space import CosineScorer
from tui_ir.i18n import _, ngettext
from tui_ir.render.bars import bar
from tui_ir.render.formulas import definition_lines, formula_lines
from tui_ir.render.links import convergence_plot, iterations_table, votes_table
from tui_ir.render.palette import FAINT, GOOD, Ink, ink
from tui_ir.render.plot import Axis, Series, plot
from tui_ir.render.results import Inks
from tui_ir.render.table import Column, decimal, table
from tui_ir.render.text import Line, as_many_as_fit, joined, span, width_of, wrap

_MAPPED_DOCUMENTS = 3000
_ROOM_FOR_NEIGHBOURS = 36


def insight_lines(
    ranking: LocalRanking, document: int | None, width: int, height: int = 40
) -> list[Line]:
    """All that the model has to show. One that is just a formula shows that.

    There may be more lines than `height`, which is how many are seen without scrolling.
    """
    scorer, lines = ranking.scorer, list[Line]()
    for insight in scorer.insights:
        lines += [*_lines(insight, ranking, document, width, height), []]
    if isinstance(scorer, FormulaScorer):
        lines += [*formula_lines(scorer.formula, width), []]
    elif isinstance(scorer, FusedScorer):
        lines += _fusion(scorer, Inks(ranking), width)
    return lines[:-1]


def _fusion(fused: FusedScorer, inks: Inks, width: int) -> list[Line]:
    name = fused.scaled.show()
    shares = [f"{number(weight)}·{name}({label})" for label, (weight, _s) in fused.parts.items()]
    definitions = [(_("score"), " + ".join(shares)), (name, fused.scaled.definition.show())]
    lines = [*definition_lines(definitions, width), []]
    for label, (_weight, part) in fused.parts.items():
        if isinstance(part, FormulaScorer):
            lines += [inks[label].label(label), *formula_lines(part.formula, width), []]
    return lines


@singledispatch
def _lines(
    insight: object, ranking: LocalRanking, document: int | None, width: int, height: int
) -> list[Line]:
    raise NotImplementedError


@_lines.register
def _rewriting(
    insight: Rewriting, ranking: LocalRanking, document: int | None, width: int, height: int
) -> list[Line]:
    index, inks, last = ranking.scorer.scope.index, Inks(ranking), insight.rounds[-1]
    origin = (
        _("{method}, from your grades of {ids}")
        if insight.from_grades
        else _("{method}, from the top documents {ids}")
    )
    ids = ", ".join(index.id_of(n) for n in last.documents[:12].tolist()) + "…" * (
        len(last.documents) > 12
    )
    lines = wrap(span(origin.format(method=insight.method, ids=ids), FAINT), width)[:2]
    if insight.method == "bim":
        return lines + _rounds(insight, ranking, inks, width)
    was = {entry.term.label: entry.count * entry.boost for entry in insight.original}
    now = {entry.term.label: entry.count * entry.boost for entry in last.terms}
    rows = [
        [
            inks[label].label(label),
            span(decimal(was[label]), FAINT) if label in was else span(_("new"), GOOD),
            span(decimal(weight)),
            bar(weight, max(now.values()), 24, inks[label].style),
        ]
        for label, weight in sorted(now.items(), key=lambda entry: -entry[1])
    ]
    columns = [
        Column(_("term"), text=True, least=14),
        Column(_("was")),
        Column(_("now")),
        Column("", optional=1),
    ]
    return lines + table(columns, rows, width)


def _rounds(insight: Rewriting, ranking: LocalRanking, inks: Inks, width: int) -> list[Line]:
    size, rows = ranking.scorer.scope.index.size, []
    for count, terms in enumerate([insight.original, *(found.terms for found in insight.rounds)]):
        for entry in terms:
            known = {"N": size, "df": entry.term.df, "R": entry.relevant[0], "r": entry.relevant[1]}
            figures = [*map(number, known.values()), decimal(float(bim.WEIGHT.evaluate(known)))]
            rows.append(
                [
                    span(count if entry is terms[0] else ""),
                    inks[entry.term.label].label(entry.term.label),
                    *map(span, figures),
                ]
            )
    columns = [
        Column(_("round")),
        Column(_("term"), text=True, least=7),
        # N never changes and R seldom does, so they are the first to make room.
        Column("N", optional=4),
        Column("n", optional=2),
        Column("R", optional=3),
        Column("r", optional=1),
        Column(_("weight")),
    ]
    count = len(insight.rounds)
    ending = (
        ngettext("Settled after {n} round.", "Settled after {n} rounds.", count)
        if insight.settled
        else _("Stopped, unsettled, after {n} rounds.", n=count)
    )
    if (cutoff := ranking.scorer.cutoff) is not None:
        ending += " " + _(
            "The odds of relevance pass 1 at a score of {score}.", score=decimal(cutoff)
        )
    return [*wrap(span(ending), width), *table(columns, rows, width)]


@_lines.register
def _latent(
    scorer: LatentScorer, ranking: LocalRanking, document: int | None, width: int, height: int
) -> list[Line]:
    space, inks = scorer.space, Inks(ranking)
    lines = []
    for entry in [entry for entry in scorer.query.terms if entry.term.df][:4]:
        nearest = [
            span(term) + span(f" {cosine:.2f}", FAINT)
            for term, cosine in space.nearest_terms(entry.term, 8)
        ]
        heading = inks[entry.term.label].label(entry.term.label) + span(_(" is near "), FAINT)
        room = width - width_of(heading)
        if room < _ROOM_FOR_NEIGHBOURS:
            lines += [heading, span("  ") + as_many_as_fit(nearest, span("  "), width - 2)]
        else:
            lines.append(heading + as_many_as_fit(nearest, span("  "), room))
    if space.k >= 2:
        lines += _map(scorer, ranking, document, width, min(height - len(lines), 14))

    rows = []
    for dimension in range(min(space.k, 8)):
        high, low = space.poles(dimension, 5)
        value = float(space.all_values[dimension])
        ends = joined(
            span("  ↔  ", FAINT),
            [span(" ".join(high), ink(0).style), span(" ".join(low), ink(1).style) * bool(low)],
        )
        rows.append([span(dimension + 1), span(decimal(value, 2)), ends])
    columns = [Column(_("dimension")), Column("σ"), Column(_("terms at its two ends"), text=True)]
    lines += [[], *table(columns, rows, width)]
    if len(values := space.all_values) > 2:
        curve = Series(
            _("singular values; ◉ is k"),
            np.arange(1, len(values) + 1),
            values,
            ink(0),
            marked=False,
        )
        across, up = Axis(_("dimension"), 0, len(values)), Axis("σ", 0, float(values[0]))
        lines += [
            [],
            *plot([curve], across, up, min(width, 90), 11, (space.k, values[space.k - 1])),
        ]
    return lines


@_lines.register
def _dense(
    scorer: DenseScorer, ranking: LocalRanking, document: int | None, width: int, height: int
) -> list[Line]:
    facts = _(
        "{n} dimensions, from the first {most} tokens of {fields}",
        n=scorer.encoder.dimensions,
        most=scorer.encoder.most_tokens,
        fields=" + ".join(scorer.fields),
    )
    lines = wrap(span(facts, FAINT), width)
    if read := " ".join(scorer.tokens) or scorer.text:
        lines += wrap(span(_("It reads "), FAINT) + span(read), width)[:3]
    return lines + _map(scorer, ranking, document, width, min(height - len(lines), 32))


def _map(
    scorer: CosineScorer, ranking: LocalRanking, document: int | None, width: int, height: int
) -> list[Line]:
    """Directions from the origin, which is all that a cosine sees."""
    space, point = scorer.space, scorer.space.on_axes(scorer.point)
    # The first dimension only says "average document".
    pair = np.array([0, 1])
    if len(point) > 2:
        pair = np.sort(1 + np.argsort(-abs(point[1:]), kind="stable")[:2])

    def directions(documents: Array) -> Array:
        points = space.on_axes(space.documents[documents])
        return (points[:, pair] / space.lengths[documents, None]).T

    others = np.arange(0, len(space.lengths), max(len(space.lengths) // _MAPPED_DOCUMENTS, 1))
    query = point[pair, None] / (np.linalg.norm(scorer.point) or 1)
    layers = {
        _("all"): directions(others),
        _("top 10"): directions(ranking.numbers[:10]),
        _("query"): query,
    }
    points, inks = np.hstack(list(layers.values())), (Ink(FAINT, "·", "·"), ink(0), ink(1))
    series = [
        Series(label, xy[0], xy[1], own, joined=False, marked=xy.shape[1] < 200)
        for (label, xy), own in zip(layers.items(), inks, strict=True)
    ]
    across, up = (
        Axis(_("dimension {n}", n=d + 1), min(row.min(), 0), max(row.max(), 0))
        for d, row in zip(pair, points, strict=True)
    )
    chosen = None if document is None else directions(np.array([document]))[:, 0]
    cursor = None if chosen is None else (chosen[0], chosen[1])
    return plot(series, across, up, min(width, 90), max(height, 9), cursor)


@_lines.register
def _links(
    found: PageRank, ranking: LocalRanking, document: int | None, width: int, height: int
) -> list[Line]:
    name_of = ranking.scorer.scope.index.id_of
    lines = [] if document is None else [*votes_table(found, document, name_of, width), []]
    pages = ranking.numbers[:6] if len(ranking) else np.argsort(-found.ranks, kind="stable")[:6]
    lines += [
        *iterations_table(found, pages, name_of, width),
        [],
        *convergence_plot(found, min(width, 90)),
    ]
    return lines + [line for note in found.graph.notes for line in wrap(span(note, FAINT), width)]
