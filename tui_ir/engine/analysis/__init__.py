"""From text to words, and from words to terms."""

from tui_ir.engine.analysis.analyzer import STOPPED, Analyzer
from tui_ir.engine.analysis.languages import SNOWBALL_NAMES, function_words, language_code
from tui_ir.engine.analysis.words import JOINT, TOKEN, fold, folded_words, normalize, words_of

__all__ = [
    "JOINT",
    "SNOWBALL_NAMES",
    "STOPPED",
    "TOKEN",
    "Analyzer",
    "fold",
    "folded_words",
    "function_words",
    "language_code",
    "normalize",
    "words_of",
]
