"""Judgments out to files and in from them: TREC qrels, and a CSV that keeps everything."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tui_ir.errors import SettingError, SourceError
from tui_ir.evaluation.document_ids import with_own_ids
from tui_ir.evaluation.experiment import queryless_topics
from tui_ir.i18n import _
from tui_ir.judging.agreement import Pair
from tui_ir.judging.filing import dropped_note
from tui_ir.judging.verdict import LATER, UNSURE, Verdict, judge_name
from tui_ir.plumbing.wording import first_few
from tui_ir.reading.benchmark import load_qrels, load_topics, matching_topic_ids
from tui_ir.reading.formats import delimited, files
from tui_ir.reading.formats.qrels import COLUMN_NAMES, qrels_lines, twice, whole_grade
from tui_ir.reading.formats.record import conventional, plain_name
from tui_ir.reading.formats.spreadsheet import csv_text, restore
from tui_ir.reading.formats.topics import SYNTAX, Topic
from tui_ir.reading.manifest import Manifest

if TYPE_CHECKING:
    from tui_ir.judging.judgments import Judgments

_COLUMNS = ("topic", "document", "grade", "judge", "note", "query", "need", "syntax", "fingerprint")
# With a letter in front, no spreadsheet takes a fingerprint for a number.
_FINGERPRINT = re.compile("x([0-9a-f]{16})")

Said = dict[tuple[Pair, str], Verdict]


class Imported(NamedTuple):
    added: int
    """How many verdicts the log did not have already."""
    notes: list[str]


def export(judgments: Judgments, form: str, judge: str | None) -> str:
    judgments.refresh()
    if form == "csv":
        judgments.check_judge(judge)
        # The mark tells Excel that the file is UTF-8.
        return "\ufeff" + csv_text([_COLUMNS, *_csv_rows(judgments, judge)])
    if form == "topics":
        lines = (
            json.dumps(
                {"id": t.id, "query": t.query, "need": t.need, "syntax": SYNTAX * t.typed},
                ensure_ascii=False,
            )
            for t in judgments.topics.values()
        )
        return "".join(f"{line}\n" for line in lines)
    if form != "qrels":
        raise SettingError(_("the format must be qrels, csv or topics, not “{text}”", text=form))
    return "".join(f"{line}\n" for line in qrels_lines(judgments.qrels(judge)))


def _csv_rows(judgments: Judgments, only: str | None) -> Iterator[list[object]]:
    def about(topic_id: str) -> list[object]:
        topic = judgments.topics.get(topic_id, Topic(topic_id, ""))
        return [topic.query, topic.need, SYNTAX * topic.typed]

    mentioned = set()
    for (topic, document), given in judgments.verdicts.items():
        for judge, (value, note, fingerprint, _doubt) in given.items():
            if only in (None, judge) and (value is not None or note):
                mentioned.add(topic)
                said = ["" if value is None else value, judge, note]
                yield [topic, document, *said, *about(topic), fingerprint and f"x{fingerprint}"]
    for own in judgments.own_topics.values():
        if own.id not in mentioned:
            yield [own.id, "", "", "", "", *about(own.id), ""]


def import_file(
    judgments: Judgments, path: Path, judge: str | None, queries: Path | None
) -> Imported:
    """Add a file's judgments to the log, all or none. It can change a verdict, but erases none."""
    notes: list[str] = []
    judgments.refresh()
    asked = load_topics(queries, Manifest(), notes) if queries else {}
    said, own = _read_csv(path, judgments) or _read_qrels(path, judgments, list(asked), notes)
    topics = list((asked | own).values())
    if asked:
        said = _of_topics(said, asked | own, path, notes)
    named = {name for _pair, name in said}
    if judge and len(named) > 1:
        notes.append(
            _(
                "the file names its own judges, who are kept: {names}",
                names=first_few(sorted(named)),
            )
        )
    elif judge:
        said = {(pair, judge): verdict for (pair, _name), verdict in said.items()}

    # Two people's `u1` may ask different things, and their `u1` and `u2` the same.
    renamed = judgments.ledger.filing.place(topics)
    notes += [
        _("topic {old} of the file is topic {new} here", old=old, new=new)
        for old, new in renamed.items()
        if old != new
    ]
    said = {((renamed.get(t, t), d), name): verdict for ((t, d), name), verdict in said.items()}
    if dropped := sorted(judgments.dropped.keys() & {topic for (topic, _id), _judge in said}):
        notes.append(dropped_note(dropped))
        said = {key: verdict for key, verdict in said.items() if key[0][0] not in dropped}
    _check_topics(said, {*judgments.topics, *renamed.values()}, path, notes)
    new = list(_new_verdicts(said, judgments, path))

    changed = []
    for topic in topics:
        here = judgments.topics.get(renamed[topic.id])
        if renamed[topic.id] in judgments.dropped:
            continue
        if here is None:
            changed.append(replace(topic, id=renamed[topic.id]))
        elif topic.need not in ("", here.need):
            changed.append(replace(here, need=topic.need))
    judgments.record(new, changed)
    return Imported(len(new), notes)


