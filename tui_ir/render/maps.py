"""Latent and dense spaces: words, documents and the query as named points on a map."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tui_ir.engine import LocalRanking
from tui_ir.engine.arrays import Array
from tui_ir.engine.index import Scope
from tui_ir.engine.models import (
    CosineScorer,
    DenseScorer,
    LatentScorer,
)
from tui_ir.engine.query import Term, listed_term
from tui_ir.i18n import _
from tui_ir.plumbing.wording import short_name
from tui_ir.render.blocks import Block
from tui_ir.render.chart import Axis, Chart, Series, map_of
from tui_ir.render.inks import Inks
from tui_ir.render.numbers import decimal, decimals
from tui_ir.render.palette import FAINT, GREY, STRONG, Ink, ink
from tui_ir.render.table import Cell, Column, Entry, Table
from tui_ir.render.text import as_many_as_fit, joined, span, width_of, wrap

_MAPPED_DOCUMENTS, _HITS_MAPPED = 300, 4
_ROOM_FOR_NEIGHBOURS = 36


def latent_blocks(
    scorer: LatentScorer, ranking: LocalRanking, width: int, height: int
) -> list[Block]:
    space, inks = scorer.space, Inks(ranking)
    blocks: list[Block] = []
    mapped: list[Term] = []
    asked = [entry.term for entry in scorer.query.terms if entry.term.df][:4]
    for term in asked:
        near = [(_listed(label, space.scope), c) for label, c in space.nearest_terms(term, 12)]
        nearest = [span(t.shown_word()) + span(f" {decimal(c, 2)}", FAINT) for t, c in near[:8]]
        heading = inks[term.label].label(term.label) + span(_(" is near "), FAINT)
        room = width - width_of(heading)
        if room < _ROOM_FOR_NEIGHBOURS:
            blocks += [heading, span("  ") + as_many_as_fit(nearest, span("  "), width - 2)]
        else:
            blocks.append(heading + as_many_as_fit(nearest, span("  "), room))
        # The likeliest synonym is the neighbour that is most often used without the word.
        alone = {other: len(np.setdiff1d(other.docs, term.docs)) / other.df for other, _c in near}
        mapped += sorted(alone, key=lambda other: (-alone[other], -other.df))[:1]
    if space.k >= 2:
        # The words that lead the first dimensions show where other subjects lie.
        leaders = (space.poles(dimension, 1)[0] for dimension in range(min(space.k, 4)))
        mapped += [_listed(label, space.scope) for labels in leaders for label in labels]
        points = {term.shown_word(): space.place_of(term) for term in mapped}
        stretch = space.all_values[: space.k]
        own = {term.shown_word(): term for term in asked}
        layers = [
            _Layer("", inks[term.label], space.place_of(term)[None] * stretch, [word])
            for word, term in own.items()
        ]
        if others := {word: point for word, point in points.items() if word not in own}:
            places = np.array(list(others.values())) * stretch
            layers.append(_Layer("", Ink(STRONG, "●", "●"), places, list(others)))
        blocks.append(_map(scorer, ranking, layers, min(height - len(blocks), 24)))

    rows: list[list[Entry]] = []
    for dimension in range(min(space.k, 8)):
        high, low = (
            " ".join(_listed(label, space.scope).shown_word() for label in pole)
            for pole in space.poles(dimension, 5)
        )
        value = float(space.all_values[dimension])
        ends = joined(
            span("  ↔  ", FAINT),
            [span(high, ink(0).style), span(low, ink(1).style) * bool(low)],
        )
        rows.append([dimension + 1, value, Cell.of_text(ends)])
    columns = [
        Column(_("dimension")),
        Column("σ", format=decimals(2)),
        Column(_("terms at its two ends"), text=True),
    ]
    blocks += [[], Table(columns, rows)]
    if len(values := space.all_values) > 2:
        curve = Series(
            _("singular values; ◉ is k"),
            np.arange(1, len(values) + 1),
            values,
            ink(0),
            marked=False,
        )
        across, up = Axis(_("dimension"), 0, len(values)), Axis("σ", 0, float(values[0]))
        blocks += [[], Chart([curve], across, up, (space.k, values[space.k - 1]), height=11)]
    return blocks


def dense_blocks(
    scorer: DenseScorer, ranking: LocalRanking, width: int, height: int
) -> list[Block]:
    facts = _(
        "{n} dimensions, from {fields}, read {most} tokens at a time",
        n=scorer.encoder.dimensions,
        most=scorer.encoder.most_tokens,
        fields=" + ".join(scorer.fields),
    )
    blocks = wrap(span(facts, FAINT), width)
    if read := " ".join(scorer.tokens) or scorer.text:
        blocks += wrap(span(_("It reads "), FAINT) + span(read), width)[:3]
    query = _Layer("", ink(1), scorer.point[None], [_("query")])
    documents = scorer.space.documents
    others = _Layer(
        _("other documents"), GREY, documents[:: len(documents) // _MAPPED_DOCUMENTS + 1], []
    )
    return [*blocks, _map(scorer, ranking, [query, others], min(height - len(blocks), 32))]


def _listed(label: str, scope: Scope) -> Term:
    return listed_term(scope.inverted_index.terms.find(label) or 0, scope)


class _Layer(NamedTuple):
    """Points of one kind on a map, a row for each, with their names."""

    label: str
    ink: Ink
    points: Array
    names: list[str]


def _map(scorer: CosineScorer, ranking: LocalRanking, layers: list[_Layer], height: int) -> Chart:
    """The layers and the documents by their directions from the origin, as a cosine sees them.

    The two dimensions are those in which the query reaches farthest.
    """
    space, point = scorer.space, scorer.space.on_axes(scorer.point)
    pair = np.sort(np.argsort(-abs(point), kind="stable")[:2])
    best = ranking.docs[:_HITS_MAPPED]
    ids = [short_name(scorer.scope.index.id_of(doc), 16) for doc in best.tolist()]
    series = []
    for label, own, points, names in [
        *layers,
        _Layer(_("best results"), ink(3)._replace(marker="□"), space.documents[best], ids),
    ]:
        lengths = np.linalg.norm(points, axis=1)
        x, y = space.on_axes(points)[:, pair].T / np.where(lengths, lengths, 1)
        series.append(Series(label, x, y, own, joined=False, marked=bool(names), names=names))
    return replace(map_of(series, pair.tolist()), height=max(height, 9))
