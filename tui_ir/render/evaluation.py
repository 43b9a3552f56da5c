"""Measures, curves and the rank-by-rank trace."""

from collections.abc import Sequence

import numpy as np

from tui_ir.evaluation import curves
from tui_ir.evaluation.comparison import Comparison
from tui_ir.evaluation.curves import Cut
from tui_ir.evaluation.measures import Measure
from tui_ir.evaluation.outcome import Outcome
from tui_ir.evaluation.report import Report
from tui_ir.i18n import _
from tui_ir.render.comparison import test_cells, test_columns
from tui_ir.render.palette import BAD, CHOSEN, FAINT, GOOD, STRONG, grade_mark, ink
from tui_ir.render.plot import Axis, Series, plot
from tui_ir.render.table import Column, decimal, table
from tui_ir.render.text import Line, as_many_as_fit, span, wrap

_FINE_LEVELS = np.linspace(0, 1, 201)


def measure_table(
    reports: Sequence[Report],
    width: int | None,
    chosen: tuple[int, int] | None = None,
    tests: Sequence[Comparison] = (),
) -> list[Line]:
    """A row for each system; the best value of a measure is bold.

    `chosen` is a row and a measure to mark. `tests`, all on one measure, go in further columns.
    """
    names = [str(measure) for measure in reports[0].measures]
    means = [report.mean for report in reports]
    columns = [Column(_("system"), text=True, least=14)]
    for number, name in enumerate(names):
        # How much was judged qualifies every other figure, so it is the last to go.
        kept = name.startswith("Judged") or (chosen and number == chosen[1])
        columns.append(Column(name, optional=0 if kept else 10 + number))
    tested = {test.system: test for test in tests}
    columns += test_columns(tests[0].measure) if tests else []
    rows = []
    for row, (report, mean) in enumerate(zip(reports, means, strict=True)):
        cells = [ink(row).series(report.name)]
        for number, name in enumerate(names):
            best = len(reports) > 1 and mean.get(name) == max(m.get(name, -1) for m in means)
            style = CHOSEN if chosen == (row, number) else STRONG if best else None
            cells.append(span(decimal(mean.get(name), 4), style))
        if report.name in tested:
            cells += test_cells(tested[report.name])
        elif tests:
            cells += [span(_("baseline") * (report.name == tests[0].baseline), FAINT), [], [], []]
        rows.append(cells)
    return table(columns, rows, width)


def topic_table(report: Report, width: int | None) -> list[Line]:
    columns = [Column(_("topic"), text=True), *map(Column, report.values)]
    rows = [
        [topic, *(decimal(v, 4) for v in row.values())] for topic, row in report.per_topic.items()
    ]
    return table(columns, rows, width)


def arithmetic_lines(measure: Measure, outcome: Outcome, width: int) -> list[Line]:
    lines = wrap(span(measure, STRONG) + span(f" = {measure.definition.meaning}", FAINT), width, 2)
    if not measure.applies_to(outcome):
        return lines + wrap(span(_("A set has no order, so it has no such value.")), width)
    if len(outcome.truth.topics) > 1:
        lines += wrap(
            span(_("The mean over {n} topics:", n=len(outcome.truth.topics)), FAINT), width
        )
    return lines + wrap(span(measure, STRONG) + span(f" = {measure.arithmetic(outcome)}"), width, 2)


