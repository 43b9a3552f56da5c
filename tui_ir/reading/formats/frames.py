"""Python's own data in the place of a file: dicts, lists, and pandas or Polars frames."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from tui_ir.errors import SourceError
from tui_ir.i18n import _

DataFrame = Any
"""A `DataFrame` of pandas or of Polars. Neither library is imported to read one."""
TableLike = str | os.PathLike[str] | Mapping[Any, Any] | Iterable[Any]
"""Topics or qrels as a caller gives them: a file, a dict, a list or a frame."""


def _is_frame_of(library: str, data: object) -> bool:
    return isinstance(data, getattr(sys.modules.get(library), "DataFrame", ()))


def is_frame(data: object) -> bool:
    return _is_frame_of("pandas", data) or _is_frame_of("polars", data)


def frame_rows(frame: DataFrame) -> Iterator[dict[str, object]]:
    """Each row by its columns' names, with None for what is missing. A named index is a column."""
    if _is_frame_of("polars", frame):
        names, rows = frame.columns, frame.fill_nan(None).iter_rows()
    else:
        if named := [name for name in frame.index.names if name and name not in frame.columns]:
            frame = frame.reset_index(named)
        names = list(map(str, frame.columns))
        rows = frame.astype(object).where(frame.notna(), None).itertuples(False, None)
    if twice := [name for name in names if names.count(name) > 1]:
        raise SourceError(_("the frame has two columns called “{name}”", name=twice[0]))
    return (dict(zip(names, map(_plain, row), strict=True)) for row in rows)


def _plain(value: object) -> object:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


@dataclass(frozen=True, eq=False)
class InMemory:
    """Topics, qrels or a run that no file holds, under the name that messages give them."""

    name: str
    data: Any

    def __str__(self) -> str:
        return self.name

    def rows(self) -> list[Any]:
        """The rows of a frame, or the items of a list."""
        if is_frame(self.data):
            return list(frame_rows(self.data))
        if isinstance(self.data, bytes) or not isinstance(self.data, Iterable):
            cause = _("expected a file, a dict or a frame, not {kind}")
            raise SourceError.at(self, None, cause.format(kind=type(self.data).__name__))
        return list(self.data)


Input = Path | InMemory
"""Where topics, qrels or a run are read from."""


def input_of(given: TableLike | None, name: str) -> Input | None:
    if isinstance(given, str | os.PathLike):
        return Path(given) if given else None
    return None if given is None else InMemory(name, given)


def listed(given: object) -> list[Any]:
    """The items of a list. A string, a dict or a frame that comes without one is one item."""
    is_one = isinstance(given, str | Mapping) or is_frame(given)
    return list(given) if isinstance(given, Iterable) and not is_one else [given]
