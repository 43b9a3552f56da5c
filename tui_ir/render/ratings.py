"""Recommendations, the parts of a prediction, and how recommenders measure up."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from tui_ir.i18n import _, ngettext
from tui_ir.render.bars import diverging_bar
from tui_ir.render.palette import BAD, FAINT, GOOD, STRONG, ink
from tui_ir.render.table import Column, decimal, table
from tui_ir.render.text import Line, paragraphs, span, width_of

if TYPE_CHECKING:
    from tui_ir.recommend.held_out import Evaluation
    from tui_ir.recommend.prediction import Addend, Prediction
    from tui_ir.recommend.recommender import Recommendation

NEIGHBOUR = ink(0)
TERM = ink(1)
_MEANS = ("mean", "user mean", "item mean")
_BAR_HALVES = range(4, 15)


def top_table(found: Sequence["Recommendation"], width: int | None) -> list[Line]:
    has_titles = any(item.title != item.id for item in found)
    columns = [Column("#"), Column(_("item"), text=True), Column(_("predicted"))]
    columns += [Column(_("title"), text=True, least=20)] * has_titles
    rows = [
        [str(rank), item.id, decimal(item.score), item.title][: len(columns)]
        for rank, item in enumerate(found, 1)
    ]
    return table(columns, rows, width)


def _label(part: "Addend", title: Callable[[str], str]) -> Line:
    if part.kind == "term":
        return span(f"“{part.id}”", TERM.style)
    if part.kind in ("user", "item"):
        return span(title(part.id) if part.kind == "item" else part.id, NEIGHBOUR.style)
    labels = {
        "mean": _("mean"),
        "user mean": _("user's mean"),
        "item mean": _("item's mean"),
        "user bias": _("user's bias"),
        "item bias": _("item's bias"),
        "limit": _("off the scale"),
    }
    return span(labels[part.kind])


def _share(part: "Addend") -> Line:
    if part.kind in _MEANS:
        return span(decimal(part.share))
    return span(f"{part.share + 0.0:+.3f}", BAD if part.share < 0 else GOOD)


def parts_table(
    prediction: "Prediction", title: Callable[[str], str], width: int | None
) -> list[Line]:
    """The heading, a line for each part, and last their sum."""
    parts = prediction.parts
    kinds = {part.kind for part in parts}
    has_neighbours = not kinds.isdisjoint(("user", "item"))
    has_weights = has_neighbours or "term" in kinds
    columns = [
        Column("", text=True, least=13),
        *[Column(_("rated"), optional=2), Column(_("in common"), optional=4)] * has_neighbours,
        *[
            Column(_("weight") if "term" in kinds else _("sim"), optional=1),
            Column(_("value") if "term" in kinds else _("deviation"), optional=3),
        ]
        * has_weights,
        Column(_("share")),
    ]

    def row(part: "Addend") -> list[Line | str]:
        is_neighbour = part.rating is not None
        evidence = [f"{part.rating:g}", str(part.count)] if is_neighbour else ["", ""]
        factors = [decimal(part.weight), f"{part.value:+.3f}"]
        if not is_neighbour and part.kind != "term":
            factors = ["", ""]
        return [
            _label(part, title),
            *evidence * has_neighbours,
            *factors * has_weights,
            _share(part),
        ]

    total: list[Line | str] = [span(_("prediction"), STRONG), *[""] * (len(columns) - 2)]
    lines = table(
        columns, [*map(row, parts), [*total, span(decimal(prediction.score), STRONG)]], width
    )
    half = min(((width or 0) - width_of(lines[0]) - 3) // 2, _BAR_HALVES[-1])
    if half in _BAR_HALVES:
        top = max((abs(part.share) for part in parts if part.kind not in _MEANS), default=0)
        for number, part in enumerate(parts, 1):
            if part.kind not in _MEANS:
                lines[number] += span("  ") + diverging_bar(part.share, top, half)
    return lines


def arithmetic(part: "Addend") -> str:
    """How a part's share comes about, in numbers."""
    factors = [f"{part.blend:.3g}"] * (abs(part.blend - 1) > 1e-9)
    factors += [decimal(part.weight)] * (part.kind in ("user", "item", "term"))
    quotient = "" if part.kind in ("term", "limit") else f"/{round(part.divisor, 3):.10g}"
    return f"{'·'.join([*factors, decimal(part.value)])}{quotient} = {decimal(part.share)}"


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


def evaluation_lines(evaluation: "Evaluation", width: int | None) -> list[Line]:
    measures = list(evaluation.results[0].top)
    columns = [Column(_("model"), text=True, least=18), *map(Column, ["RMSE", "MAE", *measures])]
    rows = [
        [result.name, *(decimal(v, 4) for v in (result.rmse, result.mae, *result.top.values()))]
        for result in evaluation.results
    ]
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
    return [*table(columns, rows, width), [], *paragraphs(facts, width or 100, FAINT)]
