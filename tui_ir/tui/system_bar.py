"""The model, its parameters and the analysis: always in view, and changed in place."""

import math

from rich.style import Style
from textual import events
from textual.binding import Binding

from tui_ir.engine.models.tfidf import in_short
from tui_ir.engine.parameters import Value
from tui_ir.engine.specs import show_value
from tui_ir.i18n import _
from tui_ir.render.analysis import trace_table
from tui_ir.render.formulas import packed_formula, smart_lines
from tui_ir.render.palette import CHOSEN, FAINT, KEY, STRONG
from tui_ir.render.text import Line, clip, joined, span, width_of
from tui_ir.tui.pane import Canvas

_ANALYSIS = ("stemmer", "stopwords")
_MOST_LINES = 7
# A SPEC is always written in English. The bar says it in the user's language.
_NAMES = {
    "model": _("model"),
    "stemmer": _("stemmer"),
    "stopwords": _("stopwords"),
    "operator": _("operator"),
    "fields": _("fields"),
    "feedback": _("feedback"),
    "terms": _("terms"),
    "damping": _("damping"),
    "weight": _("weight"),
}
_PHRASES = {
    ("stemmer", "none"): _("stemmer none"),
    ("stopwords", "default"): _("stopwords default"),
    ("stopwords", "none"): _("stopwords none"),
    ("feedback", "none"): _("feedback none"),
    ("from", "top"): _("from top"),
    ("from", "grades"): _("from grades"),
}


def _label(name: str, value: Value, style: Style) -> Line:
    part, dot, own = name.rpartition(".")
    said, text = _NAMES.get(own, own), "∞" if value == math.inf else show_value(value)
    if phrase := _PHRASES.get((own, text)):
        said, _space, text = phrase.rpartition(" ")
    label = [] if name == "model" else span(f"{part}{dot}{said} ", FAINT)
    gloss = span(f" ({in_short(text[:3])})", FAINT) if own == "smart" else []
    return label + clip(span(text, style), 24) + gloss


class SystemBar(Canvas, can_focus=True):
    TITLE = _("Model and analysis")
    HELP = _(
        "Every pane follows each change. Elsewhere, + and - go on changing the underlined one."
    )
    BINDINGS = [
        Binding("left", "choose(-1)", _("choose"), key_display="←→"),
        Binding("right", "choose(1)", show=False),
        Binding("up", "adjust(1)", _("change"), key_display="↑↓"),
        Binding("down", "adjust(-1)", show=False),
        Binding("equals_sign", "app.do('type_system')", _("type a SPEC"), key_display="="),
        Binding("enter,escape", "app.return_to_tab", _("done")),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._chosen = ""
        self._height = 1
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

    def action_adjust(self, steps: int) -> None:
        self.explorer.workbench.adjust(self.chosen, steps)
        self.redraw()
        self.explorer.update()

    def on_focus(self) -> None:
        self._height = 2
        self.redraw()

    def on_blur(self) -> None:
        self.styles.height = self._height = 1
        self.redraw()

    def redraw(self) -> None:
        if self._height > 1:
            # While it is open it only grows, so that the panes above hold still.
            wanted = 1 + len(self._meaning(self.app.size.width - 2))
            most = _MOST_LINES if self.app.size.height >= 20 else 2
            self.styles.height = self._height = min(max(self._height, wanted), most)
        super().redraw()

    def on_click(self, event: events.Click) -> None:
        if event.y == 0 and (name := next((n for end, n in self._ends if event.x < end), None)):
            again = name == self.chosen and event.chain > 1
            self.choose(name)
            if again:
                self.action_adjust(1)

    def draw(self, width: int, height: int) -> list[Line]:
        workbench, chosen = self.explorer.workbench, self.chosen
        labels: dict[str, Line] = {}
        for parameter, value in workbench.settings():
            name = parameter.name
            style = KEY if name == "model" else STRONG
            if name == chosen:
                style += CHOSEN if self.has_focus else Style(underline=True)
            labels[name] = _label(name, value, style)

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
        lines += self._meaning(width - 2) if height > 1 else []
        return [span(" ") + line for line in lines]

    def _meaning(self, width: int) -> list[Line]:
        """What the chosen setting does."""
        workbench, chosen = self.explorer.workbench, self.chosen
        system = workbench.state.system
        parameter, value = next(entry for entry in workbench.settings() if entry[0].name == chosen)
        lines = [span(f"{_NAMES.get(chosen, chosen)}: {_(parameter.meaning)}", FAINT)]
        if chosen in _ANALYSIS:
            analyzer = workbench.collection.analyzer(system)
            return lines + trace_table(analyzer, workbench.state.query[:300]).lines(width)
        if chosen.rpartition(".")[2] == "smart":
            lines = smart_lines(str(value), width)
        return lines + (packed_formula(system.formula, width) if system.formula else [])
