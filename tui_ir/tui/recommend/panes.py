"""The top N, and of the selected cell its parts, its other predictions and its item."""

from textual.binding import Binding

from tui_ir.i18n import _
from tui_ir.recommend.spec import MODELS
from tui_ir.render.bars import bar
from tui_ir.render.numbers import decimal
from tui_ir.render.palette import FAINT, STRONG
from tui_ir.render.passages import Page
from tui_ir.render.ratings import NEIGHBOUR, TERM, arithmetic, meaning, parts_table
from tui_ir.render.table import Cell, Column, Entry, Table
from tui_ir.render.text import Line, fit, paragraphs, span, spread
from tui_ir.tui.pane import ListPane, TextPane
from tui_ir.tui.recommend.view import RecommendView

_BARS_FROM = 56


class TopPane(ListPane):
    TITLE = _("Top items")
    HELP = _("The items that the selected user has not rated, by their predicted rating.")
    BINDINGS = [Binding("enter", "open", _("why"), tooltip=_("take this prediction apart"))]
    view: RecommendView

    def show(self, view: RecommendView) -> None:
        self.view, self._items = view, list(view.ranking)
        self.entitle(span(_("Top for {user}", user=view.prediction.user)))
        chosen = self._items.index(view.cell[1]) if view.cell[1] in view.ranking else None
        # The list stays at its top, which is its point, unless the user goes down it.
        in_sight = self.has_focus or (chosen or 0) < max(self.size.height, 1)
        self.show_items(len(self._items), chosen if in_sight else None)

    def items(self, visible: range, width: int) -> list[Line]:
        low, high = self.view.recommender.ratings.scale
        lines = []
        for rank in visible:
            item = self._items[rank]
            score = self.view.ranking[item]
            figure = span(f" {decimal(score)} ", STRONG)
            if width >= _BARS_FROM:
                figure += bar(score - low, high - low, width // 3, NEIGHBOUR.style) + span(" ")
            place = fit(span(f"{rank + 1} ", FAINT), len(str(visible.stop)) + 1, right=True)
            lines.append(spread(place + span(self.view.title(item)), figure, width))
        return lines

    def empty(self) -> list[Line]:
        return self.message(_("This user has rated every item."))

    def moved(self) -> None:
        item = self.view.recommender.ratings.items[self._items[self.cursor or 0]]
        self.explorer.change(cell=(self.view.prediction.user, item))

    async def action_open(self) -> None:
        if self.count:
            self.moved()
            await self.explorer.go("recommend", 1)


class WhyPane(ListPane):
    TITLE = _("Why")
    HELP = _("The parts that add up to the selected prediction, and the arithmetic of each.")
    BINDINGS = [Binding("enter", "open", _("go to"), tooltip=_("go to this neighbour's rating"))]
    heading_height = 1
    view: RecommendView | None = None

    def show(self, view: RecommendView) -> None:
        same = self.view and self.view.cell == view.cell and self.view.model == view.model
        self.view, prediction = view, view.prediction
        title = f"{prediction.user} · {view.title(view.cell[1])}"
        self.entitle(span(_("Why {score}", score=decimal(prediction.score))) + span(f" · {title}"))
        self.show_items(len(prediction.parts), self.cursor if same else 0)

    def _table(self, width: int) -> list[Line]:
        assert self.view
        return parts_table(self.view.prediction, self.view.recommender.title).lines(width)

    def items(self, visible: range, width: int) -> list[Line]:
        heading, *lines = self._table(width - 1)
        return [heading, *lines[visible.start : visible.stop]]

    def footing(self, width: int, height: int) -> list[Line]:
        assert self.view
        prediction = self.view.prediction
        part = prediction.parts[self.cursor or 0]
        lines = [self._table(width - 1)[-1], *paragraphs(prediction.notes, width - 1, FAINT)]
        # The arithmetic gives way to the parts, unless the user has come to look at it.
        room = height - len(lines) - 1 - (min(self.count, 4) if self.has_focus else self.count)
        numbers = paragraphs([arithmetic(part)], width - 1)
        words = paragraphs([meaning(part)], width - 1, FAINT)
        choices: tuple[list[Line], ...] = ([[], *words, *numbers], [*words, *numbers], numbers, [])
        return lines + next((more for more in choices if len(more) <= room), [])

    def action_open(self) -> None:
        if self.view:
            prediction = self.view.prediction
            part = prediction.parts[self.cursor or 0]
            if part.kind == "user":
                self.explorer.follow(cell=(part.id, prediction.item))
            elif part.kind == "item":
                self.explorer.follow(cell=(prediction.user, part.id))


class ModelsPane(ListPane):
    TITLE = _("Models")
    HELP = _("What each model predicts for the selected cell. Move to one to use it.")
    heading_height = 1
    view: RecommendView

    def show(self, view: RecommendView) -> None:
        self.view = view
        self.show_items(len(view.predictions), list(view.predictions).index(view.model))

    def items(self, visible: range, width: int) -> list[Line]:
        columns = [Column(_("model"), text=True, least=18), Column(_("predicted"), format=decimal)]
        columns.append(Column("", text=True, optional=1, least=24))
        rows: list[list[Entry]] = [
            [
                name,
                found.score,
                Cell(_(MODELS[name].summary) if name in MODELS else "", FAINT),
            ]
            for name, found in self.view.predictions.items()
        ]
        heading, *lines = Table(columns, rows).lines(width - 1)
        return [heading, *lines[visible.start : visible.stop]]

    def moved(self) -> None:
        self.explorer.change(recommender=list(self.view.predictions)[self.cursor or 0])


class ItemPane(TextPane):
    TITLE = _("Item")
    HELP = _("The selected item's document, with the terms that `content` counted marked.")
    view: RecommendView | None = None

    def show(self, view: RecommendView) -> None:
        self.view, self.first = view, 0
        self.redraw()

    def text(self, width: int) -> list[Line] | Page:
        catalogue = self.view.recommender.catalogue if self.view else None
        if self.view and catalogue:
            prediction = self.view.prediction
            if (document := catalogue.document(prediction.item)) is not None:
                terms = [(catalogue.term(p.id), TERM) for p in prediction.parts if p.kind == "term"]
                return Page(catalogue.collection.index, document, terms, width)
        return paragraphs([_("No document describes this item.")], width, FAINT)
