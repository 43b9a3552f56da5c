"""The widget that a line is typed in."""

from rich.highlighter import Highlighter
from rich.style import Style
from rich.text import Text
from textual.widgets import Input

from tui_ir.render.text import harmless
from tui_ir.tui.keys import HasKeys


class Colours(Highlighter):
    """Styles the stretches of a line that it is given."""

    def __init__(self) -> None:
        self.spans: list[tuple[Style, int, int]] = []

    def highlight(self, text: Text) -> None:
        for style, start, end in self.spans:
            text.stylize(style, start, end)


class LineInput(Input, HasKeys):
    """Textual's Input, made safe for outside text."""

    RUNS_AHEAD = frozenset(
        {"cursor_left", "cursor_right", "cursor_left_word", "cursor_right_word", "home", "end"}
        | {"delete_left", "delete_right", "delete_left_word", "delete_left_all", "erase"}
    )

    def __init__(self, value: str = "", id: str | None = None) -> None:
        super().__init__(harmless(value), select_on_focus=False, id=id)
        self.cursor_blink = False

    def needs_view(self, action: str) -> bool:
        return action not in self.RUNS_AHEAD

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """One line has nothing to scroll, so the keys that would do that go to its parents."""
        return not action.startswith(("scroll_", "page_"))

    def validate_value(self, value: str) -> str:
        return harmless(value)

    async def type_text(self, text: str) -> None:
        """Put the first line of `text` at the cursor, in place of what is selected."""
        self.replace(text.splitlines()[0], *self.selection)

    def set_text(self, text: str) -> None:
        self.value = text
        self.cursor_position = len(text)
