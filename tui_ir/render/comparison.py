"""Systems against each other: tests, differences by topic, bars and sweeps."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from rich.style import Style

from tui_ir.evaluation.comparison import Comparison
from tui_ir.evaluation.report import Report
from tui_ir.i18n import _
from tui_ir.render.bars import bar, diverging_bar
from tui_ir.render.palette import BAD, FAINT, GOOD, STRONG, ink
from tui_ir.render.plot import Axis, Series, plot
from tui_ir.render.table import Column, decimal, table
from tui_ir.render.text import Line, span, wrap

if TYPE_CHECKING:
    from tui_ir.experiments.tuning import Sweep


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def test_columns(measure: str) -> list[Column]:
    return [
        Column(f"Δ {measure}".strip()),
        Column(_("won/tied/lost"), optional=2),
        Column("p (t)", optional=1),
        Column(_("p (rand.)"), optional=3),
    ]


def test_cells(test: Comparison) -> list[Line]:
    style = (GOOD if test.difference > 0 else BAD) if test.significant else None
    return [
        span(f"{test.difference:+.4f}{'*' if test.significant else ' '}", style),
        span(f"{test.wins}/{test.ties}/{test.losses}"),
        span(p_value(test.t_test)),
        span(p_value(test.randomisation)),
    ]


def test_table(tests: Sequence[Comparison], width: int | None) -> list[Line]:
    columns = [
        Column(_("against {name}", name=tests[0].baseline), text=True, least=16),
        Column("", text=True, least=10),
        *test_columns(""),
    ]
    rows = [[span(test.system), span(test.measure, FAINT), *test_cells(test)] for test in tests]
    key = _("* p < 0.05 in both paired tests, after Holm's correction across systems")
    return [*table(columns, rows, width), span(key, FAINT)]


def difference_table(test: Comparison, topics: Sequence[str], width: int | None) -> list[Line]:
    """The topics, from the greatest gain to the greatest loss."""
    top = float(abs(test.differences).max())
    rows = [
        [
            span(topics[n]),
            span(f"{test.differences[n]:+.4f}"),
            diverging_bar(test.differences[n], top, 20),
        ]
        for n in np.argsort(-test.differences, kind="stable")
    ]
    columns = [
        Column(_("topic"), text=True),
        Column(f"Δ {test.measure}"),
        Column(f"{test.system} − {test.baseline}", text=True, least=41, optional=1),
    ]
    return table(columns, rows, width)


def bar_chart(
    reports: Sequence[Report], tests: Sequence[Comparison], measure: str, width: int
) -> list[Line]:
    """One measure of several systems, each tested against the first."""
    values = [report.mean[measure] for report in reports]
    columns = [Column("", text=True, least=12), Column(measure), Column(""), *test_columns("")]
    tested = {test.system: test_cells(test) for test in tests}
    rows = [
        [
            span(report.name),
            span(decimal(value, 4), STRONG if value == max(values) else None),
            bar(value, max(values), max(width - 72, 22), ink(number).style),
            *tested.get(report.name, [span(_("baseline"), FAINT), [], [], []]),
        ]
        for number, (report, value) in enumerate(zip(reports, values, strict=True))
    ]
    return table(columns, rows, width)


def sweep_lines(sweep: "Sweep", width: int) -> list[Line]:
    drawn = _sweep_line(sweep, width) if len(sweep.axes) == 1 else _heat_map(sweep, width)
    best = span(_("best "), FAINT) + span(sweep.best, STRONG)
    figures = _(
        "{measure} {own} on the topics that chose it; {held_out} cross-validated; {start} before",
        measure=sweep.measure,
        own=decimal(float(sweep.means.max()), 4),
        held_out=decimal(sweep.cross_validated, 4),
        start=decimal(sweep.start, 4),
    )
    return [*drawn, [], *wrap(best, width, 5), *wrap(span(figures), width)]


def _sweep_line(sweep: "Sweep", width: int) -> list[Line]:
    ((name, values),) = sweep.axes.items()
    means = sweep.means
    if len(values) < 3 or not all(isinstance(v, float | int) and np.isfinite(v) for v in values):
        rows = [
            [span(_label(value)), span(decimal(mean, 4)), bar(mean, means.max(), 30, ink(0).style)]
            for value, mean in zip(values, means.tolist(), strict=True)
        ]
        return table(
            [Column(name, text=True), Column(sweep.measure), Column("", optional=1)], rows, width
        )
    x, margin = np.array(values, float), max(float(np.ptp(means)) / 10, 0.001)
    up = Axis(sweep.measure, float(means.min()) - margin, float(means.max()) + margin)
    best = (x[means.argmax()], means.max())
    return plot(
        [Series("", x, means, ink(0))], Axis(name, x[0], x[-1]), up, min(width, 90), 15, best
    )


def _heat_map(sweep: "Sweep", width: int) -> list[Line]:
    """Figures on a colour if there is room for them, and shades if not. ◉ is the best."""
    (down, rows), (across, columns) = sweep.axes.items()
    means = sweep.means
    labels = [_label(value) for value in rows]
    margin = max(map(len, [*labels, down])) + 1
    cell = max(min((width - margin) // len(columns), 8), 1)
    # Colouring by rank spreads the shades over the plateau, where the differences matter.
    level = np.sort(means, axis=None).searchsorted(means) / max(means.size - 1, 1)
    heading = " " * margin
    for number, value in enumerate(columns):
        text = _label(value).rjust(cell - 1)
        if len(heading) <= margin + number * cell:
            heading = heading.ljust(margin + number * cell) + text + " "
    lines = [span(f"{down:<{margin}}{across} →", FAINT), span(heading, FAINT)]
    for row, label in enumerate(labels):
        line = span(label.rjust(margin - 1) + " ", FAINT)
        for column in range(len(columns)):
            heat, is_best = float(level[row, column]), row * len(columns) + column == means.argmax()
            red, green = round(25 + 215 * heat**2), round(45 + 165 * heat)
            colour = f"rgb({red},{green},{round(95 + 30 * heat - 60 * heat**2)})"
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


def _label(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:g}"
