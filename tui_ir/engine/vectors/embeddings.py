"""Every document's vector. Each is filed by its model and its text, and so is encoded once."""

import sqlite3
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from itertools import islice

import numpy as np
import xxhash

from tui_ir.engine.arrays import Array
from tui_ir.engine.vectors.encoder import Encoder
from tui_ir.i18n import _
from tui_ir.plumbing import folders, progress

# Progress is told, and can be cancelled, between batches.
_BATCH = 16


class _VectorCache:
    """One model's vectors on disk. Whatever goes wrong with it only costs encoding again."""

    def __init__(self, encoder: Encoder) -> None:
        # Among the indexes, it counts towards the cache's limit.
        path = folders.cache_folder() / "indexes" / "vectors" / f"{encoder.key}.sqlite"
        self._path, self._database = path, sqlite3.connect(":memory:")
        with suppress(OSError, sqlite3.Error):
            path.parent.parent.mkdir(0o700, parents=True, exist_ok=True)
            path.parent.mkdir(0o700, exist_ok=True)
            self._database = sqlite3.connect(path)
        self._run("CREATE TABLE IF NOT EXISTS vectors (text BLOB PRIMARY KEY, vector BLOB)")

    def _run(self, statement: str, *values: bytes) -> list[tuple[bytes]]:
        try:
            with self._database:
                return self._database.execute(statement, values).fetchall()
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                with suppress(OSError):
                    self._path.unlink()
            return []

    def find(self, key: bytes) -> Array | None:
        found = self._run("SELECT vector FROM vectors WHERE text = ?", key)
        return np.frombuffer(found[0][0], "<f4") if found else None

    def add(self, keys: list[bytes], vectors: Iterable[Array]) -> None:
        rows = [(key, v.astype("<f4").tobytes()) for key, v in zip(keys, vectors, strict=True)]
        places = ", ".join(["(?, ?)"] * len(rows))
        self._run(f"REPLACE INTO vectors VALUES {places}", *(cell for row in rows for cell in row))

    def close(self) -> None:
        self._database.close()


def _encoded(encoder: Encoder, texts: list[str], done: float) -> Array:
    """Each text's vector: the mean of its pieces' own, by their numbers of tokens."""
    sums, lengths = np.zeros((len(texts), encoder.dimensions)), np.zeros((len(texts), 1))
    pieces = ((row, *piece) for row, text in enumerate(texts) for piece in encoder.pieces(text))
    while batch := list(islice(pieces, _BATCH)):
        progress.report(_("Encoding the documents"), done)
        vectors = encoder.documents([text for _row, text, _tokens in batch])
        for (row, _text, tokens), vector in zip(batch, vectors, strict=True):
            sums[row] += tokens * vector
            lengths[row] += tokens
    return (sums / lengths).astype(np.float32)


def embed(encoder: Encoder, count: int, text_of: Callable[[int], str]) -> Array:
    """A row for each of `count` texts. An empty one lies at the origin."""
    vectors = np.zeros((count, encoder.dimensions), np.float32)
    missing: dict[tuple[int, bytes], list[int]] = {}
    with closing(_VectorCache(encoder)) as cache:
        for number in range(count):
            if number % 1000 == 999:
                progress.report(_("Reading the documents' vectors"), number / count)
            if text := text_of(number):
                key = xxhash.xxh3_128_digest(text.encode("utf-8", "replace"))
                if (known := cache.find(key)) is None:
                    missing.setdefault((len(text), key), []).append(number)
                else:
                    vectors[number] = known
        # A batch costs as if all its texts were as long as its longest.
        waiting = sorted(missing, reverse=True)
        for start in range(0, len(waiting), _BATCH):
            batch = waiting[start : start + _BATCH]
            texts = [text_of(missing[entry][0]) for entry in batch]
            encoded = _encoded(encoder, texts, start / len(waiting))
            cache.add([key for _length, key in batch], encoded)
            for entry, vector in zip(batch, encoded, strict=True):
                vectors[missing[entry]] = vector
    return vectors
