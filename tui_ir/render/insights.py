"""Models at work: a rewritten query, latent dimensions, PageRank's iterations."""

from dataclasses import replace
from functools import singledispatch
from typing import NamedTuple

import numpy as np

from tui_ir.engine import HubsAndAuthorities, LocalRanking, PageRank, commonest_word, short_name
from tui_ir.engine.arrays import Array
from tui_ir.engine.index import Scope
from tui_ir.engine.models import (
    CosineScorer,
    DenseScorer,
    FusedScorer,
    LatentScorer,
    Rewriting,
    bim,
)
from tui_ir.engine.query import Term, listed_term
from tui_ir.engine.scoring import FormulaScorer, number
from tui_ir.i18n import _, ngettext
from tui_ir.render.blocks import Block, Picture
from tui_ir.render.chart import Axis, Chart, Series, map_of
from tui_ir.render.formulas import definition_lines, formula_lines
from tui_ir.render.inks import Inks
from tui_ir.render.links import (
    convergence_chart,
    hits_iterations_table,
    hits_table,
    iterations_table,
    votes_table,
)
from tui_ir.render.network import MOST_LINKS, MOST_PAGES, network_lines
from tui_ir.render.numbers import decimal, decimals, exact
from tui_ir.render.palette import FAINT, GOOD, GREY, STRONG, Ink, ink
from tui_ir.render.table import Bar, Cell, Column, Entry, Table
from tui_ir.render.text import as_many_as_fit, joined, paragraphs, span, width_of, wrap
from tui_ir.render.venn import MOST_SETS, QueryVenn, operands_of

_MAPPED_DOCUMENTS, _HITS_MAPPED = 300, 4
_ROOM_FOR_NEIGHBOURS = 36


def insight_blocks(
    ranking: LocalRanking, doc: int | None, width: int, height: int = 40, *, is_brief: bool = False
) -> list[Block]:
    """What the model has to show of its work, and then its formula if it has one.

    There may be more lines than `height`, which is how many are seen without scrolling.
    If `is_brief`, the formula comes only when there is nothing else.
    """
    scorer, blocks = ranking.scorer, list[Block]()
    for insight in scorer.insights:
        blocks += [*_blocks(insight, ranking, doc, width, height), []]
    if is_brief and blocks:
        return blocks[:-1]
    clause, index = scorer.query.clause, scorer.scope.index
    if clause and not scorer.ranked and len(operands_of(clause)) <= MOST_SETS:
        inks = Inks(ranking)
        venn = QueryVenn(clause, index.size, index.id_of, lambda label: inks[label].style)
        lines = venn.lines(venn.satisfying(clause), width, min(height, 16))
        blocks += [Picture(lines, [venn.table()]), []]
    elif isinstance(scorer, FormulaScorer):
        blocks += [*formula_lines(scorer.formula, width), []]
    elif isinstance(scorer, FusedScorer):
        blocks += _fusion(scorer, Inks(ranking), width)
    return blocks[:-1]


def _fusion(fused: FusedScorer, inks: Inks, width: int) -> list[Block]:
    name = fused.scaled.show()
    shares = [f"{number(weight)}·{name}({label})" for label, (weight, _s) in fused.parts.items()]
    definitions = [(_("score"), " + ".join(shares)), (name, fused.scaled.definition.show())]
    blocks: list[Block] = [*definition_lines(definitions, width), []]
    for label, (_weight, part) in fused.parts.items():
        if isinstance(part, FormulaScorer):
            blocks += [inks[label].label(label), *formula_lines(part.formula, width), []]
    return blocks


@singledispatch
def _blocks(
    insight: object, ranking: LocalRanking, doc: int | None, width: int, height: int
) -> list[Block]:
    raise NotImplementedError


@_blocks.register
def _rewriting(
    insight: Rewriting, ranking: LocalRanking, doc: int | None, width: int, height: int
) -> list[Block]:
    index, inks, last = ranking.scorer.scope.index, Inks(ranking), insight.rounds[-1]
    origin = (
        _("{method}, from your grades of {ids}")
        if insight.from_grades
        else _("{method}, from the top documents {ids}")
    )
    used = [(doc, "") for doc in last.docs.tolist()] + [(d, " ✗") for d in last.against.tolist()]
    ids = ", ".join(index.id_of(doc) + mark for doc, mark in used[:12]) + "…" * (len(used) > 12)
    blocks = wrap(span(origin.format(method=insight.method, ids=ids), FAINT), width)[:2]
    if insight.method == "bim":
        return [*blocks, *_rounds(insight, ranking, inks, width)]
    if insight.method == "rocchio" and isinstance(ranking.scorer, CosineScorer):
        # The query's point has moved, and its terms are as they were.
        return [*blocks]
    was = {entry.term.label: entry.count * entry.boost for entry in insight.original}
    now = {entry.term.label: entry.count * entry.boost for entry in last.terms}
    rows: list[list[Entry]] = [
        [
            Cell(label, drawn=inks[label].label(label)),
            Cell(was[label], FAINT) if label in was else Cell(None, GOOD, text=_("new")),
            weight,
            Bar(weight, max(now.values()), inks[label].style),
        ]
        for label, weight in sorted(now.items(), key=lambda entry: -entry[1])
    ]
    columns = [
        Column(_("term"), text=True, least=14),
        Column(_("was"), format=decimal),
        Column(_("now"), format=decimal),
        Column.of_bars(24),
    ]
    return [*blocks, Table(columns, rows)]


