"""The rating matrix. Items run down the side, since titles are longer than users' names."""

from rich.cells import cell_len
from textual import events
from textual.binding import Binding

from tui_ir.i18n import _
from tui_ir.render.palette import CHOSEN, FAINT, KEY, RULE, STRONG
from tui_ir.render.ratings import NEIGHBOUR
from tui_ir.render.text import Line, fit, span
from tui_ir.tui.pane import ListPane
from tui_ir.tui.recommend.view import Cell, RecommendView

_TITLE_WIDTHS = (18, 34)
_LONGEST_NAME = 10
_PREDICTION_WIDTH = len("(3.5)")


class MatrixPane(ListPane):
    TITLE = _("Ratings")
    HELP = _(
        "A column for each user. The ratings that the selected prediction draws on are underlined,"
        " yours have a star, and predictions are in brackets."
    )
    BINDINGS = [
        Binding("left,h", "across(-1)", _("another user"), False, "←→"),
        Binding("right,l", "across(1)", show=False),
        Binding("enter", "open", _("type a rating, such as 3.5"), False),
    ]
    heading_height = 1

    def __init__(self) -> None:
        super().__init__()
        self.view: RecommendView | None = None
        self._absence: list[str] = []
        self._edited: set[Cell] = set()
        self._user = self._first_user = 0
        self._title_width = self._cell_width = 1

    def show(self, view: RecommendView, name: str, edited: set[Cell]) -> None:
        self.view, self._edited, self._user = view, edited, view.cell[0]
        self.entitle(span(name) + span(f" · {view.model}", FAINT))
        self.show_items(len(view.recommender.ratings.items), view.cell[1])

    def show_absence(self, *texts: str) -> None:
        self.view, self._absence = None, list(texts)
        self.entitle(span(self.TITLE))
        self.show_items(0, None)

    def empty(self) -> list[Line]:
        return self.message(*self._absence)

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
        assert view
        ratings, users = view.recommender.ratings, self._lay_out(view, width - 1)
        if len(users) < len(ratings.users):
            across = f"↔ {self._user + 1:,}/{len(ratings.users):,}"
            self.position = f"{across}  ↕ {self.position}" if self.position else across
        parts = view.prediction.parts
        voters = {(ratings.user_numbers[p.id], view.cell[1]) for p in parts if p.kind == "user"}
        voters |= {(view.cell[0], ratings.item_numbers[p.id]) for p in parts if p.kind == "item"}
        given = {user: ratings.given_by(user) for user in users}

        def content(user: int, item: int) -> Line:
            value, is_chosen = given[user].get(item), (user, item) == (self._user, self.cursor)
            if value is not None:
                text = f"{value:g}"
            elif user == view.cell[0] and self._cell_width > _PREDICTION_WIDTH:
                text = f"({view.ranking[item]:.1f})"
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

    def moved(self) -> None:
        if self.view:
            ratings = self.view.recommender.ratings
            self.explorer.change(cell=(ratings.users[self._user], ratings.items[self.cursor or 0]))

    def action_across(self, steps: int) -> None:
        if self.view:
            last = len(self.view.recommender.ratings.users) - 1
            self._user = max(min(self._user + steps, last), 0)
            self.redraw()
            self.moved()

    async def action_open(self) -> None:
        await self.app.run_action("type_rating", self.parent)

    async def on_click(self, event: events.Click) -> None:
        """Chooses the column. Textual then calls the list's own handler, for the row."""
        offset = event.get_content_offset(self)
        if offset and offset.x > self._title_width:
            column = (offset.x - 1 - self._title_width) // self._cell_width
            self.action_across(self._first_user + column - self._user)
