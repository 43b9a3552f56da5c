"""How the number of results moves as an AND or an OR gains terms."""

from collections.abc import Iterator, Sequence

import numpy as np

from tui_ir.engine.arrays import contains, union
from tui_ir.i18n import N_, _
from tui_ir.render.chart import Axis, Chart, Series
from tui_ir.render.numbers import whole
from tui_ir.render.palette import ink
from tui_ir.render.table import Column, Entry, Table
from tui_ir.render.text import Line, beside, span, width_of
from tui_ir.teaching.steps.layout import GAP, pointed, scrolled
from tui_ir.teaching.steps.walk import Frame, Walk


class Chains(Walk):
    """A walk that adds `terms` one by one. Its answer is the sizes of each AND and each OR."""

    TITLE = N_("Chains of AND and OR")
    SUMMARY = N_("With each word, an AND collapses and an OR floods.")

    def run(self) -> Iterator[Frame]:
        self.terms = self.subject.terms(3, 8)
        every = some = self.terms[0].docs
        self.answer = self._sizes = sizes = [(len(every), len(some))]
        for term in self.terms[1:]:
            every, some = every[contains(term.docs, every)], union([some, term.docs])
            sizes.append((len(every), len(some)))
        sentence = _(
            "With the one term {term}, AND and OR agree. Documents: {n:,}.",
            term=self.terms[0].label,
            n=sizes[0][0],
        )
        yield self._frame(sentence, 1)
        for n, term in enumerate(self.terms[1:], 1):
            sentence = _(
                "Add {term}. The AND can only shrink, and has {every:,}; "
                "the OR can only grow, and has {some:,}.",
                term=term.label,
                every=sizes[n][0],
                some=sizes[n][1],
            )
            yield self._frame(sentence, n + 1)
        sentence = _(
            "The same words give {every:,} or {some:,} of {total:,} documents, and neither set "
            "says which are best. Ranking is the way between the two.",
            every=len(every),
            some=len(some),
            total=self.subject.index.size,
        )
        yield self._frame(sentence, len(self.terms))

    def _frame(self, sentence: str, done: int) -> Frame:
        rows: list[list[Entry]] = []
        for n, (term, sizes) in enumerate(zip(self.terms, self._sizes, strict=True)):
            label = span(f"{n + 1} ") + self.subject.inked(term.label)
            known: Sequence[Entry] = sizes if n < done else ("", "")
            rows.append([pointed(term.label, label, n == done - 1), term.df, *known])
        # The columns are as wide as their last values from the start, so that nothing moves.
        most_and, most_or = self._sizes[0][0], self._sizes[-1][1]
        columns = [
            Column(_("term"), text=True, least=12, heading=""),
            Column("df", optional=1),
            Column("AND", least=len(whole(most_and))),
            Column("OR", least=len(whole(most_or))),
        ]
        counts, lengths = np.array(self._sizes[:done]), np.arange(1, done + 1)
        series = [
            Series(name, lengths, counts[:, n], ink(len(self.terms) + n))
            for n, name in enumerate(("AND", "OR"))
        ]
        across = Axis(_("terms"), 1, len(self.terms), whole=True)
        chart = Chart(series, across, Axis(_("documents"), 0, most_or, whole=True))
        table = Table(columns, rows)

        def layout(width: int, height: int) -> list[Line]:
            left = scrolled(table.lines(width // 2), done - 1, height)
            return beside(left, chart.lines(width - width_of(left[0]) - GAP, height))

        return Frame(sentence, [table, chart], layout)
