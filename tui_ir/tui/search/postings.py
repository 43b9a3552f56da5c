"""The posting list of each term of the query, and the dictionary around the last."""

from collections.abc import Sequence

from textual.binding import Binding

from tui_ir.engine.query import Term
from tui_ir.i18n import N_, _
from tui_ir.render.blocks import Exhibit
from tui_ir.render.palette import Ink
from tui_ir.render.postings import neighbours, posting_flow, term_table
from tui_ir.render.text import Line
from tui_ir.tui.pane import ListPane
from tui_ir.tui.requests import Follow
from tui_ir.tui.search.view import SearchView

_DICTIONARY_LINES = 8


class PostingsPane(ListPane[SearchView]):
    """The query's terms, each with its posting list."""

    NAME = N_("Postings")
    HELP = N_("The documents that hold each term, as id×tf. The selected one is in brackets.")
    BINDINGS = [Binding("enter", "open", N_("positions"), tooltip=N_("open this term's postings"))]
    heading_height = 1
    _terms: Sequence[tuple[Term, Ink]] = ()

    def show(self, view: SearchView) -> None:
        super().show(view)
        query = view.results.ranking.query
        self._terms = [(e.term, view.inks[e.term.label]) for e in query.terms] if query else []
        self.show_items(len(self._terms), self.cursor)

    def draw(self, width: int, height: int) -> list[Line]:
        if self.count:
            longest = max(term.df for term, _ink in self._terms)
            room = height - 1 - (_DICTIONARY_LINES if height > 20 else 0)
            self.item_height = max(min(room // self.count, 3 + longest * 7 // width), 2)
        lines = super().draw(width, height)
        if self.count:
            self.position = " · ".join(filter(None, (_("document×tf"), self.position)))
        return lines

    def items(self, visible: range, width: int) -> list[Line]:
        terms = self._terms[visible.start : visible.stop]
        heading, *rows = term_table(terms, self.view.results.searcher.system.idf).lines(width)
        lines = [heading]
        for row, (term, ink) in zip(rows, terms, strict=True):
            # The last line is left blank, if there are enough to spare one.
            height = self.item_height - (2 if self.item_height > 3 else 1)
            item = [row, *posting_flow(term, ink, self.view.doc, width, height)]
            lines += item + [[]] * (self.item_height - len(item))
        return lines

    def exhibits(self) -> list[Exhibit]:
        return [term_table(self._terms, self.view.results.searcher.system.idf)] * bool(self.count)

    def footing(self, width: int, height: int) -> list[Line]:
        spare = height - 1 - self.count * self.item_height
        room = max(spare, _DICTIONARY_LINES if height > 20 else 0)
        term, _ink = self._terms[(self.cursor or 0) if self.has_focus else -1]
        label = term.label.removeprefix(term.scope.label).strip('"*')
        return neighbours(term.scope, label, width, room) if room > 2 else []

    def empty(self) -> list[Line]:
        return self.notice(_("Each word of the query shows here the documents that hold it."))

    def action_open(self) -> None:
        if self.count:
            term, _ink = self._terms[self.cursor or 0]
            self.send(Follow("index", "positions", term=term.label, doc=self.view.doc))
