"""Which topic of the log each topic is. A query decides that, because an id can be reused."""

from collections.abc import Collection, Container, Iterable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import count

from tui_ir.i18n import _
from tui_ir.judging.log import TopicEntry
from tui_ir.plumbing.wording import first_few
from tui_ir.reading.formats.topics import Topic, same_queries

# Each new query that may be a correction is compared with every known one.
_MOST_CORRECTIONS_SOUGHT = 8


def free_topic_id(taken: Container[str]) -> str:
    return next(f"u{n}" for n in count(1) if f"u{n}" not in taken)


@dataclass(frozen=True)
class Filed:
    """A topic, and how the log has it."""

    topic: Topic
    key: str
    """The id under which the log has it, or will."""
    is_logged: bool = False
    is_dropped: bool = False
    is_own: bool = True
    """Whether it is the user's to reword or drop, and not the collection's."""


class Filing:
    """The collection's topics, then the log's others, dropped ones included."""

    def __init__(
        self,
        given: Mapping[str, Topic],
        entries: list[TopicEntry],
        dropped: Container[str],
        judged: Collection[str],
    ) -> None:
        latest = {entry.topic: entry for entry in entries}
        live = [(key, entry.query) for key, entry in latest.items() if key not in dropped]
        keys = same_queries(given.values(), live)
        self.taken = {*given, *latest, *judged}
        """Every id that means something, here or in the log."""
        self.known: dict[str, Filed] = {}
        self.notes: list[str] = []
        for id, topic in given.items():
            if entry := latest.get(keys.get(id, "")):
                topic = replace(topic, need=entry.need or topic.need)
            else:
                keys[id] = free_topic_id(self.taken) if id in latest else id
                self.taken.add(keys[id])
            self.known[id] = Filed(topic, keys[id], bool(entry), is_own=False)

        ids = {key: id for id, key in keys.items()}
        displaced, renumbered = [], []
        for key, entry in latest.items():
            if key not in ids:
                id = key
                if key in given and entry.own:
                    # A teammate has saved a topic under the id that this one had here.
                    self.taken.add(id := free_topic_id(self.taken))
                    renumbered += [f"{key}→{id}"] * (key not in dropped)
                elif key in given:
                    id = f"{key}-old"
                    displaced += [id] * (key not in dropped)
                ids[key] = id
                topic = Topic(id, entry.query, entry.need, bool(entry.typed))
                self.known[id] = Filed(topic, key, True, key in dropped)
        if renumbered:
            note = _("your topics make way for the collection's of the same id: {ids}")
            self.notes.append(note.format(ids=first_few(renumbered)))
        if displaced:
            note = _(
                "the collection's topics have changed, so earlier queries keep their grades as "
                "{ids}; `tui-ir judgments reword` gives those to a new wording"
            )
            self.notes.append(note.format(ids=first_few(displaced)))
        self.taken |= self.known.keys()
        self.unasked = {key for key in judged if key not in ids and key not in given}
        """The keys of the topics that have imported grades, and no query yet."""
        self._prose = {key for key, entry in latest.items() if not entry.typed}
        self._wordings = [(ids[e.topic], e.query) for e in reversed(entries)]

    def place(self, topics: Collection[Topic]) -> dict[str, str]:
        """The id that each of a file's topics has here, or would have if it were added."""
        live = [(id, f.topic.query) for id, f in self.known.items() if not f.is_dropped]
        ids = same_queries(topics, live)
        used = set(ids.values())
        # A file may still have a topic that was dropped, or as it was before it was reworded.
        ids |= same_queries(
            [topic for topic in topics if topic.id not in ids],
            [(id, query) for id, query in self._wordings if id not in used],
        )
        ids |= self._read_otherwise([t for t in topics if t.id not in ids], set(ids.values()))
        reserved = self.taken - self.unasked
        taken = self.taken | {topic.id for topic in topics}
        for topic in topics:
            if topic.id not in ids:
                ids[topic.id] = free_topic_id(taken) if topic.id in reserved else topic.id
                taken.add(ids[topic.id])
        return ids

    def _read_otherwise(self, topics: list[Topic], used: set[str]) -> dict[str, str]:
        """Match topics to plain words that were logged from the same line, split another way."""
        lines: dict[str, str] = {}
        for id, query in self._wordings:
            if id not in used and not self.known[id].topic.typed:
                lines |= {query: id, f"{id} {query}": id, f'{id} "{query}"': id}
        ids = {}
        for topic in topics:
            whole = f"{topic.id} {topic.query}"
            id = lines.get(topic.query) or lines.get(whole, "")
            # A number may be just the topic's place in a list, and then was no part of its line.
            is_by_place = topic.id.isdigit() and id != topic.id and topic.query not in lines
            if id and id not in used and not is_by_place:
                ids[topic.id] = id
                used.add(id)
        return ids

    def runs_otherwise(self, filed: Filed) -> bool:
        """Whether a file gives a logged topic as a query, where the log has plain words."""
        return filed.topic.typed and filed.key in self._prose

    def only(self, asked: Mapping[str, Topic]) -> tuple[dict[str, Filed], list[str]]:
        """A file's topics, under its ids, with notes on how they differ from those known."""
        ids, chosen, wordings = self.place(asked.values()), {}, set(self._wordings)
        for id, topic in asked.items():
            if (filed := self.known.get(ids[id])) is None:
                chosen[id] = Filed(topic, ids[id])
                continue
            is_reworded = filed.is_own and (ids[id], topic.query) in wordings
            query = filed.topic.query if is_reworded else topic.query
            topic = replace(topic, query=query, need=filed.topic.need or topic.need)
            chosen[id] = replace(filed, topic=topic)
        return chosen, list(self._differences(asked, ids, chosen))

    def _differences(
        self, asked: Mapping[str, Topic], ids: Mapping[str, str], chosen: Mapping[str, Filed]
    ) -> Iterable[str]:
        moved = [id for id in asked if ids[id] != id and ids[id] in self.known]
        if moved:
            yield _(
                "topics have other ids without this file ({ids}), "
                "so give the same --topics to `run` and `judgments export`",
                ids=first_few([f"{id}→{ids[id]}" for id in moved]),
            )
        placed = set(ids.values())
        unasked = {
            filed.topic.query: id
            for id, filed in self.known.items()
            if filed.is_own and not filed.is_dropped and id not in placed
        }
        new = [topic for id, topic in asked.items() if ids[id] not in self.known]
        for topic in new[:_MOST_CORRECTIONS_SOUGHT]:
            for query in get_close_matches(topic.query, unasked, 1):
                yield _(
                    "“{new}” has no grades; if it corrects topic {id}, “{query}”, "
                    "`tui-ir judgments reword` keeps that one's",
                    new=topic.query,
                    id=unasked[query],
                    query=query,
                )
        if reworded := [id for id in asked if chosen[id].topic.query != asked[id].query]:
            yield _(
                "topics of the file are asked as you reworded them: {ids}", ids=first_few(reworded)
            )
        if dropped := [id for id in asked if chosen[id].is_dropped]:
            yield dropped_note(dropped)


def dropped_note(ids: list[str]) -> str:
    return _("topics that you dropped are left out: {ids}", ids=first_few(ids))
