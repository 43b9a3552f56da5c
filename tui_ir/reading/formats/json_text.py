"""JSON text to values, for every reader."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any

import orjson

from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.reading.formats import files

_CONTAINERS = {dict, list}


def load(path: Path) -> Any:
    """The one value that a file holds."""
    return parse(files.read_text(path), path, 1)


def parse(text: str, path: Path, first_line: int) -> Any:
    try:
        value = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        try:
            value = _as_python_writes(text)
        except RecursionError:
            raise files.too_deep(path, first_line) from None
        except ValueError:
            cause = _("not valid JSON: {why}", why=error.msg)
            raise SourceError.at(path, first_line + error.lineno - 1, cause) from None
    if any_too_deep([value]):
        raise files.too_deep(path, first_line)
    return value


def _as_python_writes(text: str) -> Any:
    """Python's own writer puts out NaN and half surrogates, which only its own reader accepts."""
    import json

    value = json.loads(text, parse_constant=lambda name: None)
    if any_too_deep([value]):
        raise RecursionError
    return orjson.loads(json.dumps(value, ensure_ascii=False).encode("utf-8", "replace"))


def any_too_deep(values: Iterable[Any]) -> bool:
    """Whether any value nests past the limit. Going a level at a time takes no recursion."""
    for _level in range(files.MAX_DEPTH + 1):
        inner = [
            v.values() if type(v) is dict else v
            for v in filter(None, values)
            if type(v) in _CONTAINERS
        ]
        if not inner:
            return False
        values = chain.from_iterable(inner)
    return True
