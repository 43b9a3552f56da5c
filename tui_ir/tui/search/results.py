"""The ranking."""

from textual.binding import Binding

from tui_ir.i18n import _
from tui_ir.render.palette import BAD, FAINT
from tui_ir.render.results import hit_lines, legend
from tui_ir.render.text import Line, as_many_as_fit, plain, span, wrap
from tui_ir.tui.pane import ListPane
from tui_ir.tui.search.view import SearchView


class ResultsPane(ListPane):
    TITLE = _("Results")
    HELP = _(
        "Each bar is a score, cut into its terms' shares. ✓ is relevant, ✗ is not, · is unjudged; "
        "* is your grade, and ! one whose document has changed."
    )
    BINDINGS = [Binding("enter", "open", _("read"), tooltip=_("read the selected document"))]
    item_height = 2
    view: SearchView | None = None

    def show(self, view: SearchView) -> None:
        self.view = view
        self.show_items(view.total, view.place)
        self.on_resize()

    def on_resize(self) -> None:
        if self.view:
            terms = legend(self.view.inks, self.size.width - len(self.TITLE) - 6)
            self.entitle(span(self.TITLE) + (span("  ") + terms if terms else []))

    def draw(self, width: int, height: int) -> list[Line]:
        lines = super().draw(width, height)
        if self.view and self.view.measures:
            figures = [span(f"{name} {value:.2f}") for name, value in self.view.measures.items()]
            shown = plain(as_many_as_fit(figures, span(" · "), width - len(self.position) - 8))
            self.position = " · ".join(filter(None, (shown, self.position)))
        return lines

    def items(self, visible: range, width: int) -> list[Line]:
        assert self.view
        ranking = self.view.results.down_to(visible.stop)
        return hit_lines(ranking, visible, self.view.inks, width, self.view.marks)

    def footing(self, width: int, height: int) -> list[Line]:
        assert self.view
        return [span(f"! {note}", BAD) for note in self.view.results.notes[: height // 4]]

    def empty(self) -> list[Line]:
        if not self.view or not self.view.results.notes:
            alike = self.view and self.view.state.like is not None
            return self.message(
                _("No other document shares a term with this one.")
                if alike
                else _("Type some words, and the ranking follows each key.")
            )
        lines = [span(_("Nothing found:"), FAINT)]
        for note in self.view.results.notes:
            lines += wrap(span(f"• {note}"), self.size.width - 2, 2)
        return [span(" ") + line for line in lines]

    def moved(self) -> None:
        if self.view and self.cursor is not None:
            ranking = self.view.results.down_to(self.cursor + 1)
            self.explorer.change(document=int(ranking.numbers[self.cursor]))

    def action_open(self) -> None:
        if self.view and self.view.document is not None:
            self.explorer.read(self.view.document, self.view.inks.terms)
