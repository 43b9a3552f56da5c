"""Finds a server's index again in the judgment log."""

from collections.abc import Callable, Iterable

from tui_ir.engine.index.stored import fingerprint
from tui_ir.judging.identity import Identities, Mention, Whereabouts
from tui_ir.judging.log import Sighting
from tui_ir.opensearch.documents import RemoteDocuments


class RemoteIdentities(Identities):
    """It is known by its address alone: sampling its content would mean reading all of it."""

    index: RemoteDocuments

    @property
    def sample(self) -> bytes:
        address = self.index.server.address
        host = "localhost" if address.is_loopback else address.host
        place = f"{host}:{address.port}{address.prefix}/{address.index}"
        return fingerprint(place.encode()).to_bytes(8, "little")

    def recognise(self, sightings: list[Sighting], fits: Callable[[str], bool]) -> str | None:
        sample = self.sample
        return next((seen.collection for seen in sightings if seen.sample == sample), None)

    def fingerprint(self, document_id: str) -> str:
        found = self.index.fingerprints([document_id]).get(document_id)
        return "" if found is None else f"{found:016x}"

    def trace(self, mentions: Iterable[Mention]) -> dict[Mention, Whereabouts]:
        mentions = list(mentions)
        self.index.fingerprints(id for id, _then in mentions)
        return super().trace(mentions)

    def _with_fingerprint(self, fingerprint: str) -> list[str]:
        return []
