"""Adds judgments made elsewhere to the log. They can change a verdict, but erase none."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tui_ir.errors import SourceError
from tui_ir.evaluation.experiment import queryless_topics
from tui_ir.i18n import _
from tui_ir.judging.exchange import JudgmentFile, read_csv, read_qrels
from tui_ir.judging.filing import Filed, Filing, dropped_note
from tui_ir.judging.following import follow
from tui_ir.judging.ledger import Ledger
from tui_ir.judging.log import DocumentEntry
from tui_ir.judging.snapshot import Snapshot
from tui_ir.judging.verdict import judge_name
from tui_ir.plumbing.wording import first_few
from tui_ir.reading.formats.pipes import rereadable
from tui_ir.reading.formats.topics import Topic


class Imported(NamedTuple):
    """What an import did."""

    added: int
    """How many verdicts the log did not have already."""
    notes: list[str]


def import_files(
    ledger: Ledger, judges: dict[Path, str], default_judge: str, asked: dict[str, Topic]
) -> Imported:
    """Add files' judgments. A file's are those of its judge, unless it has several of its own.

    Nothing is added until all have been read. `asked` are the topics that the files' ids stand
    for, if the user has named any.
    """
    read = [_read(ledger, path, judge, default_judge, asked) for path, judge in judges.items()]
    added, notes = 0, []
    for file, own_notes in read:
        imported = add(ledger, file)
        added += imported.added
        notes += own_notes + imported.notes
    return Imported(added, list(dict.fromkeys(notes)))


def named_after_files(paths: list[Path]) -> dict[Path, str]:
    """Each file's judge: its name or, where all are called alike, that of its folder."""
    # A browser saves a second download of eva.csv as “eva (1).csv”.
    stems = [re.sub(r"(?<=\S) ?\(\d+\)$", "", path.stem) for path in paths]
    for names in stems, [path.absolute().parent.name for path in paths]:
        if len(set(map(judge_name, names))) == len(paths):
            return dict(zip(paths, map(judge_name, names), strict=True))
    alike = [str(path) for path, stem in zip(paths, stems, strict=True) if stems.count(stem) > 1]
    cause = _("each file needs a name of its own, or a folder of its own, for its judge")
    raise SourceError.at(first_few(alike or stems), None, cause)


def _read(
    ledger: Ledger, path: Path, judge: str, default_judge: str, asked: dict[str, Topic]
) -> tuple[JudgmentFile, list[str]]:
    notes: list[str] = []
    ledger.refresh()
    known = [id for id, filed in ledger.filing.known.items() if not filed.is_dropped]
    with rereadable(path) as file:
        verdicts, worded = read_csv(file, default_judge) or read_qrels(
            file, default_judge, ledger.snapshot.index, list(asked) or known, notes
        )
    topics = asked | worded
    mentioned = list(dict.fromkeys(topic for (topic, _id), _judge in verdicts))
    _require_common_topic(mentioned, topics if asked else [*topics, *ledger.filing.known], path)
    if unknown := [id for id in mentioned if id not in topics and (asked or id not in known)]:
        if asked:
            # Any other id of the file could stand for any query, so its judgments are left out.
            notes.append(queryless_topics(unknown))
            verdicts = {said: v for said, v in verdicts.items() if said[0][0] in topics}
        elif unknown := [id for id in unknown if id not in ledger.filing.known]:
            note = _("these topics have no query yet: {ids}; import again with --topics FILE")
            notes.append(note.format(ids=first_few(unknown)))
    judges = sorted({name for _pair, name in verdicts})
    if judge and len(judges) > 1:
        note = _("the file names its own judges, who are kept: {names}")
        notes.append(note.format(names=first_few(judges)))
    elif judge:
        verdicts = {(pair, judge): verdict for (pair, _name), verdict in verdicts.items()}
    read = _under_present_ids(JudgmentFile(verdicts, topics), ledger.snapshot, path)
    if verdicts and all(verdict.is_blank for verdict in verdicts.values()):
        notes.append(_("{path} has no grades yet", path=path))
    return read, notes


