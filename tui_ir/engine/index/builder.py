"""Documents in, a segment out. Batches are inverted by worker processes, then joined.

A build gives each word its positions: `indexer.py` takes a batch, `analysis/bulk.py` cuts its text
into words, and `inversion.py` sorts and joins them. Terms and their posting lists are derived from
that at the first search, by `lexicon.py` and `derivation.py`.

Prose is inverted as it arrives, and waits on disk. A field whose type depends on all its values
waits in memory for the end.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from tui_ir.engine.analysis.languages import language_evidence
from tui_ir.engine.arrays import Array
from tui_ir.engine.index import inference
from tui_ir.engine.index.columns import Locator, read_column, resolve_decimal_doubts, settle
from tui_ir.engine.index.document_store import (
    Blocks,
    DocumentStoreWriter,
    Fields,
    PageLinks,
    PlainOrigin,
    encode,
    fingerprint,
)
from tui_ir.engine.index.indexer import IndexedBatch, Indexer, RawBatch
from tui_ir.engine.index.inversion import (
    FieldBatches,
    SpooledBatches,
    invert_text,
    invert_values,
    stretches_of,
)
from tui_ir.engine.index.origin import HEADINGS, Origin
from tui_ir.engine.index.sample import sample_of_documents, sample_of_texts
from tui_ir.engine.index.schema import MEASURED_TYPES, Field, Schema, field_key
from tui_ir.engine.index.segment import Segment, new_segment
from tui_ir.engine.index.spool import Spool
from tui_ir.engine.index.term_dictionary import Strings
from tui_ir.i18n import _
from tui_ir.plumbing import progress
from tui_ir.plumbing.parallel import WORKERS
from tui_ir.plumbing.workers import in_processes

Document = tuple[str, Fields, PlainOrigin]
"""An id, its fields and where they stand."""

BATCH_BYTES = 2 << 20
STORED_PREFIX = "_stored_"
"""`_stored_title` in a document is kept and shown in place of its `title`, which is indexed."""


@dataclass
class Declarations:
    """What is known of the fields beforehand. Readers may add to it as they go."""

    schema: Schema = field(default_factory=Schema)
    defaults: dict[str, str] = field(default_factory=dict)
    """Types by name, for fields that the schema does not cover."""
    may_be_decimal_comma: bool = False
    indexed: Schema = field(default_factory=Schema)
    """The fields of the index that the documents are joining."""
    lines: list[int] = field(default_factory=list)
    """Where each document stands, if they are the rows of one table."""

    def field_named(self, name: str) -> Field | None:
        if stated := self.schema.covering(name):
            return replace(stated, name=name)
        if (known := self.indexed.find(name)) and not known.undecided:
            # Another file may spell its numbers and dates another way.
            return replace(known, decimal="", order="", mixed=False)
        return Field(name, self.defaults[name]) if name in self.defaults else None


class _DocumentBatch(NamedTuple):
    """Some consecutive documents, as they were read and as they are stored."""

    first_doc: int
    ids: list[str]
    documents: list[Fields]
    lines: list[bytes]
    origins: list[PlainOrigin]


class _FieldBatch(NamedTuple):
    """One field in the documents of a batch that have it: its values, or None if it is prose."""

    docs: Array
    waiting: list[Any] | None


def build_segment(documents: Iterable[Document], declared: Declarations) -> Segment:
    builder = _Builder(declared)
    batches = map(builder.add_documents, _batches(documents))
    # Reading the documents keeps one core busy.
    with closing(in_processes(builder.indexer, batches, WORKERS - 1)) as results:
        for indexed in results:
            builder.add_indexed(indexed)
    progress.report(_("Joining positions"), 0.0)
    return builder.finish()


class _Builder:
    """A segment in the making."""

    def __init__(self, declared: Declarations) -> None:
        self._declared = declared
        self.indexer = Indexer()
        self._numbering = self.indexer.numbering
        self._names = {
            field_key(field.name): field.name for field in declared.indexed if field_key(field.name)
        }
        self._ids = bytearray()
        self._fingerprints = Spool(np.uint64)
        self._fields: dict[str, list[_FieldBatch]] = defaultdict(list)
        self._inverted: dict[str, SpooledBatches] = defaultdict(SpooledBatches)
        self._store = DocumentStoreWriter()
        self._sample: list[str] = []

    def add_documents(self, batch: _DocumentBatch) -> RawBatch:
        """Keep a batch's ids and waiting values, and give the rest for an indexer."""
        first_doc, ids, documents, lines, origins = batch
        has_files = Origin in set(map(type, origins))
        headed = list(map(_with_headings, documents, origins)) if has_files else documents
        keys = list(dict.fromkeys(chain.from_iterable(headed)))
        # `Título` in the index and `titulo` in a new file are one field.
        names = {key: self._names.get(field_key(key), key) for key in keys}
        is_one_to_one = len(set(names.values())) == len(keys)
        if is_one_to_one and any(key != name for key, name in names.items()):
            documents, headed = (
                [{names[key]: value for key, value in fields.items()} for fields in own]
                for own in (documents, headed)
            )
            keys, lines = list(names.values()), list(map(encode, documents))

        prose = {}
        unstored = set()
        for name, docs, values in _columns(headed, keys):
            if name.startswith(STORED_PREFIX):
                unstored.add(name)
                continue
            stated = self._declared.field_named(name)
            if stated.type == "text" and not stated.values if stated else _holds_prose(values):
                prose[name] = stretches_of(Field(name), values)
            waiting = None if name in prose else values
            self._fields[name].append(_FieldBatch(docs + first_doc, waiting))
            if stated and not stated.stored:
                unstored.add(name)

        contents = map(_fingerprinted, documents, lines, origins) if has_files else lines
        self._fingerprints.append(np.fromiter(map(fingerprint, contents), np.uint64, len(lines)))
        if unstored:
            lines = [encode(_as_stored(document, unstored)) for document in documents]
        self._ids += "\0".join([*ids, ""]).encode()
        self._sample += sample_of_documents(documents)
        return RawBatch(Blocks.of(lines, origins), prose)

    def add_indexed(self, indexed: IndexedBatch) -> None:
        self._store.add(indexed.compressed)
        for name, batches in self.indexer.in_own_numbers(indexed).items():
            self._inverted[name].add(batches)

    def finish(self) -> Segment:
        fields = [self._typed(name, batches) for name, batches in self._fields.items()]
        fields = resolve_decimal_doubts(fields, self._declared.may_be_decimal_comma)
        inverted: dict[str, FieldBatches] = {}
        measured: dict[str, tuple[Array, Array]] = {}
        for kind in fields:
            batches = self._fields.pop(kind.name)
            docs = _docs_of(batches)
            if kind.exact_name:
                whole = [invert_values(kind, own.waiting or [], self._numbering) for own in batches]
                inverted[kind.exact_name] = FieldBatches(docs, list(chain(*whole)))
            if kind.type in MEASURED_TYPES:
                column = read_column(kind, _waiting(batches), partial(self._locate, docs))
                measured[kind.name] = docs, column
            elif kind.type == "text":
                spooled = self._inverted.pop(kind.name, SpooledBatches()).finish()
                words = [
                    next(spooled)
                    if own.waiting is None
                    else invert_text(kind, own.waiting, self._numbering)
                    for own in batches
                ]
                inverted[kind.name] = FieldBatches(docs, list(chain(*words)))
            batches.clear()
        return new_segment(
            Schema(fields),
            self._id_strings,
            self._fingerprints.finish(),
            self._store.finish(),
            self._numbering,
            inverted,
            measured,
            language_evidence(sample_of_texts(self._sample)),
        )

    @cached_property
    def _id_strings(self) -> Strings:
        return Strings.from_bytes(self._ids)

    def _locate(self, docs: Array, place: int) -> str:
        """Where the user will find one of these documents."""
        if len(self._declared.lines) == len(self._id_strings):
            return _("line {n}", n=self._declared.lines[docs[place]])
        return _("document {id}", id=self._id_strings[int(docs[place])])

    def _typed(self, name: str, batches: list[_FieldBatch]) -> Field:
        stated = self._declared.field_named(name)
        if name in self._inverted:
            return stated or Field(name)
        if stated is None:
            locate: Locator = partial(self._locate, _docs_of(batches))
            return inference.infer(name, _waiting(batches), locate)
        if stated.type not in MEASURED_TYPES:
            return stated
        settled, known = settle(stated, _waiting(batches)), self._declared.indexed.find(name)
        is_silent = settled.doubt or not (settled.decimal or settled.order)
        return known if is_silent and known and (known.decimal or known.order) else settled


