"""Starts a lesson in the explorer, and afterwards gives back what was open before it."""

from functools import partial
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tui_ir.teaching.lessons.script import Lesson
    from tui_ir.teaching.lessons.staging import Staged
    from tui_ir.tui.app import Explorer


def play(explorer: "Explorer", lesson: "Lesson") -> None:
    from tui_ir.teaching.lessons.staging import stage

    def begin(staged: "Staged") -> None:
        if explorer.lesson is None:
            explorer.before_lesson = explorer.workbench
        explorer.call_later(start, explorer, staged)

    explorer.in_background(partial(stage, lesson), begin)


async def start(explorer: "Explorer", staged: "Staged", place: int = 0) -> None:
    """A single step with nothing to say only sets up its view."""
    from tui_ir.tui.teaching import LessonBar

    if not staged.lesson.steps[0].title and len(staged.beats) == 1 and not staged.beats[0].text:
        await explorer.present(staged.beats[0].workbench, staged.beats[0].view)
        explorer.change(own_grades=True)
        return
    if explorer.lesson:
        await explorer.lesson.remove()
    explorer.lesson = LessonBar(staged, place)
    await explorer.screen_stack[0].mount(explorer.lesson, before=explorer.key_bar)
    await explorer.lesson.step(0)


async def end(explorer: "Explorer") -> None:
    lesson, explorer.lesson = explorer.lesson, None
    assert lesson
    await lesson.remove()
    explorer.tab.feature((), explorer.look.projected)
    if workbench := explorer.before_lesson:
        explorer.take(workbench)
    else:
        explorer.workbench.change(own_grades=True)
    await explorer.action_show_tab("learn")
