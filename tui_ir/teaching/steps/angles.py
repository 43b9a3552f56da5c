"""Documents and a query as vectors in the plane of two terms: angle against distance."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from tui_ir.engine.arrays import Array, union
from tui_ir.engine.models import document_weight
from tui_ir.engine.scoring import per_document
from tui_ir.i18n import N_, _
from tui_ir.render.numbers import decimal, whole
from tui_ir.render.palette import CHOSEN, FAINT, KEY, Ink, ink
from tui_ir.render.table import Cell, Column, Entry, Table
from tui_ir.render.text import Line, beside, clip, span, width_of
from tui_ir.teaching.steps.layout import GAP
from tui_ir.teaching.steps.plane import Plane, scale_for
from tui_ir.teaching.steps.subject import SOME_DOCUMENTS, Unsuited
from tui_ir.teaching.steps.walk import Frame, Walk

# No document is orange, which is the query's colour.
_INKS = [ink(n)._replace(marker=name) for name, n in zip("ABCDE", (2, 4, 0, 6, 5), strict=True)]
_DOUBLE = ink(3)._replace(marker="Z")
_LEAST_DOTS, _LEAST_DEGREES = 6, 10
_WEIGHT = document_weight("ntn")
_NORM = document_weight("ntc").aggregates["|d|"]


class Arrow(NamedTuple):
    """A document or the query as a vector in the plane."""

    name: str
    tip: Array
    ink: Ink
    document: int | None = None

    @property
    def length(self) -> float:
        return float(np.hypot(*self.tip))

    @property
    def direction(self) -> float:
        return float(np.arctan2(self.tip[1], self.tip[0]))

    def cosine(self, other: "Arrow") -> float:
        return min(float(self.tip @ other.tip) / (self.length * other.length), 1.0)

    def angle(self, other: "Arrow") -> float:
        return float(np.degrees(np.arccos(self.cosine(other))))

    def distance(self, other: "Arrow") -> float:
        return float(np.hypot(*(self.tip - other.tip)))


def _degrees(angle: float) -> str:
    return f"{whole(angle)}°"


def _draw(plane: Plane, arrows: list[Arrow]) -> None:
    # The longest arrows are drawn first, so that none covers a shorter one.
    for arrow in sorted(arrows, key=lambda arrow: round(arrow.length, 6))[::-1]:
        plane.ray(arrow.tip, arrow.ink.style)
    for arrow in arrows:
        same = [other for other in arrows if np.allclose(other.tip, arrow.tip)]
        if same[0] is arrow:
            names = "=".join(other.ink.marker for other in same)
            plane.write(arrow.tip, f" {names} ", arrow.ink.style + CHOSEN)


def _draw_angle(plane: Plane, query: Arrow, arrow: Arrow) -> None:
    radius = min(query.length, arrow.length)
    middle = (query.direction + arrow.direction) / 2
    plane.sector(radius, (query.direction, arrow.direction), span("░", FAINT))
    place = 1.3 * radius * np.array([np.cos(middle), np.sin(middle)])
    plane.write(place, _degrees(query.angle(arrow)), CHOSEN, shift=-1)


class Angles(Walk):
    """A walk in the plane of two `terms`. Its answer is each shown document's tf·idf cosine."""

    TITLE = N_("Angle against distance")
    SUMMARY = N_("Two terms as axes: why documents are compared by the cosine.")

    def run(self) -> Iterator[Frame]:
        self.terms = self.subject.terms(2)
        scope, df = self.subject.scope, np.array([term.collection_df for term in self.terms])
        idf = _WEIGHT.evaluate({"tf": np.ones(2), "df": df, "N": scope.index.collection_size})
        if not idf.all():
            raise Unsuited(_("A term that is in every document weighs 0. Choose two others."))
        asked = {entry.term.label: entry.count * entry.boost for entry in self.subject.query.terms}
        counts = [asked.get(term.label, 1) for term in self.terms]
        if sum(bool(term.collection_df) for term in self.subject.asked) > len(self.terms):
            self.notes.append(_("A plane has two axes, so the query is cut to two terms."))
        self._query = query = Arrow("", idf * counts, Ink(KEY, "", "q"))
        arrows = self._documents(idf)
        sentence = _(
            "Each term is an axis, measured in tf·idf. The query q has {a} ×{m:g} and {b} ×{n:g}.",
            m=counts[0],
            n=counts[1],
            a=self.terms[0].label,
            b=self.terms[1].label,
        )
        self._all = [query, *arrows]
        yield self._frame(sentence, [], "weights")
        yield self._frame(
            _("A document is a vector too: the more it uses a term, the further along that axis."),
            arrows,
            "weights",
        )
        nearest = min(arrows, key=query.distance)
        sentence = _(
            "One way to rank is by the distance between the tips. The nearest is {name}.",
            name=nearest.ink.marker,
        )
        yield self._frame(sentence, arrows, "distance")

        # The example is the document nearest in direction whose angle is wide enough to see.
        visible = [arrow for arrow in arrows if query.angle(arrow) >= _LEAST_DEGREES] or arrows
        best = min(visible, key=lambda arrow: (round(query.angle(arrow), 3), arrow.length))
        twice = Arrow(f"2×{best.ink.marker}", 2 * best.tip, _DOUBLE)
        sentence = _(
            "Z is {name} pasted twice. It says nothing new, yet its distance goes from "
            "{before:.3f} to {after:.3f}: distance confuses length with subject.",
            name=best.ink.marker,
            before=query.distance(best),
            after=query.distance(twice),
        )
        yield self._frame(sentence, [best, twice], "distance")
        sentence = _(
            "The angle ignores length: {name} and Z are both at {angle:.0f}° from q. "
            "Its cosine is 1 for the same direction and 0 for a right angle.",
            name=best.ink.marker,
            angle=query.angle(best),
        )
        yield self._frame(sentence, [best, twice], "angle")
        yield self._frame(
            _(
                "Divide each vector by its length and all end on one circle. "
                "Now distance and angle give the same order."
            ),
            [*arrows, twice],
            "unit",
        )
        self._norms = per_document(_NORM, scope)
        self.answer = {arrow.document: self._score(arrow) for arrow in arrows}
        yield self._frame(
            _(
                "A real document has an axis for each of its terms. They lengthen it, and "
                "dividing by the whole length |d| gives the tf·idf cosine that ranks."
            ),
            arrows,
            "score",
        )

    def _documents(self, idf: Array) -> list[Arrow]:
        """One document for each of a few different pairs of counts."""
        documents = union([term.docs for term in self.terms])
        counts = np.zeros((len(documents), 2))
        for axis, term in enumerate(self.terms):
            counts[documents.searchsorted(term.docs), axis] = term.tf
        _pairs, rows = np.unique(counts[:, 0] + 1j * counts[:, 1], return_index=True)
        # Documents with both terms are preferred, but one on each axis is kept for contrast.
        ordered = sorted(rows.tolist(), key=lambda row: counts[row].sum())
        on_axis = [[row for row in ordered if not counts[row, axis]][:1] for axis in (0, 1)]
        ordered.sort(key=lambda row: not counts[row].all())
        chosen = sorted([*dict.fromkeys(on_axis[0] + on_axis[1] + ordered)][: len(_INKS)])
        self.subject.note_window(SOME_DOCUMENTS, len(chosen), len(documents))
        return [
            Arrow(
                self.subject.name(int(documents[row])),
                counts[row] * idf,
                _INKS[n],
                int(documents[row]),
            )
            for n, row in enumerate(chosen)
        ]

    def _score(self, arrow: Arrow) -> float:
        product = float(arrow.tip @ self._query.tip)
        return product / (self._query.length * float(self._norms[arrow.document]) or 1)

    def _frame(self, sentence: str, documents: list[Arrow], view: str) -> Frame:
        arrows = [self._query, *documents]
        if view == "unit":
            arrows = [arrow._replace(tip=arrow.tip / arrow.length) for arrow in arrows]
        return Frame(sentence, [self._table(arrows, view)], partial(self._picture, arrows, view))

    def _picture(self, arrows: list[Arrow], view: str, width: int, height: int) -> list[Line]:
        documents = arrows[1:]
        # The first steps leave room for what is to come, so that the picture holds still.
        coming = (self._all, "distance") if view == "weights" else (arrows, view)
        extent = np.max([arrow.tip for arrow in coming[0]], axis=0)
        extent = np.ones(2) if view == "unit" else extent
        widest = self._table(*coming).lines(width)
        aside = scale_for(extent, width - width_of(widest[0]) - GAP, height)
        above = scale_for(extent, width, height - len(widest))
        figures = self._table(arrows, view).lines(width)
        if max(aside, above) * extent.max() < _LEAST_DOTS:
            return figures

        plane = Plane(extent, max(aside, above))
        _draw(plane, arrows)
        if view == "unit":
            plane.circle(1, span("·", FAINT))
        elif view == "angle":
            _draw_angle(plane, self._query, documents[-1])
        elif view == "distance":
            for arrow in documents:
                plane.dotted(self._query.tip, arrow.tip, arrow.ink.style)
        drawing = plane.lines(*(term.label for term in self.terms))
        return beside(drawing, figures) if aside >= above else drawing + figures

    def _table(self, arrows: list[Arrow], view: str) -> Table:
        """Each arrow's tip, and the measures that the `view` is about. The first is the query."""
        query, number = arrows[0], partial(Column, format=decimal)
        distance = number(_("distance")), query.distance
        angle = Column(_("angle"), format=_degrees), query.angle
        cosine = number("cos"), query.cosine
        length = number("|d|"), lambda arrow: float(self._norms[arrow.document])
        views: dict[str, list[tuple[Column, Callable[[Arrow], float]]]] = {
            "weights": [],
            "distance": [distance],
            "unit": [distance, angle],
            "angle": [distance, angle, cosine],
            "score": [cosine, length, (number(_("score")), self._score)],
        }
        rows: list[list[Entry]] = []
        for arrow in arrows:
            name = "" if arrow.name == arrow.ink.marker else arrow.name
            drawn = clip(arrow.ink.series(name), 10)
            rows.append([Cell(f"{arrow.ink.marker} {name}".strip(), drawn=drawn), *arrow.tip])
            for column, measure in views[view]:
                of_query: Entry = query.length if column is length[0] else ""
                rows[-1].append(of_query if arrow is query else measure(arrow))
        columns = [Column(_("document"), text=True, heading="")]
        columns += [number(term.label, heading=term.label[:8]) for term in self.terms]
        return Table([*columns, *(column for column, _measure in views[view])], rows)
