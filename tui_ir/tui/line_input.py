"""Textual's Input, made safe for outside text."""

from textual.widgets import Input

from tui_ir.render.text import harmless


class LineInput(Input):
    def __init__(self, value: str = "", placeholder: str = "") -> None:
        super().__init__(harmless(value), placeholder, select_on_focus=False)
        self.cursor_blink = False

    def validate_value(self, value: str) -> str:
        return harmless(value)

    def put(self, value: str) -> None:
        """Set the text without announcing it as something that the user typed."""
        with self.prevent(Input.Changed):
            self.value = value
        self.cursor_position = len(value)
