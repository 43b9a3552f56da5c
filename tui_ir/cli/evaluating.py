"""`eval`: of systems on a source, of run files, or of an exercise's pattern or counts."""

import sys
from argparse import Namespace
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from tui_ir.cli import output
from tui_ir.errors import SettingError
from tui_ir.evaluation.checks import Check, Requirement, checks
from tui_ir.evaluation.comparison import Comparison, compare_on_all
from tui_ir.evaluation.curves import cut
from tui_ir.evaluation.exercises import evaluate_counts, evaluate_pattern
from tui_ir.evaluation.measures import Measure, no_order
from tui_ir.evaluation.report import Report
from tui_ir.evaluation.run_files import evaluate_runs, read_runs
from tui_ir.i18n import _, ngettext
from tui_ir.render.blocks import Block
from tui_ir.render.comparison import test_table, unjudged_note, verdict_lines
from tui_ir.render.curves import precision_recall_chart
from tui_ir.render.evaluation import export_reports, measure_table, topic_table
from tui_ir.render.palette import FAINT, ink
from tui_ir.render.plot_files import reports_chart, save_plot
from tui_ir.render.text import span
from tui_ir.render.working import arithmetic_blocks, exercise_blocks, four_cells

if TYPE_CHECKING:
    from tui_ir.collection.base import Collection

_CHECK_FAILED = 3


def evaluate(options: Namespace) -> None:
    # A mistake in a requirement is refused before any topic is run.
    _required(options)
    is_exercise = options.pattern or (options.retrieved, options.hits) != (None, None)
    # What the user's own system prints is no part of the table.
    with output.showing_progress(), redirect_stdout(sys.stderr):
        reports, known = (_exercises(options), {}) if is_exercise else _reports_and_queries(options)
        required = _required(options)
        reports = [replace(r, measures=list(dict.fromkeys(r.measures + required))) for r in reports]
        tests = [] if is_exercise else compare_on_all(reports)
    made = _checks(reports, options)
    queries = {topic: known.get(topic, "") for topic in reports[0].topics}
    if options.explain not in (None, *queries):
        raise SettingError(_("no judged topic has the id “{id}”", id=options.explain))
    for report in reports if options.measure else ():
        lacking = [measure for measure in report.measures if str(measure) not in report.values]
        output.note(*(no_order(report.name, measure) for measure in lacking[:1]))
    output.note(*dict.fromkeys(note for report in reports for note in report.notes))
    if options.plot:
        save_plot(reports, options.plot)
    form = "json" if options.json else options.format
    if form in ("pdf", "png"):
        output.show([reports_chart(reports)], form)
    elif form:
        sys.stdout.write(
            export_reports(form, reports, tests, queries if options.per_topic else None)
        )
    elif is_exercise:
        output.show(_worked(reports))
    else:
        lines = _summary(reports, tests)
        if options.per_topic:
            lines += [[], topic_table(reports, queries)]
        if options.explain is not None:
            lines += _arithmetic(reports, options.explain)
        if width := output.table_width():
            lines += [[], *precision_recall_chart(reports).lines(min(width, 80), 15)]
        output.show(lines)
    sys.stdout.flush()
    output.note(*(check.sentence for check in made))
    if not all(check.passed for check in made):
        raise SystemExit(_CHECK_FAILED)


def _checks(reports: list[Report], options: Namespace) -> list[Check]:
    """Of the systems that the manifest has checked, or else of the last one."""
    checked = [report for report in reports if report.name in options.checked] or reports[-1:]
    baseline = reports[0] if reports[1:] else None
    return [
        c for each in checked for c in checks(each, baseline, options.require, options.max_drop)
    ]


def _required(options: Namespace) -> list[Measure]:
    return [Requirement.parse(text).measure for text in options.require]


def _relevant_from(options: Namespace) -> int:
    return 1 if options.relevant_from is None else options.relevant_from


