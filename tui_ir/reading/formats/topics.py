"""Topics: the queries that systems are judged on."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from tui_ir.engine.query import Prose
from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.reading.formats import columns, files, topic_lists, topic_markup
from tui_ir.reading.formats.columns import GRADE_COLUMNS
from tui_ir.reading.formats.frames import InMemory, Input
from tui_ir.reading.formats.record import Record, as_id, conventional
from tui_ir.reading.formats.topic_lists import ID_FIELDS, QUERY_FIELDS

SYNTAX = "tui-ir"
"""In a topic's `syntax` field, which our export writes: the query is more than plain words."""

_NEED_FIELDS = ("need", "informationneed", "necesidad", "description", "descripcion", "narrative")
_DOCUMENT_FIELDS = [name for name in columns.DOCUMENT_COLUMNS if name != "id"]


@dataclass(frozen=True)
class Topic:
    """A query, and the need behind it."""

    id: str
    query: str
    need: str = ""
    """What the searcher wants, in full: it guides the judge and is never searched."""
    typed: bool = False
    """Whether the query is in the query language. Otherwise it is plain words."""
    left_out: str = ""
    """The id of the document that is the query itself, and so is no answer to it."""

    def __post_init__(self) -> None:
        # The text itself says how it is read, since a user's own system is given nothing else.
        object.__setattr__(self, "query", (str if self.typed else Prose)(self.query))


def same_queries(topics: Iterable[Topic], known: Iterable[tuple[str, str]]) -> dict[str, str]:
    """For each of these topics, the one of the `known` ids and queries that asks the same.

    An id decides only between topics that share a query, and each known one is used once.
    """
    asking: dict[str, list[str]] = {}
    for id, query in known:
        asking.setdefault(query, []).append(id)
    found: dict[str, str] = {}
    used: set[str] = set()
    for topic in sorted(topics, key=lambda topic: topic.id not in asking.get(topic.query, ())):
        if free := [id for id in asking.get(topic.query, ()) if id not in used]:
            found[topic.id] = topic.id if topic.id in free else free[0]
            used.add(found[topic.id])
    return found


def read_topics(path: Path, typed: bool = True) -> dict[str, Topic]:
    """`typed` says whether a list or a table is in the query language. No other format is."""
    head = files.head(path)
    if (marked_up := topic_markup.records(path, head)) is not None:
        return _topics(list(marked_up), path, typed=False)
    records = list(topic_lists.records(path, head, keep_quotes=typed))
    is_beir = any("_id" in record.fields for record in records)
    return _topics(records, path, typed and not is_beir)


def topics_in_memory(given: InMemory, typed: bool) -> dict[str, Topic]:
    """A frame, queries by id, or a list of queries or of dicts. A `Topic` is taken as it is."""
    is_by_id = isinstance(given.data, Mapping)
    items = list(given.data.items()) if is_by_id else [(None, row) for row in given.rows()]
    if items and all(isinstance(item, Topic) for _id, item in items):
        return {topic.id: topic for _id, topic in items}
    records = []
    for id, item in items:
        if not isinstance(item, str | Mapping):
            cause = _("a topic is a query or a dict, not {kind}", kind=type(item).__name__)
            raise SourceError.at(given, None, cause)
        fields = {"query": item} if isinstance(item, str) else {str(k): item[k] for k in item}
        records.append(Record(as_id(id) or None, fields, None))
    return _topics(records, given, typed)


def _topics(records: list[Record], path: Input, typed: bool) -> dict[str, Topic]:
    if not records:
        raise SourceError.at(path, None, _("it holds no topics"))
    names = list({name: None for record in records for name in record.fields})
    id_name, query_name = conventional(names, ID_FIELDS), conventional(names, QUERY_FIELDS)
    need_name = conventional(names, _NEED_FIELDS) or "need"
    if query_name is None:
        if not (id_name and len(names) == 2) or "need" in names:
            raise SourceError.at(path, records[0].line, _("this topic has no query or text"))
        (query_name,) = set(names) - {id_name}
    # A table of judgments, such as Quepid's, repeats each query for each of its documents.
    is_qrels = all(conventional(names, wanted) for wanted in (_DOCUMENT_FIELDS, GRADE_COLUMNS))

    topics: dict[str, Topic] = {}
    for position, (own_id, fields, line) in enumerate(records, 1):
        if isinstance(given := fields.get(query_name), Topic):
            raise SourceError.at(path, line, _("a query is a string, not {kind}", kind="Topic"))
        query, need = (" ".join(as_id(fields.get(n)).split()) for n in (query_name, need_name))
        id = own_id or as_id(fields.get(id_name) if id_name else query if is_qrels else position)
        if not query:
            raise SourceError.at(path, line, _("topic “{id}” has an empty query", id=id))
        if not id:
            raise SourceError.at(path, line, _("this topic has no id"))
        if id in topics and not (is_qrels and topics[id].query == query):
            raise SourceError.at(path, line, _("topic “{id}” appears twice", id=id))
        is_typed = fields["syntax"] == SYNTAX if "syntax" in fields else typed
        topics[id] = Topic(id, query, need, is_typed and not isinstance(given, Prose))
    return {id: replace(topic, id=id) for id, topic in columns.without_points(topics).items()}
