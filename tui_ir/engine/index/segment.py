"""A segment: some documents, inverted once and never changed."""

from dataclasses import asdict
from secrets import token_hex

import numpy as np
import xxhash

from tui_ir.engine.analysis.numbering import Numbering
from tui_ir.engine.arrays import Array, find
from tui_ir.engine.index.schema import Field, Schema
from tui_ir.engine.index.sorting import dictionary_of
from tui_ir.engine.index.storage import Tree
from tui_ir.engine.index.stored import StoredDocuments
from tui_ir.engine.index.strings import Dictionary, Strings
from tui_ir.engine.index.text_field import Inverted, TextField

_hash_id = xxhash.xxh3_64_intdigest


class Segment:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.name: str = tree["name"]
        """Unique, so that whatever is derived from the segment can be filed under it."""
        self.schema = Schema(Field(**field) for field in tree["schema"])
        self.ids = Strings(tree["ids"])
        self.fingerprints: Array = tree["fingerprints"]
        self.stored = StoredDocuments(tree["stored"])
        self.words = Dictionary(tree["words"])
        """Every word of every text and every keyword, folded but neither stopped nor stemmed."""
        self.text_fields = {name: TextField(field) for name, field in tree["text_fields"]}
        self.measured: dict[str, Array] = dict(tree["measured"])
        """For each number, date or boolean field, every document's value, or NaN."""

    @staticmethod
    def pack(
        schema: Schema,
        ids: list[str],
        fingerprints: Array,
        stored: Tree,
        numbering: Numbering,
        inverted: dict[str, list[Inverted]],
        measured: dict[str, Array],
    ) -> Tree:
        words, places = dictionary_of(numbering.finish())
        text_fields = [(name, TextField.pack(pieces, places)) for name, pieces in inverted.items()]
        hashes = np.fromiter(map(_hash_id, map(str.encode, ids)), np.uint64, len(ids))
        order = hashes.argsort()
        return {
            "name": token_hex(8),
            "schema": [asdict(field) for field in schema],
            "ids": Strings.pack(ids),
            "id_hashes": hashes[order],
            "id_order": order.astype(np.uint32),
            "fingerprints": fingerprints,
            "stored": stored,
            "words": words,
            "text_fields": text_fields,
            "measured": list(measured.items()),
        }

    def __len__(self) -> int:
        return len(self.ids)

    def find(self, document_id: str) -> int | None:
        hashes = self.tree["id_hashes"]
        wanted = np.uint64(_hash_id(document_id.encode("utf-8", "replace")))
        for place in range(hashes.searchsorted(wanted), hashes.searchsorted(wanted, "right")):
            number = int(self.tree["id_order"][place])
            if self.ids[number] == document_id:
                return number
        return None

    def find_all(self, other: "Segment") -> Array:
        """Our documents that have the same id as one of `other`'s."""
        places, found = find(self.tree["id_hashes"], other.tree["id_hashes"])
        ids = other.ids.take(other.tree["id_order"][found].astype(np.intp))
        numbers = self.tree["id_order"][places[found]]
        if self.ids.take(numbers.astype(np.intp)) != ids:
            # Two different ids share a hash.
            numbers = np.array([n for n in map(self.find, ids) if n is not None], np.uint32)
        return np.sort(numbers)
