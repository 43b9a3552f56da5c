"""A segment: some documents, inverted once and never changed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from secrets import token_hex

import numpy as np
import xxhash

from tui_ir.engine.analysis.numbering import Numbering
from tui_ir.engine.arrays import Array, blocks, find, index_of
from tui_ir.engine.index.document_store import DocumentStore
from tui_ir.engine.index.inversion import FieldBatches, join
from tui_ir.engine.index.positional_index import PositionalIndex
from tui_ir.engine.index.schema import Field, Schema
from tui_ir.engine.index.storage import FORMAT_VERSION, STORED_AS
from tui_ir.engine.index.term_dictionary import Strings, TermDictionary, dictionary_of

_hash_id = xxhash.xxh3_64_intdigest


@dataclass(frozen=True, eq=False)
class Segment:
    """The ids, stored fields, word positions and numbers of some documents, kept as one file."""

    name: str
    """Unique, so that whatever is derived from the segment can be filed under it."""
    fields: list[Field] = field(metadata={STORED_AS: "schema"})
    ids: Strings
    id_hashes: Array
    """Sorted, for finding a document by its id."""
    id_order: Array
    """The document of each of `id_hashes`."""
    fingerprints: Array
    stored: DocumentStore
    words: TermDictionary
    """Every word of every text, normalized but neither stopped nor stemmed, and every keyword."""
    text_fields: dict[str, PositionalIndex]
    measured: dict[str, Array]
    """For each number, date or boolean field, its documents' values, or NaN."""
    measured_docs: dict[str, Array] = field(default_factory=dict)
    """For a measured field that only some documents have, those documents."""
    language_evidence: dict[str, float] = field(default_factory=dict)
    format: int = 1

    @cached_property
    def schema(self) -> Schema:
        return Schema(self.fields)

    def __len__(self) -> int:
        return len(self.ids)

    def column(self, name: str) -> Array:
        """Every document's value in a measured field; NaN where it has none."""
        if name not in self.measured_docs:
            return self.measured[name]
        values = np.full(len(self), np.nan)
        values[self.measured_docs[name]] = self.measured[name]
        return values

    def measure(self, name: str, doc: int) -> float:
        """One document's value in a measured field; NaN if it has none."""
        place = index_of(self.measured_docs[name], doc) if name in self.measured_docs else doc
        return (
            np.nan
            if place is None or name not in self.measured
            else self.measured[name].item(place)
        )

    def find(self, document_id: str) -> int | None:
        hashes, wanted = self.id_hashes, np.uint64(_hash_id(document_id.encode("utf-8", "replace")))
        for place in range(hashes.searchsorted(wanted), hashes.searchsorted(wanted, "right")):
            doc = int(self.id_order[place])
            if self.ids[doc] == document_id:
                return doc
        return None

    def find_all(self, other: "Segment") -> Array:
        """Our documents that have the same id as one of `other`'s."""
        places, found = find(self.id_hashes, other.id_hashes)
        ids = other.ids.take(other.id_order[found].astype(np.intp))
        docs = self.id_order[places[found]]
        if self.ids.take(docs.astype(np.intp)) != ids:
            # Two different ids share a hash.
            docs = np.array([doc for doc in map(self.find, ids) if doc is not None], np.uint32)
        return np.sort(docs)


def new_segment(
    schema: Schema,
    ids: Strings,
    fingerprints: Array,
    stored: DocumentStore,
    numbering: Numbering,
    inverted: Mapping[str, FieldBatches],
    measured: Mapping[str, tuple[Array, Array]],
    language_evidence: dict[str, float],
) -> Segment:
    """`measured` gives, for each field, the documents that have it and their values."""
    words, word_numbers = dictionary_of(numbering.finish())
    cuts = blocks(ids.offsets, 1 << 20)
    spelled = (ids.data[ids.offsets[a] : ids.offsets[b] - 1].tobytes() for a, b in cuts)
    each = chain.from_iterable(piece.split(b"\0") for piece in spelled)
    hashes = np.fromiter(map(_hash_id, each), np.uint64, len(ids))
    order = hashes.argsort().astype(np.uint32)
    hashes = hashes[order]
    return Segment(
        name=token_hex(8),
        fields=list(schema),
        ids=ids,
        id_hashes=hashes,
        id_order=order,
        fingerprints=fingerprints,
        stored=stored,
        words=words,
        text_fields={
            name: join(own, word_numbers, words.prefixes, len(ids))
            for name, own in inverted.items()
        },
        measured={name: values for name, (_docs, values) in measured.items()},
        measured_docs={name: docs for name, (docs, _) in measured.items() if len(docs) < len(ids)},
        language_evidence=language_evidence,
        format=FORMAT_VERSION,
    )