def _rounds(insight: Rewriting, ranking: LocalRanking, inks: Inks, width: int) -> list[Block]:
    size, rows = ranking.scorer.scope.index.collection_size, list[list[Entry]]()
    for count, terms in enumerate([insight.original, *(found.terms for found in insight.rounds)]):
        for entry in terms:
            known = {
                "N": size,
                "df": entry.term.collection_df,
                "R": entry.relevant[0],
                "r": entry.relevant[1],
            }
            label = entry.term.label
            rows.append(
                [
                    Cell(count, drawn=None if entry is terms[0] else []),
                    Cell(label, drawn=inks[label].label(label)),
                    *known.values(),
                    float(bim.WEIGHT.evaluate(known)),
                ]
            )
    columns = [
        Column(_("round")),
        Column(_("term"), text=True, least=7),
        # N never changes and R seldom does, so they are the first to make room.
        Column("N", optional=4, format=exact),
        Column("n", optional=2, format=exact),
        Column("R", optional=3, format=exact),
        Column("r", optional=1, format=exact),
        Column(_("weight"), format=decimal),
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
    return [*wrap(span(ending), width), Table(columns, rows)]


@_blocks.register
def _latent(
    scorer: LatentScorer, ranking: LocalRanking, doc: int | None, width: int, height: int
) -> list[Block]:
    space, inks = scorer.space, Inks(ranking)
    blocks: list[Block] = []
    mapped: list[Term] = []
    asked = [entry.term for entry in scorer.query.terms if entry.term.df][:4]
    for term in asked:
        near = [(_listed(label, space.scope), c) for label, c in space.nearest_terms(term, 12)]
        nearest = [span(commonest_word(t)) + span(f" {decimal(c, 2)}", FAINT) for t, c in near[:8]]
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
        points = {commonest_word(term): space.place_of(term) for term in mapped}
        stretch = space.all_values[: space.k]
        own = {commonest_word(term): term for term in asked}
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
            " ".join(commonest_word(_listed(label, space.scope)) for label in pole)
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


@_blocks.register
def _dense(
    scorer: DenseScorer, ranking: LocalRanking, doc: int | None, width: int, height: int
) -> list[Block]:
    facts = _(
        "{n} dimensions, from the first {most} tokens of {fields}",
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


@_blocks.register
def _links(
    found: PageRank, ranking: LocalRanking, doc: int | None, width: int, height: int
) -> list[Block]:
    name_of = ranking.scorer.scope.index.id_of
    graph, blocks = found.graph, list[Block]()
    if graph.size <= MOST_PAGES and len(graph.sources) <= MOST_LINKS:
        links = list(zip(graph.sources.tolist(), graph.targets.tolist(), strict=True))
        voters, votes = found.votes(doc or 0)
        carried = {(int(a), doc): v for a, v in zip(voters, votes, strict=True) if doc is not None}
        names, top = list(map(name_of, range(graph.size))), found.ranks.max()
        drawn = network_lines(names, links, found.ranks, carried, top, width, min(height, 15))
        blocks += [Picture([*drawn, []], [])] * bool(drawn)
    blocks += [] if doc is None else [votes_table(found, doc, name_of), []]
    pages = ranking.docs[:6] if len(ranking) else np.argsort(-found.ranks, kind="stable")[:6]
    blocks += [iterations_table(found, pages, name_of), [], convergence_chart(found)]
    return [*blocks, *paragraphs(found.graph.notes, width, FAINT)]


@_blocks.register
def _hits(
    found: HubsAndAuthorities, ranking: LocalRanking, doc: int | None, width: int, height: int
) -> list[Block]:
    name_of, pages = ranking.scorer.scope.index.id_of, ranking.docs[:6]
    scores, steps = hits_table(found, pages, name_of), hits_iterations_table(found, pages, name_of)
    return [scores, [], steps, *paragraphs(found.graph.notes, width, FAINT)]
