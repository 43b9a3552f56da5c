"""Documents in, a segment out. Batches are inverted on all cores, then joined.

Prose is inverted as it arrives. A field whose type depends on all its values waits for the end.
"""

import gc
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

import numpy as np

from tui_ir.engine.analysis.bulk import tokenize, whole_values
from tui_ir.engine.analysis.numbering import Numbering
from tui_ir.engine.arrays import Array
from tui_ir.engine.index import inference
from tui_ir.engine.index.columns import Locator, read_column, resolve_decimal_doubts, settle
from tui_ir.engine.index.schema import MEASURED_TYPES, Field, Schema, exact_key, field_key, text_of
from tui_ir.engine.index.segment import Segment
from tui_ir.engine.index.storage import Tree
from tui_ir.engine.index.stored import (
    Compressed,
    Fields,
    PageLinks,
    Shelf,
    compress,
    encode,
    fingerprint,
)
from tui_ir.engine.index.text_field import Inverted, invert
from tui_ir.engine.parallel import in_parallel
from tui_ir.i18n import _
from tui_ir.plumbing import progress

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


@dataclass
class _Batch:
    ids: list[str]
    fingerprints: Array
    columns: dict[str, Inverted | list[Any]]
    """For each field, its text inverted or its values waiting."""


class _Builder:
    def __init__(self, declared: Declarations) -> None:
        self._declared = declared
        self._numbering = Numbering()
        self._names = {
            field_key(field.name): field.name for field in declared.indexed if field_key(field.name)
        }

    def index(
        self, batch: tuple[list[str], list[Fields], list[bytes]]
    ) -> tuple[_Batch, Compressed]:
        ids, documents, lines = batch
        keys = list(dict.fromkeys(chain.from_iterable(documents)))
        # `Título` in the index and `titulo` in a new file are one field.
        names = {key: self._names.get(field_key(key), key) for key in keys}
        is_one_to_one = len(set(names.values())) == len(keys)
        if is_one_to_one and any(key != name for key, name in names.items()):
            documents = [
                {names[key]: value for key, value in fields.items()} for fields in documents
            ]
            keys, lines = list(names.values()), list(map(encode, documents))
        known = {
            key: self._declared.field_named(key)
            for key in keys
            if not key.startswith(STORED_PREFIX)
        }
        columns: dict[str, Inverted | list[Any]] = {}
        for name, stated in known.items():
            values = columns[name] = [document.get(name) for document in documents]
            if stated.type == "text" and not stated.values if stated else _holds_prose(values):
                columns[name] = self._invert_text(values)
        contents = map(_content, documents, lines) if "links" in keys else lines
        fingerprints = np.fromiter(map(fingerprint, contents), np.uint64, len(lines))
        unstored = {name for name, stated in known.items() if stated and not stated.stored}
        if unstored or len(known) < len(keys):
            lines = [encode(_as_stored(document, unstored)) for document in documents]
        return _Batch(ids, fingerprints, columns), compress(lines)

    def _invert_text(self, values: list[Any]) -> Inverted:
        texts = [value if type(value) is str else text_of(value) for value in values]
        return invert(tokenize(texts, self._numbering))

    def _invert_values(self, kind: Field, values: list[Any]) -> Inverted:
        keys = [list(map(exact_key, kind.values_of(value))) for value in values]
        return invert(whole_values(keys, self._numbering))

    def _field(self, name: str, pieces: list[Inverted | list[Any]], place: Locator) -> Field:
        stated = self._declared.field_named(name)
        waiting = [piece for piece in pieces if isinstance(piece, list)]
        if len(waiting) < len(pieces):
            return stated or Field(name)
        values = list(chain.from_iterable(waiting))
        if stated is None:
            return inference.infer(name, values, place)
        if stated.type not in MEASURED_TYPES:
            return stated
        settled, known = settle(stated, values), self._declared.indexed.find(name)
        is_silent = settled.doubt or not (settled.decimal or settled.order)
        return known if is_silent and known and (known.decimal or known.order) else settled

    def join(self, batches: list[_Batch], stored: Tree) -> Tree:
        ids = [document_id for batch in batches for document_id in batch.ids]
        names = dict.fromkeys(name for batch in batches for name in batch.columns)
        columns = {
            name: [batch.columns.pop(name, [None] * len(batch.ids)) for batch in batches]
            for name in names
        }

        def place(document: int) -> str:
            if len(self._declared.lines) == len(ids):
                return _("line {n}", n=self._declared.lines[document])
            return _("document {id}", id=ids[document])

        fields = [self._field(name, pieces, place) for name, pieces in columns.items()]
        fields = resolve_decimal_doubts(fields, self._declared.may_be_decimal_comma)

        inverted: dict[str, list[Inverted]] = {}
        measured: dict[str, Array] = {}
        for kind in fields:
            pieces = columns.pop(kind.name)
            waiting = [piece for piece in pieces if isinstance(piece, list)]
            if kind.exact_name:
                inverted[kind.exact_name] = [self._invert_values(kind, piece) for piece in waiting]
            if kind.type in MEASURED_TYPES:
                measured[kind.name] = read_column(kind, list(chain(*waiting)), place)
            elif kind.type == "text":
                inverted[kind.name] = [
                    self._invert_text(piece) if isinstance(piece, list) else piece
                    for piece in pieces
                ]
            pieces.clear()
        fingerprints = np.concatenate([batch.fingerprints for batch in batches])
        batches.clear()
        return Segment.pack(
            Schema(fields), ids, fingerprints, stored, self._numbering, inverted, measured
        )


