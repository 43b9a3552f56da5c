"""CSV that a spreadsheet shows as text, whatever the text begins with."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

# A text that begins with an apostrophe gets one too, so that `restore` can always remove one.
_LIVE = re.compile(r"\s*[=+\-@＝＋－＠]|['\t\r]")


def defuse(text: str) -> str:
    return f"'{text}" if _LIVE.match(text) else text


def restore(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _LIVE.match(cell[1:]) else cell


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """Numbers stay numbers. Text is quoted, since some locales split rows at semicolons."""
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(
        [defuse(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return out.getvalue()
