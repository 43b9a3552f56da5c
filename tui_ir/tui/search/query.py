"""The query, coloured as it was understood."""

from rich.highlighter import Highlighter
from rich.style import Style
from rich.text import Text
from textual.binding import Binding

from tui_ir.engine.query.query import TypedQuery
from tui_ir.i18n import _
from tui_ir.render.palette import BAD, FAINT
from tui_ir.render.results import match_count
from tui_ir.render.text import harmless, span
from tui_ir.tui.line_input import LineInput
from tui_ir.tui.pane import as_text
from tui_ir.tui.search.view import SearchView

_FAULT = BAD + Style(underline=True)


class _Colours(Highlighter):
    def __init__(self) -> None:
        self.spans: list[tuple[Style, int, int]] = []

    def highlight(self, text: Text) -> None:
        for style, start, end in self.spans:
            text.stylize(style, start, end)


class QueryInput(LineInput):
    TITLE = _("Query")
    HELP = _(
        "Words, AND, OR, NOT and brackets. A stop word is grey; a word that no document has is "
        "struck out."
    )
    BINDINGS = [
        Binding(
            "enter,down,escape", "leave", _("results, help and the other keys"), key_display="⏎"
        ),
        Binding("ctrl+u", "erase", _("clear")),
    ]

    def __init__(self) -> None:
        super().__init__(placeholder=_("Type some words"))
        self.highlighter = self._colours = _Colours()
        self.agreed = ""
        """The text that the workbench last got from here, or gave."""
        self._untouched = True
        self._title = ""

    def show(self, view: SearchView) -> None:
        state, results = view.state, view.results
        query = results.ranking.query
        # Typing runs ahead of the view, so only a query that came from elsewhere is put in.
        if state.query != self.agreed:
            self.agreed = harmless(state.query)
            self.put(self.agreed)
            if self._untouched:
                # The first key replaces the example.
                self.select_all()
        self._untouched = False

        title = self.TITLE
        if state.like is not None:
            title = _(
                "Documents like {id} · esc goes back", id=results.searcher.index.id_of(state.like)
            )
        elif results.topic:
            title = _("Query · topic {id}", id=results.topic.id)
        if title != self._title:
            self._title, self.border_title = title, as_text(span(title))
        took = f"{results.seconds * 1000:.1f} ms"
        facts = f"{results.searcher.system} · {match_count(results.ranking)} · {took}"
        self.border_subtitle = as_text(span(facts, FAINT))

        spans: list[tuple[Style, int, int]] = []
        if results.error:
            spans.append((_FAULT, *results.error.span))
        elif isinstance(query, TypedQuery):
            binder = query.binder
            spans += [(FAINT, *where) for _word, where in binder.stop_words]
            for term, _boost, where, excluded in binder.mentions:
                style = BAD if excluded else view.inks[term.label].style + Style(bold=True)
                spans.append((style + Style(strike=not term.df), *where))
            spans += [(_FAULT, *note.span) for note in binder.notes]
        else:
            spans.append((FAINT, 0, len(self.value)))
        self._colours.spans = spans
        self.refresh()

    async def action_leave(self) -> None:
        self.cursor_position = len(self.value)
        await self.app.run_action("results", self.parent)

    def action_erase(self) -> None:
        self.value = ""
