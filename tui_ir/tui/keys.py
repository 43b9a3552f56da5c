"""The keys that work everywhere, and how any key is named. Bindings are translated when shown."""

from typing import ClassVar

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
}


class HasKeys:
    """A part of the screen that has keys of its own, and a section in the help."""

    NAME: ClassVar[str] = ""
    HELP: ClassVar[str | None] = None
    RUNS_AHEAD: ClassVar[frozenset[str]] = frozenset()
    """The actions that read no view, so that a run of them need not wait for each one's view."""


def key_name(binding: Binding) -> str:
    key = binding.key.partition(",")[0]
    if name := binding.key_display or _KEY_NAMES.get(key):
        return _(name)
    return key.upper() if key[1:].isdigit() else key.replace("ctrl+", "^")


def key_meaning(binding: Binding) -> str:
    """What a key does, at the length that the help and the palette have room for."""
    return _(binding.tooltip or binding.description)


def _listed(
    key: str, action: str, description: str, shown_as: str | None = None, priority: bool = False
) -> Binding:
    """A binding that is in the help and the palette, but not at the foot of the screen."""
    return Binding(key, action, description, False, shown_as, priority)


QUIT = Binding("ctrl+c,ctrl+q", "app.quit", show=False, priority=True)
SAVE_HANDOUT = _listed(
    "ctrl+s", "app.save_handout", N_("save the screen, or this pane's data"), priority=True
)

EVERYWHERE: list[BindingType] = [
    Binding("tab", "step_pane(1)", N_("next pane"), priority=True),
    Binding("slash", "query", N_("query"), tooltip=N_("type a query")),
    Binding(
        "m",
        "choose_setting('model')",
        N_("model"),
        tooltip=N_("change the model or its parameters"),
    ),
    Binding(
        "a",
        "choose_setting('stemmer')",
        N_("analysis"),
        tooltip=N_("change stemming or stop words"),
    ),
    _listed("plus", "adjust(1)", N_("raise the underlined setting"), "+"),
    _listed("minus", "adjust(-1)", N_("lower the underlined setting"), "-"),
    _listed("equals_sign", "type_system", N_("type a model as a SPEC"), "="),
    _listed("W", "edit_words", N_("edit synonyms and stop words")),
    _listed("M", "edit_formula", N_("type a formula as the model")),
    _listed("K", "save_system", N_("save this system under a name, in collection.toml")),
    Binding("t", "choose_topic", N_("topic"), tooltip=N_("choose one of the topics")),
    Binding("z", "zoom", N_("zoom"), tooltip=N_("give this pane the screen, or give it back")),
    Binding("o", "open_source", N_("open"), tooltip=N_("open another source")),
    _listed("i", "about", N_("what was made of this source")),
    _listed("p", "work_exercise", N_("work an exercise, such as RNRRN")),
    _listed("P", "practise", N_("practise: answer an exercise, and have it checked")),
    _listed("E", "edit_counts", N_("type or edit a table of counts, or posting lists")),
    _listed("u", "undo", N_("undo a grade")),
    _listed("U", "redo", N_("redo a grade")),
    _listed("g", "switch_own_grades", N_("switch your grades off or on")),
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
    Binding("ctrl+p", "show_palette", N_("commands"), priority=True),
    _listed("q", "leave", N_("quit")),
    QUIT,
    Binding("question_mark", "show_help", N_("help")),
]
