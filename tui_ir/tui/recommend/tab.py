"""Ratings to edit, with the top N and the parts of a prediction following each change."""

from functools import partial
from pathlib import Path

from textual.binding import Binding
from textual.geometry import Region

from tui_ir.collection.base import Collection
from tui_ir.collection.local import LocalCollection
from tui_ir.errors import Error
from tui_ir.i18n import N_, _
from tui_ir.reading.formats.columns import number
from tui_ir.reading.layout import locate
from tui_ir.recommend import Recommender, open_ratings
from tui_ir.render.ratings import evaluation_blocks
from tui_ir.tui.dialogs import Prompt, open_sheet
from tui_ir.tui.keys import letter
from tui_ir.tui.layout import NARROW, SHORT, WIDE, Plan, columns, rows
from tui_ir.tui.recommend import suggestions
from tui_ir.tui.recommend.matrix import MatrixPane
from tui_ir.tui.recommend.panes import AddendsPane, ItemPane, ModelsPane, TopPane
from tui_ir.tui.recommend.view import (
    EditedRatings,
    RecommendView,
    UserAndItem,
    cell_of,
    usual_models,
)
from tui_ir.tui.requests import Change, Errand, Follow, OpenDialog, Request, Say
from tui_ir.tui.tab import Tab
from tui_ir.tui.workbench.state import State
from tui_ir.tui.workbench.workbench import Workbench

_BORDER_AND_HEADING = 3
_MATRIX_WIDTH = 47
_TALL = 28


def _own_ratings(collection: Collection) -> EditedRatings:
    if not (path := collection.source.layout.ratings):
        raise Error(_("{name} has no ratings.", name=collection.name))
    items = collection if isinstance(collection, LocalCollection) else None
    return EditedRatings.of(collection.name, open_ratings(path, items))


class RecommendTab(Tab[RecommendView]):
    """The open collection's ratings, or a file of them, to edit and to predict from."""

    NAME = N_("Recommend")
    HELP = N_("Edits stay on the screen, and never change the file.")
    SHOWS_SYSTEM = False
    BINDINGS = [
        Binding(
            "1", "rate('1')", N_("rate"), key_display="1-5", tooltip=N_("rate the selected cell")
        ),
        *(Binding(digit, f"rate('{digit}')", show=False) for digit in "023456789"),
        Binding(
            "delete,backspace", "rate('')", N_("remove"), tooltip=N_("empty the selected cell")
        ),
        letter("u", "undo", N_("undo an edit")),
        letter("m", "next_model", N_("use the next recommender"), show=True),
        Binding("equals_sign", "type_model", N_("type a recommender as a SPEC"), False, "="),
        letter("c", "evaluate", N_("measure on every fifth rating"), show=True),
        Binding("slash", "find", N_("query"), tooltip=N_("go to a user or an item")),
        letter("o", "open_ratings", N_("open films, or a file of ratings")),
    ]

    def __init__(self) -> None:
        self.matrix, self.why, self.top = MatrixPane("matrix"), AddendsPane("why"), TopPane("top")
        self.models, self.item = ModelsPane("models"), ItemPane("item")
        self._drafts: dict[Collection, EditedRatings] = {}
        """The ratings that are being edited, under the collection that was open for them."""
        super().__init__(self.matrix, self.why, self.top, self.models, self.item)

    def plan(self, area: Region) -> Plan:
        if not self.view or area.width < NARROW or area.height < SHORT - 2:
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
        return self.view is None or (pane is self.item and not self._recommender.catalogue)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        # While the view is awaited, these two must not pass for the keys that work everywhere.
        return action in ("open_ratings", "find") or self.view is not None

    def prepare(self, workbench: Workbench, state: State, height: int) -> RecommendView | Error:
        try:
            draft = self._drafts.get(workbench.collection) or _own_ratings(workbench.collection)
        except Error as error:
            return error
        self._drafts = {workbench.collection: draft}
        return RecommendView.of(draft, state)

    def show(self, view: RecommendView) -> None:
        if view.recommender.notes and not (self.view and self.view.draft is view.draft):
            self.send(Say("; ".join(view.recommender.notes)))
        super().show(view)

    def show_obstacle(self, error: Error) -> None:
        super().show_obstacle(error)
        self.matrix.show_notice(str(error), "", _("Press o to open films, or a file of ratings."))
        self.visit(self.matrix)

    @property
    def _draft(self) -> EditedRatings:
        assert self.view
        return self.view.draft

    @property
    def _recommender(self) -> Recommender:
        return self._draft.recommender

    @property
    def _cell(self) -> UserAndItem:
        return cell_of(self._recommender.ratings, self.workbench.state)

    @property
    def _model(self) -> str:
        return self.workbench.state.recommender or self._recommender.default_model

    def _ids(self, cell: UserAndItem) -> tuple[str, str]:
        return self._recommender.ratings.users[cell[0]], self._recommender.ratings.items[cell[1]]

    def action_rate(self, text: str) -> None:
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
            self.send(Change(cell=self._ids(cell)))

    def on_matrix_pane_opened(self) -> None:
        user, item = self._ids(self._cell)
        title = _("What {user} gives {item}", user=user, item=self._recommender.title(item))
        self.send(
            OpenDialog(Prompt(title, self.action_rate, hint=_("Leave it empty to clear it.")))
        )

    def action_undo(self) -> None:
        if not self._draft.edits:
            raise Error(_("nothing to undo"))
        cell, was = self._draft.edits.pop()
        self._draft.recommender = self._recommender.with_rating(*self._ids(cell), was)
        self.send(Change(cell=self._ids(cell)))

    def action_next_model(self) -> None:
        names = usual_models(self._recommender)
        place = names.index(self._model) + 1 if self._model in names else 0
        self.send(Change(recommender=names[place % len(names)]))

    def action_type_model(self) -> None:
        def accept(spec: str) -> None:
            self.send(Change(recommender=self._recommender.fitted(spec.strip()).name))

        title = _("Recommender, such as user-knn:k=2,similarity=pearson")
        self.send(OpenDialog(Prompt(title, accept, self._model, suggest=suggestions.models)))

    def action_evaluate(self) -> None:
        names = dict.fromkeys([self._model, *usual_models(self._recommender)])
        evaluate = partial(self._recommender.evaluate, None, names)
        title = _("With every fifth rating held out")
        self.send(
            Errand(evaluate, lambda found: open_sheet(title, partial(evaluation_blocks, found)))
        )

    def action_find(self) -> None:
        def accept(answer: str) -> None:
            kind, _space, id = answer.partition(" ")
            ratings, (user, item) = self._recommender.ratings, self._ids(self._cell)
            if id not in {"user": ratings.user_numbers, "item": ratings.item_numbers}.get(kind, ()):
                raise Error(_("no user or item has this name"))
            self.send(Follow(cell=(id, item) if kind == "user" else (user, id)))

        if self.view:
            suggest = partial(suggestions.users_and_items, self._recommender)
            prompt = Prompt(_("User or item"), accept, suggest=suggest, pick_first=True)
            self.send(OpenDialog(prompt))

    def action_open_ratings(self) -> None:
        def begin(name: str, recommender: Recommender) -> Request:
            self._drafts = {self.workbench.collection: EditedRatings.of(name, recommender)}
            return Change(recommender="", cell=None)

        def accept(text: str) -> Request:
            source = text.strip() or "films"
            locate(source)
            return Errand(partial(open_ratings, source), partial(begin, Path(source).name))

        title = _("Open a file of ratings, or press Enter for films")
        self.send(OpenDialog(Prompt(title, accept, suggest=suggestions.sources)))
