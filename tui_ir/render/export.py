"""An evaluation as a table for a report. Names stay text in every format."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from tui_ir.evaluation.comparison import Comparison
from tui_ir.evaluation.report import Report
from tui_ir.formats.spreadsheet import csv_text
from tui_ir.i18n import _
from tui_ir.render.table import decimal
from tui_ir.render.text import harmless, json_text

SUFFIXES = {".md": "markdown", ".csv": "csv", ".tex": "latex", ".json": "json"}
_LATEX = {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}",
}  # fmt: skip


def export(
    form: str, reports: Sequence[Report], tests: Sequence[Comparison], per_topic: bool = False
) -> str:
    """`form` is one of the values of `SUFFIXES`."""
    if form == "json":
        return json_text(_as_json(reports, tests)) + "\n"
    if form == "csv":
        return _csv(reports, per_topic)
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
    )
    return {
        "systems": [
            {"name": r.name, "topics": len(r.topics), "mean": r.mean, "per_topic": r.per_topic}
            for r in reports
        ],
        "comparisons": [{key: getattr(test, key) for key in keys} for test in tests],
        "notes": list(dict.fromkeys(note for report in reports for note in report.notes)),
    }


def _csv(reports: Sequence[Report], per_topic: bool) -> str:
    names = [str(measure) for measure in reports[0].measures]
    rows: list[list[object]] = [["system", *["topic"] * per_topic, *names]]
    for report in reports:
        for topic, values in (report.per_topic if per_topic else {"": report.mean}).items():
            figures = [round(values[name], 6) if name in values else "" for name in names]
            rows.append([harmless(report.name), *[harmless(topic)] * per_topic, *figures])
    return csv_text(rows)


def _cells(
    reports: Sequence[Report],
    tests: Sequence[Comparison],
    escape: Callable[[str], str],
    best: str,
    marked: str,
) -> list[list[str]]:
    names = [str(measure) for measure in reports[0].measures]
    significant = {(test.system, test.measure) for test in tests if test.significant}
    means = [report.mean for report in reports]
    rows = [[_("System"), *map(escape, names)]]
    for report, mean in zip(reports, means, strict=True):
        rows.append([escape(report.name)])
        for name in names:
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
    caption = _("Means over {n} topics.", n=len(reports[0].topics))
    if tests:
        caption += " " + _(
            "{mark} differs from {baseline}: p {less} 0.05 in paired t and randomisation tests, "
            "with Holm's correction.",
            mark=mark,
            less=less,
            baseline=escape(tests[0].baseline),
        )
    return caption


def _escape_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", harmless(text))


def _escape_latex(text: str) -> str:
    return re.sub(
        r"[\\~^<>|\[*&%$#_{}]", lambda found: _LATEX.get(found[0], "\\" + found[0]), harmless(text)
    )
