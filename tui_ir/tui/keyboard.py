"""How a key reaches a pane.

Textual passes a key from one widget's queue to the next until some widget binds it, so in a burst
a letter, which the query box takes at once, overtakes the Backspace before it. Here all input waits
in one queue instead, and each key acts on the screen that the keys before it have left.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple, Protocol, runtime_checkable

from textual import events
from textual.app import App
from textual.dom import DOMNode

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


class Keyboard:
    """Holds the user's input, and lets each event act once the one before has had its effect."""

    def __init__(
        self,
        app: App[None],
        is_working: Callable[[], bool],
        perform: Callable[[UserInput, Effect], Awaitable[None]],
    ) -> None:
        """`is_working` says whether background work is unfinished. Call `resume` when it ends."""
        self._app, self._is_working, self._perform = app, is_working, perform
        self.waiting: deque[UserInput] = deque()
        self._last = Effect()
        self._is_painted = self._is_due = False

    def add(self, event: UserInput) -> None:
        self.waiting.append(event)
        self.resume()

    def resume(self) -> None:
        if not self._is_due:
            self._is_due = self._app.call_later(self._advance)

    async def _advance(self) -> None:
        """Let the next event act if the screen is at rest: no message, work or paint is pending."""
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
        elif self._is_working():
            return
        elif not self._is_painted:
            self._app.call_after_refresh(self._painted)
        elif effect:
            await self._act(effect)

    async def _act(self, effect: Effect) -> None:
        self._last, self._is_painted = effect, False
        await self._perform(self.waiting.popleft(), effect)
        self.resume()

    def _painted(self) -> None:
        self._is_painted = not self._is_working()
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
        if isinstance(event, events.MouseEvent):
            is_wheel = isinstance(event, _Wheel)
            return Effect(partial(App.on_event, app, event), app.screen if is_wheel else None)
        text = event.text if isinstance(event, events.Paste) else event.character
        is_text = isinstance(event, events.Paste) or event.is_printable
        if text and is_text and isinstance(line := app.focused, _TakesText):
            return Effect(partial(line.type_text, text), line)
        if isinstance(event, events.Key) and (bound := app.screen.active_bindings.get(event.key)):
            node, action = bound.node, bound.binding.action
            runs_ahead = isinstance(node, HasKeys) and action.partition("(")[0] in node.RUNS_AHEAD
            return Effect(partial(app.run_action, action, node), node if runs_ahead else None)
        return Effect()
