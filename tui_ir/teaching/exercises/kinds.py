"""Every kind of exercise, by name, and the variants that a seed makes of one."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from random import Random
from typing import NamedTuple

from tui_ir.errors import SettingError
from tui_ir.i18n import N_, _
from tui_ir.teaching.exercises import measures, postings, scores, votes
from tui_ir.teaching.exercises.exercise import Exercise, Pointless


class ExerciseKind(NamedTuple):
    """A kind of exercise. Pass its `title` to `_` to show it."""

    title: str
    draw: Callable[[Random], Exercise]
    """Makes one from random data, or raises `Pointless`."""


KINDS = {
    "index": ExerciseKind(N_("Building the index"), postings.index),
    "boolean": ExerciseKind(N_("Boolean queries"), postings.boolean),
    "merge": ExerciseKind(N_("Merging two posting lists"), postings.merge),
    "compression": ExerciseKind(N_("Compressing a posting list"), postings.compression),
    "edits": ExerciseKind(N_("Edit distance"), postings.edits),
    "tfidf": ExerciseKind(N_("tf·idf and the cosine"), scores.tfidf),
    "bm25": ExerciseKind(N_("Ranking with BM25"), scores.bm25),
    "rocchio": ExerciseKind(N_("Rocchio's feedback"), scores.rocchio),
    "evaluation": ExerciseKind(N_("Measuring a ranking"), measures.evaluation),
    "kappa": ExerciseKind(N_("Agreement between judges"), measures.kappa),
    "pagerank": ExerciseKind(N_("PageRank by hand"), votes.pagerank),
    "recommend": ExerciseKind(N_("Predicting a rating"), votes.recommend),
}

MOST_VARIANTS = 200
"""Every kind has more different exercises than this."""
_DRAWS_A_REPEAT = 4


def kind_named(name: str) -> ExerciseKind:
    if name not in KINDS:
        cause = _("“{name}” is no kind of exercise; use {known}")
        raise SettingError(cause.format(name=name, known=", ".join(KINDS)))
    return KINDS[name]


def kind_and_seed(text: str) -> tuple[str, int]:
    """Read `tfidf` or `tfidf 7`, as a lesson names an exercise."""
    name, *rest = text.split()
    kind_named(name)
    if not re.fullmatch(r"[0-9]{0,18}", seed := " ".join(rest)):
        raise SettingError(_("{name} must be a whole number, not “{text}”", name="seed", text=seed))
    return name, int(seed or 1)


def variants_of(name: str, seed: int) -> Iterator[Exercise]:
    """`MOST_VARIANTS` exercises, each made when it is asked for, and no two alike."""
    kind, random, seen = kind_named(name), Random(f"{name} {seed}"), set[str]()
    drawn = Counter[str]()
    while len(seen) < MOST_VARIANTS:
        with suppress(Pointless):
            exercise = kind.draw(random)
            drawn[answers := str([question.answer for question in exercise.questions])] += 1
            # Shared answers can be copied, but a kind may have too few for none to come again.
            if exercise.statement not in seen and drawn[answers] % _DRAWS_A_REPEAT == 1:
                seen.add(exercise.statement)
                yield exercise
