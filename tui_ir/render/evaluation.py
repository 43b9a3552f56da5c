"""Tables of measures, by system and by topic: for the screen, a report or another program."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import product

import numpy as np

from tui_ir.evaluation.comparison import Comparison, cautions
from tui_ir.evaluation.definitions import unjudged_share
from tui_ir.evaluation.report import Report
from tui_ir.i18n import _, ngettext
from tui_ir.render.comparison import baseline_cells, test_cells, test_columns
from tui_ir.render.export import export
from tui_ir.render.numbers import decimal, decimals, signed
from tui_ir.render.palette import CHOSEN, STRONG, ink
from tui_ir.render.table import Bar, Cell, Column, Entry, Table
from tui_ir.render.text import clip, json_text, span

# When room is short these stay longest, in this order, and the p-values go before any of them.
_STAPLES = ("AP", "nDCG@10", "P@10", "R@100", "SetP", "SetR", "SetF")
_P_VALUES, _OTHERS = 10, 20
_QUERY_WIDTH = 40
_TEST_KEYS = (
    "system", "baseline", "measure", "difference", "wins", "ties", "losses", "t_test",
    "randomisation", "interval", "caution",
)  # fmt: skip


def _mean_cells(reports: Sequence[Report]) -> list[list[Cell]]:
    """Each system's means. Of several systems, the best value of each measure is bold."""
    means, names = [report.mean for report in reports], reports[0].titles
    best = {
        name: (max if measure.definition.sign > 0 else min)(values)
        for measure, name in zip(reports[0].measures, names, strict=True)
        if len(means) > 1 and not name.startswith("Judged")
        if (values := [mean[name] for mean in means if name in mean])
    }
    return [
        [Cell(mean.get(n), STRONG if mean.get(n, -2) == best.get(n) else None) for n in names]
        for mean in means
    ]


def measure_table(
    reports: Sequence[Report],
    chosen: tuple[int, int] | None = None,
    tests: Sequence[Comparison] = (),
) -> Table:
    """A row for each system.

    `chosen` is a row and a measure to mark. `tests`, all on one measure, go in further columns.
    """
    columns = [Column(_("system"), text=True, least=14)]
    for number, (name, title) in enumerate(reports[0].titles.items()):
        optional = _STAPLES.index(name) + 1 if name in _STAPLES else _OTHERS + number
        # Unjudged results qualify every other figure, so their column stays.
        warns = name.startswith("Judged") and any(unjudged_share(r.outcome) for r in reports)
        stays = warns or (chosen and number == chosen[1])
        columns.append(Column(title, optional=0 if stays else optional, format=decimals(4)))
    tested = {test.system: test_cells(test) for test in tests}
    if tests:
        columns += test_columns(tests[0].title, _P_VALUES)
        tested[tests[0].baseline] = baseline_cells()
    rows = []
    for row, (report, means) in enumerate(zip(reports, _mean_cells(reports), strict=True)):
        cells: list[Entry] = [Cell(report.name, drawn=ink(row).series(report.name))]
        cells += [
            c._replace(style=CHOSEN) if chosen == (row, n) else c for n, c in enumerate(means)
        ]
        rows.append([*cells, *tested.get(report.name, [""] * (len(columns) - len(cells)))])
    return Table(columns, rows)


def topic_table(reports: Sequence[Report], queries: Mapping[str, str]) -> Table:
    """A row for each topic, and a column for each measure of each system.

    Of several systems, the last is set against the first on the first measure that both have,
    and the rows go from the greatest gain to the greatest loss.
    """
    topics, first, last = reports[0].topics, reports[0], reports[-1]
    columns, data = [Column(_("topic"), text=True)], list[Sequence[Entry]]([topics])
    order = np.arange(len(topics))
    compared = next(
        (m for m in first.measures if str(m) in first.values.keys() & last.values), None
    )
    for place, measure in enumerate(first.measures):
        name, optional = measure.title(), 0 if measure == compared else _OTHERS + place
        for number, report in enumerate(reports):
            if str(measure) in report.values:
                heading = f"{ink(number).marker} {name}" if reports[1:] else name
                title = f"{report.name} {name}" if reports[1:] else name
                columns.append(
                    Column(title, optional=optional, format=decimals(4), heading=heading)
                )
                data.append(report.values[str(measure)].tolist())
        if reports[1:] and measure == compared:
            changes = (last.values[str(measure)] - first.values[str(measure)]).round(9)
            gains = changes * measure.definition.sign
            order, top = np.argsort(-gains, kind="stable"), float(abs(gains).max())
            columns += [
                Column(f"Δ {name}", format=partial(signed, places=4)),
                Column.of_bars(15, 2, 15),
            ]
            data += [changes.tolist(), [Bar(gain, top, diverging=True) for gain in gains]]
    if any(queries.values()):
        columns.append(Column(_("query"), text=True, optional=1, least=20))
        data.append([Cell(queries[t], drawn=clip(span(queries[t]), _QUERY_WIDTH)) for t in topics])
    return Table(columns, [[values[row] for values in data] for row in order.tolist()])


