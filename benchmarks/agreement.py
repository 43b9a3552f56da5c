"""Whether a peer's answers are tui-ir's."""

from collections.abc import Iterable, Sequence

import tui_ir

# Peers keep scores in 32 bits.
TIE_TOLERANCE = 1e-5
# tantivy rounds documents' lengths, and PISA has another idf. Unequal analysis gives far less.
ENOUGH = 90


def agreement(answers: Iterable[tuple["tui_ir.Ranking", Sequence[str]]]) -> float:
    """The percentage of a peer's ids that tui-ir also gives, or that tie with its last."""
    agreeing = compared = 0
    for ranking, theirs in answers:
        compared += max(len(ranking), len(theirs))
        if ranking:
            ours, least = {hit.id for hit in ranking}, ranking[-1].score * (1 - TIE_TOLERANCE)
            agreeing += sum(id_ in ours or ranking.explain(id_).score >= least for id_ in theirs)
    return 100 * agreeing / compared
