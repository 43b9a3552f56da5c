"""Help, gathered from the widgets' own bindings."""

from collections.abc import Iterator, Sequence

from textual.binding import Binding
from textual.dom import DOMNode

from tui_ir.render.palette import FAINT, KEY, STRONG
from tui_ir.render.text import Line, span, wrap
from tui_ir.tui.bars import key_name

_KEY_WIDTH = 9


def own_bindings(node: DOMNode | type[DOMNode]) -> Iterator[Binding]:
    """The described bindings that our own classes give a widget."""
    for kind in (node if isinstance(node, type) else type(node)).__mro__:
        if kind.__module__.startswith("tui_ir."):
            for binding in vars(kind).get("BINDINGS", ()):
                if binding.description:
                    yield binding


def help_lines(sections: Sequence[tuple[str, DOMNode | type[DOMNode]]], width: int) -> list[Line]:
    lines: list[Line] = []
    for title, node in sections:
        about = getattr(node, "HELP", None) or ""
        lines += wrap(span(title, STRONG) + span(f"  {about}", FAINT), width, 2)
        for binding in own_bindings(node):
            if binding.key_display != "↑↓" or binding.show:
                key = span(key_name(binding).rjust(_KEY_WIDTH), KEY)
                text = span(f"  {binding.tooltip or binding.description}")
                lines += wrap(key + text, width, _KEY_WIDTH + 2)
        lines.append([])
    return lines[:-1]
