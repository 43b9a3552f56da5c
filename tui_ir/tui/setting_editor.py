"""A line under the tab in which a formula, synonyms or stop words are typed, as the tab follows."""

from collections.abc import Callable
from dataclasses import replace

from rich.style import Style
from textual.binding import Binding

from tui_ir.engine import System
from tui_ir.errors import Error, FormulaError
from tui_ir.i18n import N_, _
from tui_ir.render.numbers import decimal, signed
from tui_ir.render.palette import BAD, FAINT, FAULT, GOOD, STRONG
from tui_ir.render.text import Line, span
from tui_ir.tui.canvas import Sender, as_text
from tui_ir.tui.line_input import Colours, LineInput
from tui_ir.tui.requests import Change, Request, RunAction, Work
from tui_ir.tui.workbench.workbench import Workbench

FORMULA, WORDS = ("document", "query"), ("same", "stop")
"""The settings that are edited together."""

_TITLES = {
    "document": (N_("Document weight"), "tf df cf N length mean · ln sqrt min max"),
    "query": (N_("Query weight"), "qtf df cf N"),
    "same": (N_("Synonyms"), N_("car, automobile; tv => tv, television")),
    "stop": (N_("More stop words"), N_("with spaces between them")),
}


def _figures(workbench: Workbench, system: System) -> Line:
    """Try a system on the query and the topics, and give its mean beside the baseline's."""
    state = replace(workbench.state, system=system)
    workbench.results(state)
    try:
        workbench.evaluator.experiment(state)
    except Error:
        return []
    _experiment, (own, *others) = workbench.evaluator.experiment_and_reports(state)
    if (mean := own.mean.get(state.measure)) is None:
        return []
    line = span(f"{own.titles[state.measure]} {decimal(mean, 4)}", STRONG)
    if others and state.measure in others[0].mean:
        gain = round(mean - others[0].mean[state.measure], 4)
        line += span(f" {signed(gain, 4)}", GOOD if gain > 0 else BAD if gain < 0 else FAINT)
        line += span(_(" · Δ from {name}", name=others[0].name), FAINT)
    return line


class SettingEditor(LineInput, Sender):
    """A line that edits a typed setting. A text that works is applied, and a faulty one marked."""

    NAME = N_("Formula, synonyms and stop words")
    HELP = N_(
        "The measures follow each key. In a formula, a new name is a parameter that m changes."
    )
    BINDINGS = [
        Binding("enter", "keep", N_("done")),
        Binding("escape", "cancel", N_("cancel")),
        Binding("down,up", "switch", N_("the other line"), key_display="↑↓"),
        Binding("ctrl+u", "erase", N_("clear")),
    ]

    def __init__(self, workbench: Workbench, system: System, keys: tuple[str, str]) -> None:
        super().__init__(str(system.value(keys[0])))
        self.highlighter = self._colours = Colours()
        self._workbench, self._before, self._keys = workbench, workbench.state.system, keys
        self._start = system
        """What each text is set on, so that a parameter outlives a moment without its name."""

    def on_mount(self) -> None:
        self._begin()
        self.focus()

    def _begin(self) -> None:
        (name, hint), (other, _hint) = (_TITLES[key] for key in self._keys)
        about = " · ".join(["↓ " + _(other), _(hint)])
        title = span(_(name)) + span(f" · {about}", FAINT)
        self.border_title = as_text(title)
        self.set_text(str(self._start.value(self._keys[0])))
        self._try()

    def on_input_changed(self) -> None:
        # Each stop list has the index counted again, so half a word is not worth it.
        if self._keys[0] != "stop" or not self.value[-1:].strip():
            self._try()

    def _try(self, then: Callable[[System], object] | None = None) -> None:
        """`then` is called if the text works."""
        key, text, start = self._keys[0], self.value, self._start

        def attempt() -> tuple[System, Line] | Error:
            try:
                system = start.set(key, text if key in FORMULA else text.strip() or None)
                return system, _figures(self._workbench, system)
            except Error as error:
                return error

        def finish(outcome: tuple[System, Line] | Error) -> Request | None:
            if isinstance(outcome, Error):
                self._mark(outcome)
                return None
            self._say(outcome[1], [])
            if then:
                then(outcome[0])
            return Change(system=outcome[0])

        self.send(Work(attempt, finish))

    def _mark(self, error: Error) -> None:
        if isinstance(error, FormulaError) and error.key == self._keys[0]:
            # What is missing at the end is marked on the last character.
            start = min(error.span[0], max(len(self.value.rstrip()) - 1, 0))
            self._say(span(error.cause, BAD), [(FAULT, start, max(error.span[1], start + 1))])
        else:
            self._say(span(error, BAD), [])

    def _say(self, line: Line, marks: list[tuple[Style, int, int]]) -> None:
        self.border_subtitle, self._colours.spans = as_text(line), marks
        self.refresh()

    def action_erase(self) -> None:
        self.value = ""

    def action_switch(self) -> None:
        def switch(system: System) -> None:
            self._start, self._keys = system, self._keys[::-1]
            self._begin()

        self._try(switch)

    def action_keep(self) -> None:
        self._try(lambda _system: self._leave())

    def action_cancel(self) -> None:
        self.send(Change(system=self._before))
        self._leave()

    def _leave(self) -> None:
        self.send(RunAction(self.app, "step_pane(0)"))

    def on_blur(self) -> None:
        # The focus also goes while the terminal is in the background, and then it comes back.
        if self.app.app_focus:
            self.remove()
