"""The selected document's score, taken apart."""

from tui_ir.engine.scoring import Contribution
from tui_ir.i18n import N_, _
from tui_ir.plumbing.rounding import number
from tui_ir.render.blocks import Exhibit
from tui_ir.render.explanation import (
    headline,
    ordered_rows,
    row_working,
    share_table,
    tf_by_field,
)
from tui_ir.render.inks import MOST_COLOURS
from tui_ir.render.numbers import alike
from tui_ir.render.palette import BAD, FAINT, STRONG, Ink
from tui_ir.render.table import Cell, Column, Entry, Table
from tui_ir.render.text import Line, span, wrap
from tui_ir.tui.pane import OPEN_POSTINGS, TablePane
from tui_ir.tui.requests import Follow
from tui_ir.tui.search.view import SearchView

# The term and its share take about this much of a brief row.
_BEFORE_TF = 22


class WhyPane(TablePane[SearchView]):
    """Each term's share of the selected score, and the working of one of them."""

    NAME = N_("Why")
    HELP = N_("Query weight × document weight = share; the shares add up to the score.")
    BINDINGS = [OPEN_POSTINGS]

    def show(self, view: SearchView) -> None:
        self.rows = ordered_rows(view.explanation) if view.explanation else []
        self._inks: dict[str, Ink] = {row.label: view.inks[row.label] for row in self.rows}
        super().show(view)
        if self.has_focus:
            self.show_items(len(self.rows), self.cursor)
            return
        kept = self._fold()
        # The working that is shown is that of the largest share.
        largest = max(range(kept), key=lambda n: abs(self.rows[n].share or 0), default=0)
        self.show_items(len(self.rows), None if view.previews else largest)

    def _fold(self) -> int:
        """Sum the grey rows, and any that do not fit, in a last row. Gives how many are kept."""
        room = max(self.size.height - 1, 2)
        if len(self.rows) <= (MOST_COLOURS + 1) and (len(self.rows) <= room or not self.size):
            return len(self.rows)
        coloured = [row for row in self.rows if not self._inks[row.label].is_grey]
        kept = sorted(coloured, key=lambda row: -abs(row.share or 0))[: room - 1]
        labels = {row.label for row in kept}
        rest = [row for row in self.rows if row.label not in labels]
        self.rows = kept
        if rest:
            name, self._inks[name] = self.view.inks.rest([row.label for row in rest])
            self.rows = [*kept, Contribution(name, sum(row.share or 0 for row in rest))]
        return len(kept)

    def title(self) -> Line:
        explanation = self.view.explanation
        if not (explanation and (self.rows or explanation.mismatch)):
            return super().title()
        if self.view.previews and not explanation.mismatch:
            score = alike([explanation.score])(explanation.score)
            return span(_("Why it scores {score}", score=score))
        return span(headline(explanation))

    def _show_again(self) -> None:
        if self.has_view:
            self.show(self.view)

    def watch_has_focus(self, has_focus: bool) -> None:
        super().watch_has_focus(has_focus)
        self._show_again()

    def on_resize(self) -> None:
        self._show_again()

    def table(self, rows: range, width: int) -> Table:
        shown = self.rows[rows.start : rows.stop]
        if self.view.previews:
            return _brief_table(shown, self._inks, width)
        return share_table(shown, self._inks)

    def exhibits(self) -> list[Exhibit]:
        explanation = self.view.explanation
        return [share_table(ordered_rows(explanation), self.view.inks)] if explanation else []

    def footing(self, width: int, height: int) -> list[Line]:
        assert self.view.explanation
        mismatch = self.view.explanation.mismatch
        lines = wrap(span(mismatch, BAD), width)[:2] if mismatch else []
        if not self.view.previews:
            lines += row_working(row := self.rows[self.cursor or 0], row.steps, width)
        room = height - 1 - len(self.rows)
        room = max(room, (height - 1) // 3 if self.has_focus or mismatch else 0)
        return ([[]] * (room > len(lines)) + lines)[:room]

    def empty(self) -> list[Line]:
        if self.view.explanation and self.view.explanation.mismatch:
            return self.notice(self.view.explanation.mismatch)
        return self.notice(_("Select a document to see where its score comes from."))

    def action_open(self) -> None:
        if self.rows:
            label = self.rows[self.cursor or 0].label
            self.send(Follow("index", "positions", term=label, doc=self.view.doc))


def _brief_table(rows: list[Contribution], inks: dict[str, Ink], width: int) -> Table:
    """Each term's share, and where in the document the term is."""
    cells: list[list[Entry]] = []
    for row in rows:
        own, tf = inks[row.label], row.columns.get("tf")
        where = "" if tf is None else tf_by_field(row) or number(tf)
        if len(where) > width - _BEFORE_TF:
            where = " + ".join(
                f"{count} {name}" + f"×{number(boost)}" * (boost != 1)
                for name, (count, boost) in sorted(row.fields.items(), key=lambda f: f[1].boost)
            )
        share = Cell(row.share, FAINT if row.share is None else STRONG + own.style)
        cells.append([Cell(row.label, drawn=own.label(row.label)), share, where])
    columns = [
        Column(_("term"), text=True, least=12),
        Column(_("share"), format=alike(row.share for row in rows)),
        Column("tf", text=True),
    ]
    return Table(columns, cells)
