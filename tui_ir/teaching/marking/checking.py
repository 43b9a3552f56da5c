"""Checks files of students' output against a reference system."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache, reduce
from pathlib import Path

import numpy as np

from tui_ir.collection.base import Collection
from tui_ir.collection.local import with_postings
from tui_ir.collection.systems import Spec
from tui_ir.engine import System
from tui_ir.engine.scoring import Explanation
from tui_ir.errors import SettingError, SourceError
from tui_ir.i18n import _
from tui_ir.plumbing.folders import PathLike
from tui_ir.plumbing.progress import with_progress
from tui_ir.plumbing.wording import first_few
from tui_ir.reading.formats.frames import TableLike
from tui_ir.reading.handed_in import handed_in
from tui_ir.teaching.marking.comparing import Comparer, Computation, Difference
from tui_ir.teaching.marking.completeness import shortfall
from tui_ir.teaching.marking.counting import Analysis, Counting
from tui_ir.teaching.marking.program import Program
from tui_ir.teaching.marking.search import VariantSearch
from tui_ir.teaching.marking.submission import OutputKind, Submission, read_submission, renumberings
from tui_ir.teaching.marking.variants import Variant, Variants
from tui_ir.teaching.marking.verdicts import verdict_on

_MOST_NAMED = 3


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
    is_named: bool = False
    """Whether the verdict says what is wrong with it."""
    remarks: tuple[str, ...] = ()
    """What costs no mark, such as a line that is no result."""
    working: tuple[str, ...] = field(default=(), repr=False)
    """Each term's weight at a run's first difference, if the engine's words are not the file's."""
    explanation: Explanation | None = field(default=None, repr=False)
    """Our score at a run's first difference, taken apart."""


def check(
    collection: Collection,
    files: PathLike | Iterable[PathLike],
    model: Spec = None,
    topics: TableLike | None = None,
    topics_as: str | None = None,
    solution: PathLike | None = None,
) -> list[CheckedFile]:
    """Compare runs, tables of weights or posting lists, or folders of them, with `model`.

    The lecturer's own `solution` sets the analysis, and how much each file must have.
    """
    local = with_postings(collection, _("checking a program"))
    reference = local.searcher(model).system
    asked = local.load_benchmark(topics, None, topics_as).topics or local.judgments().topics
    # A program that ranks need read no query language, whatever quotes a question has.
    prose = {id: replace(topic, typed=False) for id, topic in asked.items()}
    counting = Counting(local, reference, asked if topics_as else prose)

    def read(path: Path) -> Submission:
        return read_submission(path, local.index, asked, model is not None)

    marker, checked = _Marker(Comparer(local, asked), counting), []
    # A slip may well divide by zero, and then it simply reproduces nothing.
    with np.errstate(all="ignore"):
        if solution is not None:
            marker = marker.following(Path(solution), read(Path(solution).expanduser()))
        for path in with_progress(handed_in(files), _("Checking")):
            try:
                submission = read(path)
            except SourceError as error:
                cause = str(error).removeprefix(os.fspath(path)).lstrip(":, ")
                verdict = _(
                    "unreadable: {why}; expected lines such as “topic document score”, "
                    "“term document weight” or “term: documents”",
                    why=cause,
                )
                checked.append(CheckedFile(str(path), False, verdict))
            else:
                checked.append(marker.mark(path, submission))
    return checked


