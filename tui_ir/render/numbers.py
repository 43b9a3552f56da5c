"""How numbers are written for a reader. Every form goes through `formatted`."""

from collections.abc import Callable, Iterable

from tui_ir.i18n import localized
from tui_ir.plumbing import rounding

NumberFormat = Callable[[float], str]

MISSING = "–"


def formatted(value: float, spec: str) -> str:
    """`value` under one of Python's format specifications."""
    # Adding 0 turns a negative zero into a plain one.
    return localized(format(value + 0, spec))


def whole(value: float) -> str:
    return formatted(value, ",.0f")


def decimal(value: float | None, places: int = 3) -> str:
    """From a thousand on, the decimals are left out."""
    if value is None:
        return MISSING
    return formatted(value, f".{places if abs(value) < 1000 else 0}f")


def decimals(places: int) -> NumberFormat:
    return lambda value: decimal(value, places)


def signed(value: float, places: int = 3) -> str:
    return formatted(value, f"+.{places}f")


def percent(share: float) -> str:
    return formatted(share, ".0%")


def exact(value: float) -> str:
    """With as many decimals as it has, short of the noise of arithmetic."""
    return formatted(value, ",.10g")


def p_value(p: float) -> str:
    return f"<{decimal(0.001)}" if p < 0.001 else decimal(p)


def usual(value: float) -> str:
    """A count in full, and any other number as formulas round it."""
    return whole(value) if isinstance(value, int) else rounding.rounded(value)


def alike(values: Iterable[float | None]) -> NumberFormat:
    """One format for values that stand together. Counts get no decimals: 29.000 misleads."""
    are_counts = all(value is None or value % 1 == 0 for value in values)
    return rounding.number if are_counts else rounding.rounded
