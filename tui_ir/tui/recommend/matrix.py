"""The rating matrix. Items run down the side, since titles are longer than users' names."""

from rich.cells import cell_len
from textual import events
from textual.binding import Binding
from textual.message import Message

from tui_ir.i18n import N_, localized
from tui_ir.render.palette import CHOSEN, FAINT, KEY, RULE, STRONG
from tui_ir.render.ratings import NEIGHBOUR
from tui_ir.render.text import Line, fit, span
from tui_ir.tui.pane import ListPane
from tui_ir.tui.recommend.view import RecommendView, UserAndItem
from tui_ir.tui.requests import Change

_TITLE_WIDTHS = (18, 34)
_LONGEST_NAME = 10
_PREDICTION_WIDTH = len("(3.5)")


class MatrixPane(ListPane[RecommendView]):
    """The ratings, a row for each item and a column for each user, with one cell selected."""

    NAME = N_("Ratings")
    HELP = N_(
        "A column for each user. The ratings that the selected prediction draws on are underlined,"
        " yours have a star, and predictions are in brackets."
    )
    BINDINGS = [
        Binding("left", "across(-1)", N_("another user"), False, "←→"),
        Binding("right", "across(1)", show=False),
        Binding("enter", "open", N_("type a rating, such as 3.5"), False),
    ]
    RUNS_AHEAD = ListPane.RUNS_AHEAD | {"across"}
    heading_height = 1

    class Opened(Message):
        """The user wants to type a rating in the selected cell."""

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self._edited: set[UserAndItem] = set()
        self._user = self._first_user = 0
        self._title_width = self._cell_width = 1

    def show(self, view: RecommendView) -> None:
        super().show(view)
        self._edited, self._user = {cell for cell, _was in view.draft.edits}, view.cell[0]
        self.show_items(len(view.recommender.ratings.items), view.cell[1])

    def title(self) -> Line:
        if "model" in self.view.omitted:
            return super().title()
        return span(self.view.draft.name) + span(f" · {self.view.model}", FAINT)

    def _lay_out(self, view: RecommendView, width: int) -> range:
        """Choose the widths, and the users that are in sight."""
        ratings = view.recommender.ratings
        count, narrowest = len(ratings.users), min(_TITLE_WIDTHS[0], width // 2)
        name = min(max(map(cell_len, ratings.users)), _LONGEST_NAME)
        self._cell_width = max(name, ratings.longest_value) + 1
        roomy = max(self._cell_width, _PREDICTION_WIDTH + 1)
        if width - narrowest >= roomy * min(count, 8):
            self._cell_width = roomy
        wanted = _TITLE_WIDTHS[1] if view.recommender.catalogue else _LONGEST_NAME
        left_over = width - count * self._cell_width
        self._title_width = min(
            left_over if left_over >= narrowest else max(narrowest, width // 3), wanted
        )
        shown = max((width - self._title_width) // self._cell_width, 1)
        first = min(max(self._first_user, self._user - shown + 1), self._user)
        self._first_user = first = max(min(first, count - shown), 0)
        return range(first, min(first + shown, count))

    def items(self, visible: range, width: int) -> list[Line]:
        view = self.view
        ratings, users = view.recommender.ratings, self._lay_out(view, width - 1)
        if len(users) < len(ratings.users):
            across = localized(f"↔ {self._user + 1:,}/{len(ratings.users):,}")
            self.position = f"{across}  ↕ {self.position}" if self.position else across
        parts = view.prediction.parts
        voters = {(ratings.user_numbers[p.id], view.cell[1]) for p in parts if p.kind == "user"}
        voters |= {(view.cell[0], ratings.item_numbers[p.id]) for p in parts if p.kind == "item"}
        given = {user: ratings.given_by(user) for user in users}

        def content(user: int, item: int) -> Line:
            value, is_chosen = given[user].get(item), (user, item) == (self._user, self.cursor)
            if value is not None:
                text = localized(f"{value:g}")
            elif user == view.cell[0] and self._cell_width > _PREDICTION_WIDTH:
                text = localized(f"({view.ranking[item]:.1f})")
                text = text if len(text) < self._cell_width else "·"
            else:
                text = "·"
            star = span("*" * ((user, item) in self._edited), KEY)
            if is_chosen:
                return star + span(("?" if text == "·" else text), CHOSEN)
            if (user, item) in voters:
                return star + NEIGHBOUR.word(text)
            return star + span(text, None if value is not None else RULE if text == "·" else FAINT)

        heading = span(" " * self._title_width)
        for user in users:
            name = span(ratings.users[user], KEY if user == self._user else FAINT)
            heading += span(" ") + fit(name, self._cell_width - 1, right=True)
        lines = [heading]
        for item in visible:
            title = span(view.title(item), STRONG if item == self.cursor else None)
            line = fit(title, self._title_width)
            for user in users:
                line += fit(content(user, item), self._cell_width, right=True)
            lines.append(line)
        return lines

    def moved_to(self, item: int) -> None:
        ratings = self.view.recommender.ratings
        self.send(Change(cell=(ratings.users[self._user], ratings.items[item])))

    def action_across(self, steps: int) -> None:
        last = len(self.view.recommender.ratings.users) - 1
        self._user = max(min(self._user + steps, last), 0)
        self.action_jump(self.cursor or 0)

    def action_open(self) -> None:
        self.post_message(self.Opened())

    def on_click(self, event: events.Click) -> None:
        """Choose the column. Textual then calls the list's own handler, which chooses the row."""
        offset = event.get_content_offset(self)
        if self.has_view and offset and offset.x > self._title_width:
            column = (offset.x - 1 - self._title_width) // self._cell_width
            self.action_across(self._first_user + column - self._user)
