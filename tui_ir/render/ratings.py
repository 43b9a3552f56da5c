"""Recommendations, the parts of a prediction, and how recommenders measure up."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from tui_ir.i18n import _, ngettext
from tui_ir.plumbing.wording import first_few
from tui_ir.render.blocks import Block
from tui_ir.render.numbers import decimal, decimals, exact, formatted, signed
from tui_ir.render.palette import BAD, FAINT, GOOD, STRONG, ink
from tui_ir.render.table import Bar, Cell, Column, Entry, Table
from tui_ir.render.text import paragraphs

if TYPE_CHECKING:
    from tui_ir.recommend.held_out import Evaluation
    from tui_ir.recommend.prediction import Addend, Prediction
    from tui_ir.recommend.recommender import Recommendation
    from tui_ir.recommend.votes import Vote

NEIGHBOUR = ink(0)
TERM = ink(1)
_MEANS = ("mean", "user mean", "item mean")


def top_table(found: Sequence["Recommendation"]) -> Table:
    has_titles = any(item.title != item.id for item in found)
    columns = [Column("#"), Column(_("item"), text=True), Column(_("predicted"), format=decimal)]
    rows: list[list[Entry]] = [[rank, item.id, item.score] for rank, item in enumerate(found, 1)]
    if any(item.votes is not None for item in found):
        columns[2:2] = [Column(_("votes"), format=decimal)]
        columns += [Column(_("liked by"), text=True, optional=1)]
        for row, item in zip(rows, found, strict=True):
            row.insert(2, float(sum(vote.similarity for vote in item.votes or ())))
            row.append(first_few([vote.user for vote in item.votes or ()], 2))
    if has_titles:
        columns += [Column(_("title"), text=True, least=20)]
        rows = [[*row, item.title] for row, item in zip(rows, found, strict=True)]
    return Table(columns, rows)


def likes_table(votes: Sequence["Vote"]) -> Table:
    """The similar users who liked an item, and last the sum that places it in the list."""
    columns = [Column(_("liked by"), text=True), Column(_("sim"), format=decimal)]
    rows: list[list[Entry]] = [[Cell(v.user, NEIGHBOUR.style), v.similarity] for v in votes]
    total = sum(vote.similarity for vote in votes)
    return Table(columns, [*rows, [Cell(_("votes"), STRONG), Cell(float(total), STRONG)]])


def _label(part: "Addend", title: Callable[[str], str]) -> Cell:
    if part.kind == "term":
        return Cell(f"“{part.id}”", TERM.style)
    if part.kind in ("user", "item"):
        return Cell(title(part.id) if part.kind == "item" else part.id, NEIGHBOUR.style)
    labels = {
        "mean": _("mean"),
        "user mean": _("user's mean"),
        "item mean": _("item's mean"),
        "user bias": _("user's bias"),
        "item bias": _("item's bias"),
        "limit": _("off the scale"),
    }
    return Cell(labels[part.kind])


def parts_table(prediction: "Prediction", title: Callable[[str], str]) -> Table:
    """A row for each part of a prediction, and last their sum."""
    parts = prediction.parts
    kinds = {part.kind for part in parts}
    has_neighbours = not kinds.isdisjoint(("user", "item"))
    has_weights = has_neighbours or "term" in kinds
    columns = [Column(_("part"), text=True, least=13, heading="")]
    if has_neighbours:
        columns += [Column(_("rated"), optional=2, format=exact)]
        columns += [Column(_("in common"), optional=4)]
    if has_weights:
        weight, value = (_("weight"), _("value")) if "term" in kinds else (_("sim"), _("deviation"))
        columns += [Column(weight, optional=1, format=decimal)]
        columns += [Column(value, optional=3, format=signed)]
    columns += [Column(_("share"), format=decimal), Column.of_bars(29, optional=5, least=9)]
    top = max((abs(part.share) for part in parts if part.kind not in _MEANS), default=0)

    def row(part: "Addend") -> list[Entry]:
        cells: list[Entry] = [_label(part, title)]
        is_neighbour = part.rating is not None
        if has_neighbours:
            cells += [part.rating, part.count] if is_neighbour else ["", ""]
        if has_weights:
            cells += [part.weight, part.value] if is_neighbour or part.kind == "term" else ["", ""]
        if part.kind in _MEANS:
            return [*cells, part.share, ""]
        share = Cell(part.share, BAD if part.share < 0 else GOOD, text=signed(part.share))
        return [*cells, share, Bar(part.share, top, diverging=True)]

    blanks = [""] * (len(columns) - 3)
    total: list[Entry] = [
        Cell(_("prediction"), STRONG),
        *blanks,
        Cell(prediction.score, STRONG),
        "",
    ]
    return Table(columns, [*map(row, parts), total])


def arithmetic(part: "Addend") -> str:
    """How a part's share comes about, in numbers."""
    factors = [formatted(part.blend, ".3g")] * (abs(part.blend - 1) > 1e-9)
    factors += [decimal(part.weight)] * (part.kind in ("user", "item", "term"))
    quotient = "" if part.kind in ("term", "limit") else f"/{exact(round(part.divisor, 3))}"
    factors.append(exact(round(part.value, 3)) if part.kind in _MEANS else decimal(part.value))
    return f"{'·'.join(factors)}{quotient} = {decimal(part.share)}"


def meaning(part: "Addend") -> str:
    """The same arithmetic, in words."""
    if part.kind in ("user", "item"):
        words = _("similarity·deviation/(Σ similarities + damping)")
    elif part.kind == "term":
        words = _("weight in the profile·tf-idf in the item")
    elif part.kind == "limit":
        words = _("what lies beyond the lowest or the highest rating")
    elif part.kind in _MEANS:
        words = _("Σ ratings/count")
    else:
        words = _("Σ deviations/(count + damping)")
    return words if abs(part.blend - 1) < 1e-9 else _("part of the blend·{rest}", rest=words)


def evaluation_blocks(evaluation: "Evaluation", width: int | None) -> list[Block]:
    measures = list(evaluation.results[0].top)
    columns = [Column(_("model"), text=True, least=18)]
    columns += [Column(name, format=decimals(4)) for name in ("RMSE", "MAE", *measures)]
    rows = [(r.name, r.rmse, r.mae, *r.top.values()) for r in evaluation.results]
    facts = [
        ngettext(
            "Errors are over {n} held-out rating; lower is better.",
            "Errors are over {n} held-out ratings; lower is better.",
            evaluation.ratings,
        ),
        ngettext(
            "Top lists are of {n} user; a held-out rating of {liked:g} or more is relevant.",
            "Top lists are of {n} users; a held-out rating of {liked:g} or more is relevant.",
            evaluation.users,
            liked=evaluation.liked_from,
        ),
    ]
    return [Table(columns, rows), [], *paragraphs(facts, width or 100, FAINT)]