def _batches(documents: Iterable[Document]) -> Iterator[_DocumentBatch]:
    batch, size = _DocumentBatch(0, [], [], [], []), 0
    _first, ids, contents, lines, origins = batch
    for document_id, fields, origin in documents:
        if size > BATCH_BYTES:
            yield batch
            batch, size = _DocumentBatch(batch.first_doc + len(ids), [], [], [], []), 0
            _first, ids, contents, lines, origins = batch
        line = encode(fields)
        ids.append(document_id)
        contents.append(fields)
        lines.append(line)
        origins.append(origin)
        size += len(line)
    yield batch


def _with_headings(document: Fields, origin: object) -> Fields:
    items = origin.headings(document.get("text", "")) if isinstance(origin, Origin) else []
    return document | {HEADINGS: [item for item, _region in items]} if items else document


def _columns(documents: list[Fields], keys: list[str]) -> Iterator[tuple[str, Array, list[Any]]]:
    """Each key, the documents that have it, and their values."""
    if sum(map(len, documents)) == len(documents) * len(keys):
        every = np.arange(len(documents), dtype=np.uint32)
        for key in keys:
            yield key, every, [fields[key] for fields in documents]
        return
    holders = defaultdict(list)
    for doc, fields in enumerate(documents):
        for key in fields:
            holders[key].append(doc)
    for key, docs in holders.items():
        yield key, np.array(docs, np.uint32), [documents[doc][key] for doc in docs]


def _docs_of(batches: list[_FieldBatch]) -> Array:
    return np.concatenate([batch.docs for batch in batches])


def _waiting(batches: list[_FieldBatch]) -> list[Any]:
    return list(chain.from_iterable(batch.waiting or () for batch in batches))


def _holds_prose(values: list[Any]) -> bool:
    return any(type(value) is str and len(value) > inference.PROSE_CHARACTERS for value in values)


def _fingerprinted(document: Fields, line: bytes, origin: object) -> bytes:
    """What a fingerprint is taken of: what the file says, and not what its name or others add."""
    if not isinstance(origin, Origin):
        return line
    own = {name: value for name, value in document.items() if type(value) is not PageLinks}
    if origin.written_title is not None:
        own["title"] = origin.written_title
        if not origin.written_title:
            del own["title"]
    return line if own == document else encode(own)


def _as_stored(document: Fields, unstored: set[str]) -> Fields:
    kept = {name: value for name, value in document.items() if name not in unstored}
    for name in document:
        if name.startswith(STORED_PREFIX):
            kept[name.removeprefix(STORED_PREFIX)] = document[name]
    return kept
