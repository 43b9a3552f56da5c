"""A step-through, forwards and back by one key, or playing."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from textual.binding import Binding
from textual.geometry import Region
from textual.timer import Timer

from tui_ir.collection.local import with_postings
from tui_ir.engine import Searcher
from tui_ir.errors import Error
from tui_ir.evaluation.experiment import Experiment
from tui_ir.i18n import N_, _, language
from tui_ir.teaching.steps.registry import WALKS, walk_named
from tui_ir.teaching.steps.walk import Walk
from tui_ir.tui.dialogs import Prompt
from tui_ir.tui.layout import Plan
from tui_ir.tui.requests import Change, OpenDialog, Request
from tui_ir.tui.tab import Tab
from tui_ir.tui.walk.stage import StagePane, WalkView
from tui_ir.tui.workbench.state import State
from tui_ir.tui.workbench.workbench import Workbench

_LETTERS_PER_SECOND = 30


def _build(
    name: str,
    searcher: Searcher,
    query: str,
    knob: int | None,
    experiment: Experiment | None,
    _language: str,
) -> Walk:
    """The language is among the arguments since they key a cache, and a walk holds sentences."""
    return walk_named(name)(searcher, query, knob, experiment)


class WalkTab(Tab[WalkView]):
    """One step-through, on the open collection and the current query."""

    NAME = N_("Step-through")
    SHOWS_SYSTEM = False
    BINDINGS = [
        Binding("right", "advance(1)", N_("step"), key_display="←→", tooltip=N_("the next step")),
        Binding("left", "advance(-1)", N_("the step before"), False, "←"),
        Binding("home", "jump(0)", N_("the first step"), False),
        Binding("end", "jump(-1)", N_("the last step"), False),
        Binding(
            "space",
            "play",
            N_("play"),
            key_display=N_("space"),
            tooltip=N_("play the steps, or pause"),
        ),
        Binding("space", "pause", N_("pause"), key_display=N_("space")),
        Binding("up", "turn(1)", N_("adjust"), key_display="↑↓", tooltip=N_("raise the setting")),
        Binding("down", "turn(-1)", N_("lower the setting"), False, "↓"),
        Binding("slash", "edit", N_("query"), tooltip=N_("run the steps on another query")),
    ]

    def __init__(self) -> None:
        self.stage = StagePane("picture")
        super().__init__(self.stage)
        self._walk_for = lru_cache(maxsize=4)(_build)
        self._player: Timer | None = None
        self._captioned: State | None = None

    def feature(self, ids: Sequence[Sequence[str]], projected: bool = False) -> None:
        """A lesson that shows the `picture`, or omits details, speaks until the class moves on."""
        super().feature(ids, projected)
        state = self.workbench.state
        self._captioned = state if ids or state.omitted else None
        self.send(Change())

    def unlisted_keys(self) -> tuple[str, ...]:
        return ("tab",)

    def plan(self, area: Region) -> Plan:
        return {area: [self.stage]}

    def prepare(self, workbench: Workbench, state: State, height: int) -> WalkView:
        searcher = with_postings(workbench.collection, _(self.NAME)).searcher(state.system)
        name, experiment = state.walk or next(iter(WALKS)), None
        # With no judged topic, the walk says so itself.
        with suppress(Error):
            experiment = (
                workbench.evaluator.experiment(state) if walk_named(name).NEEDS_QRELS else None
            )
        walk = self._walk_for(name, searcher, state.query, state.knob, experiment, language())
        return WalkView(walk, walk.clamp(state.frame), state.query, state == self._captioned)

    def show(self, view: WalkView) -> None:
        if not self.view or view.walk is not self.view.walk:
            self.action_pause()
        super().show(view)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("play", "pause"):
            return (action == "pause") == (self._player is not None)
        return action != "turn" or bool(self.view and self.view.walk.knob)

    def action_jump(self, frame: int) -> None:
        self.action_pause()
        self.send(Change(frame=frame))

    def action_advance(self, steps: int) -> None:
        if view := self.view:
            self.action_jump(view.walk.clamp(max(view.step + steps, 0)))

    def action_turn(self, steps: int) -> None:
        if (view := self.view) and (knob := view.walk.knob):
            # The number of steps may change, and whoever is at the outcome wants to stay there.
            frame = -1 if view.step == len(view.walk) - 1 else view.step
            self.send(Change(knob=min(max(knob.value + steps, knob.low), knob.high), frame=frame))

    def action_play(self) -> None:
        if view := self.view:
            self._play_from(view.walk, (view.step + 1) % len(view.walk))

    def _play_from(self, walk: Walk, frame: int) -> None:
        self.action_jump(frame)
        if frame < len(walk) - 1:
            seconds = len(walk.sentence(frame)) / _LETTERS_PER_SECOND
            self._player = self.set_timer(seconds, self.play_on)
            self.refresh_bindings()

    def play_on(self) -> None:
        """Playing stops at the end, and when something else is in view."""
        view = self.view
        if view and self.display and self.screen.is_active and view.step < len(view.walk) - 1:
            self._play_from(view.walk, view.step + 1)
        else:
            self.action_pause()

    def action_pause(self) -> None:
        if self._player:
            self._player.stop()
        self._player = None
        self.refresh_bindings()

    def action_edit(self) -> None:
        def accept(query: str) -> Request:
            self.workbench.type(query)
            return Change(frame=0)

        self.action_pause()
        query, hint = self.workbench.state.query, _("The steps start again on this query.")
        self.send(OpenDialog(Prompt(_("Query"), accept, query, hint=hint)))
