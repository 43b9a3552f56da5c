"""Two power laws of text: Zipf's, of frequency by rank, and Heaps', of vocabulary by length."""

from collections.abc import Iterator

import numpy as np

from tui_ir.engine.analysis import words_of
from tui_ir.engine.arrays import Array
from tui_ir.i18n import N_, _
from tui_ir.render.chart import Axis, Chart, Series
from tui_ir.render.palette import FAINT, Ink, ink
from tui_ir.render.table import Bar, Column, Entry, Table
from tui_ir.teaching.steps.layout import WIDEST
from tui_ir.teaching.steps.walk import Frame, Walk

_POINTS, _COMMONEST = 300, 40
_LAW = Ink(FAINT, "", "·")


def _spaced(count: int) -> Array:
    """Some of 0 … count − 1, evenly on a logarithmic axis, so that a tail does not rule a fit."""
    return np.unique(np.geomspace(1, count, _POINTS).round().astype(int)) - 1


def power_law(x: Array, y: Array) -> tuple[float, float]:
    """The k and b of y = k·xᵇ, by least squares on the logarithms."""
    if x[0] == x[-1]:
        return float(y[0]), 0.0
    slope, intercept = np.polyfit(np.log10(x), np.log10(y), 1)
    return float(10**intercept), float(slope)


def _logarithmic(label: str, x: Array, y: Array, look: Ink, is_data: bool = False) -> Series:
    return Series(label, np.log10(x), np.log10(y), look, marked=is_data)


class Zipf(Walk):
    """A walk that fits Zipf's law. Its answer is every word's count, the highest first."""

    TITLE = N_("Zipf's law")
    SUMMARY = N_("A few words are very common, and most are very rare.")

    def run(self) -> Iterator[Frame]:
        self._words = words = self.subject.words()
        self._order = np.argsort(-words.cf, kind="stable")
        self.answer = counts = words.cf[self._order]
        shown = _spaced(len(counts))
        ranks, heights = shown + 1, counts[shown]
        sentence = _(
            "Rank the words by their count, stop words and all. "
            "The first ten of {words:,} make up {share:.0%} of the text.",
            words=len(counts),
            share=counts[:10].sum() / counts.sum(),
        )
        yield Frame(sentence, [self._commonest(counts)])
        sentence = _(
            "Count against rank hugs both axes: a short head and a long tail. "
            "{share:.0%} of the words occur just once.",
            share=np.mean(counts == 1),
        )
        curve = Series(_("words"), ranks, heights, ink(0), marked=False)
        axes = Axis(_("rank"), 0, len(counts)), Axis(_("count"), 0, counts[0])
        yield Frame(sentence, [Chart([curve], *axes)])

        curve = _logarithmic(_("words"), ranks, heights, ink(0), is_data=True)
        across = Axis(_("log₁₀ rank"), 0, np.log10(len(counts)))
        up = Axis(_("log₁₀ count"), 0, np.log10(counts[0]))
        ideal = ranks[ranks <= counts[0]]
        yield Frame(
            _(
                "Zipf's law says that the count falls as 1/rank. "
                "On logarithmic axes, that is a straight line of slope −1."
            ),
            [Chart([curve, _logarithmic("1/r", ideal, counts[0] / ideal, _LAW)], across, up)],
        )
        k, slope = power_law(ranks, heights)
        fitted = k * ranks.astype(float) ** slope
        inside = (fitted >= 1) & (fitted <= counts[0])
        line = _logarithmic(_("fit"), ranks[inside], fitted[inside], _LAW)
        sentence = _(
            "The line that fits this corpus has slope {slope:.2f}. The head is why there are "
            "stop lists, and the tail is why most posting lists are short.",
            slope=slope,
        )
        yield Frame(sentence, [Chart([curve, line], across, up)])
        if marks := self._query_words(counts):
            yield Frame(
                _("The query's words on the curve. The further right, the rarer and more telling."),
                [Chart([_logarithmic("", ranks, heights, _LAW), *marks], across, up)],
            )

    def _query_words(self, counts: Array) -> list[Series]:
        subject, marks = self.subject, []
        typed = subject.searcher.analyzer.fold(words_of(subject.query.text))
        for word in list(dict.fromkeys(typed))[:6]:
            row = self._words.terms.find(word)
            if row is not None and word.upper() not in ("AND", "OR", "NOT"):
                rank = (self._order == row).nonzero()[0]
                look = subject.ink(next(iter(subject.scope.terms_of(word)[0]), word))
                x, y = np.log10(rank + 1), np.log10(counts[rank])
                marks.append(Series(word, x, y, look, joined=False))
        return marks

    def _commonest(self, counts: Array) -> Table:
        rows: list[list[Entry]] = []
        for rank, row in enumerate(self._order[:_COMMONEST].tolist(), 1):
            count = int(counts[rank - 1])
            bar = Bar(count, counts[0], ink(0).style)
            rows.append([rank, self._words.terms[row], count, rank * count, bar])
        columns = [Column(_("rank")), Column(_("word"), text=True), Column(_("count"))]
        return Table([*columns, Column(_("rank × count")), Column.of_bars(WIDEST, least=4)], rows)