def build_segment(documents: Iterable[tuple[str, Fields]], declared: Declarations) -> Tree:
    """Index `(id, fields)` pairs."""
    builder = _Builder(declared)
    with _interpreter_tuned():
        batches, shelf = [], Shelf()
        for batch, compressed in in_parallel(builder.index, _batches(documents)):
            batches.append(batch)
            shelf.add(compressed)
        progress.report(_("Joining posting lists"), 1.0)
        return builder.join(batches, shelf.pack())


def _holds_prose(values: list[Any]) -> bool:
    return any(type(value) is str and len(value) > inference.PROSE_CHARACTERS for value in values)


def _content(document: Fields, line: bytes) -> bytes:
    """What the fingerprint is taken of."""
    if type(document.get("links")) is not PageLinks:
        return line
    return encode({name: value for name, value in document.items() if name != "links"})


def _as_stored(document: Fields, unstored: set[str]) -> Fields:
    kept = {name: value for name, value in document.items() if name not in unstored}
    for name in document:
        if name.startswith(STORED_PREFIX):
            kept[name.removeprefix(STORED_PREFIX)] = kept.pop(name)
    return kept


def _batches(
    documents: Iterable[tuple[str, Fields]],
) -> Iterator[tuple[list[str], list[Fields], list[bytes]]]:
    ids: list[str] = []
    contents: list[Fields] = []
    lines: list[bytes] = []
    size = 0
    for document_id, fields in documents:
        if size > BATCH_BYTES:
            yield ids, contents, lines
            ids, contents, lines, size = [], [], [], 0
        line = encode(fields)
        ids.append(document_id)
        contents.append(fields)
        lines.append(line)
        size += len(line)
    yield ids, contents, lines


@contextmanager
def _interpreter_tuned() -> Iterator[None]:
    """Sets Python up for building, and puts it back afterwards."""
    collects, interval = gc.isenabled(), sys.getswitchinterval()
    # Building makes millions of objects and no cycles, so collecting would only cost time.
    gc.disable()
    # Workers need the lock for a moment between NumPy's calls, and should not wait long for it.
    sys.setswitchinterval(0.0002)
    try:
        yield
    finally:
        sys.setswitchinterval(interval)
        if collects:
            gc.enable()
