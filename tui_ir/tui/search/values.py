"""The values of one field among the matches."""

from textual.binding import Binding

from tui_ir.i18n import _
from tui_ir.render.facets import counts_table
from tui_ir.render.text import Line
from tui_ir.tui.pane import ListPane
from tui_ir.tui.search.view import SearchView


class ValuesPane(ListPane):
    TITLE = _("Values")
    HELP = _("How many of the matches have each value. A filter or a mask changes no score.")
    BINDINGS = [
        Binding("enter", "open", _("filter"), tooltip=_("keep only the results with this value")),
        Binding("x", "mask", _("mask"), tooltip=_("leave out the results with this value")),
        Binding("right", "step(1)", _("field"), key_display="←→", tooltip=_("count another field")),
        Binding("left", "step(-1)", show=False),
    ]
    heading_height = 1
    view: SearchView | None = None

    def show(self, view: SearchView) -> None:
        self.view = view
        self.show_items(len(view.counts), self.cursor)

    def items(self, visible: range, width: int) -> list[Line]:
        assert self.view and self.view.counted
        counts = self.view.counts
        return counts_table(
            self.view.counted.name, counts[visible.start : visible.stop], counts[0][1]
        ).lines(width)

    def empty(self) -> list[Line]:
        if self.view and self.view.counted:
            return self.message(_("No match has a value in {field}.", field=self.view.counted.name))
        return self.message(_("This source has no field of keywords or repeated values."))

    def _restrict(self, role: str, joiner: str) -> None:
        if (view := self.view) and view.counted and self.count:
            value = view.counts[self.cursor or 0][0]
            clause = self.explorer.workbench.collection.clause_for(view.counted, value)
            before = getattr(view.state, role)
            self.cursor = 0
            self.explorer.follow(
                **{role: f"({before}) {joiner} {clause}" if before else clause}, document=None
            )

    def action_open(self) -> None:
        self._restrict("filter", "AND")

    def action_mask(self) -> None:
        self._restrict("mask", "OR")

    def action_step(self, steps: int) -> None:
        if self.view and self.view.counted:
            fields = self.explorer.workbench.countable_fields
            self.cursor = 0
            self.explorer.change(
                counted=fields[(fields.index(self.view.counted) + steps) % len(fields)].name
            )
