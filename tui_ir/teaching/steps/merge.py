"""Intersecting two posting lists with two pointers, with or without skip pointers."""

from collections.abc import Iterable, Iterator
from functools import partial
from math import isqrt
from typing import Literal, NamedTuple

import numpy as np
from rich.cells import cell_len

from tui_ir.engine.arrays import Array
from tui_ir.i18n import N_, _
from tui_ir.render.chart import Axis, Chart, Series
from tui_ir.render.palette import FAINT, GOOD, KEY, RULE, STRONG, ink
from tui_ir.render.table import Cell, Column, Entry, Table
from tui_ir.render.text import Line, fit, span, spread
from tui_ir.teaching.steps.layout import around, listed, scrolled
from tui_ir.teaching.steps.walk import Frame, Walk

_WINDOW = 36
NO_SKIPS = (0, 0)


class Move(NamedTuple):
    """One comparison of a merge, and what came of it."""

    at: tuple[int, int]
    """Where the two pointers are."""
    outcome: Literal["match", "advance", "try", "skip", "overshoot"]
    """A list that is behind advances by one entry, unless it has a skip pointer to try."""
    side: int = 0
    """The list that is behind."""


def intersect(lists: list[list[int]], strides: tuple[int, int]) -> Iterator[Move]:
    """Merge two lists. Each has a skip pointer every `stride` entries, or none if that is 0."""
    at, overshot = [0, 0], None
    while at[0] < len(lists[0]) and at[1] < len(lists[1]):
        first, second = lists[0][at[0]], lists[1][at[1]]
        if first == second:
            yield Move((at[0], at[1]), "match")
            at = [at[0] + 1, at[1] + 1]
            continue
        side = int(second < first)
        behind, stride, start = lists[side], strides[side], at[side]
        # A run of skips ends on one that overshoots, and that one is not tried a second time.
        can_skip = _has_skip(start, stride, len(behind)) and (side, *at) != overshot
        yield Move((at[0], at[1]), "try" if can_skip else "advance", side)
        while can_skip and _has_skip(at[side], stride, len(behind)):
            if behind[at[side] + stride] > max(first, second):
                overshot = (side, *at)
                yield Move((at[0], at[1]), "overshoot", side)
                break
            yield Move((at[0], at[1]), "skip", side)
            at[side] += stride
        if at[side] == start:
            at[side] += 1


def comparisons_made(moves: Iterable[Move], strides: tuple[int, int]) -> list[int]:
    """The count before any move and after each. A pair of entries counts only the first time.

    A skip that is taken has already compared the entry that it lands on.
    """
    pairs: set[tuple[int, int]] = set()
    counts = [0]
    for at, outcome, side in moves:
        ahead = strides[side] * (outcome in ("skip", "overshoot"))
        pairs.add((at[0], at[1] + ahead) if side else (at[0] + ahead, at[1]))
        counts.append(len(pairs))
    return counts


def _centred(name: str, width: int) -> str:
    return name.center(width + len(name) - cell_len(name))


def _has_skip(entry: int, stride: int, length: int) -> bool:
    return stride > 0 and entry % stride == 0 and entry + stride < length


