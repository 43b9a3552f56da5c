"""Answering a conjunction from its smallest list up."""

from collections.abc import Callable, Iterator
from functools import partial

from tui_ir.engine.arrays import Array, contains
from tui_ir.engine.query import AllOf, AnyOf, Clause, HasTerm
from tui_ir.i18n import N_, _
from tui_ir.render.numbers import whole
from tui_ir.render.palette import FAINT, GOOD
from tui_ir.render.table import Bar, Cell, Column, Entry, Table
from tui_ir.render.text import Line, clip, fit, joined, plain, span
from tui_ir.teaching.steps.layout import amounts, listed, pointed, scrolled
from tui_ir.teaching.steps.walk import Frame, Walk

_Progress = tuple[Array, int]
"""The documents left after one more list, and the comparisons that it took."""


def merge_cost(first: Array, second: Array, shared: int) -> int:
    """The comparisons of a two-pointer merge, without running it: each one passes an entry of
    one list, or of both, until either ends."""
    if not (len(first) and len(second)):
        return 0
    end = min(first[-1], second[-1])
    return int(first.searchsorted(end, "right") + second.searchsorted(end, "right")) - shared


def conjoin(clauses: list[Clause]) -> list[_Progress]:
    """Intersect the clauses' documents in the order given."""
    stages = [(clauses[0].docs, 0)]
    for clause in clauses[1:]:
        so_far = stages[-1][0]
        left = so_far[contains(clause.docs, so_far)]
        stages.append((left, merge_cost(so_far, clause.docs, len(left))))
    return stages


def _alone(table: Table) -> Callable[[int, int], list[Line]]:
    return lambda width, _height: table.lines(width)


class Ordering(Walk):
    """A walk that plans an AND. Its answer is the documents that satisfy all the `clauses`."""

    TITLE = N_("Ordering a conjunction")
    SUMMARY = N_("Start from the rarest term; guess an OR's size by the sum of its parts.")

    def run(self) -> Iterator[Frame]:
        clause = self.subject.clause
        if isinstance(clause, AllOf):
            typed = list(clause.children)
        else:
            typed = [HasTerm(term) for term in self.subject.terms(3, 8)]
        self.clauses = typed
        yield self._frame(
            _(
                "An AND gives the same answer in any order, but not for the same work. "
                "The dictionary knows each df before any list is read."
            ),
            typed,
            [],
            None,
        )
        for row, part in enumerate(typed):
            if isinstance(part, AnyOf):
                sentence = _(
                    "An OR has no df, so the sum stands in: {sum} = {estimate:,}. "
                    "That is never too low; the true size is {size:,}.",
                    sum=plain(clip(span(" + ".join(str(c.estimate) for c in part.children)), 50)),
                    estimate=part.estimate,
                    size=len(part.docs),
                )
                yield self._frame(sentence, typed, [], row)

        ordered = sorted(typed, key=lambda part: part.estimate)
        stages = conjoin(ordered)
        yield self._frame(
            _("Sort by size and start from the smallest: the result can only shrink from there."),
            ordered,
            stages[:1],
            0,
        )
        for row in range(1, len(stages)):
            sentence = _(
                "Merge what is left ({before:,}) with the next list ({size:,}). Left: {after:,}.",
                before=len(stages[row - 1][0]),
                size=len(ordered[row].docs),
                after=len(stages[row][0]),
            )
            if not len(stages[row - 1][0]):
                sentence = _("Nothing is left, so this list need not even be read.")
            yield self._frame(sentence, ordered, stages[: row + 1], row)
        self.answer = stages[-1][0].tolist()

        orders = {
            _("smallest first"): ordered,
            _("as typed"): typed,
            _("largest first"): ordered[::-1],
        }
        costs = [(name, sum(n for _left, n in conjoin(order))) for name, order in orders.items()]
        sentence = _(
            "Every order gives the same documents. Smallest first is a rule of thumb, "
            "and saves most when the sizes differ most."
        )
        last, totals = len(ordered) - 1, amounts(_("comparisons"), costs)

        def layout(width: int, height: int) -> list[Line]:
            plan = self._picture(ordered, stages, last, width, height - 5)
            return [*plan, [], *totals.lines(width)]

        yield Frame(sentence, [self._plan(ordered, stages, last), totals], layout, _alone(totals))

    def _frame(
        self, sentence: str, clauses: list[Clause], stages: list[_Progress], at: int | None
    ) -> Frame:
        layout = partial(self._picture, clauses, stages, at)
        sizes = amounts("df", [(plain(self._label(part)), part.estimate) for part in clauses])
        slide = None if stages else _alone(sizes)
        return Frame(sentence, [self._plan(clauses, stages, at)], layout, slide)

    def _label(self, clause: Clause) -> Line:
        if not clause.children:
            return self.subject.inked(clause.label)
        parts = [
            span("(") + self._label(child) + span(")") if child.children else self._label(child)
            for child in clause.children
        ]
        if len(parts) == 1:
            return span(f"{clause.label} ", FAINT) + parts[0]
        return joined(span(f" {clause.label} ", FAINT), parts)

    def _plan(self, clauses: list[Clause], stages: list[_Progress], at: int | None) -> Table:
        top, rows = max(clause.estimate for clause in clauses), []
        for row, clause in enumerate(clauses):
            style = FAINT if clause.children else self.subject.ink(clause.label).style
            label, size = self._label(clause), clause.estimate
            cells: list[Entry] = [
                pointed(plain(label), label, row == at),
                Cell(size, text=f"≤ {whole(size)}" if clause.children else None),
                Bar(size, top, style),
            ]
            if row < len(stages):
                rows.append([*cells, Cell(len(stages[row][0]), GOOD), stages[row][1]])
            else:
                rows.append([*cells, "", ""])
        columns = [
            Column(_("clause"), text=True, least=28, heading=""),
            Column("df"),
            Column.of_bars(30, least=4),
            Column(_("remaining")),
            Column(_("comparisons")),
        ]
        return Table(columns, rows)

    def _picture(
        self,
        clauses: list[Clause],
        stages: list[_Progress],
        at: int | None,
        width: int,
        height: int,
    ) -> list[Line]:
        """The plan and, if there is room, the documents that are left after each list."""
        lines = scrolled(self._plan(clauses, stages, at).lines(width), at or 0, height)
        if stages and height > len(lines) + len(stages):
            lines.append([])
            for n, (left, _cost) in enumerate(stages):
                names = [span(self.subject.name(d), GOOD) for d in left[:width].tolist()]
                head = fit(span("∩ " if n else "  ", FAINT) + self._label(clauses[n]), width // 4)
                found = listed(names, width - width // 4 - 3) or span("∅")
                lines.append(head + span(" → ", FAINT) + found)
        return lines
