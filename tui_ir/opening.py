"""Opens any source, ours or on a server, and pushes ours to a server."""

from functools import wraps
from typing import TYPE_CHECKING, Any

from tui_ir import collection
from tui_ir.base_collection import BaseCollection
from tui_ir.collection import Collection
from tui_ir.errors import NeedsLocalIndex
from tui_ir.extras import require
from tui_ir.sources.source import Openable
from tui_ir.urls import is_url

if TYPE_CHECKING:
    from tui_ir.opensearch.pushing import Pushed


@wraps(collection.open, ("__doc__",))
def open(source: Openable, **options: Any) -> BaseCollection:
    if not is_url(source):
        return collection.open(source, **options)
    require("opensearch")
    from tui_ir.opensearch.collection import RemoteCollection

    roles = {role: options.pop(f"{role}_field", None) for role in ("title", "text")}
    if others := [name for name, value in options.items() if value]:
        raise NeedsLocalIndex(", ".join(others))
    return RemoteCollection(str(source), roles)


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
    from tui_ir.opensearch.address import Address
    from tui_ir.opensearch.pushing import Push
    from tui_ir.opensearch.server import Server

    if is_url(source) or (isinstance(source, BaseCollection) and source.local is None):
        raise NeedsLocalIndex("push")
    pushing = Push(Server(Address.parse(url)), replace, shards)
    return pushing.load(
        source if isinstance(source, Collection) else collection.open(source, **options)
    )
