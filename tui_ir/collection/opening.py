"""Opens any source, ours or on a server, and pushes ours to a server."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tui_ir.collection.base import Collection
from tui_ir.collection.local import LocalCollection, with_postings
from tui_ir.collection.source import Openable, Source, counted_source, open_source
from tui_ir.engine.analysis import language_code
from tui_ir.errors import NeedsLocalIndex, SettingError
from tui_ir.i18n import _
from tui_ir.plumbing.extras import require
from tui_ir.plumbing.folders import PathLike
from tui_ir.plumbing.urls import is_url
from tui_ir.reading.choices import Choices, stated_fields

if TYPE_CHECKING:
    from tui_ir.collection.opensearch.pushing import Pushed


def open(
    source: Openable,
    *,
    language: str | None = None,
    stemmer: str | None = None,
    accents: str | None = None,
    stopwords: PathLike | Iterable[str] | None = None,
    schema: PathLike | Mapping[str, Any] | None = None,
    id_field: str | None = None,
    title_field: str | None = None,
    text_field: str | None = None,
    paragraphs: bool = False,
    links: PathLike | None = None,
    matrix: bool = False,
    postings: bool = False,
    size: int | None = None,
) -> Collection:
    """Open a file, a folder, a bundled corpus by name, or a list of strings or of dicts.

    The URL of an OpenSearch index is a source too, and takes only `title_field` and `text_field`.
    `language` is detected unless given. `stemmer` is `snowball` (the default), `porter`, `plural`
    or `none`. `accents` is `fold` (the default), or `keep` to tell *papá* from *papa*.
    `stopwords` is `default`, `none`, a file or a list of words.
    `schema` states the types of some fields, as a dict or a TOML file; the others are inferred.
    The id, title and text fields are found by their names unless given.
    With `paragraphs`, each paragraph of a document's text is a document.
    `links` is a from,to table of ids for PageRank, if the documents do not hold their own.
    With `matrix`, the source is a term-by-document table of counts, and with `postings` it is
    posting lists: a file, or a dict by term. `size` is then N, if there are more documents.
    """
    if size is not None and not (matrix or postings):
        raise SettingError(_("a SOURCE knows its size; leave out --size"))
    if not is_url(source):
        language = language and language_code(language)
        choices = Choices(stated_fields(schema), id_field, title_field, text_field, paragraphs)
        if (matrix or postings) and (choices != Choices() or matrix == postings):
            raise SettingError(_("--matrix and --postings go with no other way of reading"))

        def opened() -> LocalCollection:
            is_counted = matrix or postings
            read = _counted(source, postings, size) if is_counted else open_source(source, choices)
            collection = LocalCollection(read, language, stemmer, stopwords, links, accents)
            if read.is_fresh and read.location and choices == Choices():
                collection.follow_grades()
            collection.reopen = opened if read.location else None
            return collection

        return opened()
    require("opensearch")
    from tui_ir.collection.opensearch.collection import RemoteCollection

    local_only = {
        "language": language, "stemmer": stemmer, "stopwords": stopwords, "schema": schema,
        "id_field": id_field, "paragraphs": paragraphs, "links": links, "accents": accents,
        "matrix": matrix, "postings": postings,
    }  # fmt: skip
    if given := [name for name, value in local_only.items() if value]:
        raise NeedsLocalIndex(", ".join(given))
    return RemoteCollection(str(source), {"title": title_field, "text": text_field})


def _counted(source: Openable, are_postings: bool, size: int | None) -> Source:
    from tui_ir.reading.counts import read_counts

    path = Path(source).expanduser() if isinstance(source, str | os.PathLike) else None
    name = path.name if path else _("typed table")
    return counted_source(read_counts(source, are_postings, size), name, path)


def open_local(source: Openable, **options: Any) -> LocalCollection:
    """As `open`, for work that needs the postings. No server is asked anything."""
    if is_url(source):
        raise NeedsLocalIndex("URL")
    return with_postings(open(source, **options), "URL")


def push(
    source: Openable | Collection,
    url: str,
    *,
    replace: bool = False,
    shards: int | None = None,
    **options: Any,
) -> "Pushed":
    """Load a source into a new OpenSearch index; see the result's `added` and `rejected`.

    An index that is there is replaced only with `replace`, and only if no document is rejected.
    The other keywords are as for `open`.
    """
    require("opensearch")
    from tui_ir.collection.opensearch.address import Address
    from tui_ir.collection.opensearch.pushing import Push
    from tui_ir.collection.opensearch.server import Server

    if is_url(source) or (isinstance(source, Collection) and not source.has_postings):
        raise NeedsLocalIndex("push")
    pushing = Push(Server(Address.parse(url)), replace, shards)
    collection = source if isinstance(source, LocalCollection) else open_local(source, **options)
    if collection.index.counts:
        raise SettingError(_("this needs texts, and the source has only counts"))
    return pushing.load(collection)
