"""Looks for the variants that reproduce a submission.

There are far too many combinations to try. The search goes on from whichever variant fits best so
far, judged on a few topics or terms. One that fits those is checked on all, and the first that it
fails on joins the few. A choice that is a number is also fitted to the scores, by least squares.
"""

from collections import Counter
from collections.abc import Iterable
from heapq import heappop, heappush
from itertools import product
from math import inf, isclose

import numpy as np
from scipy.optimize import least_squares

from tui_ir.engine.arrays import Array
from tui_ir.errors import Error
from tui_ir.teaching.marking.comparing import Comparer, Paired
from tui_ir.teaching.marking.submission import Submission
from tui_ir.teaching.marking.variants import Variant, Variants

_MOST_TRIED, _MOST_TRIED_OF_OTHERS = 900, 350
"""For the reference's weighting, and for each other one."""
_FEW_TOPICS, _FEW_TERMS = 2, 8
_AS_GOOD = 1.5
"""An error up to this many times another fits as well, for all that rounding lets one tell."""
_SCORES_A_SLIP, _RANKS_A_SLIP = 5, 20
"""With fewer results than this for each of its slips, a variant may fit them by chance."""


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
        self._has_scores = submission.has_values and submission.kind != "postings"

    def find(self, right: Variant) -> list[Variant]:
        """The simplest that reproduce it: several only if the file cannot tell them apart."""
        found = next(filter(None, map(self._find_from, self._variants.starts(right))), [])
        sizes = {variant: len(self._variants.slips(variant)) for variant in found}
        lists = self._submission.lists.values()
        most = sum(len(listed.ids) for listed in lists)
        if self._has_scores:
            # Any variant that matches nothing gives a score of 0, so zeros are no evidence.
            scores = (listed.values for listed in lists if listed.values is not None)
            most = sum(int(np.count_nonzero(each)) for each in scores) // _SCORES_A_SLIP
        elif self._submission.kind == "run" and self._variants.reference.model.ranked:
            most //= _RANKS_A_SLIP
        simplest = [v for v, size in sizes.items() if size == min(most, *sizes.values())]
        if not self._has_scores or len(simplest) < 2:
            return simplest
        # Equal errors are of one formula written in two ways.
        errors: dict[Variant, float] = {}
        for variant in simplest:
            theirs, ours = self._numbers(variant, self._submission.lists)
            error = float(np.linalg.norm(theirs - ours))
            if not any(isclose(error, e, rel_tol=1e-4, abs_tol=1e-12) for e in errors.values()):
                errors[variant] = error
        return [v for v, error in errors.items() if error <= _AS_GOOD * min(errors.values())]

    def _find_from(self, start: Variant) -> list[Variant]:
        waiting: list[tuple[float, int, Variant]] = []
        turns: Counter[Variant] = Counter()
        seen: set[float] = set()

        def among(candidates: Iterable[Variant]) -> list[Variant]:
            found = []
            for variant in candidates:
                if variant in self._tried:
                    continue
                self._tried[variant] = misfit = self._misfit(variant)
                if misfit == 0 and self._reproduces(variant):
                    found.append(self._simplest(variant))
                # A slip that changes nothing must not be explored as if it were progress.
                elif misfit == 0 or (misfit < inf and round(misfit, 12) not in seen):
                    seen.add(round(misfit, 12))
                    heappush(waiting, (misfit, len(self._tried), variant))
            return found

        most = _MOST_TRIED if start.weighting == self._variants.start.weighting else 0
        limit, found = len(self._tried) + (most or _MOST_TRIED_OF_OTHERS), among([start])
        if not waiting:
            waiting.append((inf, 0, start))
        while waiting and not found and len(self._tried) < limit:
            # Fine-tuning k1 and b could use up the search, so each turn at it costs more.
            while (best := heappop(waiting))[0] < (due := self._due(best[2], turns)):
                heappush(waiting, (due, *best[1:]))
            turns[(variant := best[2]).untuned] += 1
            found = among(self._variants.neighbours(variant, self._has_scores))
            if self._has_scores and not found and self._tried[variant] < inf:
                fits = product(self._variants.numbers(variant), (False, True))
                found = among(self._fitted(variant, *fit) for fit in fits)
        return found

    def _due(self, variant: Variant, turns: Counter[Variant]) -> float:
        return self._tried[variant] * 1.15 ** turns[variant.untuned]

    def _fitted(self, variant: Variant, numbers: dict[str, float], any_scale: bool) -> Variant:
        """With the values of these numbers that fit best, in as few digits as fit as well.

        A fit at `any_scale` sees past a second slip, such as the base, that multiplies every score.
        """

        def gaps(variant: Variant) -> Array:
            theirs, ours = self._numbers(variant, self._few)
            return theirs - ours * ((theirs @ ours) / (ours @ ours or 1) if any_scale else 1)

        def at(logarithms: Array, digits: int = 15) -> Variant:
            values = (float(f"{value:.{digits}g}") for value in np.exp(logarithms.clip(-20, 30)))
            texts = (np.format_float_positional(value, trim="-") for value in values)
            return variant.changed(dict(zip(numbers, texts, strict=True)))

        # Fitting logarithms keeps the numbers positive, and reaches one a thousand times too large.
        first = np.log(np.maximum(list(numbers.values()), 0.01))
        best = least_squares(lambda x: gaps(at(x)), first, max_nfev=20).x
        if "N" in numbers:
            return variant.changed({"N": f"{np.exp(best[0].clip(0, 30)):.0f}"})
        least = np.linalg.norm(gaps(at(best)))
        rounded = (at(best, digits) for digits in range(1, 7))
        fitting = (v for v in rounded if np.linalg.norm(gaps(v)) <= _AS_GOOD * least + 1e-7)
        return next(fitting, at(best, 6))

    def _numbers(self, variant: Variant, names: Iterable[str]) -> tuple[Array, Array]:
        """Theirs and the variant's, for the documents that they list."""
        listed = [pair.listed for pair in self._pairs(variant, names)]
        theirs, ours = np.nan_to_num(np.concatenate(listed, axis=1)).clip(-1e9, 1e9)
        return theirs, ours

    def _misfit(self, variant: Variant) -> float:
        """0 if it reproduces the few topics or terms."""
        try:
            pairs = self._pairs(variant, self._few)
        except Error:
            # This collection cannot take the variant, as when a formula has no finite value.
            return inf
        # Any order is right among documents that match nothing, so that explains no order.
        if any(p.theirs is None and 2 * np.count_nonzero(p.ours) < len(p.ours) for p in pairs):
            return inf
        if not any(pair.wrong.any() for pair in pairs):
            return 0.0
        misfit = sum(pair.misfit for pair in pairs) / len(pairs) + 1e-9
        return misfit if misfit < inf else inf

    def _pairs(self, variant: Variant, names: Iterable[str]) -> list[Paired]:
        program = self._variants.program(variant)
        return [self._comparer.paired(self._submission, program, name) for name in names]

    def _reproduces(self, variant: Variant) -> bool:
        program = self._variants.program(variant)
        failing = next(self._comparer.differing(self._submission, program), None)
        self._few += [] if failing is None else [failing]
        return failing is None

    def _simplest(self, variant: Variant) -> Variant:
        """Without the slips that it does not need."""
        for key, usual in self._variants.slips(variant).items():
            for value in self._variants.conventions.get(key, (usual,)):
                simpler = variant.changed({key: value})
                if self._misfit(simpler) == 0 and self._reproduces(simpler):
                    variant = simpler
                    break
        return variant
