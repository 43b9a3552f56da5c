"""The least that a Textual app can do: the floor under the explorer's times."""

from textual.app import App, ComposeResult
from textual.widgets import Input, Static


class Minimal(App[None]):
    def compose(self) -> ComposeResult:
        line = Input()
        line.cursor_blink = False
        yield line
        yield Static("0 letters")

    def on_input_changed(self, event: Input.Changed) -> None:
        self.query_one(Static).update(f"{len(event.value)} letters")


if __name__ == "__main__":
    Minimal().run()