def _exercises(options: Namespace) -> list[Report]:
    """A report for each pattern, or one for the counts."""
    if options.source or options.systems or options.qrels:
        raise SettingError(_("an exercise needs no source, model, run or qrels"))
    counts = options.retrieved, options.hits, options.relevant
    if options.pattern and counts[:2] == (None, None):
        rest = options.relevant, _relevant_from(options), options.measure, options.size
        return [evaluate_pattern(pattern, *rest) for pattern in options.pattern]
    if options.pattern or None in counts:
        raise SettingError(_("give either --pattern, or --retrieved, --hits and --relevant"))
    return [evaluate_counts(*counts, options.size, options.measure)]


def _worked(reports: list[Report]) -> list[Block]:
    """Each exercise's working and, of several, their measures side by side."""
    width = output.text_width()
    if not reports[0].outcome.ranked:
        return _worked_counts(reports[0], width)
    if len(reports) == 1:
        return exercise_blocks(reports[0], width)
    blocks: list[Block] = []
    for number, report in enumerate(reports):
        blocks += [ink(number).series(report.name), *exercise_blocks(report, width), []]
    return [*blocks, *measure_table(reports).lines(None)]


def _worked_counts(report: Report, width: int) -> list[Block]:
    outcome, blocks = report.outcome, list[Block]()
    if size := outcome.qrels.size:
        blocks += [*four_cells(cut(outcome, int(outcome.retrieved[0]), size), width), []]
    for measure in report.measures:
        blocks += arithmetic_blocks(measure, outcome, width)
    return blocks


def _reports_and_queries(options: Namespace) -> tuple[list[Report], dict[str, str]]:
    """A report for each system and, if a source tells them, each topic's query."""
    if options.relevant is not None:
        raise SettingError(_("--relevant goes with --pattern; did you mean --relevant-from?"))
    files = [system for system in options.systems if isinstance(system, Path)]
    if options.source:
        # Run files and patterns are evaluated without the engine, and start sooner for it.
        from tui_ir.cli.opening import experiment_of, opened

        runs = iter(read_runs(files))
        systems = [next(runs) if isinstance(s, Path) else s for s in options.systems]
        collection = opened(options)
        options.measure = options.measure or collection.measures
        systems = systems or _saved_experiment(collection, options)
        experiment = experiment_of(options, collection)
        queries = {topic.id: topic.query for topic in experiment.topics}
        return experiment.evaluate(systems, options.measure), queries
    if files != options.systems or not (options.qrels and files):
        raise SettingError(_("name a SOURCE, or --qrels with --run, or a --pattern"))
    return evaluate_runs(
        options.qrels, files, options.measure, _relevant_from(options), options.size
    ), {}


def _saved_experiment(collection: "Collection", options: Namespace) -> list[object]:
    """The baseline, then the saved systems. The manifest fills in the checks not given."""
    manifest = collection.source.layout.manifest
    options.require = options.require or manifest.require
    options.max_drop = manifest.max_drop if options.max_drop is None else options.max_drop
    options.checked = collection.checked_systems
    return [collection.baseline, *collection.systems]


def _summary(reports: list[Report], tests: list[Comparison]) -> list[Block]:
    facts = [ngettext("{n} topic", "mean of {n} topics", len(reports[0].topics))]
    if not any(name.startswith("Judged") for name in reports[0].titles):
        facts += unjudged_note(reports)
    lines: list[Block] = [span(" · ".join(facts), FAINT), *measure_table(reports).lines(None)]
    if tests:
        lines += [[], *test_table(tests).lines(None), *verdict_lines(tests, output.text_width())]
    return lines


def _arithmetic(reports: list[Report], topic: str) -> list[Block]:
    lines: list[Block] = []
    for number, report in enumerate(reports):
        lines += [[], ink(number).series(report.name) + span(" · " + _("topic {id}", id=topic))]
        for measure in report.measures:
            lines += arithmetic_blocks(measure, report.outcome.only(topic), output.text_width())
    return lines
