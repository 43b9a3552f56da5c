"""What the first screen does without is imported while the user reads it."""

import gc
from importlib import import_module
from threading import Thread

from tui_ir.tui.keys import TAB_TITLES

# Suggesting a spelling needs the first, and comparing two systems the last.
_MODULES = ("rapidfuzz.distance", *(f"tui_ir.tui.{n}.tab" for n in TAB_TITLES), "scipy.special")


def _load() -> None:
    for module in _MODULES:
        import_module(module)
    # From here on, garbage is collected in doses too small to stall a key, and what was imported
    # is never looked through again.
    gc.freeze()
    gc.set_threshold(2000, 10, 100)


def preload() -> None:
    # Not a daemon, since Python may abort if it exits halfway through loading an extension.
    Thread(target=_load).start()
