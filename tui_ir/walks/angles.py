"""Documents and a query as vectors in the plane of two terms: angle against distance."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from tui_ir.engine.arrays import Array, union
from tui_ir.engine.models.tfidf import smart_weight
from tui_ir.engine.scoring.formula import tf
from tui_ir.engine.scoring.weights import Statistics, per_document
from tui_ir.i18n import _
from tui_ir.render.palette import KEY, RULE, Ink, ink
from tui_ir.render.plot import Axis, Series, plot
from tui_ir.render.table import Column, decimal, table
from tui_ir.render.text import Line
from tui_ir.walks.layout import GAP, beside
from tui_ir.walks.subject import Unsuited
from tui_ir.walks.walk import Step, Walk

_LETTERS = "ABCDE"
_WEIGHT = smart_weight("ntn", "e", tf, "|d|")
_NORM = smart_weight("ntc", "e", tf, "|d|").aggregates["|d|"]


class Arrow(NamedTuple):
    name: str
    tip: Array
    ink: Ink
    document: int | None = None

    @property
    def length(self) -> float:
        return float(np.hypot(*self.tip))

    def cosine(self, other: "Arrow") -> float:
        return min(float(self.tip @ other.tip) / (self.length * other.length), 1.0)

    def angle(self, other: "Arrow") -> float:
        return float(np.degrees(np.arccos(self.cosine(other))))

    def distance(self, other: "Arrow") -> float:
        return float(np.hypot(*(self.tip - other.tip)))


def _hidden_by(arrow: Arrow, arrows: list[Arrow]) -> str:
    """Arrows that end at one point show only the last one's letter."""
    last = [other for other in arrows if np.allclose(other.tip, arrow.tip)][-1]
    return "" if last is arrow else f" ={last.ink.marker}"


