"""The command palette: whatever a key does here, and every pane, found by its words."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from textual.dom import DOMNode

from tui_ir.engine.analysis import folded_words
from tui_ir.errors import Error
from tui_ir.i18n import _
from tui_ir.render.palette import FAINT, KEY
from tui_ir.render.text import span
from tui_ir.tui.dialogs import Prompt, Suggestion
from tui_ir.tui.help import described_bindings
from tui_ir.tui.keys import HasKeys, key_meaning, key_name
from tui_ir.tui.requests import FocusPane, OpenDialog, Request, RunAction
from tui_ir.tui.tab import Tab


class _Command(NamedTuple):
    """One line of the palette."""

    key: str
    text: str
    pane: str
    request: Request


def _commands(tab: Tab[Any], everywhere: DOMNode) -> Iterator[_Command]:
    panes = [pane for pane in tab.stops if not tab.skips(pane)]
    for node in (tab, *panes, everywhere):
        is_pane = node in panes
        assert isinstance(node, HasKeys)
        name = _(node.NAME) if is_pane and node.NAME else ""
        for binding in described_bindings(type(node)):
            if binding.key_display != "↑↓" and binding.action != "show_palette":
                request = RunAction(node, binding.action)
                yield _Command(key_name(binding), key_meaning(binding), name, request)
        if name:
            yield _Command("", _("go to the pane {title}", title=name), "", FocusPane(str(node.id)))


def open_palette(tab: Tab[Any], everywhere: DOMNode) -> Request:
    commands = {f"{c.text} · {c.pane}".removesuffix(" · "): c for c in _commands(tab, everywhere)}

    def suggest(typed: str) -> list[Suggestion]:
        return [
            (name, span(f"{c.key:>9}  ", KEY) + span(c.text) + span(f"  {c.pane}", FAINT))
            for name, c in commands.items()
            if all(word in " ".join(folded_words(name)) for word in folded_words(typed))
        ]

    def accept(name: str) -> Request:
        if name not in commands:
            raise Error(_("no command has these words"))
        return commands[name].request

    hint = _("No command of this tab has these words.")
    return OpenDialog(Prompt(_("Command"), accept, suggest=suggest, pick_first=True, hint=hint))
