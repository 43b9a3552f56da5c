"""How the number of results moves as an AND or an OR gains terms."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from tui_ir.engine.arrays import contains, union
from tui_ir.i18n import _
from tui_ir.render.palette import ink
from tui_ir.render.plot import Axis, Series, plot
from tui_ir.render.table import Column, beside, table
from tui_ir.render.text import Line, span, width_of
from tui_ir.teaching.steps.layout import GAP, pointer, scrolled
from tui_ir.teaching.steps.walk import Step, Walk


class Chains(Walk):
    """The answer has the sizes of the AND and of the OR of the first 1, 2, 3 … `terms`."""

    TITLE = _("Chains of AND and OR")
    SUMMARY = _("With each word, an AND collapses and an OR floods.")

    def run(self) -> Iterator[Step]:
        self.terms = self.subject.terms(3, 8)
        every = some = self.terms[0].documents
        self.answer = [(len(every), len(some))]
        sentence = _(
            "With the one term {term}, AND and OR agree. Documents: {n:,}.",
            term=self.terms[0].label,
            n=len(every),
        )
        yield Step(sentence, partial(self._picture, 1))
        for term in self.terms[1:]:
            every, some = every[contains(term.documents, every)], union([some, term.documents])
            self.answer.append((len(every), len(some)))
            sentence = _(
                "Add {term}. The AND can only shrink, and has {every:,}; "
                "the OR can only grow, and has {some:,}.",
                term=term.label,
                every=len(every),
                some=len(some),
            )
            yield Step(sentence, partial(self._picture, len(self.answer)))
        sentence = _(
            "The same words give {every:,} or {some:,} of {total:,} documents, and neither set "
            "says which are best. Ranking is the way between the two.",
            every=len(every),
            some=len(some),
            total=self.subject.index.size,
        )
        yield Step(sentence, partial(self._picture, len(self.terms)))

    def _picture(self, done: int, width: int, height: int) -> list[Line]:
        rows: list[list[Line | str]] = [
            [
                pointer(n == done - 1) + span(f"{n + 1} ") + self.subject.inked(term.label),
                f"{term.df:,}",
                *(f"{size:,}" if n < done else " " * len(f"{size:,}") for size in self.answer[n]),
            ]
            for n, term in enumerate(self.terms)
        ]
        columns = [
            Column("", True, least=12),
            Column("df", optional=1),
            Column("AND"),
            Column("OR"),
        ]
        sizes = scrolled(table(columns, rows, width // 2), done - 1, height)
        counts, lengths = np.array(self.answer[:done]), np.arange(1, done + 1)
        series = [
            Series(name, lengths, counts[:, n], ink(len(self.terms) + n))
            for n, name in enumerate(("AND", "OR"))
        ]
        across = Axis(_("terms"), 1, len(self.terms), whole=True)
        up = Axis(_("documents"), 0, self.answer[-1][1], whole=True)
        return beside(sizes, plot(series, across, up, width - width_of(sizes[0]) - GAP, height))
