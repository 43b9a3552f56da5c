"""`lesson`."""

import sys
from argparse import Namespace

from tui_ir.cli import output
from tui_ir.cli.explore import run_explorer
from tui_ir.errors import Error
from tui_ir.i18n import _
from tui_ir.render.palette import FAINT, STRONG
from tui_ir.render.text import span
from tui_ir.teaching.lessons.captions import caption_lines
from tui_ir.teaching.lessons.catalogue import bundled_lessons, find_lesson
from tui_ir.tui.lesson.staging import stage


def lesson(options: Namespace) -> None:
    if options.html:
        if options.name is None:
            raise Error(_("name a lesson; `tui-ir lesson` lists them"))
        # This brings Textual, which the list and the captions do without.
        from tui_ir.tui.lesson_page import lesson_page

        sys.stdout.write(lesson_page(options.name))
        return
    if options.name is None:
        lessons = bundled_lessons()
        margin = max(len(lesson.name) for lesson in lessons) + 2
        output.show(span(one.name.ljust(margin), STRONG) + span(one.title) for one in lessons)
        return
    with output.showing_progress():
        staged = stage(find_lesson(options.name))
    if not options.text and sys.stdin.isatty() and sys.stdout.isatty():
        run_explorer(staged.slides[0].workbench, "search", staged)
        return
    lines = [span(staged.lesson.title, STRONG)]
    for slide in staged.slides:
        lines += [[], span(f"{slide.step}. ", FAINT) + span(slide.title, STRONG)]
        lines += caption_lines(slide.caption, min(output.text_width(), 80))
    output.show(lines)
