"""What the log says of one collection as it is today, and the way to add to it."""

import getpass
import os
from collections.abc import Iterable, Mapping
from numbers import Integral
from pathlib import Path

from tui_ir.errors import NotFound, SettingError, SourceError
from tui_ir.i18n import _, ngettext
from tui_ir.judging import exchange, importing, relinking
from tui_ir.judging.agreement import (
    Agreement,
    Reliability,
    agreements,
    disputed,
    merged,
    reliability,
)
from tui_ir.judging.log import DocumentEntry
from tui_ir.judging.relinking import LostDocument, VerdictChange
from tui_ir.judging.saved import graded_ids
from tui_ir.judging.sharing import SharedGrades
from tui_ir.judging.snapshot import Snapshot
from tui_ir.judging.verdict import LATER, SAVED, UNSURE, Pair, Verdict, Verdicts, judge_name
from tui_ir.plumbing.folders import PathLike
from tui_ir.plumbing.wording import first_few
from tui_ir.reading.benchmark import Benchmark, asked_as, load_topics
from tui_ir.reading.formats.qrels import Qrels, qrels_lines
from tui_ir.reading.formats.topics import Topic
from tui_ir.reading.handed_in import handed_in
from tui_ir.reading.manifest import Manifest


def _default_judge() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return "me"


