"""What opens over a tab: a sheet to read, or a line to type with suggestions under it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input

from tui_ir.i18n import N_
from tui_ir.render.blocks import Block, Exhibit, draw, exhibits_in
from tui_ir.render.text import Line, clip, span
from tui_ir.tui.bars import KeyBar
from tui_ir.tui.canvas import as_text
from tui_ir.tui.keys import QUIT, SAVE_HANDOUT
from tui_ir.tui.line_input import LineInput
from tui_ir.tui.pane import ListPane, TextPane
from tui_ir.tui.requests import OpenDialog, Request, Work

_WIDEST = 114

Suggestion = tuple[str, Line]
"""The answer that choosing it gives, and how it is listed."""


class Overlay(ModalScreen[None]):
    """One pane, over everything."""

    BINDINGS = [Binding("escape,q", "close", N_("back")), SAVE_HANDOUT, QUIT]

    def __init__(self, pane: TextPane[Any]) -> None:
        super().__init__()
        self.pane = pane

    def compose(self) -> ComposeResult:
        self.on_resize()
        yield self.pane
        yield KeyBar()

    def on_resize(self) -> None:
        screen = self.app.size
        width = min(screen.width, _WIDEST)
        lines = len(self.pane.text(width - 4))
        self.pane.styles.width = width
        self.pane.styles.height = min(max(lines, 3) + 2, screen.height - 1)

    def action_close(self) -> None:
        self.dismiss()


class Sheet(TextPane[Callable[[int], Sequence[Block]]]):
    """A titled text. Its view gives the lines, tables and charts for a width."""

    def __init__(self, title: str, blocks_for: Callable[[int], Sequence[Block]]) -> None:
        super().__init__()
        self._title = title
        self.show(blocks_for)

    def title(self) -> Line:
        return span(self._title)

    def text(self, width: int) -> list[Line]:
        return draw(self.view(width), width)

    def exhibits(self) -> list[Exhibit]:
        return exhibits_in(self.view(self.size.width))


def open_sheet(title: str, blocks_for: Callable[[int], Sequence[Block]]) -> Request:
    return OpenDialog(Overlay(Sheet(title, blocks_for)))


class _Suggestions(ListPane[list[Suggestion]], can_focus=False):
    """The list under a prompt's line, or a hint while the list is empty."""

    def __init__(self, hint: str) -> None:
        super().__init__()
        self._hint = hint

    def items(self, visible: range, width: int) -> list[Line]:
        return [clip(self.view[number][1], width) for number in visible]

    def empty(self) -> list[Line]:
        return self.notice(self._hint)


class Prompt(ModalScreen[None]):
    """Asks for a line of text."""

    BINDINGS = [
        Binding("up", "move(-1)", N_("choose"), key_display="↑↓"),
        Binding("down", "move(1)", show=False),
        Binding("tab", "complete", N_("complete"), priority=True),
        Binding("enter", "answer", show=False, priority=True),
        Binding("escape", "close", N_("cancel")),
        QUIT,
    ]

    def __init__(
        self,
        title: str,
        accept: Callable[[str], Request | None],
        value: str = "",
        *,
        suggest: Callable[[str], list[Suggestion]] | None = None,
        pick_first: bool = False,
        hint: str = "",
        check: Callable[[str], object] = str,
    ) -> None:
        """`check` gets the answer in the background, then `accept` on the screen's thread.

        If either raises an `Error`, the prompt stays open for the answer to be corrected. With
        `pick_first`, Enter takes the first suggestion unless another is chosen.
        """
        super().__init__()
        self._accept, self._check = accept, check
        self._suggest, self._pick_first = suggest, pick_first
        self._input = LineInput(value)
        self._input.border_title = as_text(span(title))
        self._list = _Suggestions(hint)
        self._list.set_class(suggest is None, "hint")

    def compose(self) -> ComposeResult:
        yield Vertical(self._input, self._list)
        yield KeyBar()

    def on_mount(self) -> None:
        self._offer()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self._suggest is not None or action not in ("move", "complete")

    def on_input_changed(self, event: Input.Changed) -> None:
        self._offer()

    def _offer(self) -> None:
        self._list.show(self._suggest(self._input.value) if self._suggest else [])
        self._list.show_items(len(self._list.view), 0 if self._pick_first else None)

    def action_answer(self) -> None:
        options, cursor = self._list.view, self._list.cursor
        answer = options[cursor][0] if options and cursor is not None else self._input.value

        def close(_checked: object) -> Request | None:
            request = self._accept(answer)
            self.dismiss()
            return request

        self._list.send(Work(partial(self._check, answer), close))

    def action_close(self) -> None:
        self.dismiss()

    def action_move(self, steps: int) -> None:
        self._list.action_move(steps)

    def action_complete(self) -> None:
        if self._list.view:
            self._input.set_text(self._list.view[self._list.cursor or 0][0])
