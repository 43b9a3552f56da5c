"""Documents in, a segment out. Batches are inverted on all cores, then joined."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from tui_ir import progress
from tui_ir.engine.arrays import Array
from tui_ir.engine.index.schema import Field, Schema, text_of
from tui_ir.engine.index.segment import Segment
from tui_ir.engine.index.storage import Tree
from tui_ir.engine.index.stored import Fields, StoredDocuments, compress, encode, fingerprint
from tui_ir.engine.index.text_field import Inverted, invert
from tui_ir.engine.parallel import in_parallel
from tui_ir.i18n import _

BATCH_BYTES = 8 << 20


@dataclass
class _Batch:
    ids: list[str] = field(default_factory=list)
    documents: list[Fields] = field(default_factory=list)
    lines: list[bytes] = field(default_factory=list)


@dataclass(frozen=True)
class _Indexed:
    ids: list[str]
    fingerprints: Array
    compressed: list[tuple[int, bytes]]
    names: list[str]
    inverted: dict[str, Inverted]


def build_segment(
    documents: Iterable[tuple[str, Fields]], field_named: Callable[[str], Field]
) -> Tree:
    """Index `(id, fields)` pairs."""

    def index_batch(batch: _Batch) -> _Indexed:
        names = list(dict.fromkeys(chain.from_iterable(batch.documents)))
        inverted = {
            name: invert([text_of(document.get(name)) for document in batch.documents])
            for name in names
            if field_named(name).type == "text"
        }
        fingerprints = np.fromiter(map(fingerprint, batch.lines), np.uint64)
        return _Indexed(batch.ids, fingerprints, compress(batch.lines), names, inverted)

    done = list(in_parallel(index_batch, _batches(documents)))
    progress.report(_("Joining posting lists"), 1.0)
    schema = Schema(field_named(name) for batch in done for name in batch.names)
    inverted = {
        text.name: [
            batch.inverted.pop(text.name)
            if text.name in batch.inverted
            else invert([""] * len(batch.ids))
            for batch in done
        ]
        for text in schema.text_fields
    }
    ids = [document_id for batch in done for document_id in batch.ids]
    fingerprints = np.concatenate([batch.fingerprints for batch in done])
    stored = StoredDocuments.pack([block for batch in done for block in batch.compressed])
    del done
    return Segment.pack(schema, ids, fingerprints, stored, inverted)


def _batches(documents: Iterable[tuple[str, Fields]]) -> Iterator[_Batch]:
    batch, size = _Batch(), 0
    for document_id, fields in documents:
        if size > BATCH_BYTES:
            yield batch
            batch, size = _Batch(), 0
        line = encode(fields)
        batch.ids.append(document_id)
        batch.documents.append(fields)
        batch.lines.append(line)
        size += len(line)
    yield batch
