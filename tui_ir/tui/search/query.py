"""The query, coloured as it was understood."""

from typing import TYPE_CHECKING, cast

from rich.highlighter import Highlighter
from rich.style import Style
from rich.text import Text
from textual.binding import Binding
from textual.suggester import Suggester

from tui_ir.engine.fields import Scopes
from tui_ir.engine.query.clauses import HasTerm
from tui_ir.engine.query.completion import completed, completion
from tui_ir.engine.ranking import LocalRanking
from tui_ir.i18n import _
from tui_ir.render.palette import BAD, FAINT, RULE
from tui_ir.render.passages import caption
from tui_ir.render.results import match_count
from tui_ir.render.text import as_many_as_fit, clip, harmless, plain, span, width_of
from tui_ir.tui.line_input import LineInput
from tui_ir.tui.pane import as_text
from tui_ir.tui.search.view import SearchView
from tui_ir.tui.workbench.history import History

if TYPE_CHECKING:
    from tui_ir.tui.app import Explorer

_SYNTAX = Style(color="#b9c2d0", bold=True, italic=True)
_FAULT = BAD + Style(underline=True)


class _Colours(Highlighter):
    def __init__(self) -> None:
        self.spans: list[tuple[Style, int, int]] = []

    def highlight(self, text: Text) -> None:
        for style, start, end in self.spans:
            text.stylize(style, start, end)


class _Completions(Suggester):
    def __init__(self) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self.scopes: Scopes | None = None

    async def get_suggestion(self, value: str) -> str | None:
        ending = completion(value, self.scopes) if self.scopes else ""
        return value + harmless(ending) if ending else None


class QueryInput(LineInput):
    TITLE = _("Query")
    HELP = _(
        'Words, "phrases", AND OR NOT ( ), +must -not, a NEAR/3 b, comput*, libary~, title:sun, '
        "year:>=2000, [a TO c], sun^2. A stop word is grey; a word that no document has is struck "
        "out. The lower border says how the query was understood."
    )
    BINDINGS = [
        Binding("enter,escape", "leave", _("results, help and other keys"), key_display="⏎"),
        Binding("right", "cursor_right", _("complete"), key_display="→"),
        Binding("up", "recall(1)", _("history"), key_display="↑"),
        Binding("down", "recall(-1)", show=False),
        Binding("ctrl+u", "erase", _("clear")),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.highlighter = self._colours = _Colours()
        self.agreed = ""
        """The text that the workbench last got from here, or gave."""
        self._given: str | None = None
        """The last query that came from elsewhere: an example, a topic or a lesson's."""
        self._title = ""
        self.suggester = self._completions = _Completions()
        self._view: SearchView | None = None
        self._recalled: list[str] = []
        """While Up walks back through the history: the draft, then each query passed."""

    def show(self, view: SearchView) -> None:
        state, results = view.state, view.results
        query, scorer = results.ranking.query, results.ranking.scorer
        # Typing runs ahead of the view, so only a query that came from elsewhere is put in.
        if state.query != self.agreed:
            self.agreed = self._given = harmless(state.query)
            self.put(self.agreed)
            if self.has_focus:
                self.select_if_given()

        title, self.placeholder = self.TITLE, _("Type some words")
        if state.like is not None:
            self.placeholder = plain(caption(results.searcher.index, state.like, 70))
            title = _(
                "Documents like {id} · esc goes back", id=results.searcher.index.id_of(state.like)
            )
        elif results.topic:
            title = _("Query · topic {id}", id=results.topic.id)
        for name, value in (
            (_("filter"), state.filter),
            (_("mask"), state.mask),
            (_("sort"), state.sort),
        ):
            title += f" · {name} {value}" if value else ""
        if title != self._title:
            self._title, self.border_title = title, as_text(span(title))
        self._view = view
        self._completions.scopes = (
            results.ranking.scopes if isinstance(results.ranking, LocalRanking) else None
        )
        self.on_resize()

        spans: list[tuple[Style, int, int]] = []
        if results.error:
            spans.append((_FAULT, *results.error.span))
        elif query and (reading := query.reading):
            spans += [(_SYNTAX, *token.span) for token in reading.syntax if token.kind != "atom"]
            spans += [(FAINT, *where) for where in reading.stop_words]
            for clause, where, _boost, excluded in reading.mentions:
                if isinstance(clause, HasTerm):
                    style = BAD if excluded else view.inks[clause.label].style + Style(bold=True)
                    is_idle = not (clause.term.df or (scorer and scorer.reads_any_word))
                    spans.append((style + Style(strike=is_idle), *where))
            spans += [(_FAULT, *slip.span) for slip in reading.slips]
        elif query:
            spans.append((FAINT, 0, len(self.value)))
        self._colours.spans = spans
        self.refresh()

    def on_resize(self) -> None:
        """The lower border: how the query was understood, and what it found."""
        if self._view is None:
            return
        results, room = self._view.results, self.outer_size.width - 6
        understood = span(f"= {text} ") if (text := results.ranking.understood) else []
        seconds = results.seconds
        took = f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:.1f} s"
        facts = [span(match_count(results.ranking), FAINT), span(took, FAINT)]
        if self._view.failed:
            facts = [span(_("no answer"), BAD)]
        right = span(" ") + as_many_as_fit(
            facts, span(" · ", FAINT), max(room - width_of(understood) - 2, width_of(facts[0]))
        )
        left = clip(understood, max(room - width_of(right) - 1, 0))
        rule = span("─" * (room - width_of(left) - width_of(right)), RULE)
        self.border_subtitle = as_text(left + rule + right)

    def action_cursor_right(self, select: bool = False) -> None:
        typed = self.value
        super().action_cursor_right(select)
        if self.value != typed:
            self.value = completed(typed, self.value[len(typed) :])
            self.cursor_position = len(self.value)

    async def action_recall(self, steps: int) -> None:
        if steps > 0:
            passed = [*self._recalled, self.value]
            if older := next((q for q in self._history.queries if q not in passed), None):
                self._recalled, self.value = passed, older
        elif self._recalled:
            self.value = self._recalled.pop()
        else:
            await self.action_leave()
        self.cursor_position = len(self.value)

    @property
    def _history(self) -> History:
        return cast("Explorer", self.app).workbench.history

    def select_if_given(self) -> None:
        """Typing goes on with the user's own query, and replaces any other."""
        if self.value == self._given:
            self.select_all()

    def watch_has_focus(self, has_focus: bool) -> None:
        super().watch_has_focus(has_focus)
        if has_focus:
            self.select_if_given()

    def on_blur(self) -> None:
        self._recalled, self.cursor_position = [], len(self.value)
        if self._view and not self._view.results.topic:
            self._history.add(self.value)

    async def action_leave(self) -> None:
        await self.app.run_action("results", self.parent)

    def action_erase(self) -> None:
        self.value = ""
