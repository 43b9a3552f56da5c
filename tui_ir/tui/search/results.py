"""The ranking."""

import numpy as np

from tui_ir.engine.models.tfidf import in_short
from tui_ir.engine.ranking import Ranking
from tui_ir.evaluation.outcome import DEPTH
from tui_ir.i18n import _
from tui_ir.render.blocks import Exhibit
from tui_ir.render.palette import BAD, FAINT
from tui_ir.render.results import Inks, hit_lines, legend, ranking_table
from tui_ir.render.text import Line, as_many_as_fit, plain, span, wrap
from tui_ir.tui.pane import READ, ListPane
from tui_ir.tui.search.view import SearchView
from tui_ir.tui.workbench.results import Results


class ResultsPane(ListPane):
    TITLE = _("Results")
    HELP = _(
        "Each bar is a score, cut into its terms' shares. ✓ is relevant, ✗ is not, · is unjudged; "
        "* is your grade, and ! one whose document has changed. "
        "Measures marked “unseen” leave out the documents whose grades fed back."
    )
    BINDINGS = [READ]
    item_height = 2
    view: SearchView | None = None

    def listed(self, view: SearchView) -> tuple[Results, Ranking | None]:
        """The results that this pane lists, and the ranking that their movement is told from."""
        return view.results, None if view.beside else view.results.ranking.before

    def show(self, view: SearchView) -> None:
        self.view = view
        self.show_items(view.results.listed, view.place)
        self.on_resize()

    def on_resize(self) -> None:
        if view := self.view:
            title = self._side_name(view) if view.beside else self.TITLE
            terms = legend(self._inks(view), self.size.width - len(title) - 6)
            self.entitle(span(title) + (span("  ") + terms if terms else []))

    def _side_name(self, view: SearchView) -> str:
        """Two weightings are told apart by words sooner than by one of their letters."""
        own, both = self.listed(view)[0].searcher.system, (view.state.system, view.state.beside)
        words = {s: in_short(str(s.value("smart"))[:3]) for s in both if s and s.name == "tfidf"}
        return words.get(own, str(own)) if len(set(words.values())) == 2 else str(own)

    def _inks(self, view: SearchView) -> Inks:
        return view.inks

    def _measures(self, view: SearchView) -> dict[str, float]:
        return view.measures

    def _notes(self, view: SearchView) -> list[str]:
        return view.results.notes

    def draw(self, width: int, height: int) -> list[Line]:
        lines = super().draw(width, height)
        if self.view and (measures := self._measures(self.view)):
            figures = [
                span(f"{name} {value:.2f}")
                for name, value in measures.items()
                # That share is a caution, and of a page that is all judged there is none to give.
                if not (name.startswith("Judged") and value == 1)
            ]
            if self.view.is_residual:
                figures[0] = span(_("unseen: {measure}", measure=plain(figures[0])))
            shown = plain(as_many_as_fit(figures, span(" · "), width - len(self.position) - 8))
            self.position = " · ".join(filter(None, (shown, self.position)))
        return lines

    def items(self, visible: range, width: int) -> list[Line]:
        assert self.view
        results, other = self.listed(self.view)
        ranking = results.down_to(visible.stop + 1)
        # A server's index may have shrunk since its matches were counted.
        visible = range(visible.start, min(visible.stop, len(ranking)))
        return hit_lines(ranking, visible, self._inks(self.view), width, self.view.marks, other)

    def exhibits(self) -> list[Exhibit]:
        return [ranking_table(self.listed(self.view)[0].down_to(DEPTH), DEPTH)] if self.view else []

    def footing(self, width: int, height: int) -> list[Line]:
        assert self.view
        notes = [span(f"! {note}", BAD) for note in self._notes(self.view)]
        return [line for note in notes for line in wrap(note, width, 2)[:2]][: height // 4]

    def empty(self) -> list[Line]:
        if not self.view or not self.view.results.notes:
            alike = self.view and self.view.state.like is not None
            return self.message(
                _("No other document shares a term with this one.")
                if alike
                else _("Type some words, and the ranking follows each key.")
            )
        lines = [
            span(_("No answer:"), BAD) if self.view.failed else span(_("Nothing found:"), FAINT)
        ]
        for note in self.view.results.notes:
            lines += wrap(span(f"• {note}"), self.size.width - 2, 2)
        return [span(" ") + line for line in lines]

    def moved(self) -> None:
        if self.view and self.cursor is not None:
            ranking = self.listed(self.view)[0].down_to(self.cursor + 1)
            if self.cursor < len(ranking):
                self.explorer.change(document=int(ranking.numbers[self.cursor]))

    def action_open(self) -> None:
        if self.view and self.view.document is not None:
            self.explorer.read(self.view.document, self.view.inks.terms)


class BesidePane(ResultsPane):
    TITLE = _("Side by side")
    HELP = _("A second system on the same query. ▲ and ▼ tell how each result has moved.")

    def listed(self, view: SearchView) -> tuple[Results, Ranking | None]:
        return view.beside or view.results, view.results.ranking

    def _inks(self, view: SearchView) -> Inks:
        return Inks(self.listed(view)[0].ranking)

    def show(self, view: SearchView) -> None:
        self.view, results = view, view.beside
        places = np.flatnonzero(results.ranking.numbers == view.document if results else [])
        self.show_items(results.listed if results else 0, int(places[0]) if len(places) else None)
        self.on_resize()

    def _measures(self, view: SearchView) -> dict[str, float]:
        return view.beside_measures

    def _notes(self, view: SearchView) -> list[str]:
        """Only those that the other side does not show already."""
        return [note for note in self.listed(view)[0].notes if note not in view.results.notes]

    def empty(self) -> list[Line]:
        is_set = self.view and self.view.beside
        return self.message(
            _("It finds nothing.") if is_set else _("Press c to compare with another model.")
        )
