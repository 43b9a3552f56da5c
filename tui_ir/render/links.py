"""PageRank: the votes that a page gets, and how the iteration settles."""

from collections.abc import Callable
from itertools import islice

import numpy as np

from tui_ir.engine.arrays import Array
from tui_ir.engine.links import STARTS, PageRank, short_name
from tui_ir.engine.scoring.formula import number
from tui_ir.i18n import _
from tui_ir.render.bars import bar
from tui_ir.render.palette import FAINT, STRONG, ink
from tui_ir.render.plot import Axis, Series, plot
from tui_ir.render.table import Column, table
from tui_ir.render.text import Line, span

Namer = Callable[[int], str]

_VOTERS_SHOWN = 12
_STEPS_PLOTTED = 30


def _rank(value: float) -> str:
    return f"{value:.4f}" if value >= 0.001 or not value else f"{value:.2e}"


def ranks_table(found: PageRank, pages: Array, name_of: Namer, width: int | None) -> list[Line]:
    graph = found.graph
    columns = [
        Column(_("page"), text=True, least=30),
        Column("PageRank"),
        Column(_("links in"), optional=1),
        Column(_("links out"), optional=2),
        Column("", optional=3),
    ]
    rows = [
        [
            span(name_of(page)),
            span(_rank(found.ranks[page]), STRONG),
            span(len(graph.voters(page))),
            span(graph.links_out[page]),
            bar(found.ranks[page], found.ranks.max(), 20, ink(0).style),
        ]
        for page in pages.tolist()
    ]
    return table(columns, rows, width)


def votes_table(found: PageRank, page: int, name_of: Namer, width: int | None) -> list[Line]:
    voters, votes = found.votes(page)
    rows = [
        (
            span(name_of(voter)),
            f"{number(found.damping)}·{_rank(found.ranks[voter])}/{found.graph.links_out[voter]}",
            vote,
        )
        for voter, vote in zip(voters[:_VOTERS_SHOWN].tolist(), votes.tolist(), strict=False)
    ]
    if rest := len(voters) - len(rows):
        rows.append((span(_("{n} more", n=rest), FAINT), "", float(votes[len(rows) :].sum())))
    rows.append(
        (
            span(_("a random jump"), FAINT),
            f"(1 − {number(found.damping)})/{found.graph.size}",
            found.from_boredom,
        )
    )
    rows.append((span(_("pages with no links"), FAINT), "", found.from_dangling))
    top = max(vote for _name, _sum, vote in rows)
    cells = [
        [name, span(working, FAINT), span(_rank(vote)), bar(vote, top, 16, ink(0).style)]
        for name, working, vote in rows
    ]
    cells.append([span("PageRank", STRONG), [], span(_rank(found.ranks[page]), STRONG), []])
    columns = [
        Column(_("votes for {page}", page=name_of(page)), text=True, least=24),
        Column(_("d·rank/links"), optional=1),
        Column(_("vote")),
        Column("", optional=2),
    ]
    return table(columns, cells, width)


def iterations_table(
    found: PageRank, pages: Array, name_of: Namer, width: int | None, steps: int = 9
) -> list[Line]:
    """The ranks of some pages, iteration by iteration, and where they end."""
    columns = [
        Column(_("iteration")),
        *(
            Column(short_name(name_of(page), 15), optional=n)
            for n, page in enumerate(pages.tolist(), 1)
        ),
    ]
    history = islice(
        found.graph.iterate(found.damping, found.start), min(steps, len(found.changes))
    )
    rows = [
        [span(step, FAINT), *(span(_rank(rank)) for rank in ranks[pages])]
        for step, ranks in enumerate(history)
    ]
    rows.append(
        [
            span(len(found.changes), STRONG),
            *(span(_rank(rank), STRONG) for rank in found.ranks[pages]),
        ]
    )
    return table(columns, rows, width)


def convergence_plot(found: PageRank, width: int) -> list[Line]:
    """Whatever the ranks start from, they end in one place."""
    steps, series = min(len(found.changes), _STEPS_PLOTTED), []
    for count, start in enumerate(STARTS):
        history = islice(found.graph.iterate(found.damping, start), steps + 1)
        distances = np.log10([max(abs(ranks - found.ranks).sum(), 1e-10) for ranks in history])
        series.append(Series(start, np.arange(steps + 1), distances, ink(count)))
    lowest = float(np.floor(min(one.y.min() for one in series)))
    return plot(
        series,
        Axis(_("iteration"), 0, steps, whole=True),
        Axis(_("log₁₀ distance to the end"), min(lowest, -1), 0.5),
        width,
        12,
    )
