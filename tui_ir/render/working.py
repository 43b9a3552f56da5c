"""One topic's measures, worked out as on a blackboard."""

from collections.abc import Iterable, Mapping

import numpy as np
from rich.style import Style

from tui_ir.evaluation import curves
from tui_ir.evaluation.curves import Cut
from tui_ir.evaluation.definitions import discount
from tui_ir.evaluation.measures import MOST_ADDENDS, Measure
from tui_ir.evaluation.outcome import Outcome
from tui_ir.evaluation.report import Report
from tui_ir.i18n import _
from tui_ir.render.blocks import Block, Picture
from tui_ir.render.curves import precision_recall_chart
from tui_ir.render.numbers import decimal, whole
from tui_ir.render.palette import BAD, CHOSEN, FAINT, GOOD, STRONG, grade_mark
from tui_ir.render.table import Cell, Column, Entry, Table
from tui_ir.render.text import Line, as_many_as_fit, beside, restyled, span, width_of, wrap

# From this width, the four cells have their headings in full.
_ROOMY = 56
# The plot has eleven rows for precision's tenths, two for the axis and two for the legend.
_PLOT_HEIGHT = 15
_NARROWEST_PLOT, _WIDEST_PLOT, _BRIEF_TABLE = 26, 56, 42
# An exercise has no cutoffs to confuse them with, so its set measures get the book's names.
_CLASSROOM_NAMES = {"SetP": "P", "SetR": "R", "SetF": "F1"}

Titles = Mapping[int, Line]
"""The title of the document at each of some ranks."""


def _with_titles(
    columns: list[Column], rows: dict[int, list[Entry]], titles: Titles | None
) -> Table:
    if titles is not None:
        columns = [*columns, Column(_("document"), text=True, optional=9, least=7)]
        rows = {rank: [*row, Cell.of_text(titles.get(rank, []))] for rank, row in rows.items()}
    return Table(columns, list(rows.values()))


def _grade_cell(grade: int | None) -> Cell:
    return Cell(None if grade is None or grade < 0 else grade, drawn=grade_mark(grade))


def trace_table(outcome: Outcome, ranks: Iterable[int], titles: Titles | None = None) -> Table:
    """Where the ranking stands after each result. The precisions that AP adds up are bold."""
    grades, hits = outcome.grades_by_rank(), set(outcome.hit_rank.tolist())
    rows: dict[int, list[Entry]] = {}
    for rank in ranks:
        cut = curves.cut(outcome, rank, 0)
        precision = Cell(cut.precision, STRONG if rank in hits else None)
        rows[rank] = [rank, _grade_cell(grades.get(rank)), precision, cut.recall]
    columns = [
        Column(_("rank")),
        Column(_("grade")),
        Column(_("precision"), format=decimal, short="P"),
        Column(_("recall"), format=decimal, short="R"),
    ]
    return _with_titles(columns, rows, titles)


def gain_depth(outcome: Outcome, cutoff: float) -> int:
    """How many ranks nDCG reads. The ideal order may be longer than the results."""
    return int(min(max(outcome.retrieved[0], (outcome.qrels.grade > 0).sum()), cutoff))


def gain_table(outcome: Outcome, ranks: Iterable[int], titles: Titles | None = None) -> Table:
    """nDCG's working: each rank's gain, beside that of the ideal order."""
    orders = outcome.grades_by_rank(), outcome.qrels.ideal.grades_by_rank()
    gain = Column(_("disc. gain"), short=_("gain"))
    columns = [
        Column(_("rank")),
        Column(_("discount"), optional=1, short=_("disc.")),
        Column(_("grade")),
        gain,
        Column(_("ideal grade"), short=_("ideal")),
        gain,
    ]
    rows: dict[int, list[Entry]] = {}
    for rank in ranks:
        divisor = float(discount(np.array(rank)))
        rows[rank] = [rank, divisor]
        for grades, last in zip(orders, (outcome.retrieved[0], np.inf), strict=True):
            grade = grades.get(rank)
            earned = grade / divisor if grade and grade > 0 else 0
            rows[rank] += [_grade_cell(grade), earned] if rank <= last else ["", ""]
    return _with_titles(columns, rows, titles)


