"""`irds:NAME` is a collection of ir_datasets: its documents, its topics and its qrels."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from enum import Enum
from itertools import islice
from pathlib import Path
from typing import Any

from tui_ir.engine.analysis import SNOWBALL_NAMES
from tui_ir.engine.index import Fields
from tui_ir.errors import SourceError
from tui_ir.i18n import _, ngettext
from tui_ir.plumbing import progress
from tui_ir.reading.formats.qrels import Qrels
from tui_ir.reading.formats.record import QUERY_NAMES, TEXT_NAMES, as_id, conventional
from tui_ir.reading.formats.topics import Topic
from tui_ir.reading.irds_library import IRDS, dataset
from tui_ir.reading.manifest import CRANFIELD_GRADES, Manifest

MAX_DOCUMENTS = 10_000_000
# Fields that hold the text over again as it was crawled, or what came with it.
_RAW = ("marked_up_doc", "marked_up_text", "html", "body_paras_html", "source_xml", "http_headers")
_NEED = ("description", "desc", "narrative", "need", "context", "guidelines")
# How the data sets' own definitions of an irrelevant grade begin. TREC Deep Learning's "Related"
# passages and ANTIQUE's two lowest grades do not answer the question.
_IRRELEVANT = re.compile(
    r"(irrelevant|not?|non|related|excluded|it does not answer|it is completely out of context)\b",
    re.I,
)


def manifest(name: str, notes: list[str]) -> Manifest:
    with dataset(name, notes) as found:
        if not found.has_docs():
            cause = _("it holds no documents") + _try_parts(name, lambda part: part.has_docs())
            raise SourceError.at(IRDS + name, None, cause)
        if (count := _known_count(found)) > MAX_DOCUMENTS:
            cause = _("it has {n:,} documents, and the limit is {most:,}")
            raise SourceError.at(IRDS + name, None, cause.format(n=count, most=MAX_DOCUMENTS))
        if not found.has_qrels() and (hint := _try_parts(name, lambda part: part.has_qrels())):
            notes.append(_("{name} has no qrels of its own", name=IRDS + name) + hint)
        language = found.docs_lang()
    return Manifest(
        language=language if language in SNOWBALL_NAMES else "",
        # ir_datasets passes on Cleverdon's grades as they are, with 1 for the best.
        grades=CRANFIELD_GRADES if name == "cranfield" else {},
    )


def _try_parts(name: str, will_do: Callable[[Any], bool]) -> str:
    from ir_datasets import registry

    # Loading a deprecated part would say so, though nobody asked for it.
    parts = [part for part in registry if part.startswith(f"{name}/")]
    fitting = [IRDS + part for part in parts if will_do(registry._registered[part])]
    names = ", ".join(fitting[:4]) + "…" * (len(fitting) > 4)
    return "; " + _("try {names}", names=names) if fitting else ""


def _known_count(found: Any) -> int:
    """From the library's catalogue, which needs no download. 0 if it is not listed there."""
    return found.docs_metadata().get("count", 0)


def documents_version(name: str, notes: list[str]) -> tuple[tuple[str, str], list[Path]]:
    """What tells a cache that the documents are the same: their name, and files that may change.

    A collection's splits share the name, and published documents have no such files.
    """
    with dataset(name, notes) as found:
        import ir_datasets

        version = (ir_datasets.docs_parent_id(name), ir_datasets.__version__)
        is_own = not _known_count(found) and hasattr(found, "docs_path")
        where = found.docs_path() if is_own else []
    paths = [Path(path) for path in (where if isinstance(where, list | tuple) else [where])]
    files = [file for path in paths for file in (path, *sorted(path.rglob("*")))]
    return version, files


