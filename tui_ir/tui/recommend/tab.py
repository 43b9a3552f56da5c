"""Ratings to edit, with the top N and the parts of a prediction following each change."""

from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path

from textual.binding import Binding
from textual.geometry import Region

from tui_ir.collection.base import Collection
from tui_ir.collection.local import LocalCollection
from tui_ir.errors import Error
from tui_ir.i18n import _
from tui_ir.reading.formats.columns import number
from tui_ir.reading.layout import locate
from tui_ir.recommend import Recommender, open_ratings
from tui_ir.render.ratings import evaluation_blocks
from tui_ir.tui.dialogs import Prompt
from tui_ir.tui.recommend import suggestions
from tui_ir.tui.recommend.matrix import MatrixPane
from tui_ir.tui.recommend.panes import ItemPane, ModelsPane, TopPane, WhyPane
from tui_ir.tui.recommend.view import Cell, RecommendView, cell_of, usual_models
from tui_ir.tui.tab import NARROW, SHORT, WIDE, Plan, Tab, columns, rows
from tui_ir.tui.workbench.state import State
from tui_ir.tui.workbench.workbench import Workbench

_BORDER_AND_HEADING = 3
_MATRIX_WIDTH = 47
_TALL = 28


@dataclass
class _Draft:
    """Ratings with the user's edits. Only the screen holds them."""

    name: str
    recommender: Recommender
    scale: tuple[float, float]
    """Of the ratings as they were read."""
    edits: list[tuple[Cell, float | None]] = field(default_factory=list)
    """Each with what the cell held before."""


@lru_cache(maxsize=1)
def _own_ratings(collection: Collection) -> Recommender | str:
    """The collection's ratings, or why there are none."""
    path = collection.source.layout.ratings
    try:
        if path:
            return open_ratings(
                path, collection if isinstance(collection, LocalCollection) else None
            )
    except Error as error:
        return str(error)
    return _("{name} has no ratings.", name=collection.name)