def four_cells(cut: Cut, width: int, read: str = "") -> list[Line]:
    """Retrieved against relevant, and the measures that follow. The one to `read` is marked."""
    is_roomy = width >= _ROOMY
    names = (_("relevant"), _("not relevant")) if is_roomy else (_("rel."), _("not rel."))
    left_out, irrelevant = cut.misses + cut.rejections, cut.false_alarms + cut.rejections
    counts: list[list[tuple[int, Style | None]]] = [
        [(cut.hits, GOOD), (cut.false_alarms, BAD), (cut.rank, FAINT)],
        [(cut.misses, BAD), (cut.rejections, None), (left_out, FAINT)],
        [(cut.relevant, FAINT), (irrelevant, FAINT), (cut.rank + left_out, FAINT)],
    ]
    rows = []
    for y, label in enumerate((_("retrieved"), _("left out"), _("total"))):
        rows.append([Cell(label, FAINT)])
        for x, (count, style) in enumerate(counts[y]):
            is_read = (read, y) == ("P", 0) or (read, x) == ("R", 0)
            rows[-1].append(
                Cell(
                    count,
                    CHOSEN if is_read else style,
                    text=f" {whole(count)} " if is_roomy else None,
                )
            )
    columns = [
        Column(_("cut at {rank}", rank=cut.rank), text=True, least=11),
        *map(Column, names),
        Column(_("total"), optional=1),
    ]
    cells = Table(columns, rows).lines(width)
    sums = {
        "P": (f"{cut.hits}/{cut.rank}", cut.precision),
        "R": (f"{cut.hits}/{cut.relevant}", cut.recall),
        "F1": ("2PR/(P+R)", cut.f1),
    }
    worked = [
        restyled(
            span(name, STRONG) + span(f" = {how} = {decimal(value)}"),
            CHOSEN if name == read else Style(),
        )
        for name, (how, value) in sums.items()
    ]
    if max(map(width_of, both := beside(cells, [[], *worked]))) <= width:
        return both
    brief = [f"P {sums['P'][0]}", f"R {sums['R'][0]}", f"F1 {decimal(cut.f1)}"]
    return [*cells, as_many_as_fit(list(map(span, brief)), span(" · ", FAINT), width)]


def equation(
    measure: Measure, outcome: Outcome, width: int, most: int = MOST_ADDENDS, name: str = ""
) -> list[Line]:
    """`AP = (1/1 + 2/3) / 4 = 0.4167`, with at `most` so many addends in a sum."""
    name = name or measure.title(len(outcome.qrels.topics))
    working, _equals, value = measure.arithmetic(outcome, most).rpartition(" = ")
    return wrap(span(name, STRONG) + span(f" = {working} = ") + span(value, STRONG), width, 2)


def arithmetic_blocks(measure: Measure, outcome: Outcome, width: int) -> list[Block]:
    """A measure's definition, and then its working."""
    meaning = span(measure.title(), STRONG) + span(f" = {_(measure.definition.meaning)}", FAINT)
    lines, topics = wrap(meaning, width, 2), len(outcome.qrels.topics)
    if not measure.applies_to(outcome):
        return [*lines, *wrap(span(_("A set has no order, so it has no such value.")), width)]
    if topics > 1:
        lines += wrap(span(_("The mean over {n} topics:", n=topics), FAINT), width)
    elif measure.definition.name == "nDCG":
        depth = gain_depth(outcome, measure.cutoff)
        if depth <= MOST_ADDENDS:
            gains = gain_table(outcome, range(1, depth + 1))
            indented = Picture([span("  ") + line for line in gains.lines(width - 2)], [gains])
            return [*lines, indented, *equation(measure, outcome, width, most=0)]
    return [*lines, *equation(measure, outcome, width)]


def exercise_blocks(report: Report, width: int) -> list[Block]:
    """A pattern's table beside its curves, over its measures. Grades make it an nDCG exercise."""
    outcome, room = report.outcome, min(width, max(width - _WIDEST_PLOT, _BRIEF_TABLE))
    is_graded = outcome.qrels.grade.max(initial=0) > 1
    size = int(outcome.retrieved[0])
    if is_graded:
        depth = gain_depth(outcome, max(size, MOST_ADDENDS))
        table = gain_table(outcome, range(1, depth + 1))
    else:
        table = trace_table(outcome, range(1, size + 1))
    left = table.lines(room)
    under: list[Line] = []
    brief: list[Line] = []
    for measure in report.measures:
        if name := _CLASSROOM_NAMES.get(str(measure)):
            brief += equation(measure, outcome, room, name=name)
        else:
            is_tabled = is_graded and measure.definition.name == "nDCG"
            under += equation(measure, outcome, width, 0 if is_tabled else MOST_ADDENDS)
    left += [[]] * (len(left) + len(brief) < _PLOT_HEIGHT) + brief
    chart, rest = precision_recall_chart([report]), width - max(map(width_of, left)) - 3
    if rest < _NARROWEST_PLOT:
        return [Picture(left, [table]), *under, [], chart]
    plot = chart.lines(min(rest, _WIDEST_PLOT), _PLOT_HEIGHT)
    return [Picture(beside(left, plot), [table, chart]), *under]
