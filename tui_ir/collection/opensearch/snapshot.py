"""A server's index, as the judgment log sees it."""

from collections.abc import Iterable
from functools import cached_property

from tui_ir.collection.opensearch.documents import RemoteDocuments
from tui_ir.engine.index import fingerprint
from tui_ir.judging.log import Sighting
from tui_ir.judging.snapshot import Snapshot


class RemoteSnapshot(Snapshot):
    """An index is known by its address, since sampling its content would mean reading all of it."""

    index: RemoteDocuments

    @cached_property
    def sighting(self) -> Sighting:
        address = self.index.server.address
        host = "localhost" if address.is_loopback else address.host
        place = f"{host}:{address.port}{address.prefix}/{address.index}"
        sample = fingerprint(place.encode()).to_bytes(8, "little")
        return Sighting("", self.location, sample, digest=sample.hex())

    def is_at(self, seen: Sighting) -> bool:
        return seen.sample == self.sighting.sample

    def fetch(self, ids: Iterable[str]) -> None:
        self.index.fingerprints(ids)

    def fingerprint(self, id: str) -> str:
        found = self.index.fingerprints([id]).get(id)
        return "" if found is None else f"{found:016x}"
