"""The languages that Snowball stems, their stop lists, and telling one from another."""

from collections.abc import Callable
from math import sqrt
from pathlib import Path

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

# The commonest words of each language, folded. Ties go to the earlier language.
_SIGNATURES = {
    "en": "the of and to in is that for with it a on are was by this",
    "es": "de la que el en y los del se las por un para con una es a",
    "fr": "de la le et les des en un du une que est pour qui dans au",
    "de": "der die und in den von zu das mit sich des auf fur ist im ein",
    "it": "di e il la che in per un del non una con della le si gli",
    "pt": "de a o que e do da em um para com nao uma os no se",
    "nl": "de van een het en in is dat op te zijn voor met die niet aan",
    "ca": "de la i el que en les els per del amb un una es als aquest",
    "sv": "och i att det som en pa ar av for med till den har inte om",
    "ru": "и в не на что с по как это к из у за от для о",
}


def language_code(given: str) -> str:
    """The code for `es`, `ES`, `es_MX` or `spanish`."""
    wanted = given.lower().replace("_", "-").partition("-")[0]
    for code, name in SNOWBALL_NAMES.items():
        if wanted in (code, name):
            return code
    known = " ".join(sorted(SNOWBALL_NAMES))
    raise SettingError(_("unknown language “{name}”; use one of {known}", name=given, known=known))


def detect_language(occurrences: Callable[[str], int]) -> str:
    """The language whose commonest words occur most."""

    # The root lets many different words outvote one that several languages share.
    def evidence(code: str) -> float:
        return sum(sqrt(occurrences(word)) for word in _SIGNATURES[code].split())

    return max(_SIGNATURES, key=evidence)


def function_words(language: str) -> str:
    """The text of the built-in stop list, empty for a language that has none."""
    path = Path(__file__).with_name("stopwords") / f"{language}.txt"
    return path.read_text("utf-8") if path.exists() else ""
