"""Why the examined topic fails, with fixes to choose from; under the mean, the worst topics."""

from textual.binding import Binding

from tui_ir.evaluation.diagnosis import Diagnosis, flattery
from tui_ir.i18n import N_, _
from tui_ir.plumbing.specs import key_and_value
from tui_ir.render.blocks import Exhibit
from tui_ir.render.diagnosis import (
    cause_lines,
    effect_line,
    fix_table,
    main_cause,
    no_fix,
    worst_table,
)
from tui_ir.render.numbers import decimal, signed
from tui_ir.render.palette import FAINT, STRONG
from tui_ir.render.text import Line, clip, paragraphs, span
from tui_ir.tui.canvas import indented
from tui_ir.tui.evaluate.view import EvaluationView
from tui_ir.tui.pane import ListPane
from tui_ir.tui.requests import Change, Follow
from tui_ir.tui.system_bar import setting_name


class DiagnosisPane(ListPane[EvaluationView]):
    """A topic's causes over its fixes or, with no topic examined, each bad topic's main cause."""

    NAME = N_("Diagnosis")
    HELP = N_(
        "Why a topic fails. Each fix has its gain here and its mean gain on the other topics, "
        "with how many of those get better (▲) and worse (▼)."
    )
    BINDINGS = [
        Binding("enter", "open", N_("choose"), tooltip=N_("apply this fix, or examine this topic"))
    ]
    item_height = 2

    @property
    def _examined(self) -> Diagnosis | None:
        return self.view.diagnoses[0] if self.view.examined else None

    def show(self, view: EvaluationView) -> None:
        if not view.diagnoses:
            self.show_notice(_("Press w to see why topics fail."))
            return
        is_same = self.has_view and view.diagnoses == self.view.diagnoses
        super().show(view)
        items = self._examined.fixes if self._examined else view.diagnoses
        self.show_items(len(items), self.cursor if is_same else 0)

    def title(self) -> Line:
        subject = self.view.subject if self._examined else " · " + _("the worst topics")
        return super().title() + span(subject, FAINT)

    def draw(self, width: int, height: int) -> list[Line]:
        self._causes: list[Line] = []
        if examined := self._examined:
            # A fix and the warning under it keep their room, however many causes there are.
            room = height - bool(self.count) * self.item_height - len(self.footing(width - 1, 0))
            lines = cause_lines(examined.causes, width - 2)
            if len(lines) + self.item_height >= room:
                lines = cause_lines(examined.causes, width - 2, with_ids=False)
            self._causes = [*lines, []][: max(room, 0)]
        self.heading_height = len(self._causes)
        return super().draw(width, height)

    def items(self, visible: range, width: int) -> list[Line]:
        lines = list(self._causes)
        for n in visible:
            if examined := self._examined:
                fix = examined.fixes[n]
                key, value = key_and_value(fix.change)
                change = span(f"{setting_name(key)} ", FAINT) + span(value, STRONG)
                lines += [change, span("  ") + effect_line(fix)]
            else:
                each = self.view.diagnoses[n]
                figure = span(f"{decimal(each.value)} ", FAINT)
                lines += [figure + span(each.topic.query, STRONG), span(f"  {main_cause(each)}")]
        return [clip(line, width) for line in lines]

    def footing(self, width: int, height: int) -> list[Line]:
        return paragraphs([flattery()], width, FAINT) if self._examined and self.count else []

    def empty(self) -> list[Line]:
        is_failing = self._examined and self._examined.causes
        return indented(self._causes) + (self.notice(no_fix()) if is_failing else [])

    def exhibits(self) -> list[Exhibit]:
        if not self.has_view:
            return []
        examined = self._examined
        return [fix_table(examined.fixes) if examined else worst_table(self.view.diagnoses)]

    def action_open(self) -> None:
        if not (examined := self._examined):
            self.send(Follow(examined=self.view.diagnoses[self.cursor or 0].topic.id))
        elif examined.fixes:
            fix = examined.fixes[self.cursor or 0]
            note = _(
                "applied: {gain} {measure} over all topics; K saves the system",
                gain=signed(fix.overall),
                measure=examined.measure,
            )
            self.send(Change(system=fix.system).saying(note))
