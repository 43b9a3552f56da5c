"""The segments that the index is made of."""

from tui_ir.i18n import N_
from tui_ir.render.blocks import Exhibit
from tui_ir.render.overview import segments_table
from tui_ir.render.text import Line
from tui_ir.tui.index.view import IndexView
from tui_ir.tui.pane import TextPane


class SegmentsPane(TextPane[IndexView]):
    """A table of the index's segments."""

    NAME = N_("Segments")
    HELP = N_("Each commit writes a segment that never changes; a deleted document is only marked.")

    def text(self, width: int) -> list[Line]:
        return segments_table(self.view.scope.index).lines(width)

    def exhibits(self) -> list[Exhibit]:
        return [segments_table(self.view.scope.index)]