def export_reports(
    form: str,
    reports: Sequence[Report],
    tests: Sequence[Comparison],
    queries: Mapping[str, str] | None = None,
) -> str:
    """An evaluation as `json` or in a form of `export`. Given `queries`, it lists the topics."""
    if form == "json":
        return json_text(_as_json(reports, tests)) + "\n"
    if form not in ("csv", "dat"):
        by_topic = [topic_table(reports, queries)] if queries else []
        return export(form, [_report_table(reports, tests), *by_topic])
    return export(form, [_topic_data(reports, queries) if queries else _mean_data(reports, tests)])


def test_facts(test: Comparison) -> dict[str, object]:
    return {key: getattr(test, key) for key in _TEST_KEYS}


def _as_json(reports: Sequence[Report], tests: Sequence[Comparison]) -> dict[str, object]:
    return {
        "systems": [
            {"name": r.name, "topics": len(r.topics), "mean": r.mean, "per_topic": r.per_topic}
            for r in reports
        ],
        "comparisons": list(map(test_facts, tests)),
        "notes": list(dict.fromkeys(note for report in reports for note in report.notes)),
    }


def _mean_data(reports: Sequence[Report], tests: Sequence[Comparison]) -> Table:
    """After the means come the baseline and, for each measure, the tests against it."""
    tested = {test.measure: test.title for test in tests}
    figures = list(product(tested, ("difference", "t_test", "randomisation")))
    baseline = [tests[0].baseline] if tests else []
    titles = ["system", *reports[0].titles.values(), *["baseline"] * len(baseline)]
    titles += [f"{tested[name]} {key}" for name, key in figures]
    rows = []
    for report, means in zip(reports, _mean_cells(reports), strict=True):
        own = {test.measure: test for test in tests if test.system == report.name}
        results = [getattr(own[name], key) if name in own else None for name, key in figures]
        rows.append([report.name, *means, *baseline, *results])
    return Table(list(map(Column, titles)), rows)


def _topic_data(reports: Sequence[Report], queries: Mapping[str, str]) -> Table:
    rows: list[list[Entry]] = [
        [report.name, topic, queries[topic], *map(values.get, report.titles)]
        for report in reports
        for topic, values in report.per_topic.items()
    ]
    return Table(list(map(Column, ["system", "topic", "query", *reports[0].titles])), rows)


def _report_table(reports: Sequence[Report], tests: Sequence[Comparison]) -> Table:
    """As a paper prints it: the best in bold, and an arrow on what is better or worse."""
    titles = reports[0].titles
    marks = {
        (t.system, t.measure): "↑" if t.gains.mean() > 0 else "↓" for t in tests if t.significant
    }
    rows: list[list[Entry]] = []
    for report, means in zip(reports, _mean_cells(reports), strict=True):
        rows.append([report.name])
        for name, cell in zip(titles, means, strict=True):
            mark = marks.get((report.name, name), "")
            rows[-1].append(cell._replace(text=decimal(report.mean.get(name), 4) + mark))
    columns = [Column(_("System"), text=True), *map(Column, titles.values())]
    return Table(columns, rows, _caption(len(reports[0].topics), tests))


def _caption(topics: int, tests: Sequence[Comparison]) -> str:
    sentences = [ngettext("{n} topic.", "Means over {n} topics.", topics)]
    if any(test.significant for test in tests):
        key = _(
            "↑ better and ↓ worse than {baseline}: p < 0.05 in paired t and randomisation tests, "
            "with Holm's correction."
        )
        sentences.append(key.format(baseline=tests[0].baseline))
    elif tests:
        baseline = tests[0].baseline
        sentences.append(_("No difference from {baseline} is significant.", baseline=baseline))
    return " ".join([*sentences, *(f"{caution}." for caution in cautions(tests))])
