"""The text of a SPEC, `model:key=value,key=value`, which ranking and recommending share."""

import re
from collections.abc import Collection, Iterable
from itertools import pairwise

from tui_ir.errors import SettingError
from tui_ir.i18n import _

Value = float | str
"""What a setting is set to."""

_QUOTED = re.compile(r"""(?<=[=:])\s*("[^"]*"|'[^']*')""")
_BRACKETED = re.compile(r"\([^()]*\)")
# A plus in `1e+3` or in a file's name is followed by no model.
_BEFORE_PART = re.compile(r"\+(?=\s*[^\W\d][\w-]*\s*(?:[:+]|$))")
# Only a comma before `key=` ends a value, so `fields=title,text` is one setting.
_BEFORE_SETTING = re.compile(r",(?=\s*\w+\s*=(?!>))")


class TypedSpec(str):
    """A SPEC that the user has just typed, on the command line or at a prompt.

    Only such a one may be `python:FILE.py:NAME`. Text that is stored, or built from this, is a
    plain string again, so nothing that is read from a file can run code.
    """

    __slots__ = ()


def split_parts(spec: str) -> list[str]:
    return _split(spec, _BEFORE_PART)


def split_settings(text: str) -> list[str]:
    return list(filter(None, _split(text.strip(" ,"), _BEFORE_SETTING)))


def _split(text: str, separator: re.Pattern[str]) -> list[str]:
    """At each separator outside quotes, and outside brackets, for a shell may strip the quotes."""

    def hidden(found: re.Match[str]) -> str:
        return "?" * len(found[0])

    outside = _QUOTED.sub(hidden, text)
    while _BRACKETED.search(outside):
        outside = _BRACKETED.sub(hidden, outside)
    cuts = [-1, *(found.start() for found in separator.finditer(outside)), len(text)]
    return [text[start + 1 : stop] for start, stop in pairwise(cuts)]


def name_and_settings(spec: str, models: Collection[str]) -> tuple[str, str]:
    name, _colon, settings = spec.partition(":")
    name = name.strip().lower()
    if name not in models:
        known = ", ".join(models)
        raise SettingError(_("unknown model “{name}”; use {known}", name=name, known=known))
    return name, settings


def key_and_value(setting: str) -> tuple[str, str]:
    key, equals, value = setting.partition("=")
    if not equals:
        raise SettingError(_("“{text}” should be key=value", text=setting))
    key, value = key.strip().lower(), value.strip()
    if value.startswith(('"', "'")):
        if len(value) < 2 or value[-1] != value[0]:
            raise SettingError(_("the quotes of {key} are not closed", key=key))
        value = value[1:-1]
    return key, value


def show_value(value: Value) -> str:
    return value if isinstance(value, str) else f"{value:.10g}"


def quoted(value: Value) -> str:
    if not (isinstance(value, str) and re.search(r"""[\s+=()"']""", value)):
        return show_value(value)
    return f"'{value}'" if '"' in value else f'"{value}"'


def show_spec(name: str, settings: Iterable[tuple[str, Value]]) -> str:
    stated = ",".join(f"{key}={quoted(value)}" for key, value in settings)
    return f"{name}:{stated}" if stated else name
