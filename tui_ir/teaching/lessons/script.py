"""Reads and writes a lesson's text. It holds settings and captions, and never code."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.plumbing import extras
from tui_ir.reading.formats import files

SETTINGS = (
    "source", "tab", "show", "query", "topic", "model", "beside", "compare", "document", "similar",
    "term", "filter", "mask", "sort", "counts", "measure", "rank", "walk", "frame", "knob",
    "recommender", "cell", "needs", "matrix", "with",
)  # fmt: skip
_OF_A_SOURCE = tuple(key for key in SETTINGS if key not in ("needs", "with"))
# A new value of one of these makes the others meaningless, unless the step states them too.
_RESETS = {
    "source": _OF_A_SOURCE,
    "matrix": _OF_A_SOURCE,
    "tab": ("show",),
    "query": ("topic", "document", "similar", "term", "frame"),
    "topic": ("query", "document", "similar", "term", "rank"),
    "walk": ("tab", "show", "frame", "knob"),
}
_SETTING = re.compile(r"([A-Za-z]+)\s*:(?:\s+(.*))?")
_FILE_NAME = re.compile(r"(\w[\w-]*/)?\w[\w.-]*")
_FENCE = "```"
_MAX_BYTES = 1 << 20


class Written(NamedTuple):
    """Some text of a lesson's file, with the number of its line for any message about it."""

    text: str
    line: int


@dataclass
class LessonStep:
    """What stands under one `## Title`: settings, perhaps a question, and a caption."""

    title: str
    line: int
    settings: dict[str, Written]
    """The step's own settings, over those that earlier steps left in force."""
    question: Written | None = None
    """Asked before the step is shown."""
    practice: Written | None = None
    """The kind of an exercise that the step sets, and perhaps its seed."""
    caption: list[Written] = field(default_factory=list)

    @property
    def needs(self) -> str:
        """The extra without which the step is left out, if there is one."""
        return self.settings["needs"].text if "needs" in self.settings else ""


@dataclass
class Lesson:
    """A lesson as its file states it. Nothing in it has been tried on a source yet."""

    path: Path
    title: str = ""
    summary: str = ""
    steps: list[LessonStep] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    """The text of each file that the lesson carries inside its own, by name."""

    @property
    def name(self) -> str:
        return re.sub(r"^\d+-", "", self.path.stem)


def read_lesson(path: Path) -> Lesson:
    return parse_lesson(files.read_text(path, _MAX_BYTES), path)


def parse_lesson(text: str, path: Path) -> Lesson:
    lesson, step = Lesson(path), LessonStep("", 0, {})
    stated: dict[str, Written] = {}
    in_caption = False
    lines = enumerate(text.split("\n"), 1)
    for number, line in ((number, line.strip()) for number, line in lines):
        setting = None if in_caption else _SETTING.fullmatch(line)
        if line.startswith(_FENCE) and "`" not in (name := line.lstrip("` ")):
            _read_file(lesson, Written(name, number), (line for _number, line in lines))
        elif line.startswith("##"):
            step = LessonStep(line.lstrip("#").strip(), number, dict(step.settings))
            lesson.steps.append(step)
            stated, in_caption = {}, False
        elif line.startswith("#") and not lesson.title and not lesson.steps:
            lesson.title = line.lstrip("#").strip()
        elif setting and _is_setting(setting[1], path, number):
            key, value = setting[1].lower(), Written(setting[2] or "", number)
            if key in stated:
                raise SourceError.at(path, number, _("“{key}” is set twice in this step", key=key))
            stated[key] = value
            if key == "ask":
                step.question = value
                continue
            if key == "practice":
                step.practice = value
                continue
            kept = {
                k: v
                for k, v in step.settings.items()
                if k not in _RESETS.get(key, ()) or k in stated
            }
            step.settings = kept | {key: value}
        elif (line or step.caption) and lesson.steps:
            step.caption.append(Written(line, number))
            in_caption = True
        elif line:
            lesson.summary = f"{lesson.summary} {line}".strip()
        elif stated and lesson.steps:
            in_caption = True
    written, lesson.steps = lesson.steps, [s for s in lesson.steps if _is_possible(s, path)]
    if written and not lesson.steps:
        extras.require(written[0].needs)
    if not lesson.steps:
        raise SourceError.at(
            path, None, _("a lesson needs steps, each under a line like “## Title”")
        )
    lesson.title = lesson.title or lesson.name
    return lesson


def _read_file(lesson: Lesson, name: Written, lines: Iterator[str]) -> None:
    """Keep the lines up to the closing fence as one of the lesson's files."""
    taken = {part for other in lesson.files for part in (other, other.partition("/")[0])}
    is_free = name.text not in taken and name.text.partition("/")[0] not in lesson.files
    if not (_FILE_NAME.fullmatch(name.text) and is_free):
        cause = _("after ``` comes a new file's name, such as notes.txt or pets/corpus.tsv")
        raise SourceError.at(lesson.path, name.line, cause)
    kept: list[str] = []
    for line in lines:
        if line.strip() == _FENCE:
            lesson.files[name.text] = "".join(kept)
            return
        kept.append(line.removesuffix("\r") + "\n")
    raise SourceError.at(lesson.path, name.line, _("this file needs a line of ``` at its end"))


def _is_possible(step: LessonStep, path: Path) -> bool:
    if step.needs and step.needs not in extras.NAMES:
        cause = _("“{name}” is no extra; use {known}")
        line = step.settings["needs"].line
        raise SourceError.at(
            path, line, cause.format(name=step.needs, known=", ".join(extras.NAMES))
        )
    return not step.needs or extras.is_installed(step.needs)


def _is_setting(word: str, path: Path, line: int) -> bool:
    """A caption may begin like `Note: …`, but a word in lower case is meant as a setting."""
    known = (*SETTINGS, "ask", "practice")
    if word.lower() in known or not word.islower():
        return word.lower() in known
    nearest = ", ".join(get_close_matches(word, known) or known)
    raise SourceError.at(
        path, line, _("“{key}” is no setting; try {known}", key=word, known=nearest)
    )


def step_text(title: str, settings: dict[str, str], caption: str) -> str:
    """A step as `parse_lesson` reads it. Each value stays on its line, and the caption as typed."""

    def one_line(text: str) -> str:
        return " ".join(text.split())

    lines = [
        f"## {one_line(title)}",
        *(f"{k}: {one_line(v)}".rstrip() for k, v in settings.items()),
    ]
    return "\n".join([*lines, "", one_line(caption).lstrip("# "), ""])
