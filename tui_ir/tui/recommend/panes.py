"""The panes around the matrix, which all follow its selected cell."""

from textual.binding import Binding

from tui_ir.i18n import N_, _
from tui_ir.recommend.spec import MODELS
from tui_ir.render.bars import bar
from tui_ir.render.blocks import Exhibit
from tui_ir.render.numbers import decimal
from tui_ir.render.page import Page
from tui_ir.render.palette import FAINT, STRONG
from tui_ir.render.ratings import NEIGHBOUR, TERM, arithmetic, meaning, parts_table
from tui_ir.render.table import Cell, Column, Entry, Table
from tui_ir.render.text import Line, fit, paragraphs, span, spread
from tui_ir.tui.pane import ListPane, TextPane
from tui_ir.tui.recommend.view import RecommendView
from tui_ir.tui.requests import Change, Follow

_BARS_FROM = 56


class TopPane(ListPane[RecommendView]):
    """The selected user's unrated items, the best first."""

    NAME = N_("Top items")
    HELP = N_(
        "The items that the selected user has not rated: by similar users' votes if the model has "
        "`votes`, or else by predicted rating."
    )
    BINDINGS = [Binding("enter", "open", N_("why"), tooltip=N_("take this prediction apart"))]

    def show(self, view: RecommendView) -> None:
        super().show(view)
        self._items = list(view.ranking)
        chosen = self._items.index(view.cell[1]) if view.cell[1] in view.ranking else None
        # The best items are the point of this list, so it scrolls only when it has the focus.
        in_sight = self.has_focus or (chosen or 0) < max(self.size.height, 1)
        self.show_items(len(self._items), chosen if in_sight else None)

    def title(self) -> Line:
        order = span(" · " + _("votes"), FAINT) if self.view.votes is not None else []
        return span(_("Top for {user}", user=self.view.prediction.user)) + order

    def items(self, visible: range, width: int) -> list[Line]:
        low, high = self.view.recommender.ratings.scale
        if (votes := self.view.votes) is not None and self._items:
            low, high = 0, float(votes[self._items[0]]) or 1
        lines = []
        for rank in visible:
            item = self._items[rank]
            score = self.view.ranking[item] if votes is None else float(votes[item])
            figure = span(f" {decimal(score)} ", STRONG)
            if width >= _BARS_FROM:
                figure += bar(score - low, high - low, width // 3, NEIGHBOUR.style) + span(" ")
            place = fit(span(f"{rank + 1} ", FAINT), len(str(visible.stop)) + 1, right=True)
            lines.append(spread(place + span(self.view.title(item)), figure, width))
        return lines

    def footing(self, width: int, height: int) -> list[Line]:
        """The selected item's votes, which add up to its figure."""
        if not (votes := self.view.prediction.votes) or self.cursor is None or height < 3:
            return []
        voters = " + ".join(f"{vote.user} {decimal(vote.similarity)}" for vote in votes)
        return [fit(span(_("liked by") + f" {voters}", FAINT), width)]

    def empty(self) -> list[Line]:
        return self.notice(_("This user has rated every item."))

    def _cell(self, row: int) -> tuple[str, str]:
        return self.view.prediction.user, self.view.recommender.ratings.items[self._items[row]]

    def moved_to(self, item: int) -> None:
        self.send(Change(cell=self._cell(item)))

    def action_open(self) -> None:
        if self.count:
            self.send(Follow("recommend", "why", cell=self._cell(self.cursor or 0)))


class AddendsPane(ListPane[RecommendView]):
    """What the selected prediction is the sum of."""

    NAME = N_("Why")
    HELP = N_("The parts that add up to the selected prediction, and the arithmetic of each.")
    BINDINGS = [Binding("enter", "open", N_("go to"), tooltip=N_("go to this neighbour's rating"))]
    heading_height = 1

    def show(self, view: RecommendView) -> None:
        is_same = self.has_view and (self.view.cell, self.view.model) == (view.cell, view.model)
        super().show(view)
        self.show_items(len(view.prediction.parts), self.cursor if is_same else 0)

    def title(self) -> Line:
        prediction = self.view.prediction
        subject = f" · {prediction.user} · {self.view.title(self.view.cell[1])}"
        return span(_("Why {score}", score=decimal(prediction.score)) + subject)

    def _table(self, width: int) -> list[Line]:
        return parts_table(self.view.prediction, self.view.recommender.title).lines(width)

    def items(self, visible: range, width: int) -> list[Line]:
        heading, *lines = self._table(width - 1)
        return [heading, *lines[visible.start : visible.stop]]

    def exhibits(self) -> list[Exhibit]:
        return [parts_table(self.view.prediction, self.view.recommender.title)]

    def footing(self, width: int, height: int) -> list[Line]:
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
        prediction = self.view.prediction
        part = prediction.parts[self.cursor or 0]
        if part.kind == "user":
            self.send(Follow(cell=(part.id, prediction.item)))
        elif part.kind == "item":
            self.send(Follow(cell=(prediction.user, part.id)))


class ModelsPane(ListPane[RecommendView]):
    """Each model's prediction for the selected cell."""

    NAME = N_("Models")
    HELP = N_("What each model predicts for the selected cell. Move to one to use it.")
    heading_height = 1

    def show(self, view: RecommendView) -> None:
        super().show(view)
        self.show_items(len(view.predictions), list(view.predictions).index(view.model))

    def _table(self) -> Table:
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
        return Table(columns, rows)

    def exhibits(self) -> list[Exhibit]:
        return [self._table()]

    def items(self, visible: range, width: int) -> list[Line]:
        heading, *lines = self._table().lines(width - 1)
        return [heading, *lines[visible.start : visible.stop]]

    def moved_to(self, item: int) -> None:
        self.send(Change(recommender=list(self.view.predictions)[item]))


class ItemPane(TextPane[RecommendView]):
    """The document that describes the selected item."""

    NAME = N_("Item")
    HELP = N_("The selected item's document, with the terms that `content` counted marked.")

    def show(self, view: RecommendView) -> None:
        super().show(view)
        self.first_line = 0

    def text(self, width: int) -> list[Line] | Page:
        if catalogue := self.view.recommender.catalogue:
            prediction = self.view.prediction
            if (doc := catalogue.document(prediction.item)) is not None:
                terms = [(catalogue.term(p.id), TERM) for p in prediction.parts if p.kind == "term"]
                return Page(catalogue.collection.index, doc, terms, width)
        return paragraphs([_("No document describes this item.")], width, FAINT)
