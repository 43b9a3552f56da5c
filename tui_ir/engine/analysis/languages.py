"""The languages that Snowball stems, their stop lists, and telling one from another."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import pairwise
from pathlib import Path

import regex

from tui_ir.errors import SettingError
from tui_ir.i18n import _

SNOWBALL_NAMES = {
    "ar": "arabic", "ca": "catalan", "da": "danish", "de": "german", "el": "greek",
    "en": "english", "eo": "esperanto", "es": "spanish", "et": "estonian", "eu": "basque",
    "fi": "finnish", "fr": "french", "ga": "irish", "hi": "hindi", "hu": "hungarian",
    "hy": "armenian", "id": "indonesian", "it": "italian", "lt": "lithuanian", "ne": "nepali",
    "nl": "dutch", "no": "norwegian", "pt": "portuguese", "ro": "romanian", "ru": "russian",
    "sr": "serbian", "sv": "swedish", "ta": "tamil", "tr": "turkish", "yi": "yiddish",
    "cs": "czech", "fa": "persian", "pl": "polish", "st": "sesotho",
}  # fmt: skip

_STOP_LISTS = Path(__file__).with_name("stopwords")
# The languages that have a stop list, and so can be detected. A tie goes to the earlier one.
DETECTED = (
    "en", "es", "fr", "de", "it", "pt", "nl", "ca", "sv", "ru",
    "da", "no", "pl", "tr", "el", "ar", "fa",
)  # fmt: skip
NOT_LATIN = frozenset({"ar", "el", "fa", "hi", "hy", "ne", "ru", "ta", "yi"})
"""In these languages' texts, a word in ASCII letters is stopped and stemmed as English."""
_TELLING_WORDS = 20
"""So many words at the start of each stop list, its commonest, are evidence of the language."""
# Running text gives about 4. Two stray function words among thirty words give 0.13.
_ENOUGH_EVIDENCE = 0.25
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")


def language_code(given: str) -> str:
    """The code for `es`, `ES`, `es_MX` or `spanish`."""
    wanted = given.lower().replace("_", "-").partition("-")[0]
    for code, name in SNOWBALL_NAMES.items():
        if wanted in (code, name):
            return code
    known = " ".join(sorted(SNOWBALL_NAMES))
    raise SettingError(_("unknown language “{name}”; use one of {known}", name=given, known=known))


@cache
def function_words(language: str) -> str:
    """The text of the built-in stop list, empty for a language that has none."""
    if language not in DETECTED:
        return ""
    own = (_STOP_LISTS / f"{language}.txt").read_text("utf-8")
    return own + function_words("en") if language in NOT_LATIN else own


@cache
def _languages_by_word() -> dict[str, list[str]]:
    languages, english = defaultdict(list), set(function_words("en").split())
    for code in DETECTED:
        for word in function_words(code).casefold().split()[:_TELLING_WORDS]:
            if code == "en" or word not in english:
                languages[word].append(code)
    return dict(languages)


def language_evidence(texts: Iterable[str]) -> dict[str, float]:
    """For each language, its function words' share of the text, times how many different occur.

    A word before a capital is no evidence: it may be part of a name, as in *Las Vegas* or
    *Rio de Janeiro*. A pair of words counts once, however often it is repeated.
    """
    pairs = {pair for text in texts for pair in pairwise([*_WORD.findall(text), "End"])}
    counts = Counter(word.casefold() for word, following in pairs if not following.istitle())
    found: dict[str, list[int]] = defaultdict(list)
    for word in counts.keys() & _languages_by_word().keys():
        for code in _languages_by_word()[word]:
            found[code].append(counts[word])
    return {code: sum(own) / len(pairs) * len(own) for code, own in sorted(found.items())}


def detect_language(evidence: Mapping[str, float]) -> str:
    """The other language with the most evidence, if it has enough, and otherwise English.

    Texts in any language quote English, or are translated only in part, so English must outweigh
    another language threefold. Against another script it never counts: see `NOT_LATIN`.
    """

    def is_enough(code: str) -> bool:
        english = 0 if code in NOT_LATIN else evidence.get("en", 0)
        return evidence.get(code, 0) >= max(_ENOUGH_EVIDENCE, english / 3)

    return max(filter(is_enough, DETECTED[1:]), key=evidence.__getitem__, default="en")
