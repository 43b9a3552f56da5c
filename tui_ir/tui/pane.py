"""The kinds of pane: a list, a table and a text."""

from typing import ClassVar

from textual import events
from textual.binding import Binding

from tui_ir.errors import Error
from tui_ir.i18n import N_, _, localized
from tui_ir.render.blocks import Exhibit
from tui_ir.render.page import Page
from tui_ir.render.palette import CURSOR, KEY
from tui_ir.render.table import Table
from tui_ir.render.text import Line, clip, fit, restyled, span
from tui_ir.tui.canvas import Canvas, View, as_text, indented
from tui_ir.tui.keys import HasKeys

MOST_SAVED_ROWS = 20_000
_HANDOUT_WIDTH = 200
READ = Binding("enter", "open", N_("read"), tooltip=N_("read the selected document"))
OPEN_POSTINGS = Binding(
    "enter", "open", N_("posting list"), tooltip=N_("open this term's postings")
)


class Pane(Canvas[View], HasKeys, can_focus=True):
    """A canvas with a titled border, which takes the focus. Links and lessons name it by its id."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id)
        self.position = ""
        """The text on the lower border, such as how far the pane is scrolled. `draw` sets it."""
        self._borders: tuple[Line, str] = [], ""

    def title(self) -> Line:
        """The text on the upper border, while there is a view."""
        return span(_(self.NAME) if self.NAME else "")

    def show_notice(self, *texts: str) -> None:
        super().show_notice(*texts)
        self.position = ""

    def after_drawing(self) -> None:
        # To set a border's text has Textual paint the pane again, even if the text is the same.
        title = self.title() if self.has_view else Pane.title(self)
        if (title, self.position) != self._borders:
            self._borders = title, self.position
            self.border_title = as_text(title)
            self.border_subtitle = as_text(span(self.position)) if self.position else None

    def on_focus(self) -> None:
        self.redraw()

    def on_blur(self) -> None:
        self.redraw()


class ListPane(Pane[View]):
    """A list of any length with a cursor, under a heading and over a footing."""

    BINDINGS = [
        Binding("up,k", "move(-1)", N_("move"), key_display="↑↓", show=False),
        Binding("down,j", "move(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("home", "jump(0)", show=False),
        Binding("end", "jump(-1)", show=False),
    ]
    RUNS_AHEAD = frozenset({"move", "page", "jump"})
    CURSOR_FOLLOWS_VIEW: ClassVar[bool] = False
    """Set it if a view holds only the items near its cursor, which then moves when a view comes."""
    heading_height = 0
    item_height = 1

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id)
        self.count = 0
        self.cursor: int | None = 0
        self._moving_to: int | None = None
        self._first = 0
        self._page = 1

    def items(self, visible: range, width: int) -> list[Line]:
        """The heading's lines, then each visible item's."""
        raise NotImplementedError

    def footing(self, width: int, height: int) -> list[Line]:
        return []

    def empty(self) -> list[Line]:
        """What is drawn when the list has no items."""
        return []

    def moved_to(self, item: int) -> None:
        """Called when the user moves the cursor."""

    def show_items(self, count: int, cursor: int | None) -> None:
        self.count, self._moving_to = count, None
        self.cursor = None if cursor is None else max(min(cursor, count - 1), 0)
        self.redraw()

    def show_notice(self, *texts: str) -> None:
        super().show_notice(*texts)
        self.count = 0

    def draw(self, width: int, height: int) -> list[Line]:
        self.position = ""
        if not self.count:
            return self.empty()
        footing = self.footing(width - 1, height)
        self._page = max((height - self.heading_height - len(footing)) // self.item_height, 1)
        visible = self._scroll_to_cursor()
        if self.count > self._page:
            self.position = localized(f"{(self.cursor or 0) + 1:,}/{self.count:,}")

        if not footing and (height - self.heading_height) % self.item_height:
            # The lines that are left over show the start of the next item.
            visible = range(visible.start, min(visible.stop + 1, self.count))
        lines = []
        for y, line in enumerate(self.items(visible, width - 1), -self.heading_height):
            if y < 0 or visible.start + y // self.item_height != self.cursor:
                lines.append(span(" ") + line)
                continue
            line = span(" " if y % self.item_height else "▸", KEY) + line
            lines.append(restyled(fit(line, width), CURSOR) if self.has_focus else line)
        return lines[:height] + indented([clip(line, width - 1) for line in footing])

    def _scroll_to_cursor(self) -> range:
        """The visible items. A step scrolls by one item, and a jump centres the cursor."""
        page = self._page
        if self.cursor is None:
            self._first = 0
        elif not self._first - 1 <= self.cursor <= self._first + page:
            self._first = self.cursor - page // 2
        else:
            self._first = min(max(self._first, self.cursor - page + 1), self.cursor)
        self._first = max(min(self._first, self.count - page), 0)
        return range(self._first, min(self._first + page, self.count))

    def action_jump(self, item: int) -> None:
        if not self.count:
            return
        item %= self.count
        if self.CURSOR_FOLLOWS_VIEW:
            self._moving_to = item
        else:
            self.show_items(self.count, item)
        self.moved_to(item)

    def action_move(self, steps: int) -> None:
        start = self.cursor if self._moving_to is None else self._moving_to
        self.action_jump(0 if start is None else max(min(start + steps, self.count - 1), 0))

    def action_page(self, pages: int) -> None:
        self.action_move(pages * self._page)

    def on_mouse_scroll_down(self) -> None:
        self.action_move(1)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-1)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        row = (offset.y - self.heading_height) // self.item_height if offset else -1
        if 0 <= row < min(self._page, self.count - self._first):
            self.action_jump(self._first + row)
            if event.chain == 2:
                self.app.simulate_key("enter")


class TablePane(ListPane[View]):
    """A list whose items are the rows of a table, which a handout gets whole."""

    heading_height = 1

    def table(self, rows: range, width: int) -> Table:
        """The table of just these rows. Few need `width`, since a table fits itself to any."""
        raise NotImplementedError

    def items(self, visible: range, width: int) -> list[Line]:
        return self.table(visible, width).lines(width)

    def exhibits(self) -> list[Exhibit]:
        if self.count > MOST_SAVED_ROWS:
            raise Error(_("a handout takes at most {n:,} rows", n=MOST_SAVED_ROWS))
        return [self.table(range(self.count), _HANDOUT_WIDTH)] if self.count else []


class TextPane(Pane[View]):
    """Lines that scroll, with no cursor."""

    BINDINGS = [
        Binding("up,k", "scroll_by(-1)", N_("scroll"), key_display="↑↓", show=False),
        Binding("down,j", "scroll_by(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown,space", "page(1)", show=False),
        Binding("home", "page(-999999)", show=False),
        Binding("end", "page(999999)", show=False),
    ]

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id)
        self.first_line = 0

    def text(self, width: int) -> list[Line] | Page:
        """All the lines, visible or not."""
        raise NotImplementedError

    def draw(self, width: int, height: int) -> list[Line]:
        text = self.text(width - 2)
        self.first_line = max(min(self.first_line, len(text) - height), 0)
        last = min(self.first_line + height, len(text))
        self.position = f"{last / len(text):.0%}" if len(text) > height else ""
        return indented([text[number] for number in range(self.first_line, last)])

    def action_scroll_by(self, lines: int) -> None:
        self.first_line += lines
        self.redraw()

    def action_page(self, pages: int) -> None:
        self.action_scroll_by(pages * max(self.size.height - 1, 1))

    def on_mouse_scroll_down(self) -> None:
        self.action_scroll_by(3)

    def on_mouse_scroll_up(self) -> None:
        self.action_scroll_by(-3)
