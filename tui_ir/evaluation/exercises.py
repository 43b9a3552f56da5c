"""An exercise's results, as a pattern such as `RNRRN` or as counts, with no documents behind."""

import re
from collections.abc import Iterable

import numpy as np

from tui_ir.errors import SettingError
from tui_ir.evaluation.measures import SET_MEASURES
from tui_ir.evaluation.outcome import Outcome, QrelArrays
from tui_ir.evaluation.report import Report, choose_measures
from tui_ir.i18n import _

_MEASURES = ("SetP", "SetR", "SetF", "AP", "nDCG")
_GRADES = {"R": 1, "+": 1, "N": 0, "I": 0, "-": 0} | {str(grade): grade for grade in range(10)}
_UNJUDGED = "?"
_MOST_RELEVANT = 1_000_000
_MOST_DOCUMENTS = 10**15


def evaluate_pattern(
    text: str,
    relevant: int | None = None,
    relevant_from: int = 1,
    measures: Iterable[str] | None = None,
    size: int | None = None,
) -> Report:
    """Measure a ranking written as `RNRRN`, in a collection of `size` documents.

    `relevant` counts the collection's relevant documents, as the 8 of `RNRRN/8` does.
    """
    pattern, slash, count = map(str.strip, text.partition("/"))
    if slash:
        if not re.fullmatch(r"\d{1,9}", count):
            raise SettingError(_("after the slash goes the number of relevant documents"))
        if relevant not in (None, int(count)):
            raise SettingError(_("give the number of relevant documents only once"))
        relevant = int(count)
    outcome = _pattern_outcome(pattern, relevant, relevant_from, size)
    return Report(text.strip(), outcome, choose_measures(measures or _MEASURES, [True]))


def evaluate_counts(
    retrieved: int,
    hits: int,
    relevant: int,
    size: int | None = None,
    measures: Iterable[str] | None = None,
) -> Report:
    """Measure a set of `retrieved` documents, of which `hits` are among the `relevant`."""
    if not 0 <= hits <= min(retrieved, relevant):
        raise SettingError(
            _("the hits must be from 0 to the number retrieved or relevant, whichever is less")
        )
    if relevant > _MOST_RELEVANT or max(retrieved, size or 0) > _MOST_DOCUMENTS:
        cause = _("the limits are {relevant:,} relevant documents and {size:,} in all")
        raise SettingError(cause.format(relevant=_MOST_RELEVANT, size=_MOST_DOCUMENTS))
    _check_size(size, retrieved + relevant - hits)
    qrels = QrelArrays({"1": dict.fromkeys(map(str, range(relevant)), 1)}, size=size)
    ranks = np.arange(1, relevant + 1)
    outcome = Outcome(qrels, ranks * (ranks <= hits), np.array([retrieved]), ranked=False)
    usual = (*SET_MEASURES, *("Fallout", "Accuracy") * (size is not None))
    name = _("{hits} of {retrieved}", hits=hits, retrieved=retrieved)
    return Report(name, outcome, choose_measures(measures or usual, [False]))


def _check_size(size: int | None, needed: int) -> None:
    if size is not None and size < needed:
        cause = _("{needed:,} documents are retrieved or relevant, so the size cannot be {size:,}")
        raise SettingError(cause.format(needed=needed, size=size))


def _pattern_outcome(
    pattern: str, relevant: int | None, relevant_from: int, size: int | None
) -> Outcome:
    """Each document is named after its rank."""
    letters = re.sub(r"[\s,;]", "", pattern.upper())
    if not letters or set(letters) - {*_GRADES, _UNJUDGED}:
        raise SettingError(
            _(
                "a pattern is made of R, N, grades 0 to 9 and ? for unjudged, not “{text}”",
                text=pattern,
            )
        )
    ids = [str(rank) for rank in range(1, len(letters) + 1)]
    grades = {
        id: _GRADES[letter] for id, letter in zip(ids, letters, strict=True) if letter in _GRADES
    }
    found = sum(grade >= relevant_from for grade in grades.values())
    relevant = found if relevant is None else relevant
    if not found <= relevant <= _MOST_RELEVANT:
        cause = _("the pattern has {found} relevant results, so the collection cannot have {all}")
        raise SettingError(cause.format(found=found, all=relevant))
    grades |= {f"missed {n}": relevant_from for n in range(relevant - found)}
    _check_size(size, len(ids) + relevant - found)
    return Outcome.of_lists(QrelArrays({"1": grades}, relevant_from, size), {"1": ids})
