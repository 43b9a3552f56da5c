"""What the user chose in the explorer, remembered for next time."""

import json
from contextlib import suppress
from pathlib import Path

from tui_ir.plumbing import folders


def _path() -> Path:
    return folders.data_folder() / "preferences.json"


def recall() -> dict[str, str]:
    with suppress(OSError, ValueError, AttributeError):
        return {key: str(value) for key, value in json.loads(_path().read_text("ascii")).items()}
    return {}


def remember(**choices: str) -> None:
    # A choice that cannot be saved still holds until the explorer closes.
    with suppress(OSError):
        _path().parent.mkdir(0o700, parents=True, exist_ok=True)
        _path().write_text(json.dumps(recall() | choices), "ascii")
