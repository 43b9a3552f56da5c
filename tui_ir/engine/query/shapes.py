"""How the words that a piece of a query names must lie in a text."""

from collections.abc import Sequence
from itertools import pairwise
from operator import add

from tui_ir.engine.analysis.words import UNSPACED, without_clitics, words_of
from tui_ir.engine.query import syntax
from tui_ir.engine.query.expansion import Between, Either, Like, Slot, Within, slots_of
from tui_ir.engine.query.matches import Shape
from tui_ir.engine.query.proximity import Link
from tui_ir.engine.query.syntax import Node
from tui_ir.errors import QueryError
from tui_ir.i18n import _

MAX_EDITS = 3


def shape_of(node: Node) -> Shape | None:
    runs: tuple[tuple[Slot, ...], ...]
    if isinstance(node, syntax.Phrase) and node.slop > 1:
        runs = tuple((slot,) for slot in slots_of(node.text))
        return Shape(runs, (Link(node.slop, True),) * (len(runs) - 1)) if runs else None
    if isinstance(node, syntax.Near):
        runs = tuple(map(_run, node.children))
        links = tuple(Link(distance, False) for distance in node.distances)
        if not all(runs):
            raise QueryError(_("NEAR and SENTENCE need a word on each side"), node.span)
        return Shape(runs, links)
    run = _run(node)
    return Shape((run,)) if run else None


def _run(node: Node) -> tuple[Slot, ...]:
    """The slots of a node that stands for adjacent words."""
    match node:
        case syntax.Word(text):
            return tuple(slots_of(without_clitics(text)))
        case syntax.Phrase(text, 1):
            return tuple(slots_of(text))
        case syntax.Fuzzy(text, edits) if edits <= MAX_EDITS:
            *before, last = words_of(text) or [""]
            return (*map(Like, before), Within(last, edits)) if last else ()
        case syntax.Fuzzy():
            raise QueryError(_("at most {n} edits are allowed", n=MAX_EDITS), node.span)
        case syntax.Range(low, high, includes_low, includes_high):
            low, high = (" ".join(words_of(end)) for end in (low, high))
            return (Between(low, high, includes_low, includes_high),)
        case syntax.InField(name):
            cause = _("name the field outside, as in {name}:(a NEAR/3 b)", name=name)
            raise QueryError(cause, node.span)
        case syntax.Or(children) | syntax.SideBySide(children):
            runs = [_run(child) for child in children]
            if all(len(run) == 1 for run in runs):
                return (Either(tuple(slot for (slot,) in runs)),)
    cause = _("NEAR and SENTENCE join words, patterns, exact phrases or an OR of words")
    raise QueryError(cause, node.span)


def label_of(shape: Shape) -> str:
    def show(run: Sequence[Slot]) -> str:
        bare = len(run) == 1 and (shape.links or not isinstance(run[0], Like))
        if bare:
            return str(run[0])
        words = list(map(str, run))
        gaps = ["" if all(map(UNSPACED.match, pair)) else " " for pair in pairwise(words)]
        return '"' + "".join(map(add, ["", *gaps], words)) + '"'

    if shape.links and shape.links[0].ordered:
        return f"{show([slot for (slot,) in shape.runs])}~{shape.links[0].distance}"
    label = show(shape.runs[0])
    for (distance, _ordered), run in zip(shape.links, shape.runs[1:], strict=True):
        label += f" {'SENTENCE' if distance is None else f'NEAR/{distance}'} {show(run)}"
    return label
