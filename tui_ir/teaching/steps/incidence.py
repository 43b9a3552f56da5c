"""The term-document incidence matrix, and a Boolean query as operations on its rows."""

from collections.abc import Iterator
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len
from rich.style import Style

from tui_ir.engine.arrays import Array
from tui_ir.engine.query import AllOf, Clause, HasTerm, NoneOf, listed_term
from tui_ir.i18n import N_, _, ngettext
from tui_ir.render.palette import FAINT, GOOD, RULE, STRONG
from tui_ir.render.table import Column, Table
from tui_ir.render.text import Line, clip, fit, span, width_of
from tui_ir.teaching.steps.layout import amounts, around, listed
from tui_ir.teaching.steps.walk import Frame, Walk

_WIDEST_LABEL, _SAMPLE, _MOST_COLUMNS, _BITS_PER_POSTING = 14, 40, 200, 32
_LEAST_NAME = 10


class BitRow(NamedTuple):
    """A bit for each document: a term's row of the matrix, or an operator's result."""

    name: str
    bits: Array
    style: Style
    operator: str = ""

    @property
    def label(self) -> str:
        return f"{self.name} {self.operator}".rstrip()


class Incidence(Walk):
    """A walk over rows of bits. Its answer is the documents that satisfy `clause`."""

    TITLE = N_("The incidence matrix")
    SUMMARY = N_("A Boolean query as operations on rows of bits, and why nobody stores them.")

    def run(self) -> Iterator[Frame]:
        subject, clause = self.subject, self.subject.clause
        if not (clause and clause.children and any(len(c.docs) for _d, c in clause.walk())):
            clause = AllOf([HasTerm(term) for term in subject.terms(2)])
        self.clause = clause
        self._leaves = {
            leaf.label: BitRow(leaf.label, self._bits(leaf.docs), subject.ink(leaf.label).style)
            for _depth, leaf in clause.walk()
            if not leaf.children
        }
        self._operations: list[tuple[BitRow, list[BitRow]]] = []
        result = self._evaluate(clause)
        self.answer = answer = result.bits.nonzero()[0].tolist()
        rows = list(self._leaves.values())
        # If not all documents fit, those shown are a few of each row's, so that each shows 1s.
        firsts = [row.bits.nonzero()[0][:_SAMPLE].tolist() for row in [result, *rows]]
        turns = [found[n] for n in range(_SAMPLE) for found in firsts if n < len(found)]
        self._sample = list(dict.fromkeys(turns)) or [0]

        every_row = rows + self._other_rows()
        yield Frame(
            _("A row for each term, a column for each document: 1 if it has the term, · for 0."),
            [self._table(every_row)],
            partial(self._whole, every_row),
        )
        yield Frame(
            _("The query {query} needs only these rows.", query=_short(str(clause))),
            [self._table(rows)],
            partial(self._matrix, rows, []),
        )
        for made, operands in self._operations:
            rows = [*rows, made]
            layout = partial(self._matrix, rows, [*operands, made])
            yield Frame(_explain(made, operands), [self._table(rows)], layout)
        sentence = ngettext(
            "The 1s of the last row are the answer: {n} document, with no score.",
            "The 1s of the last row are the answer: {n} documents, in no order of merit.",
            len(answer),
        )
        yield Frame(sentence, [self._table(rows)], partial(self._answer, rows, answer))
        yield self._sizes()

    def _bits(self, docs: Array) -> Array:
        bits = np.zeros(self.subject.index.size, bool)
        bits[docs] = True
        return bits

    def _evaluate(self, clause: Clause) -> BitRow:
        if not clause.children:
            return self._leaves[clause.label]
        operands = [self._evaluate(child) for child in clause.children]
        if isinstance(clause, NoneOf):
            bits = ~operands[0].bits
        else:
            operation = np.logical_and if isinstance(clause, AllOf) else np.logical_or
            bits = operation.reduce([row.bits for row in operands])
        made = BitRow(f"#{len(self._operations) + 1}", bits, STRONG, clause.label)
        self._operations.append((made, operands))
        return made

    def _other_rows(self) -> list[BitRow]:
        scope = self.subject.scope
        common = np.argsort(-scope.inverted_index.df, kind="stable")[:_SAMPLE].tolist()
        terms = [listed_term(row, scope) for row in common]
        return [
            BitRow(term.label, self._bits(term.docs), Style())
            for term in terms
            if term.label not in self._leaves
        ]

    def _table(self, rows: list[BitRow]) -> Table:
        """The rows for a file, over every document or, in a large corpus, over the sample."""
        size = self.subject.index.size
        docs = list(range(size)) if size <= _MOST_COLUMNS else sorted(self._sample[:_MOST_COLUMNS])
        columns = [Column(_("term"), text=True), *(Column(self.subject.name(d)) for d in docs)]
        return Table(columns, [[row.label, *map(int, row.bits[docs].tolist())] for row in rows])

    @cached_property
    def _is_numbered(self) -> bool:
        """Whether the ids count up by one, so that a ruler may leave most of them out."""
        ids = self.subject.index.ids
        return any(ids == list(map(str, range(first, first + len(ids)))) for first in (0, 1))

    def _whole(self, rows: list[BitRow], width: int, height: int) -> list[Line]:
        return self._matrix(rows[: max(height - 2, 1)], [], width, height)

    def _matrix(
        self, rows: list[BitRow], active: list[BitRow], width: int, height: int
    ) -> list[Line]:
        subject, size = self.subject, self.subject.index.size
        names = {row.name for row in active}
        rows = [rows[n] for n in around(len(rows) * bool(active), len(rows), height - 2)]
        labels = [
            span("▸" if row.name in names else " ", STRONG)
            + clip(span(row.label, row.style), _WIDEST_LABEL)
            for row in rows
        ]
        longest = max(len(name) for name in [*self._leaves, "#1 AND"])
        margin = min(max(longest, *(width_of(label) - 1 for label in labels)), _WIDEST_LABEL) + 3
        if size <= width - 11 and self._is_numbered:
            margin = min(margin, width - size)
            shown, cell = list(range(size)), min((width - margin) // size, 3)
            ruler = span(_ruler(list(map(subject.name, shown)), cell), FAINT)
        else:
            everyone = list(range(size)) if size <= width else []
            candidates = list(dict.fromkeys(self._sample + everyone))
            cell = max(cell_len(subject.name(doc)) for doc in candidates) + 1
            # Names are cut a little if that lets every document in.
            cell = min(cell, max((width - margin) // size, _LEAST_NAME))
            shown = sorted(candidates[: max((width - margin) // cell, 1)])
            headings = [clip(span(subject.name(doc), FAINT), cell - 1) for doc in shown]
            ruler = [part for heading in headings for part in fit(heading, cell, right=True)]
        lines = [span(" " * margin) + ruler]
        for row, label in zip(rows, labels, strict=True):
            style = row.style + STRONG if row.name in names or not names else FAINT
            one, zero = span("1".rjust(cell), style), span("·".rjust(cell), RULE)
            bits = [part for bit in row.bits[shown].tolist() for part in (one if bit else zero)]
            lines.append(fit(clip(label, margin - 2), margin) + bits)
        if len(shown) < size:
            lines.append(span(_("Showing {n} of {total:,} documents.", n=len(shown), total=size)))
        return lines

    def _answer(self, rows: list[BitRow], answer: list[int], width: int, height: int) -> list[Line]:
        names = [span(self.subject.name(document), GOOD) for document in answer[:width]]
        found = span(" → ", FAINT) + (listed(names, width - 3) or span("∅"))
        return [*self._matrix(rows, rows[-1:], width, height - 2), [], found]

    def _sizes(self) -> Frame:
        inverted = self.subject.scope.inverted_index
        cells, ones = len(inverted.terms) * self.subject.index.size, len(inverted.docs)
        counts = [(_("the matrix: every cell"), cells), (_("the index: only the 1s"), ones)]
        sizes = [
            (_("the matrix, a bit a cell"), -(-cells // 8)),
            (_("the index, 32 bits a 1"), ones * _BITS_PER_POSTING // 8),
        ]
        sentence = _(
            "Of {terms:,} × {documents:,} cells, {zeros:.2%} are 0. An inverted index keeps only "
            "the 1s, and at 32 bits each it is smaller once the 0s pass 96.9%.",
            terms=len(inverted.terms),
            documents=self.subject.index.size,
            zeros=1 - ones / max(cells, 1),
        )
        return Frame(sentence, [amounts(_("entries"), counts), amounts(_("bytes"), sizes)])


def _short(text: str) -> str:
    return text if len(text) <= 70 else text[:69] + "…"


def _explain(made: BitRow, operands: list[BitRow]) -> str:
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
