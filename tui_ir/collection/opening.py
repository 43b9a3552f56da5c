"""Opens any source, ours or on a server, and pushes ours to a server."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from tui_ir.collection.base import Collection, PathLike
from tui_ir.collection.local import LocalCollection, with_postings
from tui_ir.collection.source import Openable, open_source
from tui_ir.engine.analysis import language_code
from tui_ir.errors import NeedsLocalIndex
from tui_ir.plumbing.extras import require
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
    """
    if not is_url(source):
        language = language and language_code(language)
        choices = Choices(stated_fields(schema), id_field, title_field, text_field, paragraphs)
        opened = LocalCollection(
            open_source(source, choices), language, stemmer, stopwords, links, accents
        )
        if opened.source.is_fresh and opened.source.location and choices == Choices():
            opened.follow_grades()
        return opened
    require("opensearch")
    from tui_ir.collection.opensearch.collection import RemoteCollection

    local_only = {
        "language": language, "stemmer": stemmer, "stopwords": stopwords, "schema": schema,
        "id_field": id_field, "paragraphs": paragraphs, "links": links, "accents": accents,
    }  # fmt: skip
    if given := [name for name, value in local_only.items() if value]:
        raise NeedsLocalIndex(", ".join(given))
    return RemoteCollection(str(source), {"title": title_field, "text": text_field})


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
    return pushing.load(
        source if isinstance(source, LocalCollection) else open_local(source, **options)
    )
