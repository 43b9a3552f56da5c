"""The widgets that everything is drawn with. They draw only what is visible."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.filter import ANSIToTruecolor, LineFilter
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tui_ir.errors import Error
from tui_ir.i18n import _
from tui_ir.render.blocks import Exhibit
from tui_ir.render.palette import BAD, CURSOR, FAINT, KEY
from tui_ir.render.passages import Page
from tui_ir.render.text import Line, clip, fit, paragraphs, restyled, span

if TYPE_CHECKING:
    from tui_ir.tui.app import Explorer


MOST_SAVED_ROWS = 20_000
READ = Binding("enter", "open", _("read"), tooltip=_("read the selected document"))
OPEN_POSTINGS = Binding("enter", "open", _("posting list"), tooltip=_("open this term's postings"))


def as_text(line: Line) -> Text:
    """A line for Textual's own widgets, which would read a string as markup."""
    return Text.assemble(*((segment.text, segment.style or "") for segment in line))


class Canvas(Widget):
    """Shows the lines that `draw` gives for its size."""

    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self._drawn: list[Line] = []
        self._drawn_for: tuple[int, int] | None = None
        self._is_late = False

    @property
    def explorer(self) -> "Explorer":
        return cast("Explorer", self.app)

    def draw(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def exhibits(self) -> list[Exhibit]:
        """Its tables and charts, whole, for a handout."""
        return []

    def redraw(self) -> None:
        self._drawn_for = None
        self.refresh()

    def lines(self) -> list[Line]:
        """While a server is asked for the new ones, the old ones stay."""
        if self._drawn_for != self.size:
            self._drawn_for, self._is_late = self.size, False
            self.explorer.fetcher.when_ready(self._draw_now, self._show_failure)
            self._is_late = True
        return self._drawn

    def _draw_now(self) -> None:
        width, height = self.size
        self._keep(self.draw(width, height) if width > 3 and height else [])

    def _show_failure(self, error: Error) -> None:
        self._keep(
            [span(" ") + line for line in paragraphs([str(error)], self.size.width - 2, BAD)]
        )

    def _keep(self, lines: list[Line]) -> None:
        self._drawn = lines
        if self._is_late:
            self.refresh()

    def get_line_filters(self) -> Sequence[LineFilter]:
        """Our colours need no converting, and to look them over takes a tenth of a key's time."""
        return [f for f in super().get_line_filters() if not isinstance(f, ANSIToTruecolor)]

    def render_lines(self, crop: Region) -> list[Strip]:
        # Textual works out each of these anew whenever it is asked.
        self._painting = self.lines(), self.size.width, self.rich_style
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        lines, width, style = self._painting
        return Strip(restyled(fit(lines[y] if y < len(lines) else [], width), style), width)


class Pane(Canvas, can_focus=True):
    """A canvas with a border, which takes the focus."""

    TITLE = ""
    HELP = ""

    def __init__(self) -> None:
        super().__init__()
        self._shown_position = ""
        if self.TITLE:
            self.entitle(span(self.TITLE))
        self.position = ""
        """How far it is scrolled, for its lower border. Drawing sets it."""

    def render_lines(self, crop: Region) -> list[Strip]:
        self.lines()
        if self.position != self._shown_position:
            self._shown_position = self.position
            self.border_subtitle = as_text(span(self.position)) if self.position else None
        return super().render_lines(crop)

    def entitle(self, title: Line) -> None:
        self.border_title = as_text(title)

    def on_focus(self) -> None:
        self.redraw()

    def on_blur(self) -> None:
        self.redraw()

    def message(self, *texts: str) -> list[Line]:
        """What an empty pane says instead, once its tab knows that it is empty."""
        if not getattr(self.parent, "is_filled", True):
            return []
        lines = paragraphs(texts, self.size.width - 2, FAINT)
        return [span(" ") + line for line in lines]


class ListPane(Pane):
    """A list of any length with a cursor, under a heading and over a footing."""

    BINDINGS = [
        Binding("up,k", "move(-1)", _("move"), key_display="↑↓", show=False),
        Binding("down,j", "move(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("home", "jump(0)", show=False),
        Binding("end", "jump(-1)", show=False),
    ]
    heading_height = 0
    item_height = 1

    def __init__(self) -> None:
        super().__init__()
        self.count = 0
        self.cursor: int | None = 0
        self._first = 0
        self._page = 1

    def items(self, visible: range, width: int) -> list[Line]:
        """The heading's lines, then each visible item's."""
        raise NotImplementedError

    def footing(self, width: int, height: int) -> list[Line]:
        return []

    def empty(self) -> list[Line]:
        return []

    def moved(self) -> None:
        """The user has moved the cursor."""

    def show_items(self, count: int, cursor: int | None) -> None:
        self.count = count
        self.cursor = None if cursor is None else max(min(cursor, count - 1), 0)
        self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        self.position = ""
        if not self.count:
            return self.empty()
        footing = self.footing(width - 1, height)
        self._page = page = max(
            (height - self.heading_height - len(footing)) // self.item_height, 1
        )
        if self.cursor is None:
            self._first = 0
        elif not self._first - 1 <= self.cursor <= self._first + page:
            self._first = self.cursor - page // 2
        else:
            self._first = min(max(self._first, self.cursor - page + 1), self.cursor)
        self._first = max(min(self._first, self.count - page), 0)
        visible = range(self._first, min(self._first + page, self.count))
        if self.count > page:
            self.position = f"{(self.cursor or 0) + 1:,}/{self.count:,}"

        lines = []
        for y, line in enumerate(self.items(visible, width - 1), -self.heading_height):
            if y < 0 or visible.start + y // self.item_height != self.cursor:
                lines.append(span(" ") + line)
                continue
            line = span(" " if y % self.item_height else "▸", KEY) + line
            lines.append(restyled(fit(line, width), CURSOR) if self.has_focus else line)
        return lines + [span(" ") + clip(line, width - 1) for line in footing]

    def action_jump(self, item: int) -> None:
        if self.count:
            self.cursor = item % self.count
            self.redraw()
            self.explorer.fetcher.when_ready(self.moved)

    def action_move(self, steps: int) -> None:
        target = 0 if self.cursor is None else self.cursor + steps
        self.action_jump(max(min(target, self.count - 1), 0))

    def action_page(self, pages: int) -> None:
        self.action_move(pages * self._page)

    def on_mouse_scroll_down(self) -> None:
        self.action_move(1)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-1)

    async def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        row = (offset.y - self.heading_height) // self.item_height if offset else -1
        if 0 <= row < min(self._page, self.count - self._first):
            self.action_jump(self._first + row)
            if event.chain == 2:
                await self.run_action("open")


class TextPane(Pane):
    """Lines that scroll, with no cursor."""

    BINDINGS = [
        Binding("up,k", "scroll_by(-1)", _("scroll"), key_display="↑↓", show=False),
        Binding("down,j", "scroll_by(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown,space", "page(1)", show=False),
        Binding("home", "page(-999999)", show=False),
        Binding("end", "page(999999)", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.first = 0

    def text(self, width: int) -> list[Line] | Page:
        raise NotImplementedError

    def draw(self, width: int, height: int) -> list[Line]:
        text = self.text(width - 2)
        self.first = max(min(self.first, len(text) - height), 0)
        last = min(self.first + height, len(text))
        self.position = f"{last / len(text):.0%}" if len(text) > height else ""
        return [span(" ") + text[number] for number in range(self.first, last)]

    def action_scroll_by(self, lines: int) -> None:
        self.first += lines
        self.redraw()

    def action_page(self, pages: int) -> None:
        self.action_scroll_by(pages * max(self.size.height - 1, 1))

    def on_mouse_scroll_down(self) -> None:
        self.action_scroll_by(3)

    def on_mouse_scroll_up(self) -> None:
        self.action_scroll_by(-3)
