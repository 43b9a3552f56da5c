"""A segment of format 1 is indexed again, since its words lack accents and were cut another way.

A field's text comes from the stored documents or, where it was not stored, from its own positions.
Format 1 also held a time with a zone as its clock showed it, and not as an instant.
"""

from dataclasses import replace
from functools import cache, partial
from weakref import WeakKeyDictionary

import numpy as np
import regex

from tui_ir.engine.analysis.languages import language_evidence
from tui_ir.engine.analysis.numbering import Numbering
from tui_ir.engine.analysis.words import fold
from tui_ir.engine.arrays import Array
from tui_ir.engine.index.cache import Cache
from tui_ir.engine.index.document_store import fingerprint
from tui_ir.engine.index.inversion import FieldBatches, invert_text, invert_values
from tui_ir.engine.index.sample import sample_of_documents, sample_of_texts
from tui_ir.engine.index.schema import text_of
from tui_ir.engine.index.segment import Segment, new_segment
from tui_ir.engine.index.storage import FORMAT_VERSION
from tui_ir.engine.values.dates import utc_offset
from tui_ir.i18n import _
from tui_ir.plumbing import progress

_DOCUMENTS_AT_ONCE = 4096
_UPGRADED: WeakKeyDictionary[Segment, Segment] = WeakKeyDictionary()


def upgraded(segment: Segment, cache: Cache) -> Segment:
    """The segment in the present format, under the same name. Its own file is left as it is."""
    if segment.format == FORMAT_VERSION:
        return segment
    if segment not in _UPGRADED:
        key = f"format {FORMAT_VERSION} {segment.name}"
        _UPGRADED[segment] = cache.on_disk(key, partial(_index_again, segment), Segment)
    return _UPGRADED[segment]


class _OldWords:
    """Reads the words of a segment's documents back from their positions."""

    def __init__(self, segment: Segment) -> None:
        self._segment = segment
        self._line = cache(self._words_by_position)

    def _words_by_position(self, name: str) -> Array:
        field = self._segment.text_fields[name]
        line = np.zeros(field.documents.starts[-1], np.uint32)
        words = np.arange(len(field.offsets) - 1, dtype=np.uint32)
        line[field.positions] = np.repeat(words, np.diff(field.offsets))
        return line

    def words(self, name: str, doc: int) -> list[str]:
        start, stop = self._segment.text_fields[name].extent(doc)
        return self._segment.words.take(self._line(name)[start:stop].astype(np.intp))

    def text(self, name: str, doc: int) -> str:
        field, words = self._segment.text_fields[name], self.words(name, doc)
        extent, starts = np.array(field.extent(doc), np.uint32), field.sentences.starts
        for start in starts[slice(*starts.searchsorted(extent))] - extent[0]:
            words[start] = f". {words[start]}"
        return " ".join(words)


def _index_again(segment: Segment) -> Segment:
    old, numbering, every = _OldWords(segment), Numbering(), np.arange(len(segment))
    inverted = {name: FieldBatches(every, []) for name in segment.text_fields}
    measured = {name: (every, values.copy()) for name, values in segment.measured.items()}
    sample = []
    for first in range(0, len(segment), _DOCUMENTS_AT_ONCE):
        progress.report(_("Upgrading the index"), first / len(segment))
        docs = range(first, min(first + _DOCUMENTS_AT_ONCE, len(segment)))
        documents = [segment.stored[doc] for doc in docs]
        is_whole = [fingerprint(segment.stored.line(n)) == segment.fingerprints[n] for n in docs]
        for field in segment.fields:
            name = field.name
            if field.type == "date":
                measured[name][1][docs] -= [utc_offset(own.get(name)) for own in documents]
            if field.exact_name:
                values = [old.words(field.exact_name, doc) for doc in docs]
                inverted[field.exact_name].batches.extend(invert_values(field, values, numbering))
            if field.type != "text":
                continue
            for doc, fields, whole in zip(docs, documents, is_whole, strict=True):
                if not whole and _letters(fields.get(name)) != _letters(old.words(name, doc)):
                    fields[name] = old.text(name, doc)
                    inverted[name] = replace(inverted[name], accents_lost=True)
            texts = [fields.get(name) for fields in documents]
            inverted[name].batches.extend(invert_text(field, texts, numbering))
        sample += sample_of_documents(documents)
    evidence = language_evidence(sample_of_texts(sample))
    ids, fingerprints = segment.ids, segment.fingerprints
    again = new_segment(
        segment.schema, ids, fingerprints, segment.stored, numbering, inverted, measured, evidence
    )
    return replace(again, name=segment.name)


def _letters(value: object) -> str:
    """What a stored value has in common with the words that were indexed, if they came of it."""
    return regex.sub(r"\P{L}+", "", fold(text_of(value)))
