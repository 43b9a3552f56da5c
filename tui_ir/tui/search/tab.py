"""The query, and four panes that follow each keystroke and the selection."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from textual.binding import Binding
from textual.geometry import Region
from textual.widget import Widget
from textual.widgets import Input

from tui_ir.collection.local import with_postings
from tui_ir.errors import Error
from tui_ir.i18n import _
from tui_ir.tui import commands, suggestions
from tui_ir.tui.dialogs import Prompt, Suggestion
from tui_ir.tui.search.corpus import CorpusPane
from tui_ir.tui.search.judged import JudgedPane
from tui_ir.tui.search.model import ModelPane
from tui_ir.tui.search.postings import PostingsPane
from tui_ir.tui.search.query import QueryInput
from tui_ir.tui.search.results import BesidePane, ResultsPane
from tui_ir.tui.search.tree import TreePane
from tui_ir.tui.search.values import ValuesPane
from tui_ir.tui.search.view import SearchView
from tui_ir.tui.search.why import WhyPane
from tui_ir.tui.tab import NARROW, SHORT, WIDE, Plan, Tab, columns, rows
from tui_ir.tui.workbench.state import State
from tui_ir.tui.workbench.workbench import Workbench


class SearchTab(Tab):
    TITLE = _("Search")
    PROJECTED = "results"
    BINDINGS = [
        Binding(
            "0",
            "grade(0)",
            _("grade"),
            key_display="0-3",
            tooltip=_("grade the selected document and move on"),
        ),
        *(Binding(str(grade), f"grade({grade})", show=False) for grade in (1, 2, 3)),
        Binding("s", "similar", _("similar"), tooltip=_("find documents like the selected one")),
        Binding("w", "why", _("why"), tooltip=_("show all the arithmetic of the selected score")),
        Binding("V", "values", _("values"), tooltip=_("count a field's values among the matches")),
        Binding("d", "model", _("details"), tooltip=_("show or hide the model at work")),
        Binding(
            "R",
            "feedback",
            _("feedback"),
            tooltip=_("switch feedback, from your grades or else the top results"),
        ),
        Binding("c", "beside", _("compare with another model, side by side"), False),
        Binding("b", "tree", _("tree"), tooltip=_("switch between the score and the query's tree")),
        Binding("f", "restrict('filter')", _("filter the results by another query"), False),
        Binding("F", "restrict('mask')", _("mask the results of another query"), False),
        Binding("r", "sort", _("sort the results by a field"), False),
        Binding("v", "judged", _("list the topic's judged documents"), False),
        Binding("e", "need", _("state what the searcher needs"), False),
        Binding("full_stop", "step_topic(1)", _("next topic"), False, "."),
        Binding("comma", "step_topic(-1)", _("previous topic"), False, ","),
    ]

    def __init__(self) -> None:
        self.input, self.results, self.why = QueryInput(), ResultsPane(), WhyPane()
        self.tree_pane, self.postings, self.values = TreePane(), PostingsPane(), ValuesPane()
        self.corpus, self.judged = CorpusPane(), JudgedPane()
        self.beside, self.model = BesidePane(), ModelPane()
        self._followers = (
            self.results,
            self.beside,
            self.why,
            self.model,
            self.tree_pane,
            self.postings,
            self.values,
            self.corpus,
            self.judged,
        )
        super().__init__(self.input, *self._followers)
        self.view: SearchView | None = None
        self.shows_model = False

    def plan(self, area: Region) -> Plan:
        query, below = rows(area, 3, 1.0)
        plan: Plan = {query: [self.input]}
        if area.height < SHORT:
            return plan | {below: list(self._followers)}
        # With no result to explain, the tree says more.
        is_empty = self.view and self.view.explanation is None and self.tree_pane.count
        reasons: list[Widget] = (
            [self.tree_pane]
            if is_empty and not self.why.has_focus
            else [self.why, self.model, self.tree_pane]
        )
        lists: list[Widget] = [self.corpus, self.judged]
        heights = (1.0, min(max(below.height * 4 // 9, 7), 13))
        if self.view and self.view.beside and area.width >= NARROW:
            top, why = rows(below, *heights)
            results, beside = columns(top, 0.5, 0.5)
            plan[beside] = [self.beside]
        elif self.shows_model and area.width >= NARROW:
            left, model = columns(below, 0.5, 0.5)
            plan[model] = [self.model, self.postings, self.values, *lists]
            if area.width < WIDE:
                return plan | {left: [self.results, self.why, self.tree_pane]}
            results, why = rows(left, *heights)
            reasons = [self.why, self.tree_pane]
        elif self.view and self.view.results.ranking.query is None:
            # With no postings to show, the documents and their values get the room.
            main, side = columns(below, 0.7, 0.3) if area.width >= NARROW else (below, None)
            results, why = rows(main, *heights)
            if side is None:
                reasons += [self.values, *lists]
            elif area.width >= WIDE and self.view.counted:
                side, values = rows(side, *heights)
                plan |= {side: lists, values: [self.values]}
            else:
                plan[side] = lists
                reasons.append(self.values)
        elif area.width >= WIDE:
            left, middle, right = columns(below, 0.19, 0.57, 0.24)
            results, why = rows(middle, *heights)
            if self.view and self.view.counted:
                left, values = rows(left, *heights)
                plan |= {values: [self.values], right: [self.postings]}
            else:
                plan[right] = [self.postings, self.values]
            plan[left] = lists
        elif area.width >= NARROW:
            top, why = rows(below, *heights)
            results, side = columns(top, 0.67, 0.33)
            plan[side] = [self.postings, self.values, *lists]
        else:
            results, why = rows(below, *heights)
            reasons += [self.postings, self.values, *lists]
        return plan | {results: [self.results], why: reasons}

    def skips(self, pane: Widget) -> bool:
        """A pane with nothing to say of this source, or of this query, is passed over."""
        view = self.view
        idle: dict[Widget, object] = {
            self.beside: view and view.beside,
            self.values: view and view.counted,
            self.judged: view and view.grades,
            self.tree_pane: not view or view.results.ranking.query is not None,
        }
        return not idle.get(pane, True)

    def around(self, area: Region) -> tuple[Plan, Region]:
        """The query stays, so that a zoomed pane can be watched while one types."""
        query, below = rows(area, 3, 1.0)
        return {query: [self.input]}, below

    def prepare(self, workbench: Workbench, state: State) -> SearchView:
        return SearchView.of(workbench, state)

    def show(self, view: SearchView) -> None:
        self.view = view
        self.input.show(view)
        for pane in self._followers:
            pane.show(view)
        self.place_panes()

    def on_input_changed(self, event: Input.Changed) -> None:
        if self.input.value != self.input.agreed:
            self.input.agreed = self.input.value
            self.explorer.workbench.type(self.input.value)
            self.explorer.update()

    def action_results(self) -> None:
        self.visit(self.results)
        if self.view and self.view.place is None and self.view.state.document is not None:
            self.explorer.change(document=None)

    def action_step_topic(self, steps: int) -> None:
        self.explorer.workbench.step_topic(steps)
        self.explorer.update()

    async def action_similar(self) -> None:
        with_postings(self.explorer.workbench.collection, _("similar documents"))
        if self.view and self.view.document is not None:
            await self.explorer.go("search", 1, like=self.view.document, document=None)

    def action_why(self) -> None:
        self.why.show_in_full()

    def action_grade(self, grade: int) -> None:
        # A key pressed before the next document is selected was meant for no document.
        if not self.view or self.view.document is None or self.explorer.drawing.busy:
            return
        if self.results.has_focus and self.view.place is None:
            raise Error(_("the selected document is not in these results; ↓ selects the first"))
        self.explorer.workbench.grade(self.view.document, grade)
        pane = (
            self.judged
            if self.judged.has_focus
            else self.corpus
            if self.corpus.has_focus
            else self.results
        )
        if pane.cursor is not None and pane.cursor + 1 < pane.count:
            pane.action_move(1)
        else:
            self.explorer.update()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "values" or bool(self.explorer.workbench.countable_fields)

    def action_values(self) -> None:
        self.visit(self.results if self.values.has_focus else self.values)

    def action_judged(self) -> None:
        self.visit(self.results if self.judged.has_focus else self.judged)

    def action_need(self) -> None:
        commands.ask_need(self.explorer, self.explorer.workbench.topic_for_grading())
        self.explorer.update()

    def action_tree(self) -> None:
        back = self.results if self.current in (self.why, self.tree_pane) else self.current
        self.visit(self.why if self.tree_pane.display else self.tree_pane)
        self.visit(back)

    def action_restrict(self, role: str) -> None:
        title = (
            _("Keep only results that match")
            if role == "filter"
            else _("Leave out results that match")
        )
        self._ask(role, title, None)

    def action_sort(self) -> None:
        self._ask(
            "sort",
            _("Sort by"),
            partial(suggestions.orders, self.explorer.workbench.collection.index.schema),
        )

    def _ask(
        self, role: str, title: str, suggest: Callable[[str], list[Suggestion]] | None
    ) -> None:
        workbench = self.explorer.workbench

        def accept(text: str) -> None:
            workbench.results(replace(workbench.state, **{role: text.strip()}))  # type: ignore[arg-type]
            self.explorer.change(**{role: text.strip()}, document=None)

        hint = _("Such as year:>=2000. No score changes. Leave it empty to lift it.")
        value = "" if suggest else getattr(workbench.state, role)
        self.app.push_screen(Prompt(title, accept, value, suggest, hint, pick_first=bool(suggest)))

    def _show_model(self, shown: bool) -> None:
        self.shows_model = shown
        self.visit(self.model if shown else self.postings)
        if not shown:
            self.visit(self.why)
        self.visit(self.results)

    def action_model(self) -> None:
        self._show_model(not self.shows_model)

    def action_feedback(self) -> None:
        workbench = self.explorer.workbench
        workbench.toggle_feedback()
        self.explorer.update()
        self._show_model(workbench.state.system.stated("feedback") is not None)

    def action_beside(self) -> None:
        if self.explorer.workbench.state.beside:
            self.explorer.change(beside=None)
            self.visit(self.results)
            return

        commands.ask_system(
            self.explorer,
            _("Side by side with"),
            "",
            lambda system: self.explorer.change(beside=system),
        )