class RecommendTab(Tab):
    TITLE = _("Recommend")
    HELP = _("Edits stay on the screen, and never change the file.")
    SHOWS_SYSTEM = False
    BINDINGS = [
        Binding(
            "1", "rate('1')", _("rate"), key_display="1-5", tooltip=_("rate the selected cell")
        ),
        *(Binding(digit, f"rate('{digit}')", show=False) for digit in "023456789"),
        Binding("x,delete,backspace", "rate('')", _("clear"), tooltip=_("empty the selected cell")),
        Binding("u", "undo", _("undo an edit"), False),
        Binding("m", "next_model", _("model"), tooltip=_("use the next recommender")),
        Binding("equals_sign", "type_model", _("type a recommender as a SPEC"), False, "="),
        Binding("e", "evaluate", _("evaluate"), tooltip=_("measure on every fifth rating")),
        Binding("f", "find", _("find"), tooltip=_("go to a user or an item")),
        Binding("r", "open_ratings", _("ratings"), tooltip=_("open films, or a file of ratings")),
    ]

    def __init__(self) -> None:
        self.matrix, self.why = MatrixPane(), WhyPane()
        self.top, self.models, self.item = TopPane(), ModelsPane(), ItemPane()
        self._draft: _Draft | None = None
        self._collection: Collection | None = None
        """The one that was open when the draft began."""
        super().__init__(self.matrix, self.why, self.top, self.models, self.item)

    def plan(self, area: Region) -> Plan:
        if not self._draft or area.width < NARROW or area.height < SHORT - 2:
            return {}
        whole = self.matrix.count + _BORDER_AND_HEADING
        if area.width >= WIDE and area.height >= _TALL:
            left, right = columns(area, 0.52, 0.48)
            listed = self.models.count + _BORDER_AND_HEADING
            matrix, top, models = rows(left, min(whole, area.height // 2), 1.0, listed)
            plan: Plan = {matrix: [self.matrix], top: [self.top], models: [self.models]}
            if not self._recommender.catalogue:
                return plan | {right: [self.why]}
            why, item = rows(right, 0.6, 0.4)
            return plan | {why: [self.why], item: [self.item]}
        left, why = columns(area, max(_MATRIX_WIDTH, area.width // 2), 1.0)
        # The list goes below only if that leaves a dozen items in view, or all there are.
        if area.height - 6 >= min(whole, 12 + _BORDER_AND_HEADING):
            matrix, top = rows(left, min(whole, area.height - 6), 1.0)
        else:
            matrix, (why, top) = left, rows(why, 1.0, 5)
        return {matrix: [self.matrix], why: [self.why, self.models, self.item], top: [self.top]}

    def skips(self, pane: object) -> bool:
        return self._draft is None or (pane is self.item and not self._recommender.catalogue)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action == "open_ratings" or self._draft is not None

    def prepare(self, workbench: Workbench, state: State) -> RecommendView | str:
        draft = self._draft if self._collection is workbench.collection else None
        found = draft.recommender if draft else _own_ratings(workbench.collection)
        return found if isinstance(found, str) else RecommendView.of(found, state)

    def show(self, view: RecommendView | str) -> None:
        collection = self.explorer.workbench.collection
        if isinstance(view, str):
            self._draft = None
            self.matrix.show_absence(view, "", _("Press r to open films, or a file of ratings."))
            self.visit(self.matrix)
        else:
            if self._draft is None or self._collection is not collection:
                self._begin(collection.name, view.recommender)
            assert self._draft
            self.matrix.show(view, self._draft.name, {cell for cell, _was in self._draft.edits})
            for pane in self.why, self.top, self.models, self.item:
                pane.show(view)
        self.place_panes()

    def _begin(self, name: str, recommender: Recommender) -> None:
        self._draft = _Draft(name, recommender, recommender.ratings.scale)
        self._collection = self.explorer.workbench.collection
        self.refresh_bindings()
        if recommender.notes:
            self.explorer.key_bar.say("; ".join(recommender.notes))

    @property
    def _recommender(self) -> Recommender:
        assert self._draft
        return self._draft.recommender

    @property
    def _cell(self) -> Cell:
        return cell_of(self._recommender.ratings, self.explorer.workbench.state)

    @property
    def _model(self) -> str:
        return self.explorer.workbench.state.recommender or self._recommender.default_model

    def _ids(self, cell: Cell) -> tuple[str, str]:
        return self._recommender.ratings.users[cell[0]], self._recommender.ratings.items[cell[1]]

    def action_rate(self, text: str) -> None:
        assert self._draft
        value, cell = number(text), self._cell
        low, high = self._draft.scale
        if low >= 1 and high <= 5:
            # A few ratings may not reach both ends of the usual scale.
            low, high = 1, 5
        if text.strip() and (value is None or not low <= value <= high):
            raise Error(_("a rating here is a number from {low:g} to {high:g}", low=low, high=high))
        if value != (was := self._recommender.ratings.given_by(cell[0]).get(cell[1])):
            self._draft.recommender = self._recommender.with_rating(*self._ids(cell), value)
            self._draft.edits.append((cell, was))
            self.explorer.change(cell=self._ids(cell))

    def action_type_rating(self) -> None:
        user, item = self._ids(self._cell)
        title = _("What {user} gives {item}", user=user, item=self._recommender.title(item))
        self.app.push_screen(Prompt(title, self.action_rate, hint=_("Leave it empty to clear it.")))

    def action_undo(self) -> None:
        if not (self._draft and self._draft.edits):
            raise Error(_("nothing to undo"))
        cell, was = self._draft.edits.pop()
        self._draft.recommender = self._recommender.with_rating(*self._ids(cell), was)
        self.explorer.change(cell=self._ids(cell))

    def action_next_model(self) -> None:
        names = usual_models(self._recommender)
        place = names.index(self._model) + 1 if self._model in names else 0
        self.explorer.change(recommender=names[place % len(names)])

    def action_type_model(self) -> None:
        def accept(spec: str) -> None:
            self.explorer.change(recommender=self._recommender.fitted(spec.strip()).name)

        title = _("Recommender, such as user-knn:k=2,similarity=pearson")
        self.app.push_screen(Prompt(title, accept, self._model, suggestions.models))

    def action_evaluate(self) -> None:
        names = dict.fromkeys([self._model, *usual_models(self._recommender)])
        self.explorer.in_background(
            partial(self._recommender.evaluate, None, names),
            lambda found: self.explorer.show_sheet(
                _("With every fifth rating held out"), partial(evaluation_blocks, found)
            ),
        )

    def action_find(self) -> None:
        def accept(answer: str) -> None:
            kind, _space, id = answer.partition(" ")
            ratings, (user, item) = self._recommender.ratings, self._ids(self._cell)
            if id not in {"user": ratings.user_numbers, "item": ratings.item_numbers}.get(kind, ()):
                raise Error(_("no user or item has this name"))
            self.explorer.follow(cell=(id, item) if kind == "user" else (user, id))

        suggest = partial(suggestions.users_and_items, self._recommender)
        self.app.push_screen(Prompt(_("User or item"), accept, suggest=suggest, pick_first=True))

    def action_open_ratings(self) -> None:
        def adopt(name: str, recommender: Recommender) -> None:
            self._begin(name, recommender)
            self.explorer.change(recommender="", cell=None)

        def accept(text: str) -> None:
            source = text.strip() or "films"
            locate(source)
            work = partial(open_ratings, source)
            self.call_after_refresh(
                self.explorer.in_background, work, partial(adopt, Path(source).name)
            )

        title = _("Open a file of ratings, or press Enter for films")
        self.app.push_screen(Prompt(title, accept, suggest=suggestions.sources))
