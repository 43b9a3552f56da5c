"""How the grades in the user's log meet those that a team has saved in the source's folder."""

from collections.abc import Iterator
from pathlib import Path

from tui_ir.judging.agreement import merged
from tui_ir.judging.saved import SavedChanges, SavedGrades, version_of
from tui_ir.judging.snapshot import Snapshot
from tui_ir.judging.topics import JudgedTopics
from tui_ir.judging.verdict import SAVED, Pair, Verdict
from tui_ir.reading.benchmark import Benchmark
from tui_ir.reading.formats.qrels import Qrels


class SharedGrades(JudgedTopics):
    """A log's topics and verdicts, laid over a saved folder's and written back to it."""

    def __init__(self, path: Path, snapshot: Snapshot, benchmark: Benchmark) -> None:
        self.saved = benchmark.saved_in and SavedGrades(benchmark.saved_in, snapshot)
        """The folder that the user's grades are saved in, if the source has one."""
        super().__init__(path, snapshot, benchmark)
        self.ledger.in_folder = self._in_folder

    def refresh(self) -> None:
        """Read what any process has added to the log, or changed in the saved folder."""
        with self._lock:
            if self.saved and self.saved.version != version_of(self.saved.folder):
                self.saved = SavedGrades(self.saved.folder, self.snapshot)
                self.ledger.revision += 1
            super().refresh()

    def _saved_names(self) -> dict[str, str]:
        """The folder's name for each lost document that the log last saw under another."""
        lost = self.saved.lost if self.saved else {}
        names = {entry.fingerprint: name for name, entry in lost.items()}
        return {
            name: names[entry.fingerprint]
            for name, entry in self.ledger.lost.items()
            if name not in lost and entry.fingerprint in names
        }

    def _merged(self, pair: Pair) -> int | None:
        """The log's grade for a topic's key and a document, whether or not that is lost."""
        given = self.ledger.verdicts.get(pair) or self.ledger.set_aside.get(pair, {})
        grades = {judge: v.grade for judge, v in given.items() if v.grade is not None}
        return merged(grades) if grades else None

    def _in_folder(self) -> dict[Pair, int]:
        """The saved grades, by their topics' keys in the log."""
        qrels = self.saved.qrels_for(self.topics) if self.saved else {}
        return {
            (key, id): grade
            for key, topic in self._ids_by_key.items()
            for id, grade in qrels.get(topic, {}).items()
        }

    def _logged(self) -> Iterator[tuple[Pair, str, str]]:
        """Each judged pair of the log, with the topic and the document as the folder names them."""
        names = self._saved_names()
        for pair in self.ledger.verdicts | self.ledger.set_aside:
            if (topic := self._ids_by_key.get(pair[0])) is not None:
                yield pair, topic, names.get(pair[1], pair[1])

    def over_saved(self, restore: bool = False) -> Qrels:
        """The saved grades, with what the user has changed since saving. `save` writes just this.

        A change replaces only the grade that the folder had when the change was made.
        """
        assert self.saved
        with self._lock:
            ledger, qrels = self.ledger, self.saved.qrels_for(self.topics)
            if self._asked is None:
                queryless = self.saved.qrels.keys() - self.saved.topics.keys()
                qrels |= {id: dict(self.saved.qrels[id]) for id in sorted(queryless)}
            # A new folder has nothing yet, whatever was saved in another.
            restore = restore or not self.saved.qrels
            for pair, topic, id in self._logged():
                grades, grade = qrels.setdefault(topic, {}), self._merged(pair)
                if pair not in ledger.unsaved:
                    if restore and grade is not None:
                        grades.setdefault(id, grade)
                elif grade is None:
                    # A withdrawal takes back the user's own grade, and nobody else's.
                    if grades.get(id) == ledger.saved.get(pair):
                        grades.pop(id, None)
                elif grades.get(id) in (None, ledger.replaces.get(pair)):
                    grades[id] = grade
            return {topic: grades for topic, grades in qrels.items() if grades}

    def save(self, restore: bool = False) -> SavedChanges:
        """Write the user's changes to the folder. From then on, the folder speaks for them."""
        self.refresh()
        assert self.saved
        with self._writing() as writer:
            lost, qrels = self.ledger.lost | self.saved.lost, self.over_saved(restore)
            written = self.saved.write(qrels, self.topics.values(), lost)
            for pair, topic, id in self._logged():
                grade, standing = self._merged(pair), qrels.get(topic, {}).get(id)
                if grade not in (None, standing):
                    written.overruled[topic, id] = standing
                for key in sorted(self.ledger.unsaved.get(pair, ())):
                    writer.verdict(*pair, SAVED, Verdict(grade, key=key))
        return written
