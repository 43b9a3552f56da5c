"""The term-document incidence matrix, and a Boolean query as operations on its rows."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from rich.style import Style

from tui_ir.engine.arrays import Array
from tui_ir.engine.query.clauses import AllOf, Clause, HasTerm, NoneOf
from tui_ir.engine.query.terms import listed_term
from tui_ir.i18n import _, ngettext
from tui_ir.render.palette import FAINT, GOOD, RULE, STRONG
from tui_ir.render.table import Column, table
from tui_ir.render.text import Line, clip, span, width_of
from tui_ir.teaching.steps.layout import amounts, around, listed
from tui_ir.teaching.steps.walk import Step, Walk

_WIDEST_LABEL, _SAMPLE, _BITS_PER_POSTING = 14, 40, 32


class Row(NamedTuple):
    name: str
    bits: Array
    style: Style
    operator: str = ""


class Incidence(Walk):
    """The answer is the documents that satisfy `clause`."""

    TITLE = _("The incidence matrix")
    SUMMARY = _("A Boolean query as operations on rows of bits, and why nobody stores them.")

    def run(self) -> Iterator[Step]:
        subject, clause = self.subject, self.subject.clause
        if not (clause and clause.children and any(len(c.documents) for _d, c in clause.walk())):
            clause = AllOf([HasTerm(term, (0, 0)) for term in subject.terms(2)], (0, 0))
        self.clause = clause
        self._leaves = {
            leaf.label: Row(leaf.label, self._bits(leaf.documents), subject.ink(leaf.label).style)
            for _depth, leaf in clause.walk()
            if not leaf.children
        }
        self._operations: list[tuple[Row, list[Row]]] = []
        result = self._evaluate(clause)
        self.answer = result.bits.nonzero()[0].tolist()
        rows = list(self._leaves.values())
        # For when not all fit: a few documents of the answer and of each row, so each has its 1s.
        firsts = [row.bits.nonzero()[0][:_SAMPLE].tolist() for row in [result, *rows]]
        turns = [found[n] for n in range(_SAMPLE) for found in firsts if n < len(found)]
        self._sample = list(dict.fromkeys(turns)) or [0]
        subject.announce_numbers()

        yield Step(
            _("A row for each term, a column for each document: 1 if it has the term, · for 0."),
            partial(self._whole, rows + self._other_rows()),
        )
        yield Step(
            _("The query {query} needs only these rows.", query=_short(str(clause))),
            partial(self._matrix, rows, []),
        )
        for made, operands in self._operations:
            rows = [*rows, made]
            yield Step(_explain(made, operands), partial(self._matrix, rows, [*operands, made]))
        sentence = ngettext(
            "The 1s of the last row are the answer: {n} document, with no score.",
            "The 1s of the last row are the answer: {n} documents, in no order of merit.",
            len(self.answer),
        )
        yield Step(sentence, partial(self._answer, rows))
        yield self._sizes()

    def _bits(self, documents: Array) -> Array:
        bits = np.zeros(self.subject.index.size, bool)
        bits[documents] = True
        return bits

    def _evaluate(self, clause: Clause) -> Row:
        if not clause.children:
            return self._leaves[clause.label]
        operands = [self._evaluate(child) for child in clause.children]
        if isinstance(clause, NoneOf):
            bits = ~operands[0].bits
        else:
            operation = np.logical_and if isinstance(clause, AllOf) else np.logical_or
            bits = operation.reduce([row.bits for row in operands])
        made = Row(f"#{len(self._operations) + 1}", bits, STRONG, clause.label)
        self._operations.append((made, operands))
        return made

    def _other_rows(self) -> list[Row]:
        scope = self.subject.scope
        common = np.argsort(-scope.matrix.df, kind="stable")[:_SAMPLE].tolist()
        terms = [listed_term(row, scope) for row in common]
        return [
            Row(term.label, self._bits(term.documents), Style())
            for term in terms
            if term.label not in self._leaves
        ]

    def _whole(self, rows: list[Row], width: int, height: int) -> list[Line]:
        return self._matrix(rows[: max(height - 2, 1)], [], width, height)

    def _matrix(self, rows: list[Row], active: list[Row], width: int, height: int) -> list[Line]:
        subject, size = self.subject, self.subject.index.size
        names = {row.name for row in active}
        rows = [rows[n] for n in around(len(rows) * bool(active), len(rows), height - 2)]
        labels = [
            span("▸" if row.name in names else " ", STRONG)
            + clip(span(f"{row.name} {row.operator}".rstrip(), row.style), _WIDEST_LABEL)
            for row in rows
        ]
        longest = max(len(name) for name in [*self._leaves, "#1 AND"])
        margin = min(max(longest, *(width_of(label) - 1 for label in labels)), _WIDEST_LABEL) + 3
        if size <= width - 11:
            margin = min(margin, width - size)
            shown, cell = list(range(size)), min((width - margin) // size, 3)
        else:
            cell = len(subject.name(size - 1)) + 1
            shown = sorted(self._sample[: max((width - margin) // cell, 1)])
        cells = []
        for row, label in zip(rows, labels, strict=True):
            style = row.style + STRONG if row.name in names or not names else FAINT
            one, zero = span("1".rjust(cell), style), span("·".rjust(cell), RULE)
            bits = [part for bit in row.bits[shown].tolist() for part in (one if bit else zero)]
            cells.append([clip(label, margin - 2), bits])
        heading = Column(_ruler([subject.name(document) for document in shown], cell))
        lines = table([Column(" " * (margin - 2), text=True), heading], cells, None)
        if len(shown) < size:
            lines.append(span(_("Showing {n} of {total:,} documents.", n=len(shown), total=size)))
        return lines

    def _answer(self, rows: list[Row], width: int, height: int) -> list[Line]:
        names = [span(self.subject.name(document), GOOD) for document in self.answer[:width]]
        found = span(" → ", FAINT) + (listed(names, width - 3) or span("∅"))
        return [*self._matrix(rows, rows[-1:], width, height - 2), [], found]

    def _sizes(self) -> Step:
        matrix = self.subject.scope.matrix
        cells, ones = len(matrix.terms) * self.subject.index.size, len(matrix.documents)
        counts = [(_("the matrix: every cell"), cells), (_("the index: only the 1s"), ones)]
        sizes = [
            (_("the matrix, a bit a cell"), -(-cells // 8)),
            (_("the index, 32 bits a 1"), ones * _BITS_PER_POSTING // 8),
        ]
        sentence = _(
            "Of {terms:,} × {documents:,} cells, {zeros:.2%} are 0. An inverted index keeps only "
            "the 1s, and at 32 bits each it is smaller once the 0s pass 96.9%.",
            terms=len(matrix.terms),
            documents=self.subject.index.size,
            zeros=1 - ones / max(cells, 1),
        )
        return Step(
            sentence,
            lambda width, _height: [
                *amounts(_("entries"), counts, width),
                [],
                *amounts(_("bytes"), sizes, width),
            ],
        )


def _short(text: str) -> str:
    return text if len(text) <= 70 else text[:69] + "…"


def _explain(made: Row, operands: list[Row]) -> str:
    sentences = {
        "AND": _("{row} = {operation}: a column gets 1 only if all of those rows have it."),
        "OR": _("{row} = {operation}: a column gets 1 if any of those rows has it."),
        "NOT": _("{row} = NOT {operation}: every bit of that row is flipped."),
    }
    operation = f" {made.operator} ".join(row.name for row in operands)
    return sentences[made.operator].format(row=made.name, operation=_short(operation))


def _ruler(names: list[str], cell: int) -> str:
    """Every column's name or, where there is no room, every fifth, ending over its column."""
    crowded, ruler = len(names[-1]) >= cell, ""
    for column, name in enumerate(names, 1):
        room = column * cell - len(ruler)
        if not crowded or (int(name) % 5 == 0 and room >= len(name)):
            ruler += name.rjust(room)
    return ruler.ljust(len(names) * cell)