class Angles(Walk):
    """The answer maps the documents shown to their tf·idf cosine with the two `terms`."""

    TITLE = _("Angle against distance")
    SUMMARY = _("Two terms as axes: why documents are compared by the cosine.")

    def run(self) -> Iterator[Step]:
        self.terms = self.subject.terms(2)
        scope, df = self.subject.scope, np.array([term.df for term in self.terms])
        idf = _WEIGHT.evaluate(Statistics(_WEIGHT, scope, None, tf=np.ones(2), df=df))
        if not idf.all():
            raise Unsuited(_("A term that is in every document weighs 0. Choose two others."))
        self._query = query = Arrow("", idf, Ink(KEY, "", "q"))
        arrows = self._documents(idf)
        sentence = _(
            "Each term is an axis, measured in tf·idf. The query q has {a} and {b} once each.",
            a=self.terms[0].label,
            b=self.terms[1].label,
        )
        self._top = max(float(arrow.tip.max()) for arrow in [query, *arrows])
        yield Step(sentence, partial(self._picture, [], "weights"))
        yield Step(
            _("A document is a vector too: the more it uses a term, the further along that axis."),
            partial(self._picture, arrows, "weights"),
        )
        nearest = min(arrows, key=query.distance)
        sentence = _(
            "One way to rank is by the distance between the tips. The nearest is {name}.",
            name=nearest.ink.marker,
        )
        yield Step(sentence, partial(self._picture, arrows, "distance"))

        best = min(arrows, key=lambda arrow: (round(query.angle(arrow), 3), arrow.length))
        twice = Arrow(f"2×{best.ink.marker}", 2 * best.tip, best.ink._replace(marker="Z"))
        sentence = _(
            "Z is {name} pasted twice. It says nothing new, yet its distance goes from "
            "{before:.2f} to {after:.2f}: distance confuses length with subject.",
            name=best.ink.marker,
            before=query.distance(best),
            after=query.distance(twice),
        )
        yield Step(sentence, partial(self._picture, [*arrows, twice], "distance"))
        sentence = _(
            "The angle ignores length: {name} and Z are both at {angle:.0f}° from q. "
            "Its cosine is 1 for the same direction and 0 for a right angle.",
            name=best.ink.marker,
            angle=query.angle(best),
        )
        yield Step(sentence, partial(self._picture, [*arrows, twice], "angle"))
        yield Step(
            _(
                "Divide each vector by its length and all end on one circle. "
                "Now distance and angle give the same order."
            ),
            partial(self._picture, [twice, *arrows], "unit"),
        )
        self._norms = per_document(_NORM, scope)
        self.answer = {arrow.document: self._score(arrow) for arrow in arrows}
        yield Step(
            _(
                "A real document has an axis for each of its terms. They lengthen it, and "
                "dividing by the whole length |d| gives the tf·idf cosine that ranks."
            ),
            partial(self._picture, arrows, "score"),
        )

    def _documents(self, idf: Array) -> list[Arrow]:
        """One document for each of a few different pairs of counts."""
        documents = union([term.documents for term in self.terms])
        counts = np.zeros((len(documents), 2))
        for axis, term in enumerate(self.terms):
            counts[documents.searchsorted(term.documents), axis] = term.tf
        _pairs, rows = np.unique(counts[:, 0] + 1j * counts[:, 1], return_index=True)
        # Those with both terms lie off the axes, but one on each axis is kept for contrast.
        ordered = sorted(rows.tolist(), key=lambda row: counts[row].sum())
        on_axis = [[row for row in ordered if not counts[row, axis]][:1] for axis in (0, 1)]
        ordered.sort(key=lambda row: not counts[row].all())
        chosen = sorted([*dict.fromkeys(on_axis[0] + on_axis[1] + ordered)][: len(_LETTERS)])
        if len(chosen) < len(documents):
            shown, total = len(chosen), len(documents)
            self.notes.append(_("Showing {n} of {total:,} documents.", n=shown, total=total))
        return [
            Arrow(
                self.subject.name(int(documents[row])),
                counts[row] * idf,
                ink(n + 2)._replace(marker=_LETTERS[n]),
                int(documents[row]),
            )
            for n, row in enumerate(chosen)
        ]

    def _score(self, arrow: Arrow) -> float:
        product = float(arrow.tip @ self._query.tip)
        return product / (self._query.length * float(self._norms[arrow.document]) or 1)

    def _picture(self, arrows: list[Arrow], view: str, width: int, height: int) -> list[Line]:
        arrows = [*arrows, self._query]
        top = max(self._top, *(float(arrow.tip.max()) for arrow in arrows))
        series = []
        if view == "unit":
            arrows, top = [arrow._replace(tip=arrow.tip / arrow.length) for arrow in arrows], 1.0
            turn = np.linspace(0, np.pi / 2, 24)
            series.append(Series("", np.cos(turn), np.sin(turn), Ink(RULE, "", ""), marked=False))
        for arrow in arrows:
            x, y = np.outer(arrow.tip, [0, 1])
            series.append(Series("", x, y, arrow.ink, marked=False))
            series.append(Series("", x[1:], y[1:], arrow.ink, joined=False))
        # A character is twice as tall as it is wide, and angles are true only on a square.
        rows = min(height - 3, (width // 2 - 4) // 2)
        across, up = (Axis(term.label, 0, top) for term in self.terms)
        plane = plot(series, across, up, 2 * rows + 3, rows + 3)
        return beside(plane, self._table(arrows, view, width - 2 * rows - 3 - GAP))

    def _table(self, arrows: list[Arrow], view: str, width: int) -> list[Line]:
        *documents, query = arrows
        measures: dict[str, Callable[[Arrow], str]] = {
            _("distance"): lambda arrow: decimal(query.distance(arrow), 2),
            _("angle"): lambda arrow: f"{query.angle(arrow):.0f}°",
            "cos": lambda arrow: decimal(query.cosine(arrow)),
        }
        if view == "score":
            measures = {
                "cos": measures["cos"],
                "|d|": lambda arrow: decimal(float(self._norms[arrow.document]), 2),
                _("score"): lambda arrow: decimal(self._score(arrow)),
            }
        shown = list(measures.items())[: {"weights": 0, "distance": 1}.get(view)]
        rows: list[list[Line | str]] = [
            [
                arrow.ink.series(arrow.name + _hidden_by(arrow, arrows)),
                *(decimal(weight, 2) for weight in arrow.tip.tolist()),
                *("" if arrow is query else measure(arrow) for _title, measure in shown),
            ]
            for arrow in [query, *sorted(documents, key=lambda arrow: arrow.ink.marker)]
        ]
        columns = [Column("", text=True), *(Column(t.label[:8], optional=1) for t in self.terms)]
        return table(columns + [Column(title) for title, _measure in shown], rows, width)
