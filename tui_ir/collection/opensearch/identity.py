"""Finds a server's index again in the judgment log."""

from collections.abc import Callable, Iterable, Mapping

from tui_ir.collection.opensearch.documents import RemoteDocuments
from tui_ir.engine.index.stored import fingerprint
from tui_ir.judging.identity import Identities, Mention, Recognition, Whereabouts, replaced_note
from tui_ir.judging.log import Outline, Transaction


class RemoteIdentities(Identities):
    """It is known by its address alone: sampling its content would mean reading all of it."""

    index: RemoteDocuments

    @property
    def sample(self) -> bytes:
        address = self.index.server.address
        host = "localhost" if address.is_loopback else address.host
        place = f"{host}:{address.port}{address.prefix}/{address.index}"
        return fingerprint(place.encode()).to_bytes(8, "little")

    def recognise(self, log: Transaction, fits: Callable[[str], bool]) -> Recognition:
        sample = self.sample
        here = {seen.collection: None for seen in log.sightings()[::-1] if seen.sample == sample}
        alike = {collection: self.resembles(log, collection) for collection in here}
        best = next((c for sure in (True, None) for c in here if alike[c] is sure), None)
        return Recognition(best, replaced_note() if here and not best else "")

    def fingerprint(self, document_id: str) -> str:
        found = self.index.fingerprints([document_id]).get(document_id)
        return "" if found is None else f"{found:016x}"

    def trace(
        self, mentions: Iterable[Mention], outlines: Mapping[str, Outline]
    ) -> dict[Mention, Whereabouts]:
        mentions = list(mentions)
        self.index.fingerprints(id for id, _then in mentions)
        return super().trace(mentions, outlines)
