"""TREC runs: `topic Q0 document rank score tag`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.reading.formats import columns, files
from tui_ir.reading.formats.columns import escape_id
from tui_ir.reading.formats.qrels import COLUMN_NAMES, twice
from tui_ir.reading.formats.record import conventional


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
    stretches_of: dict[str, list[_Stretch]] = {}
    for stretch in _regular_stretches(path) or _any_stretches(path):
        stretches_of.setdefault(stretch.topic, []).append(stretch)
    if not stretches_of:
        raise SourceError.at(path, None, _("it holds no results"))

    results = {}
    for topic in list(stretches_of):
        # Letting go of the arrays now, while their ids are in the processor's cache, is quicker.
        stretches = stretches_of.pop(topic)
        ids = np.concatenate([stretch.documents for stretch in stretches]).tolist()
        with np.errstate(over="ignore"):
            own = np.concatenate([stretch.scores for stretch in stretches]).astype(np.float32)
        if len(set(ids)) < len(ids):
            repeated = Counter(ids).most_common(1)[0][0]
            lines = [n for n, row in columns.rows(path) if row[0] == topic and repeated in row[1:3]]
            raise SourceError.at(path, lines[-1] if lines else None, twice(repeated, topic))
        if not (own[:-1] > own[1:]).all():
            ids = [id for _score, id in sorted(zip(own.tolist(), ids, strict=True), reverse=True)]
        results[topic] = ids
    return results


_TREC_ORDER = (0, 2, 4)
_ROW = np.dtype([("topic", object), ("document", object), ("rank", int), ("score", float)])


class _Stretch(NamedTuple):
    """Consecutive rows of one topic."""

    topic: str
    documents: NDArray[np.object_]
    scores: NDArray[np.float64]


def _stretches(rows: NDArray[np.void]) -> list[_Stretch]:
    topics, documents, scores = rows["topic"], rows["document"].copy(), rows["score"].copy()
    starts = (topics[1:] != topics[:-1]).nonzero()[0] + 1
    return [
        _Stretch(topics[start], documents[start:stop], scores[start:stop])
        for start, stop in pairwise([0, *starts.tolist(), len(rows)])
    ]


def _regular_stretches(path: Path) -> list[_Stretch] | None:
    """Of a run as programs write it, which NumPy can read; None for any other."""
    if columns.delimiter_of(head := files.head(path)) and " " in head:
        return None
    stretches = []
    for block in filter(str.strip, files.text_blocks(path)):
        try:
            rows = np.loadtxt(block.split("\n"), _ROW, comments=None, usecols=(0, 2, 3, 4), ndmin=1)
        except ValueError:
            return None
        stretches += _stretches(rows)
        if np.isnan(rows["score"]).any():
            return None
    return None if any(stretch.topic.startswith("#") for stretch in stretches) else stretches


def _any_stretches(path: Path) -> list[_Stretch]:
    rows = []
    order = _TREC_ORDER
    for count, (line, cells) in enumerate(columns.rows(path)):
        score = _score(cells[order[2]]) if len(cells) > max(order) else None
        # A space in an id shifts the columns, and would make the rank pass for the score.
        is_shifted = order == _TREC_ORDER and len(cells) > 6 and columns.number(cells[3]) is None
        if score is not None and cells[order[0]] and cells[order[1]] and not is_shifted:
            rows.append((cells[order[0]], cells[order[1]], 0, score))
        elif not rows and count < 5 and sum(columns.number(c) is not None for c in cells) < 2:
            # A title or a header. The second says which columns are which.
            topic, document, value = (conventional(cells, names) for names in COLUMN_NAMES)
            value = conventional(cells, ("score", "sim", "similarity", "puntuacion")) or value
            if topic and document and value:
                order = cells.index(topic), cells.index(document), cells.index(value)
            elif cells[1:2] in (["Q0"], ["0"]):
                raise _malformed(path, line, cells)
        else:
            raise _malformed(path, line, cells)
    return _stretches(np.array(rows, _ROW)) if rows else []


def _score(text: str) -> float | None:
    return float(text) if text.lower().lstrip("+-") == "inf" else columns.number(text)


def _malformed(path: Path, line: int, cells: list[str]) -> SourceError:
    cause = _("expected “topic Q0 document rank score tag”, not “{row}”", row=" ".join(cells)[:60])
    return SourceError.at(path, line, cause)
