"""The topics and grades that are saved beside a source's documents, for a team to share.

The folder is the record. It finds its documents without any log, so it reads the same in every
clone, and a log adds to it only what its user has changed since saving.
"""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from tui_ir.errors import SourceError
from tui_ir.evaluation.document_ids import own_ids
from tui_ir.i18n import _, ngettext
from tui_ir.judging.exchange import topics_text
from tui_ir.judging.following import follow
from tui_ir.judging.log import DocumentEntry, is_valid
from tui_ir.judging.snapshot import Snapshot
from tui_ir.judging.verdict import Pair
from tui_ir.plumbing.saving import save
from tui_ir.plumbing.wording import first_few
from tui_ir.reading.benchmark import matching_topic_ids
from tui_ir.reading.formats import files, json_records
from tui_ir.reading.formats.columns import escape_id
from tui_ir.reading.formats.qrels import Qrels, qrels_over, read_qrels
from tui_ir.reading.formats.topics import Topic, read_topics, same_queries
from tui_ir.reading.manifest import JUDGED_FILES

_DESCRIPTION = ("document", "fingerprint", "title", "words", "gist", "neighbours")


def version_of(folder: Path) -> list[object]:
    """What changes when any file of the folder does."""
    return [files.version(folder / name) for name in JUDGED_FILES if (folder / name).exists()]


def graded_ids(qrels: Qrels) -> list[str]:
    return list(dict.fromkeys(id for grades in qrels.values() for id in grades))


class SavedChanges(NamedTuple):
    """What a save did to a folder."""

    folder: Path
    grades: dict[Pair, tuple[int | None, int | None]]
    """Each grade that it changed, before and after. None stands for no grade."""
    moved: dict[str, str]
    """The new id of each document that had moved."""
    overruled: dict[Pair, int | None]
    """The folder's grade, where someone has changed or removed the user's."""

    def __str__(self) -> str:
        said = [self._changes]
        if kept := [f"{t} {id} {g}" for (t, id), g in self.overruled.items() if g is not None]:
            note = _("others' grades stand until you grade again: {grades}")
            said.append(note.format(grades=first_few(kept)))
        if gone := [f"{t} {id}" for (t, id), g in self.overruled.items() if g is None]:
            note = _("removed since you saved them, until `judgments save --restore`: {grades}")
            said.append(note.format(grades=first_few(gone)))
        return "; ".join(said)

    @property
    def _changes(self) -> str:
        added = sum(before is None for before, _after in self.grades.values())
        said = [ngettext("{n} new grade", "{n} new grades", added)] * bool(added)
        said += [
            f"{topic} {id} {before} → {_('none') if after is None else after}"
            for (topic, id), (before, after) in self.grades.items()
            if before is not None
        ]
        said += [f"{old} → {new}" for old, new in self.moved.items()]
        if not said:
            return _("nothing new to save in {path}", path=self.folder)
        return _("saved {changes} in {path}", path=self.folder, changes=first_few(said, 20))


