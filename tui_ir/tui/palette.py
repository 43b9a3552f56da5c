"""The command palette: whatever a key does here, and every pane, found by its words."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from tui_ir.engine.analysis.words import words_of
from tui_ir.errors import Error
from tui_ir.i18n import _
from tui_ir.render.palette import FAINT, KEY
from tui_ir.render.text import span
from tui_ir.tui.bars import key_name
from tui_ir.tui.dialogs import Prompt, Suggestion
from tui_ir.tui.help import own_bindings

if TYPE_CHECKING:
    from tui_ir.tui.app import Explorer


class _Command(NamedTuple):
    key: str
    text: str
    where: str
    run: Callable[[], object]


def _commands(explorer: "Explorer") -> Iterator[_Command]:
    tab = explorer.tab
    panes = [pane for pane in tab.panes if not tab.skips(pane)]

    async def run(node: Any, action: str) -> None:
        if node in panes:
            tab.visit(node)
        await explorer.run_action(action, node)

    for node in (tab, *panes, explorer):
        where = getattr(node, "TITLE", "") if node in panes else ""
        for binding in own_bindings(node):
            if binding.key_display != "↑↓" and "palette" not in binding.action:
                text, action = binding.tooltip or binding.description, binding.action
                yield _Command(key_name(binding), text, where, partial(run, node, action))
    for pane in panes:
        if title := getattr(pane, "TITLE", ""):
            text = _("go to the pane {title}", title=title)
            yield _Command("", text, "", partial(tab.visit, pane))


def show_palette(explorer: "Explorer") -> None:
    commands = {f"{c.text} · {c.where}".removesuffix(" · "): c for c in _commands(explorer)}

    def suggest(typed: str) -> list[Suggestion]:
        return [
            (name, span(f"{c.key:>9}  ", KEY) + span(c.text) + span(f"  {c.where}", FAINT))
            for name, c in commands.items()
            if all(word in " ".join(words_of(name)) for word in words_of(typed))
        ]

    def accept(name: str) -> None:
        if name not in commands:
            raise Error(_("no command has these words"))
        # Keys work only once this prompt has closed.
        explorer.call_later(commands[name].run)

    hint = _("No command of this tab has these words.")
    explorer.push_screen(Prompt(_("Command"), accept, "", suggest, hint, pick_first=True))
