"""The variants of an exercise as a sheet to hand out, or as questions for Moodle."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from itertools import islice

from tui_ir.errors import SettingError
from tui_ir.i18n import _
from tui_ir.render.blocks import Content, Exhibit
from tui_ir.render.export import export
from tui_ir.render.html import html_body, html_fragment
from tui_ir.render.latex import latex_document
from tui_ir.render.text import Headline
from tui_ir.teaching.exercises.exercise import Exercise
from tui_ir.teaching.exercises.kinds import MOST_VARIANTS, kind_named, variants_of
from tui_ir.teaching.exercises.question import Answer, Question, written

_FORMS = ("markdown", "latex", "html", "gift")


@dataclass(frozen=True, repr=False)
class Worksheet:
    """Variants of one kind of exercise, such as one for each student."""

    kind: str
    exercises: list[Exercise]

    def __repr__(self) -> str:
        return f"<Worksheet: {len(self.exercises)} × {self.kind}>"

    def _repr_html_(self) -> str:
        return html_fragment(self.content())

    def _titled(self) -> Iterator[tuple[str, Exercise]]:
        """No title shows the seed, since with it a student could print the solutions."""
        title = _(kind_named(self.kind).title)
        for n, exercise in enumerate(self.exercises, 1):
            numbered = _("{title}, variant {n}", title=title, n=n)
            yield numbered if len(self.exercises) > 1 else title, exercise

    def content(self, solutions: bool = False) -> Content:
        parts: list[Exhibit | str] = []
        for title, exercise in self._titled():
            parts += [Headline(title), *exercise.content]
            for letter, question in zip("abcd", exercise.questions, strict=False):
                text = f"{letter}) {question.text}"
                parts += [Headline(text, 2), *_solution(question)] if solutions else [text]
        return parts

    def export(self, form: str = "markdown", solutions: bool = False) -> str:
        """The text of a whole file, in `markdown`, `latex`, `html` or `gift`."""
        if form not in _FORMS:
            cause = _("“{name}” is no format of a worksheet; use {known}")
            raise SettingError(cause.format(name=form, known=", ".join(_FORMS)))
        if form == "gift":
            return "\n".join(self._gift(solutions))
        content = self.content(solutions)
        return latex_document(content) if form == "latex" else export(form, content)

    def _gift(self, solutions: bool) -> Iterator[str]:
        """GIFT has no question in parts, so each part repeats the statement. The variants of a
        part share a category, from which a quiz can draw one at random."""
        for part, letter in enumerate("abcd"[: len(self.exercises[0].questions)]):
            yield f"$CATEGORY: tui-ir/{self.kind}/{letter}\n"
            for title, exercise in self._titled():
                question = exercise.questions[part]
                asked = [*exercise.content, question.text]
                if isinstance(question.answer, list) and question.is_set:
                    asked.append(_("Write the numbers in rising order, with spaces between."))
                opening = "{#" if isinstance(question.answer, int | float) else "{"
                lines = [f"::{_gift_text(title)} ({letter})::[html]{_gift_html(asked)}{opening}"]
                lines += [f"={text}" for text in _accepted(question.answer, question.tolerance)]
                for name, value in question.slips.items():
                    for text in _accepted(value, question.tolerance):
                        lines.append(f"=%0%{text}#{_gift_text(escape(name))}")
                if solutions:
                    lines.append(f"####{_gift_html(_solution(question))}")
                yield "\n".join([*lines, "}\n"])


def exercise(kind: str, seed: int = 1, variants: int = 1) -> Worksheet:
    """Make exercises of a `kind`, such as `tfidf`. The same seed makes the same ones."""
    if not 1 <= variants <= MOST_VARIANTS:
        raise SettingError(_("a worksheet has from 1 to {n} variants", n=MOST_VARIANTS))
    return Worksheet(kind, list(islice(variants_of(kind, seed), variants)))


def _solution(question: Question) -> Content:
    answer = _("Answer: {answer}", answer=written(question.answer))
    return [*(part for step in question.working for part in step), answer]


def _accepted(answer: Answer, tolerance: float) -> list[str]:
    """Moodle compares a short answer as text, so each usual way of writing it is listed."""
    if isinstance(answer, int | float):
        return [f"{round(answer, 6):g}:{tolerance:g}"]
    separators = (" ", "") if isinstance(answer, str) else (" ", ", ", ",")
    return list(dict.fromkeys(written(answer).replace(" ", between) for between in separators))


def _gift_html(content: Content) -> str:
    # Moodle's own class gives a table the padding that a page's style sheet would.
    return _gift_text(html_body(content).replace("<table>", '<table class="generaltable">'))


def _gift_text(text: str) -> str:
    return re.sub(r"[\\~=#{}:]", r"\\\g<0>", text).replace("\n", "")
