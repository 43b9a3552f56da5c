"""The model at work."""

from tui_ir.i18n import N_
from tui_ir.render.blocks import Block, Exhibit, draw, exhibits_in
from tui_ir.render.palette import FAINT
from tui_ir.render.text import Line, span
from tui_ir.tui.pane import TextPane
from tui_ir.tui.search.view import SearchView


class ModelPane(TextPane[SearchView]):
    """Whatever the current model has to show of how it ranked this query."""

    NAME = N_("Model")
    HELP = N_(
        "The formula; the query after feedback; LSA's map and dimensions; PageRank's iterations."
    )
    _drawn_text: tuple[tuple[int, int], list[Line]] | None = None

    def show(self, view: SearchView) -> None:
        super().show(view)
        self._drawn_text = None

    def title(self) -> Line:
        if "model" in self.view.state.omitted:
            return super().title()
        return super().title() + span(f" · {self.view.results.searcher.system}", FAINT)

    def _blocks(self, width: int, height: int) -> list[Block]:
        # This brings the plots, which the first screen does without.
        from tui_ir.render.insights import insight_blocks

        ranking, is_brief = self.view.results.ranking, "model" in self.view.state.omitted
        return insight_blocks(ranking, self.view.doc, width, height, is_brief=is_brief)

    def text(self, width: int) -> list[Line]:
        size = width, self.size.height
        if self._drawn_text is None or self._drawn_text[0] != size:
            self._drawn_text = size, draw(self._blocks(*size), width)
        return self._drawn_text[1]

    def exhibits(self) -> list[Exhibit]:
        return exhibits_in(self._blocks(*self.size))
