"""The lines at the top and the bottom of the screen."""

from collections.abc import Collection
from dataclasses import dataclass

from textual import events

from tui_ir.i18n import _, ngettext
from tui_ir.render.bars import progress_bar
from tui_ir.render.palette import BAD, CHOSEN, FAINT, KEY, STRONG
from tui_ir.render.text import Line, as_many_as_fit, clip, joined, span, spread, width_of
from tui_ir.tui.canvas import Canvas, View
from tui_ir.tui.jobs import Activity
from tui_ir.tui.keys import TAB_TITLES, key_name, pressed_name
from tui_ir.tui.workbench.state import TabName

_ECHOED_KEYS, _MOST_KEYS = 4, 7
_WAYS_BACK = ("slash", "z")


class _Buttons(Canvas[View]):
    """A line of labels, each of which presses a key when it is clicked."""

    def __init__(self) -> None:
        super().__init__()
        self._ends: list[tuple[int, str]] = []

    def lay_out(self, buttons: list[tuple[Line, str]]) -> Line:
        """Join labels, each given with its key."""
        line: Line = []
        self._ends = []
        for label, key in buttons:
            line += label
            self._ends.append((width_of(line), key))
        return line

    def on_click(self, event: events.Click) -> None:
        if key := next((key for end, key in self._ends if event.x < end), None):
            self.app.simulate_key(key)


@dataclass(frozen=True)
class Heading:
    """The view of the top line: the tab in view, and the facts of the open collection."""

    tab: TabName
    name: str
    documents: int
    language: str
    terms: int | None
    uses_own_grades: bool | None
    """None if the user has graded nothing."""
    modes: tuple[tuple[str, str], ...]


class TabBar(_Buttons[Heading]):
    """The tabs, and the open collection or, on a projector, the keys just pressed."""

    _pressed: tuple[str, ...] = ()

    def echo(self, event: events.Key | None) -> None:
        """Show the class a key that was pressed. None ends the echo."""
        before = self._pressed
        if event is None:
            self._pressed = ()
        else:
            self._pressed = (*before, pressed_name(event))[-_ECHOED_KEYS:]
        if self._pressed != before:
            self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        buttons = []
        for number, (name, title) in enumerate(TAB_TITLES.items(), 1):
            is_active = name == self.view.tab
            key = span(f" F{number}" + " " * is_active, FAINT) if width >= 76 else []
            label = span(f" {_(title)} ", CHOSEN if is_active else None)
            buttons.append((key + label, f"f{number}"))
        tabs = self.lay_out(buttons)
        room = width - width_of(tabs) - 2
        facts = self._echo(room) if self._pressed else self._facts()
        return [spread(tabs, as_many_as_fit(facts, span(" · ", FAINT), room) + span(" "), width)]

    def _facts(self) -> list[Line]:
        view = self.view
        facts = [span(f"{name} ") + span(key, KEY) for name, key in view.modes]
        facts.append(clip(span(view.name, STRONG), 24))
        if view.uses_own_grades is not None:
            own = _("* your grades") if view.uses_own_grades else _("your grades are off")
            facts.append(span(own, KEY))
        facts.append(span(ngettext("{n} document", "{n} documents", view.documents), FAINT))
        if view.language:
            facts.append(span(view.language, FAINT))
        if view.terms is not None:
            facts.append(span(ngettext("{n} term", "{n} terms", view.terms), FAINT))
        return facts

    def _echo(self, room: int) -> list[Line]:
        *earlier, last = self._pressed
        keys = [*(span(f" {key} ", FAINT) for key in earlier), span(f" {last} ", CHOSEN + KEY)]
        return [line if width_of(line := joined([], keys)) < room else keys[-1]]


class KeyBar(_Buttons[Line]):
    """The keys that work here. Its view is a message, to show in their place; then any work."""

    def __init__(self) -> None:
        super().__init__()
        self.show([])
        self._work: Line = []
        self._is_work_long = False
        self._is_zoomed = False
        self.unlisted: Collection[str] = ()
        self._shows_keys = True

    def show_keys(self, shown: bool) -> None:
        """Without its keys, the bar takes a line only for a message or for long work."""
        self._shows_keys = shown
        self.display = shown or bool(self.view) or self._is_work_long

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _screen: self.redraw())

    def show_zoomed(self, zoomed: bool) -> None:
        """The key that zooms is listed only while it is the way back."""
        self._is_zoomed = zoomed
        self.redraw()

    def say(self, text: str, is_error: bool = False) -> None:
        message = span(f" {'✗' if is_error else '•'} {text}", BAD if is_error else STRONG)
        if text or self.view:
            self.show(message if text else [])
            self.show_keys(self._shows_keys)

    def show_work(self, activity: Activity | None, held: list[events.Key], is_remote: bool) -> None:
        """Say what is under way, and which keys wait for it."""
        work = _work_line(activity, held, is_remote) if activity else []
        if work != self._work:
            self._work, self._is_work_long = work, bool(activity and activity.is_long)
            self.redraw()
            self.show_keys(self._shows_keys)

    def draw(self, width: int, height: int) -> list[Line]:
        room = max(width - width_of(self._work), 0)
        buttons = [(self.view, "")] if self.view else self._keys(room)
        return [spread(self.lay_out(buttons), self._work, width)]

    def _keys(self, width: int) -> list[tuple[Line, str]]:
        unlisted = {*self.unlisted, *(() if self._is_zoomed else "z")}
        # An action that has several keys is listed under the first.
        shown = {
            active.binding.action: active.binding
            for active in reversed(self.screen.active_bindings.values())
            if active.binding.show and active.enabled and active.binding.key not in unlisted
        }
        buttons = [
            (span(f" {key_name(b)}", KEY) + span(f" {_(b.description)} ", FAINT), b.key)
            for b in reversed(shown.values())
        ]
        # Keys give way from the right. The last stays, since it is the help that lists the others.
        for button in sorted(buttons[-2::-1], key=lambda button: button[1] in _WAYS_BACK):
            if len(buttons) > _MOST_KEYS or sum(width_of(label) for label, _key in buttons) > width:
                buttons.remove(button)
        return buttons


def _work_line(activity: Activity, held: list[events.Key], is_remote: bool) -> Line:
    if activity.progress:
        name, fraction = activity.progress
        doing = progress_bar(fraction, 10) + span(f" {fraction:4.0%} ") + clip(span(name), 32)
    else:
        is_waiting = is_remote and activity.is_long
        doing = span(_("Waiting for the server") if is_waiting else _("Working"), STRONG)
    parts = [doing]
    if held:
        names = " ".join(map(pressed_name, held[-_ECHOED_KEYS:]))
        parts.append(span(_("then {keys}", keys=names)))
    if activity.is_long:
        parts.append(span("esc", KEY) + span(" " + _("cancel"), FAINT))
    return span(" ") + joined(span(" · ", FAINT), parts) + span(" ")
