"""The index of a source is kept in the cache, and only the files that change are read again."""

import time
from collections.abc import Callable, Container
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import xxhash

from tui_ir.collection.indexed import FilesRead, IndexedFiles
from tui_ir.engine.arrays import Array
from tui_ir.engine.index import Cache, Index, Segment, load_and_touch, storage
from tui_ir.errors import SourceError
from tui_ir.plumbing import folders
from tui_ir.reading.formats.files import PAGE_SUFFIXES

Read = Callable[[Container[str] | None, dict[str, str]], FilesRead]
"""Reads the files of these names or, given None, all; the pages' titles given are known."""

_LISTING = "files"
MAX_CACHE_BYTES = 10 << 30
READING_VERSION = 7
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


def cached_index(
    source: Path, paths: dict[str, Path], options: object, read: Read
) -> tuple[Index, IndexedFiles, bool]:
    """The index of these named files, what is known of them, and whether any had to be read."""
    cache, names = cache_for(source, options), list(paths)
    stamps, settled = _stamps(paths)
    kept = _load(cache.folder) if cache.folder else None
    if kept and kept[0].names == names and np.array_equal(kept[0].stamps, stamps):
        return kept[0].index(kept[1], cache), kept[0], False
    time.sleep(min(max(settled - time.time(), 0), 2))
    if not (kept := kept and _updated(*kept, names, stamps, read)):
        reading = read(None, {})
        kept = IndexedFiles.of(names, stamps, reading), [reading.segment]
    files, segments = kept
    if cache.folder:
        # A full disk only costs reading the files again next time.
        with suppress(OSError, storage.Damaged):
            segments = _save(cache.folder, files, segments)
    return files.index(segments, cache), files, True


def _updated(
    files: IndexedFiles, segments: list[Segment], names: list[str], stamps: Array, read: Read
) -> tuple[IndexedFiles, list[Segment]] | None:
    changed = files.changed(names, stamps)
    # A page that comes or goes changes where the links of the others lead.
    moved = {name.lower().removesuffix(".gz") for name in set(names) ^ set(files.names)}
    if not 0 < 2 * len(changed) < len(names) or any(n.endswith(PAGE_SUFFIXES) for n in moved):
        return None
    if files.counts.any():
        titles = {name: title for name, title in files.titles.items() if name not in changed}
        # Reading the whole source will report the fault, in its proper context.
        with suppress(SourceError):
            return files.updated(segments, names, stamps, read(changed, titles))
    return None


def _load(folder: Path) -> tuple[IndexedFiles, list[Segment]] | None:
    with suppress(OSError, storage.Damaged):
        files = load_and_touch(folder / _LISTING, IndexedFiles)
        return files, [load_and_touch(folder / f"{n}.index", Segment) for n in files.segment_names]
    return None


def _save(folder: Path, files: IndexedFiles, segments: list[Segment]) -> list[Segment]:
    """Write what is new, and give the segments back as they are mapped from their files."""
    paths = [folder / f"{segment.name}.index" for segment in segments]
    # What was derived from a segment that stays is still good, and saves counting its terms.
    is_any_kept = any(path.exists() for path in paths)
    for stale in set(folder.glob("*.index" if is_any_kept else "*")) - set(paths):
        _delete(stale)
    for path, segment in zip(paths, segments, strict=True):
        if not path.exists():
            storage.save(path, segment)
    storage.save(folder / _LISTING, files)
    mapped = [load_and_touch(path, Segment) for path in paths]
    _evict(folder.parent)
    return mapped


def _stamps(paths: dict[str, Path]) -> tuple[Array, float]:
    """A number for each file's present state, and the time from which any edit will change it.

    File times advance in ticks. Reading only after the tick of the last change has passed means
    that a later edit cannot leave the same times behind.
    """
    stamps, settled, soon = np.zeros(len(paths), np.uint64), 0.0, time.time() + 1
    for place, file in enumerate(paths.values()):
        try:
            status = file.stat()
        except OSError:
            continue
        times = (status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)
        stamps[place] = xxhash.xxh3_64_intdigest(b"%d %d %d %d" % times)
        if (changed := max(status.st_mtime, status.st_ctime)) < soon:
            settled = max(settled, changed + (2 if changed % 1 == 0 else 0.02))
    return stamps, settled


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
