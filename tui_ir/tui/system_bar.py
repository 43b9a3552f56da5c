"""The model, its parameters and the analysis: always in view, and changed in place."""

from rich.style import Style
from textual import events
from textual.binding import Binding

from tui_ir.engine.specs import show_value
from tui_ir.i18n import _
from tui_ir.render.analysis import trace_table
from tui_ir.render.explanation import formula_lines
from tui_ir.render.palette import CHOSEN, FAINT, KEY, STRONG
from tui_ir.render.text import Line, clip, joined, span, width_of
from tui_ir.tui.pane import Canvas

_ANALYSIS = ("stemmer", "stopwords")
_OPEN_HEIGHT = 6


class SystemBar(Canvas, can_focus=True):
    TITLE = _("Model and analysis")
    HELP = _(
        "Every pane follows each change. Elsewhere, + and - go on changing the underlined one."
    )
    BINDINGS = [
        Binding("left", "choose(-1)", _("choose"), key_display="←→"),
        Binding("right", "choose(1)", show=False),
        Binding("up", "app.adjust(1)", _("change"), key_display="↑↓"),
        Binding("down", "app.adjust(-1)", show=False),
        Binding("equals_sign", "app.do('type_system')", _("type a SPEC"), key_display="="),
        Binding("enter,escape", "app.return_to_tab", _("done")),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._chosen = ""
        self._ends: list[tuple[int, str]] = []

    @property
    def names(self) -> list[str]:
        return [parameter.name for parameter, _value in self.explorer.workbench.settings()]

    @property
    def chosen(self) -> str:
        """The setting that + and - change: at first, the model's first parameter."""
        return self._chosen if self._chosen in self.names else self.names[1]

    def choose(self, name: str) -> None:
        self._chosen = name
        self.redraw()

    def action_choose(self, steps: int) -> None:
        names = self.names
        self.choose(names[(names.index(self.chosen) + steps) % len(names)])

    def on_focus(self) -> None:
        self.styles.height = _OPEN_HEIGHT if self.app.size.height >= 20 else 2
        self.redraw()

    def on_blur(self) -> None:
        self.styles.height = 1
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        if event.y == 0 and (name := next((n for end, n in self._ends if event.x < end), None)):
            again = name == self.chosen and event.chain > 1
            self.choose(name)
            if again:
                self.explorer.action_adjust(1)

    def draw(self, width: int, height: int) -> list[Line]:
        workbench, chosen = self.explorer.workbench, self.chosen
        labels: dict[str, Line] = {}
        meaning = ""
        for parameter, value in workbench.settings():
            name, text = parameter.name, show_value(value).replace("inf", "∞")
            style = KEY if name == "model" else STRONG
            if name == chosen:
                meaning = parameter.meaning
                style += CHOSEN if self.has_focus else Style(underline=True)
            label = [] if name == "model" else span(f"{name} ", FAINT)
            labels[name] = label + clip(span(text, style), 24)

        def too_wide() -> bool:
            return sum(width_of(label) + 2 for label in labels.values()) > width

        # Settings that are as usual give way first.
        system = workbench.state.system
        own = {parameter.name for parameter in system.model.parameters[:2]}
        spare = [name for name in labels if name not in ("model", chosen)]
        spare.sort(
            key=lambda name: (not system.stated(name), name not in own, name not in _ANALYSIS)
        )
        while too_wide() and spare:
            del labels[spare.pop()]
        self._ends, end = [], 0
        for name, label in labels.items():
            end += width_of(label) + 2
            self._ends.append((end, name))

        lines = [joined(span("  "), labels.values())]
        if height > 1:
            lines.append(span(f"{chosen}: {meaning}", FAINT))
            if chosen in _ANALYSIS:
                analyzer = workbench.collection.analyzer(system)
                lines += trace_table(analyzer, workbench.state.query[:300], width - 1)
            elif system.formula:
                lines += formula_lines(system.formula, width - 1)
        return [span(" ") + line for line in lines]
