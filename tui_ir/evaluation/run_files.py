"""Run files against qrels, as trec_eval does it: no index is needed."""

import os
from collections.abc import Iterable
from pathlib import Path

from tui_ir.errors import SourceError
from tui_ir.evaluation.measures import Measure
from tui_ir.evaluation.outcome import Outcome, QrelArrays
from tui_ir.evaluation.report import Report, choose_measures
from tui_ir.i18n import _, ngettext
from tui_ir.plumbing.wording import first_few
from tui_ir.reading.benchmark import load_qrels, matching_topic_ids
from tui_ir.reading.formats.columns import escape_id
from tui_ir.reading.formats.runs import Run, read_run
from tui_ir.reading.manifest import Manifest

PathLike = str | os.PathLike[str]


def unjudged_topics(ids: list[str]) -> str:
    return ngettext(
        "{n} topic has no judgments and is left out: {ids}",
        "{n} topics have no judgments and are left out: {ids}",
        len(ids),
        ids=first_few(ids),
    )


def read_runs(paths: Iterable[PathLike] | PathLike) -> list[Run]:
    """Each run is named after its file, or its whole path if two files have one name."""
    files = [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths))
    distinct = len({path.name for path in files}) == len(files)
    return [Run(path.name if distinct else str(path), read_run(path)) for path in files]


def run_report(run: Run, qrels: QrelArrays, measures: list[Measure]) -> Report:
    notes: list[str] = []
    written = {escape_id(topic): topic for topic in qrels.topics}
    results = {written.get(topic, topic): ids for topic, ids in run.results.items()}
    results = matching_topic_ids(results, qrels.topics, notes)
    if results.keys().isdisjoint(qrels.topics):
        cause = _("no topic in common: it has {asked}, but the judged topics are {judged}")
        raise SourceError.at(
            run, None, cause.format(asked=first_few(list(results)), judged=first_few(qrels.topics))
        )
    if ids := [topic for topic in results if topic not in qrels.by_topic]:
        notes.append(unjudged_topics(ids))
    if ids := [topic for topic in qrels.topics if topic not in results]:
        notes.append(
            ngettext(
                "{n} judged topic has no results and counts as zero: {ids}",
                "{n} judged topics have no results and count as zero: {ids}",
                len(ids),
                ids=first_few(ids),
            )
        )
    outcome = Outcome.of_lists(qrels, results)
    if not len(outcome.rank):
        notes.append(_("none of its results is judged; do it and the qrels name documents alike?"))
    return Report(run.name, outcome, measures, [f"{run}: {note}" for note in notes])


def evaluate_runs(
    qrels: PathLike,
    runs: Iterable[PathLike] | PathLike,
    measures: Iterable[str] | None = None,
    relevant_from: int = 1,
) -> list[Report]:
    """A report for each run file."""
    chosen, notes = choose_measures(measures, [True]), list[str]()
    qrels = QrelArrays(load_qrels(Path(qrels), Manifest(), notes), relevant_from)
    reports = [run_report(run, qrels, chosen) for run in read_runs(runs)]
    for report in reports:
        report.notes[:0] = notes
    return reports
