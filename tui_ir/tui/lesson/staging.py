"""A lesson made ready to play: every step's scene set up and its figures worked out."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tui_ir.collection.opening import open_local
from tui_ir.errors import Error, SourceError
from tui_ir.i18n import _
from tui_ir.plumbing import progress
from tui_ir.plumbing.folders import bundled_corpora
from tui_ir.reading.layout import dataset_of, find_layout, locate
from tui_ir.reading.named_files import within
from tui_ir.teaching.lessons.captions import Paragraph, parse_caption
from tui_ir.teaching.lessons.catalogue import first_corpus, unpacked
from tui_ir.teaching.lessons.script import Lesson, LessonStep, Written
from tui_ir.tui.lesson.figures import figures_in
from tui_ir.tui.lesson.scene import Scene, first_scene, with_setting
from tui_ir.tui.workbench.workbench import Workbench

# These settings are applied first, since the meaning of the others depends on them.
_FIRST = ("walk", "tab", "model", "query")


@dataclass(frozen=True)
class Slide:
    """What one press of Page Down shows: a step, or the question before it."""

    step: int
    title: str
    caption: list[Paragraph]
    is_question: bool
    workbench: Workbench
    scene: Scene
    practice: tuple[str, int] | None = None
    """The kind and the seed of the exercise that the step sets."""


@dataclass(frozen=True)
class StagedLesson:
    """A lesson whose every step has been tried, and is ready to be shown."""

    lesson: Lesson
    slides: list[Slide]


@contextmanager
def _errors_at(path: Path, line: int) -> Iterator[None]:
    try:
        yield
    except Error as error:
        raise SourceError.at(path, line, str(error)) from None


def stage(lesson: Lesson, opened: Workbench | None = None) -> StagedLesson:
    """A mistake in any step is reported now, with its line, and not in front of the class.

    Steps on the source that is `opened` already use it as it is, with its judge and its options.
    """
    workbenches: dict[tuple[str, bool], Workbench] = {}
    slides: list[Slide] = []

    def filled(written: list[Written], workbench: Workbench, scene: Scene) -> list[Paragraph]:
        lines, figures = [], []
        for text, line in written:
            with _errors_at(lesson.path, line):
                blanked, values = figures_in(text, workbench, scene.state)
            lines.append(blanked)
            figures += values
        return parse_caption(lines, iter(figures))

    for number, step in enumerate(lesson.steps, 1):
        progress.report(_("Preparing the lesson"), number / len(lesson.steps))
        matrix = step.settings.get("matrix")
        source = matrix or step.settings.get("source", Written(first_corpus(), step.line))
        if (key := (source.text, bool(matrix))) not in workbenches:
            with _errors_at(lesson.path, source.line):
                workbenches[key] = _open(*key, lesson, opened)
        workbench = workbenches[key]
        scene = _scene(step, workbench, lesson)
        if step.question:
            # The class predicts from what is on the screen already.
            before = (
                (slides[-1].workbench, slides[-1].scene)
                if slides
                else (workbench, first_scene(workbench))
            )
            question = filled([step.question], *before)
            slides.append(Slide(number, _("Predict"), question, True, *before))
        caption = filled(step.caption, workbench, scene)
        practice = _practice(step, lesson.path)
        slides.append(Slide(number, step.title, caption, False, workbench, scene, practice))
    return StagedLesson(lesson, slides)


def _practice(step: LessonStep, path: Path) -> tuple[str, int] | None:
    if not (step.practice and step.practice.text):
        return None
    # This brings every kind's engine, which the first screen does without.
    from tui_ir.teaching.exercises.kinds import kind_and_seed

    with _errors_at(path, step.practice.line):
        return kind_and_seed(step.practice.text)


def _folder_of(lesson: Lesson, name: str) -> Path:
    """Where a file that a lesson names is: among those that it carries, or else beside it."""
    is_carried = any(name in (own, own.partition("/")[0]) for own in lesson.files)
    return unpacked(lesson) if is_carried else lesson.path.parent


def _path_of(lesson: Lesson, name: str) -> Path:
    return within(_folder_of(lesson, name), name)


def _source_path(lesson: Lesson, source: str) -> Path:
    folder = _folder_of(lesson, source)
    if dataset_of(Path(source)) is not None:
        return locate(source)
    if source in bundled_corpora() and not (folder / source).exists():
        return bundled_corpora()[source]
    path = locate(within(folder, source))
    layout = find_layout(path)
    # A folder may hold links to files elsewhere.
    for file in filter(None, (*layout.documents, layout.topics, layout.qrels, layout.ratings)):
        within(folder, os.path.relpath(file, folder))
    return path


def _open(source: str, is_matrix: bool, lesson: Lesson, opened: Workbench | None) -> Workbench:
    path = _source_path(lesson, source)
    location = opened and opened.collection.source.location
    if opened and location and Path(location).resolve() == path.resolve():
        return opened
    collection = open_local(path, matrix=is_matrix)
    return Workbench(collection, collection.default_system)


def _scene(step: LessonStep, workbench: Workbench, lesson: Lesson) -> Scene:
    scene, path = first_scene(workbench), lesson.path
    for key in dict.fromkeys([*(key for key in _FIRST if key in step.settings), *step.settings]):
        text, line = step.settings[key]
        with _errors_at(path, line):
            scene = with_setting(scene, key, text, workbench, partial(_path_of, lesson))
    if step.needs:
        # The step's model may take minutes to download, and the other steps must not wait.
        return scene
    with _errors_at(path, step.settings.get("query", step).line):
        if error := workbench.results(scene.state).error:
            raise error
    return scene
