"""The model, its parameters and the analysis: always in view, and changed in place."""

import math
from dataclasses import dataclass

from rich.style import Style
from textual import events
from textual.binding import Binding

from tui_ir.collection.base import Collection
from tui_ir.collection.local import with_postings
from tui_ir.engine import ANALYSIS
from tui_ir.engine.models import in_short
from tui_ir.i18n import N_, _
from tui_ir.plumbing.specs import Value, show_value
from tui_ir.render.analysis import stages_table
from tui_ir.render.formulas import packed_formula, smart_lines
from tui_ir.render.palette import CHOSEN, FAINT, KEY, STRONG
from tui_ir.render.text import Line, clip, joined, span, width_of
from tui_ir.tui.canvas import Canvas, indented
from tui_ir.tui.keys import HasKeys
from tui_ir.tui.requests import Adjust
from tui_ir.tui.workbench.settings import Setting
from tui_ir.tui.workbench.state import State

_MOST_LINES = 7
# A SPEC is always written in English. The bar says it in the user's language.
_NAMES = {
    "model": N_("model"),
    "stemmer": N_("stemmer"),
    "stopwords": N_("stopwords"),
    "accents": N_("accents"),
    "operator": N_("operator"),
    "fields": N_("fields"),
    "match": N_("must match"),
    "synonyms": N_("synonyms"),
    "same": N_("synonyms"),
    "stop": N_("more stop words"),
    "phrases": N_("phrases"),
    "feedback": N_("feedback"),
    "terms": N_("terms"),
    "damping": N_("damping"),
    "weight": N_("weight"),
    "fusion": N_("fusion"),
    "role": N_("role"),
    "start": N_("start"),
    "template": N_("template"),
}
_PHRASES = {
    ("stemmer", "none"): N_("stemmer none"),
    ("stopwords", "default"): N_("stopwords default"),
    ("stopwords", "none"): N_("stopwords none"),
    ("accents", "fold"): N_("accents fold"),
    ("accents", "keep"): N_("accents keep"),
    ("operator", "or"): N_("operator or"),
    ("operator", "and"): N_("operator and"),
    ("match", "any"): N_("must match any"),
    ("synonyms", "none"): N_("synonyms none"),
    ("fusion", "sum"): N_("fusion sum"),
    ("role", "authority"): N_("role authority"),
    ("role", "hub"): N_("role hub"),
    ("feedback", "none"): N_("feedback none"),
    ("start", "uniform"): N_("start uniform"),
    ("start", "first"): N_("start first"),
    ("start", "random"): N_("start random"),
    ("from", "top"): N_("from top"),
    ("from", "grades"): N_("from grades"),
}


@dataclass(frozen=True)
class SystemView:
    """What the system bar draws: the current system, and each of its settings with its value."""

    collection: Collection
    state: State
    settings: list[Setting]


def setting_name(setting: str) -> str:
    return _(_NAMES[setting]) if setting in _NAMES else setting


def _label(name: str, value: Value, style: Style) -> Line:
    part, dot, own = name.rpartition(".")
    said, text = setting_name(own), "∞" if value == math.inf else show_value(value)
    if phrase := _PHRASES.get((own, text)):
        said, _space, text = _(phrase).rpartition(" ")
    label = [] if name == "model" else span(f"{part}{dot}{said} ", FAINT)
    gloss = span(f" ({in_short(text[:3])})", FAINT) if own == "smart" else []
    return label + clip(span(text, style), 24) + gloss


class SystemBar(Canvas[SystemView], HasKeys, can_focus=True):
    """One line of settings. With the focus, it grows to say what the chosen one does."""

    NAME = N_("Model and analysis")
    HELP = N_(
        "Every pane follows each change. Elsewhere, + and - go on changing the underlined one."
    )
    BINDINGS = [
        Binding("left", "choose(-1)", N_("choose"), key_display="←→"),
        Binding("right", "choose(1)", show=False),
        Binding("up", "adjust(1)", N_("change"), key_display="↑↓"),
        Binding("down", "adjust(-1)", show=False),
        Binding("equals_sign", "app.type_system", N_("type a SPEC"), key_display="="),
        Binding("enter,escape", "app.step_pane(0)", N_("done")),
    ]
    RUNS_AHEAD = frozenset({"choose", "adjust"})

    def __init__(self) -> None:
        super().__init__()
        self._chosen = ""
        self._height = 1
        self._ends: list[tuple[int, str]] = []

    def show(self, view: SystemView) -> None:
        # While a query is typed the bar stays as it is, and repainting it would slow each key.
        if self.has_view and not self.has_focus and view.settings == self.view.settings:
            self.view = view
        else:
            super().show(view)

    def needs_view(self, action: str) -> bool:
        return False

    @property
    def names(self) -> list[str]:
        return [parameter.name for parameter, _value in self.view.settings]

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
        self.send(Adjust(self.chosen, steps))

    def on_focus(self) -> None:
        self._height = 2
        self.redraw()

    def on_blur(self) -> None:
        self.styles.height = self._height = 1
        self.redraw()

    def redraw(self) -> None:
        if self._height > 1:
            # While the bar is open it only grows, so that the panes above hold still.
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
        chosen = self.chosen
        labels: dict[str, Line] = {}
        for parameter, value in self.view.settings:
            name = parameter.name
            style = KEY if name == "model" else STRONG
            if name == chosen:
                style += CHOSEN if self.has_focus else Style(underline=True)
            labels[name] = _label(name, value, style)

        def too_wide() -> bool:
            return sum(width_of(label) + 2 for label in labels.values()) > width

        # When the line is too long, settings that have their usual value give way first.
        changed = self.view.state.system
        system = self.view.collection.in_full(changed)
        own = {parameter.name for parameter in system.model.parameters[:2]}
        spare = [name for name in labels if name not in ("model", chosen)]
        spare.sort(
            key=lambda name: (
                not changed.stated(name),
                not system.stated(name),
                name not in own,
                name not in ANALYSIS,
            )
        )
        while too_wide() and spare:
            del labels[spare.pop()]
        self._ends, end = [], 0
        for name, label in labels.items():
            end += width_of(label) + 2
            self._ends.append((end, name))

        lines = [joined(span("  "), labels.values())]
        lines += self._meaning(width - 2) if height > 1 else []
        return indented(lines)

    def _meaning(self, width: int) -> list[Line]:
        """What the chosen setting does."""
        chosen = self.chosen
        system = self.view.state.system
        parameter, value = next(entry for entry in self.view.settings if entry[0].name == chosen)
        lines = [span(f"{setting_name(chosen)}: {_(parameter.meaning)}", FAINT)]
        if chosen in ANALYSIS:
            analyzer = with_postings(self.view.collection, _("analysis")).analyzer(system)
            return lines + stages_table(analyzer, self.view.state.query[:300]).lines(width)
        if chosen.rpartition(".")[2] == "smart":
            lines = smart_lines(str(value), width)
        return lines + (packed_formula(system.formula, width) if system.formula else [])
