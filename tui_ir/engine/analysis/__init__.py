"""From text to words, and from words to terms."""

from tui_ir.engine.analysis.analyzer import Analyzer
from tui_ir.engine.analysis.languages import (
    NOT_LATIN,
    SNOWBALL_NAMES,
    function_words,
    language_code,
)
from tui_ir.engine.analysis.words import (
    JOINT,
    TOKEN,
    UNSPACED,
    fold,
    folded_words,
    normalize,
    search_units,
    tokens_of,
    words_of,
)

__all__ = [
    "JOINT",
    "NOT_LATIN",
    "SNOWBALL_NAMES",
    "TOKEN",
    "UNSPACED",
    "Analyzer",
    "fold",
    "folded_words",
    "function_words",
    "language_code",
    "normalize",
    "search_units",
    "tokens_of",
    "words_of",
]
