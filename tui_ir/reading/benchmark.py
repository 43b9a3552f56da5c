"""A collection's topics and qrels, brought to agree. Every remapping is announced."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

from tui_ir.errors import Error, SettingError
from tui_ir.i18n import _
from tui_ir.plumbing.wording import first_few
from tui_ir.reading import irds
from tui_ir.reading.formats.frames import InMemory, Input
from tui_ir.reading.formats.pipes import rereadable
from tui_ir.reading.formats.qrels import Qrels, read_qrels
from tui_ir.reading.formats.topics import Topic, read_topics, same_queries, topics_in_memory
from tui_ir.reading.layout import Layout
from tui_ir.reading.manifest import Manifest, built_in_manifest

Each = TypeVar("Each")

# TREC's Microblog topics are called MB001, and CLEF's C041, where their qrels have 1 and 41.
_TOPIC_NUMBER = re.compile(r"(?:[A-Z]{1,2}(?=\d{3}$))?0*(\d+)")


@dataclass(frozen=True)
class Benchmark:
    """Topics, the qrels that go with them, and what there is to say of how they were read."""

    topics: dict[str, Topic] = field(default_factory=dict)
    qrels: Qrels = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    replaced: dict[str, Topic] | None = None
    """The collection's own topics, if `topics` are a file's."""
    relevant_from: int = 1
    """The lowest grade that the qrels' makers count as relevant."""
    saved_in: Path | None = None
    """The folder of the qrels, if they are grades that were saved from judgment logs."""


def load_benchmark(
    layout: Layout, other_topics: Input | None, other_qrels: Input | None, topics_as: str | None
) -> Benchmark:
    """The source's own topics and qrels, or others in their place.

    Other qrels go with the topics by id. The source's own go only to a topic of the same query.
    `topics_as` is `words` or `queries`, to overrule what the topics' file implies.
    """
    if topics_as not in (None, "words", "queries"):
        raise SettingError(
            _("topics are read as words or as queries, not “{text}”", text=topics_as)
        )
    read = _read(layout, other_topics, other_qrels, topics_as)
    if other_topics:
        read = _beside_own(read, layout, has_other_qrels=other_qrels is not None)
    if layout.manifest.judged and layout.qrels and other_qrels is None:
        read = replace(read, saved_in=layout.qrels.parent)
    return replace(read, topics=asked_as(read.topics, topics_as))


def asked_as(topics: dict[str, Topic], topics_as: str | None) -> dict[str, Topic]:
    """The topics as plain `words`, as `queries` or, with None, each as it was read."""
    if topics_as is None:
        return topics
    return {id: replace(topic, typed=topics_as == "queries") for id, topic in topics.items()}


def _read(
    layout: Layout, other_topics: Input | None, other_qrels: Input | None, topics_as: str | None
) -> Benchmark:
    topics_path, qrels_path = other_topics or layout.topics, other_qrels or layout.qrels

    def is_own(path: Input, own: Path | None) -> bool:
        return isinstance(path, Path) and own is not None and path.resolve() == own.resolve()

    notes: list[str] = []
    topics: dict[str, Topic] = {}
    if topics_path:
        manifest = layout.manifest if is_own(topics_path, layout.topics) else Manifest()
        is_prose = not other_topics or bool(layout.qrels and is_own(other_topics, layout.topics))
        typed = topics_as == "queries" if topics_as else not is_prose
        topics = load_topics(topics_path, manifest, notes, typed)
    elif layout.dataset:
        topics = irds.topics(layout.dataset, notes)

    qrels: Qrels = {}
    replaced, relevant_from = None, 1
    if qrels_path:
        manifest = layout.manifest if is_own(qrels_path, layout.qrels) else Manifest()
        qrels, stated = load_qrels_and_topics(qrels_path, manifest, notes)
        if stated and not _fits_by_id(stated, topics):
            same = same_queries(stated.values(), ((t.id, t.query) for t in topics.values()))
            qrels = {same.get(id, id): grades for id, grades in qrels.items()}
            if not other_topics:
                replaced = topics if other_qrels else None
                asked = [topics[same[id]] if id in same else topic for id, topic in stated.items()]
                topics = {topic.id: topic for topic in asked}
    elif layout.dataset:
        scale, relevant_from = irds.grade_scale(layout.dataset, notes)
        qrels = irds.qrels(layout.dataset, notes)
        qrels = _remapped(qrels, layout.manifest.grades or scale, layout.name, notes)
        if relevant_from > 1:
            note = _("{name} counts a document as relevant from grade {grade}")
            notes.append(note.format(name=layout.name, grade=relevant_from))
    qrels = matching_topic_ids(qrels, list(topics), notes)

    is_split = isinstance(qrels_path, Path) and qrels_path.parent.name == "qrels"
    if is_split and not other_topics and qrels.keys() & topics.keys():
        # One file holds the topics of every split, and the split's qrels choose among them.
        topics = {id: topic for id, topic in topics.items() if id in qrels}
    if layout.dataset.startswith("beir/") or (qrels_path and is_in_beir_layout(qrels_path)):
        topics |= {id: replace(topics[id], left_out=id) for id in own_documents(topics, qrels)}
    return Benchmark(topics, qrels, notes, replaced, relevant_from)


