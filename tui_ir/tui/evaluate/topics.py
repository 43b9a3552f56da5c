"""The judged topics under their mean, each with its gain or loss against the baseline."""

import numpy as np
from textual.binding import Binding

from tui_ir.evaluation.measures import Measure
from tui_ir.i18n import _
from tui_ir.reading.formats.topics import Topic
from tui_ir.render.numbers import decimal, signed
from tui_ir.render.palette import FAINT, STRONG, ink
from tui_ir.render.table import Bar, Cell, Column, Entry, Table
from tui_ir.render.text import Line, span, wrap
from tui_ir.tui.evaluate.view import EvaluationView
from tui_ir.tui.pane import ListPane


class TopicsPane(ListPane):
    TITLE = _("Topics")
    HELP = _("The other panes follow the choice. Δ is the current system less the baseline.")
    BINDINGS = [
        Binding("enter", "open", _("ranking"), tooltip=_("open this topic's ranking")),
        Binding("s", "sort", _("sort"), tooltip=_("sort the topics by gain, or back")),
    ]
    heading_height = 1
    view: EvaluationView | None = None
    obstacle = ""

    def __init__(self) -> None:
        super().__init__()
        self._sorted = False
        self._order: list[int] = []

    def show(self, view: EvaluationView | None) -> None:
        self.view, cursor = view, 0
        self._order = list(range(len(view.topics))) if view else []
        if view and self._sorted:
            key = view.per_topic if view.gains is None else view.gains
            self._order = np.argsort(-key, kind="stable").tolist()
        if view and view.examined:
            cursor = self._order.index(view.topics.index(view.examined)) + 1
        versus = view and view.gains is not None and view.overall[1].name
        self.entitle(
            span(self.TITLE) + span(_(" · Δ from {name}", name=versus) if versus else "", FAINT)
        )
        self.show_items(len(self._order) + 1 if view else 0, cursor)

    def _topic(self, row: int) -> Topic | None:
        return self.view.topics[self._order[row - 1]] if self.view and row else None

    def items(self, visible: range, width: int) -> list[Line]:
        assert self.view
        values, gains = self.view.per_topic, self.view.gains
        measure = Measure.parse(self.view.listed_measure)
        own, of_all = measure.title(), measure.title(len(values))
        mean = _("mean") + f" ({of_all})" * (of_all != own)
        half, rows = min(max((width - 56) // 2, 4), 16), []
        for row in visible:
            topic, chosen = self._topic(row), self._order[row - 1] if row else slice(None)
            value = float(values[chosen].mean())
            cells: list[Entry] = [
                Cell(topic.id if topic else "", FAINT),
                topic.query if topic else Cell(mean, STRONG),
                value,
            ]
            if gains is None:
                cells += ["", Bar(value, 1, ink(0).style)]
            else:
                gain = float(gains[chosen].mean())
                cells += [Cell(gain, FAINT), Bar(gain, abs(gains).max(), diverging=True)]
            rows.append(cells)
        columns = [
            Column(_("id"), text=True, least=4),
            Column(_("query"), text=True, least=12),
            Column(own, format=decimal),
            Column("" if gains is None else "Δ", optional=2, format=signed),
            Column.of_bars(2 * half + 1, least=2 * half + 1),
        ]
        return Table(columns, rows).lines(width)

    def footing(self, width: int, height: int) -> list[Line]:
        """Which topics are missing, as far as there is room."""
        notes = self.view.notes if self.view else []
        lines = [line for note in notes for line in wrap(span(f"! {note}", FAINT), width, 2)]
        room = height // 4
        return lines if len(lines) <= room else [span(_("! N shows the notes"), FAINT)]

    def empty(self) -> list[Line]:
        return self.message(self.obstacle)

    def moved(self) -> None:
        topic = self._topic(self.cursor or 0)
        self.explorer.change(examined=topic and topic.id)

    def action_sort(self) -> None:
        self._sorted = not self._sorted
        self.show(self.view)

    async def action_open(self) -> None:
        if self.view and (topic := self.view.examined):
            await self.explorer.go(
                "search", 1, query=topic.query, topic=topic.id, like=None, document=None
            )
