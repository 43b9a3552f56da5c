"""Several systems' rankings made into one."""

from functools import partial

import numpy as np

from tui_ir.engine.arrays import Array, find, union
from tui_ir.engine.scoring.explanation import Contribution, Equation, working
from tui_ir.engine.scoring.formula import Constant, Factor, Symbol
from tui_ir.engine.scoring.maxscore import top_k
from tui_ir.engine.scoring.scorer import Scorer
from tui_ir.plumbing.rounding import number

# Ranks are known to this depth whatever k is, so that k changes no score.
DEPTH = 1000

_score, _rank, _low, _high = map(Symbol, ("score", "rank", "low", "high"))
METHODS = {
    "sum": Factor("scaled", (_score - _low) / (_high - _low)),
    "rrf": Factor("1/rank", 1 / (60 + _rank)),
}


class _Part:
    """One system's scores, put on the scale that is shared by all."""

    def __init__(self, label: str, weight: float, scorer: Scorer, method: str) -> None:
        self.label, self.scorer = label, scorer
        self.weight, self.scaled = weight, METHODS[method]
        if method == "rrf":
            docs, scores = top_k(scorer, DEPTH)
            order = docs.argsort()
            self.docs = docs[order]
            self.statistics = {"rank": order + 1.0, "score": scores[order]}
        else:
            self.docs = scorer.matches
            scores = scorer.score(self.docs)
            self.statistics = {"score": scores}
        high, low = (float(scores.max()), float(scores.min())) if len(scores) else (1.0, 0.0)
        if low > 0 and len(scores) < scorer.scope.index.size:
            # The documents that do not match score 0, and the weakest match is better than they.
            low = 0.0
        # If all score the same, all are the best.
        self.ends = {"high": high, "low": low if low < high else high - 1}
        self.shares = weight * self.scaled.evaluate(self.statistics | self.ends)

    def at(self, docs: Array) -> Array:
        if len(docs) > 1000:
            shares = np.zeros(self.scorer.scope.index.size)
            shares[self.docs] = self.shares
            return shares.take(docs)
        places, found = find(self.docs, docs)
        shares = np.zeros(len(docs))
        shares[found] = self.shares[places[found]]
        return shares

    def row(self, doc: int) -> Contribution:
        (place,), (found,) = find(self.docs, np.array([doc]))
        if not found:
            return Contribution(
                self.label, None, dict.fromkeys((*self.statistics, self.scaled.name, "weight"))
            )
        known = {name: float(values[place]) for name, values in self.statistics.items()}
        columns: dict[str, float | None] = {**known}
        columns |= {
            self.scaled.name: self.scaled.evaluate(known | self.ends),
            "weight": self.weight,
        }
        return Contribution(
            self.label, float(self.shares[place]), columns, partial(self._steps, doc, known)
        )

    def _steps(self, doc: int, known: dict[str, float]) -> list[Equation]:
        (inner,) = self.scorer.shares(np.array([doc]))
        sides = (" + ".join(inner), " + ".join(map(number, inner.values())))
        share = Constant("weight", self.weight) * self.scaled
        return [
            *working("share", share, known | self.ends),
            Equation("score", *sides, known["score"]),
        ]


class FusedScorer(Scorer):
    """The weighted sum of several scorers, over whatever any of them matches."""

    def __init__(self, parts: list[tuple[str, float, Scorer]], method: str) -> None:
        self._parts = [_Part(*part, method) for part in parts]
        scorers = [part.scorer for part in self._parts]
        self.query = max((scorer.query for scorer in scorers), key=lambda query: len(query.terms))
        self._matches = union([scorer.matches for scorer in scorers])
        self.scope = scorers[0].scope
        self.notes = [note for scorer in scorers for note in scorer.notes]
        self.insights = [insight for scorer in scorers for insight in scorer.insights]
        self.scaled = METHODS[method]
        self.parts = {label: (weight, scorer) for label, weight, scorer in parts}

    @property
    def matches(self) -> Array:
        return self._matches

    @property
    def labels(self) -> list[str]:
        return [part.label for part in self._parts]

    def score(self, docs: Array) -> Array:
        return sum((part.at(docs) for part in self._parts), np.zeros(len(docs)))

    def rows(self, doc: int) -> list[Contribution]:
        return [part.row(doc) for part in self._parts]
