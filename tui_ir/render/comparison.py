"""Systems against each other: their tests, their differences by topic, and bars."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from tui_ir.evaluation.comparison import Comparison, cautions
from tui_ir.evaluation.definitions import unjudged_share
from tui_ir.evaluation.report import Report
from tui_ir.i18n import _
from tui_ir.render.blocks import Block
from tui_ir.render.chart import Axis, Chart, Series
from tui_ir.render.numbers import decimals, p_value, percent, signed
from tui_ir.render.palette import BAD, FAINT, GOOD, KEY, STRONG, ink
from tui_ir.render.table import Bar, Cell, Column, Entry, Table
from tui_ir.render.text import Line, paragraphs, span, wrap

_difference = partial(signed, places=4)


def test_columns(title: str, p_optional: int = 1) -> list[Column]:
    """The columns of `test_cells`. `p_optional` is how soon the p-values give way."""
    return [
        Column(f"Δ {title}".strip()),
        Column(_("won/tied/lost"), optional=p_optional + 1),
        Column("p (t)", optional=p_optional, format=p_value),
        Column(_("p (rand.)"), optional=p_optional + 2, format=p_value),
    ]


def test_cells(test: Comparison) -> list[Entry]:
    mark, style = " ", None
    if test.significant:
        mark, style = ("?", KEY) if test.caution else ("*", GOOD if test.gains.mean() > 0 else BAD)
    return [
        Cell(test.difference, style, text=_difference(test.difference) + mark),
        f"{test.wins}/{test.ties}/{test.losses}",
        test.t_test,
        test.randomisation,
    ]


def baseline_cells() -> list[Entry]:
    return [Cell(None, FAINT, text=_("baseline")), "", "", ""]


def caution_lines(tests: Sequence[Comparison], width: int) -> list[Line]:
    return [line for text in cautions(tests) for line in wrap(span(f"? {text}", KEY), width, 2)]


def verdict_lines(tests: Sequence[Comparison], width: int) -> list[Line]:
    """What the marks in `test_cells` mean, or that there are none."""
    verdict = _("No difference is significant (p < 0.05 in both paired tests).")
    if marks := {"?" if test.caution else "*" for test in tests if test.significant}:
        key = _("{marks} p < 0.05 in both paired tests, after Holm's correction across systems")
        verdict = key.format(marks=" ".join(sorted(marks)))
    return paragraphs([verdict], width, FAINT) + caution_lines(tests, width)


def _interval(test: Comparison) -> str:
    return " … ".join(signed(bound, places=3) for bound in test.interval or ())


def test_table(tests: Sequence[Comparison]) -> Table:
    """Each row spells out its subtraction, so that the sign cannot be misread."""
    columns = [
        Column(_("system − baseline"), text=True, least=16),
        Column(_("measure"), text=True, least=11, heading=""),
        *test_columns(""),
        Column(_("95% interval"), optional=4),
    ]
    rows = [
        [
            f"{test.system} − {test.baseline}",
            Cell(test.title, FAINT),
            *test_cells(test),
            _interval(test),
        ]
        for test in tests
    ]
    return Table(columns, rows)


def differences_chart(tests: Sequence[Comparison]) -> Chart:
    """Each system's difference from the baseline on each topic, from the highest to the lowest."""
    first = tests[0]
    places = np.arange(len(first.topics)) + 1
    series = [
        Series(test.system, places, -np.sort(-test.differences), ink(number))
        # The baseline has the first colour in the plot of the reports.
        for number, test in enumerate(tests, 1)
    ]
    reach = max(float(abs(one.y).max()) for one in series) or 1
    across = Axis(_("topics, from the highest difference"), 1, len(places), whole=True)
    title = _("Differences from {baseline}", baseline=first.baseline)
    return Chart(series, across, Axis(f"Δ {first.measure}", -reach, reach), title=title)


def analyses_blocks(
    reports: Sequence[Report], tests: Sequence[Comparison], measure: str, width: int
) -> list[Block]:
    """One measure of several systems as bars, each system tested against the first."""
    values = [report.mean[measure] for report in reports]
    columns = [
        Column(_("system"), text=True, least=15, heading=""),
        Column(reports[0].titles[measure], format=decimals(4)),
        Column.of_bars(64, optional=2, least=12),
        *test_columns(""),
    ]
    tested = {test.system: test_cells(test) for test in tests}
    rows = [
        [
            report.name,
            Cell(value, STRONG if value == max(values) else None),
            Bar(value, max(values), ink(number).style),
            *tested.get(report.name, baseline_cells()),
        ]
        for number, (report, value) in enumerate(zip(reports, values, strict=True))
    ]
    verdict = verdict_lines(tests, width) if tests else []
    return [Table(columns, rows), *paragraphs(unjudged_note(reports), width, FAINT), *verdict]


def unjudged_note(reports: Sequence[Report]) -> list[str]:
    """Each system's share of unjudged results, if any system has some."""
    shares = [unjudged_share(report.outcome) for report in reports]
    note = _("unjudged in the top 10: {shares}", shares=", ".join(map(percent, shares)))
    return [note] if any(shares) else []
