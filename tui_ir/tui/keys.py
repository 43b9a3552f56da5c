"""What each letter means, and the keys that work everywhere. Bindings are translated when shown."""

from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType

from tui_ir.i18n import N_, _
from tui_ir.tui.workbench.state import TabName

TAB_TITLES: dict[TabName, str] = {
    "search": N_("Search"),
    "index": N_("Index"),
    "evaluate": N_("Evaluate"),
    "judge": N_("Judge"),
    "learn": N_("Learn"),
}
"""The tabs on the top line. The others are reached from Learn."""

_LETTERS = {
    "a": N_("analysis"),
    "A": N_("analyses"),
    "b": N_("tree"),
    "B": N_("baseline"),
    "c": N_("compare"),
    "C": N_("use"),
    "d": N_("details"),
    "D": N_("drop"),
    "e": N_("need"),
    "E": N_("counts"),
    "f": N_("filter"),
    "F": N_("mask"),
    "g": N_("grades"),
    "G": N_("sweep"),
    "i": N_("information"),
    "I": N_("interpolate"),
    "J": N_("disagreements"),
    "K": N_("keep"),
    "l": N_("later"),
    "L": N_("layout"),
    "m": N_("model"),
    "M": N_("formula"),
    "n": N_("next match"),
    "N": N_("previous match"),
    "o": N_("open"),
    "O": N_("open file"),
    "p": N_("exercise"),
    "P": N_("practise"),
    "q": N_("quit"),
    "Q": N_("reword"),
    "r": N_("sort"),
    "R": N_("feedback"),
    "s": N_("similar"),
    "S": N_("save"),
    "t": N_("topic"),
    "T": N_("new topic"),
    "u": N_("undo"),
    "U": N_("redo"),
    "v": N_("judged"),
    "V": N_("values"),
    "w": N_("why"),
    "W": N_("synonyms"),
    "x": N_("can't tell"),
    "X": N_("contrast"),
    "y": N_("copy"),
    "z": N_("zoom"),
}
"""A letter means one thing on every tab, and the last line calls it by this name."""

_KEY_NAMES = {
    "enter": "⏎",
    "escape": "esc",
    "question_mark": "?",
    "slash": "/",
    "up": "↑",
    "down": "↓",
    "left": "←",
    "right": "→",
    "pagedown": N_("PgDn"),
    "pageup": N_("PgUp"),
    "backspace": "⌫",
    "delete": "Del",
}


class HasKeys:
    """A part of the screen that has keys of its own, and a section in the help."""

    NAME: ClassVar[str] = ""
    HELP: ClassVar[str | None] = None
    KEYLESS: ClassVar[dict[str, str]] = {}
    """The actions that are too rare for a key, and what each does. The palette runs them."""
    RUNS_AHEAD: ClassVar[frozenset[str]] = frozenset()
    """The actions that can follow one another without waiting for each one's view."""

    def needs_view(self, action: str) -> bool:
        """Whether the action must wait for the tab's view, since it acts on what is shown."""
        return True


def key_name(binding: Binding) -> str:
    key = binding.key.partition(",")[0]
    if name := binding.key_display or _KEY_NAMES.get(key):
        return _(name)
    return key.upper() if key[1:].isdigit() else key.replace("ctrl+", "^")


def pressed_name(event: events.Key) -> str:
    is_character = event.is_printable and event.key != "space"
    return str(event.character) if is_character else key_name(Binding(event.key, ""))


def key_meaning(binding: Binding) -> str:
    """What a key does, at the length that the help and the palette have room for."""
    return _(binding.tooltip or binding.description)


def letter(key: str, action: str, meaning: str = "", show: bool = False) -> Binding:
    """Bind a letter, with what it does here. Only the few that `show` are on the last line."""
    return Binding(key, action, _LETTERS[key], show, tooltip=meaning)


def _listed(
    key: str, action: str, description: str, shown_as: str | None = None, priority: bool = False
) -> Binding:
    """A binding that is in the help and the palette, but not at the foot of the screen."""
    return Binding(key, action, description, False, shown_as, priority)


QUIT = Binding("ctrl+c,ctrl+q", "app.quit", show=False, priority=True)
SAVE_HANDOUT = _listed(
    "ctrl+s", "app.save_handout", N_("save the screen, or this pane's data"), priority=True
)
TOPIC_STEPS = (
    Binding("full_stop", "step_topic(1)", N_("next topic"), False, "."),
    Binding("comma", "step_topic(-1)", N_("previous topic"), False, ","),
)

EVERYWHERE: list[BindingType] = [
    Binding("slash", "query", N_("query"), tooltip=N_("type a query")),
    letter("m", "choose_setting('model')", N_("change the model or its parameters"), show=True),
    Binding("tab", "step_pane(1)", N_("next pane"), priority=True),
    letter("a", "choose_setting('stemmer')", N_("change stemming or stop words")),
    _listed("plus", "adjust(1)", N_("raise the underlined setting"), "+"),
    _listed("minus", "adjust(-1)", N_("lower the underlined setting"), "-"),
    _listed("equals_sign", "type_system", N_("type a model as a SPEC"), "="),
    letter("W", "edit_words", N_("edit synonyms and stop words")),
    letter("M", "edit_formula", N_("type a formula as the model")),
    letter("K", "save_system", N_("save this system under a name, in collection.toml")),
    letter("t", "choose_topic", N_("choose one of the topics")),
    letter("z", "zoom", N_("give this pane the screen, or give it back"), show=True),
    letter("o", "open_source", N_("open another source")),
    letter("i", "about", N_("what was made of this source")),
    letter("p", "work_exercise", N_("work an exercise, such as RNRRN")),
    letter("P", "practise", N_("practise: answer an exercise, and have it checked")),
    letter("E", "edit_counts", N_("type or edit a table of counts, or posting lists")),
    letter("u", "undo", N_("undo a grade")),
    letter("U", "redo", N_("redo a grade")),
    letter("g", "switch_own_grades", N_("switch your grades off or on")),
    *(
        _listed(f"f{number}", f"show_tab('{name}')", title, f"F{number}")
        for number, (name, title) in enumerate(TAB_TITLES.items(), 1)
    ),
    _listed("right_square_bracket", "step_tab(1)", N_("next tab"), "]"),
    _listed("left_square_bracket", "step_tab(-1)", N_("previous tab"), "["),
    _listed("shift+tab", "step_pane(-1)", N_("previous pane"), priority=True),
    _listed("escape", "back", N_("go back, or cancel long work")),
    _listed("pagedown", "step_lesson(1)", N_("the lesson's next step"), priority=True),
    _listed("pageup", "step_lesson(-1)", N_("the lesson's previous step"), priority=True),
    _listed("f6", "step_lesson(0)", N_("return to the lesson's step"), "F6"),
    _listed("f7", "end_lesson", N_("end the lesson"), "F7"),
    _listed("f8", "switch_projector", N_("projector: dark, light or off"), "F8"),
    _listed("f9", "switch_language", "Español / English", "F9"),
    SAVE_HANDOUT,
    _listed("ctrl+r", "record_step", N_("record this view as a lesson's step")),
    _listed("ctrl+t", "switch_ascii", N_("draw in ASCII alone, or stop")),
    _listed("ctrl+p", "show_palette", N_("commands"), priority=True),
    letter("q", "leave"),
    QUIT,
    Binding("question_mark", "show_help", N_("help")),
]