class Heaps(Walk):
    """A walk that fits Heaps' law. Its answer is the numbers of tokens and of different words."""

    TITLE = N_("Heaps' law")
    SUMMARY = N_("The vocabulary never stops growing, but it grows ever more slowly.")

    def run(self) -> Iterator[Frame]:
        self.subject.require_texts()
        words, size = self.subject.words(), self.subject.index.size
        first_seen = words.docs[words.offsets[:-1]]
        vocabulary = np.bincount(first_seen, minlength=size).cumsum()
        tokens = words.lengths.cumsum()
        self.answer = total, distinct = int(tokens[-1]), int(vocabulary[-1])
        axes = Axis(_("tokens"), 0, total), Axis(_("different words"), 0, distinct)

        before = 0
        for read in sorted({-(-size * quarter // 4) for quarter in range(1, 5)}):
            shown = np.unique(np.linspace(0, read - 1, _POINTS).astype(int))
            x, y = np.append([0], tokens[shown]), np.append([0], vocabulary[shown])
            sentence = _(
                "Read up to document {read:,} of {size:,}. Tokens: {tokens:,.0f}; different "
                "words: {words:,}; new in this stretch: {new:,}.",
                read=read,
                size=size,
                tokens=x[-1],
                words=y[-1],
                new=y[-1] - before,
            )
            curve = Series(_("words"), x, y, ink(0), marked=False)
            yield Frame(sentence, [Chart([curve], *axes, cursor=(x[-1], y[-1]))])
            before = y[-1]

        shown = _spaced(size)
        shown = shown[tokens[shown] > 0]
        x, y = tokens[shown], vocabulary[shown]
        k, b = power_law(x, y)
        series = [
            _logarithmic(_("words"), x, y, ink(0), is_data=True),
            _logarithmic(_("fit"), x, k * x**b, _LAW),
        ]
        across = Axis(_("log₁₀ tokens"), np.log10(x[0]), np.log10(total))
        up = Axis(_("log₁₀ words"), np.log10(y[0]), np.log10(max(distinct, k * total**b)))
        sentence = _(
            "Heaps' law says that T tokens have M = k·T^b words: a straight line on "
            "logarithmic axes. Here k = {k:.1f} and b = {b:.2f}.",
            k=k,
            b=b,
        )
        yield Frame(sentence, [Chart(series, across, up)])
        further = np.linspace(total, 4 * total, 40)
        forecast = Series(
            _("forecast"), further, distinct * (further / total) ** b, _LAW, True, False
        )
        sentence = _(
            "At that rate, four times the text would have {times:.1f} times the words. "
            "The dictionary grows more slowly than the corpus, but never stops.",
            times=4**b,
        )
        axes = Axis(_("tokens"), 0, 4 * total), Axis(_("different words"), 0, distinct * 4**b)
        yield Frame(sentence, [Chart([curve, forecast], *axes, cursor=(total, distinct))])
