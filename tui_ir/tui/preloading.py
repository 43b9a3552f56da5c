"""What the first screen does without is imported while the user reads it."""

from importlib import import_module
from threading import Thread

from tui_ir.tui.keys import TAB_TITLES

# Suggesting a spelling needs the first, and comparing two systems the last.
_MODULES = ("rapidfuzz.distance", *(f"tui_ir.tui.{n}.tab" for n in TAB_TITLES), "scipy.special")


def preload() -> None:
    # Not a daemon, since Python may abort if it exits halfway through loading an extension.
    Thread(target=lambda: list(map(import_module, _MODULES))).start()
