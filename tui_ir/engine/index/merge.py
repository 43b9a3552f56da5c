"""Several segments become one, without their deleted documents. No text is tokenised again."""

from collections.abc import Sequence

import numpy as np

from tui_ir.engine.analysis.bulk import whole_values
from tui_ir.engine.analysis.numbering import Numbering
from tui_ir.engine.arrays import Array, blocks, offsets_of
from tui_ir.engine.index.index import Index, Part
from tui_ir.engine.index.inverted_index import BLOCK
from tui_ir.engine.index.schema import MEASURED_TYPES
from tui_ir.engine.index.segment import Segment
from tui_ir.engine.index.storage import Tree
from tui_ir.engine.index.stored import Shelf, compress, encode, fingerprint
from tui_ir.engine.index.text_field import Inverted, invert
from tui_ir.i18n import _
from tui_ir.plumbing import progress

_DOCUMENTS_AT_ONCE = 4096


def merge(index: Index) -> Tree:
    """The live documents of `index` as one segment, with just the fields of its schema."""
    numbering, schema = Numbering(), index.schema
    names = [field.name for field in schema.text_fields]
    names += [field.exact_name for field in schema if field.exact_name]
    inverted = {name: [_live_part(part, name, numbering) for part in index.parts] for name in names}
    measured = {f.name: index.measured(f.name) for f in schema if f.type in MEASURED_TYPES}
    fingerprints = index.fingerprints.copy()
    shelf = Shelf()
    for part in index.parts:
        _shelve(index, part, shelf, fingerprints)
    stored = shelf.pack()
    return Segment.pack(schema, index.ids, fingerprints, stored, numbering, inverted, measured)


def _shelve(index: Index, part: Part, shelf: Shelf, fingerprints: Array) -> None:
    """Compress a part's documents again. Those that lose a field get new `fingerprints`."""
    loses_a_field = any(not index.schema.find(field.name) for field in part.segment.schema)
    for start in range(part.first, part.first + len(part), _DOCUMENTS_AT_ONCE):
        progress.report(_("Merging segments"), start / index.size)
        numbers = range(start, min(start + _DOCUMENTS_AT_ONCE, part.first + len(part)))
        if loses_a_field:
            lines = [encode(index.fields_of(number)) for number in numbers]
            fingerprints[start : numbers.stop] = list(map(fingerprint, lines))
        else:
            lines = [part.segment.stored.line(part.local(number)) for number in numbers]
        shelf.add(compress(lines))


def _live_part(part: Part, name: str, numbering: Numbering) -> Inverted:
    """One field of a segment, with the line of positions closed up over its deleted documents."""
    field = part.segment.text_fields.get(name)
    if field is None:
        return invert(whole_values([[]] * len(part), numbering))
    documents = field.documents
    removed = offsets_of(np.diff(documents.starts) * ~part.is_live).astype(np.uint32)

    def closed_up(positions: Array) -> tuple[Array, Array]:
        units = documents.unit_of(positions)
        live = part.is_live.take(units)
        return (positions - removed.take(units))[live], live

    kept: list[Array] = [field.positions[:0]]
    counts = np.zeros(len(part.segment.words), np.int64)
    for start, stop in blocks(field.offsets, BLOCK):
        offsets = field.offsets[start : stop + 1]
        positions, live = closed_up(field.positions[offsets[0] : offsets[-1]])
        kept.append(positions)
        counts[start:stop] = np.diff(offsets_of(live)[offsets - offsets[0]])
    words = counts.nonzero()[0]
    return Inverted(
        numbering.number(part.segment.words.take(words)),
        counts[words],
        np.concatenate(kept),
        closed_up(documents.starts[:-1])[0],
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