def _require_common_topic(theirs: list[str], ours: Collection[str], path: Path) -> None:
    """Refuse judgments that are evidently of another collection."""
    if theirs and ours and set(theirs).isdisjoint(ours):
        cause = _("no topic in common: it judges {theirs}, but the topics are {ours}")
        cause = cause.format(theirs=first_few(theirs), ours=first_few(sorted(set(ours))))
        raise SourceError.at(path, None, cause)


def _under_present_ids(read: JudgmentFile, now: Snapshot, path: Path) -> JudgmentFile:
    """The file's ids may date from before the documents were sorted or renamed."""
    mentions = dict.fromkeys((id, v.fingerprint) for ((_t, id), _j), v in read.verdicts.items())
    entries = [DocumentEntry(f"{then}:{id}", then, "", id, then) for id, then in mentions]
    matches = follow(entries, now)
    if entries and not matches:
        ids = first_few([entry.document for entry in entries])
        cause = _("none of its documents is in the collection: {ids}", ids=ids)
        raise SourceError.at(path, None, cause)
    verdicts = {}
    for ((topic, id), judge), verdict in read.verdicts.items():
        match = matches.get(f"{verdict.fingerprint}:{id}")
        if match and (match.id == id or not match.is_shared):
            id = match.id
        elif now.fingerprint(id):
            id = f"{id}@{verdict.fingerprint[:6]}"
        verdicts[(topic, id), judge] = verdict
    return JudgmentFile(verdicts, read.topics)


def add(ledger: Ledger, read: JudgmentFile, lost: Iterable[DocumentEntry] = ()) -> Imported:
    """Log topics and verdicts. Those verdicts that have keys are on the `lost` documents."""
    with ledger.writing() as writer:
        writer.tracker.add(lost)
        filing = ledger.filing
        # Two people's `u1` may ask different things, and their `u1` and `u2` the same.
        ids = filing.place(read.topics.values())
        notes = [
            _("topic {old} of the file is topic {new} here", old=old, new=new)
            for old, new in ids.items()
            if old != new
        ]
        judged = {ids.get(topic, topic) for (topic, _id), _judge in read.verdicts}
        dropped = {id for id, filed in filing.known.items() if filed.is_dropped}
        if dropped & judged:
            notes.append(dropped_note(sorted(dropped & judged)))
        for filed in _topics_to_log(filing, read, ids, judged):
            writer.topic(filed)
        added = 0
        for ((topic, id), judge), verdict in read.verdicts.items():
            if (topic := ids.get(topic, topic)) in dropped:
                continue
            key = filing.known[topic].key if topic in filing.known else topic
            before = ledger.verdict(key, id, judge, verdict.fingerprint)
            after = before if verdict.value is None and before.value is not None else verdict
            after = after._replace(note=" ".join(verdict.note.split()) or before.note)
            is_renewed = before.doubt and after.fingerprint not in ("", before.fingerprint)
            is_renewed = is_renewed and after.fingerprint == ledger.snapshot.fingerprint(id)
            if (after.value, after.note) != (before.value, before.note) or is_renewed:
                writer.verdict(key, id, judge, after)
                added += 1
    return Imported(added, notes)


def _topics_to_log(
    filing: Filing, read: JudgmentFile, ids: dict[str, str], judged: set[str]
) -> list[Filed]:
    """The topics that are new, are judged for the first time, or gain a need."""
    changed = {id: f for id, f in filing.known.items() if id in judged and not f.is_logged}
    for topic in read.topics.values():
        id = ids[topic.id]
        if (known := filing.known.get(id)) is None:
            changed[id] = Filed(replace(topic, id=id), id)
        elif not known.is_dropped and topic.need not in ("", known.topic.need):
            changed[id] = replace(known, topic=replace(known.topic, need=topic.need))
    return list(changed.values())
