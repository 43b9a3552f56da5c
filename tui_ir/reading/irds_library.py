"""Calls into ir_datasets, whose bars become our progress and whose failures become one line."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from importlib import import_module
from threading import RLock
from types import SimpleNamespace
from typing import Any

from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.plumbing import extras, progress

IRDS = "irds:"
"""What the name of a collection of ir_datasets begins with."""

# What it says of its own work, as against licences and instructions.
_CHATTER = (
    "[starting]",
    "[finished]",
    "[error]",
    "download error",
    "Download failed",
    "If you have",
    "consider adding",
)
_ONE_AT_A_TIME = RLock()


class _Stopped(BaseException):
    """Carries a cancellation through the library, which would take it for a failed download."""


@contextmanager
def dataset(name: str, notes: list[str]) -> Iterator[Any]:
    """The data set of that name. What the library has to tell the user goes to `notes`."""
    extras.require("datasets")
    import ir_datasets

    told: list[str] = []

    class Bar(import_module("tqdm").tqdm):  # type: ignore[misc]
        monitor_interval = 0

        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options | {"file": io.StringIO()})

        def update(self, amount: int = 1) -> None:
            is_first = not self.n
            if super().update(amount) or is_first:
                try:
                    fraction = min(self.n / self.total, 1) if self.total else 0
                    progress.report(_("Fetching {name}", name=name), fraction)
                except Exception as stop:
                    raise _Stopped(stop) from None

        @staticmethod
        def write(message: str, file: object) -> None:
            text = " ".join(message.partition("] ")[2].split())
            if not text.startswith(_CHATTER):
                told.append(text)

    def ask_nobody(_prompt: str) -> str:
        raise PermissionError(_("it needs a password"))

    # tqdm's own lock may start a process, which fails while the explorer holds standard error.
    Bar.set_lock(RLock())
    # Every bar and message goes through this one function, and no setting silences them all.
    with _ONE_AT_A_TIME:
        usual = ir_datasets.lazy_libs.tqdm
        ir_datasets.lazy_libs.tqdm = lambda: SimpleNamespace(tqdm=Bar)
        ir_datasets.util.download.input = ask_nobody
        try:
            try:
                found = ir_datasets.load(name)
            except KeyError:
                raise _unknown(name, list(ir_datasets.registry)) from None
            yield found
        except _Stopped as stopped:
            raise stopped.args[0] from None
        except SourceError:
            raise
        except Exception as error:
            raise SourceError.at(IRDS + name, None, _why(error, told)) from None
        finally:
            ir_datasets.lazy_libs.tqdm = usual
            vars(ir_datasets.util.download).pop("input", None)
    notes += [text for text in dict.fromkeys(told) if text not in notes]


def _unknown(name: str, known: list[str]) -> SourceError:
    wanted = name.lower()
    holding = sorted((other for other in known if wanted in other.split("/")), key=len)
    nearest = list(dict.fromkeys([*holding, *get_close_matches(wanted, known)]))[:4]
    cause = _("ir_datasets has no such data set")
    if nearest:
        cause += "; " + _("try {names}", names=", ".join(IRDS + other for other in nearest))
    return SourceError.at(IRDS + name, None, cause)


def _why(error: Exception, told: list[str]) -> str:
    requests = import_module("requests")
    if error.args[:1] == ("All download sources failed",):
        _mirror, error = error.args[1][-1]
    if isinstance(error, requests.ConnectionError | requests.Timeout) and error.request:
        return _("cannot download {url}; is this machine online?", url=error.request.url)
    if isinstance(error, FileNotFoundError | PermissionError) and told:
        # Licensed collections say how to get them, and where to put them.
        return told[-1]
    cause = " ".join(str(error).split())[:300]
    return _("ir_datasets cannot read it: {why}", why=f"{type(error).__name__}: {cause}")