class Merge(Walk):
    """A walk along two lists. Its answer is the documents of `window` that have both `terms`."""

    TITLE = N_("Merging two posting lists")
    SUMMARY = N_("An AND with two pointers, one comparison at a time.")

    def run(self) -> Iterator[Frame]:
        self.terms = self.subject.terms(2)
        self.window = self._window([term.docs for term in self.terms])
        bounds = [self.window.start, self.window.stop]
        self.lists = [
            term.docs[slice(*term.docs.searchsorted(bounds))].tolist() for term in self.terms
        ]
        if not all(self.subject.name(doc).isdecimal() for doc in self.lists[0] + self.lists[1]):
            self.notes.append(_("a < b means that a comes first in the corpus."))
        self.strides = self.choose_strides()
        self.comparisons = list(intersect(self.lists, self.strides))
        self._counts = comparisons_made(self.comparisons, self.strides)
        self.answer = self._found(len(self.comparisons))
        self._lists = Table(
            [Column(_("term"), text=True), Column(_("posting list"), text=True)],
            [
                (term.label, " ".join(map(self.subject.name, docs)))
                for term, docs in zip(self.terms, self.lists, strict=True)
            ],
        )
        self._log_rows = [self._log_row(*numbered) for numbered in enumerate(self.comparisons, 1)]
        yield self._frame(self.opening(), 0)
        for done, comparison in enumerate(self.comparisons, 1):
            yield self._frame(self._explain(comparison), done)
        yield from self.closing()

    def choose_strides(self) -> tuple[int, int]:
        return NO_SKIPS

    def opening(self) -> str:
        return _(
            "{a} AND {b}: both lists are in order, so one pass will do. "
            "A pointer starts at the head of each.",
            a=self.terms[0].label,
            b=self.terms[1].label,
        )

    def closing(self) -> Iterator[Frame]:
        sentence = _(
            "A list has run out, so nothing more can match. Comparisons: {n}, which can never "
            "pass {x} + {y}; trying every pair would take {pairs}.",
            n=len(self.comparisons),
            x=len(self.lists[0]),
            y=len(self.lists[1]),
            pairs=len(self.lists[0]) * len(self.lists[1]),
        )
        yield self._frame(sentence, len(self.comparisons), is_running=False)

    def _frame(self, sentence: str, done: int, is_running: bool = True) -> Frame:
        """A file gets the lists with the first step, and the comparisons with each later one."""
        exhibit = self._log(done) if done else self._lists
        layout = partial(self._picture_and_log, done, is_running)
        return Frame(sentence, [exhibit], layout, partial(self._picture, done, is_running))

    def _window(self, lists: list[Array]) -> range:
        """All the documents or, for long lists, a stretch around their first match."""
        size = self.subject.index.size
        if max(map(len, lists)) <= _WINDOW:
            return range(size)
        shared = np.intersect1d(lists[0], lists[1], assume_unique=True)
        centre = shared[0] if len(shared) else min(lists, key=len)[0]
        back = [int(found.searchsorted(centre)) - _WINDOW // 2 for found in lists]
        start = max(int(found[n]) if n > 0 else 0 for found, n in zip(lists, back, strict=True))
        ends = [int(found.searchsorted(start)) + _WINDOW for found in lists]
        stop = min(
            int(found[n]) if n < len(found) else size for found, n in zip(lists, ends, strict=True)
        )
        first, last = self.subject.name(start), self.subject.name(stop - 1)
        self.notes.append(_("Showing documents {first} to {last}.", first=first, last=last))
        return range(start, stop)

    def _found(self, done: int) -> list[int]:
        return [self.lists[0][c.at[0]] for c in self.comparisons[:done] if c.outcome == "match"]

    def _operands(self, comparison: Move) -> tuple[str, str]:
        """The entry of the list that is behind, or its skip's target, and the other list's."""
        at, outcome, side = comparison
        ahead = self.strides[side] * (outcome in ("skip", "overshoot"))
        name = self.subject.name
        return name(self.lists[side][at[side] + ahead]), name(self.lists[1 - side][at[1 - side]])

    def _explain(self, comparison: Move) -> str:
        _at, outcome, side = comparison
        sentence = {
            "match": _("{x} = {y}: this document has both terms. Keep it, and move both pointers."),
            "advance": _("{x} < {y}: {x} cannot be in the other list, so {term} moves on."),
            "try": _("{x} < {y}: {term} must move on, and there is a skip pointer to try."),
            "skip": _("The skip leads to {x} ≤ {y}: take it, and never read what lies between."),
            "overshoot": _("The skip leads to {x} > {y}, which is too far. It is not taken."),
        }[outcome]
        x, y = self._operands(comparison)
        return sentence.format(x=x, y=y, term=self.terms[side].label)

    def _picture(self, done: int, is_running: bool, width: int, height: int) -> list[Line]:
        at = self.comparisons[done - 1].at if done else (0, 0)
        lines: list[Line] = []
        for side in 0, 1:
            lines += self._list(side, at[side], done, is_running, width)
        count = span(_("comparisons: {n}", n=self._counts[done]), STRONG)
        label = span(_("answer") + " → ", FAINT)
        found = [span(self.subject.name(document), GOOD) for document in self._found(done)]
        kept = listed(found, width - len(count[0].text) - len(label[0].text) - 2)
        lines += [[]] * (height > len(lines) + 1)
        lines.append(spread(label + (kept or span("∅", FAINT)), count, width))
        return lines

    def _picture_and_log(self, done: int, is_running: bool, width: int, height: int) -> list[Line]:
        lines = self._picture(done, is_running, width, height)
        if height - len(lines) > 4 and done:
            lines += [[], *scrolled(self._log(done).lines(width), done, height - len(lines) - 1)]
        return lines

    def _list(self, side: int, at: int, done: int, is_running: bool, width: int) -> list[Line]:
        """One list as a row of boxes under its skip pointers. The current entry's box is heavy."""
        entries, stride, name = self.lists[side], self.strides[side], self.subject.name
        label, found = self.terms[side].label, self._found(done)
        style = self.subject.ink(label).style
        margin = min(max(len(term.label) for term in self.terms), 12) + 1
        digits = max(2, *(cell_len(name(doc)) for doc in self.lists[0] + self.lists[1]))
        digits += 2 * (max(map(len, self.lists)) * (digits + 4) <= width - margin - 2)
        leaps = [c.at[side] for c in self.comparisons[:done] if c[1:] == ("skip", side)]
        shown = around(at, len(entries), (width - margin - 2) // (digits + 2))
        rows = [span(" " * (margin + 1)) for _row in range(4)]
        rows[2] = fit(fit(span(label, style), margin - 1), margin)
        rows[2] += span("…" if shown.start else " ", FAINT)
        for n in shown:
            glyphs, look = "┌─┐│└┘", style if n > at and is_running else FAINT
            if n == at and is_running:
                glyphs, look = "┏━┓┃┗┛", style + STRONG
            elif any(start < n < start + stride for start in leaps):
                glyphs, look = " ╌ ╎  ", RULE
            top_left, edge, top_right, wall, low_left, low_right = tuple(glyphs)
            is_found = entries[n] in found
            foot = ("✓" if is_found else edge).center(digits, edge)
            is_taken = bool(stride) and (n - 1) // stride * stride in leaps
            leaves = bool(stride) and n // stride * stride in leaps
            left, right = _arc(n, stride, len(entries), digits + 2)
            rows[0] += span(left, KEY if is_taken else FAINT)
            rows[0] += span(right, KEY if leaves else FAINT)
            rows[1] += span(top_left + edge * digits + top_right, look)
            rows[2] += span(wall, look)
            rows[2] += span(_centred(name(entries[n]), digits), GOOD if is_found else look)
            rows[2] += span(wall, look)
            rows[3] += span(low_left + foot + low_right, look)
        rows[2] += span("…" * (shown.stop < len(entries)), FAINT)
        return rows

    def _log_row(self, done: int, comparison: Move) -> list[Entry]:
        sign, action = {
            "match": ("=", _("match")),
            "advance": ("<", _("move on")),
            "try": ("<", _("move on")),
            "skip": ("≤", _("skip")),
            "overshoot": (">", _("skip too far")),
        }[comparison.outcome]
        moved = self.subject.cell(self.terms[comparison.side].label)
        compared = f" {sign} ".join(self._operands(comparison))
        number: Entry = self._counts[done] if self._counts[done] > self._counts[done - 1] else ""
        return [number, compared, action, Cell("", GOOD, text="✓") if sign == "=" else moved]

    def _log(self, done: int) -> Table:
        columns = [Column("#"), Column(_("comparison"))]
        columns += [Column(title, text=True, heading="") for title in (_("outcome"), _("term"))]
        return Table(columns, self._log_rows[:done])


def _arc(entry: int, stride: int, length: int, cell: int) -> tuple[str, str]:
    """The parts of skip pointers over the two halves of one box."""
    left, right = cell // 2, cell - cell // 2
    arrives = stride > 0 and entry > 0 and _has_skip((entry - 1) // stride * stride, stride, length)
    leaves = stride > 0 and _has_skip(entry // stride * stride, stride, length)
    is_end = stride > 0 and entry % stride == 0
    return (
        ("▾" if is_end else "─").rjust(left, "─") if arrives else " " * left,
        ("╭" if is_end else "─").ljust(right, "─") if leaves else " " * right,
    )


class Skips(Merge):
    """The same merge, with skip pointers on both lists."""

    TITLE = N_("Skip pointers")
    SUMMARY = N_("The same merge, leaping over entries that cannot match.")

    def choose_strides(self) -> tuple[int, int]:
        longest = max(map(len, self.lists))
        usual = max(isqrt(longest), 2)
        stride = self.adjustable(usual, 2, max(longest, 2), lambda n: _("skip distance {n}", n=n))
        return stride, stride

    def opening(self) -> str:
        return _(
            "{a} AND {b}, with a skip pointer every {n} entries. "
            "The usual distance is √L, and the longer list has L = {length}.",
            a=self.terms[0].label,
            b=self.terms[1].label,
            n=self.strides[0],
            length=max(map(len, self.lists)),
        )

    def closing(self) -> Iterator[Frame]:
        plain = len(list(intersect(self.lists, NO_SKIPS)))
        sentence = _(
            "A list has run out. Comparisons: {n} with skips, counting each pair of entries once, "
            "and {plain} without.",
            n=self._counts[-1],
            plain=plain,
        )
        yield self._frame(sentence, len(self.comparisons), is_running=False)
        strides = np.arange(2, max(*map(len, self.lists), 3) + 1)
        both = [(n, n) for n in strides.tolist()]
        costs = np.array([comparisons_made(intersect(self.lists, s), s)[-1] for s in both])
        series = [
            Series(_("with skips"), strides, costs, ink(2)),
            Series(_("without"), strides, np.full(len(strides), plain), ink(3)),
        ]
        across = Axis(_("skip distance"), 2, int(strides[-1]), whole=True)
        up = Axis(_("comparisons"), 0, max(plain, int(costs.max())) + 1, whole=True)
        yield Frame(
            _(
                "Short skips are tried often and save little; long ones are seldom taken. "
                "They pay when one list is much longer than the other."
            ),
            [Chart(series, across, up, cursor=(self.strides[0], self._counts[-1]))],
        )
