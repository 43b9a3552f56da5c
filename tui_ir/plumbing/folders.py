"""Where tui-ir keeps files. `TUI_IR_HOME` moves all of them."""

import os
from importlib import import_module
from pathlib import Path

import platformdirs

PathLike = str | os.PathLike[str]


def cache_folder() -> Path:
    """What can be rebuilt, and so may be deleted at any time."""
    home = os.environ.get("TUI_IR_HOME")
    return Path(home, "cache") if home else platformdirs.user_cache_path("tui-ir", False)


def data_folder() -> Path:
    """What the user made, which nothing can rebuild."""
    home = os.environ.get("TUI_IR_HOME")
    return Path(home, "data") if home else platformdirs.user_data_path("tui-ir", False)


def bundled_corpora() -> dict[str, Path]:
    root = Path(import_module("tui_ir.corpora").__path__[0])
    return {path.parent.name: path.parent for path in sorted(root.glob("*/collection.toml"))}
