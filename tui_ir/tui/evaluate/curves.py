"""The two plots."""

from dataclasses import replace

from tui_ir.evaluation.curves import Cut
from tui_ir.evaluation.measures import Measure
from tui_ir.i18n import N_, _
from tui_ir.render.blocks import Exhibit
from tui_ir.render.chart import Chart
from tui_ir.render.curves import close_up, precision_at_k_chart, precision_recall_chart
from tui_ir.render.palette import FAINT
from tui_ir.render.text import Line, span, width_of
from tui_ir.tui.evaluate.view import EvaluationView
from tui_ir.tui.pane import Pane


class CurvePane(Pane[EvaluationView]):
    """A plot with a curve for each system."""

    def chart(self, at: Cut | None) -> Chart:
        raise NotImplementedError

    def title(self) -> Line:
        topic = self.view.examined
        subject = span(_("topic {id}", id=topic.id) if topic else _("mean"), FAINT)
        whole = super().title() + span(" · ", FAINT) + subject
        return whole if width_of(whole) <= self.size.width - 4 else super().title()

    def draw(self, width: int, height: int) -> list[Line]:
        view = self.view
        chart = self.chart(view.cut if view.examined and view.rank <= len(view.ranking) else None)
        is_mean = len(view.reports[0].topics) > 1
        return (close_up(chart) if is_mean else chart).lines(width - 1, height)

    def exhibits(self) -> list[Exhibit]:
        return [replace(self.chart(None), title=_(self.NAME) + self.view.subject)]


class PrecisionRecallPane(CurvePane):
    """Precision against recall."""

    NAME = N_("Precision–recall")
    HELP = N_("Interpolated: the best precision at that recall or above. ◉ is the trace's cursor.")
    interpolated = False
    """Whether a topic's interpolated curve lies over its raw one."""

    def show(self, view: EvaluationView) -> None:
        if not self.has_view or view.measure != self.view.measure:
            self.interpolated = Measure.parse(view.measure).definition.name in ("IPrec", "11pt")
        super().show(view)

    def chart(self, at: Cut | None) -> Chart:
        return precision_recall_chart(self.view.reports, self.interpolated, at)


class PrecisionAtKPane(CurvePane):
    """Precision against rank."""

    NAME = N_("Precision at k")
    HELP = N_("The share of the top k that is relevant.")

    def chart(self, at: Cut | None) -> Chart:
        return precision_at_k_chart(self.view.reports, at)
