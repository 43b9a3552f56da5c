"""A run as a system: it answers the topics that it has results for."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from tui_ir.engine import ListedScorer, OutsideSystem, listing_model
from tui_ir.engine.index import Scope
from tui_ir.engine.query import Query
from tui_ir.evaluation.document_ids import own_ids
from tui_ir.i18n import N_, _
from tui_ir.reading.benchmark import topic_number
from tui_ir.reading.formats.columns import escape_id
from tui_ir.reading.formats.runs import Run, strictly_falling

TopicOf = Callable[[str], str]
"""Gives the id of the topic that has this query, or an empty one."""
# A run may give its last results an infinite score, which no fusion could scale.
_LARGEST = 1e30


@dataclass(frozen=True, kw_only=True)
class RunSystem(OutsideSystem):
    """A system made of a run. Unfused, it is measured as the run is, unknown ids included."""

    run: Run

    @staticmethod
    def of(run: Run, topic_of: TopicOf, origin: str = "") -> "RunSystem":
        # The run may write a topic's id in another way, as 41 for C041.
        topics = {topic_number(id): id for id in run.results} | {id: id for id in run.results}
        scorer = partial(_scorer, run, topics, topic_of)
        model = listing_model("run", N_("the results in a run"), scorer)
        return RunSystem("run", own_model=model, origin=origin or run.name, run=run)


def _scorer(
    run: Run, topics: dict[str, str], topic_of: TopicOf, query: Query, scope: Scope
) -> ListedScorer:
    topic = query.topic or topic_of(query.text)
    written = topics.get(topic) or topics.get(escape_id(topic)) or topics.get(topic_number(topic))
    if written is None:
        scorer = ListedScorer(query, scope, "run", {})
        scorer.notes = [_("{run} has results only for its topics, and this is none", run=run)]
        return scorer
    ids = run.results[written]
    own = own_ids(ids, scope.index)
    docs = (scope.index.find(own.get(id, id)) for id in ids)
    # Equal scores would come in corpus order, which is not the run's.
    scores = strictly_falling(np.clip(run.scores[written], -_LARGEST, _LARGEST))
    listing = {doc: score for doc, score in zip(docs, scores, strict=True) if doc is not None}
    return ListedScorer(query, scope, "run", listing)
