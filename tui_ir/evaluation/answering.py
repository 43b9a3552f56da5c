"""Asking a searcher for the results of one topic."""

from collections.abc import Mapping

from tui_ir.engine import AnySearcher, Documents, Ranking
from tui_ir.errors import QueryError, ServerError, SourceError
from tui_ir.evaluation.outcome import DEPTH
from tui_ir.i18n import _
from tui_ir.reading.formats.topics import Topic


def _faulty(topic: Topic, error: QueryError) -> SourceError:
    cause = _("topic {id}: {why}", id=topic.id, why=error)
    hint = "; " + _("if the topics are prose, use --topics-as words")
    return SourceError(cause + hint * topic.typed)


def answer(
    searcher: AnySearcher, topic: Topic, depth: int = DEPTH, seen: Mapping[int, int] | None = None
) -> Ranking:
    """A topic's results. A set has no best part, so it is never cut.

    Feedback may learn from the grades of the documents `seen`, and those are left out.
    """
    k = depth if searcher.system.model.ranked else None
    mask = ids_left_out(topic, seen, searcher.index) or None
    try:
        return searcher.search(
            topic.query, k, not topic.typed, None, mask, None, seen or {}, topic.id
        )
    except QueryError as error:
        raise _faulty(topic, error) from None
    except ServerError as error:
        raise ServerError(_("topic {id}: {why}", id=topic.id, why=error)) from None


def ids_left_out(topic: Topic, seen: Mapping[int, int] | None, index: Documents) -> list[str]:
    """The ids of the documents that no system may return for a topic."""
    return [*map(index.id_of, seen or ()), *filter(None, [topic.left_out])]
