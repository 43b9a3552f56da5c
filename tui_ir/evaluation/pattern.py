"""An exercise's ranking, written as `RNRRN`, with no documents behind it."""

import re
from collections.abc import Iterable

from tui_ir.errors import SettingError
from tui_ir.evaluation.outcome import Outcome, QrelArrays
from tui_ir.evaluation.report import Report, choose_measures
from tui_ir.i18n import _

_MEASURES = ("SetP", "SetR", "SetF", "AP", "nDCG")
_GRADES = {"R": 1, "+": 1, "N": 0, "I": 0, "-": 0} | {str(grade): grade for grade in range(10)}
_UNJUDGED = "?"
_MOST_RELEVANT = 1_000_000


def pattern_report(
    text: str,
    relevant: int | None = None,
    relevant_from: int = 1,
    measures: Iterable[str] | None = None,
) -> Report:
    """`RNRRN/8` is `RNRRN` with 8 `relevant`."""
    pattern, slash, count = map(str.strip, text.partition("/"))
    if slash:
        if not re.fullmatch(r"\d{1,9}", count):
            raise SettingError(_("after the slash goes the number of relevant documents"))
        if relevant not in (None, int(count)):
            raise SettingError(_("give the number of relevant documents only once"))
        relevant = int(count)
    outcome = pattern_outcome(pattern, relevant, relevant_from)
    return Report(text.strip(), outcome, choose_measures(measures or _MEASURES, [True]))


def pattern_outcome(pattern: str, relevant: int | None = None, relevant_from: int = 1) -> Outcome:
    """`relevant` counts the whole collection's, retrieved or not. Documents are named by rank."""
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
    return Outcome.of_lists(QrelArrays({"1": grades}, relevant_from), {"1": ids})
