"""Collects the data behind whatever tables and plots are drawn, for a handout."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from tui_ir.reading.formats.spreadsheet import csv_text

Data = Sequence[Sequence[str | float]]
"""A heading, then rows."""

_captured: ContextVar[list[Data] | None] = ContextVar("captured", default=None)
_NUMBER = re.compile(r"[-+]?(0|[1-9]\d{0,2}(,\d{3})+|[1-9]\d{0,14})(\.\d+)?(e[-+]\d+)?")
_DRAWING = re.compile(r"[━╸╺│ ]*")


def offer(data: Callable[[], Data]) -> None:
    if (captured := _captured.get()) is not None:
        captured.append(data())


@contextmanager
def capturing() -> Iterator[list[Data]]:
    captured: list[Data] = []
    token = _captured.set(captured)
    try:
        yield captured
    finally:
        _captured.reset(token)


def _cleaned(data: Data) -> list[list[str | float]]:
    """Numbers as numbers, labels without their swatches, and no columns that were only bars."""

    def value(cell: str | float) -> str | float:
        if not isinstance(cell, str):
            return cell
        text = re.sub("^[█▓▒▚▄░●▲■◆×▼] ", "", cell.strip())
        text = {"✗": "0", "·": "", "–": ""}.get(
            text, re.sub(r"^✓(?=\d)|(?<=\.\d{4})[*?]$", "", text)
        )
        if not _NUMBER.fullmatch(text):
            return text
        digits = text.replace(",", "")
        return int(digits) if digits.lstrip("+-").isdigit() else float(digits)

    kept = [
        n
        for n in range(len(data[0]))
        if not all(_DRAWING.fullmatch(str(row[n])) for row in data[1:])
    ]
    # A heading such as "= share" would be a formula to a spreadsheet.
    heading = [re.sub("^[=+] ", "", str(title)) for title in data[0]]
    return [[value(row[n]) for n in kept] for row in (heading, *data[1:])]


def as_csv(tables: Sequence[Data]) -> str:
    return "\ufeff" + "\n".join(csv_text(_cleaned(data)) for data in tables)


def as_dat(tables: Sequence[Data]) -> str:
    """For pgfplots: columns between spaces, and text with nothing in it that TeX would act on."""

    def cell(value: str | float) -> str:
        if not isinstance(value, str):
            return "nan" if value != value else f"{value:.10g}"
        return re.sub(r"[^\w.:=@+-]+|_", "-", value).strip("-") or "nan"

    return "\n".join(
        "".join(" ".join(map(cell, row)) + "\n" for row in _cleaned(data)) for data in tables
    )
