"""One topic's results against its judgments: as two sets, and as a curve."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from tui_ir.evaluation import curves
from tui_ir.evaluation.answering import answer
from tui_ir.evaluation.outcome import Outcome, QrelArrays
from tui_ir.i18n import N_, _
from tui_ir.render.chart import SHORT_CURVE, Axis, Chart, Series
from tui_ir.render.numbers import decimal, decimals, whole
from tui_ir.render.palette import FAINT, GOOD, KEY, Ink, ink
from tui_ir.render.table import Bar, Cell, Column, Entry, Table
from tui_ir.render.text import span
from tui_ir.render.venn import Circle, Venn
from tui_ir.teaching.steps.layout import captioned
from tui_ir.teaching.steps.subject import Unsuited
from tui_ir.teaching.steps.walk import Frame, Walk

_USUAL_DEPTH = 10


class JudgedWalk(Walk):
    """A walk on the judged topic that has the query as its text or its id."""

    NEEDS_QRELS = True

    def cut_ranking(self) -> tuple[list[str], list[str], Outcome]:
        """The ids down to the knob's rank, the relevant ids, and the outcome of that ranking."""
        if not (experiment := self.experiment):
            raise Unsuited(_("This step-through needs a judged topic. Grade some results first."))
        wanted, qrels = " ".join(self.query.split()), experiment.qrels
        topic = next((t for t in experiment.topics if wanted in (t.query, t.id)), None)
        self.notes.clear()
        if not topic:
            topic = experiment.topics[0]
            note = _("The query is no judged topic, so this is “{query}”.", query=topic.query)
            self.notes.append(note)
        ranking = answer(self.subject.searcher, topic)
        grades, deepest = qrels.by_topic[topic.id], max(len(ranking), 1)
        depth = self.adjustable(_USUAL_DEPTH, 1, deepest, lambda k: f"k = {k}")
        ids = list(map(self.subject.index.id_of, ranking.docs[:depth].tolist()))
        own = QrelArrays({topic.id: grades}, qrels.relevant_from, qrels.size)
        relevant = [id for id, grade in grades.items() if grade >= qrels.relevant_from]
        return ids, relevant, Outcome.of_lists(own, {topic.id: ids})


class Retrieved(JudgedWalk):
    """A walk over two overlapping sets. Its answer is precision, recall and F1."""

    TITLE = N_("Retrieved and relevant")
    SUMMARY = N_("Two sets that overlap, and precision and recall as shares of each.")

    def run(self) -> Iterator[Frame]:
        ids, relevant, outcome = self.cut_ranking()
        # A relevant document that the corpus lacks is missed too, so the sets are made of ids.
        named, index = list(dict.fromkeys(ids + relevant)), self.subject.index
        size = index.size + sum(index.find(id) is None for id in relevant)
        circles = [
            Circle(_("retrieved set"), np.arange(len(ids)), ink(0).style),
            Circle(_("relevant set"), np.flatnonzero(np.isin(named, relevant)), ink(2).style),
        ]
        cut = curves.cut(outcome, len(ids), size)
        self.answer = cut.precision, cut.recall, cut.f1
        p, r, f1 = (decimal(value, 2) for value in self.answer)

        def frame(sentence: str, caption: str, faint: int | None = None) -> Frame:
            own = [c._replace(style=FAINT) if n == faint else c for n, c in enumerate(circles)]
            venn = Venn(own, size, named.__getitem__)
            picture = partial(venn.lines, venn.inside(0) & venn.inside(1) if caption else None)
            layout = partial(captioned, picture, span(caption, KEY))
            return Frame(sentence, [replace(venn.table(), title=caption)], layout)

        yield frame(_("The system retrieves one set of documents. The user wants another."), "")
        yield frame(
            _("Precision: of the documents retrieved, the share that is relevant."),
            f"{_('precision')} = {whole(cut.hits)}/{whole(cut.rank)} = {p}",
            faint=1,
        )
        yield frame(
            _("Recall: of the relevant documents, the share that is retrieved."),
            f"{_('recall')} = {whole(cut.hits)}/{whole(cut.relevant)} = {r}",
            faint=0,
        )
        yield frame(
            _("F1 is their harmonic mean: it is high only if both are."),
            f"F1 = 2·{p}·{r}/({p} + {r}) = {f1}" if cut.hits else f"F1 = {f1}",
        )


class Sawtooth(JudgedWalk):
    """A walk down one ranking. Its answer is the interpolated precision at eleven recalls."""

    TITLE = N_("The precision–recall curve")
    SUMMARY = N_("The sawtooth of one ranking, and the staircase that interpolation lays over it.")

    def run(self) -> Iterator[Frame]:
        ids, relevant, outcome = self.cut_ranking()
        recall, precision = curves.raw_curve(outcome)
        rows: list[list[Entry]] = [
            [
                rank,
                Cell("✓", GOOD) if id in relevant else Cell("✗", FAINT),
                p,
                Bar(p, 1, ink(0).style),
                r,
                Bar(r, 1, ink(2).style),
            ]
            for rank, (id, p, r) in enumerate(zip(ids, precision, recall, strict=True), 1)
        ]
        columns = [Column(_("rank")), Column(_("relevant"))]
        for name in _("precision"), _("recall"):
            columns += [Column(name, format=decimals(2)), Column.of_bars(18)]
        yield Frame(
            _("Go down the ranking, and take precision and recall after each result."),
            [Table(columns, rows)],
        )

        levels = curves.eleven_point_curve(outcome)
        self.answer = levels.y.tolist()
        # A terminal has few rows for the teeth, so the axis starts just under the lowest point.
        floor = min(int(5 * np.min([*precision, *levels.y])), 3) / 5

        def chart(*series: Series) -> list[Chart]:
            return [Chart(series, Axis(_("recall")), Axis(_("precision"), floor))]

        teeth = curves.raw_curve(outcome, every_rank=len(ids) <= SHORT_CURVE)
        saw = Series(_("after each result"), *teeth, ink(0))
        yield Frame(
            _("A relevant result moves the curve to the right. Any other drops it straight down."),
            chart(saw),
        )
        stairs = Series(
            _("interpolated"), *curves.staircase(outcome), ink(1), marked=False, stepped=True
        )
        yield Frame(
            _("Interpolation takes, at each recall, the best precision from there to the right."),
            chart(replace(saw, ink=Ink(FAINT, "●", "●")), stairs),
        )
        points = Series(_("the 11 points"), *levels, Ink(KEY, "●", "●"), joined=False)
        yield Frame(
            _("Read at the same eleven levels of recall, any topics' curves can be averaged."),
            chart(replace(stairs, ink=Ink(FAINT, "●", "●")), points),
        )
