"""`eval`: of systems on a source, of run files, or of a bare pattern."""

import sys
from argparse import Namespace
from pathlib import Path

from tui_ir.cli import output
from tui_ir.errors import SettingError
from tui_ir.evaluation.comparison import Comparison, compare_on_all
from tui_ir.evaluation.pattern import pattern_report
from tui_ir.evaluation.report import Report
from tui_ir.evaluation.run_files import evaluate_runs, read_runs
from tui_ir.i18n import _, ngettext
from tui_ir.render.blocks import Block
from tui_ir.render.comparison import difference_table, test_table, unjudged_note, verdict_lines
from tui_ir.render.curves import precision_recall_chart
from tui_ir.render.evaluation import export_reports, measure_table, topic_table
from tui_ir.render.palette import FAINT, ink
from tui_ir.render.plot_files import save_plot
from tui_ir.render.text import span
from tui_ir.render.working import arithmetic_blocks, exercise_blocks


def evaluate(options: Namespace) -> None:
    with output.showing_progress():
        reports, known = _reports_and_queries(options)
        tests = compare_on_all(reports)
    queries = {topic: known.get(topic, "") for topic in reports[0].topics}
    if options.explain not in (None, *queries):
        raise SettingError(_("no judged topic has the id “{id}”", id=options.explain))
    for report in reports:
        if options.measure and len(report.values) < len(report.measures):
            output.note(
                _("{name} gives a set, so only SetP, SetR and SetF apply", name=report.name)
            )
    output.note(*dict.fromkeys(note for report in reports for note in report.notes))
    if options.plot:
        save_plot(reports, options.plot)
    if form := "json" if options.json else options.format:
        sys.stdout.write(
            export_reports(form, reports, tests, queries if options.per_topic else None)
        )
    elif options.pattern is not None:
        output.show(exercise_blocks(reports[0], output.text_width()))
    else:
        lines = _summary(reports, tests)
        if options.per_topic:
            lines += _by_topic(reports, tests, queries)
        if options.explain is not None:
            lines += _arithmetic(reports, options.explain)
        if width := output.table_width():
            lines += [[], *precision_recall_chart(reports).lines(min(width, 80), 15)]
        output.show(lines)


def _reports_and_queries(options: Namespace) -> tuple[list[Report], dict[str, str]]:
    """Only a source knows its topics' queries."""
    lowest = 1 if options.relevant_from is None else options.relevant_from
    measures = options.measure
    if options.pattern is not None:
        if options.source or options.systems or options.qrels:
            raise SettingError(_("--pattern needs no source, model, run or qrels"))
        return [pattern_report(options.pattern, options.relevant, lowest, measures)], {}
    if options.relevant is not None:
        raise SettingError(_("--relevant goes with --pattern; did you mean --relevant-from?"))
    files = [system for system in options.systems if isinstance(system, Path)]
    if options.source:
        # Run files and patterns are evaluated without the engine, and start sooner for it.
        from tui_ir.cli.opening import experiment_of

        runs = iter(read_runs(files))
        systems = [next(runs) if isinstance(s, Path) else s for s in options.systems]
        experiment = experiment_of(options)
        queries = {topic.id: topic.query for topic in experiment.topics}
        return experiment.evaluate(systems or [None], measures), queries
    if files != options.systems or not (options.qrels and files):
        raise SettingError(_("name a SOURCE, or --qrels with --run, or a --pattern"))
    return evaluate_runs(options.qrels, files, measures, lowest), {}


def _summary(reports: list[Report], tests: list[Comparison]) -> list[Block]:
    facts = [ngettext("{n} topic", "mean of {n} topics", len(reports[0].topics))]
    if not any(name.startswith("Judged") for name in reports[0].titles):
        facts += unjudged_note(reports)
    lines: list[Block] = [span(" · ".join(facts), FAINT), *measure_table(reports).lines(None)]
    if tests:
        lines += [[], *test_table(tests).lines(None), *verdict_lines(tests, output.text_width())]
    return lines


def _by_topic(
    reports: list[Report], tests: list[Comparison], queries: dict[str, str]
) -> list[Block]:
    lines: list[Block] = []
    for number, report in enumerate(reports):
        lines += [[], ink(number).series(report.name), *topic_table(report, queries).lines(None)]
    for test in tests:
        if test.measure == tests[0].measure:
            lines += [[], difference_table(test, queries)]
    return lines


def _arithmetic(reports: list[Report], topic: str) -> list[Block]:
    lines: list[Block] = []
    for number, report in enumerate(reports):
        lines += [[], ink(number).series(report.name) + span(" · " + _("topic {id}", id=topic))]
        for measure in report.measures:
            lines += arithmetic_blocks(measure, report.outcome.only(topic), output.text_width())
    return lines
