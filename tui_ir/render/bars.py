"""Numbers as lengths."""

from collections.abc import Sequence

from rich.style import Style

from tui_ir.render.palette import BAD, GOOD, RULE, Ink
from tui_ir.render.text import Line, span


def bar(value: float, top: float, width: int, style: Style | None = None) -> Line:
    """A bar that `top` fills. It is a thick line, so that bars on adjacent rows stay apart."""
    halves = round(2 * width * min(value / top, 1)) if top > 0 and value > 0 else 0
    return span(("━" * (halves // 2) + "╸" * (halves % 2)).ljust(width), style)


def stacked_bar(shares: Sequence[tuple[float, Ink]], top: float, width: int) -> Line:
    """The shares end to end, each in its own colour; those that take away are drawn as minuses."""
    line: Line = []
    total, drawn = 0.0, 0
    for share, ink in sorted(shares, key=lambda entry: entry[0] < 0):
        total += abs(share)
        # Rounding the running total keeps the whole length true.
        cells = min(round(width * total / top), width) - drawn if top > 0 else 0
        if cells > 0:
            line += span(("█" if share > 0 else "−") * cells, ink.style)
            drawn += cells
    return line + span(" " * (width - drawn))


def diverging_bar(value: float, top: float, half: int) -> Line:
    """A bar left of a centre line for a loss, or right of it for a gain."""
    whole, part = divmod(round(2 * half * abs(value) / top) if value else 0, 2)
    left, right = ("╺" * part + "━" * whole, "") if value < 0 else ("", "━" * whole + "╸" * part)
    return span(left.rjust(half), BAD) + span("│", RULE) + span(right.ljust(half), GOOD)


def progress_bar(fraction: float, width: int) -> Line:
    done = round(fraction * width)
    return span("█" * done, GOOD) + span("░" * (width - done), RULE)
