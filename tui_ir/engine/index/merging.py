"""Several segments become one, without their deleted documents. No text is tokenised again."""

from collections.abc import Sequence

import numpy as np

from tui_ir.engine.analysis.numbering import Numbering
from tui_ir.engine.arrays import NOTHING, Array, offsets_of
from tui_ir.engine.index.document_store import (
    Blocks,
    DocumentStoreWriter,
    encode,
    fingerprint,
)
from tui_ir.engine.index.index import Index, SegmentReader
from tui_ir.engine.index.inversion import FieldBatches, PositionsBatch
from tui_ir.engine.index.inverted_index import BLOCK
from tui_ir.engine.index.positional_index import PositionalIndex
from tui_ir.engine.index.schema import MEASURED_TYPES
from tui_ir.engine.index.segment import Segment, new_segment
from tui_ir.engine.index.term_dictionary import Strings
from tui_ir.i18n import _
from tui_ir.plumbing import progress

_DOCUMENTS_AT_ONCE = 4096


def merge(index: Index) -> Segment:
    """The live documents of `index` as one segment, with just the fields of its schema."""
    numbering, schema = Numbering(), index.schema
    names = [field.name for field in schema.text_fields]
    names += [field.exact_name for field in schema if field.exact_name]
    inverted = {name: _merged_field(index, name, numbering) for name in names}
    measured = {f.name: _merged_column(index, f.name) for f in schema if f.type in MEASURED_TYPES}
    fingerprints, store = index.fingerprints.copy(), DocumentStoreWriter()
    for reader in index.readers:
        _store_again(index, reader, store, fingerprints)
    return new_segment(
        schema,
        Strings.of(index.ids),
        fingerprints,
        store.finish(),
        numbering,
        inverted,
        measured,
        index.language_evidence,
    )


def _store_again(
    index: Index, reader: SegmentReader, store: DocumentStoreWriter, fingerprints: Array
) -> None:
    """Compress a segment's live documents. Those that lose a field get new `fingerprints`."""
    loses_a_field = any(not index.schema.find(field.name) for field in reader.segment.schema)
    stored, end = reader.segment.stored, reader.first + len(reader)
    for start in range(reader.first, end, _DOCUMENTS_AT_ONCE):
        progress.report(_("Merging segments"), start / index.size)
        docs = range(start, min(start + _DOCUMENTS_AT_ONCE, end))
        lines, origins = [], []
        for local in map(reader.local, docs):
            lines.append(stored.line(local))
            origins.append(stored.plain_origin(local))
        if loses_a_field:
            lines = [encode(index.fields_of(doc)) for doc in docs]
            fingerprints[start : docs.stop] = list(map(fingerprint, lines))
        store.add(Blocks.of(lines, origins).compressed())


def _merged_column(index: Index, name: str) -> tuple[Array, Array]:
    docs, values = [NOTHING], [np.empty(0)]
    for reader in index.readers:
        if (own := reader.segment.measured.get(name)) is not None:
            holders = reader.segment.measured_docs.get(name, np.arange(len(own), dtype=np.uint32))
            holders, own = reader.renumber(holders, own)
            docs.append(holders)
            values.append(own)
    return np.concatenate(docs), np.concatenate(values)


def _merged_field(index: Index, name: str, numbering: Numbering) -> FieldBatches:
    docs, batches, accents_lost = [NOTHING], [], False
    for reader in index.readers:
        if field := reader.segment.text_fields.get(name):
            holders = field.docs_of(np.arange(len(field.documents.starts) - 1))
            docs.append(reader.renumber(holders)[0])
            batches.append(_live_positions(reader, field, reader.is_live.take(holders), numbering))
            accents_lost |= field.accents_lost
    return FieldBatches(np.concatenate(docs), batches, accents_lost)


def _live_positions(
    reader: SegmentReader, field: PositionalIndex, is_live: Array, numbering: Numbering
) -> PositionsBatch:
    """A field with its line of positions closed up over the documents that are not live."""
    documents = field.documents
    removed = offsets_of(np.diff(documents.starts) * ~is_live).astype(np.uint32)

    def closed_up(positions: Array) -> tuple[Array, Array]:
        units = documents.unit_of(positions)
        live = is_live.take(units)
        return (positions - removed.take(units))[live], live

    kept, counts = [NOTHING], np.zeros(len(field.offsets) - 1, np.int64)
    for rows, sizes, positions in field.in_blocks(np.arange(len(counts)), BLOCK):
        positions, live = closed_up(positions)
        kept.append(positions)
        np.add.at(counts, rows, np.diff(offsets_of(live)[offsets_of(sizes)]))
    rows = counts.nonzero()[0]
    items = np.setdiff1d(field.items.starts, documents.starts) if field.items else NOTHING
    return PositionsBatch(
        numbering.number(reader.segment.words.take(field.words_of(rows).astype(np.intp))),
        counts[rows],
        np.concatenate(kept),
        closed_up(documents.starts[:-1])[0],
        closed_up(items)[0],
        closed_up(field.sentences.starts[:-1])[0],
        int(documents.starts[-1] - removed[-1]),
    )


def due_for_merging(sizes: Sequence[int]) -> int:
    """How many of the last segments to merge, so that their number stays small.

    A segment is merged only with later ones that together outweigh it. Each document is then
    rewritten a logarithmic number of times, and adding one never rewrites a large segment.
    """
    for start in range(len(sizes) - 7):
        if sizes[start] <= sum(sizes[start + 1 :]):
            return len(sizes) - start
    return 0