def documents(name: str, notes: list[str]) -> Iterator[Fields]:
    seen: set[str] = set()
    repeats = 0
    with dataset(name, notes) as found:
        count, unread = _known_count(found), iter(found.docs_iter())
    while batch := _next_batch(name, unread, notes):
        for fields in batch:
            document_id = as_id(fields["doc_id"])
            repeats += document_id in seen
            if document_id not in seen:
                seen.add(document_id)
                yield fields
        fraction = min(len(seen) / count, 1) if count else 0
        progress.report(_("Indexing {name}", name=IRDS + name), fraction)
    if not seen:
        raise SourceError.at(IRDS + name, None, _("it holds no documents"))
    if repeats:
        notes.append(
            ngettext(
                "left out {n} document whose id an earlier one has",
                "left out {n} documents whose ids earlier ones have",
                repeats,
            )
        )


def _next_batch(name: str, unread: Iterator[Any], notes: list[str]) -> list[Fields]:
    """The library is left between batches, since whoever takes them may never ask for the rest."""
    with dataset(name, notes):
        return list(map(_fields, islice(unread, 1000)))


def _fields(document: Any) -> Fields:
    fields = {}
    for name, value in zip(document._fields, document, strict=True):
        if type(value) is bytes:
            if not conventional([name], TEXT_NAMES):
                continue
            # A crawled page, whose encoding and markup the library knows how to undo.
            is_page = hasattr(document, "default_text")
            value = document.default_text() if is_page else value.decode("utf-8", "replace")
        if name not in _RAW and value is not None:
            fields[name] = _plain(value)
    return fields


def _plain(value: object) -> object:
    """A list of strings stays a list of values. Of anything nested, the text is kept."""
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, date):
        return value.isoformat()
    if not isinstance(value, list | tuple | dict):
        return value
    if type(value) in (list, tuple) and all(isinstance(item, str | int | float) for item in value):
        return list(value)
    return "\n\n".join(_texts(value))


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str) and value:
        yield value
    elif isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


def topics(name: str, notes: list[str]) -> dict[str, Topic]:
    with dataset(name, notes) as found:
        read = [_topic(query) for query in found.queries_iter()] if found.has_queries() else []
    if read and not any(topic.query for topic in read):
        raise SourceError.at(IRDS + name, None, _("its topics have no text to search for"))
    return {topic.id: topic for topic in read}


def _topic(query: Any) -> Topic:
    """The short form is searched, as is usual, and the long ones guide the judge."""
    fields = {name: value for name, value in query._asdict().items() if isinstance(value, str)}
    if hasattr(query, "default_text"):
        text = query.default_text()
    else:
        text = fields.get(conventional(fields, (*QUERY_NAMES, *_NEED)) or "", "")
    need = [v for name, v in fields.items() if name.partition("_")[0] in _NEED and v != text]
    return Topic(as_id(query.query_id), " ".join(text.split()), " ".join(" ".join(need).split()))


def grade_scale(name: str, notes: list[str]) -> tuple[dict[str, int], int]:
    """From the data set's definitions: new values for its grades, and the lowest relevant one.

    A scale that starts at an irrelevant 1 is moved down to start at 0, so that it has no gain.
    """
    meanings: dict[int, str] = {}
    with dataset(name, notes) as found, suppress(NotImplementedError):
        meanings = (found.qrels_defs() or {}) if found.has_qrels() else {}
    irrelevant = [grade for grade, meaning in meanings.items() if _IRRELEVANT.match(meaning)]
    highest = max((grade for grade in irrelevant if grade < max(meanings)), default=0)
    if highest and min(meanings) == 1:
        return {str(grade): grade - 1 for grade in sorted(meanings)}, highest
    return {}, max(highest, 0) + 1


def qrels(name: str, notes: list[str]) -> Qrels:
    read: Qrels = {}
    rows = 0
    with dataset(name, notes) as found:
        for row in found.qrels_iter() if found.has_qrels() else ():
            grades, document = read.setdefault(as_id(row.query_id), {}), as_id(row.doc_id)
            grades[document] = max(int(row.relevance), grades.get(document, int(row.relevance)))
            rows += 1
    if rows > sum(map(len, read.values())):
        notes.append(_("a document that is judged more than once for a topic has its best grade"))
    return read
