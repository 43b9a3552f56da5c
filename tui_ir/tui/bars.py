"""The lines at the top and the bottom of the screen."""

from textual import events
from textual.binding import Binding

from tui_ir.i18n import _, ngettext
from tui_ir.render.bars import progress_bar
from tui_ir.render.palette import BAD, CHOSEN, FAINT, KEY, STRONG
from tui_ir.render.text import Line, as_many_as_fit, clip, joined, span, spread, width_of
from tui_ir.tui.keys import TAB_TITLES
from tui_ir.tui.pane import Canvas

_KEY_NAMES = {
    "enter": "⏎",
    "escape": "esc",
    "question_mark": "?",
    "slash": "/",
    "up": "↑",
    "down": "↓",
    "left": "←",
    "right": "→",
    "pagedown": _("PgDn"),
    "pageup": _("PgUp"),
    "backspace": "⌫",
}


def key_name(binding: Binding) -> str:
    key = binding.key.partition(",")[0]
    return binding.key_display or _KEY_NAMES.get(
        key, key.upper() if key[1:].isdigit() else key.replace("ctrl+", "^")
    )


class _Buttons(Canvas):
    """A line of labels that can be clicked."""

    def __init__(self) -> None:
        super().__init__()
        self._ends: list[tuple[int, str]] = []

    def lay_out(self, buttons: list[tuple[Line, str]]) -> Line:
        """Join labels, each of which stands for a key."""
        line: Line = []
        self._ends = []
        for label, key in buttons:
            line += label
            self._ends.append((width_of(line), key))
        return line

    def on_click(self, event: events.Click) -> None:
        if key := next((key for end, key in self._ends if event.x < end), None):
            self.app.simulate_key(key)


class TabBar(_Buttons):
    _pressed: tuple[str, ...] = ()

    @property
    def active(self) -> str:
        """Step-throughs and the recommender are reached from Learn, and belong to it."""
        return self.explorer.tab_name if self.explorer.tab_name in TAB_TITLES else "learn"

    def echo(self, event: events.Key) -> None:
        """Show the class which keys were just pressed."""
        name = event.character if event.is_printable and event.key != "space" else None
        self._pressed = (*self._pressed[-3:], name or key_name(Binding(event.key, "")))
        self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        explorer = self.explorer
        buttons = []
        for number, (name, title) in enumerate(TAB_TITLES.items(), 1):
            active = name == self.active
            key = span(f" F{number}", FAINT) if width >= 76 else []
            label = span(f" {title} ", CHOSEN if active else None)
            buttons.append(
                (
                    key + span(" " * active * bool(key)) + label if active else key + label,
                    f"f{number}",
                )
            )
        tabs = self.lay_out(buttons)
        workbench, collection = explorer.workbench, explorer.workbench.collection
        facts = [
            clip(span(collection.name, STRONG), 24),
            span(ngettext("{n} document", "{n} documents", len(collection)), FAINT),
            *[span(collection.language, FAINT)] * bool(collection.language),
        ]
        if workbench.judgments.has_grades:
            own = _("* your grades") if workbench.state.own_grades else _("your grades are off")
            facts.insert(1, span(own, KEY))
        if explorer.term_count is not None:
            facts.append(span(ngettext("{n} term", "{n} terms", explorer.term_count), FAINT))
        if explorer.look.projected and self._pressed:
            keys = [
                span(f" {key} ", CHOSEN + KEY if n == 0 else FAINT)
                for n, key in enumerate(reversed(self._pressed))
            ]
            facts = (
                [joined([], keys[::-1])]
                if width_of(joined([], keys)) < width - width_of(tabs) - 2
                else keys[:1]
            )
        shown = as_many_as_fit(facts, span(" · ", FAINT), width - width_of(tabs) - 2)
        return [spread(tabs, shown + span(" "), width)]


class KeyBar(_Buttons):
    """The keys that work here, unless there is progress or a message to show."""

    def __init__(self) -> None:
        super().__init__()
        self._status: Line = []
        self._shows_work = False

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _screen: self.redraw())

    def say(self, text: str, is_error: bool = False) -> None:
        status = span(f" {'✗' if is_error else '•'} {text}", BAD if is_error else STRONG)
        self._set_status(status if text else [], shows_work=False)

    def show_waiting(self, text: str) -> None:
        if not self._shows_work:
            self._set_status(span(f" • {text}", STRONG), shows_work=True)

    def show_progress(self, activity: str, fraction: float) -> None:
        status = span(" ") + progress_bar(fraction, 16) + span(f" {fraction:4.0%} {activity}   ")
        status += span("esc", KEY) + span(f" {_('cancel')}", FAINT)
        self._set_status(status, shows_work=True)

    def clear_message(self) -> None:
        if not self._shows_work:
            self.say("")

    def clear_progress(self) -> None:
        if self._shows_work:
            self.say("")

    def _set_status(self, status: Line, shows_work: bool) -> None:
        self._shows_work = shows_work
        if status != self._status:
            self._status = status
            self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        if self._status:
            return [self.lay_out([(self._status, "")])]
        shown = {
            active.binding.action: active.binding
            for active in reversed(self.screen.active_bindings.values())
            if active.binding.show and active.enabled
        }
        buttons = [
            (
                span(f" {key_name(binding)}", KEY) + span(f" {binding.description} ", FAINT),
                binding.key,
            )
            for binding in shown.values()
        ][::-1]
        # The last one leads to all the others, and these two lead back, so they go last.
        ways_back = ("slash", "z") if self.explorer.tab.zoomed else ("slash",)
        for button in sorted(buttons[-2::-1], key=lambda button: button[1] in ways_back):
            if sum(width_of(label) for label, _key in buttons) > width:
                buttons.remove(button)
        return [self.lay_out(buttons)]
