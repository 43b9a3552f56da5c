"""Loads a source into a server.

The documents go into an index of a new name. The name that was asked for becomes its alias only
when they are in, in one step with deleting any old index, so no one ever searches half of them.
"""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from secrets import token_hex

import orjson

from tui_ir.collection.local import LocalCollection
from tui_ir.collection.opensearch.connection import BACKOFF_SECONDS, PASSING, Missing
from tui_ir.collection.opensearch.design import Design
from tui_ir.collection.opensearch.server import Server
from tui_ir.errors import ServerError, SettingError
from tui_ir.i18n import _
from tui_ir.plumbing import progress

_BATCH_BYTES, _BATCH_DOCUMENTS = 2 << 20, 1000
_LONGEST_ID_BYTES = 512

_Bulk = dict[str, bytes]
"""The two lines of a bulk request for each document, by its id."""


@dataclass
class Pushed:
    """The outcome of a push."""

    url: str
    added: int = 0
    """How many documents can now be searched there; 0 if the old index was kept."""
    rejected: dict[str, str] = field(default_factory=dict)
    """Each id that the server rejected, with the reason."""
    notes: list[str] = field(default_factory=list)


class Push:
    """A push to a URL. Making one checks the URL, so that a refusal comes before any reading."""

    def __init__(self, server: Server, replace: bool, shards: int | None) -> None:
        if server.address.is_pattern:
            raise SettingError(_("push writes one index, not a pattern or a list of them"))
        self._server, self._shards, self._name = server, shards, server.address.index
        if shards is not None and shards < 1:
            raise SettingError(_("an index has 1 shard or more"))
        self._old = self._replaced(replace)
        self._new = f"{self._name}-tui-ir-{token_hex(4)}"
        self._pushed = Pushed(str(server.address))

    def _replaced(self, replace: bool) -> list[str]:
        try:
            old = list(self._server.mappings())
        except Missing:
            return []
        own = re.compile(re.escape(self._name) + "(-tui-ir-[0-9a-f]{8})?")
        if not all(map(own.fullmatch, old)):
            cause = _("it is an alias of {names}, which push did not make and will not delete")
            raise self._server.error(cause.format(names=", ".join(old)))
        if not replace:
            raise self._server.error(_("the index exists; --replace takes its place"))
        return old

    def load(self, collection: LocalCollection) -> Pushed:
        server, pushed, design = self._server, self._pushed, Design(collection)
        pushed.notes += [*collection.source.notes, *design.notes]
        if collection.source.layout.topics:
            pushed.notes.append(
                _("topics and qrels are not pushed; name them with --topics and --qrels")
            )
        request, is_complete = design.index(self._shards), False
        try:
            server.request("PUT", server.path(index=self._new), request)
            for batch in self._batches(design):
                done = pushed.added + len(pushed.rejected)
                progress.report(_("Pushing"), done / len(collection))
                self._send(batch)
            server.request("POST", server.path("_refresh", self._new))
            is_complete = bool(pushed.added) and not (self._old and pushed.rejected)
        finally:
            if not is_complete:
                with suppress(ServerError):
                    server.request("DELETE", server.path(index=self._new))
        if is_complete:
            self._publish()
        elif self._old:
            pushed.added = 0
            pushed.notes.append(_("the old index is kept, since the new one would lack documents"))
        return pushed

    def _batches(self, design: Design) -> Iterator[_Bulk]:
        batch: _Bulk = {}
        size = 0
        for id, content in design.documents():
            if len(id.encode()) > _LONGEST_ID_BYTES:
                # The server would refuse the whole batch for it.
                why = _("its id is longer than {n} bytes", n=_LONGEST_ID_BYTES)
                self._pushed.rejected[id] = why
                continue
            batch[id] = b"%b\n%b\n" % (orjson.dumps({"index": {"_id": id}}), orjson.dumps(content))
            size += len(batch[id])
            if size >= _BATCH_BYTES or len(batch) == _BATCH_DOCUMENTS:
                yield batch
                batch, size = {}, 0
        if batch:
            yield batch

    def _send(self, batch: _Bulk) -> None:
        server = self._server
        for pause in (0, *BACKOFF_SECONDS):
            time.sleep(pause)
            lines = b"".join(batch.values()).decode()
            items = server.request("POST", server.path("_bulk", self._new), lines).get("items", ())
            if len(items) != len(batch):
                raise server.unrecognised()
            for id, item in zip(list(batch), items, strict=True):
                outcome = item["index"]
                if outcome["status"] in PASSING:
                    status = outcome["status"]
                    continue
                del batch[id]
                if "error" in outcome:
                    self._pushed.rejected[id] = server.reason(outcome["error"])
                else:
                    self._pushed.added += 1
            if not batch:
                return
        cause = _("the server is too busy ({status}); try again later")
        raise server.error(cause.format(status=status))

    def _publish(self) -> None:
        actions = [{"remove_index": {"index": name}} for name in self._old]
        actions.append({"add": {"index": self._new, "alias": self._name}})
        try:
            self._server.request("POST", "/_aliases", {"actions": actions})
        except ServerError as error:
            # The alias may have moved all the same, so the new index may be the only copy.
            where = _("the documents are in the index {name}", name=self._new)
            raise ServerError(f"{error}; {where}") from None
