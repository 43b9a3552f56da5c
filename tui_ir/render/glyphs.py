"""The same drawing in other characters: thicker for a projector, or in ASCII alone.

Each character becomes one of the same width, so nothing that was laid out moves.
"""

import re
import unicodedata
from functools import cache

from rich.cells import cell_len

# Which of a Braille cell's dots lie in each quarter of it.
_QUARTERS = (0x03, 0x18, 0x44, 0xA0)
_QUADRANTS = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"
_THICK = {
    0x2800 + dots: _QUADRANTS[sum(1 << n for n, quarter in enumerate(_QUARTERS) if dots & quarter)]
    for dots in range(256)
}
_THICK |= {ord("━"): "▆", ord("╸"): "▖", ord("╺"): "▗"}

_STAND_INS = {
    "#": "█■", "%": "▓", "=": "▒━▆═", "&": "▚∧", "~": "▄…↔≈∞", ":": "░", "_": "▁",
    "-": "╸╺─–—−▔", "|": "│┃║∨▏", "o": "●○°□↺", "^": "▲↑", "@": "◆", "x": "×✗", "v": "▼↓",
    "*": "◉•✎", ">": "▸▶→≥", "<": "◀←⏎≤⌫", "+": "✓", ".": "·", '"': "“”«»", "'": "‘’",
    "V": "√", "S": "Σ", "D": "Δ", "s": "σ", "0": "∅", "?": "¿", "!": "¡¬≠", "t": "θ",
}  # fmt: skip
_PLAIN = {glyph: plain for plain, glyphs in _STAND_INS.items() for glyph in glyphs}


def thickened(text: str) -> str:
    return text if text.isascii() else text.translate(_THICK)


def in_ascii(text: str) -> str:
    if text.isascii():
        return text
    # A product such as 3·2.5 must not turn into a longer number.
    return "".join(map(_ascii_for, re.sub(r"(?<=\S)·(?=\S)", "*", text)))


@cache
def _ascii_for(character: str) -> str:
    if character.isascii() or character in _PLAIN:
        return _PLAIN.get(character, character)
    if 0 <= (dots := ord(character) - 0x2800) < 256:
        return " '.:"[bool(dots & 0x1B) + 2 * bool(dots & 0xE4)]
    if 0x2500 <= ord(character) < 0x25A0:
        return "+" if ord(character) < 0x2580 else "#"
    base = unicodedata.normalize("NFKD", character)[0]
    return (base if base.isascii() else "?") * cell_len(character)
