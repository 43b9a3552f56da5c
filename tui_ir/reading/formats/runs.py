"""Runs: TREC's `topic Q0 document rank score tag`, and the shapes that others give them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.reading.formats import columns, files
from tui_ir.reading.formats.columns import Cells, Header, escape_id
from tui_ir.reading.formats.frames import InMemory, Input
from tui_ir.reading.formats.qrels import twice

_SCORE_COLUMNS = ("score", "docscore", "sim", "similarity", "puntuacion", "relevance")
_RANK_COLUMNS = ("rank", "docposition", "position", "puesto", "posicion")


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
    """The rankings that some system gave for a set of topics."""

    name: str
    results: dict[str, list[str]] = field(repr=False)
    """Each topic's documents, best first."""
    scores: dict[str, NDArray[np.float32]] = field(default_factory=dict, repr=False)
    """The scores of those documents, in the same order."""

    def __str__(self) -> str:
        return self.name


def load_run(path: Input, name: str, as_written: bool = False) -> Run:
    """Ordered as trec_eval orders it: by score in single precision, then by id, both falling."""
    stretches_of: dict[str, list[_Stretch]] = {}
    for stretch in _regular_stretches(path) or _any_stretches(path):
        stretches_of.setdefault(stretch.topic, []).append(stretch)
    if not stretches_of:
        raise SourceError.at(path, None, _("it holds no results"))

    results, scores = {}, {}
    for topic in list(stretches_of):
        # Freeing a topic's arrays while its ids are still in the processor's cache is quicker.
        stretches = stretches_of.pop(topic)
        ids = np.concatenate([stretch.documents for stretch in stretches]).tolist()
        with np.errstate(over="ignore"):
            own = np.concatenate([stretch.scores for stretch in stretches]).astype(np.float32)
        if len(set(ids)) < len(ids):
            repeated = Counter(ids).most_common(1)[0][0]
            rows = columns.table(path)[1]
            lines = [line for line, cells in rows if topic in cells and repeated in cells]
            raise SourceError.at(path, lines[-1] if lines else None, twice(repeated, topic))
        if not (as_written or (own[:-1] > own[1:]).all()):
            ids = [id for _score, id in sorted(zip(own.tolist(), ids, strict=True), reverse=True)]
            own = np.sort(own)[::-1]
        results[topic], scores[topic] = ids, own
    if columns.have_points(chain.from_iterable(results.values())):
        results = {topic: [id[:-2] for id in ids] for topic, ids in results.items()}
    return Run(name, columns.without_points(results), columns.without_points(scores))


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


def _regular_stretches(path: Input) -> list[_Stretch] | None:
    """A plain TREC run, read quickly by NumPy; None for a run of any other shape."""
    if isinstance(path, InMemory):
        return None
    head = files.head(path)
    if files.is_binary(head) or (columns.delimiter_of(head) and " " in head):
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


def _any_stretches(path: Input) -> list[_Stretch]:
    header, rows = columns.table(path)
    if header:
        scored = _named_columns(header, rows, path)
    elif (first := next(rows, None)) is None:
        return []
    else:
        read = _msmarco_columns if len(first[1]) == 3 else _trec_columns
        scored = read(chain([first], rows), path)
    table = [(topic, document, 0, score) for topic, document, score in scored]
    return _stretches(np.array(table, _ROW)) if table else []


_Scored = Iterator[tuple[str, str, float]]
"""The topic, document and score of each row. A rank becomes a score by its sign."""


def _trec_columns(rows: Iterable[Cells], path: Input) -> _Scored:
    for line, cells in rows:
        score = _score(cells[4]) if len(cells) > 4 else None
        # A space in an id shifts the columns, and would make the rank pass for the score.
        is_shifted = len(cells) > 6 and columns.number(cells[3]) is None
        if score is None or is_shifted or not (cells[0] and cells[2]):
            raise _malformed(path, line, cells)
        yield cells[0], cells[2], score


def _msmarco_columns(rows: Iterable[Cells], path: Input) -> _Scored:
    """`topic document rank`. Ranks rise, which tells them from scores and from grades."""
    last: dict[str, int] = {}
    for line, cells in rows:
        if len(cells) != 3 or cells[1] == "Q0" or not all(cells):
            raise _malformed(path, line, cells)
        topic, document, text = cells
        rank = columns.number(text)
        if rank is None or rank % 1 or rank <= last.get(topic, -1):
            cause = _(
                "three columns are read as topic, document and a rising rank; "
                "for others, add a header such as: topic document score"
            )
            raise SourceError.at(path, line, cause)
        last[topic] = int(rank)
        yield topic, document, -rank


def _named_columns(header: Header, rows: Iterable[Cells], path: Input) -> _Scored:
    column, sign = header.column(_SCORE_COLUMNS), 1
    if column is None:
        column, sign = header.column(_RANK_COLUMNS), -1
    if column is None:
        raise SourceError.at(path, None, _("no column is called “score” or “rank”"))
    for line, cells in rows:
        topic, document, score = cells[header.topic], cells[header.document], _score(cells[column])
        if not (topic and document):
            raise SourceError.at(path, line, _("this row lacks its topic or its document"))
        if score is None:
            raise SourceError.at(path, line, _("“{text}” is no score or rank", text=cells[column]))
        yield topic, document, sign * score


def _score(text: str) -> float | None:
    return float(text) if text.lower().lstrip("+-") == "inf" else columns.number(text)


def _malformed(path: Input, line: int | None, cells: list[str]) -> SourceError:
    cause = _("expected “topic Q0 document rank score tag”, not “{row}”", row=" ".join(cells)[:60])
    return SourceError.at(path, line, cause)
