"""Systems against each other: tests, differences by topic, bars and sweeps."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
from rich.style import Style

from tui_ir.evaluation.comparison import Comparison, cautions
from tui_ir.evaluation.definitions import unjudged_share
from tui_ir.evaluation.measures import Measure
from tui_ir.evaluation.outcome import Array
from tui_ir.evaluation.report import Report
from tui_ir.i18n import _
from tui_ir.render.bars import bar, diverging_bar
from tui_ir.render.palette import BAD, FAINT, GOOD, KEY, STRONG, ink
from tui_ir.render.plot import Axis, Chart, Series
from tui_ir.render.table import Column, decimal, table
from tui_ir.render.text import Line, paragraphs, span, wrap

if TYPE_CHECKING:
    from tui_ir.evaluation.tuning import Sweep


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def test_columns(title: str, p_optional: int = 1) -> list[Column]:
    return [
        Column(f"Δ {title}".strip()),
        Column(_("won/tied/lost"), optional=p_optional + 1),
        Column("p (t)", optional=p_optional),
        Column(_("p (rand.)"), optional=p_optional + 2),
    ]


def test_cells(test: Comparison) -> list[Line]:
    mark, style = " ", None
    if test.significant:
        mark, style = ("?", KEY) if test.caution else ("*", GOOD if test.difference > 0 else BAD)
    return [
        span(f"{test.difference:+.4f}{mark}", style),
        span(f"{test.wins}/{test.ties}/{test.losses}"),
        span(p_value(test.t_test)),
        span(p_value(test.randomisation)),
    ]


def baseline_cells() -> list[Line]:
    return [span(_("baseline"), FAINT), [], [], []]


def caution_lines(tests: Sequence[Comparison], width: int) -> list[Line]:
    return [line for text in cautions(tests) for line in wrap(span(f"? {text}", KEY), width, 2)]


def verdict_lines(tests: Sequence[Comparison], width: int) -> list[Line]:
    """What the marks in `test_cells` mean, or that there are none."""
    verdict = _("No difference is significant (p < 0.05 in both paired tests).")
    if marks := {"?" if test.caution else "*" for test in tests if test.significant}:
        key = _("{marks} p < 0.05 in both paired tests, after Holm's correction across systems")
        verdict = key.format(marks=" ".join(sorted(marks)))
    return paragraphs([verdict], width, FAINT) + caution_lines(tests, width)


def test_table(tests: Sequence[Comparison], width: int | None) -> list[Line]:
    """Each row spells out its subtraction, so that its sign cannot be misread."""
    columns = [
        Column(_("system − baseline"), text=True, least=16),
        Column("", text=True, least=11),
        *test_columns(""),
    ]
    rows = [
        [span(f"{test.system} − {test.baseline}"), span(test.title, FAINT), *test_cells(test)]
        for test in tests
    ]
    return table(columns, rows, width)


def difference_table(test: Comparison, queries: Mapping[str, str], width: int | None) -> list[Line]:
    """The topics, which are the keys of `queries`, from the greatest gain to the greatest loss."""
    top, topics = float(abs(test.differences).max()), list(queries)
    rows = [
        [
            span(topics[n]),
            span(f"{test.differences[n]:+.4f}"),
            diverging_bar(test.differences[n], top, 15),
            span(queries[topics[n]]),
        ]
        for n in np.argsort(-test.differences, kind="stable")
    ]
    columns = [
        Column(_("topic"), text=True),
        Column(f"Δ {test.measure}"),
        Column(f"{test.system} − {test.baseline}", text=True, least=31, optional=1),
        Column(_("query") * any(queries.values()), text=True, optional=2),
    ]
    return table(columns, rows, width)


def bar_chart(
    reports: Sequence[Report], tests: Sequence[Comparison], measure: str, width: int
) -> list[Line]:
    """One measure of several systems, each tested against the first."""
    values = [report.mean[measure] for report in reports]
    columns = [
        Column("", text=True, least=15),
        Column(reports[0].titles[measure]),
        Column("", optional=2),
        *test_columns(""),
    ]
    tested = {test.system: test_cells(test) for test in tests}
    rows = [
        [
            span(report.name),
            span(decimal(value, 4), STRONG if value == max(values) else None),
            bar(value, max(values), max(width - 76, 12), ink(number).style),
            *tested.get(report.name, baseline_cells()),
        ]
        for number, (report, value) in enumerate(zip(reports, values, strict=True))
    ]
    lines = table(columns, rows, width) + paragraphs(unjudged_note(reports), width, FAINT)
    return lines + (verdict_lines(tests, width) if tests else [])


def unjudged_note(reports: Sequence[Report]) -> list[str]:
    """Each system's share of unjudged results, if any has some."""
    shares = [unjudged_share(report.outcome) for report in reports]
    listed = ", ".join(f"{share:.0%}" for share in shares)
    return [_("unjudged in the top 10: {shares}", shares=listed)] * any(shares)


