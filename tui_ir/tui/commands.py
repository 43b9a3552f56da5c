"""What the keys that work everywhere do, beyond moving about."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tui_ir.collection import opening
from tui_ir.collection.local import with_postings
from tui_ir.engine.system import System
from tui_ir.errors import Error
from tui_ir.i18n import LANGUAGES, _, language
from tui_ir.plumbing import preferences
from tui_ir.plumbing.urls import is_url, refuse_password
from tui_ir.reading.formats.topics import Topic
from tui_ir.reading.layout import locate
from tui_ir.render.overview import overview_blocks
from tui_ir.render.palette import FAINT, STRONG
from tui_ir.render.text import Line, paragraphs, span
from tui_ir.tui import suggestions
from tui_ir.tui.dialogs import Prompt, Suggestion
from tui_ir.tui.display import THEMES
from tui_ir.tui.glossary import glossary_lines
from tui_ir.tui.help import help_lines
from tui_ir.tui.reader import Reader
from tui_ir.tui.resumption import Resumption
from tui_ir.tui.system_bar import SystemBar
from tui_ir.tui.workbench.workbench import Workbench

if TYPE_CHECKING:
    from tui_ir.tui.app import Explorer


def ask_system(explorer: "Explorer", title: str, value: str, use: Callable[[System], None]) -> None:
    collection = explorer.workbench.collection

    def accept(spec: str) -> None:
        use(collection.searcher(spec).system)

    def served(typed: str) -> list[Suggestion]:
        return [
            (name, span(name, STRONG) + span(f"  {summary}", FAINT))
            for name, summary in collection.models.items()
        ]

    suggest = served if not collection.has_postings else suggestions.models
    explorer.push_screen(Prompt(title, accept, value, suggest))


def type_system(explorer: "Explorer") -> None:
    title, now = _("Model, such as bm25:k1=1.5,stemmer=none"), str(explorer.workbench.state.system)
    if not explorer.workbench.collection.has_postings:
        title = _("Model, such as opensearch:template=FILE")
    ask_system(explorer, title, now, lambda system: explorer.change(system=system))


def choose_setting(explorer: "Explorer", name: str) -> None:
    """Open the system bar at a setting; the same key again changes it."""
    bar = explorer.system_bar
    if name == "stemmer":
        with_postings(explorer.workbench.collection, _("analysis"))
    if bar.has_focus and bar.chosen == name:
        adjust(explorer, 1)
    bar.choose(name)
    bar.focus()


def adjust(explorer: "Explorer", steps: int) -> None:
    explorer.system_bar.action_adjust(steps)


def leave(explorer: "Explorer") -> None:
    # In class, a question is easily typed without `/` first, and many begin with a q.
    if explorer.lesson:
        raise Error(_("/ types a query, F7 ends the lesson, and Ctrl+C quits"))
    explorer.exit()


def choose_topic(explorer: "Explorer") -> None:
    topics = explorer.workbench.topics

    def accept(topic_id: str) -> None:
        if topic_id not in topics:
            raise Error(_("no topic has these words"))
        explorer.workbench.open_topic(topic_id)
        explorer.change(examined=topic_id, judging=(topic_id, ""))

    suggest = partial(suggestions.topics, topics)
    explorer.push_screen(Prompt(_("Topic"), accept, suggest=suggest, pick_first=True))


def ask_need(explorer: "Explorer", topic: Topic) -> None:
    def accept(need: str) -> None:
        explorer.workbench.judgments.describe(topic, need)
        explorer.update()

    title = _("The need behind topic {id}", id=topic.id)
    hint = _("It guides the judges, and is never searched.")
    explorer.push_screen(Prompt(title, accept, topic.need, hint=hint))


def undo(explorer: "Explorer", back: bool = True) -> None:
    workbench = explorer.workbench
    pair = workbench.grader.step(back)
    if pair is None:
        raise Error(_("nothing to undo") if back else _("nothing to redo"))
    if explorer.tab_name == "search":
        workbench.open_topic(pair[0])
    explorer.change(judging=pair, document=workbench.collection.index.find(pair[1]))


def redo(explorer: "Explorer") -> None:
    undo(explorer, back=False)


def switch_own_grades(explorer: "Explorer") -> None:
    explorer.change(own_grades=not explorer.workbench.state.own_grades)


def load_source(explorer: "Explorer", source: str) -> None:
    judgments = explorer.workbench.judgments

    def load() -> Workbench:
        workbench = Workbench(opening.open(source), None, judgments.judge, judgments.path)
        workbench.results(workbench.state)
        return workbench

    explorer.in_background(load, explorer.adopt)


def open_source(explorer: "Explorer") -> None:
    def accept(source: str) -> None:
        refuse_password(source)
        if not is_url(source):
            locate(source.strip())
        explorer.call_after_refresh(load_source, explorer, source.strip())

    title = _("Open a file, a folder, a bundled corpus or a URL")
    explorer.push_screen(Prompt(title, accept, suggest=suggestions.sources))


def about(explorer: "Explorer") -> None:
    workbench, system = explorer.workbench, explorer.shown.system

    def lines(width: int) -> list[Line]:
        facts = overview_blocks(workbench.collection, system, width)
        skipped = [f"{name}: {why}" for name, why in workbench.collection.source.skipped]
        log = _("Your judgments go to {path}", path=workbench.judgments.path)
        return [*facts, [], *paragraphs([log, *workbench.notes, *skipped], width)]

    explorer.show_sheet(workbench.collection.name, lines)


def show_help(explorer: "Explorer") -> None:
    tab = explorer.tab
    sections: list[Any] = [(tab.TITLE, tab), *((getattr(p, "TITLE", ""), p) for p in tab.panes)]
    sections += [(_("Everywhere"), explorer), (SystemBar.TITLE, SystemBar), (Reader.TITLE, Reader)]
    explorer.show_sheet(
        _("Help"), lambda width: [*help_lines(sections, width), [], *glossary_lines(width)]
    )


def show_palette(explorer: "Explorer") -> None:
    from tui_ir.tui import palette

    palette.show_palette(explorer)


def work_exercise(explorer: "Explorer") -> None:
    from tui_ir.tui.evaluate.exercise import ask_exercise

    ask_exercise(explorer)


def save_handout(explorer: "Explorer") -> None:
    from tui_ir.tui.handouts import ask_handout

    ask_handout(explorer)


def record_step(explorer: "Explorer") -> None:
    from tui_ir.tui.handouts import ask_step

    ask_step(explorer)


def switch_projector(explorer: "Explorer") -> None:
    names = list(THEMES)
    theme = names[(names.index(explorer.look.theme) + 1) % len(names)]
    preferences.remember(theme=theme)
    explorer.wear(replace(explorer.look, theme=theme))


def switch_ascii(explorer: "Explorer") -> None:
    preferences.remember(glyphs="unicode" if explorer.look.ascii else "ascii")
    explorer.wear(replace(explorer.look, ascii=not explorer.look.ascii))


def switch_language(explorer: "Explorer") -> None:
    """Messages are translated as modules load, so the explorer starts again where it was."""
    from tui_ir.tui.handouts import recorded_step

    collection = explorer.workbench.collection
    is_remote = not collection.has_postings
    step = collection.source.location if is_remote else recorded_step(explorer, "", "", Path())
    preferences.remember(language=next(code for code in LANGUAGES if code != language()))
    lesson = None if is_remote else explorer.lesson
    explorer.exit(
        Resumption(
            step, lesson.staged.lesson.path if lesson else None, lesson.place if lesson else 0
        )
    )
