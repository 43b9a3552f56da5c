"""A collection's topics and qrels, brought to agree. Every remapping is announced."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

from tui_ir.errors import Error
from tui_ir.i18n import _
from tui_ir.plumbing.wording import first_few
from tui_ir.reading.formats.qrels import Qrels, read_qrels
from tui_ir.reading.formats.topics import Topic, read_topics, same_queries
from tui_ir.reading.layout import Layout
from tui_ir.reading.manifest import Manifest, built_in_manifest

Each = TypeVar("Each")


@dataclass(frozen=True)
class Benchmark:
    topics: dict[str, Topic] = field(default_factory=dict)
    qrels: Qrels = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    replaced: dict[str, Topic] | None = None
    """The collection's own topics, if `topics` are a file's."""
    relevant_from: int = 1


def load_topics(path: Path, manifest: Manifest, notes: list[str]) -> dict[str, Topic]:
    topics = read_topics(path)
    if not (manifest.topic_ids or built_in_manifest(path).topic_ids):
        return topics
    message = _("topics of {name} are renumbered 1 to {n}, as its judgments count them")
    notes.append(message.format(name=path.name, n=len(topics)))
    return {str(n): replace(topic, id=str(n)) for n, topic in enumerate(topics.values(), 1)}


def load_qrels(path: Path, manifest: Manifest, notes: list[str]) -> Qrels:
    qrels = read_qrels(path, notes)
    return _remapped(qrels, manifest.grades or built_in_manifest(path).grades, path.name, notes)


def _remapped(qrels: Qrels, scale: dict[str, int], name: str, notes: list[str]) -> Qrels:
    if not scale:
        return qrels
    steps = ", ".join(f"{old}→{new}" for old, new in scale.items())
    notes.append(_("grades of {name} are remapped: {steps}", name=name, steps=steps))
    return {
        topic: {document: scale.get(str(grade), grade) for document, grade in grades.items()}
        for topic, grades in qrels.items()
    }


def matching_topic_ids(qrels: dict[str, Each], ids: list[str], notes: list[str]) -> dict[str, Each]:
    """Qrels or results under the given `ids`, where they write the same number with other zeros."""
    known = set(ids)
    by_number = {topic.lstrip("0"): topic for topic in ids if topic.isdigit()}
    renamed = {
        topic: other
        for topic in qrels
        if topic not in known and (other := by_number.get(topic.lstrip("0"))) and other not in qrels
    }
    if renamed:
        old, new = next(iter(renamed.items()))
        notes.append(_("topic {old} is taken as topic {new}, and so on", old=old, new=new))
    return {renamed.get(topic, topic): grades for topic, grades in qrels.items()}


def load_benchmark(
    layout: Layout, other_topics: Path | None, other_qrels: Path | None, topics_as: str | None
) -> Benchmark:
    """The source's own topics and qrels, or others in their place.

    Other qrels go with the topics by id. The source's own go only to a topic of the same query.
    """
    read = _read(layout, other_topics, other_qrels)
    if not other_topics:
        return read
    try:
        own = _read(layout, None, None) if layout.topics or layout.dataset else Benchmark()
    except Error:
        # Naming both files is the way round faulty ones.
        if not other_qrels and layout.qrels:
            raise
        own = Benchmark()
    qrels = read.qrels
    if own.topics and not other_qrels:
        same = same_queries(read.topics.values(), ((t.id, t.query) for t in own.topics.values()))
        qrels = {id: own.qrels[same[id]] for id in read.topics if same.get(id) in own.qrels}
        if ids := [id for id in read.topics if id not in same and id in own.qrels]:
            note = _(
                "the collection's qrels are for other queries than the file's {ids}; "
                "to use them all the same, name them with --qrels"
            )
            read.notes.append(note.format(ids=first_few(ids)))
    asked = {id: grades for id, grades in qrels.items() if id in read.topics}
    # Qrels that fit no topic are kept, for the error that sets their ids beside the topics'.
    return Benchmark(read.topics, asked or qrels, read.notes, own.topics)


def _read(layout: Layout, other_topics: Path | None, other_qrels: Path | None) -> Benchmark:
    topics_path, qrels_path = other_topics or layout.topics, other_qrels or layout.qrels

    def manifest(path: Path, own: Path | None) -> Manifest:
        """A manifest speaks only of the collection's own files."""
        return layout.manifest if own and path.resolve() == own.resolve() else Manifest()

    notes: list[str] = []
    topics: dict[str, Topic] = {}
    qrels: Qrels = {}
    if topics_path:
        topics = load_topics(topics_path, manifest(topics_path, layout.topics), notes)
    if layout.dataset:
        from tui_ir.reading import irds

        topics = topics or irds.topics(layout.dataset, notes)
        if not qrels_path:
            qrels = _remapped(
                irds.qrels(layout.dataset, notes), layout.manifest.grades, layout.name, notes
            )
            qrels = matching_topic_ids(qrels, list(topics), notes)
    if qrels_path:
        qrels = load_qrels(qrels_path, manifest(qrels_path, layout.qrels), notes)
        qrels = matching_topic_ids(qrels, list(topics), notes)
        if qrels_path.parent.name == "qrels" and not other_topics and qrels.keys() & topics.keys():
            # In BEIR's layout one file holds the topics of every split, and the qrels choose.
            topics = {topic_id: topic for topic_id, topic in topics.items() if topic_id in qrels}
    return Benchmark(topics, qrels, notes)
