"""An evaluation as a table for a report. Names stay text in every format."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import Any

from tui_ir.evaluation.comparison import Comparison, cautions
from tui_ir.evaluation.report import Report
from tui_ir.i18n import _, ngettext
from tui_ir.reading.formats.spreadsheet import csv_text
from tui_ir.render.table import decimal
from tui_ir.render.text import harmless, json_text

SUFFIXES = {".md": "markdown", ".csv": "csv", ".tex": "latex", ".json": "json"}
_LATEX = {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}",
}  # fmt: skip


def export(
    form: str,
    reports: Sequence[Report],
    tests: Sequence[Comparison],
    queries: Mapping[str, str] | None = None,
) -> str:
    """`form` is one of the values of `SUFFIXES`. Given their `queries`, CSV lists the topics."""
    if form == "json":
        return json_text(_as_json(reports, tests)) + "\n"
    if form == "csv":
        return _topics_csv(reports, queries) if queries else _means_csv(reports, tests)
    if form == "markdown":
        rows = _cells(reports, tests, _escape_markdown, "**{}**", "{}†")
        rows.insert(1, [":--", *["--:"] * (len(rows[0]) - 1)])
        lines = [f"| {' | '.join(row)} |" for row in rows]
        return "\n".join([*lines, "", _caption(reports, tests, _escape_markdown, "†", "<")]) + "\n"
    head, *rows = _cells(reports, tests, _escape_latex, r"\textbf{{{}}}", r"{}$^\dagger$")
    lines = [r"\begin{table}", r"\centering", rf"\begin{{tabular}}{{l{'r' * (len(head) - 1)}}}"]
    lines += [r"\hline", " & ".join(head) + r" \\", r"\hline"]
    lines += [" & ".join(row) + r" \\" for row in rows]
    caption = _caption(reports, tests, _escape_latex, r"$\dagger$", "$<$")
    return "\n".join(
        [*lines, r"\hline", r"\end{tabular}", rf"\caption{{{caption}}}", r"\end{table}", ""]
    )


def _as_json(reports: Sequence[Report], tests: Sequence[Comparison]) -> dict[str, Any]:
    keys = (
        "system",
        "baseline",
        "measure",
        "difference",
        "wins",
        "ties",
        "losses",
        "t_test",
        "randomisation",
        "caution",
    )
    return {
        "systems": [
            {"name": r.name, "topics": len(r.topics), "mean": r.mean, "per_topic": r.per_topic}
            for r in reports
        ],
        "comparisons": [{key: getattr(test, key) for key in keys} for test in tests],
        "notes": list(dict.fromkeys(note for report in reports for note in report.notes)),
    }


def _figures(report: Report, values: Mapping[str, float]) -> list[float | str]:
    return [round(values[name], 6) if name in values else "" for name in report.titles]


def _means_csv(reports: Sequence[Report], tests: Sequence[Comparison]) -> str:
    """After the means come the baseline and, for each measure, the tests against it."""
    titles = {test.measure: test.title for test in tests}
    columns = list(product(titles, ("difference", "t_test", "randomisation")))
    heading = ["system", *reports[0].titles.values(), *["baseline"] * bool(tests)]
    rows: list[Sequence[object]] = [heading + [f"{titles[name]} {key}" for name, key in columns]]
    for report in reports:
        own = {test.measure: test for test in tests if test.system == report.name}
        baseline = [harmless(tests[0].baseline)] if tests else []
        tested = [
            float(f"{getattr(own[name], key):.6g}") if name in own else "" for name, key in columns
        ]
        rows.append([harmless(report.name), *_figures(report, report.mean), *baseline, *tested])
    return csv_text(rows)


def _topics_csv(reports: Sequence[Report], queries: Mapping[str, str]) -> str:
    rows = [
        [*map(harmless, (report.name, topic, queries[topic])), *_figures(report, values)]
        for report in reports
        for topic, values in report.per_topic.items()
    ]
    return csv_text([["system", "topic", "query", *reports[0].titles], *rows])


def _cells(
    reports: Sequence[Report],
    tests: Sequence[Comparison],
    escape: Callable[[str], str],
    best: str,
    marked: str,
) -> list[list[str]]:
    titles = reports[0].titles
    significant = {(test.system, test.measure) for test in tests if test.significant}
    means = [report.mean for report in reports]
    rows = [[_("System"), *map(escape, titles.values())]]
    for report, mean in zip(reports, means, strict=True):
        rows.append([escape(report.name)])
        for name in titles:
            cell = decimal(mean.get(name), 4)
            if len(reports) > 1 and mean.get(name) == max(other.get(name, -1) for other in means):
                cell = best.format(cell)
            rows[-1].append(marked.format(cell) if (report.name, name) in significant else cell)
    return rows


def _caption(
    reports: Sequence[Report],
    tests: Sequence[Comparison],
    escape: Callable[[str], str],
    mark: str,
    less: str,
) -> str:
    caption = ngettext("{n} topic.", "Means over {n} topics.", len(reports[0].topics))
    if tests and not any(test.significant for test in tests):
        caption += " " + _(
            "No difference from {baseline} is significant.", baseline=escape(tests[0].baseline)
        )
    elif tests:
        caption += " " + _(
            "{mark} differs from {baseline}: p {less} 0.05 in paired t and randomisation tests, "
            "with Holm's correction.",
            mark=mark,
            less=less,
            baseline=escape(tests[0].baseline),
        )
    return " ".join([caption, *(f"{escape(text)}." for text in cautions(tests))])


def _escape_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", harmless(text))


def _escape_latex(text: str) -> str:
    return re.sub(
        r"[\\~^<>|\[*&%$#_{}]", lambda found: _LATEX.get(found[0], "\\" + found[0]), harmless(text)
    )
