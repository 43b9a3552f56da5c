"""The judged topics under their mean, each with its gain or loss against the baseline."""

import numpy as np
from textual.binding import Binding

from tui_ir.evaluation.measures import Measure
from tui_ir.i18n import N_, _
from tui_ir.reading.formats.topics import Topic
from tui_ir.render.numbers import decimal, signed
from tui_ir.render.palette import FAINT, STRONG, ink
from tui_ir.render.table import Bar, Cell, Column, Entry, Table
from tui_ir.render.text import Line, span, wrap
from tui_ir.tui.evaluate.view import EvaluationView
from tui_ir.tui.keys import letter
from tui_ir.tui.pane import TablePane
from tui_ir.tui.requests import Change, Follow

_SHORT_ID = 5


class TopicsPane(TablePane[EvaluationView]):
    """The mean in the first row, then a row for each topic."""

    NAME = N_("Topics")
    HELP = N_("The other panes follow the choice. Δ is the current system less the baseline.")
    BINDINGS = [
        Binding("enter", "open", N_("ranking"), tooltip=N_("open this topic's ranking")),
        letter("r", "sort", N_("sort the topics by gain, or back")),
    ]

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self._is_sorted = False
        self._order: list[int] = []

    def show(self, view: EvaluationView) -> None:
        super().show(view)
        self._order = list(range(len(view.topics)))
        if self._is_sorted:
            key = view.per_topic if view.gains is None else view.gains
            self._order = np.argsort(-key, kind="stable").tolist()
        elif view.diagnoses:
            merits = view.per_topic * view.traced_measure.definition.sign
            self._order = np.argsort(merits, kind="stable").tolist()
        row = self._order.index(view.topics.index(view.examined)) + 1 if view.examined else 0
        self.show_items(len(self._order) + 1, row)

    def title(self) -> Line:
        if self.view.gains is None:
            return super().title()
        return super().title() + span(_(" · Δ from {name}", name=self.view.overall[1].name), FAINT)

    def _topic(self, row: int) -> Topic | None:
        return self.view.topics[self._order[row - 1]] if row else None

    def table(self, rows: range, width: int) -> Table:
        values, gains = self.view.per_topic, self.view.gains
        measure = Measure.parse(self.view.listed_measure)
        own, of_all = measure.title(), measure.title(len(values))
        mean = _("mean") + f" ({of_all})" * (of_all != own)
        # The heading is as wide as any query, so that the columns keep still while they scroll.
        heading = _("query").ljust(max(len(topic.query) for topic in self.view.topics))
        half, cells_by_row = min(max((width - min(len(heading), 54) - 26) // 2, 4), 16), []
        for row in rows:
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
            cells_by_row.append(cells)
        # Part of an id tells no topic from another, so long ids are the first to give way.
        id_width = max(len(topic.id) for topic in self.view.topics)
        columns = [
            Column(_("id"), text=True, least=id_width, optional=3 * (id_width > _SHORT_ID)),
            Column(_("query"), text=True, least=max(width - 24, 12), heading=heading),
            Column(own, format=decimal),
            Column("" if gains is None else "Δ", optional=1, format=signed),
            Column.of_bars(2 * half + 1, optional=2, least=2 * half + 1),
        ]
        return Table(columns, cells_by_row)

    def footing(self, width: int, height: int) -> list[Line]:
        """Which topics are missing, as far as there is room."""
        lines: list[Line] = []
        for note in self.view.notes:
            own = wrap(span(f"! {note}", FAINT), width, 2)
            if len(lines + own) > height // 4:
                return [*lines, span(_("! i shows the notes"), FAINT)]
            lines += own
        return lines

    def moved_to(self, item: int) -> None:
        topic = self._topic(item)
        self.send(Change(examined=topic and topic.id))

    def action_sort(self) -> None:
        self._is_sorted = not self._is_sorted
        self.show(self.view)

    def action_open(self) -> None:
        topic = self.view.traced
        self.send(
            Follow("search", "results", query=topic.query, topic=topic.id, like=None, doc=None)
        )
