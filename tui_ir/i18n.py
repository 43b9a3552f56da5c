"""Every message that a user reads passes through here, so that it can be translated."""

import gettext
import locale
import os
from functools import cache
from pathlib import Path

LANGUAGES = {"en": "English", "es": "español"}


def _system_language() -> str:
    variables = map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    # Windows sets none of those, and names its locales like `Spanish_Spain`.
    wanted = next(filter(None, variables), None) or locale.setlocale(locale.LC_CTYPE)
    names = wanted.lower().replace("spanish", "es")
    return next((name[:2] for name in names.split(":") if name[:2] in LANGUAGES), "en")


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    return gettext.translation("tui_ir", Path(__file__).with_name("locale"), [code], fallback=True)


_language = _system_language()


def language() -> str:
    """The code of the language that messages are in."""
    return _language


def speak(code: str) -> None:
    """Give every message from now on in this language."""
    global _language
    _language = code


def _(message: str, /, **values: object) -> str:
    """Translate `message`, then fill in its `{placeholders}`."""
    translated = _catalogue(_language).gettext(message)
    return translated.format(**values) if values else translated


def N_(message: str, /) -> str:
    """Mark a message that is kept, such as a constant. Whoever shows it passes it to `_`."""
    return message


def ngettext(singular: str, plural: str, n: int, /, **values: object) -> str:
    """Like `_`, for a message whose form depends on the count `{n}`."""
    return _catalogue(_language).ngettext(singular, plural, n).format(n=f"{n:,}", **values)
