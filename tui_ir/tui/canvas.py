"""The widget that everything is drawn with. It is given a view, and draws what is visible."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from rich.text import Text
from textual.filter import ANSIToTruecolor, LineFilter
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tui_ir.errors import Error
from tui_ir.render.blocks import Exhibit
from tui_ir.render.palette import BAD, FAINT
from tui_ir.render.text import Line, fit, paragraphs, restyled, span
from tui_ir.tui.requests import Request

View = TypeVar("View")


def as_text(line: Line) -> Text:
    """A line for Textual's own widgets, which would read a string as markup."""
    return Text.assemble(*((segment.text, segment.style or "") for segment in line))


def indented(lines: Sequence[Line]) -> list[Line]:
    return [span(" ") + line for line in lines]


class Sender(Widget):
    """A widget that asks for things to be done, without knowing who does them."""

    def send(self, request: Request | None) -> None:
        """Requests skip the widgets in between, so they arrive in the order they were sent."""
        if request:
            self.app.post_message(request)


class Canvas(Sender, Generic[View]):
    """A widget that shows the lines which `draw` makes of its view."""

    ALLOW_SELECT = False
    view: View

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.has_view = False
        self._notice: Sequence[str] = ()
        self._lines: list[Line] = []
        self._drawn_size: tuple[int, int] | None = None

    def show(self, view: View) -> None:
        self.view, self.has_view = view, True
        self.redraw()

    def show_notice(self, *texts: str) -> None:
        """Say why there is nothing to show. The widget's keys rest until it has a view again."""
        self._notice, self.has_view = texts, False
        self.redraw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.has_view

    def draw(self, width: int, height: int) -> list[Line]:
        """The visible lines. This runs on the screen's thread, so the view must hold all of it."""
        raise NotImplementedError

    def after_drawing(self) -> None:
        """Called before the lines that were just drawn are painted."""

    def exhibits(self) -> list[Exhibit]:
        """The tables and charts on show, whole, for a handout. This runs in the background."""
        return []

    def notice(self, *texts: str) -> list[Line]:
        """Faint paragraphs, to stand in for content."""
        return indented(paragraphs(texts, self.size.width - 2, FAINT))

    def redraw(self) -> None:
        self._drawn_size = None
        self.refresh()

    def lines(self) -> list[Line]:
        width, height = size = self.size
        if self._drawn_size != size:
            self._drawn_size = size
            self._lines = self._draw_or_explain(width, height) if width > 3 and height else []
            self.after_drawing()
        return self._lines

    def _draw_or_explain(self, width: int, height: int) -> list[Line]:
        try:
            return self.draw(width, height) if self.has_view else self.notice(*self._notice)
        except Error as error:
            return indented(paragraphs([str(error)], width - 2, BAD))

    def get_line_filters(self) -> Sequence[LineFilter]:
        """Our colours need no converting, and to look them over takes a tenth of a key's time."""
        return [f for f in super().get_line_filters() if not isinstance(f, ANSIToTruecolor)]

    def render_lines(self, crop: Region) -> list[Strip]:
        # Textual works out the size and the style anew on each access, so they are read once.
        self._painting = self.lines(), self.size.width, self.rich_style
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        lines, width, style = self._painting
        return Strip(restyled(fit(lines[y] if y < len(lines) else [], width), style), width)
