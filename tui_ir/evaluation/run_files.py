"""Run files against qrels, as trec_eval does it: no index is needed."""

from collections.abc import Container, Iterable, Mapping

from tui_ir.errors import SourceError
from tui_ir.evaluation.document_ids import with_ids_of_run
from tui_ir.evaluation.measures import Measure
from tui_ir.evaluation.outcome import DEPTH, Outcome, QrelArrays
from tui_ir.evaluation.report import Report, Reports, choose_measures
from tui_ir.i18n import _, ngettext
from tui_ir.plumbing.wording import first_few
from tui_ir.reading.benchmark import (
    is_in_beir_layout,
    load_qrels,
    matching_topic_ids,
    own_documents,
)
from tui_ir.reading.formats.columns import escape_id
from tui_ir.reading.formats.frames import InMemory, TableLike, input_of, listed
from tui_ir.reading.formats.pipes import rereadable
from tui_ir.reading.formats.runs import Run, load_run
from tui_ir.reading.manifest import Manifest


def unjudged_topics(ids: list[str]) -> str:
    return ngettext(
        "{n} topic has no judgments and is left out: {ids}",
        "{n} topics have no judgments and are left out: {ids}",
        len(ids),
        ids=first_few(ids),
    )


def read_runs(given: TableLike) -> list[Run]:
    """Each run is named after its file, or its whole path if two files have one name."""
    sources = [
        input_of(run, f"run#{n}") or InMemory(f"run#{n}", run)
        for n, run in enumerate(listed(given), 1)
    ]
    distinct = len({source.name for source in sources}) == len(sources)
    runs = []
    for path in sources:
        if isinstance(path, InMemory):
            runs.append(load_run(path, path.name))
            continue
        with rereadable(path) as file:
            # The last part of a pipe's name is only a number.
            runs.append(load_run(file, path.name if distinct and file == path else str(path)))
    return runs


def run_report(
    run: Run, qrels: QrelArrays, measures: list[Measure], left_out: Mapping[str, Container[str]]
) -> Report:
    """`left_out` has, for some topics, the documents that their rankings may not hold."""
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
    for topic in left_out.keys() & results.keys():
        results[topic] = [id for id in results[topic] if id not in left_out[topic]]
    if any(len(ids) > DEPTH for ids in results.values()):
        notes.append(_("only the first {n:,} results of each topic count", n=DEPTH))
        results = {topic: ids[:DEPTH] for topic, ids in results.items()}
    outcome = Outcome.of_lists(qrels, results)
    if not len(outcome.rank):
        notes.append(_("none of its results is judged; do it and the qrels name documents alike?"))
    return Report(run.name, outcome, measures, [f"{run}: {note}" for note in notes])


def evaluate_runs(
    qrels: TableLike,
    runs: TableLike,
    measures: Iterable[str] | None = None,
    relevant_from: int = 1,
    size: int | None = None,
) -> Reports:
    """A report for each run: a file, a dict or a frame.

    Fallout and Accuracy need the collection's `size`.
    """
    chosen, notes = choose_measures(measures, [True]), list[str]()
    source = input_of(qrels, "qrels") or InMemory("qrels", qrels)
    grades = load_qrels(source, Manifest(), notes)
    own = own_documents(grades, grades) if is_in_beir_layout(source) else []
    left_out, reports = {id: {id} for id in own}, Reports()
    for run in read_runs(runs):
        remarks = [*notes]
        judged = QrelArrays(with_ids_of_run(grades, run.results, remarks), relevant_from, size)
        reports.append(run_report(run, judged, chosen, left_out))
        reports[-1].notes[:0] = remarks
    return reports
