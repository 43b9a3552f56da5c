"""Pieces that many messages share."""

from collections.abc import Sequence

from tui_ir.i18n import _


def first_few(names: Sequence[str], most: int = 8) -> str:
    """A list that is short enough for a note, with a count of the names left out."""
    rest = _(" and {n} more", n=len(names) - most) if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def short_name(id: str, most: int) -> str:
    """An id that is too long loses its start, since paths and serial numbers differ at the end."""
    return id if len(id) <= most else "…" + id[len(id) - most + 1 :]
