"""The messages that panes, tabs and dialogs send. `Window.carry_out` handles them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from textual.dom import DOMNode
from textual.message import Message
from textual.screen import ModalScreen

from tui_ir.engine import Passage
from tui_ir.tui.workbench.state import TabName
from tui_ir.tui.workbench.workbench import Workbench

Result = TypeVar("Result")


class Request(Message):
    """Something that a part of the screen asks the explorer to do."""


class Change(Request):
    """Change these fields of the state, if any, and show the outcome."""

    def __init__(self, **changes: Any) -> None:
        super().__init__()
        self.changes, self.note = changes, ""

    def saying(self, note: str) -> "Change":
        """The same change, with a line for the foot of the screen."""
        self.note = note
        return self


class Follow(Request):
    """Follow a link, which Escape takes back: change the state, and go to a tab and its pane."""

    def __init__(self, tab: TabName | None = None, pane: str = "", **changes: Any) -> None:
        super().__init__()
        self.tab, self.pane, self.changes = tab, pane, changes


@dataclass
class TypeQuery(Request):
    """Make this text the query, as if it had been typed."""

    text: str


@dataclass
class Adjust(Request):
    """Raise or lower one setting of the current system."""

    name: str
    steps: int


@dataclass
class SelectDocument(Request):
    """Select the document that `find` gives. It runs in the background, so it may ask a server."""

    find: Callable[[], int | None]


@dataclass
class FocusPane(Request):
    """Go to the pane of the current tab that has this id."""

    id: str


@dataclass
class RunAction(Request):
    """Do what one of this widget's keys does."""

    node: DOMNode
    action: str


@dataclass
class OpenDialog(Request):
    """Open a sheet or a prompt over the tab."""

    dialog: ModalScreen[None]


@dataclass
class OpenPassage(Request):
    """Open a passage's file in the editor, the browser or the viewer."""

    passage: Passage


@dataclass
class CopyLocation(Request):
    """Put a passage's location on the clipboard."""

    passage: Passage


@dataclass
class Say(Request):
    """Show a line at the foot of the screen until the next key."""

    text: str


@dataclass
class Work(Request, Generic[Result]):
    """Call `work` in the background, then `finish` with its result. That may ask for more."""

    work: Callable[[], Result]
    finish: Callable[[Result], Request | None]


class Errand(Work[Result]):
    """Work that the user need not wait for. Its outcome may find them on another tab."""


@dataclass
class SwitchSource(Request):
    """Explore this workbench's collection from now on."""

    workbench: Workbench
