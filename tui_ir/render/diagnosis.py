"""Diagnoses: the worst topics, one topic's causes, and its fixes."""

from collections.abc import Sequence

from tui_ir.evaluation.causes import Cause
from tui_ir.evaluation.diagnosis import Diagnosis, flattery
from tui_ir.evaluation.fixes import Fix
from tui_ir.i18n import _
from tui_ir.plumbing.wording import first_few
from tui_ir.render.blocks import Block
from tui_ir.render.numbers import decimal, signed
from tui_ir.render.palette import BAD, FAINT, GOOD, STRONG
from tui_ir.render.table import Cell, Column, Entry, Table
from tui_ir.render.text import Line, paragraphs, span, wrap


def main_cause(diagnosis: Diagnosis) -> str:
    return str(diagnosis.causes[0]) if diagnosis.causes else _("nothing to mend")


def worst_table(diagnoses: Sequence[Diagnosis]) -> Table:
    columns = [
        Column(_("id"), text=True, least=4),
        Column(_("query"), text=True, least=12, optional=1),
        Column(diagnoses[0].measure.title(), format=decimal),
        Column(_("why it fails"), text=True, least=36),
    ]
    return Table(columns, [[d.topic.id, d.topic.query, d.value, main_cause(d)] for d in diagnoses])


def cause_lines(causes: Sequence[Cause], width: int, with_ids: bool = True) -> list[Line]:
    lines: list[Line] = []
    for cause in causes:
        ids = span(f" ({first_few(list(cause.ids), 3)})", FAINT) if cause.ids and with_ids else []
        lines += wrap(span(f"• {cause}") + ids, width, 2)
    return lines or [span(_("nothing to mend"), FAINT)]


def _gain(value: float) -> Cell:
    shown = round(value, 3)
    return Cell(value, GOOD if shown > 0 else BAD if shown < 0 else FAINT)


def effect_line(fix: Fix) -> Line:
    line: Line = []
    for name, value in (_("here"), fix.gain), (_("others"), fix.others):
        line += span(f"{name} ", FAINT) + span(f"{signed(value)}  ", _gain(value).style)
    return line + span(f"▲{fix.better} ▼{fix.worse}", FAINT)


def fix_table(fixes: Sequence[Fix]) -> Table:
    columns = [
        Column(_("fix"), text=True, least=20),
        Column(_("here"), format=signed),
        Column(_("others"), format=signed),
        Column(_("better"), optional=1, short="▲"),
        Column(_("worse"), optional=1, short="▼"),
    ]
    rows: list[list[Entry]] = [
        [fix.change, _gain(fix.gain), _gain(fix.others), fix.better, fix.worse] for fix in fixes
    ]
    return Table(columns, rows)


def no_fix() -> str:
    return _("No change that was tried helps both this topic and the mean.")


def diagnosis_blocks(diagnosis: Diagnosis, width: int) -> list[Block]:
    topic = diagnosis.topic
    title = span(_("topic {id}: {query}", id=topic.id, query=topic.query), STRONG)
    value = span(f" · {diagnosis.measure.title()} {decimal(diagnosis.value)}", FAINT)
    blocks: list[Block] = [*wrap(title + value, width), *cause_lines(diagnosis.causes, width)]
    if diagnosis.fixes:
        return [*blocks, [], fix_table(diagnosis.fixes), []]
    return [*blocks, *[span(no_fix(), FAINT)] * bool(diagnosis.causes), []]


def diagnoses_blocks(diagnoses: Sequence[Diagnosis], width: int) -> list[Block]:
    blocks = [block for diagnosis in diagnoses for block in diagnosis_blocks(diagnosis, width)]
    key = _(
        "“here” is the gain on the topic, and “others” the mean gain on the rest, "
        "of which so many get better or worse."
    )
    return [*blocks, *paragraphs([key, flattery()], width, FAINT)]


def fix_facts(fix: Fix) -> dict[str, object]:
    figures = {key: getattr(fix, key) for key in ("gain", "others", "better", "worse")}
    return {"change": fix.change, "system": str(fix.system), **figures}
