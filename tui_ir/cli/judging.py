"""The `judgments` commands."""

import os
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from tui_ir.cli import output
from tui_ir.cli.opening import opened
from tui_ir.collection import pooling
from tui_ir.collection.local import with_postings
from tui_ir.errors import SettingError
from tui_ir.evaluation.answering import answer
from tui_ir.evaluation.run_files import read_runs
from tui_ir.i18n import _, ngettext
from tui_ir.judging.agreement import SETTLED, merged
from tui_ir.judging.judgments import Judgments
from tui_ir.judging.verdict import Pair
from tui_ir.plumbing.wording import first_few
from tui_ir.reading.formats import files
from tui_ir.reading.manifest import MANIFEST_NAME
from tui_ir.render.judging import (
    agreement_blocks,
    grades_table,
    lost_table,
    reliability_blocks,
    topics_table,
)
from tui_ir.render.table import Table
from tui_ir.render.text import harmless, span

_FEW_JUDGES = 3


def _open_log(options: Namespace) -> Judgments:
    judgments = opened(options).judgments(
        None, options.judgments, options.topics, options.topics_as
    )
    if options.judgments:
        judgments.require_log()
    return judgments


def _judgments(options: Namespace) -> Judgments:
    judgments = _open_log(options)
    output.note(*judgments.notes)
    if judgments.saved:
        output.note(
            _("this is your log; the team's grades are in {path}", path=judgments.saved.folder)
        )
    elif not (judgments.verdicts or judgments.set_aside):
        output.note(_("{path} has no judgments of this source", path=judgments.path))
        _note_vanished_sources(judgments)
    return judgments


def _note_vanished_sources(judgments: Judgments) -> None:
    paths = [place for place in judgments.other_sources() if Path(place).is_absolute()]
    if places := [path for path in paths if not os.access(path, os.F_OK)]:
        note = _(
            "it has some of sources that are gone: {places}; if this is one of them, "
            "`tui-ir judgments relink SOURCE --from PLACE` attaches its grades"
        )
        output.note(note.format(places=first_few(places)))


def assign(options: Namespace) -> None:
    collection = opened(options)
    log = collection.judgments(None, options.judgments, options.topics, options.topics_as)
    systems = [*(options.model or ()), *read_runs(options.run or ())]
    is_file = "," not in options.judges and Path(options.judges).is_file()
    judges = files.lines(Path(options.judges)) if is_file else options.judges.split(",")
    with output.showing_progress():
        shares = pooling.assign(
            collection,
            judges,
            options.out,
            options.overlap,
            systems,
            options.k,
            options.seed,
            log,
        )
    note = _(
        "{folder} has a sheet for each judge, of up to {most:,} of the {n:,} pairs",
        folder=options.out,
        most=max(map(len, shares.values())),
        n=len({pair for share in shares.values() for pair in share}),
    )
    output.note(note)


def import_(options: Namespace) -> None:
    judgments = opened(options).judgments(options.judge, options.judgments)
    named = options.files[0] if len(options.files) == 1 else options.files
    imported = judgments.import_file(named, options.judge, options.topics, options.topics_as)
    _note_added(judgments, *imported)


def _note_added(judgments: Judgments, count: int, notes: list[str]) -> None:
    added = ngettext(
        "added {n} judgment to {path}", "added {n} judgments to {path}", count, path=judgments.path
    )
    graded = ngettext("; {n} pair has a grade", "; {n} pairs have a grade", len(judgments.grades()))
    output.note(*notes, *judgments.notes, added + graded)


def export(options: Namespace) -> None:
    text = _judgments(options).export(options.format, options.judge)
    sys.stdout.write("\n".join(map(harmless, text.split("\n"))) if sys.stdout.isatty() else text)


def save(options: Namespace) -> None:
    collection = with_postings(opened(options), MANIFEST_NAME)
    judgments = collection.judgments(None, options.judgments)
    output.note(str(collection.save_grades(judgments, options.restore)))


def agreement(options: Namespace) -> None:
    judgments = _judgments(options)
    pairs, disputes = judgments.agreement(), judgments.disagreements()
    overall = judgments.reliability()
    if not pairs:
        output.note(_("no two judges have graded the same document for the same topic"))
    if options.json:
        output.show_json(
            {
                "alpha": overall.alpha,
                "judges": [judge._asdict() for judge in overall.judges],
                "pairs": [{**pair._asdict(), "kappa": pair.kappa} for pair in pairs],
                "disagreements": [
                    {"topic": topic, "id": document, "grades": grades, "settled": SETTLED in grades}
                    for (topic, document), grades in disputes.items()
                ],
            }
        )
    elif pairs:
        lines = reliability_blocks(overall, output.table_width())
        if in_full := len(overall.judges) <= _FEW_JUDGES:
            lines += [[], *agreement_blocks(pairs)]
        if unsettled := {pair: given for pair, given in disputes.items() if SETTLED not in given}:
            count = ngettext(
                "{n} disagreement; `tui-ir judge --settle` settles it",
                "{n} disagreements; `tui-ir judge --settle` settles them",
                len(unsettled),
            )
            lines += [[], span(count), *[_table(judgments, unsettled)] * in_full]
        output.show(lines)


