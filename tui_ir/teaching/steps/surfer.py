"""PageRank as rank that flows along the arrows of a graph."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

import numpy as np

from tui_ir.engine import Graph
from tui_ir.engine.arrays import Array
from tui_ir.errors import Error
from tui_ir.i18n import N_, _
from tui_ir.render.network import MOST_LINKS, MOST_PAGES, PageLink, network_lines
from tui_ir.render.numbers import decimal, exact
from tui_ir.render.palette import KEY
from tui_ir.render.table import Column, Table
from tui_ir.render.text import Line, span
from tui_ir.teaching.steps.layout import captioned
from tui_ir.teaching.steps.walk import Frame, Walk

_ITERATIONS_SHOWN, _WINDOW = 3, 5
_EXAMPLE = np.array([(0, 1), (0, 2), (1, 2), (2, 0), (3, 2)])


class Surfer(Walk):
    """A walk of power iteration on a small graph. Its answer is each page's rank, by name."""

    TITLE = N_("PageRank, flowing")
    SUMMARY = N_("Pages pass their rank along their links, over and over, until it settles.")

    def run(self) -> Iterator[Frame]:
        self._names, graph = self._graph()
        damping = self.adjustable(85, 0, 100, lambda n: f"d = {exact(n / 100)}") / 100
        self._links = list(zip(graph.sources.tolist(), graph.targets.tolist(), strict=True))
        history = list(islice(graph.iterate(damping), _ITERATIONS_SHOWN + 1))
        settled = graph.pagerank(damping)
        self._top = float(np.max([*history, settled.ranks]))
        self.answer = dict(zip(self._names, settled.ranks.tolist(), strict=True))

        def carried(ranks: Array) -> dict[PageLink, float]:
            return {(a, b): damping * ranks[a] / graph.links_out[a] for a, b in self._links}

        yield self._frame(
            _("Each box is a page, and each arrow a link. At first, all pages have the same rank."),
            _("each page starts with 1/{n} = {rank}", n=graph.size, rank=decimal(history[0][0])),
            history[0],
            {},
        )
        yield self._frame(
            _("A page passes on the share d of its rank, split equally among its links."),
            _("each arrow carries {d} · rank / links out", d=exact(damping)),
            history[0],
            carried(history[0]),
        )
        page = min(range(graph.size), key=lambda n: (abs(len(graph.voters(n)) - 2.6), n))
        votes = {link: vote for link, vote in carried(history[0]).items() if link[1] == page}
        jumps = _("{rank} from jumps", rank=decimal(history[1][page] - sum(votes.values())))
        addends = " + ".join([*map(decimal, votes.values()), jumps])
        yield self._frame(
            _("A page's new rank is what its arrows bring, plus its share of the random jumps."),
            f"{self._names[page]}: {addends} = {decimal(history[1][page])}",
            np.where(np.arange(graph.size) == page, history[1], history[0]),
            votes,
        )
        for n in range(1, _ITERATIONS_SHOWN + 1):
            yield self._frame(
                _("Every page does so at once, and the new ranks flow in their turn."),
                _(
                    "iteration {n}: the ranks moved by {change} in all",
                    n=n,
                    change=decimal(abs(history[n] - history[n - 1]).sum()),
                ),
                history[n],
                carried(history[n]),
            )
        yield self._frame(
            " ".join(settled.notes)
            or _("In the end each page gets as much as it gives. These ranks are its PageRank."),
            _("after {n:,} iterations", n=len(settled.changes)),
            settled.ranks,
            carried(settled.ranks),
        )

    def _graph(self) -> tuple[list[str], Graph]:
        """The corpus's graph or, if that is too large to draw, its most linked part."""
        self.notes.clear()
        try:
            graph = self.subject.index.links()
        except Error:
            self.notes.append(_("This corpus has no links, so these four pages are an example."))
            return list("ABCD"), Graph(4, _EXAMPLE[:, 0], _EXAMPLE[:, 1], [])
        pages = list(range(graph.size))
        if graph.size > MOST_PAGES or len(graph.sources) > MOST_LINKS:
            links_in = np.diff(graph.offsets)
            best = int(links_in.argmax())
            voters = sorted(graph.voters(best).tolist(), key=lambda page: -links_in[page])
            pages = sorted(list(dict.fromkeys([best, *voters]))[:_WINDOW])
            kept = np.isin(graph.sources, pages) & np.isin(graph.targets, pages)
            ends = (np.searchsorted(pages, end[kept]) for end in (graph.sources, graph.targets))
            note = _("{n} of the {total:,} pages, ranked alone.", n=len(pages), total=graph.size)
            self.notes.append(note)
            graph = Graph(len(pages), next(ends), next(ends), [])
        return list(map(self.subject.index.id_of, pages)), graph

    def _frame(
        self, sentence: str, caption: str, ranks: Array, carried: dict[PageLink, float]
    ) -> Frame:
        names, links = self._names, self._links
        columns = [Column(_("page"), text=True), Column("PageRank")]
        rows = [
            (name, ranks[page], ", ".join(names[b] for a, b in links if a == page))
            for page, name in enumerate(names)
        ]
        table = Table([*columns, Column(_("links to"), text=True)], rows, caption)

        def picture(width: int, height: int) -> list[Line]:
            drawn = network_lines(names, links, ranks, carried, self._top, width, height)
            return drawn or table.lines(width)

        return Frame(sentence, [table], partial(captioned, picture, span(caption, KEY)))
