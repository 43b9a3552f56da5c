"""PageRank and HITS: the scores of pages, their votes, and how the iteration settles."""

from collections.abc import Callable
from itertools import chain, islice

import numpy as np

from tui_ir.engine import STARTS, HubsAndAuthorities, LocalRanking, PageRank
from tui_ir.engine.arrays import Array
from tui_ir.i18n import _
from tui_ir.plumbing.rounding import number
from tui_ir.plumbing.wording import short_name
from tui_ir.render.blocks import Block, Picture
from tui_ir.render.chart import Axis, Chart, Series
from tui_ir.render.network import MOST_LINKS, MOST_PAGES, network_lines
from tui_ir.render.numbers import decimal, formatted
from tui_ir.render.palette import FAINT, STRONG, ink
from tui_ir.render.table import Bar, Cell, Column, Entry, Table
from tui_ir.render.text import paragraphs

PageNames = Callable[[int], str]

_VOTERS_SHOWN = 12
_ITERATIONS_PLOTTED = 30


def _rank(value: float) -> str:
    # What is left below the tolerance is a score on its way to 0.
    return decimal(value, 4) if not 1e-9 < value < 0.001 else formatted(value, ".2e")


def ranks_table(pagerank: PageRank, pages: Array, name_of: PageNames) -> Table:
    graph, ranks = pagerank.graph, pagerank.ranks
    columns = [
        Column(_("page"), text=True, least=30),
        Column("PageRank", format=_rank),
        Column(_("links in"), optional=1),
        Column(_("links out"), optional=2),
        Column.of_bars(20, optional=3),
    ]
    top = ranks.max()
    rows: list[list[Entry]] = [
        [
            name_of(page),
            Cell(ranks[page], STRONG),
            len(graph.voters(page)),
            graph.links_out[page],
            Bar(ranks[page], top, ink(0).style),
        ]
        for page in pages.tolist()
    ]
    return Table(columns, rows)


def hits_table(hits: HubsAndAuthorities, pages: Array, name_of: PageNames) -> Table:
    graph, (authorities, hubs) = hits.graph, hits.scores.values()
    columns = [
        Column(_("page"), text=True, least=20),
        Column(_("authority"), format=_rank),
        Column(_("hub"), format=_rank),
        Column(_("links in"), optional=1),
        Column(_("links out"), optional=2),
    ]
    rows: list[list[Entry]] = [
        [
            name_of(page),
            authorities[page],
            hubs[page],
            len(graph.voters(page)),
            graph.links_out[page],
        ]
        for page in pages.tolist()
    ]
    return Table(columns, rows)


def hits_iterations_table(
    hits: HubsAndAuthorities, pages: Array, name_of: PageNames, first: int = 5
) -> Table:
    """Both scores of some pages in the `first` iterations, and in the last."""
    last = len(hits.changes)
    history = enumerate(islice(hits.graph.iterate_hits(), min(first, last)))
    rows: list[list[Entry]] = [
        [Cell(iteration, FAINT), role, *own[pages]]
        for iteration, scores in chain(history, [(last, hits.scores.values())])
        for role, own in zip((_("authority"), _("hub")), scores, strict=True)
    ]
    columns = [Column(_("iteration")), Column(_("score"), text=True)]
    return Table(columns + _page_columns(pages, name_of), rows)


def _page_columns(pages: Array, name_of: PageNames) -> list[Column]:
    return [
        Column(name, optional=n, format=_rank, heading=short_name(name, 15))
        for n, name in enumerate(map(name_of, pages.tolist()), 1)
    ]


def votes_table(pagerank: PageRank, page: int, name_of: PageNames) -> Table:
    """The parts of a page's rank, each with its arithmetic, and then their sum."""
    graph, damping = pagerank.graph, number(pagerank.damping)
    voters, votes = pagerank.votes(page)
    parts = [
        (Cell(name_of(v)), f"{damping}·{_rank(pagerank.before[v])}/{graph.links_out[v]}", vote)
        for v, vote in zip(voters[:_VOTERS_SHOWN].tolist(), votes.tolist(), strict=False)
    ]
    if rest := len(voters) - len(parts):
        parts.append((Cell(_("{n} more", n=rest), FAINT), "", float(votes[len(parts) :].sum())))
    parts += [
        (Cell(_("a random jump"), FAINT), f"(1 − {damping})/{graph.size}", pagerank.from_boredom),
        (Cell(_("pages with no links"), FAINT), "", pagerank.from_dangling),
    ]
    top = max(vote for _name, _working, vote in parts)
    rows: list[list[Entry]] = [
        [name, Cell(working, FAINT), vote, Bar(vote, top, ink(0).style)]
        for name, working, vote in parts
    ]
    rows.append([Cell("PageRank", STRONG), "", Cell(pagerank.ranks[page], STRONG), ""])
    columns = [
        Column(_("votes for {page}", page=name_of(page)), text=True, least=24),
        Column(_("d·rank/links"), optional=1),
        Column(_("vote"), format=_rank),
        Column.of_bars(16, optional=2),
    ]
    return Table(columns, rows)


def iterations_table(pagerank: PageRank, pages: Array, name_of: PageNames, first: int = 9) -> Table:
    """The ranks of some pages in the `first` iterations, and in the last."""
    columns = [Column(_("iteration")), *_page_columns(pages, name_of)]
    last = len(pagerank.changes)
    history = islice(pagerank.graph.iterate(pagerank.damping, pagerank.start), min(first, last))
    rows = [[Cell(iteration, FAINT), *ranks[pages]] for iteration, ranks in enumerate(history)]
    rows.append([Cell(value, STRONG) for value in (last, *pagerank.ranks[pages])])
    return Table(columns, rows)


def convergence_chart(pagerank: PageRank) -> Chart:
    """With a damping below 1, the ranks end in one place whatever they start from."""
    count, series = min(len(pagerank.changes), _ITERATIONS_PLOTTED), []
    names = {"uniform": _("equal ranks"), "first": _("all on one page"), "random": _("at random")}
    for n, start in enumerate(STARTS):
        history = islice(pagerank.graph.iterate(pagerank.damping, start), count + 1)
        distances = np.log10([max(abs(ranks - pagerank.ranks).sum(), 1e-10) for ranks in history])
        series.append(Series(names[start], np.arange(count + 1), distances, ink(n)))
    lowest = float(np.floor(min(one.y.min() for one in series)))
    across = Axis(_("iteration"), 0, count, whole=True)
    up = Axis(_("log₁₀ distance to the end"), min(lowest, -1), 0.5)
    return Chart(series, across, up, height=12)


def pagerank_blocks(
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


def hits_blocks(found: HubsAndAuthorities, ranking: LocalRanking, width: int) -> list[Block]:
    name_of, pages = ranking.scorer.scope.index.id_of, ranking.docs[:6]
    scores, steps = hits_table(found, pages, name_of), hits_iterations_table(found, pages, name_of)
    return [scores, [], steps, *paragraphs(found.graph.notes, width, FAINT)]
