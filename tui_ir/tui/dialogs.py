"""What opens over a tab: a sheet to read, or a line to type with suggestions under it."""

from collections.abc import Callable, Sequence

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input

from tui_ir.errors import Error
from tui_ir.i18n import _
from tui_ir.render.blocks import Block, draw
from tui_ir.render.text import Line, clip, span
from tui_ir.tui.bars import KeyBar
from tui_ir.tui.line_input import LineInput
from tui_ir.tui.pane import ListPane, TextPane, as_text

_WIDEST = 114

Suggestion = tuple[str, Line]
"""What choosing it answers, and how it is shown."""


class Overlay(ModalScreen[None]):
    """One pane, over everything."""

    BINDINGS = [Binding("escape,q", "dismiss", _("back"))]

    def __init__(self, pane: TextPane) -> None:
        super().__init__()
        self.pane = pane

    def compose(self) -> ComposeResult:
        yield self.pane
        yield KeyBar()

    def on_resize(self) -> None:
        width = min(self.size.width, _WIDEST)
        lines = len(self.pane.text(width - 4))
        self.pane.styles.width = width
        self.pane.styles.height = min(max(lines, 3) + 2, self.size.height - 1)


class Sheet(TextPane):
    def __init__(self, title: str, lines_for: Callable[[int], Sequence[Block]]) -> None:
        super().__init__()
        self.entitle(span(title))
        self._lines_for = lines_for

    def text(self, width: int) -> list[Line]:
        return draw(self._lines_for(width), width)


class _Suggestions(ListPane, can_focus=False):
    def __init__(self, hint: str, accept: Callable[[], None]) -> None:
        super().__init__()
        self.options: list[Suggestion] = []
        self._hint, self._accept = hint, accept

    def items(self, visible: range, width: int) -> list[Line]:
        return [clip(self.options[number][1], width) for number in visible]

    def empty(self) -> list[Line]:
        return self.message(self._hint)

    def action_open(self) -> None:
        self._accept()


class Prompt(ModalScreen[None]):
    """Asks for a line. `accept` gets it, and may raise an error to have it corrected."""

    BINDINGS = [
        Binding("up", "move(-1)", _("choose"), key_display="↑↓"),
        Binding("down", "move(1)", show=False),
        Binding("tab", "complete", _("complete"), priority=True),
        Binding("escape", "dismiss", _("cancel")),
    ]

    def __init__(
        self,
        title: str,
        accept: Callable[[str], None],
        value: str = "",
        suggest: Callable[[str], list[Suggestion]] | None = None,
        hint: str = "",
        pick_first: bool = False,
    ) -> None:
        """With `pick_first`, Enter takes the first suggestion unless another is chosen."""
        super().__init__()
        self._accept, self._suggest, self._pick_first = accept, suggest, pick_first
        self._input = LineInput(value)
        self._input.border_title = as_text(span(title))
        self._list = _Suggestions(hint, self._submit)
        self._list.set_class(suggest is None, "hint")
        self._keys = KeyBar()
        self._answered = False

    def compose(self) -> ComposeResult:
        yield Vertical(self._input, self._list)
        yield self._keys

    def on_mount(self) -> None:
        self._offer()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self._suggest is not None or action not in ("move", "complete")

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        self._keys.say("")
        self._offer()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        self._submit()

    def _offer(self) -> None:
        self._list.options = self._suggest(self._input.value) if self._suggest else []
        self._list.show_items(len(self._list.options), 0 if self._pick_first else None)

    def _submit(self) -> None:
        self._list.explorer.fetcher.when_ready(self._answer, self._complain)

    def _complain(self, error: Error) -> None:
        self._keys.say(str(error), is_error=True)

    def _answer(self) -> None:
        # It may have been cancelled while a server was being asked.
        if not (self.is_attached and self.is_active):
            return
        options, cursor = self._list.options, self._list.cursor
        # If `accept` opens a screen over this one, this one leaves when that one has.
        screens = len(self.app.screen_stack)
        self._accept(options[cursor][0] if options and cursor is not None else self._input.value)
        self._answered = True
        if len(self.app.screen_stack) == screens:
            self.dismiss()

    def on_screen_resume(self) -> None:
        if self._answered:
            self.dismiss()

    def action_move(self, steps: int) -> None:
        self._list.action_move(steps)

    def action_complete(self) -> None:
        if self._list.options:
            self._input.put(self._list.options[self._list.cursor or 0][0])
            self._offer()
