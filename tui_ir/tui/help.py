"""Help, gathered from the widgets' own bindings."""

from collections.abc import Iterator
from typing import Any

from textual.binding import Binding

from tui_ir.i18n import _
from tui_ir.render.palette import FAINT, KEY, STRONG
from tui_ir.render.text import Line, span, wrap
from tui_ir.tui.dialogs import open_sheet
from tui_ir.tui.glossary import glossary_lines
from tui_ir.tui.keys import HasKeys, key_meaning, key_name
from tui_ir.tui.reader import Reader
from tui_ir.tui.requests import Request
from tui_ir.tui.setting_editor import SettingEditor
from tui_ir.tui.system_bar import SystemBar
from tui_ir.tui.tab import Tab

_KEY_WIDTH = 9


def described_bindings(kind: type[HasKeys]) -> Iterator[Binding]:
    """The bindings that have a description, of this class and ours above it; then its commands."""
    for ancestor in kind.__mro__:
        if ancestor.__module__.startswith("tui_ir."):
            yield from (b for b in vars(ancestor).get("BINDINGS", ()) if b.description)
    yield from (Binding("ctrl+p", action, meaning) for action, meaning in kind.KEYLESS.items())


def _section(kind: type[HasKeys], width: int) -> list[Line]:
    name, about = (_(text) if text else "" for text in (kind.NAME, kind.HELP))
    lines = wrap(span(name, STRONG) + span(f"  {about}", FAINT), width, 2)
    for binding in described_bindings(kind):
        # That the arrows move in a list goes without saying.
        if binding.key_display != "↑↓" or binding.show:
            key = span(key_name(binding).rjust(_KEY_WIDTH), KEY)
            lines += wrap(key + span(f"  {key_meaning(binding)}"), width, _KEY_WIDTH + 2)
    return [*lines, []]


def open_help(tab: Tab[Any], everywhere: HasKeys) -> Request:
    """The keys of a tab and its panes, then those that work everywhere, then the glossary."""
    own = [type(part) for part in (tab, *tab.stops, everywhere) if isinstance(part, HasKeys)]
    kinds: dict[type[HasKeys], None] = dict.fromkeys([*own, SystemBar, SettingEditor, Reader])

    def lines(width: int) -> list[Line]:
        return [*(line for kind in kinds for line in _section(kind, width)), *glossary_lines(width)]

    return open_sheet(_("Help"), lines)
