"""The selected document, beside the results."""

from tui_ir.i18n import N_
from tui_ir.tui.reader import MarkedDocument, Reader


class PreviewPane(Reader):
    """A reader that follows the selection."""

    NAME = N_("Preview")
    _is_whole = False

    def show(self, view: MarkedDocument) -> None:
        self._is_whole = False
        super().show(view)

    @property
    def reach(self) -> int | None:
        """Until it is read, a long document is laid out only as far as the pane can show."""
        return None if self._is_whole else self.size.area

    def _lay_out_whole(self) -> None:
        if self.has_view and not self._is_whole:
            self._is_whole = True
            self.redraw()
            self.lines()

    def action_scroll_by(self, lines: int) -> None:
        self._lay_out_whole()
        super().action_scroll_by(lines)

    def action_match(self, steps: int) -> None:
        self._lay_out_whole()
        super().action_match(steps)
