"""`run` and `eval`."""

from argparse import Namespace

from tui_ir.cli import output
from tui_ir.cli.opening import opened
from tui_ir.evaluation.report import Report, choose_measures
from tui_ir.formats.runs import run_lines
from tui_ir.i18n import _, ngettext
from tui_ir.render.evaluation import measure_table, precision_recall_plot, topic_table
from tui_ir.render.palette import FAINT, ink
from tui_ir.render.text import span


def run(options: Namespace) -> None:
    collection = opened(options)
    results = collection.run(options.model, options.topics, options.k)
    output.note(*collection.load_benchmark(options.topics).notes)
    ids, tag = collection.index.ids, str(collection.system(options.model))
    for topic, ranking in results:
        found = [ids[number] for number in ranking.numbers.tolist()]
        output.write(run_lines(topic.id, found, ranking.scores, tag))


def evaluate(options: Namespace) -> None:
    collection = opened(options)
    searchers = [collection.searcher(spec) for spec in options.model or [None]]
    measures = choose_measures(options.measure, [s.system.model.ranked for s in searchers])
    with output.showing_progress():
        experiment = collection.experiment(options.topics, options.qrels)
        reports = [Report(str(s.system), experiment.outcome(s), measures) for s in searchers]
    notes = list(experiment.notes)
    for report in reports:
        if options.measure and len(report.values) < len(measures):
            notes.append(
                _("{name} gives a set, so only SetP, SetR and SetF apply", name=report.name)
            )
    output.note(*notes)
    if options.json:
        systems = [
            {"name": r.name, "topics": len(r.topics), "mean": r.mean, "per_topic": r.per_topic}
            for r in reports
        ]
        output.show_json({"systems": systems, "notes": notes})
        return
    width = output.table_width()
    count = ngettext("{n} topic", "mean of {n} topics", len(reports[0].topics))
    lines = [span(f"{collection.name} · {count}", FAINT), *measure_table(reports, None)]
    if options.per_topic:
        for number, report in enumerate(reports):
            lines += [[], ink(number).series(report.name), *topic_table(report, None)]
    if width:
        lines += [[], *precision_recall_plot(reports, min(width, 80), 17)]
    output.show(lines)
