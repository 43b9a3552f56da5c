"""The query, and four panes that follow each keystroke and the selection."""

from textual.binding import Binding
from textual.geometry import Region
from textual.widgets import Input

from tui_ir.i18n import _
from tui_ir.tui.search.corpus import CorpusPane
from tui_ir.tui.search.postings import PostingsPane
from tui_ir.tui.search.query import QueryInput
from tui_ir.tui.search.results import ResultsPane
from tui_ir.tui.search.view import SearchView
from tui_ir.tui.search.why import WhyPane
from tui_ir.tui.tab import NARROW, SHORT, WIDE, Plan, Tab, columns, rows
from tui_ir.workbench.state import State
from tui_ir.workbench.workbench import Workbench


class SearchTab(Tab):
    TITLE = _("Search")
    BINDINGS = [
        Binding("s", "similar", _("similar"), tooltip=_("find documents like the selected one")),
        Binding("w", "why", _("why"), tooltip=_("show all the arithmetic of the selected score")),
        Binding("full_stop", "step_topic(1)", _("next topic"), False, "."),
        Binding("comma", "step_topic(-1)", _("previous topic"), False, ","),
    ]

    def __init__(self) -> None:
        self.input, self.results, self.why = QueryInput(), ResultsPane(), WhyPane()
        self.postings, self.corpus = PostingsPane(), CorpusPane()
        super().__init__(self.input, self.results, self.why, self.postings, self.corpus)
        self.view: SearchView | None = None

    def plan(self, area: Region) -> Plan:
        query, below = rows(area, 3, 1.0)
        plan: Plan = {query: [self.input]}
        if area.height < SHORT:
            return plan | {below: [self.results, self.why, self.postings, self.corpus]}
        heights = (1.0, min(max(below.height * 4 // 9, 7), 13))
        if area.width >= WIDE:
            corpus, middle, postings = columns(below, 0.19, 0.57, 0.24)
            results, why = rows(middle, *heights)
            plan |= {corpus: [self.corpus], postings: [self.postings]}
        elif area.width >= NARROW:
            top, why = rows(below, *heights)
            results, side = columns(top, 0.67, 0.33)
            plan[side] = [self.postings, self.corpus]
        else:
            results, why = rows(below, *heights)
            return plan | {results: [self.results], why: [self.why, self.postings, self.corpus]}
        return plan | {results: [self.results], why: [self.why]}

    def zoomed_plan(self, area: Region) -> Plan:
        """The query stays, so that a zoomed pane can be watched while one types."""
        query, below = rows(area, 3, 1.0)
        return {query: [self.input], below: list(self.panes[1:])}

    def prepare(self, workbench: Workbench, state: State) -> SearchView:
        return SearchView.of(workbench, state)

    def show(self, view: SearchView) -> None:
        self.view = view
        self.input.show(view)
        for pane in self.results, self.why, self.postings, self.corpus:
            pane.show(view)

    def on_input_changed(self, event: Input.Changed) -> None:
        if self.input.value != self.input.agreed:
            self.input.agreed = self.input.value
            self.explorer.workbench.type(self.input.value)
            self.explorer.update()

    def action_results(self) -> None:
        self.visit(self.results)

    def action_step_topic(self, steps: int) -> None:
        self.explorer.workbench.step_topic(steps)
        self.explorer.update()

    async def action_similar(self) -> None:
        if self.view and self.view.document is not None:
            await self.explorer.go("search", 1, like=self.view.document, document=None)

    def action_why(self) -> None:
        self.why.show_in_full()
