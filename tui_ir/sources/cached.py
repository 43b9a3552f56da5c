"""The index of a source is kept in the cache, and served only while the source is unchanged."""

import os
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import xxhash

from tui_ir import __version__, folders
from tui_ir.engine.index import storage
from tui_ir.engine.index.cache import Cache
from tui_ir.engine.index.storage import Tree

MAX_CACHE_BYTES = 10 << 30


def cached_tree(
    source: Path, files: list[Path], options: object, build: Callable[[], Tree]
) -> tuple[Tree, Cache]:
    """What `build` makes of these files, and the cache for whatever is derived from it."""
    identity = ascii((str(source.resolve()), options))
    folder = folders.cache_folder() / "indexes" / xxhash.xxh3_64_hexdigest(identity.encode())
    stamp, settled = _stamp(source, files)
    path = folder / f"{stamp}.index"
    with suppress(OSError, storage.Damaged):
        tree = storage.load(path)
        os.utime(folder)
        return tree, Cache(folder)

    time.sleep(min(max(settled - time.time(), 0), 2))
    tree = build()
    try:
        shutil.rmtree(folder, ignore_errors=True)
        folder.parent.mkdir(0o700, parents=True, exist_ok=True)
        folder.mkdir(0o700, exist_ok=True)
        storage.save(path, tree)
        _evict(folder)
        return storage.load(path), Cache(folder)
    except OSError:
        # With no room for a cache, the index still serves from memory.
        return tree, Cache()


def _stamp(source: Path, files: list[Path]) -> tuple[str, float]:
    """A name for the files' present state, and the time from which any edit will change it.

    File times advance in ticks. Reading only after the tick of the last change has passed means
    that a later edit cannot leave the same times behind.
    """
    stamp = xxhash.xxh3_64(f"{__version__} {storage.FORMAT_VERSION}".encode())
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


def _evict(kept: Path) -> None:
    """Delete the indexes used longest ago until the rest fit."""
    total = 0
    # Another process may be deleting them too.
    with suppress(OSError):
        for folder in sorted(kept.parent.iterdir(), key=os.path.getmtime, reverse=True):
            total += sum(file.stat().st_size for file in folder.iterdir())
            if total > MAX_CACHE_BYTES and folder != kept:
                shutil.rmtree(folder, ignore_errors=True)
