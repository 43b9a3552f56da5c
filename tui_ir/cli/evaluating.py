"""`eval`: of systems on a source, of run files, or of a bare pattern."""

import sys
from argparse import Namespace

from tui_ir.cli import output
from tui_ir.errors import SettingError
from tui_ir.evaluation.comparison import compare_on_all
from tui_ir.evaluation.pattern import PATTERN_MEASURES, pattern_outcome
from tui_ir.evaluation.report import Report, choose_measures
from tui_ir.experiments.run_files import evaluate_runs, read_runs
from tui_ir.i18n import _, ngettext
from tui_ir.render.comparison import difference_table, test_table
from tui_ir.render.evaluation import (
    arithmetic_lines,
    measure_table,
    pattern_lines,
    precision_recall_plot,
    topic_table,
)
from tui_ir.render.export import export
from tui_ir.render.palette import FAINT, ink
from tui_ir.render.text import Line, span


def evaluate(options: Namespace) -> None:
    with output.showing_progress():
        reports = _reports(options)
        tests = compare_on_all(reports)
    for report in reports:
        if options.measure and len(report.values) < len(report.measures):
            output.note(
                _("{name} gives a set, so only SetP, SetR and SetF apply", name=report.name)
            )
    output.note(*dict.fromkeys(note for report in reports for note in report.notes))
    if form := "json" if options.json else options.format:
        sys.stdout.write(export(form, reports, tests, options.per_topic))
    elif options.pattern is not None:
        output.show(pattern_lines(reports[0], output.text_width()))
    else:
        count = ngettext("{n} topic", "mean of {n} topics", len(reports[0].topics))
        lines = [span(count + _unjudged(reports), FAINT), *measure_table(reports, None)]
        if tests:
            lines += [[], *test_table(tests, None)]
        if options.per_topic:
            for number, report in enumerate(reports):
                lines += [[], ink(number).series(report.name), *topic_table(report, None)]
            for test in tests:
                if test.measure == tests[0].measure:
                    lines += [[], *difference_table(test, reports[0].topics, output.table_width())]
        if options.explain is not None:
            lines += _arithmetic(reports, options.explain)
        if width := output.table_width():
            lines += [[], *precision_recall_plot(reports, min(width, 80), 17)]
        output.show(lines)


def _reports(options: Namespace) -> list[Report]:
    if options.pattern is not None:
        if options.source or options.run or options.qrels or options.model:
            raise SettingError(_("--pattern needs no source, model, run or qrels"))
        outcome = pattern_outcome(options.pattern, options.relevant, options.relevant_from)
        measures = choose_measures(options.measure or PATTERN_MEASURES, [True])
        return [Report(options.pattern, outcome, measures)]
    if options.relevant is not None:
        raise SettingError(_("--relevant goes with --pattern; did you mean --relevant-from?"))
    if options.source:
        # Run files and patterns are evaluated without the engine, and start sooner for it.
        from tui_ir.cli.opening import experiment_of

        systems = [*(options.model or ()), *read_runs(options.run or ())]
        return experiment_of(options).evaluate(systems or [None], options.measure)
    if options.model or not (options.qrels and options.run):
        raise SettingError(_("name a SOURCE, or --qrels with --run, or a --pattern"))
    return evaluate_runs(options.qrels, options.run, options.measure, options.relevant_from)


def _unjudged(reports: list[Report]) -> str:
    """The share of unjudged results, unless a column gives it already."""
    if any(str(measure).startswith("Judged") for measure in reports[0].measures):
        return ""
    (judged,) = choose_measures(["Judged@10"], [True])
    shares = ", ".join(f"{1 - judged.per_topic(report.outcome).mean():.0%}" for report in reports)
    return " · " + _("unjudged in the top 10: {shares}", shares=shares)


def _arithmetic(reports: list[Report], topic: str) -> list[Line]:
    if topic not in reports[0].topics:
        raise SettingError(_("no judged topic has the id “{id}”", id=topic))
    lines: list[Line] = []
    for number, report in enumerate(reports):
        lines += [[], ink(number).series(report.name) + span(" · " + _("topic {id}", id=topic))]
        for measure in report.measures:
            lines += arithmetic_lines(measure, report.outcome.only(topic), output.text_width())
    return lines
