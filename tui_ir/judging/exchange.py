"""Files of judgments: TREC qrels, and a CSV that keeps everything."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from tui_ir.engine import Documents
from tui_ir.errors import SourceError
from tui_ir.evaluation.document_ids import with_own_ids
from tui_ir.i18n import _
from tui_ir.judging.snapshot import Snapshot
from tui_ir.judging.verdict import LATER, UNSURE, Pair, Verdict, Verdicts, judge_name
from tui_ir.reading.benchmark import load_qrels_and_topics, matching_topic_ids
from tui_ir.reading.formats import delimited, files
from tui_ir.reading.formats.qrels import COLUMN_NAMES, twice, whole_grade
from tui_ir.reading.formats.record import conventional, plain_name
from tui_ir.reading.formats.spreadsheet import csv_text, restore
from tui_ir.reading.formats.topics import SYNTAX, Topic
from tui_ir.reading.manifest import Manifest

_COLUMNS = ("topic", "document", "grade", "judge", "note", "query", "need", "syntax", "fingerprint")
# With a letter in front, no spreadsheet takes a fingerprint for a number.
_FINGERPRINT = re.compile("x([0-9a-f]{16})")
# Excel's cells hold 32,767 characters.
_LONGEST_CELL = 30_000


class JudgmentFile(NamedTuple):
    """The verdicts of a file, each by its pair and judge, and the topics that it words."""

    verdicts: dict[tuple[Pair, str], Verdict]
    topics: dict[str, Topic]


def topics_text(topics: Iterable[Topic]) -> str:
    """JSON Lines that `--topics` reads."""
    return "".join(json.dumps(_record(topic), ensure_ascii=False) + "\n" for topic in topics)


def _record(topic: Topic) -> dict[str, str]:
    syntax = SYNTAX * topic.typed
    return {"id": topic.id, "query": topic.query, "need": topic.need, "syntax": syntax}


def verdicts_text(
    verdicts: Verdicts, topics: Mapping[str, Topic], own: Iterable[str], only: str | None
) -> str:
    """The CSV of every judge's verdicts, or `only` one's. Each `own` topic has at least a row."""

    def about(topic_id: str) -> list[object]:
        topic = topics.get(topic_id, Topic(topic_id, ""))
        return [topic.query, topic.need, SYNTAX * topic.typed]

    def rows() -> Iterator[list[object]]:
        mentioned = set()
        for (topic, id), given in verdicts.items():
            for judge, verdict in given.items():
                if only in (None, judge) and not verdict.is_blank:
                    mentioned.add(topic)
                    said = ["" if verdict.value is None else verdict.value, judge, verdict.note]
                    fingerprint = verdict.fingerprint and f"x{verdict.fingerprint}"
                    yield [topic, id, *said, *about(topic), fingerprint]
        yield from ([id, "", "", "", "", *about(id), ""] for id in own if id not in mentioned)

    # The byte order mark tells Excel that the file is UTF-8.
    return "\ufeff" + csv_text([_COLUMNS, *rows()])


def sheet_text(
    pairs: list[Pair], judge: str, topics: Mapping[str, Topic], snapshot: Snapshot
) -> str:
    """A CSV for one judge to fill in, with all that there is to read, which `read_csv` takes."""
    snapshot.fetch(id for _topic, id in pairs)
    rows = [["topic", "query", "need", "document", "title", "text", "grade", "note", "judge"]]
    rows[0] += ["syntax", "fingerprint"]
    for topic_id, id in pairs:
        topic = topics[topic_id]
        shown = (" ".join(text.split())[:_LONGEST_CELL] for text in snapshot.title_and_text(id))
        known = [judge, SYNTAX * topic.typed, f"x{snapshot.fingerprint(id)}"]
        rows.append([topic_id, topic.query, topic.need, id, *shown, "", "", *known])
    return csv_text(rows)


def read_qrels(
    path: Path, judge: str, index: Documents, topic_ids: list[str], notes: list[str]
) -> JudgmentFile:
    """Qrels, with their ids spelled as the collection and its topics spell them."""
    if re.match(r'\s*\{[^{]*"query"', files.head(path)):
        cause = _("it holds topics; import their qrels, and name it with --topics")
        raise SourceError.at(path, None, cause)
    qrels, topics = load_qrels_and_topics(path, Manifest(), notes)
    qrels = qrels if topics else matching_topic_ids(qrels, topic_ids, notes)
    verdicts = {
        ((topic, id), judge): Verdict(grade)
        for topic, grades in with_own_ids(qrels, index, notes).items()
        for id, grade in grades.items()
    }
    return JudgmentFile(verdicts, topics)


def read_csv(path: Path, default_judge: str) -> JudgmentFile | None:
    """None unless the file has the columns that `verdicts_text` writes, or the first four."""
    head = files.head(path)
    if "judge" not in head.lower():
        return None
    rows = delimited.rows(path, delimited.separator(head)[0])
    headers = (_column_names(cells) for _line, cells in rows)
    names = next((names for names in headers if set(_COLUMNS[:4]) <= set(names)), None)
    if names is None:
        return None
    verdicts, topics = read = JudgmentFile({}, {})
    for line, cells in rows:
        row = dict.fromkeys(_COLUMNS, "") | dict(zip(names, map(restore, cells), strict=False))
        topic, id, text = row["topic"], row["document"], row["grade"]
        is_cut_short = id and len(cells) <= names.index("grade")
        if not topic or (text and not id) or is_cut_short or any(cells[len(names) :]):
            raise SourceError.at(path, line, _("this row does not fit the header"))
        if row["query"]:
            query, need = (" ".join(row[name].split()) for name in ("query", "need"))
            before = topics.get(topic, Topic(topic, query))
            if normalize("NFC", before.query) != normalize("NFC", query):
                cause = _("topic {id} had another query further up", id=topic)
                raise SourceError.at(path, line, cause)
            typed = before.typed or row["syntax"].lower() == SYNTAX
            topics[topic] = Topic(topic, before.query, before.need or need, typed)
        if not id:
            continue
        is_grade = text.lower() not in (LATER, UNSURE, "")
        value = whole_grade(text, path, line) if is_grade else text.lower() or None
        said = ((topic, id), judge_name(row["judge"]) or default_judge)
        if said in verdicts:
            raise SourceError.at(path, line, twice(id, topic))
        fingerprint = _FINGERPRINT.fullmatch(row["fingerprint"].lower())
        verdicts[said] = Verdict(value, row["note"], fingerprint[1] if fingerprint else "")
    if not (verdicts or topics):
        raise SourceError.at(path, None, _("it holds no judgments"))
    return read


def _column_names(header: list[str]) -> list[str]:
    """Whatever a qrels file may call its three columns is understood here too."""
    usual = zip(COLUMN_NAMES, _COLUMNS, strict=False)
    known = {conventional(header, names): name for names, name in usual}
    return [known.get(cell, plain_name(cell)) for cell in header]
