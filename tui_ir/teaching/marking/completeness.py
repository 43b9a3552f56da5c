"""What a submission lacks of the solution or, if there is none, of the whole collection."""

import numpy as np

from tui_ir.i18n import _
from tui_ir.teaching.marking.comparing import Comparer, Computation
from tui_ir.teaching.marking.program import Program
from tui_ir.teaching.marking.submission import Submission


def shortfall(
    submission: Submission, solution: Submission | None, comparer: Comparer, ours: Computation
) -> str:
    """What it lacks, in words, or nothing."""
    if solution and (solution.kind == "run") != (submission.kind == "run"):
        return _("it is not the kind of output that was asked for")
    if submission.kind == "run":
        return _of_run(submission, solution, comparer, ours)
    assert isinstance(ours, Program)
    due = solution.covered if solution else np.ones_like(submission.covered)
    # A document with no terms has no rows.
    if lacking := int((due & ~submission.covered & (ours.counts.lengths > 0)).sum()):
        return _("{n:,} of {all:,} documents", n=int(due.sum() - lacking), all=int(due.sum()))
    terms = comparer.terms_in(due, ours)
    if solution and 2 * len(solution.lists) < len(terms):
        terms = [term for term in terms if term in solution.lists]
    omitted = [term for term in terms if term not in submission.lists]
    # A few missing terms are a difference already, and a term whose weights are 0 may be left out.
    if len(terms) < 2 * len(omitted) or (solution and len(terms) <= len(solution.lists)):
        lacking = sum(bool(comparer.paired(submission, ours, term).wrong.any()) for term in omitted)
    if not lacking:
        return ""
    return _("{n:,} of {all:,} terms", n=len(terms) - lacking, all=len(terms))


def _of_run(
    submission: Submission, solution: Submission | None, comparer: Comparer, ours: Computation
) -> str:
    depth = solution.depth if solution else submission.depth
    lists = submission.lists
    topics = list(solution.lists if solution else comparer.topics)
    due: dict[str, int] = {}
    for topic in topics:
        if topic not in lists or len(lists[topic].ids) < depth:
            # A program may leave out what scores 0 or less, unless all its scores are logarithms.
            best = comparer.scores(ours, topic)[1]
            due[topic] = min(depth, int(np.count_nonzero(best > 0) or np.count_nonzero(best)))
    if lacking := sum(count > 0 and topic not in lists for topic, count in due.items()):
        return _("{n:,} of {all:,} topics", n=len(topics) - lacking, all=len(topics))
    for topic, count in due.items():
        if topic in lists and (given := len(lists[topic].ids)) < count:
            text = _("{n:,} of {all:,} results for topic {topic}")
            return text.format(n=given, all=count, topic=topic)
    return ""