class Judgments(SharedGrades):
    """The user's own topics and grades for one collection, under the ids that it has today."""

    def __init__(
        self, path: Path, snapshot: Snapshot, benchmark: Benchmark, judge: str | None
    ) -> None:
        super().__init__(path, snapshot, benchmark)
        self.judge = judge_name(judge) or _default_judge()

    def on(self, benchmark: Benchmark) -> "Judgments":
        """The same log, as it bears on other topics."""
        return Judgments(self.path, self.snapshot, benchmark, self.judge)

    def require_log(self) -> None:
        if not self.path.exists():
            raise SourceError.at(self.path, None, _("no such judgment log"))

    def grade(
        self, topic: str | Topic, document: str, value: int | str | None, note: str | None = None
    ) -> None:
        """Give a grade, `"later"` or `"unsure"`, or withdraw one with None. A note outlasts it."""
        if isinstance(value, Integral):
            value = int(value)
        elif value not in (LATER, UNSURE, None):
            raise SettingError(_("a grade is a whole number, “later”, “unsure” or None"))
        if not self.snapshot.fingerprint(str(document)):
            raise NotFound(_("no document has the id “{id}”", id=document))
        pair = (self.topic(topic).id, str(document))
        note = self.verdict(pair).note if note is None else note
        self.record([(pair, self.judge, Verdict(value, note))])

    def import_file(
        self,
        path: PathLike | Iterable[PathLike],
        judge: str | None = None,
        topics: PathLike | None = None,
        topics_as: str | None = None,
    ) -> importing.Imported:
        """Add qrels or an exported CSV, all or nothing. A file of several judges keeps them.

        Of several files, or a folder, each is a judge's who is named after it.
        `topics` is a file with the queries that its topic ids stand for.
        """
        notes: list[str] = []
        asked = load_topics(Path(topics).expanduser(), Manifest(), notes) if topics else {}
        paths, asked = handed_in(path), asked_as(asked, topics_as)
        is_one = isinstance(path, str | os.PathLike) and paths == [Path(path).expanduser()]
        if judge or is_one:
            judges = dict.fromkeys(paths, judge_name(judge))
        else:
            judges = importing.named_after_files(paths)
        with self._lock:
            added = importing.import_files(self.ledger, judges, self.judge, asked)
            self._follow_ledger()
        return added._replace(notes=notes + added.notes)

    def export(self, format: str = "qrels", judge: str | None = None) -> str:
        """The text of a `qrels`, `csv` or `topics` file: of one judge, or of all."""
        self.refresh()
        if format == "qrels":
            return "".join(f"{line}\n" for line in qrels_lines(self.qrels(judge)))
        if format == "topics":
            return exchange.topics_text(self.topics.values())
        if format != "csv":
            cause = _("the format must be qrels, csv or topics, not “{text}”", text=format)
            raise SettingError(cause)
        self.check_judge(judge := judge and judge_name(judge))
        verdicts = self.verdicts | self.set_aside
        return exchange.verdicts_text(verdicts, self.topics, self.own_topics, judge)

    def record(self, verdicts: Iterable[tuple[Pair, str, Verdict]]) -> None:
        """Log verdicts, each with its judge: all of them or none."""
        with self._writing() as writer:
            unlogged = {}
            for (topic, id), judge, verdict in verdicts:
                filed = self._filed.get(topic)
                if filed and not filed.is_logged:
                    unlogged[topic] = filed
                writer.verdict(filed.key if filed else topic, id, judge, verdict)
            for filed in unlogged.values():
                writer.topic(filed)

    @property
    def lost(self) -> dict[str, LostDocument]:
        """The graded documents that were not found, by the names that `relink` takes."""
        if not self.saved:
            return relinking.lost_documents(self.set_aside, self.ledger.lost)
        missing = {
            (topic, id): {SAVED: Verdict(grade)}
            for topic, grades in self.over_saved().items()
            for id, grade in grades.items()
            if not self.snapshot.fingerprint(id)
        }
        entries = {id: self.last_seen(id) for _topic, id in missing}
        return relinking.lost_documents(missing, entries)

    def last_seen(self, name: str) -> DocumentEntry:
        """What is known of a lost document. Of a line written by hand, that is only its id."""
        entry = (self.saved and self.saved.lost.get(name)) or self.ledger.lost.get(name)
        return entry or DocumentEntry("", "", "", name, "")

    def suggest_links(self) -> dict[str, str]:
        """For each lost document that resembles one that is here, that one's id."""
        graded = set(graded_ids(self.over_saved() if self.saved else self.qrels()))
        lost = {name: self.last_seen(name) for name in self.lost}
        return relinking.suggest(self.snapshot, lost, graded)

    def relink(self, links: Mapping[str, str | None]) -> list[VerdictChange]:
        """Move the grades of each old document, for every topic, to a new one, or withdraw them.

        An old document is a name in `lost`, or an id. Its saved grades are moved in their folder.
        Giving the result to `apply` undoes it for the log's grades.
        """
        self.refresh()
        names = self._saved_names()
        logged = {old: links[name] for old, name in names.items() if name in links}
        changes = relinking.moves(self.ledger, {**links, **logged})
        in_folder = links.keys() & graded_ids(self.saved.qrels if self.saved else {})
        if unknown := links.keys() - in_folder - {change.id for change in changes}:
            raise NotFound(_("no graded document is named “{id}”", id=min(unknown)))
        if self.saved and in_folder:
            self.saved.write(self.saved.relinked(links), (), self.saved.lost)
            self.refresh()
        return self.apply(changes) if links else []

    def apply(self, changes: Iterable[VerdictChange]) -> list[VerdictChange]:
        """Log changes, all or none, and return those that would undo them."""
        with self._writing() as writer:
            undoing = []
            for key, id, judge, verdict in changes:
                undoing.append(VerdictChange(key, id, judge, self.ledger.verdict(key, id, judge)))
                writer.verdict(key, id, judge, verdict)
        return [change for change in reversed(undoing) if change.judge != SAVED]

    def other_sources(self) -> list[str]:
        """The paths and URLs at which the log's other collections were last seen."""
        places = (seen.location for seen in relinking.other_sources(self.ledger))
        return list(dict.fromkeys(filter(None, places)))

    def relink_source(self, location: PathLike) -> importing.Imported:
        """Copy here the topics and grades that were given to the source at another location."""
        with self._lock:
            added = relinking.copy_from(self.ledger, os.fspath(location))
            self._follow_ledger()
        return added

    @property
    def has_grades(self) -> bool:
        """Whether any grade is in force: one that is not withdrawn, of a topic not dropped."""
        return any(v.grade is not None for given in self.verdicts.values() for v in given.values())

    def verdict(self, pair: Pair, judge: str | None = None) -> Verdict:
        return self.verdicts.get(pair, {}).get(judge or self.judge, Verdict())

    def grades(self, topic: str | None = None) -> dict[Pair, dict[str, int]]:
        """For each graded pair, each judge's grade. "Later" and "can't tell" are no grades."""
        every = {
            pair: {judge: v.grade for judge, v in given.items() if v.grade is not None}
            for pair, given in self.verdicts.items()
            if topic is None or pair[0] == topic
        }
        return {pair: grades for pair, grades in every.items() if grades}

    @property
    def judges(self) -> list[str]:
        return sorted({j for given in (self.verdicts | self.set_aside).values() for j in given})

    def check_judge(self, judge: str | None) -> None:
        if judge is not None and judge not in self.judges:
            known = ", ".join(self.judges) or _("none")
            raise NotFound(
                _("“{judge}” has judged nothing here; judges: {known}", judge=judge, known=known)
            )

    def qrels(self, judge: str | None = None, topic: str | None = None) -> Qrels:
        """One judge's grades, or everyone's merged."""
        judge = judge and judge_name(judge)
        self.check_judge(judge)
        qrels: Qrels = {}
        for (asked, document), grades in self.grades(topic).items():
            if judge is None or judge in grades:
                qrels.setdefault(asked, {})[document] = grades[judge] if judge else merged(grades)
        return qrels

    def grades_for(self, query: str) -> dict[str, int]:
        """Everyone's grades, merged, for the topics that ask this query."""
        asking = [
            topic.id for topic in self.topics.values() if topic.query == " ".join(query.split())
        ]
        graded = {
            id: g for topic in asking for id, g in self.qrels(topic=topic).get(topic, {}).items()
        }
        return {id: grade for id, grade in graded.items() if self.snapshot.fingerprint(id)}

    def agreement(self) -> list[Agreement]:
        return agreements(self.grades())

    def reliability(self) -> Reliability:
        """Krippendorff's alpha over all the judges, and how far each agrees with the others."""
        return reliability(self.grades())

    def disagreements(self) -> dict[Pair, dict[str, int]]:
        return {pair: grades for pair, grades in self.grades().items() if disputed(grades)}

    def doubt(self, pair: Pair) -> str:
        """`changed` or `missing`, if any grade of the pair was given to other content."""
        given = self.verdicts.get(pair, {}).values()
        return max((verdict.doubt for verdict in given if verdict.grade is not None), default="")

    @property
    def notes(self) -> list[str]:
        """Flags on the grades that count, where a document or topic is not what was judged."""
        if not self.saved:
            return self.log_notes
        present = {
            pair: v for pair, v in self.verdicts.items() if self.snapshot.fingerprint(pair[1])
        }
        notes = self._notes_on(present)
        if ids := list(self.lost):
            note = ngettext(
                "graded document {ids} was not found, and counts as missed; "
                "`tui-ir judgments relink` moves or discards its grades",
                "{n} graded documents were not found, and count as missed: {ids}; "
                "`tui-ir judgments relink` moves or discards their grades",
                len(ids),
                ids=first_few(ids),
            )
            notes.append(note)
        return notes

    @property
    def log_notes(self) -> list[str]:
        """The flags on the log's grades, when those count alone."""
        return self._notes_on(self.verdicts | self.set_aside)

    def _notes_on(self, verdicts: Verdicts) -> list[str]:
        on_documents = relinking.document_notes(self.ledger, verdicts)
        return [*self.topic_notes, *on_documents, *filter(None, [self.ledger.note])]