def _new_verdicts(
    said: Said, judgments: Judgments, path: Path
) -> Iterator[tuple[Pair, str, Verdict]]:
    # The file's ids may be from before the documents were sorted or renamed.
    mentions = ((pair[1], verdict.fingerprint) for (pair, _judge), verdict in said.items())
    found = judgments.identities.trace(mentions, judgments.ledger.outlines)
    if found and all(doubt == "missing" for _id, doubt in found.values()):
        ids = first_few([document for document, _fingerprint in found])
        raise SourceError.at(
            path, None, _("none of its documents is in the collection: {ids}", ids=ids)
        )
    for ((topic, document), judge), verdict in said.items():
        now = found[document, verdict.fingerprint]
        pair = (topic, now.id)
        before = judgments.verdict(pair, judge)
        after = before if verdict.value is None and before.value is not None else verdict
        after = after._replace(note=" ".join(verdict.note.split()) or before.note)
        if after[:2] != before[:2] or (before.doubt and after.fingerprint and not now.doubt):
            yield pair, judge, after


def _of_topics(said: Said, topics: dict[str, Topic], path: Path, notes: list[str]) -> Said:
    """Any other id of the file could stand for any query, so its judgments are left out."""
    _check_topics(said, set(topics), path, [])
    if ids := list({topic: None for (topic, _id), _judge in said if topic not in topics}):
        notes.append(queryless_topics(ids))
    return {key: verdict for key, verdict in said.items() if key[0][0] in topics}


def _read_qrels(
    path: Path, judgments: Judgments, asked: list[str], notes: list[str]
) -> tuple[Said, dict[str, Topic]]:
    if re.match(r'\s*\{.*"query"', files.head(path)):
        cause = _("it holds topics; import their qrels, and name it with --topics")
        raise SourceError.at(path, None, cause)
    qrels = load_qrels(path, Manifest(), notes)
    qrels = matching_topic_ids(qrels, asked or list(judgments.topics), notes)
    said = {
        ((topic, document), judgments.judge): Verdict(grade)
        for topic, grades in with_own_ids(qrels, judgments.identities.index, notes).items()
        for document, grade in grades.items()
    }
    return said, {}


def _read_csv(path: Path, judgments: Judgments) -> tuple[Said, dict[str, Topic]] | None:
    """None unless the file has the columns that `export` writes, or at least the first four."""
    head = files.head(path)
    if "judge" not in head.lower():
        return None
    rows = delimited.rows(path, delimited.separator(head)[0])
    headers = (_column_names(cells) for _line, cells in rows)
    names = next((names for names in headers if set(_COLUMNS[:4]) <= set(names)), None)
    if names is None:
        return None
    said: Said = {}
    topics: dict[str, Topic] = {}
    for line, cells in rows:
        row = dict.fromkeys(_COLUMNS, "") | dict(zip(names, map(restore, cells), strict=False))
        topic, document, text = row["topic"], row["document"], row["grade"]
        is_cut_short = document and len(cells) <= names.index("grade")
        if not topic or (text and not document) or is_cut_short or any(cells[len(names) :]):
            raise SourceError.at(path, line, _("this row does not fit the header"))
        if row["query"]:
            query, need = (" ".join(row[name].split()) for name in ("query", "need"))
            before = topics.get(topic, Topic(topic, query))
            if before.query != query:
                cause = _("topic {id} had another query further up", id=topic)
                raise SourceError.at(path, line, cause)
            typed = before.typed or row["syntax"].lower() == SYNTAX
            topics[topic] = Topic(topic, query, before.need or need, typed)
        if not document:
            continue
        is_grade = text.lower() not in (LATER, UNSURE, "")
        value = whole_grade(text, path, line) if is_grade else text.lower() or None
        key = ((topic, document), judge_name(row["judge"]) or judgments.judge)
        if key in said:
            raise SourceError.at(path, line, twice(document, topic))
        fingerprint = _FINGERPRINT.fullmatch(row["fingerprint"].lower())
        said[key] = Verdict(value, row["note"], fingerprint[1] if fingerprint else "")
    if not (said or topics):
        raise SourceError.at(path, None, _("it holds no judgments"))
    return said, topics


def _column_names(header: list[str]) -> list[str]:
    """Whatever a qrels file may call its three columns is understood here too."""
    usual = zip(COLUMN_NAMES, _COLUMNS, strict=False)
    known = {conventional(header, names): name for names, name in usual}
    return [known.get(cell, plain_name(cell)) for cell in header]


def _check_topics(said: Said, known_topics: set[str], path: Path, notes: list[str]) -> None:
    """Refuse judgments that are evidently of another collection."""
    topics = list({topic: None for (topic, _document), _judge in said})
    unknown = [topic for topic in topics if topic not in known_topics]
    if known_topics and topics and unknown == topics:
        cause = _("no topic in common: it judges {theirs}, but the topics are {ours}")
        ours = first_few(sorted(known_topics))
        raise SourceError.at(path, None, cause.format(theirs=first_few(topics), ours=ours))
    if unknown:
        note = _("these topics have no query yet: {ids}; import again with --topics FILE")
        notes.append(note.format(ids=first_few(unknown)))