def sweep_title(sweep: "Sweep") -> str:
    """The name of the mean that the sweep tries to raise."""
    return Measure.parse(sweep.measure).title(sweep.values.shape[1])


def sweep_lines(sweep: "Sweep", width: int) -> list[Line]:
    if len(sweep.axes) == 2:
        drawn = _heat_map(sweep, width)
    elif chart := sweep_chart(sweep):
        drawn = chart.lines(min(width, 90), 15)
    else:
        drawn = _sweep_bars(sweep, width)
    best = span(_("best "), FAINT) + span(sweep.best, STRONG)
    figures = _(
        "{measure} {own} on the topics that chose it; {held_out} cross-validated; {start} before",
        measure=sweep_title(sweep),
        own=decimal(float(sweep.means.max()), 4),
        held_out=decimal(sweep.cross_validated, 4),
        start=decimal(sweep.start, 4),
    )
    return [*drawn, [], *wrap(best, width, 5), *wrap(span(figures), width)]


def sweep_chart(sweep: "Sweep") -> Chart | None:
    """A line, if the sweep is of one parameter and its values make an axis."""
    (name, values), *others = sweep.axes.items()
    if others or len(values) < 3 or any(isinstance(v, str) or np.isinf(v) for v in values):
        return None
    x, means = np.array(values, float), sweep.means
    margin = max(float(np.ptp(means)) / 10, 0.001)
    up = Axis(sweep_title(sweep), float(means.min()) - margin, float(means.max()) + margin)
    best = (x[means.argmax()], means.max())
    return Chart([Series("", x, means, ink(0))], Axis(name, x[0], x[-1]), up, best)


def _sweep_bars(sweep: "Sweep", width: int) -> list[Line]:
    ((name, values),) = sweep.axes.items()
    top = sweep.means.max()
    rows = [
        [span(value_label(value)), span(decimal(mean, 4)), bar(mean, top, 30, ink(0).style)]
        for value, mean in zip(values, sweep.means.tolist(), strict=True)
    ]
    columns = [Column(name, text=True), Column(sweep_title(sweep)), Column("", optional=1)]
    return table(columns, rows, width)


def heat_of(means: Array) -> Array:
    """From 0 to 1, by rank: that spreads the shades over the plateau, where differences matter."""
    return np.sort(means, axis=None).searchsorted(means) / max(means.size - 1, 1)


def heat_colour(heat: float) -> str:
    """From dark blue to yellow, ever lighter."""
    red, green = round(25 + 215 * heat**2), round(45 + 165 * heat)
    return f"rgb({red},{green},{round(95 + 30 * heat - 60 * heat**2)})"


def _heat_map(sweep: "Sweep", width: int) -> list[Line]:
    """Figures on a colour if there is room for them, and shades if not. ◉ is the best."""
    (down, rows), (across, columns) = sweep.axes.items()
    means = sweep.means
    labels = [value_label(value) for value in rows]
    margin = max(map(len, [*labels, down])) + 1
    cell = max(min((width - margin) // len(columns), 8), 1)
    level = heat_of(means)
    heading = " " * margin
    for number, value in enumerate(columns):
        text = value_label(value).rjust(cell - 1)
        if len(heading) <= margin + number * cell:
            heading = heading.ljust(margin + number * cell) + text + " "
    lines = [span(f"{down:<{margin}}{across} →", FAINT), span(heading, FAINT)]
    for row, label in enumerate(labels):
        line = span(label.rjust(margin - 1) + " ", FAINT)
        for column in range(len(columns)):
            heat, is_best = float(level[row, column]), row * len(columns) + column == means.argmax()
            colour = heat_colour(heat)
            if cell >= 6:
                figure = f"{'◉' * bool(is_best)}{means[row, column]:.3f}".replace("0.", ".", 1)
                style = Style(
                    color="black" if heat > 0.5 else "white", bgcolor=colour, bold=bool(is_best)
                )
                line += span(f"{figure} ".rjust(cell), style)
            else:
                shade = "░▒▓█"[min(int(heat * 4), 3)]
                line += span(("◉" if is_best else shade).center(cell, shade), Style(color=colour))
        lines.append(line)
    return lines


def value_label(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:g}"
