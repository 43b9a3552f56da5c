"""Where the explorer was when it closed to change its language."""

from pathlib import Path
from typing import NamedTuple


class Resumption(NamedTuple):
    step: str
    """The view, written as a lesson's step; or the URL of a source on a server."""
    lesson: Path | None
    place: int
