"""How a key reaches a pane.

Textual passes a key from one widget's queue to the next until some widget binds it, so in a burst
a letter, which the query box takes at once, overtakes the Backspace before it. Here all input waits
in one queue instead, and each key acts on the screen that the keys before it have left. Only a
key that does not read the tab's view, such as F2 or a letter, acts while a view is being prepared.

`Window.on_event` gives each event to `Keyboard.add`, which calls `Window.perform` in its turn.
Down then runs the focused pane's binding, which sends a request to the window. A letter goes to
`LineInput.type_text`, and the query's `watch_value` sends the window a `TypeQuery`.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from functools import partial
from typing import NamedTuple, Protocol, runtime_checkable

from textual import events
from textual.app import App
from textual.dom import DOMNode

from tui_ir.tui.jobs import Jobs
from tui_ir.tui.keys import HasKeys

_Wheel = events.MouseScrollDown | events.MouseScrollUp
UserInput = events.Key | events.Paste | events.MouseDown | events.MouseUp | _Wheel


@runtime_checkable
class _TakesText(Protocol):
    """A widget that is typed in."""

    async def type_text(self, text: str) -> None: ...


class Effect(NamedTuple):
    """What a key, a paste or a click would do now."""

    act: Callable[[], Awaitable[object]] | None = None
    runs_ahead_in: DOMNode | None = None
    """The widget in which it types or steps, if it does so without reading a view."""
    needs_view: bool = True


class Keyboard:
    """Holds the user's input, and lets each event act once the one before has had its effect."""

    def __init__(
        self,
        app: App[None],
        jobs: Jobs,
        perform: Callable[[UserInput, Effect], Awaitable[None]],
        on_held_up: Callable[[], None],
    ) -> None:
        """The window supplies `perform`, and calls `screen_changed` when a job has ended."""
        self._app, self._jobs, self._perform = app, jobs, perform
        self._on_held_up = on_held_up
        self.waiting: deque[UserInput] = deque()
        self._last = Effect()
        self._changes, self._painted_changes = 1, 0
        self._is_due = False
        self._frame = ExitStack()
        """Holds painting back until all that a key has changed can go into one frame."""

    def add(self, event: UserInput) -> None:
        self._jobs.note_key(is_first_in_line=not self.waiting)
        self.waiting.append(event)
        self.resume()

    def screen_changed(self) -> None:
        """Have the next key wait until the change is painted."""
        self._changes += 1
        self.resume()

    def end_frame(self) -> None:
        self._frame.close()
        # The end of a batch does not wake the screen.
        self._app.screen.check_idle()

    def resume(self) -> None:
        if not self._is_due:
            self._is_due = self._app.call_later(self._advance)

    async def _advance(self) -> None:
        """Let the next event act if the screen is at rest: no message, work or paint is pending.

        Continued typing and a held arrow skip the wait.
        """
        self._is_due = False
        if self.waiting:
            # Textual drops the focus while the terminal is in the background. This restores it.
            self._app.app_focus = True
        if self._app.message_queue_size:
            self.resume()
            return
        effect = self._effect_of(self.waiting[0]) if self.waiting else None
        if effect and self._continues_run(effect):
            await self._act(effect)
        elif self._widgets_have_messages():
            await asyncio.sleep(0)
            self.resume()
        else:
            self.end_frame()
            if self._jobs.in_the_way(effect.needs_view if effect else True):
                self._on_held_up()
            elif self._painted_changes != self._changes:
                self._app.call_after_refresh(self._painted, self._changes)
            elif effect:
                await self._act(effect)

    async def _act(self, effect: Effect) -> None:
        self._last = effect
        self._frame.enter_context(self._app.batch_update())
        await self._perform(self.waiting.popleft(), effect)
        self.screen_changed()

    def _painted(self, changes: int) -> None:
        self._painted_changes = changes
        self.resume()

    def _continues_run(self, effect: Effect) -> bool:
        """Typing, or a held arrow, must not pile up behind views that nobody will see."""
        return effect.runs_ahead_in is not None and effect.runs_ahead_in is self._last.runs_ahead_in

    def _widgets_have_messages(self) -> bool:
        widgets = self._app.screen.walk_children(DOMNode, with_self=True)
        return any(widget.message_queue_size for widget in widgets)

    def _effect_of(self, event: UserInput) -> Effect:
        """A letter goes to the line being typed; any other key, to the nearest binding.

        The nearest is that of the focused pane, else of its tab, else of the app.
        """
        app = self._app
        is_on_tab = len(app.screen_stack) == 1
        if isinstance(event, events.MouseEvent):
            is_wheel = isinstance(event, _Wheel)
            forward = partial(App.on_event, app, event)
            return Effect(forward, app.screen if is_wheel else None, needs_view=is_on_tab)
        text = event.text if isinstance(event, events.Paste) else event.character
        is_text = isinstance(event, events.Paste) or event.is_printable
        if text and is_text and isinstance(line := app.focused, _TakesText):
            return Effect(partial(line.type_text, text), line, needs_view=False)
        if isinstance(event, events.Key) and (bound := app.screen.active_bindings.get(event.key)):
            node, action = bound.node, bound.binding.action
            act, name = partial(app.run_action, action, node), action.partition("(")[0]
            if isinstance(node, HasKeys):
                runs_ahead_in = node if name in node.RUNS_AHEAD else None
                return Effect(act, runs_ahead_in, is_on_tab and node.needs_view(name))
            return Effect(act, needs_view=is_on_tab)
        # A pane's keys are not bound until it has a view.
        return Effect(needs_view=is_on_tab)
