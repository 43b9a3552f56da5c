"""Looks for the variant that reproduces a submission.

There are far too many combinations to try. The search goes on from whichever variant fits best so
far, judged on a few topics or terms. One that fits those is checked on all, and the first that it
fails on joins the few.
"""

from collections import Counter
from heapq import heappop, heappush

import numpy as np

from tui_ir.errors import Error
from tui_ir.teaching.marking.comparing import Comparer, Paired
from tui_ir.teaching.marking.submission import NOISE, Submission
from tui_ir.teaching.marking.variants import Variant, Variants

_MOST_TRIED, _MOST_TRIED_OF_OTHERS = 1100, 300
"""For the reference's weighting, and for each other one."""
_NEAR = 0.008
"""The misfit up to which a variant is worth naming, though it does not reproduce the output."""
_FEW_TOPICS, _FEW_TERMS = 2, 8


class VariantSearch:
    """The search for one submission, which first differs in the topic or term `differing`."""

    def __init__(
        self, comparer: Comparer, variants: Variants, submission: Submission, differing: str
    ) -> None:
        self._comparer, self._variants, self._submission = comparer, variants, submission
        lists = submission.lists
        longest = sorted(lists, key=lambda name: -len(lists[name].ids))
        few = longest[:_FEW_TOPICS] if submission.kind == "run" else longest[: 5 * _FEW_TERMS : 5]
        self._few = list(dict.fromkeys([differing, *few]))
        self._tried: dict[Variant, float] = {}

    def find(self) -> Variant | None:
        return next(filter(None, map(self._find_from, self._variants.starts)), None)

    def nearest(self) -> Variant | None:
        """After `find` has failed. Each slip must earn its place by halving the misfit."""
        near = [variant for variant, misfit in self._tried.items() if misfit < _NEAR]
        slips = self._variants.slips
        best = min(near, key=lambda v: (self._tried[v] + NOISE) * 2 ** len(slips(v)), default=None)
        if best is None:
            return None
        # The variant was chosen on a few topics or terms, and must be near on them all.
        system, submission = self._variants.system(best), self._submission
        misfits = [self._comparer.paired(submission, system, n).misfit for n in submission.lists]
        return best if np.mean(misfits) < _NEAR else None

    def _find_from(self, start: Variant) -> Variant | None:
        waiting: list[tuple[float, int, Variant]] = []
        turns: Counter[Variant] = Counter()
        most = _MOST_TRIED if start == self._variants.start else _MOST_TRIED_OF_OTHERS
        candidates, limit, seen = [start], len(self._tried) + most, set()
        while len(self._tried) < limit:
            for variant in candidates:
                if variant in self._tried:
                    continue
                self._tried[variant] = misfit = self._misfit(variant)
                if misfit == 0 and self._reproduces(variant):
                    return self._simplest(variant)
                # A slip that changes nothing must not be explored as if it were progress.
                if misfit == 0 or round(misfit, 12) not in seen:
                    seen.add(round(misfit, 12))
                    heappush(waiting, (misfit, len(self._tried), variant))
            if not waiting:
                break
            # Fine-tuning k1 and b could use up the search, so each turn at it costs more.
            while (best := heappop(waiting))[0] < (due := self._due(best[2], turns)):
                heappush(waiting, (due, *best[1:]))
            turns[best[2].untuned] += 1
            candidates = list(self._variants.neighbours(best[2]))
        return None

    def _due(self, variant: Variant, turns: Counter[Variant]) -> float:
        return self._tried[variant] * 1.15 ** turns[variant.untuned]

    def _misfit(self, variant: Variant) -> float:
        """0 if it reproduces the few topics or terms."""
        try:
            pairs = self._pairs(variant)
        except Error:
            # This collection cannot take the variant, as when a formula has no finite value.
            return float("inf")
        # Any order is right among documents that match nothing, so that explains no order.
        if any(p.theirs is None and 2 * np.count_nonzero(p.ours) < len(p.ours) for p in pairs):
            return float("inf")
        is_wrong = any(pair.wrong.any() for pair in pairs)
        return sum(pair.misfit for pair in pairs) / len(pairs) + 1e-9 if is_wrong else 0.0

    def _pairs(self, variant: Variant) -> list[Paired]:
        system = self._variants.system(variant)
        return [self._comparer.paired(self._submission, system, name) for name in self._few]

    def _reproduces(self, variant: Variant) -> bool:
        system = self._variants.system(variant)
        failing = next(self._comparer.differing(self._submission, system), None)
        self._few += [] if failing is None else [failing]
        return failing is None

    def _simplest(self, variant: Variant) -> Variant:
        """Without the slips that it does not need."""
        for key, usual in self._variants.slips(variant).items():
            simpler = variant.changed({key: usual})
            if self._misfit(simpler) == 0 and self._reproduces(simpler):
                variant = simpler
        return variant
