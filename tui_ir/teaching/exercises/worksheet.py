"""The variants of an exercise as a sheet to hand out, or as questions for Moodle."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from itertools import islice, permutations

from tui_ir.errors import SettingError
from tui_ir.i18n import _
from tui_ir.render.blocks import Content, Exhibit
from tui_ir.render.export import export
from tui_ir.render.html import html_body, html_fragment
from tui_ir.render.latex import latex_document
from tui_ir.render.table import Column, Entry, Table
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

    def content(self, solutions: bool = False, is_handed_in: bool = False) -> Content:
        """A sheet that `is_handed_in` has a line for the student's name."""
        parts: list[Exhibit | str] = []
        if solutions and len(self.exercises) > 1:
            parts += [Headline(_("Answers")), self._answers()]
        for title, exercise in self._titled():
            name = [_("Name: {line}", line="_" * 40)] * is_handed_in
            parts += [Headline(title), *name, *exercise.content]
            for letter, question in zip("abcd", exercise.questions, strict=False):
                text = f"{letter}) {question.text}"
                parts += [Headline(text, 2), *_solution(question)] if solutions else [text]
        return parts

    def _answers(self) -> Table:
        letters = "abcd"[: len(self.exercises[0].questions)]
        rows: list[list[Entry]] = [
            [n, *(written(question.answer) for question in exercise.questions)]
            for n, exercise in enumerate(self.exercises, 1)
        ]
        return Table([Column(_("variant")), *(Column(f"{each})") for each in letters)], rows)

    def export(self, form: str = "markdown", solutions: bool = False) -> str:
        """The text of a whole file, in `markdown`, `latex`, `html` or `gift`."""
        if form not in _FORMS:
            cause = _("“{name}” is no format of a worksheet; use {known}")
            raise SettingError(cause.format(name=form, known=", ".join(_FORMS)))
        if form == "gift":
            return "\n".join(self._gift(solutions))
        content = self.content(solutions, is_handed_in=not solutions)
        return latex_document(content) if form == "latex" else export(form, content)

    def _gift(self, solutions: bool) -> Iterator[str]:
        """GIFT has no question in parts, so each part repeats the statement. The variants of a
        part share a category, from which a quiz can draw one at random."""
        for part, letter in enumerate("abcd"[: len(self.exercises[0].questions)]):
            yield f"$CATEGORY: tui-ir/{self.kind}/{letter}\n"
            for title, exercise in self._titled():
                question = exercise.questions[part]
                asked = [*exercise.content, question.text]
                if isinstance(question.answer, list) and not question.among:
                    asked.append(_("Write the numbers with spaces between."))
                opening = "{#" if isinstance(question.answer, int | float) else "{"
                lines = [f"::{_gift_text(title)} ({letter})::[html]{_gift_html(asked)}{opening}"]
                lines += _choices(question) if question.among else _typed_answers(question)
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


def _choices(question: Question) -> Iterator[str]:
    """Documents are ticked or an order is picked, so that no way of typing them can cost a mark."""
    answer = question.answer
    assert isinstance(answer, list)
    if question.is_set:
        for document in question.among:
            yield f"~%{100 / len(answer) if document in answer else -100:.7g}%{document}"
        return
    for order in map(list, permutations(question.among)):
        slips = (name for name, slipped in question.slips.items() if slipped == order)
        feedback = "".join(f"#{_gift_text(escape(name))}" for name in slips)
        yield f"{'=' if order == answer else '~'}{written(order)}{feedback}"


def _typed_answers(question: Question) -> Iterator[str]:
    yield from (f"={text}" for text in _accepted(question.answer, question.tolerance))
    for name, value in question.slips.items():
        for text in _accepted(value, question.tolerance):
            yield f"=%0%{text}#{_gift_text(escape(name))}"


def _accepted(answer: Answer, tolerance: float) -> list[str]:
    """Moodle compares a short answer as text, so each usual way of writing it is listed."""
    if isinstance(answer, int | float):
        return [f"{round(answer, 6):g}:{tolerance:g}"]
    separators = (" ", "") if isinstance(answer, str) else (" ", ", ", ",", "; ", ";")
    return list(dict.fromkeys(written(answer).replace(" ", between) for between in separators))


def _gift_html(content: Content) -> str:
    # Moodle's own class gives a table the padding that a page's style sheet would.
    return _gift_text(html_body(content).replace("<table>", '<table class="generaltable">'))


def _gift_text(text: str) -> str:
    return re.sub(r"[\\~=#{}:]", r"\\\g<0>", text).replace("\n", "")