def _precision_axis(label: str, series: Sequence[Series], reports: Sequence[Report]) -> Axis:
    """Mean curves lie low and close together, so the axis ends just above them."""
    highest = max((float(one.y.max(initial=0)) for one in series), default=1)
    return Axis(label, 0, 1 if len(reports[0].topics) == 1 else min(highest // 0.2 * 0.2 + 0.2, 1))


def precision_recall_plot(
    reports: Sequence[Report], width: int, height: int, raw: bool = False, at: Cut | None = None
) -> list[Line]:
    """Interpolated curves or, for a single topic, the `raw` ones."""
    series = []
    for number, report in enumerate(reports):
        outcome = report.outcome
        if len(report.topics) > 1:
            curve = curves.interpolated_curve(outcome)
        else:
            curve = (
                curves.raw_curve(outcome)
                if raw
                else curves.interpolated_curve(outcome, _FINE_LEVELS)
            )
        series.append(Series(report.name, *curve, ink(number)))
    cursor = (at.recall, at.precision) if at else None
    return plot(
        series,
        Axis(_("recall")),
        _precision_axis(_("precision"), series, reports),
        width,
        height,
        cursor,
    )


def precision_at_k_plot(
    reports: Sequence[Report], width: int, height: int, at: Cut | None = None
) -> list[Line]:
    # The axis grows in steps, to keep the cursor in view.
    depth = 20 * (1 + (at.rank - 1) // 20) if at else 20
    series = [
        Series(report.name, *curves.precision_at_k(report.outcome, depth), ink(number))
        for number, report in enumerate(reports)
        if report.outcome.ranked
    ]
    cursor = (at.rank, at.precision) if at else None
    return plot(
        series,
        Axis("k", 0, depth, whole=True),
        _precision_axis("P@k", series, reports),
        width,
        height,
        cursor,
    )


def trace_table(rows: Sequence[tuple[Cut, str, int | None]], width: int | None) -> list[Line]:
    """For each (cut, document id, grade): where the ranking stands after that document."""
    columns = [
        Column(_("rank"), least=4),
        Column(_("id"), text=True, optional=2, least=6),
        Column(_("rel?")),
        Column(_("hits"), optional=1),
        Column(_("recall")),
        Column(_("precision") if (width or 99) > 44 else _("prec.")),
    ]
    cells = []
    for cut, document_id, grade in rows:
        style = None if grade and grade > 0 else FAINT
        figures = (cut.hits, decimal(cut.recall), decimal(cut.precision))
        cells.append(
            [
                span(cut.rank, style),
                span(document_id, FAINT),
                grade_mark(grade),
                *(span(figure, style) for figure in figures),
            ]
        )
    if not any(document_id for _cut, document_id, _grade in rows):
        return table([columns[0], *columns[2:]], [[row[0], *row[2:]] for row in cells], width)
    return table(columns, cells, width)


def four_cells(cut: Cut, width: int) -> list[Line]:
    """Retrieved against relevant, and the measures that follow from the four counts."""
    columns = [
        Column(_("top {k}", k=cut.rank), text=True, least=9),
        Column(_("relevant")),
        Column(_("not")),
    ]
    rows = [
        [span(_("retrieved"), FAINT), span(cut.hits, GOOD), span(cut.false_alarms, BAD)],
        [span(_("left out"), FAINT), span(cut.misses, BAD), span(f"{cut.rejections:,}")],
    ]
    figures = [
        span(f"P {cut.hits}/{cut.rank}"),
        span(f"R {cut.hits}/{cut.relevant}"),
        span(f"F1 {decimal(cut.f1)}"),
    ]
    return [*table(columns, rows, width), as_many_as_fit(figures, span(" · ", FAINT), width)]


def pattern_lines(report: Report, width: int) -> list[Line]:
    """An exercise, worked: the trace, each measure's arithmetic, and the two curves."""
    outcome = report.outcome
    grades, size = outcome.truth.qrels["1"], int(outcome.retrieved[0])
    cuts = [curves.cut(outcome, rank, 0) for rank in range(1, size + 1)]
    lines = [*trace_table([(cut, "", grades.get(str(cut.rank))) for cut in cuts], width), []]
    for measure in report.measures:
        lines += wrap(span(measure, STRONG) + span(f" = {measure.arithmetic(outcome)}"), width, 2)
    series = [
        Series(_("raw"), *curves.raw_curve(outcome), ink(0)),
        Series(_("interpolated"), *curves.interpolated_curve(outcome, _FINE_LEVELS), ink(1)),
    ]
    return [*lines, [], *plot(series, Axis(_("recall")), Axis(_("precision")), min(width, 72), 15)]