class SavedGrades:
    """A folder's topics and grades, under the ids that their documents have today."""

    def __init__(self, folder: Path, now: Snapshot) -> None:
        self.folder, self._now, self.version = folder, now, version_of(folder)
        self._paths = topics, qrels, documents = [folder / name for name in JUDGED_FILES]
        self.topics = read_topics(topics, typed=False) if topics.exists() else {}
        written = read_qrels(qrels, []).qrels if qrels.exists() else {}
        described = _read_descriptions(documents) if documents.exists() else {}
        self.qrels: Qrels = {}
        self.moved: dict[str, str] = {}
        self.lost: dict[str, DocumentEntry] = {}
        """The described documents that were not found, by their names in `qrels`."""
        self._follow(matching_topic_ids(written, list(self.topics), []), described)

    def _follow(self, written: Qrels, described: Mapping[str, DocumentEntry]) -> None:
        # A line that was added by hand has no description until the next save.
        plain = own_ids((id for id in graded_ids(written) if id not in described), self._now.index)
        matches = follow(
            [described[id] for id in graded_ids(written) if id in described], self._now
        )
        found = {key: match.id for key, match in matches.items() if not match.is_shared}
        for topic, lines in written.items():
            grades = {plain.get(id, id): g for id, g in lines.items() if id not in described}
            for id in filter(described.__contains__, lines):
                entry = described[id]
                if (name := found.get(entry.key)) is None or name in grades:
                    name = self._name_lost(entry)
                elif name != entry.document:
                    self.moved[entry.document] = name
                grades[name] = lines[id]
            self.qrels[topic] = grades

    def _name_lost(self, entry: DocumentEntry) -> str:
        """A lost document's id, with its fingerprint if the id now means another document."""
        name = entry.document
        if self._now.fingerprint(name):
            name = f"{name}@{entry.fingerprint[:6]}"
        self.lost[name] = entry._replace(document=name)
        return name

    @property
    def notes(self) -> list[str]:
        note = _("saved grades have followed their documents: {moves}")
        moves = [f"{old} → {new}" for old, new in self.moved.items()]
        return [note.format(moves=first_few(moves))] if moves else []

    def qrels_for(self, topics: Mapping[str, Topic]) -> Qrels:
        """The grades of these topics' queries, under their ids."""
        ids = same_queries(self.topics.values(), ((t.id, t.query) for t in topics.values()))
        return {ids[id]: dict(grades) for id, grades in self.qrels.items() if id in ids}

    def relinked(self, links: Mapping[str, str | None]) -> Qrels:
        """The grades, with each old document's moved to a new one, whose own stand, or left out."""
        return {
            topic: {new: g for id, g in grades.items() if (new := links.get(id))}
            | {id: g for id, g in grades.items() if id not in links}
            for topic, grades in self.qrels.items()
        }

    def write(
        self, qrels: Qrels, topics: Iterable[Topic], lost: Mapping[str, DocumentEntry]
    ) -> SavedChanges:
        """Replace the grades, and add the `topics` that they need. All else stays as written."""
        if not any(qrels.values()):
            raise SourceError.at(self.folder, None, _("it holds no judgments"))
        asked, graded = (files.read_text(p) if p.exists() else "" for p in self._paths[:2])
        if new := [
            topic for topic in topics if qrels.get(topic.id) and topic.id not in self.topics
        ]:
            asked = f"{asked.rstrip()}\n{topics_text(new)}".lstrip()
        texts = asked, qrels_over(graded, qrels), self._descriptions(graded_ids(qrels), lost)
        with files.reading(self.folder):
            self.folder.mkdir(exist_ok=True)
        for path, text in zip(self._paths, texts, strict=True):
            if not (path.exists() and files.read_text(path) == text):
                save(path, text)
        before, after = by_pair(self.qrels), by_pair(qrels)
        both = {pair: (before.get(pair), after.get(pair)) for pair in before | after}
        changed = {pair: (old, new) for pair, (old, new) in both.items() if old != new}
        return SavedChanges(self.folder, changed, self.moved, {})

    def _descriptions(self, ids: list[str], lost: Mapping[str, DocumentEntry]) -> str:
        lines = []
        # In sorted lines, two people's additions seldom conflict in git.
        for id in sorted(ids):
            if entry := self._now.describe(id) if self._now.fingerprint(id) else lost.get(id):
                cells = entry._replace(document=id)._asdict()
                stated = {name: cells[name] for name in _DESCRIPTION if cells[name]}
                lines.append(json.dumps(stated, ensure_ascii=False) + "\n")
        return "".join(lines)


def by_pair(qrels: Qrels) -> dict[Pair, int]:
    return {(topic, id): g for topic, grades in qrels.items() for id, g in grades.items()}


def _read_descriptions(path: Path) -> dict[str, DocumentEntry]:
    """Each document as it was when saved, by its id as the qrels write it."""
    entries = {}
    for record in json_records.records(path):
        cells = {name: record.fields.get(name, "") for name in _DESCRIPTION}
        is_sound = all(is_valid(name, str, [cell]) for name, cell in cells.items())
        if not (is_sound and cells["document"] and cells["fingerprint"]):
            raise SourceError.at(path, record.line, _("this line describes no document"))
        id, judged = escape_id(cells["document"]), cells["fingerprint"]
        entries[id] = DocumentEntry(f"{judged}:{id}", judged, "", **cells)
    return entries
