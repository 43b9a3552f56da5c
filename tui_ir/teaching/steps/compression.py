"""A posting list as gaps, in variable-byte and gamma codes."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import accumulate, pairwise

import numpy as np

from tui_ir.i18n import N_, _
from tui_ir.render.numbers import signed
from tui_ir.render.palette import FAINT, GOOD, KEY
from tui_ir.render.table import Cell, Column, Entry, Table
from tui_ir.render.text import Line, joined, plain, span, wrap
from tui_ir.teaching.steps.layout import amounts, pointed
from tui_ir.teaching.steps.subject import SOME_POSTINGS
from tui_ir.teaching.steps.walk import Frame, Walk

_WINDOW = 8
_NUMBER = re.compile("[1-9][0-9]{0,14}")


def variable_bytes(gap: int) -> list[str]:
    """Seven bits a byte; the first bit is set in the last byte alone."""
    groups = [f"1{gap & 127:07b}"]
    while gap := gap >> 7:
        groups.insert(0, f"0{gap & 127:07b}")
    return groups


def read_variable_bytes(groups: list[str]) -> Iterator[int]:
    gap = 0
    for group in groups:
        gap = gap << 7 | int(group[1:], 2)
        if group[0] == "1":
            yield gap
            gap = 0


def gamma(gap: int) -> tuple[str, str]:
    """The offset's length in unary, and the offset: the gap in binary, less its leading 1."""
    offset = f"{gap:b}"[1:]
    return "1" * len(offset) + "0", offset


def read_gamma(bits: str) -> Iterator[int]:
    while bits:
        length = bits.index("0")
        yield int("1" + bits[length + 1 : 2 * length + 1], 2)
        bits = bits[2 * length + 1 :]