def _fits_by_id(stated: dict[str, Topic], topics: dict[str, Topic]) -> bool:
    """Whether qrels that have a column of queries name most of their topics by a known id."""
    return 2 * len(stated.keys() & topics.keys()) > len(stated)


def _beside_own(read: Benchmark, layout: Layout, has_other_qrels: bool) -> Benchmark:
    """A file's topics, each with what the collection knows of its query."""
    try:
        own = _read(layout, None, None, None) if layout.topics or layout.dataset else Benchmark()
    except Error:
        # Naming both files is the way round faulty ones.
        if not has_other_qrels and layout.qrels:
            raise
        own = Benchmark()
    topics, qrels = read.topics, read.qrels
    same = same_queries(topics.values(), ((t.id, t.query) for t in own.topics.values()))
    prose = {id for id in same if not own.topics[same[id]].typed}
    topics = {id: replace(t, typed=False) if id in prose else t for id, t in topics.items()}
    if own.topics and not has_other_qrels:
        qrels = {id: own.qrels[same[id]] for id in topics if same.get(id) in own.qrels}
        topics = {
            id: replace(topic, left_out=own.topics[same[id]].left_out if id in same else "")
            for id, topic in topics.items()
        }
        if ids := [id for id in topics if id not in same and id in own.qrels]:
            note = _(
                "the collection's qrels are for other queries than the file's {ids}; "
                "to use them all the same, name them with --qrels"
            )
            read.notes.append(note.format(ids=first_few(ids)))
    asked = {id: grades for id, grades in qrels.items() if id in topics}
    # Qrels that fit no topic are kept, for the error that sets their ids beside the topics'.
    return replace(read, topics=topics, qrels=asked or qrels, replaced=own.topics)


def is_in_beir_layout(qrels: Input) -> bool:
    if isinstance(qrels, InMemory):
        return False
    folder = qrels.absolute().parent
    return folder.name == "qrels" and any(folder.parent.glob("queries.jsonl*"))


def own_documents(topic_ids: Iterable[str], qrels: Qrels) -> list[str]:
    """BEIR leaves out the document with a topic's own id. One that is judged relevant stays."""
    return [id for id in topic_ids if qrels.get(id, {}).get(id, 0) <= 0]


def load_topics(
    path: Input, manifest: Manifest, notes: list[str], typed: bool = True
) -> dict[str, Topic]:
    if isinstance(path, InMemory):
        return topics_in_memory(path, typed)
    with rereadable(path) as file:
        topics = read_topics(file, typed)
        if not (manifest.topic_ids or built_in_manifest(file).topic_ids):
            return topics
    message = _("topics of {name} are renumbered 1 to {n}, as its judgments count them")
    notes.append(message.format(name=path.name, n=len(topics)))
    return {str(n): replace(topic, id=str(n)) for n, topic in enumerate(topics.values(), 1)}


def load_qrels(path: Input, manifest: Manifest, notes: list[str]) -> Qrels:
    return load_qrels_and_topics(path, manifest, notes)[0]


def load_qrels_and_topics(
    path: Input, manifest: Manifest, notes: list[str]
) -> tuple[Qrels, dict[str, Topic]]:
    """The topics are empty unless the file states its queries, as Quepid's exports do."""
    if isinstance(path, InMemory):
        (qrels, queries), scale = read_qrels(path, notes), manifest.grades
    else:
        with rereadable(path) as file:
            qrels, queries = read_qrels(file, notes)
            scale = manifest.grades or built_in_manifest(file).grades
    topics = {id: Topic(id, query, typed=True) for id, query in queries.items()}
    return _remapped(qrels, scale, path.name, notes), topics


def _remapped(qrels: Qrels, scale: dict[str, int], name: str, notes: list[str]) -> Qrels:
    if not scale:
        return qrels
    steps = ", ".join(f"{old}→{new}" for old, new in scale.items())
    notes.append(_("grades of {name} are remapped: {steps}", name=name, steps=steps))
    return {
        topic: {document: scale.get(str(grade), grade) for document, grade in grades.items()}
        for topic, grades in qrels.items()
    }


def topic_number(id: str) -> str:
    """The number that a topic's id stands for or, if it stands for none, the id."""
    return found[1] if (found := _TOPIC_NUMBER.fullmatch(id)) else id


def matching_topic_ids(qrels: dict[str, Each], ids: list[str], notes: list[str]) -> dict[str, Each]:
    """Qrels or results under the given `ids`, where they write the same number another way."""
    known = set(ids)
    by_number = {found[1]: id for id in ids if (found := _TOPIC_NUMBER.fullmatch(id))}
    renamed = {
        topic: other
        for topic in qrels
        if topic not in known
        and (found := _TOPIC_NUMBER.fullmatch(topic))
        and (other := by_number.get(found[1]))
        and other not in qrels
        and (topic.isdigit() or other.isdigit())
    }
    if renamed:
        old, new = next(iter(renamed.items()))
        notes.append(_("topic {old} is taken as topic {new}, and so on", old=old, new=new))
    return {renamed.get(topic, topic): grades for topic, grades in qrels.items()}
