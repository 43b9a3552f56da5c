"""The two plots."""

from dataclasses import replace

from tui_ir.evaluation.curves import Cut
from tui_ir.evaluation.measures import Measure
from tui_ir.i18n import _
from tui_ir.render.chart import Chart
from tui_ir.render.curves import close_up, precision_at_k_chart, precision_recall_chart
from tui_ir.render.export import export
from tui_ir.render.palette import FAINT
from tui_ir.render.text import Line, span
from tui_ir.tui.evaluate.view import EvaluationView
from tui_ir.tui.pane import Pane


class CurvePane(Pane):
    view: EvaluationView | None = None
    at: Cut | None = None
    obstacle = ""

    def chart(self, view: EvaluationView, at: Cut | None) -> Chart:
        raise NotImplementedError

    def show(self, view: EvaluationView | None) -> None:
        self.view, subject = view, ""
        if view:
            subject = " · " + (_("topic {id}", id=view.examined.id) if view.examined else _("mean"))
        self.entitle(span(self.TITLE) + span(subject, FAINT))
        self.redraw()

    def mark(self, at: Cut | None) -> None:
        self.at = at
        self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        if not self.view:
            return self.message(self.obstacle)
        chart = self.chart(self.view, self.at)
        is_mean = len(self.view.reports[0].topics) > 1
        return (close_up(chart) if is_mean else chart).lines(width - 1, height)

    def svg(self, view: EvaluationView) -> str:
        return export("svg", [replace(self.chart(view, None), title=self.TITLE + view.subject)])


class PrecisionRecallPane(CurvePane):
    TITLE = _("Precision–recall")
    HELP = _("Interpolated: the best precision at that recall or above. ◉ is the trace's cursor.")
    interpolated = False
    """Whether a topic's interpolated curve lies over its raw one."""

    def show(self, view: EvaluationView | None) -> None:
        if view and (not self.view or view.measure != self.view.measure):
            self.interpolated = Measure.parse(view.measure).definition.name in ("IPrec", "11pt")
        super().show(view)

    def chart(self, view: EvaluationView, at: Cut | None) -> Chart:
        return precision_recall_chart(view.reports, self.interpolated, at)


class PrecisionAtKPane(CurvePane):
    TITLE = _("Precision at k")
    HELP = _("The share of the top k that is relevant.")
    obstacle = _("Curves need judged topics.")

    def chart(self, view: EvaluationView, at: Cut | None) -> Chart:
        return precision_at_k_chart(view.reports, at)
