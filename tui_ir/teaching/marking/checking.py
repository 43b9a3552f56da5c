"""Checks files of students' output against a reference system."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path

from tui_ir.collection.base import Collection
from tui_ir.collection.local import with_postings
from tui_ir.collection.systems import Spec
from tui_ir.engine import System
from tui_ir.engine.scoring import Explanation
from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.plumbing.folders import PathLike
from tui_ir.plumbing.progress import with_progress
from tui_ir.reading.formats.frames import TableLike
from tui_ir.reading.handed_in import handed_in
from tui_ir.teaching.marking.comparing import Comparer, Difference
from tui_ir.teaching.marking.search import VariantSearch
from tui_ir.teaching.marking.submission import OutputKind, Submission, read_submission, renumberings
from tui_ir.teaching.marking.variants import Variants


@dataclass(frozen=True)
class CheckedFile:
    """What was found of one student's file."""

    file: str
    agrees: bool
    verdict: str
    """In words: that it agrees, what it computes instead, or why it could not be read."""
    kind: OutputKind | None = None
    """None if it could not be read."""
    compared: int = 0
    """How many topics or terms it has."""
    depth: int = 0
    """The length of its longest list."""
    first_difference: Difference | None = None
    computes: str | None = None
    """The SPEC that reproduces it, if one is known."""
    explanation: Explanation | None = field(default=None, repr=False)
    """Our score at a run's first difference, taken apart."""


def check(
    collection: Collection,
    files: PathLike | Iterable[PathLike],
    model: Spec = None,
    topics: TableLike | None = None,
    topics_as: str | None = None,
) -> list[CheckedFile]:
    """Compare runs, tables of weights or posting lists, or folders of them, with `model`."""
    local = with_postings(collection, _("checking a program"))
    reference = local.searcher(model).system
    asked = local.load_benchmark(topics, None, topics_as).topics or local.judgments().topics
    comparer, variants = Comparer(local, asked), cache(partial(Variants, local, reference))
    checked = []
    for path in with_progress(handed_in(files), _("Checking")):
        try:
            submission = read_submission(path, local.index, asked, model is not None)
        except SourceError as error:
            cause = str(error).removeprefix(os.fspath(path)).lstrip(":, ")
            checked.append(CheckedFile(str(path), False, _("unreadable: {why}", why=cause)))
        else:
            checked.append(_check(path, submission, comparer, reference, variants(submission.kind)))
    return checked


def _check(
    path: Path, submission: Submission, comparer: Comparer, reference: System, variants: Variants
) -> CheckedFile:
    lists = submission.lists
    depth = max(len(listed.ids) for listed in lists.values())
    found = CheckedFile(str(path), True, _("agrees"), submission.kind, len(lists), depth)
    differing = next(comparer.differing(submission, reference), None)
    if differing is None:
        return replace(found, computes=str(reference))
    difference, explanation = comparer.difference(submission, reference, differing)
    found = replace(found, agrees=False, first_difference=difference, explanation=explanation)
    for verdict, moved in renumberings(submission, comparer.collection.index, comparer.topics):
        if next(comparer.differing(moved, reference), None) is None:
            return replace(found, verdict=verdict)
    search = VariantSearch(comparer, variants, submission, differing)
    if variant := search.find():
        spec = str(variants.system(variant))
        found = replace(found, verdict=variants.in_words(variant), computes=spec)
    elif nearest := search.nearest():
        verdict = _("no known variant reproduces it; nearest: {what}")
        what = variants.in_words(nearest) or _("the reference itself")
        found = replace(found, verdict=verdict.format(what=what))
    else:
        found = replace(found, verdict=_("no known variant reproduces it"))
    if submission.kind == "run" and reference.model.ranked:
        pairs = (comparer.paired(submission, reference, topic) for topic in lists)
        if not any(pair.misplaced.any() or (pair.docs < 0).any() for pair in pairs):
            return replace(found, verdict=_("{what}; the order is right", what=found.verdict))
    return found
