"""Numbers with either decimal mark, booleans in two languages, and ways of writing "nothing"."""

import re
from decimal import Decimal
from numbers import Real

from tui_ir.engine.analysis.words import fold

_MISSING = {
    "", "-", "--", "–", "—", "?", "n/a", "na", "n.a.", "n/d", "nd", "n.d.", "s/d", "s/n", "null",
    "none", "nan", "nat", "\\n", "#n/a", "#n/d", "#value!", "#¡valor!", "#div/0!", "#¡div/0!",
    "#ref!", "#¡ref!", "unknown", "desconocido",
}  # fmt: skip
_BOOLEANS = {
    **dict.fromkeys(("yes", "true", "t", "y", "1", "si", "verdadero"), 1.0),
    **dict.fromkeys(("no", "false", "f", "n", "0", "falso"), 0.0),
}
_UNITS = re.compile(r"^(?:[$€£¥]|EUR|USD)\s*|(?<=^-)[$€£¥]|\s*(?:[$€£¥%]|EUR|USD)$")
# A leading zero, a telephone's country code, or a letter that only looks like an exponent.
_CODE = re.compile(r"0\d[\d ]*|\+(?:\d ?){8,}|\d+[eE]\d+")
_AS_ASCII = str.maketrans("−－．，０１２３４５６７８９", "--.,0123456789")
_GROUPING = "'’ \u00a0\u202f"
_SPELLINGS = {
    mark: re.compile(
        rf"[-+]?(?:(?:[1-9]\d{{0,2}}(?:[{other}{_GROUPING}]\d{{3}})+|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)"
        r"(?:[eE][-+]?\d{1,2})?",
        re.ASCII,
    )
    for mark, other in (".,", ",.")
}
_PLAIN = {mark: str.maketrans(mark, ".", other + _GROUPING) for mark, other in (".,", ",.")}
# Past this, whole numbers no longer all differ as floats. Such values are codes, not amounts.
LARGEST_EXACT = 2**53


def is_missing(value: object) -> bool:
    if isinstance(value, str):
        return len(value) < 16 and value.strip().lower() in _MISSING
    return value is None or value != value


def is_code(value: object) -> bool:
    """Whether it only looks like a number, as `007`, `+34600111222` and `12E3` do."""
    return isinstance(value, str) and bool(_CODE.fullmatch(value.strip()))


def parse_boolean(value: object) -> float | None:
    if isinstance(value, str):
        return _BOOLEANS.get(fold(value.strip()))
    return float(value) if isinstance(value, Real) and value in (0, 1) else None


def parse_amount(value: object, mark: str) -> float | None:
    """With the decimal mark that the value shows. `mark` settles only such as `1.250`."""
    number = parse_number(value, mark)
    return parse_number(value, "," if mark == "." else ".") if number is None else number


def parse_number(value: object, mark: str = ".") -> float | None:
    """`mark` is the decimal mark; the other of `.` and `,` may group thousands."""
    if not isinstance(value, str):
        if not isinstance(value, Real | Decimal):
            return None
        return None if isinstance(value, int) and abs(value) > LARGEST_EXACT else float(value)
    text = _UNITS.sub("", (value if value.isascii() else value.translate(_AS_ASCII)).strip())
    if text.startswith("(") and text.endswith(")") and not text[1:-1].isdigit():
        # An accountant's minus. Around bare digits, brackets more often hold a year.
        text = "-" + _UNITS.sub("", text[1:-1])
    if not _SPELLINGS[mark].fullmatch(text):
        return None
    number = float(text.translate(_PLAIN[mark]))
    return None if text.isdigit() and number >= LARGEST_EXACT else number
