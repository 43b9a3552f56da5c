"""Verdicts, and how far judges agree."""

from collections.abc import Mapping, Sequence

from tui_ir.i18n import _
from tui_ir.judging.agreement import SETTLED, Agreement, Pair, merged
from tui_ir.judging.verdict import LATER, UNSURE, Verdict
from tui_ir.render.palette import BAD, FAINT, KEY, STRONG, grade_mark
from tui_ir.render.table import Column, decimal, table
from tui_ir.render.text import Line, joined, span

GRADE_NAMES = (_("irrelevant"), _("marginal"), _("relevant"), _("perfect"))


def verdict_mark(verdict: Verdict) -> Line:
    mark = grade_mark(verdict.grade)
    if verdict.value in (LATER, UNSURE):
        mark = span("… " if verdict.value == LATER else "? ", KEY)
    return mark + span("!" if verdict.doubt and verdict.value is not None else " ", BAD)


def judges_line(grades: Mapping[str, int]) -> Line:
    given = [span(f"{judge} ", FAINT) + span(grade, STRONG) for judge, grade in grades.items()]
    return joined(span("  "), given)


def agreement_table(pairs: Sequence[Agreement], width: int | None) -> list[Line]:
    columns = [
        Column(_("judges"), text=True, least=20),
        Column(_("shared")),
        Column(_("agree")),
        Column(_("by chance"), optional=1),
        Column("kappa"),
    ]
    rows = [
        [
            " · ".join(pair.judges),
            f"{pair.shared:,}",
            *map(decimal, (pair.observed, pair.chance, pair.kappa)),
        ]
        for pair in pairs
    ]
    key = _("kappa = (agree − by chance) / (1 − by chance)")
    return [*table(columns, rows, width), span(key, FAINT)]


def grades_table(grades: Mapping[Pair, Mapping[str, int]], width: int | None) -> list[Line]:
    """Each pair with the grade that counts, and who gave what."""
    columns = [
        Column(_("topic"), text=True),
        Column(_("document"), text=True, least=24),
        Column(_("counts as")),
        Column(_("judges"), text=True, least=20),
    ]
    rows = [
        [
            span(topic),
            span(document),
            span(merged(given), STRONG if SETTLED in given else None),
            judges_line(given),
        ]
        for (topic, document), given in grades.items()
    ]
    return table(columns, rows, width)
