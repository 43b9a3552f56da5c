"""The index of a source is kept in the cache, and served only while the source is unchanged."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

import xxhash

from tui_ir.engine.index import Cache, storage
from tui_ir.plumbing import folders

Built = TypeVar("Built")

MAX_CACHE_BYTES = 10 << 30
READING_VERSION = 5
"""Raise this whenever the same files come to give other documents, words or terms."""


def _folder_for(source: Path, options: object) -> Path:
    identity = ascii((READING_VERSION, storage.FORMAT_VERSION, str(source.resolve()), options))
    return folders.cache_folder() / "indexes" / xxhash.xxh3_64_hexdigest(identity.encode())


def cache_for(source: Path, options: object) -> Cache:
    """Where what is derived from a source's index is kept. Only its user can look in."""
    folder = _folder_for(source, options)
    try:
        folder.parent.mkdir(0o700, parents=True, exist_ok=True)
        folder.mkdir(0o700, exist_ok=True)
    except OSError:
        return Cache()
    return Cache(folder, after_writing=partial(_evict, folder.parent))


def cached_build(
    source: Path, files: list[Path], options: object, build: Callable[[], Built], kind: type[Built]
) -> tuple[Built, Cache]:
    """What `build` makes of these files, and the cache for whatever is derived from it."""
    stamp, settled = _stamp(source, files)

    def build_anew() -> Built:
        time.sleep(min(max(settled - time.time(), 0), 2))
        built = build()
        # Every file in the cache's folder was derived from an older state of the source.
        for stale in _folder_for(source, options).glob("*"):
            _delete(stale)
        return built

    cache = cache_for(source, options)
    return cache.on_disk(stamp, build_anew, kind, "index"), cache


def _stamp(source: Path, files: list[Path]) -> tuple[str, float]:
    """A name for the files' present state, and the time from which any edit will change it.

    File times advance in ticks. Reading only after the tick of the last change has passed means
    that a later edit cannot leave the same times behind.
    """
    stamp = xxhash.xxh3_64()
    settled, skip = 0.0, len(source.parts)
    for file in files:
        stamp.update(ascii(file.parts[skip:]).encode())
        with suppress(OSError):
            status = file.stat()
            times = (status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)
            stamp.update(ascii(times).encode())
            changed = max(status.st_mtime, status.st_ctime)
            if changed < time.time() + 1:
                settled = max(settled, changed + (2 if changed % 1 == 0 else 0.02))
    return stamp.hexdigest(), settled


def _evict(root: Path) -> None:
    """Delete the files used longest ago until the rest fit."""
    total = 0
    # Another process may be deleting them too.
    with suppress(OSError):
        found = [(file.stat(), file) for file in root.glob("*/*")]
        for status, file in sorted(found, key=lambda entry: -entry[0].st_atime):
            total += status.st_size
            if total > MAX_CACHE_BYTES and total > status.st_size:
                _delete(file)


def _delete(file: Path) -> None:
    # Windows will not delete a file that is mapped, and that must not spare the others.
    with suppress(OSError):
        file.unlink()
