"""The keys that work everywhere. `do` runs a function of `commands.py`."""

from textual.binding import Binding, BindingType

from tui_ir.i18n import _

TAB_TITLES = {
    "search": _("Search"),
    "index": _("Index"),
    "evaluate": _("Evaluate"),
    "judge": _("Judge"),
    "learn": _("Learn"),
}
LOCAL_TABS = {"index": _("Index"), "walk": _("step-throughs")}
"""Those that look into the postings, which a server keeps to itself."""


def _listed(
    key: str, action: str, description: str, shown_as: str | None = None, priority: bool = False
) -> Binding:
    """One for the help and the palette, but not for the foot of the screen."""
    return Binding(key, action, description, False, shown_as, priority)


EVERYWHERE: list[BindingType] = [
    Binding("tab", "step_pane(1)", _("next pane"), priority=True),
    Binding("slash", "query", _("query"), tooltip=_("type a query")),
    Binding(
        "m",
        "do('choose_setting', 'model')",
        _("model"),
        tooltip=_("change the model or its parameters"),
    ),
    Binding(
        "a",
        "do('choose_setting', 'stemmer')",
        _("analysis"),
        tooltip=_("change stemming or stop words"),
    ),
    _listed("plus", "do('adjust', 1)", _("raise the underlined setting"), "+"),
    _listed("minus", "do('adjust', -1)", _("lower the underlined setting"), "-"),
    _listed("equals_sign", "do('type_system')", _("type a model as a SPEC"), "="),
    Binding("t", "do('choose_topic')", _("topic"), tooltip=_("choose one of the topics")),
    Binding("z", "zoom", _("zoom"), tooltip=_("give this pane the screen, or give it back")),
    Binding("o", "do('open_source')", _("open"), tooltip=_("open another source")),
    _listed("i", "do('about')", _("what was made of this source")),
    _listed("p", "do('work_exercise')", _("work an exercise, such as RNRRN")),
    _listed("u", "do('undo')", _("undo a grade")),
    _listed("U", "do('redo')", _("redo a grade")),
    _listed("g", "do('switch_own_grades')", _("switch your grades off or on")),
    *(
        _listed(f"f{number}", f"show_tab('{name}')", title, f"F{number}")
        for number, (name, title) in enumerate(TAB_TITLES.items(), 1)
    ),
    _listed("right_square_bracket", "step_tab(1)", _("next tab"), "]"),
    _listed("left_square_bracket", "step_tab(-1)", _("previous tab"), "["),
    _listed("shift+tab", "step_pane(-1)", _("previous pane"), priority=True),
    _listed("escape", "back", _("go back, or cancel long work")),
    _listed("pagedown", "step_lesson(1)", _("the lesson's next step"), priority=True),
    _listed("pageup", "step_lesson(-1)", _("the lesson's previous step"), priority=True),
    _listed("f6", "step_lesson(0)", _("return to the lesson's step"), "F6"),
    _listed("f7", "end_lesson", _("end the lesson"), "F7"),
    _listed("f8", "do('switch_projector')", _("projector: dark, light or off"), "F8"),
    _listed("f9", "do('switch_language')", "Español / English", "F9"),
    _listed(
        "ctrl+s", "do('save_handout')", _("save the screen, or this pane's data"), priority=True
    ),
    _listed("ctrl+r", "do('record_step')", _("record this view as a lesson's step")),
    _listed("ctrl+t", "do('switch_ascii')", _("draw in ASCII alone, or stop")),
    Binding("ctrl+p", "do('show_palette')", _("commands"), priority=True),
    _listed("q", "do('leave')", _("quit")),
    Binding("ctrl+c,ctrl+q", "quit", show=False, priority=True),
    Binding("question_mark", "do('show_help')", _("help")),
]
