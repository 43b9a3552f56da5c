"""Models at work: a rewritten query, latent dimensions, PageRank's iterations."""

from functools import singledispatch

import numpy as np

from tui_ir.engine import HubsAndAuthorities, LocalRanking, PageRank
from tui_ir.engine.models import (
    RELEVANCE_WEIGHT,
    CosineScorer,
    DenseScorer,
    FusedScorer,
    LatentScorer,
    Rewriting,
)
from tui_ir.engine.scoring import FormulaScorer
from tui_ir.i18n import _, ngettext
from tui_ir.plumbing.rounding import number
from tui_ir.render.blocks import Block, Picture
from tui_ir.render.formulas import definition_lines, formula_lines
from tui_ir.render.inks import Inks
from tui_ir.render.links import (
    convergence_chart,
    hits_iterations_table,
    hits_table,
    iterations_table,
    votes_table,
)
from tui_ir.render.maps import dense_blocks, latent_blocks
from tui_ir.render.network import MOST_LINKS, MOST_PAGES, network_lines
from tui_ir.render.numbers import decimal, exact
from tui_ir.render.palette import FAINT, GOOD
from tui_ir.render.table import Bar, Cell, Column, Entry, Table
from tui_ir.render.text import paragraphs, span, wrap
from tui_ir.render.venn import MOST_SETS, QueryVenn, operands_of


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
                    float(RELEVANCE_WEIGHT.evaluate(known)),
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


_blocks.register(LatentScorer, latent_blocks)
_blocks.register(DenseScorer, dense_blocks)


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