class _Marker:
    """Marks the submissions to one assignment."""

    def __init__(
        self,
        comparer: Comparer,
        counting: Counting,
        solution: Submission | None = None,
        analysis: Analysis | None = None,
    ) -> None:
        self._comparer, self._counting, self._reference = comparer, counting, counting.reference
        self._solution, self._analysis = solution, analysis
        self._system = analysis.of(self._reference) if analysis else self._reference
        self._variants = cache(self._variants_of)

    def _variants_of(self, kind: OutputKind) -> Variants:
        formula = self._reference.formula
        if kind == "weights" and not (formula and formula.document):
            cause = _("{model} gives no weight to a term in a document")
            raise SettingError(cause.format(model=self._reference.name))
        return Variants(self._counting, kind, self._analysis)

    def following(self, path: Path, solution: Submission) -> "_Marker":
        """The marker of the assignment that this is a right answer to."""
        variants = self._variants(solution.kind)
        right, differing = self._nearest_right(solution, variants)
        found = [right]
        if differing is not None:
            found = VariantSearch(self._comparer, variants, solution, differing).find(right)
        for variant in found:
            is_same = variant.weighting == right.weighting and not solution.is_rising
            if is_same and variants.slips(variant).keys() <= set(Analysis._fields):
                return _Marker(self._comparer, self._counting, solution, variant.analysis)
        verdict = self.mark(path, solution).verdict
        cause = _(
            "this solution is not {system}: {verdict}; "
            "give its weighting in --model and its stop list in --stopwords"
        )
        raise SourceError.at(path, None, cause.format(system=self._reference, verdict=verdict))

    def _nearest_right(
        self, submission: Submission, variants: Variants
    ) -> tuple[Variant, str | None]:
        """The reference under the submission's conventions, and where they first differ."""
        comparer, names, nearness = self._comparer, list(submission.lists), {}
        for variant in variants.right:
            computation = variants.program(variant)
            differing = next(comparer.differing(submission, computation), None)
            if differing is None:
                return variant, None
            # A slip blurs the conventions, so a solution's own are the better guess.
            sample = [] if self._solution else names[:20]
            pairs = [comparer.paired(submission, computation, name) for name in sample]
            place = names.index(differing) if differing in submission.lists else len(names)
            nearness[variant, differing] = -place, round(sum(pair.misfit for pair in pairs), 9)
        if self._is_engines(submission):
            return variants.start, None
        return min(nearness, key=nearness.__getitem__)

    def _is_engines(self, submission: Submission) -> bool:
        """Whether it is the engine's own run, which may read a topic as a query with syntax."""
        if submission.kind != "run" or not any(t.typed for t in self._comparer.topics.values()):
            return False
        try:
            return next(self._comparer.differing(submission, self._system), None) is None
        except SourceError:
            return False

    def mark(self, path: Path, submission: Submission) -> CheckedFile:
        variants, size = self._variants(submission.kind), len(submission.lists)
        right, differing = self._nearest_right(submission, variants)
        found = CheckedFile(str(path), False, "", submission.kind, size, submission.depth)
        slips, computed = list[str](), [right]
        if differing is not None:
            slips, computed = self._slips(submission, variants, right, differing)
        is_named = differing is None or bool(slips)
        if computed:
            # Their slip is shown against the reference with their own conventions.
            own = dict(computed[0].choices)
            right = right.changed(
                {k: own[k] for k, v in variants.conventions.items() if own[k] in v}
            )
            system = variants.system(computed[0])
            found = replace(found, computes=str(system) if system else None)
        if submission.is_rising:
            slips.append(_("the worst results first"))
        if differing is not None or submission.is_rising:
            upright = replace(submission, is_rising=False)
            found = self._with_difference(found, upright, variants.program(right))
        slips += [] if is_named else [_("no known variant reproduces it")]
        computation = variants.program([*computed, right][0])
        lacking = shortfall(submission, self._solution, self._comparer, computation)
        if lacking and self._is_engines(submission):
            lacking = shortfall(submission, self._solution, self._comparer, self._system)
        remarks = self._remarks(submission, variants.program(right), differing is None)
        incomplete = [_("incomplete: {what}", what=lacking)] if lacking else []
        # Only a solution says how much is due, but a single result shows nothing.
        if self._solution or size == submission.depth == 1:
            slips += incomplete
        else:
            remarks = (*incomplete, *remarks)
        verdict = "; ".join(dict.fromkeys(slips)) or _("agrees")
        return replace(found, agrees=not slips, verdict=verdict, is_named=is_named, remarks=remarks)

    def _slips(
        self, submission: Submission, variants: Variants, right: Variant, differing: str
    ) -> tuple[list[str], list[Variant]]:
        """What it does instead, in words, and the variants that do it. Either may be unknown."""
        comparer, computations = self._comparer, list(map(variants.program, variants.right))
        for verdict, moved in renumberings(submission, comparer.collection.index, comparer.topics):
            if any(next(comparer.differing(moved, each), None) is None for each in computations):
                return [verdict], []
        if submission.kind == "run" and submission.has_values and self._reference.model.ranked:
            for each in computations:
                pairs = (comparer.paired(submission, each, topic) for topic in submission.lists)
                if not any(pair.miscounted.any() for pair in pairs):
                    return [_("right scores, but better documents are skipped or come later")], []
        found = VariantSearch(comparer, variants, submission, differing).find(right)
        said = list(dict.fromkeys(verdict_on(variant, variants) for variant in found))
        if not 0 < len(said) <= _MOST_NAMED:
            return [], []
        return [reduce(lambda a, b: _("{one}, or else {other}", one=a, other=b), said)], found

    def _with_difference(
        self, found: CheckedFile, submission: Submission, ours: Computation
    ) -> CheckedFile:
        name = next(self._comparer.differing(submission, ours), None)
        if name is None:
            return found
        difference = self._comparer.difference(submission, ours, name)
        found = replace(found, first_difference=difference)
        doc = self._comparer.collection.index.find(difference.id)
        if submission.kind != "run" or doc is None:
            return found
        system = ours.analysis.of(self._reference) if isinstance(ours, Program) else ours
        explanation = self._comparer.explanation(
            system, name, difference.id, isinstance(ours, Program)
        )
        if isinstance(ours, System) or np.isclose(explanation.score, difference.ours, 1e-9, 0):
            return replace(found, explanation=explanation)
        working = ours.working(ours.counts.of_topic(name), doc)
        lines = (f"{term}: {text}" for term, (_share, text) in working.items())
        return replace(found, working=(" = ".join([_("document"), ours.weight.show()]), *lines))

    def _remarks(
        self, submission: Submission, ours: Computation, is_right: bool
    ) -> tuple[str, ...]:
        remarks = []
        if submission.kind == "run" and self._reference.model.ranked:
            pairs = (self._comparer.paired(submission, ours, topic) for topic in submission.lists)
            if is_right and any(pair.has_ties_out_of_order for pair in pairs):
                remarks.append(_("ties are not in corpus order"))
            if not is_right and not any((p.misplaced | (p.docs < 0)).any() for p in pairs):
                remarks += [] if submission.is_rising else [_("the order is right")]
            remarks += [_("ranks start at 0")] * (submission.first_rank == 0)
        if is_right and self._solution and submission.places < self._solution.places:
            text = _("decimals checked: {n}, fewer than in the solution")
            remarks.append(text.format(n=submission.places))
        if lines := list(map(str, submission.skipped)):
            remarks.append(_("lines skipped: {lines}", lines=first_few(lines)))
        return tuple(remarks)
