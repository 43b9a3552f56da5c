"""The outcome of the current query, as deep as the user scrolls."""

import sys
from dataclasses import dataclass, field
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from tui_ir.collection.base import Collection
from tui_ir.collection.local import with_postings
from tui_ir.engine import AnySearcher, Ranking, System
from tui_ir.engine.query import Prose
from tui_ir.errors import CodeError, QueryError
from tui_ir.i18n import _
from tui_ir.reading.formats import files
from tui_ir.reading.formats.topics import Topic

_FIRST_DEPTH = 40


def near(place: int | None, reach: int, count: int) -> range:
    """The items of a list that a pane of `reach` rows may show while its cursor is at `place`."""
    return range(max((place or 0) - reach, 0), min((place or 0) + reach + 1, count))


@dataclass
class Results:
    """A query's ranking, which deepens on request, and what is to be said of it."""

    searcher: AnySearcher
    ranking: Ranking
    seconds: float
    topic: Topic | None
    error: QueryError | None = None
    """If set, the query could not be answered and the ranking is empty."""
    notes: list[str] = field(default_factory=list)
    deepest: int = sys.maxsize
    """The last rank that is listed."""

    @property
    def listed(self) -> int:
        return min(self.ranking.total, self.deepest)

    def down_to(self, rank: int) -> Ranking:
        """The ranking, deepened if it does not reach that rank yet."""
        if len(self.ranking) < min(rank, self.listed):
            self.ranking = self.ranking.to_depth(min(2 * rank, self.deepest))
        return self.ranking

    def doc_at(self, place: int) -> int | None:
        """None if a server's index has shrunk since its matches were counted."""
        ranking = self.down_to(place + 1)
        return int(ranking.docs[place]) if place < len(ranking) else None

    def fetch_near(self, place: int | None, reach: int) -> None:
        """Have at hand all that it takes to draw the hits around a place."""
        places = near(place, reach, self.listed)
        ranking = self.down_to(places.stop + 1)
        ranking.fetch(ranking.docs[places.start : places.stop].tolist())

    def place_of(self, doc: int, within: int) -> int | None:
        """Where a document is in the ranking, from 0; None unless fetched or `within` so many."""
        fetched = (self.ranking.docs == doc).nonzero()[0]
        if len(fetched):
            return int(fetched[0])
        rank = self.ranking.rank_of(self.searcher.index.id_of(doc), within)
        return None if rank is None else rank - 1


class Search(NamedTuple):
    """All that decides some results, so that they are computed once for any state that has it."""

    system: System
    query: str
    like: int | None
    topic: Topic | None
    filter: str
    mask: str
    sort: str
    grades: tuple[tuple[str, int], ...]
    """The grades that feedback learns from, by id."""
    language: str
    """The language of the results' notes."""
    synonyms: object


def synonyms_version(system: object) -> object:
    """Differs once a system's file of synonyms is edited, which outdates what was worked out."""
    file = system.stated("synonyms") if isinstance(system, System) else None
    return files.version(Path(file).expanduser()) if file and file != "none" else None


def results_of(collection: Collection, search: Search) -> Results:
    system, query, like, topic, filter, mask, sort, grades, *_versions = search
    if like is not None and system.name not in ("tfidf", "lsa", "dense"):
        system = system.with_model("tfidf")
    graded = {collection.index.doc_of(id): grade for id, grade in grades}
    searcher = collection.searcher(system)
    started, error = perf_counter(), None
    try:
        if like is not None:
            local = with_postings(collection, _("similar documents"))
            ranking: Ranking = local.similar(searcher.index.id_of(like), system, _FIRST_DEPTH)
        else:
            # Evaluation leaves out a topic's own document, and the measures here must agree.
            own = [topic.left_out] if topic and topic.left_out else None
            literal = bool(topic and not topic.typed)
            ranking = searcher.search(
                Prose(query) if literal else query,
                _FIRST_DEPTH,
                literal,
                filter,
                mask or own,
                sort,
                graded,
                topic.id if topic else "",
            )
    except QueryError as refusal:
        ranking, error = searcher.search("", _FIRST_DEPTH), refusal
    except CodeError as failure:
        # The user's function may fail on half a query, which must not keep them from typing on.
        return Results(searcher, searcher.search("", _FIRST_DEPTH), 0, topic, notes=[str(failure)])
    seconds = perf_counter() - started
    notes = [str(error)] if error else ranking.notes if query.strip() else []
    if system.learns_from_grades and not any(grade > 0 for grade in graded.values()):
        notes = [_("feedback needs a result graded 1 to 3 for this query"), *notes]
    return Results(searcher, ranking, seconds, topic, error, notes, collection.deepest)
