"""Every message and number that a user reads passes through here, to be put in their language."""

import gettext
import locale
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from string import Formatter

LANGUAGES = {"en": "English", "es": "español"}
_MARKS = {"en": str.maketrans("", ""), "es": str.maketrans(".,", ",.")}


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
_is_for_programs = False


def language() -> str:
    """The code of the language that messages are in."""
    return _language


def speak(code: str) -> None:
    """Give every message from now on in this language."""
    global _language
    _language = code


def localized(numerals: str) -> str:
    """Numbers as Python writes them, such as `1,234.5`, with the marks of the language."""
    return numerals if _is_for_programs else numerals.translate(_MARKS[_language])


@contextmanager
def for_programs(is_so: bool) -> Iterator[None]:
    """While output is for a program, even the numbers inside its texts keep the point."""
    global _is_for_programs
    before, _is_for_programs = _is_for_programs, is_so
    try:
        yield
    finally:
        _is_for_programs = before


def number_separator() -> str:
    """What goes between numbers in a list: a comma, unless that is the decimal mark."""
    return "; " if localized(".") == "," else ", "


class _Numerals(Formatter):
    """Writes a number that has a format, such as `{n:,}`, in the language. `{x}` stays as it is."""

    def format_field(self, value: object, format_spec: str) -> str:
        text = format(value, format_spec)
        return localized(text) if format_spec else text


class _Template(str):
    """A translated message that has placeholders yet to be filled in."""

    def format(self, *args: object, **values: object) -> str:
        return _Numerals().vformat(self, args, values)


def _(message: str, /, **values: object) -> str:
    """Translate `message`, then fill in its `{placeholders}`."""
    translated = _catalogue(_language).gettext(message)
    if values:
        return _Template(translated).format(**values)
    return _Template(translated) if "{" in translated else translated


def N_(message: str, /) -> str:
    """Mark a message that is kept, such as a constant. Whoever shows it passes it to `_`."""
    return message


def ngettext(singular: str, plural: str, n: int, /, **values: object) -> str:
    """Like `_`, for a message whose form depends on the count `{n}`."""
    translated = _catalogue(_language).ngettext(singular, plural, n)
    return _Template(translated).format(n=localized(f"{n:,}"), **values)