def list_(options: Namespace) -> None:
    judgments = _judgments(options)
    grades = judgments.grades(options.topic and judgments.topic(options.topic).id)
    if options.json:
        listed = [
            {
                "topic": pair[0],
                "id": pair[1],
                "grade": merged(given),
                "grades": given,
                "flag": judgments.doubt(pair),
            }
            for pair, given in grades.items()
        ]
        output.show_json(
            {"path": str(judgments.path), "judgments": listed, "set_aside": _lost_json(judgments)}
        )
    elif grades:
        output.note(_("the log is {path}", path=judgments.path))
        output.show([_table(judgments, grades)])


def _table(judgments: Judgments, grades: dict[Pair, dict[str, int]]) -> Table:
    return grades_table(grades, judgments.topics, judgments.doubt)


def _lost_json(judgments: Judgments) -> list[dict[str, object]]:
    return [lost._asdict() for lost in judgments.lost.values()]


def relink(options: Namespace) -> None:
    is_of_many = options.suggested or options.origin is not None
    if options.old and (is_of_many or bool(options.new) == options.discard):
        raise SettingError(_("name OLD and NEW, or OLD with --discard, or neither"))
    judgments = opened(options).judgments(None, options.judgments)
    if options.judgments:
        judgments.require_log()
    if options.origin is not None:
        _note_added(judgments, *judgments.relink_source(options.origin))
    elif options.old:
        _relink(judgments, {options.old: options.new})
    elif options.suggested:
        _relink(judgments, judgments.suggest_links())
    elif options.discard:
        _relink(judgments, dict.fromkeys(judgments.lost))
    else:
        _list_lost(judgments, options.json)


def _relink(judgments: Judgments, links: Mapping[str, str | None]) -> None:
    judgments.relink(links)
    for old, new in links.items():
        if new is None:
            output.note(_("withdrew the grades of {old}", old=old))
        else:
            output.note(_("the grades of {old} are now on {new}", old=old, new=new))
    if not links:
        output.note(_("there was nothing to relink"))
    output.note(*judgments.notes)


def _list_lost(judgments: Judgments, as_json: bool) -> None:
    suggested = judgments.suggest_links()
    if as_json:
        output.show_json({"set_aside": _lost_json(judgments), "suggested": suggested})
    elif lost := judgments.lost.values():
        output.show([lost_table(lost, suggested, judgments.snapshot.title)])
        output.note(_("add OLD NEW to attach one, --suggested to accept the list, or --discard"))
    else:
        output.note(*judgments.notes or [_("no grade is set aside")])
        if not judgments.verdicts:
            _note_vanished_sources(judgments)


def topics(options: Namespace) -> None:
    judgments = _open_log(options)
    output.note(*judgments.notes)
    qrels = judgments.over_saved() if judgments.saved else judgments.qrels()
    counts = Counter({topic: len(grades) for topic, grades in qrels.items()})
    if options.json:
        listed = [
            {"id": id, "query": t.query, "grades": counts[id], "dropped": id in judgments.dropped}
            for id, t in (judgments.topics | judgments.dropped).items()
        ]
        output.show_json({"topics": listed})
    else:
        output.show([topics_table(judgments.topics, judgments.dropped, counts)])


def reword(options: Namespace) -> None:
    collection = opened(options)
    judgments = collection.judgments(None, options.judgments, options.topics, options.topics_as)
    before = judgments.own_topic(options.topic)
    # A query that cannot be read would stop every run.
    answer(collection.searcher(collection.baselines[0]), replace(before, query=options.query), 1)
    after = judgments.reword(before, options.query)
    note = _("topic {id} now asks “{new}” instead of “{old}”, and keeps its grades")
    output.note(note.format(id=before.id, new=after.query, old=before.query))


def drop(options: Namespace) -> None:
    _open_log(options).drop(*options.ids)
    note = _("dropped {ids}; `tui-ir judgments restore` undoes it", ids=", ".join(options.ids))
    output.note(note)


def restore(options: Namespace) -> None:
    _open_log(options).restore(*options.ids)
    output.note(_("restored {ids}", ids=", ".join(options.ids)))
