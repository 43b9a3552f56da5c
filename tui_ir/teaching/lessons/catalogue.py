"""The lessons that come with tui-ir, and the files that come with a lesson."""

from hashlib import sha256
from pathlib import Path

from tui_ir import i18n
from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.plumbing.folders import cache_folder
from tui_ir.teaching.lessons.script import Lesson, read_lesson

_FOLDER = Path(__file__).parent


def first_corpus() -> str:
    """The bundled corpus that is opened when no source is named."""
    return "aula" if i18n.language() == "es" else "classroom"


def bundled_lessons(language: str | None = None) -> list[Lesson]:
    paths = sorted((_FOLDER / (language or i18n.language())).glob("*.txt"))
    return [read_lesson(path) for path in paths]


def find_lesson(name: str) -> Lesson:
    """A file of the user's goes before a bundled lesson."""
    if (path := Path(name).expanduser()).is_file():
        return read_lesson(path)
    lessons = {lesson.name: lesson for lesson in bundled_lessons()}
    if name not in lessons:
        cause = _("no such lesson or file; the lessons are {known}", known=", ".join(lessons))
        raise SourceError.at(name, None, cause)
    return lessons[name]


def unpacked(lesson: Lesson) -> Path:
    """A folder that holds the files inside a lesson, so that they are read as any others are."""
    folder = cache_folder() / "lessons" / sha256(repr(lesson.files).encode()).hexdigest()[:16]
    for name, text in lesson.files.items():
        path, content = folder / name, text.encode()
        try:
            if not (path.is_file() and path.read_bytes() == content):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
        except OSError as error:
            raise SourceError.at(path, None, error.strerror or str(error)) from None
    return folder


def in_this_language(lesson: Lesson) -> Lesson:
    """A bundled lesson's translation; any other lesson as it is."""
    if lesson.path.parent.parent != _FOLDER:
        return lesson
    return read_lesson(_FOLDER / i18n.language() / lesson.path.name)
