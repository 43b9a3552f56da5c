"""Tables of measures: by system and by topic."""

from collections.abc import Mapping, Sequence

from tui_ir.evaluation.comparison import Comparison
from tui_ir.evaluation.definitions import unjudged_share
from tui_ir.evaluation.report import Report
from tui_ir.i18n import _
from tui_ir.render.comparison import baseline_cells, test_cells, test_columns
from tui_ir.render.palette import CHOSEN, STRONG, ink
from tui_ir.render.table import Column, decimal, table
from tui_ir.render.text import Line, clip, span

# When room is short these stay longest, in this order, and the p-values go before any of them.
_STAPLES = ("AP", "nDCG@10", "P@10", "R@100", "SetP", "SetR", "SetF")
_P_VALUES, _OTHERS = 10, 20
_QUERY_WIDTH = 40


def measure_table(
    reports: Sequence[Report],
    width: int | None,
    chosen: tuple[int, int] | None = None,
    tests: Sequence[Comparison] = (),
) -> list[Line]:
    """A row for each system; the best value of a measure is bold.

    `chosen` is a row and a measure to mark. `tests`, all on one measure, go in further columns.
    """
    titles = reports[0].titles
    means = [report.mean for report in reports]
    columns = [Column(_("system"), text=True, least=14)]
    for number, (name, title) in enumerate(titles.items()):
        optional = _STAPLES.index(name) + 1 if name in _STAPLES else _OTHERS + number
        # Unjudged results qualify every other figure.
        warns = name.startswith("Judged") and any(unjudged_share(r.outcome) for r in reports)
        columns.append(
            Column(title, optional=0 if warns or (chosen and number == chosen[1]) else optional)
        )
    tested = {test.system: test_cells(test) for test in tests}
    if tests:
        columns += test_columns(tests[0].title, _P_VALUES)
        tested[tests[0].baseline] = baseline_cells()
    rows = []
    for row, (report, mean) in enumerate(zip(reports, means, strict=True)):
        cells = [ink(row).series(report.name)]
        for number, name in enumerate(titles):
            best = len(reports) > 1 and mean.get(name) == max(m.get(name, -1) for m in means)
            style = CHOSEN if chosen == (row, number) else STRONG if best else None
            cells.append(span(decimal(mean.get(name), 4), style))
        rows.append(cells + tested.get(report.name, [[]] * (len(columns) - len(cells))))
    return table(columns, rows, width)


def topic_table(report: Report, queries: Mapping[str, str]) -> list[Line]:
    columns = [
        Column(_("topic"), text=True),
        *(Column(measure.title()) for measure in report.measures if str(measure) in report.values),
        Column(_("query") * any(queries.values()), text=True),
    ]
    rows: list[list[Line | str]] = [
        [
            topic,
            *(decimal(value, 4) for value in row.values()),
            clip(span(queries[topic]), _QUERY_WIDTH),
        ]
        for topic, row in report.per_topic.items()
    ]
    return table(columns, rows, None)