class Compression(Walk):
    """A walk that encodes `term`'s list. Its answer is the first numbers, decoded in both codes."""

    TITLE = N_("Compressing a posting list")
    SUMMARY = N_("Store the gaps between documents, in variable-byte or gamma code.")

    def run(self) -> Iterator[Frame]:
        (self.term,) = self.subject.terms(1)
        self._whole = self._numbered()
        self.subject.note_window(SOME_POSTINGS, _WINDOW, self.term.df)
        self._numbers = self._whole[:_WINDOW]
        self._gaps = gaps = [after - before for before, after in pairwise([0, *self._numbers])]
        sentence = _(
            "The posting list of {term}. As plain integers, each document takes 32 bits, "
            "most of them 0.",
            term=self.term.label,
        )
        yield self._frame(sentence, "plain", len(gaps), None)
        yield self._frame(
            _("The list is in order, so the gap from the document before says as much, in less."),
            "gaps",
            len(gaps),
            None,
        )
        widest = gaps.index(max(gaps))
        sentence = _(
            "Variable-byte code puts 7 bits of a gap in each byte, and sets the first bit of "
            "its last byte. Bytes for {gap:,}: {n}.",
            gap=gaps[widest],
            n=len(variable_bytes(gaps[widest])),
        )
        yield self._frame(sentence, "bytes", len(gaps), widest)
        for row, gap in enumerate(gaps):
            length, offset = gamma(gap)
            sentence = _(
                "Gamma code: {gap:,} is {gap:b} in binary. Drop the leading 1 to get {offset}, "
                "and put its length first, in unary: {length}.",
                gap=gap,
                offset=offset,
                length=length,
            )
            if not offset:
                sentence = _("Gamma code: 1 has nothing after its leading 1, so it is just 0.")
            yield self._frame(sentence, "gamma", row + 1, row)

        groups = [group for gap in gaps for group in variable_bytes(gap)]
        bits = "".join(part for gap in gaps for part in gamma(gap))
        decoded = [
            list(accumulate(read_variable_bytes(groups))),
            list(accumulate(read_gamma(bits))),
        ]
        self.answer = decoded
        yield self._decoding(
            _(
                "No separators are needed. To decode, count the 1s up to a 0, read that many "
                "bits, put a 1 in front, and add up the gaps."
            ),
            decoded[1],
        )
        yield self._sizes()

    def _numbered(self) -> list[int]:
        """The list's ids, if they are numbers from 1: gamma has no code for 0."""
        docs = self.term.docs.tolist()
        ids = list(map(self.subject.index.id_of, docs))
        if all(map(_NUMBER.fullmatch, ids)):
            return sorted(map(int, ids))
        self.notes.append(_("Documents are numbered from 1, in corpus order."))
        return [doc + 1 for doc in docs]

    def _code(self, kind: str, row: int) -> Line:
        gap, style = self._gaps[row], self.subject.ink(self.term.label).style
        if kind == "bytes":
            groups = [span(g[0], KEY) + span(g[1:], style) for g in variable_bytes(gap)]
            return joined(span(" "), groups)
        if kind == "gamma":
            length, offset = gamma(gap)
            return span(length, KEY) + span(f" {offset}", style)
        digits = f"{self._numbers[row] if kind == 'plain' else gap:b}"
        return span("0" * (32 - len(digits)) * (kind == "plain"), FAINT) + span(digits, style)

    def _frame(self, sentence: str, kind: str, done: int, at: int | None) -> Frame:
        """The list with its first `done` entries in a `kind` of code, and a pointer `at` one."""
        titles = {"bytes": _("variable-byte"), "gamma": _("gamma")}
        has_gaps, is_coded = kind != "plain", kind in titles
        columns = [Column(_("document"), optional=1), *[Column(_("gap"))] * has_gaps]
        columns += [Column(_("binary"), optional=2)] * is_coded
        longest = max(len(plain(self._code(kind, row))) for row in range(len(self._gaps)))
        columns += [Column(titles.get(kind, _("binary")), kind == "gamma", least=max(longest, 20))]
        rows = []
        for row, (number, gap) in enumerate(zip(self._numbers, self._gaps, strict=True)):
            code = self._code(kind, row) if row < done else []
            cells: list[Entry] = [pointed(number, span(number), row == at), *[gap] * has_gaps]
            cells += [Cell(f"{gap:b}", FAINT)] * is_coded
            rows.append([*cells, Cell.of_text(code), len(plain(code).replace(" ", "")) or ""])
        table = Table([*columns, Column(_("bits"))], rows)
        return Frame.scrolling(sentence, table, at or 0)

    def _decoding(self, sentence: str, numbers: list[int]) -> Frame:
        style = self.subject.ink(self.term.label).style
        codes = [gamma(gap) for gap in self._gaps]
        stream = [p for length, offset in codes for p in span(length, KEY) + span(offset, style)]
        rows: list[list[Entry]] = [
            [Cell.of_text(self._code("gamma", row)), f"{gap:b}", gap, Cell(number, GOOD)]
            for row, (gap, number) in enumerate(zip(self._gaps, numbers, strict=True))
        ]
        columns = [Column(_("gamma"), True, least=40), Column(_("binary"), optional=1)]
        columns += [Column(_("gap"), format=partial(signed, places=0))]
        table = Table([*columns, Column(_("document"), format=str)], rows)

        def layout(width: int, height: int) -> list[Line]:
            lines = wrap(stream, width)
            spacing: list[Line] = [[]] * (height > len(lines) + len(rows) + 1)
            return lines + spacing + table.lines(width)

        return Frame(sentence, [table], layout)

    def _sizes(self) -> Frame:
        gaps = np.diff(self._whole, prepend=0)
        lengths = np.frexp(gaps)[1]
        fixed = max(self.subject.index.collection_size, self._whole[-1]).bit_length()
        sizes = [
            (_("32-bit integers"), 32 * len(gaps)),
            (_("{n}-bit integers", n=fixed), fixed * len(gaps)),
            (_("variable-byte"), 8 * int(((lengths + 6) // 7).sum())),
            (_("gamma"), int((2 * lengths - 1).sum())),
        ]
        sentence = _(
            "The whole list of {term}, in each code. Gamma is shortest when gaps are small, "
            "as a common term's are; whole bytes are faster to read.",
            term=self.term.label,
        )
        return Frame(sentence, [amounts(_("bits"), sizes)])
