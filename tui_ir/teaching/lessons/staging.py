"""A lesson made ready to play: every step's view set up and its figures worked out."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tui_ir.collection.opening import open_local
from tui_ir.errors import Error, SourceError
from tui_ir.i18n import _
from tui_ir.plumbing import progress
from tui_ir.reading.layout import locate
from tui_ir.teaching.lessons.figures import with_figures
from tui_ir.teaching.lessons.script import Lesson, Step, Written
from tui_ir.teaching.lessons.views import FIRST_CORPUS, View, first_view, with_setting
from tui_ir.tui.workbench.workbench import Workbench

# Later settings are read in the light of earlier ones.
_FIRST = ("walk", "tab", "model", "query")


@dataclass(frozen=True)
class Beat:
    """What one press of Page Down shows: a step, or the question before it."""

    step: int
    title: str
    text: str
    is_question: bool
    workbench: Workbench
    view: View


@dataclass(frozen=True)
class Staged:
    lesson: Lesson
    beats: list[Beat]


@contextmanager
def _blamed(path: Path, line: int) -> Iterator[None]:
    try:
        yield
    except Error as error:
        raise SourceError.at(path, line, str(error)) from None


def stage(lesson: Lesson, opened: Workbench | None = None) -> Staged:
    """A mistake in any step is reported now, with its line, and not in front of the class.

    Steps on the source that is `opened` already use it as it is, with its judge and its options.
    """
    benches: dict[str, Workbench] = {}
    beats: list[Beat] = []
    for number, step in enumerate(lesson.steps, 1):
        progress.report(_("Preparing the lesson"), number / len(lesson.steps))
        source = step.settings.get("source", Written(FIRST_CORPUS, step.line))
        if source.text not in benches:
            beside = lesson.path.parent / source.text
            with _blamed(lesson.path, source.line):
                path = locate(beside if beside.exists() else source.text)
                location = opened and opened.collection.source.location
                is_open = location and Path(location).resolve() == path.resolve()
                benches[source.text] = opened if opened and is_open else Workbench(open_local(path))
        workbench = benches[source.text]
        view = _view(step, workbench, lesson.path)

        def filled(written: list[Written], workbench: Workbench, view: View) -> str:
            texts = []
            for text, line in written:
                with _blamed(lesson.path, line):
                    texts.append(with_figures(text, workbench, view.state))
            return " ".join(texts)

        if step.question:
            # The class predicts from what is on the screen already.
            before = (
                (beats[-1].workbench, beats[-1].view)
                if beats
                else (workbench, first_view(workbench))
            )
            beats.append(
                Beat(number, _("Predict"), filled([step.question], *before), True, *before)
            )
        beats.append(
            Beat(number, step.title, filled(step.caption, workbench, view), False, workbench, view)
        )
    return Staged(lesson, beats)


def _view(step: Step, workbench: Workbench, path: Path) -> View:
    view = first_view(workbench)
    for key in dict.fromkeys([*(key for key in _FIRST if key in step.settings), *step.settings]):
        text, line = step.settings[key]
        with _blamed(path, line):
            view = with_setting(view, key, text, workbench)
    if step.needs:
        # Its model may take minutes to download, or never come, and the other steps must not wait.
        return view
    with _blamed(path, step.settings.get("query", step).line):
        if error := workbench.results(view.state).error:
            raise error
    return view
