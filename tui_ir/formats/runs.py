"""TREC runs: `topic Q0 document rank score tag`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tui_ir.errors import SourceError
from tui_ir.formats import columns, files
from tui_ir.formats.columns import escape_id
from tui_ir.formats.qrels import COLUMN_NAMES, twice
from tui_ir.formats.record import conventional
from tui_ir.i18n import _


def strictly_falling(scores: ArrayLike) -> list[float]:
    """The scores in single precision, each lowered just enough to fall below the one before.

    trec_eval reads scores as float32 and breaks ties by id, which would undo our order.
    """
    bits = np.asarray(scores, np.float32).view(np.int32).astype(np.int64)
    # Counted in representable numbers from zero, "just below" is "minus one".
    places = np.where(bits < 0, -(bits & 0x7FFFFFFF), bits)
    # Some programs flush the tiniest numbers to zero, so ties at zero go on from a normal one.
    places = np.where(places == 0, -(1 << 28), places)
    steps = np.arange(len(places))
    places = np.minimum.accumulate(places + steps) - steps
    falling = np.abs(places).astype(np.int32).view(np.float32) * np.sign(places)
    return falling.tolist()


def run_lines(topic: str, ids: Sequence[str], scores: ArrayLike, tag: str) -> Iterator[str]:
    topic, tag = escape_id(topic), escape_id(tag)
    for rank, (document, score) in enumerate(zip(ids, strictly_falling(scores), strict=True), 1):
        yield f"{topic} Q0 {escape_id(document)} {rank} {score:.9g} {tag}"


@dataclass(frozen=True, eq=False)
class Run:
    name: str
    results: dict[str, list[str]] = field(repr=False)
    """Each topic's documents, best first."""

    def __str__(self) -> str:
        return self.name


def read_run(path: Path) -> dict[str, list[str]]:
    """Ordered as trec_eval orders it: by score in single precision, then by id, both falling."""
    topics, documents, scores = _regular_columns(path) or _columns(path)
    if not topics:
        raise SourceError.at(path, None, _("it holds no results"))
    with np.errstate(over="ignore"):
        single = scores.astype(np.float32)
    rows_of: dict[str, list[range]] = {}
    start = 0
    for topic, rows in groupby(topics):
        stop = start + len(list(rows))
        rows_of.setdefault(topic, []).append(range(start, stop))
        start = stop

    results = {}
    for topic, stretches in rows_of.items():
        ids = list(chain.from_iterable(documents[rows.start : rows.stop] for rows in stretches))
        own = np.concatenate([single[rows.start : rows.stop] for rows in stretches])
        if len(set(ids)) < len(ids):
            repeated = Counter(ids).most_common(1)[0][0]
            lines = [n for n, row in columns.rows(path) if row[0] == topic and repeated in row[1:3]]
            raise SourceError.at(path, lines[-1] if lines else None, twice(repeated, topic))
        if not (own[:-1] > own[1:]).all():
            ids = [id for _score, id in sorted(zip(own.tolist(), ids, strict=True), reverse=True)]
        results[topic] = ids
    return results


_TREC_ORDER = (0, 2, 4)
_Columns = tuple[list[str], list[str], NDArray[np.float64]]


def _regular_columns(path: Path) -> _Columns | None:
    """The columns of a run as programs write it, split a block at a time; None for any other."""
    if columns.delimiter_of(head := files.head(path)) and " " in head:
        return None
    topics: list[str] = []
    documents: list[str] = []
    scores = [np.empty(0)]
    for block in files.text_blocks(path):
        # With a word in place of each line's end, one comparison checks every line's width.
        block = block.strip() + "\n"
        words = block.replace("\n", " \0 ").split()
        width = words.index("\0") + 1
        ends = words[width - 1 :: width]
        if width < 7 or not ends.count("\0") == len(ends) == block.count("\n"):
            return None
        if columns.number(words[3]) is None:
            return None
        if "#" in block and re.search(r"^ *#", block, re.M):
            return None
        try:
            scores.append(np.array(words[4::width], np.float64))
        except ValueError:
            return None
        topics += words[0::width]
        documents += words[2::width]
    values = np.concatenate(scores)
    return None if np.isnan(values).any() else (topics, documents, values)


def _columns(path: Path) -> _Columns:
    topics, documents, scores = [], [], []
    order = _TREC_ORDER
    for count, (line, cells) in enumerate(columns.rows(path)):
        score = _score(cells[order[2]]) if len(cells) > max(order) else None
        # A space in an id shifts the columns, and would make the rank pass for the score.
        is_shifted = order == _TREC_ORDER and len(cells) > 6 and columns.number(cells[3]) is None
        if score is not None and cells[order[0]] and cells[order[1]] and not is_shifted:
            topics.append(cells[order[0]])
            documents.append(cells[order[1]])
            scores.append(score)
        elif not topics and count < 5 and sum(columns.number(c) is not None for c in cells) < 2:
            # A title or a header. The second says which columns are which.
            topic, document, value = (conventional(cells, names) for names in COLUMN_NAMES)
            value = conventional(cells, ("score", "sim", "similarity", "puntuacion")) or value
            if topic and document and value:
                order = cells.index(topic), cells.index(document), cells.index(value)
            elif cells[1:2] in (["Q0"], ["0"]):
                raise _malformed(path, line, cells)
        else:
            raise _malformed(path, line, cells)
    return topics, documents, np.array(scores, np.float64)


def _score(text: str) -> float | None:
    return float(text) if text.lower().lstrip("+-") == "inf" else columns.number(text)


def _malformed(path: Path, line: int, cells: list[str]) -> SourceError:
    cause = _("expected “topic Q0 document rank score tag”, not “{row}”", row=" ".join(cells)[:60])
    return SourceError.at(path, line, cause)
