"""The two plots."""

from tui_ir.evaluation.curves import Cut
from tui_ir.i18n import _
from tui_ir.render.evaluation import precision_at_k_plot, precision_recall_plot
from tui_ir.render.palette import FAINT
from tui_ir.render.text import Line, span
from tui_ir.tui.evaluate.view import EvaluationView
from tui_ir.tui.pane import Pane


class _CurvePane(Pane):
    view: EvaluationView | None = None
    at: Cut | None = None

    def show(self, view: EvaluationView | None) -> None:
        self.view = view
        self.entitle(span(self.TITLE) + span(f" · {self.subject(view)}" if view else "", FAINT))
        self.redraw()

    def subject(self, view: EvaluationView) -> str:
        return _("topic {id}", id=view.examined.id) if view.examined else _("mean")

    def mark(self, at: Cut | None) -> None:
        self.at = at
        self.redraw()


class PrecisionRecallPane(_CurvePane):
    TITLE = _("Precision–recall")
    HELP = _("Interpolated: the best precision at that recall or above. ◉ is the trace's cursor.")
    raw = True
    obstacle = ""

    def subject(self, view: EvaluationView) -> str:
        kind = _("raw") if self.raw and len(view.reports[0].topics) == 1 else _("interpolated")
        return f"{super().subject(view)} · {kind}"

    def draw(self, width: int, height: int) -> list[Line]:
        if not self.view:
            return self.message(self.obstacle)
        return precision_recall_plot(self.view.reports, width - 1, height, self.raw, self.at)


class PrecisionAtKPane(_CurvePane):
    TITLE = _("Precision at k")
    HELP = _("The share of the top k that is relevant.")

    def draw(self, width: int, height: int) -> list[Line]:
        if not self.view:
            return self.message(_("Curves need judged topics."))
        return precision_at_k_plot(self.view.reports, width - 1, height, self.at)
