"""Judgments, their topics, and how far judges agree."""

from collections.abc import Callable, Mapping, Sequence

from tui_ir.i18n import _
from tui_ir.judging.agreement import SETTLED, Agreement, Pair, merged
from tui_ir.judging.verdict import LATER, UNSURE, Verdict
from tui_ir.reading.formats.topics import Topic
from tui_ir.render.blocks import Block
from tui_ir.render.numbers import decimal
from tui_ir.render.palette import BAD, FAINT, KEY, STRONG, grade_mark
from tui_ir.render.table import Cell, Column, Entry, Table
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


def agreement_blocks(pairs: Sequence[Agreement]) -> list[Block]:
    columns = [
        Column(_("judges"), text=True, least=20),
        Column(_("shared")),
        Column(_("agree"), format=decimal),
        Column(_("by chance"), optional=1, format=decimal),
        Column("kappa", format=decimal),
    ]
    rows: list[list[Entry]] = [
        [" · ".join(pair.judges), pair.shared, pair.observed, pair.chance, pair.kappa]
        for pair in pairs
    ]
    key = _("kappa = (agree − by chance) / (1 − by chance)")
    return [Table(columns, rows), span(key, FAINT)]


def grades_table(
    grades: Mapping[Pair, Mapping[str, int]],
    topics: Mapping[str, Topic],
    doubt: Callable[[Pair], str],
) -> Table:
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
            Cell(topic),
            Cell(topics[topic].query if topic in topics else ""),
            Cell(document),
            Cell(merged(given), STRONG if SETTLED in given else None),
            Cell.of_text(judges_line(given)),
            Cell(flags.get(doubt((topic, document)), ""), BAD),
        ]
        for (topic, document), given in grades.items()
    ]
    shown = len(columns) if any(map(doubt, grades)) else -1
    return Table(columns[:shown], [row[:shown] for row in rows])


def topics_table(
    topics: Mapping[str, Topic],
    dropped: Mapping[str, Topic],
    counts: Mapping[str, int],
) -> Table:
    columns = [
        Column(_("topic"), text=True),
        Column(_("grades")),
        Column(_("query"), text=True, least=20),
    ]
    rows = [[Cell(id), Cell(counts[id]), Cell(topic.query)] for id, topic in topics.items()]
    rows += [
        [Cell(text, FAINT) for text in (id, _("dropped"), topic.query)]
        for id, topic in dropped.items()
    ]
    return Table(columns, rows)
