"""A step-through, forwards and back by one key, or playing."""

from functools import lru_cache

from textual.binding import Binding
from textual.geometry import Region
from textual.timer import Timer
from textual.widget import Widget

from tui_ir.collection.local import with_postings
from tui_ir.engine.search import Searcher
from tui_ir.i18n import _
from tui_ir.teaching.steps.registry import WALKS, walk_named
from tui_ir.teaching.steps.walk import Walk
from tui_ir.tui.dialogs import Prompt
from tui_ir.tui.tab import Plan, Tab
from tui_ir.tui.walk.stage import StagePane
from tui_ir.tui.workbench.state import State
from tui_ir.tui.workbench.workbench import Workbench

_LETTERS_PER_SECOND = 30


def _build(name: str, searcher: Searcher, query: str, knob: int | None) -> Walk:
    return walk_named(name or next(iter(WALKS)))(searcher, query, knob)


class WalkTab(Tab):
    TITLE = _("Step-through")
    SHOWS_SYSTEM = False
    BINDINGS = [
        Binding("right", "advance(1)", _("step"), key_display="←→", tooltip=_("the next step")),
        Binding("left", "advance(-1)", _("the step before"), False, "←"),
        Binding("home", "jump(0)", _("the first step"), False),
        Binding("end", "jump(-1)", _("the last step"), False),
        Binding(
            "space",
            "play",
            _("play"),
            key_display=_("space"),
            tooltip=_("play the steps, or pause"),
        ),
        Binding("space", "pause", _("pause"), key_display=_("space")),
        Binding("up", "turn(1)", _("adjust"), key_display="↑↓", tooltip=_("raise the setting")),
        Binding("down", "turn(-1)", _("lower the setting"), False, "↓"),
        Binding("e", "edit", _("edit query"), tooltip=_("run the steps on another query")),
    ]

    def __init__(self) -> None:
        self.stage = StagePane()
        super().__init__(self.stage)
        self._walk_for = lru_cache(maxsize=4)(_build)
        self._player: Timer | None = None

    @property
    def named_panes(self) -> dict[str, Widget]:
        return {"picture": self.stage}

    def plan(self, area: Region) -> Plan:
        return {area: [self.stage]}

    def prepare(self, workbench: Workbench, state: State) -> tuple[Walk, State]:
        searcher = with_postings(workbench.collection, self.TITLE).searcher(state.system)
        return self._walk_for(state.walk, searcher, state.query, state.knob), state

    def show(self, prepared: tuple[Walk, State]) -> None:
        walk, state = prepared
        is_another = walk is not self.stage.walk
        self.stage.show(walk, walk.clamp(state.frame), state.query)
        if is_another:
            self.action_pause()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("play", "pause"):
            return (action == "pause") == (self._player is not None)
        return action != "turn" or bool(self.stage.walk and self.stage.walk.knob)

    @property
    def _frame(self) -> int:
        frame = self.explorer.workbench.state.frame
        return self.stage.walk.clamp(frame) if self.stage.walk else 0

    def action_jump(self, frame: int) -> None:
        self.action_pause()
        self.explorer.change(frame=frame)

    def action_advance(self, steps: int) -> None:
        if walk := self.stage.walk:
            self.action_jump(walk.clamp(max(self._frame + steps, 0)))

    def action_turn(self, steps: int) -> None:
        walk = self.stage.walk
        if walk and (knob := walk.knob):
            asked = self.explorer.workbench.state.knob
            now = knob.value if asked is None else min(max(asked, knob.low), knob.high)
            # The number of steps may change, and whoever is at the outcome wants to stay there.
            frame = -1 if self._frame == len(walk) - 1 else self._frame
            self.explorer.change(knob=min(max(now + steps, knob.low), knob.high), frame=frame)

    def action_play(self) -> None:
        if walk := self.stage.walk:
            self._play_from(walk, (self._frame + 1) % len(walk))

    def _play_from(self, walk: Walk, frame: int) -> None:
        self.action_jump(frame)
        if frame < len(walk) - 1:
            seconds = len(walk.sentence(frame)) / _LETTERS_PER_SECOND
            self._player = self.set_timer(seconds, self.play_on)
            self.refresh_bindings()

    def play_on(self) -> None:
        """Playing stops at the end, and when something else is in view."""
        walk = self.stage.walk
        if walk and self.display and self.screen.is_current and self._frame < len(walk) - 1:
            self._play_from(walk, self._frame + 1)
        else:
            self.action_pause()

    def action_pause(self) -> None:
        if self._player:
            self._player.stop()
        self._player = None
        self.refresh_bindings()

    def action_edit(self) -> None:
        def accept(query: str) -> None:
            self.explorer.workbench.type(query)
            self.explorer.change(frame=0)

        self.action_pause()
        query, hint = self.explorer.workbench.state.query, _("The steps start again on this query.")
        self.app.push_screen(Prompt(_("Query"), accept, query, hint=hint))
