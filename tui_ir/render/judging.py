"""Judgments, their topics, and how far judges agree."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from tui_ir.i18n import N_, _
from tui_ir.judging.agreement import SETTLED, Agreement, Reliability, merged
from tui_ir.judging.relinking import LostDocument
from tui_ir.judging.verdict import CHANGED, LATER, MISSING, UNSURE, Pair, Verdict
from tui_ir.reading.formats.topics import Topic
from tui_ir.render.blocks import Block
from tui_ir.render.numbers import decimal, decimals
from tui_ir.render.palette import BAD, FAINT, KEY, STRONG, grade_mark
from tui_ir.render.table import Cell, Column, Entry, Table
from tui_ir.render.text import Line, joined, span, width_of

GRADE_NAMES = (N_("irrelevant"), N_("marginal"), N_("relevant"), N_("perfect"))
_TALLEST_COLUMN = 16


def verdict_mark(verdict: Verdict) -> Line:
    mark = grade_mark(verdict.grade)
    if verdict.value in (LATER, UNSURE):
        mark = span("… " if verdict.value == LATER else "? ", KEY)
    return mark + span("!" if verdict.doubt and verdict.value is not None else " ", BAD)


def judges_line(grades: Mapping[str, int]) -> Line:
    given = [span(f"{judge} ", FAINT) + span(grade, STRONG) for judge, grade in grades.items()]
    return joined(span("  "), given)


def reliability_blocks(found: Reliability, width: int | None) -> list[Block]:
    """On a terminal, a class goes in two columns, so that it fits one screen."""
    columns = [
        Column(_("judge"), text=True, least=10),
        Column(_("graded")),
        Column(_("shared"), optional=2),
        Column(_("mean"), optional=1, format=decimals(1)),
        Column(_("agreement"), format=decimals(2)),
    ]
    outliers = found.outliers
    rows: list[list[Entry]] = [
        [Cell(f"! {judge.name}", BAD) if judge.name in outliers else judge.name, *judge[1:]]
        for judge in found.judges
    ]
    table: list[Block] = [Table(columns, rows)]
    if width and len(rows) > _TALLEST_COLUMN:
        lines = Table(columns, rows).lines((width - 4) // 2)
        half = (len(rows) + 1) // 2 + 1
        left, right = lines[:half], [lines[0], *lines[half:], []]
        gap = span(" " * min(width - 2 * width_of(lines[0]), 8))
        table = [a + gap + b for a, b in zip(left, right, strict=False)]
    alpha = _("Krippendorff's alpha (ordinal): {alpha}", alpha=decimal(found.alpha))
    key = _("1 is perfect agreement and 0 is chance.")
    if outliers:
        key += " " + _("! is under half the median.")
    return [span(alpha, STRONG), [], *table, span(key, FAINT)]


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
    flags = {CHANGED: _("! changed"), MISSING: _("! missing")}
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


def lost_grades_line(lost: LostDocument) -> Line:
    """The grade that each topic would have for a lost document."""
    return judges_line({topic: merged(given) for topic, given in lost.grades.items()})


def lost_table(
    lost: Iterable[LostDocument], suggested: Mapping[str, str], caption: Callable[[str], str]
) -> Table:
    """Each document whose grades are set aside, beside the one that it may have become."""
    columns = [
        Column(_("document"), text=True, least=24),
        Column(_("title"), text=True, least=10),
        Column(_("grades"), text=True, least=6),
        Column(_("suggested"), text=True, least=24),
        Column(_("its title"), text=True, least=10),
    ]
    rows = []
    for document in lost:
        id = suggested.get(document.name)
        rows.append(
            [
                Cell(document.name),
                Cell(document.title, FAINT),
                Cell.of_text(lost_grades_line(document)),
                Cell(id or ""),
                Cell(caption(id) if id else "", FAINT),
            ]
        )
    shown = len(columns) if suggested else -2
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
