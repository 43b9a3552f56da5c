"""Judgments, their topics, and how far judges agree."""

from collections.abc import Callable, Mapping, Sequence

from tui_ir.i18n import _
from tui_ir.judging.agreement import SETTLED, Agreement, Pair, merged
from tui_ir.judging.verdict import LATER, UNSURE, Verdict
from tui_ir.reading.formats.topics import Topic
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


def grades_table(
    grades: Mapping[Pair, Mapping[str, int]],
    topics: Mapping[str, Topic],
    doubt: Callable[[Pair], str],
    width: int | None,
) -> list[Line]:
    """Each pair with the grade that counts, who gave what, and any flag."""
    flags = {"changed": _("! changed"), "missing": _("! missing")}
    columns = [
        Column(_("topic"), text=True),
        Column(_("query"), text=True, least=12),
        Column(_("document"), text=True, least=20),
        Column(_("counts as")),
        Column(_("judges"), text=True, least=12),
        Column(_("flag"), text=True),
    ]
    rows = [
        [
            span(topic),
            span(topics[topic].query if topic in topics else ""),
            span(document),
            span(merged(given), STRONG if SETTLED in given else None),
            judges_line(given),
            span(flags.get(doubt((topic, document)), ""), BAD),
        ]
        for (topic, document), given in grades.items()
    ]
    shown = len(columns) if any(map(doubt, grades)) else -1
    return table(columns[:shown], [row[:shown] for row in rows], width)


def topics_table(
    topics: Mapping[str, Topic],
    dropped: Mapping[str, Topic],
    counts: Mapping[str, int],
    width: int | None,
) -> list[Line]:
    columns = [
        Column(_("topic"), text=True),
        Column(_("grades")),
        Column(_("query"), text=True, least=20),
    ]
    rows = [[span(id), span(counts[id]), span(topic.query)] for id, topic in topics.items()]
    rows += [
        [span(text, FAINT) for text in (id, _("dropped"), topic.query)]
        for id, topic in dropped.items()
    ]
    return table(columns, rows, width)
