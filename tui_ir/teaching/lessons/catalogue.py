"""The lessons that come with tui-ir."""

from pathlib import Path

from tui_ir import i18n
from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.teaching.lessons.script import Lesson, read_lesson


def bundled_lessons(language: str | None = None) -> list[Lesson]:
    return list(
        map(
            read_lesson, sorted(Path(__file__).with_name(language or i18n.language()).glob("*.txt"))
        )
    )


def find_lesson(name: str) -> Lesson:
    """A file of the user's goes before a bundled lesson."""
    if (path := Path(name).expanduser()).is_file():
        return read_lesson(path)
    lessons = {lesson.name: lesson for lesson in bundled_lessons()}
    if name not in lessons:
        cause = _("no such lesson or file; the lessons are {known}", known=", ".join(lessons))
        raise SourceError.at(name, None, cause)
    return lessons[name]


def in_this_language(path: Path) -> Lesson:
    """A bundled lesson's translation; any other lesson as it is."""
    is_bundled = path.parent.parent == Path(__file__).parent
    return read_lesson(path.parent.with_name(i18n.language()) / path.name if is_bundled else path)
