"""The formulas that are one slip of the pen away from another."""

import re
from functools import cache

_ATOM = r"(?:(?<![\w.])[\w.]+(?![\w.(])|(?<!\w)\([^()]*\))"
_EDITS = (
    (rf"[-+*/]{_ATOM}", ""),
    (rf"{_ATOM}[-+*]", ""),
    (r"\+", "-"),
    (r"-", "+"),
    (r"\*", "+"),
    (rf"({_ATOM})/({_ATOM})", r"\2/\1"),
    (r"(?<!\w)\(([^()]*)\)", r"\1"),
)


@cache
def edits_of(formula: str) -> tuple[str, ...]:
    """With an operand left out, a sign changed, a fraction upside down, or brackets forgotten."""
    edits = []
    for pattern, replacement in _EDITS:
        # Matches may overlap, as a sum does with the fraction that it is in.
        for start in range(len(formula)):
            if found := re.compile(pattern).match(formula, start):
                edited = formula[:start] + found.expand(replacement) + formula[found.end() :]
                edits.append(re.sub(r"(?<!\w)\(([\w.]+)\)", r"\1", edited))
    return tuple(dict.fromkeys(edits))
