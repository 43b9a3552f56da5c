"""The ranking."""

from functools import partial

from textual.binding import Binding

from tui_ir.engine.models import in_short
from tui_ir.evaluation.measures import Measure
from tui_ir.evaluation.outcome import DEPTH
from tui_ir.i18n import N_, _, localized
from tui_ir.render.blocks import Exhibit
from tui_ir.render.hit_lists import own_columns, passage_lines, record_lines
from tui_ir.render.inks import legend
from tui_ir.render.palette import BAD, FAINT
from tui_ir.render.results import hit_lines, ranking_table, slide_lines
from tui_ir.render.text import Line, as_many_as_fit, plain, span, wrap
from tui_ir.tui.canvas import indented
from tui_ir.tui.keys import letter
from tui_ir.tui.pane import READ, ListPane
from tui_ir.tui.reader import read_hit
from tui_ir.tui.requests import Change, SelectDocument
from tui_ir.tui.search.view import SearchView, Side


class ResultsPane(ListPane[SearchView]):
    """The hits, each with its score as a bar of its terms' shares, and a snippet."""

    NAME = N_("Results")
    HELP = N_(
        "Each bar is a score, cut into its terms' shares. ✓ is relevant, ✗ is not, · is unjudged; "
        "* is your grade, and ! one whose document has changed. "
        "Measures marked “unseen” leave out the documents whose grades fed back."
    )
    BINDINGS = [
        READ,
        Binding(
            "right",
            "column(1)",
            N_("column"),
            key_display="←→",
            tooltip=N_("choose a table's column"),
        ),
        Binding("left", "column(-1)", show=False),
        letter("r", "order", N_("sort a table by that column: up, down, or by score"), show=True),
    ]
    CURSOR_FOLLOWS_VIEW = True
    _column = 0

    @property
    def side(self) -> Side:
        """The results that this pane lists."""
        return self.view.main

    def show(self, view: SearchView) -> None:
        super().show(view)
        self.item_height = 1 if view.is_table else 2
        self.heading_height = 0 if view.previews and not view.is_table else 1
        self._column %= len(own_columns(view.results.ranking)) or 1
        self.show_items(self.side.results.listed, self.side.place)

    def title(self) -> Line:
        name = self._system_name() if self.view.beside else _(self.NAME)
        if "shares" in self.view.state.omitted:
            return span(name)
        terms = legend(self.side.inks, self.size.width - len(name) - 6)
        return span(name) + (span("  ") + terms if terms else [])

    def _system_name(self) -> str:
        """Two TF-IDF weightings are named in words, since their SPECs may differ by one letter."""
        own, state = self.side.results.searcher.system, self.view.state
        both = [system for system in (state.system, state.beside) if system]
        words = {s: in_short(str(s.value("smart"))[:3]) for s in both if s.name == "tfidf"}
        return words.get(own, str(own)) if len(set(words.values())) == 2 else str(own)

    def draw(self, width: int, height: int) -> list[Line]:
        lines = super().draw(width, height)
        if "measures" not in self.view.state.omitted and (measures := self.side.measures):
            figures = [
                span(f"{Measure.parse(name).title()} " + localized(f"{value:.2f}"))
                for name, value in measures.items()
                # Judged@10 is there as a warning, and at 1 there is nothing to warn of.
                if not (name.startswith("Judged") and value == 1)
            ]
            if self.view.is_residual:
                figures[0] = span(_("unseen: {measure}", measure=plain(figures[0])))
            shown = plain(as_many_as_fit(figures, span(" · "), width - len(self.position) - 8))
            self.position = " · ".join(filter(None, (shown, self.position)))
        return lines

    def items(self, visible: range, width: int) -> list[Line]:
        side = self.side
        ranking = side.results.down_to(visible.stop + 1)
        # A server's index may have shrunk since its matches were counted.
        visible = range(visible.start, min(visible.stop, len(ranking)))
        arguments = ranking, visible, side.inks, width, self.view.grade_marks
        if (omitted := self.view.state.omitted) and not self.view.previews:
            grades = None if "grades" in omitted else self.view.grade_marks
            return slide_lines(ranking, visible, side.inks, width, grades, "shares" not in omitted)
        if not self.view.previews:
            return hit_lines(*arguments, side.moved_from)
        if not self.view.is_table:
            return passage_lines(*arguments)
        return record_lines(*arguments, self._column, self.has_focus)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.has_view and (self.view.is_table or action not in ("column", "order"))

    def action_column(self, steps: int) -> None:
        self._column = (self._column + steps) % len(own_columns(self.side.results.ranking))
        self.redraw()

    def action_order(self) -> None:
        name = own_columns(self.side.results.ranking)[self._column].name
        following = {name: f"-{name}", f"-{name}": ""}
        self.send(Change(sort=following.get(self.view.state.sort, name), doc=None))

    def exhibits(self) -> list[Exhibit]:
        return [ranking_table(self.side.results.down_to(DEPTH), DEPTH)]

    def footing(self, width: int, height: int) -> list[Line]:
        notes = [span(f"! {note}", BAD) for note in self.side.notes]
        return [line for note in notes for line in wrap(note, width, 2)[:2]][: height // 4]

    def empty(self) -> list[Line]:
        if not self.side.notes:
            return self.notice(
                _("Type some words, and the ranking follows each key.")
                if self.view.state.like is None
                else _("No other document shares a term with this one.")
            )
        lines = [
            span(_("No answer:"), BAD) if self.view.failed else span(_("Nothing found:"), FAINT)
        ]
        for note in self.side.notes:
            lines += wrap(span(f"• {note}"), self.size.width - 2, 2)
        return indented(lines)

    def moved_to(self, item: int) -> None:
        self.send(SelectDocument(partial(self.side.results.doc_at, item)))

    def action_open(self) -> None:
        if self.view.doc is not None:
            self.send(read_hit(self.side.results.ranking, self.view.doc))


class BesidePane(ResultsPane):
    """The hits of a second system."""

    NAME = N_("Side by side")
    HELP = N_("A second system on the same query. ▲ and ▼ tell how each result has moved.")

    @property
    def side(self) -> Side:
        assert self.view.beside
        return self.view.beside

    def show(self, view: SearchView) -> None:
        if view.beside:
            super().show(view)
        else:
            self.show_notice(_("Press c to compare with another model."))

    def empty(self) -> list[Line]:
        return self.notice(_("It finds nothing."))
