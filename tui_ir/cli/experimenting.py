"""`run`, `sweep`, `analyses` and `diagnose`."""

import sys
from argparse import Namespace
from contextlib import redirect_stdout
from dataclasses import asdict

from tui_ir.cli import output
from tui_ir.cli.opening import experiment_of, opened
from tui_ir.collection.trials import Trial
from tui_ir.engine import check_depth
from tui_ir.evaluation.comparison import compare
from tui_ir.evaluation.diagnosis import flattery
from tui_ir.evaluation.experiment import Experiment
from tui_ir.render.comparison import analyses_blocks
from tui_ir.render.diagnosis import diagnoses_blocks, fix_facts
from tui_ir.render.evaluation import export_reports
from tui_ir.render.plot_files import save_plot
from tui_ir.render.sweeps import sweep_blocks


def run(options: Namespace) -> None:
    collection = opened(options)
    judgments = collection.judgments(path=options.judgments) if options.judgments else None
    trial = Trial(collection, options.topics, None, judgments, options.topics_as)
    # What the user's own system prints is no part of its run.
    with redirect_stdout(sys.stderr):
        lines = trial.run_lines(options.model, options.k)
    output.note(*trial.notes)
    output.write(lines)


def _experiment_on_one(options: Namespace) -> Experiment:
    """The collection fills in the system and the measure, if they were not given."""
    collection = opened(options)
    options.model = options.model or collection.tuned_system
    options.measure = options.measure or collection.main_measure
    return experiment_of(options, collection)


def sweep(options: Namespace) -> None:
    experiment = _experiment_on_one(options)
    with output.showing_progress():
        found = experiment.sweep(options.model, *options.ranges, measure=options.measure)
    output.note(*experiment.notes)
    if options.plot:
        save_plot(found, options.plot)
    if not options.json:
        output.show(sweep_blocks(found, output.text_width()), options.format)
        return
    means = dict(zip(map(str, found.systems), found.means.ravel().tolist(), strict=True))
    output.show_json(
        {
            "measure": found.measure,
            "best": str(found.best),
            "score": means[str(found.best)],
            "cross_validated": found.cross_validated,
            "settings": means,
        }
    )


def analyses(options: Namespace) -> None:
    experiment = _experiment_on_one(options)
    with output.showing_progress():
        reports = experiment.analyses(options.model, options.measure)
    output.note(*experiment.notes)
    (measure,) = reports[0].values
    tests = compare(reports, measure)
    if options.json:
        output.write([export_reports("json", reports, tests).rstrip()])
    else:
        output.show(analyses_blocks(reports, tests, measure, output.text_width()), options.format)


def diagnose(options: Namespace) -> None:
    check_depth(options.k)
    experiment = _experiment_on_one(options)
    with output.showing_progress():
        every = experiment.diagnose(options.model, options.measure)
        chosen = every[: options.k] if options.topic is None else [every.topic(options.topic)]
        blocks = diagnoses_blocks(chosen, output.text_width())
    output.note(*experiment.notes)
    if not options.json:
        output.show(blocks, options.format)
        output.note(*[flattery()] * bool(options.format))
        return
    topics = [
        {
            "id": each.topic.id,
            "query": each.topic.query,
            "value": each.value,
            "causes": [{**asdict(cause), "text": str(cause)} for cause in each.causes],
            "fixes": list(map(fix_facts, each.fixes)),
        }
        for each in chosen
    ]
    system, measure = str(every[0].system), str(every[0].measure)
    output.show_json({"system": system, "measure": measure, "topics": topics, "note": flattery()})
