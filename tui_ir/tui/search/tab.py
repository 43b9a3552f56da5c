"""The query, and the panes that follow each keystroke and the selection."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

from textual.binding import Binding
from textual.geometry import Region
from textual.widget import Widget
from textual.widgets import Input

from tui_ir.collection.local import with_postings
from tui_ir.engine import Passage, System
from tui_ir.errors import Error, NeedsLocalIndex
from tui_ir.i18n import N_, _
from tui_ir.render.explanation import full_explanation, headline
from tui_ir.render.export import SUFFIXES, export
from tui_ir.render.hit_lists import hit_table, record_table
from tui_ir.tui import prompts, suggestions
from tui_ir.tui.dialogs import Prompt, Suggestion, open_sheet
from tui_ir.tui.keys import TOPIC_STEPS, letter
from tui_ir.tui.layout import Plan, grid
from tui_ir.tui.pane import ListPane
from tui_ir.tui.reader import COPY, OPEN
from tui_ir.tui.requests import Change, CopyLocation, Follow, OpenDialog, OpenPassage, Work
from tui_ir.tui.saving import ask_to_save
from tui_ir.tui.search.contrast import ask_contrast
from tui_ir.tui.search.corpus import CorpusPane
from tui_ir.tui.search.judged import JudgedPane
from tui_ir.tui.search.model import ModelPane
from tui_ir.tui.search.plans import five_pane_plan, preview_plan
from tui_ir.tui.search.postings import PostingsPane
from tui_ir.tui.search.preview import PreviewPane
from tui_ir.tui.search.query import QueryInput
from tui_ir.tui.search.results import BesidePane, ResultsPane
from tui_ir.tui.search.tree import TreePane
from tui_ir.tui.search.values import ValuesPane
from tui_ir.tui.search.view import SearchView
from tui_ir.tui.search.why import WhyPane
from tui_ir.tui.tab import Tab
from tui_ir.tui.workbench.state import State
from tui_ir.tui.workbench.workbench import Workbench

_LEAST_HEIGHT_FOR_TWO = 11


class SearchTab(Tab[SearchView]):
    """A query, its results, and why each scores what it does."""

    NAME = N_("Search")
    PROJECTS_ONE_PANE = True
    BINDINGS = [
        OPEN,
        COPY,
        Binding(
            "0",
            "grade(0)",
            N_("grade"),
            key_display="0-3",
            tooltip=N_("grade the selected document and move on"),
        ),
        *(Binding(str(grade), f"grade({grade})", show=False) for grade in (1, 2, 3)),
        letter("w", "why", N_("show all the arithmetic of the selected score"), show=True),
        letter("L", "layout", N_("switch between a preview and the five panes")),
        letter("s", "similar", N_("find documents like the selected one")),
        letter("V", "values", N_("count a field's values among the matches")),
        letter("d", "model", N_("show or hide the model at work")),
        letter("R", "feedback", N_("switch feedback, from your grades or else the top results")),
        letter("S", "save", N_("save all the results as a table")),
        letter("c", "beside", N_("compare with another model, side by side")),
        letter("b", "tree", N_("switch between the score and the query's tree")),
        letter("X", "contrast", N_("explain why one result beats another")),
        letter("f", "filter", N_("filter the results by another query")),
        letter("F", "mask", N_("mask the results of another query")),
        letter("r", "sort", N_("sort the results by a field")),
        letter("v", "judged", N_("list the topic's judged documents")),
        letter("e", "need", N_("state what the searcher needs")),
        *TOPIC_STEPS,
    ]

    def __init__(self) -> None:
        self.input = QueryInput("query")
        self.results, self.beside = ResultsPane("results"), BesidePane("beside")
        self.why, self.model, self.tree_pane = WhyPane("why"), ModelPane("model"), TreePane("tree")
        self.postings, self.values = PostingsPane("postings"), ValuesPane("values")
        self.corpus, self.judged = CorpusPane("corpus"), JudgedPane("judged")
        self.preview = PreviewPane("preview")
        super().__init__(
            *(self.results, self.beside, self.preview, self.why, self.model, self.tree_pane),
            *(self.postings, self.values, self.corpus, self.judged),
            pinned=self.input,
        )
        self.shows_model = False

    def prepare(self, workbench: Workbench, state: State, height: int) -> SearchView:
        return SearchView.of(workbench, state, height)

    def expect(self, state: State) -> None:
        self.input.show_query(state.query)

    def show(self, view: SearchView) -> None:
        self.view = view
        for pane in self.panes:
            if pane is not self.preview:
                pane.show(view)
        if view.marked:
            self.preview.show(view.marked)
        else:
            self.preview.show_notice()
        self.input.show(view)
        if not view.collection.has_postings:
            for pane in self.postings, self.tree_pane:
                pane.show_notice(str(NeedsLocalIndex(_(pane.NAME))))
        if view.failed:
            self.corpus.show_notice()

    def plan(self, area: Region) -> Plan:
        if area.height < _LEAST_HEIGHT_FOR_TWO:
            return {}
        if self.view is None:
            return {area: [self.results]}
        current, shows_model = str(self.current.id), self.shows_model
        plan = (preview_plan if self.view.previews else five_pane_plan)(
            area, self.view, current, shows_model
        )
        panes = {pane.id: pane for pane in self.panes}
        return {place: [panes[id] for id in ids] for place, ids in plan.items()}

    def zoomed_plan(self, area: Region, pane: Widget) -> Plan:
        """Two rankings that are side by side stay so."""
        both = [self.results, self.beside]
        return grid(area, [both if self.view and self.view.beside and pane in both else [pane]])

    def skips(self, pane: Widget) -> bool:
        view = self.view
        of_five_panes = self.model, self.tree_pane, self.postings, self.corpus
        if view and view.previews and pane in of_five_panes:
            return not (pane is self.model and self.shows_model)
        content: dict[Widget, object] = {
            self.beside: view and view.beside,
            self.preview: view and view.previews and view.marked,
            self.values: view and view.counted,
            self.judged: view and view.grades,
            self.tree_pane: self.tree_pane.has_view,
        }
        return not content.get(pane, True)

    def unlisted_keys(self) -> Collection[str]:
        if self.view and self.view.previews:
            return ("tab", "m", *(("O", "y") if self.view.is_table else ()))
        return ("O", "y")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "values" or bool(self.view and self.view.countable)

    def on_input_submitted(self) -> None:
        """Enter goes to the results, and lets go of a selected document that is not among them."""
        self.visit(self.results)
        if self.view and self.view.main.place is None and self.view.state.doc is not None:
            self.send(Change(doc=None))

    def on_input_blurred(self, event: Input.Blurred) -> None:
        if not self.workbench.topic_of(self.workbench.state):
            self.workbench.history.add(event.value)

    def action_layout(self) -> None:
        self.workbench.switch_layout()
        self.send(Change())
        if self.current not in (self.input, self.why):
            # The other layout has no place for this pane.
            self.visit(self.results)

    def _selected_passage(self) -> Passage:
        view = self.view
        if view is None or view.doc is None:
            raise Error(_("no document is selected"))
        passage = view.results.ranking.passage(view.doc) if view.collection.has_postings else None
        if not (passage and passage.path):
            raise Error(_("this document is in no file"))
        return passage

    def action_open_file(self) -> None:
        self.send(OpenPassage(self._selected_passage()))

    def action_copy_location(self) -> None:
        self.send(CopyLocation(self._selected_passage()))

    def action_save(self) -> None:
        if not (view := self.view):
            return

        def text_for(suffix: str) -> str:
            ranking = view.results.down_to(view.results.listed)
            is_rows = view.is_spreadsheet and view.previews
            table = record_table(ranking, range(len(ranking))) if is_rows else hit_table(ranking)
            return export(SUFFIXES[suffix], [table])

        hint = _("Every match, as .csv, .md, .tex or .html. No file is replaced.")
        name, suffixes = _("results") + ".csv", (".csv", ".md", ".tex", ".html")
        self.send(ask_to_save(_("Save the results as"), name, hint, suffixes, text_for))

    def action_step_topic(self, steps: int) -> None:
        self.workbench.step_topic(steps)
        self.send(Change())

    def action_similar(self) -> None:
        with_postings(self.workbench.collection, _("similar documents"))
        if self.view and self.view.doc is not None:
            self.send(Follow("search", "results", like=self.view.doc, doc=None))

    def action_why(self) -> None:
        if self.view and (explanation := self.view.explanation):
            lines = partial(full_explanation, explanation, self.view.inks)
            self.send(open_sheet(headline(explanation), lines))

    def action_contrast(self) -> None:
        if self.view and self.view.explanation:
            self.send(ask_contrast(self.view, self.view.explanation.id))

    def action_grade(self, grade: int) -> None:
        if not self.view or self.view.doc is None:
            return
        lists: tuple[ListPane[SearchView], ...] = self.beside, self.judged, self.corpus
        pane = next((pane for pane in lists if pane.has_focus), self.results)
        if isinstance(pane, ResultsPane) and pane.has_focus and pane.cursor is None:
            raise Error(_("the selected document is not in these results; ↓ selects the first"))
        if pane is self.judged and pane.cursor is not None and self.judged.doc is None:
            raise Error(_("this document is not in the collection"))

        def move_on(_recorded: None) -> None:
            if pane.cursor is not None and pane.cursor + 1 < pane.count:
                pane.action_move(1)
            else:
                self.send(Change())

        # The first grade has the log look through the whole collection for the document's twins.
        self.send(Work(partial(self.workbench.grade, self.view.doc, grade), move_on))

    def action_values(self) -> None:
        self.visit(self.results if self.values.has_focus else self.values)

    def action_judged(self) -> None:
        self.visit(self.results if self.judged.has_focus else self.judged)

    def action_need(self) -> None:
        topic = self.workbench.topic_for_grading()
        self.send(Change())
        self.send(prompts.ask_need(self.workbench, topic))

    def action_tree(self) -> None:
        if self.view and self.view.previews:
            self.visit(self.results if self.tree_pane.has_focus else self.tree_pane)
            return
        back = self.results if self.current in (self.why, self.tree_pane) else self.current
        if self.tree_pane in self.placed:
            self.visit(self.why)
            self.visit(back)
        else:
            self.reveal(self.tree_pane, back)

    def action_filter(self) -> None:
        title, now = _("Keep only results that match"), self.workbench.state.filter
        self._ask_restriction(title, now, lambda text: Change(filter=text, doc=None))

    def action_mask(self) -> None:
        title, now = _("Leave out results that match"), self.workbench.state.mask
        self._ask_restriction(title, now, lambda text: Change(mask=text, doc=None))

    def action_sort(self) -> None:
        orders = partial(suggestions.orders, self.workbench.collection.index.schema)
        self._ask_restriction(_("Sort by"), "", lambda by: Change(sort=by, doc=None), orders)

    def _ask_restriction(
        self,
        title: str,
        value: str,
        change_to: Callable[[str], Change],
        suggest: Callable[[str], list[Suggestion]] | None = None,
    ) -> None:
        """The answer is tried before the prompt closes, so that a faulty one can be corrected."""
        workbench = self.workbench

        def accept(text: str) -> Change:
            return change_to(text.strip())

        def check(text: str) -> None:
            workbench.results(replace(workbench.state, **accept(text).changes))

        hint = _("Such as year:>=2000. No score changes. Leave it empty to lift it.")
        prompt = Prompt(
            title, accept, value, suggest=suggest, pick_first=True, hint=hint, check=check
        )
        self.send(OpenDialog(prompt))

    def _show_model(self, shown: bool) -> None:
        # Of the panes that share a place, the one visited last is the one in view.
        self.shows_model = shown
        for pane in [self.model] if shown else [self.postings, self.why]:
            self.visit(pane)
        self.visit(self.results)

    def action_model(self) -> None:
        self._show_model(self.model not in self.placed)
        if self.shows_model:
            self.reveal(self.model, self.results)

    def action_feedback(self) -> None:
        self.workbench.toggle_feedback()
        self.send(Change())
        self._show_model(self.workbench.state.system.stated("feedback") is not None)

    def action_beside(self) -> None:
        def compare_with(system: System) -> Change:
            # A lesson's step gives way to the usual panes, which have room for both.
            self.feature((), self.zoomed)
            return Change(beside=system)

        if self.workbench.state.beside:
            self.send(Change(beside=None))
            self.visit(self.results)
        else:
            collection, title = self.workbench.collection, _("Side by side with")
            now = self.workbench.state.system
            other = str(next((each for each in collection.baselines if each != now), now))
            self.send(prompts.ask_system(collection, title, "", compare_with, other))
