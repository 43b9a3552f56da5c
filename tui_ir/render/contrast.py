"""Why one document beats another, term by term."""

from collections.abc import Mapping

from tui_ir.engine.scoring import Contrast, Explanation
from tui_ir.i18n import _
from tui_ir.plumbing.rounding import number
from tui_ir.render.blocks import Block
from tui_ir.render.numbers import decimal, signed
from tui_ir.render.palette import BAD, FAINT, STRONG, Ink
from tui_ir.render.table import Bar, Cell, Column, Entry, Table
from tui_ir.render.text import paragraphs


def contrast_title(contrast: Contrast) -> str:
    """A document that is not retrieved loses, whatever it would have scored."""
    own, other = ((not e.mismatch, e.score) for e in (contrast.first, contrast.second))
    ids = {"first": contrast.first.id, "second": contrast.second.id}
    if own == other:
        return _("Documents {first} and {second} tie", **ids)
    if own > other:
        return _("Why document {first} beats {second}", **ids)
    return _("Why document {first} loses to {second}", **ids)


def contrast_table(contrast: Contrast, inks: Mapping[str, Ink]) -> Table:
    sides, differences = (contrast.first, contrast.second), contrast.differences
    top = max(map(abs, differences.values()), default=0)

    def cells(side: Explanation, label: str) -> list[Entry]:
        tf = next((row.columns.get("tf") for row in side.rows if row.label == label), None)
        return [Cell(tf, FAINT), side.contributions.get(label)]

    rows: list[list[Entry]] = [
        [
            Cell(label, drawn=inks[label].label(label)),
            *(cell for side in sides for cell in cells(side, label)),
            gap,
            Bar(gap, top, diverging=True),
        ]
        for label, gap in differences.items()
    ]
    totals = [cell for side in sides for cell in ("", Cell(side.score, STRONG))]
    rows.append([Cell(_("score"), STRONG), *totals, Cell(contrast.gap, STRONG), ""])
    columns = [Column(_("term"), text=True, least=12)]
    for letter in "AB":
        columns += [
            Column(f"tf {letter}", optional=1, format=number),
            Column(letter, format=decimal),
        ]
    return Table([*columns, Column("A − B", format=signed), Column.of_bars(17, 2, 17)], rows)


def contrast_blocks(contrast: Contrast, inks: Mapping[str, Ink], width: int) -> list[Block]:
    blocks: list[Block] = []
    for letter, side in zip("AB", (contrast.first, contrast.second), strict=True):
        blocks += paragraphs([f"{letter}: {side.id}"], width, FAINT)
        blocks += paragraphs(filter(None, [side.mismatch]), width, BAD)
    return [*blocks, [], contrast_table(contrast, inks)]
