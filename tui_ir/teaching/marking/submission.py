"""A student's output in the collection's terms: what kind it is, and how finely it is rounded."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from tui_ir.engine.arrays import Array
from tui_ir.engine.index import Index
from tui_ir.errors import SourceError
from tui_ir.evaluation.document_ids import own_ids
from tui_ir.i18n import _
from tui_ir.plumbing.wording import first_few
from tui_ir.reading.formats.columns import number
from tui_ir.reading.formats.pipes import rereadable
from tui_ir.reading.program_output import NO_TOPIC, Lists, read_output, unknown_shape

OutputKind = Literal["run", "weights", "postings"]

NOISE = 2e-4
"""The share by which two right answers may differ, as sums in single precision do."""
_PREFIX = re.compile(r"^(?:d|doc|q|query|topic)?[ _-]?0*(\d+)(?:\.0)?$", re.IGNORECASE)


class Listed(NamedTuple):
    """The documents of one topic, best first, or of one term."""

    ids: list[str]
    docs: Array
    """Their numbers, with -1 for an id that the collection lacks."""
    values: Array | None
    """None if the program gave only the documents, or only their order."""
    slack: Array
    """How far rounding may have moved each value."""


@dataclass(frozen=True)
class Submission:
    """What one program wrote."""

    kind: OutputKind
    lists: dict[str, Listed]
    """By topic for a run, and otherwise by term."""
    covered: Array
    """For each document, whether the file speaks for it. A table may have only some."""
    skipped: tuple[int, ...] = ()
    """The lines that hold no result, such as a message that the program printed."""
    first_rank: int | None = None
    """The number of the first rank, if the file numbers them."""
    is_rising: bool = False
    """Whether it lists the worst documents first."""
    places: int = 0
    """How many decimals its numbers keep."""

    @property
    def has_values(self) -> bool:
        return all(listed.values is not None for listed in self.lists.values())

    @property
    def depth(self) -> int:
        return max(len(listed.ids) for listed in self.lists.values())


def read_submission(
    path: Path, index: Index, topics: Collection[str], has_model: bool
) -> Submission:
    """A table of whole numbers holds counts, unless the lecturer `has_model` for its weights."""
    with rereadable(path) as file:
        lists, is_table, skipped, first_rank = read_output(file)
    if ranking := _lone_ranking(lists, len(topics)):
        if len(topics) != 1:
            cause = _("it names no topic; give its one query with --topics")
            raise SourceError.at(path, None, cause)
        lists = dict.fromkeys(topics, ranking)
    docs = _numbers_of({id for row in lists.values() for id in row}, index)
    if not _mostly(doc >= 0 for doc in docs.values()):
        unknown = [id for id, doc in docs.items() if doc < 0]
        lists, docs = _transposed(lists), _numbers_of(lists, index)
        if not _mostly(doc >= 0 for doc in docs.values()):
            cause = _(
                "its documents are not the collection's: {ids}", ids=first_few(sorted(unknown))
            )
            raise SourceError.at(path, None, cause)
    plain = {_bare(topic): topic for topic in topics}
    asked = {name: name if name in topics else plain.get(_bare(name)) for name in lists}
    kind: OutputKind = "run"
    is_rising = False
    if _mostly(map(bool, asked.values())):
        lists = {topic: lists[name] for name, topic in asked.items() if topic}
        is_rising = _are_rising(lists)
        # Scores alone may come in any order, as a dict's do. Ranks claim an order.
        if first_rank is None and not is_rising:
            lists = {topic: _ranked(row) for topic, row in lists.items()}
    elif all(_bare(name).isdecimal() for name in lists):
        cause = _("its topics are not the collection's: {ids}; name their file with --topics")
        raise SourceError.at(path, None, cause.format(ids=first_few(list(lists))))
    elif not _mostly(name[-1:].isalnum() and not (number(name) or 0) % 1 for name in lists):
        # Names that are fractions are scores, and would earn a wrong verdict as terms.
        raise unknown_shape(path, None)
    else:
        # A line such as `Time: 0.3 s` looks like a posting list, but of no documents.
        lists = {term: row for term, row in lists.items() if any(docs[id] >= 0 for id in row)}
    values = np.array([v for row in lists.values() for v in row.values() if v is not None])
    if not _mostly(map(bool, asked.values())):
        kind = (
            "weights"
            if (is_table and has_model and len(values)) or (values % 1).any()
            else "postings"
        )
    covered = np.full(index.size, kind == "run" or (kind == "postings" and not is_table))
    covered[[doc for doc in docs.values() if doc >= 0]] = True
    places, slack_of = _rounding(values)

    def listed(row: dict[str, float | None]) -> Listed:
        own = None if None in row.values() else np.array(list(row.values()), float)
        slack = np.zeros(len(row)) if own is None else slack_of(own)
        return Listed(list(row), np.array([docs[id] for id in row], int), own, slack)

    if kind == "run" and _are_ranks(lists):
        lists, places = {topic: dict.fromkeys(row) for topic, row in lists.items()}, 0
    read = {name: listed(row) for name, row in lists.items()}
    return Submission(kind, read, covered, tuple(skipped), first_rank, is_rising, places)


def renumberings(
    submission: Submission, index: Index, topics: Collection[str]
) -> Iterator[tuple[str, Submission]]:
    """Each slip of numbering or of order, in words, and the submission with that slip undone."""
    yield _("document numbers 1 too low"), _shifted(submission, index, 1)
    yield _("document numbers 1 too high"), _shifted(submission, index, -1)
    if submission.kind == "run":
        yield _("the worst results first"), replace(submission, is_rising=True)
        # Cranfield's file of queries has gaps in its numbers, and its qrels have none.
        in_order = dict(zip(topics, submission.lists.values(), strict=False))
        yield _("topics in order, under other numbers"), replace(submission, lists=in_order)


def _shifted(submission: Submission, index: Index, by: int) -> Submission:
    """The submission with `by` added to each id that is a number."""
    named = {id for listed in submission.lists.values() for id in listed.ids}
    renamed = {id: str(int(n) + by) if (n := _bare(id)).isdecimal() else id for id in named}
    docs = _numbers_of(set(renamed.values()), index)

    def moved(listed: Listed) -> Listed:
        ids = [renamed[id] for id in listed.ids]
        return listed._replace(ids=ids, docs=np.array([docs[id] for id in ids]))

    lists = {name: moved(listed) for name, listed in submission.lists.items()}
    return replace(submission, lists=lists, covered=np.roll(submission.covered, by))


def _lone_ranking(lists: Lists, topics: int) -> dict[str, float | None] | None:
    """One ranking with no topic, whose rows were each read as a list of one."""
    if set(lists) == {NO_TOPIC}:
        return lists[NO_TOPIC]
    rows = [(name, *entry) for name, row in lists.items() for entry in row.items()]
    if not len(rows) == len(lists) > 1:
        return None
    if all(value is None for *_cells, value in rows):
        scores = {id: number(score) for id, score, _value in rows}
        are_scores = None not in scores.values() and any((s or 0) % 1 for s in scores.values())
        return scores if are_scores else None
    # With more topics, `1 51 0.8` might be the best result of topic 1.
    are_ranked = topics == 1 and all(rank.rstrip(".)").isdecimal() for rank, *_cells in rows)
    return {id: score for _rank, id, score in rows} if are_ranked else None


def _mostly(truths: Iterable[bool]) -> bool:
    every = list(truths)
    return 2 * sum(every) > len(every)


def _bare(id: str) -> str:
    """Programs write 7 as `007`, `7.0`, `D7` or `Q7`."""
    return _PREFIX.sub(r"\1", id)


def _numbers_of(ids: Collection[str], index: Index) -> dict[str, int]:
    own = own_ids(ids, index)

    def doc_of(id: str) -> int:
        found = map(index.find, (own.get(id, id), _bare(id), id.lower(), f"d{id}"))
        return next((doc for doc in found if doc is not None), -1)

    return {id: doc_of(id) for id in ids}


def _transposed(lists: Lists) -> Lists:
    turned: Lists = {}
    for name, row in lists.items():
        for id, value in row.items():
            turned.setdefault(id, {})[name] = value
    return turned


def _ranked(row: dict[str, float | None]) -> dict[str, float | None]:
    return dict(sorted(row.items(), key=lambda entry: -(entry[1] or 0)))


def _are_rising(lists: Lists) -> bool:
    """Whether the scores only go up, more often than chance would have it."""
    steps = np.concatenate([np.diff([v or 0 for v in row.values()]) for row in lists.values()])
    return bool((steps >= 0).all() and (steps > 0).sum() > 5)


def _are_ranks(lists: Lists) -> bool:
    """Whether the scores only count down, as `1000 - rank` and `1 / rank` do."""
    rows = [np.array([v or 0 for v in row.values()]) for row in lists.values() if len(row) > 1]
    return bool(rows) and (
        all((np.diff(row) == -1).all() for row in rows)
        or all(np.allclose(row, 1 / np.arange(1, len(row) + 1), atol=1e-4) for row in rows)
    )


def _rounding(values: Array) -> tuple[int, Callable[[Array], Array]]:
    """The decimals that the file keeps, and one unit of its last decimal or significant digit.

    Whole numbers are exact, or else any weight under 1 would pass for 0 and for 1.
    """

    def unit(numbers: Array, digits: int) -> Array:
        return 10.0 ** (np.floor(np.log10(np.abs(numbers) + 1e-30)) + 1 - digits)

    def is_kept(units: Array | float) -> bool:
        return bool(np.allclose(np.round(sample / units) * units, sample, rtol=2e-7, atol=0))

    sample = values[np.isfinite(values)][:: len(values) // 2000 + 1]
    places = next((n for n in range(9) if is_kept(10.0**-n)), 9)
    digits = next((n for n in range(3, 7) if is_kept(unit(sample, n))), 9)
    if not places:
        return 0, lambda numbers: NOISE * np.abs(numbers) + 1e-9
    return (
        places,
        lambda numbers: np.maximum(10.0**-places, unit(numbers, digits)) + NOISE * np.abs(numbers),
    )
