"""The judged topics, under their mean."""

from textual.binding import Binding

from tui_ir.i18n import _
from tui_ir.render.bars import bar
from tui_ir.render.palette import FAINT, STRONG, ink
from tui_ir.render.table import Column, decimal, table
from tui_ir.render.text import Line, span
from tui_ir.tui.evaluate.view import EvaluationView
from tui_ir.tui.pane import ListPane


class TopicsPane(ListPane):
    TITLE = _("Topics")
    HELP = _("Choose the mean or one topic, and the other panes follow.")
    BINDINGS = [Binding("enter", "open", _("ranking"), tooltip=_("open this topic's ranking"))]
    heading_height = 1
    view: EvaluationView | None = None
    obstacle = ""

    def show(self, view: EvaluationView | None) -> None:
        self.view = view
        cursor = view.topics.index(view.examined) + 1 if view and view.examined else 0
        self.show_items(len(view.topics) + 1 if view else 0, cursor)

    def items(self, visible: range, width: int) -> list[Line]:
        assert self.view
        name, values = next(iter(self.view.overall[0].values.items()))
        rows = []
        for row in visible:
            topic = self.view.topics[row - 1] if row else None
            value = float(values[row - 1] if row else values.mean())
            rows.append(
                [
                    span(topic.id, FAINT) if topic else span(_("mean"), STRONG),
                    span(decimal(value)),
                    bar(value, 1, 5, ink(0).style),
                    span(topic.query) if topic else span(_("of all"), FAINT),
                ]
            )
        columns = [
            Column(_("id"), text=True, least=4),
            Column(name),
            Column("", optional=1),
            Column(_("query"), text=True, least=10),
        ]
        return table(columns, rows, width)

    def empty(self) -> list[Line]:
        return self.message(self.obstacle)

    def moved(self) -> None:
        assert self.view
        self.explorer.change(examined=self.view.topics[self.cursor - 1].id if self.cursor else None)

    async def action_open(self) -> None:
        if self.view and (topic := self.view.examined):
            await self.explorer.go(
                "search", 1, query=topic.query, topic=topic.id, like=None, document=None
            )
