"""The query, coloured as it was understood."""

from rich.style import Style
from textual.binding import Binding
from textual.suggester import Suggester

from tui_ir.engine import Scopes
from tui_ir.engine.query import HasTerm, completed, completion
from tui_ir.i18n import N_, _, localized
from tui_ir.render.palette import BAD, FAINT, FAULT, RULE
from tui_ir.render.passages import caption
from tui_ir.render.results import match_count
from tui_ir.render.text import as_many_as_fit, clip, harmless, plain, span, width_of
from tui_ir.tui.canvas import Sender, as_text
from tui_ir.tui.line_input import Colours, LineInput
from tui_ir.tui.requests import TypeQuery
from tui_ir.tui.search.view import SearchView

_SYNTAX = Style(color="#b9c2d0", bold=True, italic=True)


def _styles(view: SearchView) -> list[tuple[Style, int, int]]:
    """How each stretch of the query is drawn, with the stretch's start and end."""
    if error := view.results.error:
        return [(FAULT, *error.span)]
    query, scorer = view.results.ranking.query, view.results.ranking.scorer
    if query is None:
        return []
    if not (reading := query.reading):
        return [(FAINT, 0, len(view.state.query))]
    spans = [(_SYNTAX, *token.span) for token in reading.syntax if token.kind != "atom"]
    spans += [(FAINT, *where) for where in reading.stop_words]
    for clause, where, _boost, excluded in reading.mentions:
        if isinstance(clause, HasTerm):
            style = BAD if excluded else view.inks[clause.label].style + Style(bold=True)
            is_idle = not (clause.term.collection_df or (scorer and scorer.reads_any_word))
            spans.append((style + Style(strike=is_idle), *where))
    return spans + [(FAULT, *slip.span) for slip in reading.slips]


class _Completions(Suggester):
    """Suggests how the last word, field or value of the query may end."""

    def __init__(self) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self.scopes: Scopes | None = None

    def ending(self, query: str) -> str:
        return harmless(completion(query, self.scopes)) if self.scopes and query else ""

    async def get_suggestion(self, value: str) -> str | None:
        return value + ending if (ending := self.ending(value)) else None


class QueryInput(LineInput, Sender):
    """The line that the query is typed in, with how it was understood on its lower border."""

    NAME = N_("Query")
    HELP = N_(
        'Words, "phrases", AND OR NOT ( ), +must -not, a NEAR/3 b, comput*, libary~, title:sun, '
        "year:>=2000, [a TO c], sun^2. A stop word is grey; a word that no document has is struck "
        "out. The lower border says how the query was understood."
    )
    BINDINGS = [
        Binding("enter,escape", "submit", N_("results, help and other keys"), key_display="⏎"),
        Binding("right", "cursor_right", N_("complete"), key_display="→"),
        Binding("up", "recall(1)", N_("history"), key_display="↑"),
        Binding("down", "recall(-1)", show=False),
        Binding("ctrl+u", "erase", N_("clear"), False),
    ]

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self.highlighter = self._colours = Colours()
        self._sent = ""
        """The state's query, as far as this widget knows."""
        self._may_complete = False
        self._given: str | None = None
        """The last query that came from elsewhere: an example, a topic or a lesson's."""
        self._title = ""
        self.suggester = self._completions = _Completions()
        self._view: SearchView | None = None
        self._recalled: list[str] = []
        """While Up walks back through the history: the draft, then each query passed."""

    def show_query(self, query: str) -> None:
        if query != self._sent:
            self._sent = self._given = harmless(query)
            self._colours.spans = []
            self.set_text(self._sent)
            if self.has_focus:
                self.select_if_given()

    def show(self, view: SearchView) -> None:
        state, results = view.state, view.results
        title, self.placeholder = _(self.NAME), _("Type some words")
        if state.like is not None:
            self.placeholder = plain(caption(results.searcher.index, state.like, 70))
            title = _(
                "Documents like {id} · esc goes back", id=results.searcher.index.id_of(state.like)
            )
        elif results.topic and "grades" not in state.omitted:
            title = _("Query · topic {id}", id=results.topic.id)
        elif view.trial:
            title = _("Query · a trial with the grades of topic {id}", id=view.trial.id)
        for name, value in (
            (_("filter"), state.filter),
            (_("mask"), state.mask),
            (_("sort"), state.sort),
        ):
            title += f" · {name} {value}" if value else ""
        if title != self._title:
            self._title, self.border_title = title, as_text(span(title))
        self._view = view
        self._completions.scopes = view.scopes
        self.on_resize()

        self._colours.spans = _styles(view)
        self.refresh()

    def on_resize(self) -> None:
        """The lower border: how the query was understood, and what it found."""
        if self._view is None:
            return
        results, room = self._view.results, self.outer_size.width - 6
        understood = span(f"= {text} ") if (text := results.ranking.understood) else []
        seconds = results.seconds
        took = localized(f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:.1f} s")
        facts = [span(match_count(results.ranking), FAINT), span(took, FAINT)]
        if self._view.previews:
            is_telling = bool(self._view.state.query) and results.ranking.has_syntax
            facts, understood = facts[:1], understood * is_telling
        omitted = self._view.state.omitted
        facts = facts[:1] if "timings" in omitted else facts
        understood *= "terms" not in omitted
        if self._view.failed:
            facts = [span(_("no answer"), BAD)]
        right = span(" ") + as_many_as_fit(
            facts, span(" · ", FAINT), max(room - width_of(understood) - 2, width_of(facts[0]))
        )
        left = clip(understood, max(room - width_of(right) - 1, 0))
        rule = span("─" * (room - width_of(left) - width_of(right)), RULE)
        self.border_subtitle = as_text(left + rule + right if left else right[1:])

    def watch_value(self, value: str) -> None:
        """Textual calls this whenever the text changes."""
        if value != self._sent:
            self._sent, self._may_complete = value, True
            self.send(TypeQuery(value))

    def action_cursor_right(self, select: bool = False) -> None:
        """At the end of what was just typed, → takes the completion that is on show."""
        is_at_end = self._may_complete and self.cursor_at_end and not select
        if is_at_end and (ending := self._completions.ending(self.value)):
            self.set_text(completed(self.value, ending))
        else:
            super().action_cursor_right(select)

    async def action_recall(self, steps: int) -> None:
        history = self._view.history if self._view else []
        if steps > 0:
            passed = [*self._recalled, self.value]
            if older := next((q for q in history if q not in passed), None):
                self._recalled, self.value = passed, older
        elif self._recalled:
            self.value = self._recalled.pop()
        else:
            await self.action_submit()
        self.cursor_position = len(self.value)

    def select_if_given(self) -> None:
        """Typing goes on with the user's own query until it is a topic, and replaces any other."""
        topic = self._view and self._view.results.topic
        if self.value == self._given or (topic and self.value == topic.query):
            self.select_all()

    def on_focus(self) -> None:
        self.select_if_given()

    def on_blur(self) -> None:
        self._recalled, self._may_complete = [], False
        self.cursor_position = len(self.value)

    def action_erase(self) -> None:
        self.value = ""
