"""Opens any source, ours or on a server, and pushes ours to a server."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from tui_ir.collection.base import Collection
from tui_ir.collection.local import LocalCollection
from tui_ir.collection.options import OpenOptions, analysis_in, choices_in, refuse_unknown
from tui_ir.collection.source import Openable, Source, counted_source, open_source
from tui_ir.errors import NeedsLocalIndex, SettingError
from tui_ir.i18n import _
from tui_ir.plumbing.extras import require
from tui_ir.plumbing.urls import is_url
from tui_ir.reading.choices import Choices

if TYPE_CHECKING:
    from tui_ir.collection.opensearch.collection import RemoteCollection
    from tui_ir.collection.opensearch.pushing import Pushed


def open(source: Openable, **options: Unpack[OpenOptions]) -> "LocalCollection | RemoteCollection":
    """Open a file, a folder, a bundled corpus by name, or a list of strings or of dicts.

    The URL of an OpenSearch index is a source too, and takes only `title_field` and `text_field`.
    `language` is detected unless given. `stemmer` is `snowball` (the default), `porter`, `plural`
    or `none`. `accents` is `fold` (the default), or `keep` to tell *papá* from *papa*.
    `stopwords` is `default`, `none`, a file or a list of words.
    `schema` states the types of some fields, as a dict or a TOML file; the others are inferred.
    `id_field`, `title_field` and `text_field` are found by their names unless given.
    With `paragraphs`, each paragraph of a document's text is a document.
    `links` is a from,to table of ids for PageRank, if the documents do not hold their own.
    With `matrix`, the source is a term-by-document table of counts, and with `postings` it is
    posting lists: a file, or a dict by term. `size` is then N, if there are more documents.
    """
    if not is_url(source):
        return open_local(source, **options)
    refuse_unknown(options, OpenOptions)
    require("opensearch")
    from tui_ir.collection.opensearch.collection import RemoteCollection

    roles = {"title": options.pop("title_field", None), "text": options.pop("text_field", None)}
    if given := [name for name, value in options.items() if value]:
        raise NeedsLocalIndex(", ".join(given))
    return RemoteCollection(str(source), roles)


def open_local(source: Openable, **options: Unpack[OpenOptions]) -> LocalCollection:
    """As `open`, for work that needs the postings. No server is asked anything."""
    refuse_unknown(options, OpenOptions)
    if is_url(source):
        raise NeedsLocalIndex("URL")
    matrix, postings = options.get("matrix", False), options.get("postings", False)
    size, is_counted = options.get("size"), matrix or postings
    if size is not None and not is_counted:
        raise SettingError(_("a SOURCE knows its size; leave out --size"))
    analysis, choices = analysis_in(options), choices_in(options)
    if is_counted and (choices != Choices() or matrix == postings):
        raise SettingError(_("--matrix and --postings go with no other way of reading"))

    def opened() -> LocalCollection:
        read = _counted(source, postings, size) if is_counted else open_source(source, choices)
        collection = LocalCollection(read, analysis, options.get("links"))
        if read.is_fresh and read.location and choices == Choices():
            collection.follow_grades()
        collection.reopen = opened if read.location else None
        return collection

    return opened()


def _counted(source: Openable, are_postings: bool, size: int | None) -> Source:
    from tui_ir.reading.counts import read_counts

    path = Path(source).expanduser() if isinstance(source, str | os.PathLike) else None
    name = path.name if path else _("typed table")
    return counted_source(read_counts(source, are_postings, size), name, path)


def push(
    source: Openable | Collection,
    url: str,
    *,
    replace: bool = False,
    shards: int | None = None,
    **options: Unpack[OpenOptions],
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
    if collection.index.count_table:
        raise SettingError(_("this needs texts, and the source has only counts"))
    return pushing.load(collection)
