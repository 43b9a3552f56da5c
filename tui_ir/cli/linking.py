"""`pagerank` and `hits`: pages ranked by their links."""

from argparse import Namespace
from pathlib import Path

import numpy as np

from tui_ir.cli import output
from tui_ir.cli.opening import opened
from tui_ir.collection.local import with_postings
from tui_ir.engine import Graph
from tui_ir.engine.models import DAMPING
from tui_ir.errors import NotFound
from tui_ir.i18n import _
from tui_ir.reading.formats import files
from tui_ir.reading.links import graph_of_table, read_link_table
from tui_ir.render.blocks import Block
from tui_ir.render.links import (
    convergence_chart,
    hits_iterations_table,
    hits_table,
    iterations_table,
    ranks_table,
    votes_table,
)
from tui_ir.render.palette import FAINT
from tui_ir.render.text import span


def _graph(options: Namespace) -> tuple[list[str], Graph]:
    path = Path(options.source).expanduser()
    may_be_links = (
        files.suffix(path) in ("", ".csv", ".tsv", ".txt", ".edges") and not options.links
    )
    if path.is_file() and may_be_links and (links := read_link_table(path)):
        return graph_of_table(links)
    index = with_postings(opened(options), _("link analysis")).index
    return index.ids, index.links()


def pagerank(options: Namespace) -> None:
    damping = DAMPING.parse(options.damping)
    with output.showing_progress():
        pages, graph = _graph(options)
        found = graph.pagerank(damping)
    output.note(*graph.notes, *found.notes)
    if options.json:
        scores = dict(zip(pages, found.ranks.tolist(), strict=True))
        output.show_json(
            {"scores": scores, "iterations": len(found.changes), "converged": not found.notes}
        )
        return
    name_of = pages.__getitem__
    top = np.argsort(-found.ranks, kind="stable")[: max(options.k, 1)]
    facts = _(
        "{pages:,} pages · {links:,} links · damping {d:g} · {n} iterations",
        pages=graph.size,
        links=len(graph.sources),
        d=damping,
        n=len(found.changes),
    )
    blocks: list[Block] = [span(facts, FAINT), ranks_table(found, top, name_of)]
    if options.votes is not None:
        if options.votes not in pages:
            raise NotFound(_("no page has the id “{id}”", id=options.votes))
        blocks += [[], votes_table(found, pages.index(options.votes), name_of)]
    if options.iterations:
        blocks += [[], iterations_table(found, top[:8], name_of, len(found.changes))]
        blocks += [[], convergence_chart(found)]
    output.show(blocks, options.format)


def hits(options: Namespace) -> None:
    with output.showing_progress():
        pages, graph = _graph(options)
        found = graph.hits()
    output.note(*graph.notes, *found.notes)
    count = len(found.changes)
    if options.json:
        scores = {r: dict(zip(pages, s.tolist(), strict=True)) for r, s in found.scores.items()}
        output.show_json({**scores, "iterations": count, "converged": not found.notes})
        return
    authorities, hubs = (
        np.argsort(-scores, kind="stable")[: max(options.k, 1)] for scores in found.scores.values()
    )
    top = np.append(authorities, hubs[~np.isin(hubs, authorities)])
    facts = _("{pages:,} pages · {links:,} links · {n} iterations")
    blocks: list[Block] = [
        span(facts.format(pages=graph.size, links=len(graph.sources), n=count), FAINT),
        hits_table(found, top, pages.__getitem__),
    ]
    if options.iterations:
        blocks += [[], hits_iterations_table(found, top[:8], pages.__getitem__, count)]
    output.show(blocks, options.format)
