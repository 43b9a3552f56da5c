"""The digits with which formulas, and the tables beside them, write a value."""

from math import isclose, isfinite

from tui_ir.i18n import localized


def _digits(value: float) -> str:
    size = abs(value)
    if 0 < size < 1e-4:
        return f"{value:.1e}"
    return f"{value + 0.0:.{0 if size >= 1000 else 5 if 0 < size < 0.02 else 3}f}"


def rounded(value: float) -> str:
    """Three decimals, or more if those would say next to nothing."""
    return localized(_digits(value))


def is_exact(value: float) -> bool:
    """Whether rounding loses nothing but the noise of arithmetic."""
    return isclose(float(_digits(value)), value, rel_tol=1e-7)


def number(value: float) -> str:
    """A value as formulas print it: as tables do, less the zeros that end an exact one."""
    if not isfinite(value):
        return "∞"
    return localized(f"{float(_digits(value)):.15g}") if is_exact(value) else rounded(value)
