"""The values of one field among the matches."""

from textual.binding import Binding

from tui_ir.i18n import N_, _
from tui_ir.render.facets import counts_table
from tui_ir.render.table import Table
from tui_ir.render.text import Line
from tui_ir.tui.keys import letter
from tui_ir.tui.pane import TablePane
from tui_ir.tui.requests import Change, Follow
from tui_ir.tui.search.view import SearchView


class ValuesPane(TablePane[SearchView]):
    """A field's values, the commonest among the matches first."""

    NAME = N_("Values")
    HELP = N_("How many of the matches have each value. A filter or a mask changes no score.")
    BINDINGS = [
        Binding("enter", "open", N_("filter"), tooltip=N_("keep only the results with this value")),
        letter("F", "mask", N_("leave out the results with this value"), show=True),
        Binding(
            "right", "step(1)", N_("field"), key_display="←→", tooltip=N_("count another field")
        ),
        Binding("left", "step(-1)", show=False),
    ]

    def show(self, view: SearchView) -> None:
        super().show(view)
        self.show_items(len(view.counts), self.cursor)

    def table(self, rows: range, width: int) -> Table:
        assert self.view.counted
        counts = self.view.counts
        return counts_table(self.view.counted.name, counts[rows.start : rows.stop], counts[0][1])

    def empty(self) -> list[Line]:
        if self.view.counted:
            return self.notice(_("No match has a value in {field}.", field=self.view.counted.name))
        return self.notice(_("This source has no field of keywords or repeated values."))

    def _with_value(self, restriction: str, operator: str) -> str:
        """A filter or a mask, with a clause for the selected value joined to it."""
        assert self.view.counted
        value, _count = self.view.counts[self.cursor or 0]
        clause = self.view.collection.clause_for(self.view.counted, value)
        self.cursor = 0
        return f"({restriction}) {operator} {clause}" if restriction else clause

    def action_open(self) -> None:
        if self.count:
            self.send(Follow(filter=self._with_value(self.view.state.filter, "AND"), doc=None))

    def action_mask(self) -> None:
        if self.count:
            self.send(Follow(mask=self._with_value(self.view.state.mask, "OR"), doc=None))

    def action_step(self, steps: int) -> None:
        if counted := self.view.counted:
            fields, self.cursor = self.view.countable, 0
            self.send(Change(counted=fields[(fields.index(counted) + steps) % len(fields)].name))
