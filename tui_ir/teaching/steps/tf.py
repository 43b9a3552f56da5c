"""What one more occurrence of a term is worth, under three weightings."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tui_ir.engine import System
from tui_ir.engine.models import document_weight
from tui_ir.engine.scoring import TermStatistics
from tui_ir.i18n import N_, _
from tui_ir.render.chart import Axis, Chart, Series
from tui_ir.render.numbers import decimal, decimals, exact
from tui_ir.render.palette import ink
from tui_ir.render.table import Bar, Column, Table
from tui_ir.render.text import Line, beside, width_of
from tui_ir.teaching.steps.layout import GAP, WIDEST
from tui_ir.teaching.steps.subject import SOME_POSTINGS
from tui_ir.teaching.steps.walk import Frame, Walk

_COUNTS = np.arange(21.0)
_TABULATED = (1, 2, 3, 5, 10, 20)
_MOST_DOCUMENTS = 8


class TermFrequency(Walk):
    """A walk along three curves of tf. Its answer is `term`'s BM25 weight in some documents."""

    TITLE = N_("Raw, logarithmic and BM25 tf")
    SUMMARY = N_("Twenty occurrences are not worth twenty times one.")

    def run(self) -> Iterator[Frame]:
        stated = self.subject.searcher.system
        usual = stated if stated.name == "bm25" else System("bm25")
        tenths = round(10 * float(usual.value("k1")))
        k1 = self.adjustable(tenths, 0, 100, lambda n: f"k1 = {exact(n / 10)}") / 10
        formula = usual.set("k1", k1).formula
        assert formula and formula.document
        self._weight = formula.document
        self._saturation = next(f for f in self._weight.factors if f.name == "sat")

        logarithm = document_weight("lnn").evaluate({"tf": _COUNTS}) * (_COUNTS > 0)
        raw = Series(_("raw"), _COUNTS, _COUNTS, ink(1))
        log = Series("1+ln", _COUNTS, logarithm, ink(2))
        bm25 = self._curve("BM25", 1, 3)
        yield _curves(
            _("Raw tf is a straight line: the twentieth occurrence adds as much as the first."),
            [raw],
            20,
        )
        yield _curves(
            _("With 1 + ln tf each occurrence adds less than the last, but there is no limit."),
            [raw, log],
            20,
        )
        sentence = _(
            "BM25's tf·(k1 + 1)/(tf + k1) saturates: it never passes k1 + 1 = {limit:g}. "
            "With k1 = 0 only presence counts; a large k1 nears raw tf.",
            limit=k1 + 1,
        )
        yield _curves(sentence, [raw, log, bm25], max(5, k1 + 1))
        lengths = [self._curve("½×", 0.5, 4), self._curve("1×", 1, 3), self._curve("3×", 3, 5)]
        sentence = _(
            "BM25 also weighs length (b = {b:g}). In a document of half the mean length the "
            "curve rises sooner; in one three times as long, later.",
            b=float(usual.value("b")),
        )
        yield _curves(sentence, lengths, k1 + 1)
        yield self._in_corpus()

    def _curve(self, label: str, length: float, number: int) -> Series:
        values = self._saturation.evaluate({"tf": _COUNTS[1:], "length": length, "mean": 1.0})
        return Series(label, _COUNTS, np.append([0], values), ink(number))

    def _in_corpus(self) -> Frame:
        (self.term,) = (term,) = self.subject.terms(1)
        by_count = np.argsort(-term.tf.astype(np.float64), kind="stable")
        # The postings shown are spaced by powers, since most of a long list has a tf of 1.
        spaced = np.geomspace(1, term.df, _MOST_DOCUMENTS).round().astype(int) - 1
        entries = by_count[np.unique(spaced)] if term.df > _MOST_DOCUMENTS else by_count
        self.subject.note_window(SOME_POSTINGS, len(entries), term.df)
        documents, counts = term.docs[entries], term.tf[entries].astype(np.float64)
        statistics = TermStatistics(term, documents, counts)
        saturation, weights = (
            self._saturation.evaluate(statistics),
            self._weight.evaluate(statistics),
        )
        self.answer = dict(zip(documents.tolist(), weights.tolist(), strict=True))
        names = [self.subject.name(document) for document in documents.tolist()]
        style = self.subject.ink(term.label).style

        columns = [Column(_("document")), Column("tf", format=exact)]
        columns += [Column(_("length"), format=exact), Column("BM25 tf", format=decimal)]
        columns += [Column("× idf", format=decimal), Column.of_bars(WIDEST, least=4)]
        bars = [Bar(weight, weights.max(), style) for weight in weights]
        rows = zip(names, counts, statistics["length"], saturation, weights, bars, strict=True)
        sentence = _(
            "The same curve on the documents of {term}, where the mean length is {mean:.1f}. "
            "Times idf, it is the term's BM25 score.",
            term=term.label,
            mean=term.scope.mean_length,
        )
        return Frame(sentence, [Table(columns, list(rows))])


def _curves(sentence: str, series: list[Series], top: float) -> Frame:
    """The curves up to the weight `top`, beside some of their values."""
    columns = [Column("tf"), *(Column(one.label, format=decimals(2)) for one in series)]
    table = Table(columns, [[n, *(one.y[n] for one in series)] for n in _TABULATED])
    # A curve stops where it leaves the plot, or it would seem to level off there.
    inside = [replace(one, x=one.x[one.y <= top], y=one.y[one.y <= top]) for one in series]
    chart = Chart(inside, Axis("tf", 0, 20), Axis(_("weight"), 0, top))

    def layout(width: int, height: int) -> list[Line]:
        values = table.lines(width // 2)
        return beside(chart.lines(width - width_of(values[0]) - GAP, height), values)

    return Frame(sentence, [chart, table], layout)
