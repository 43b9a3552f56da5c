"""An exercise on the screen: the student types each answer, and is told how it went."""

from dataclasses import dataclass, field
from itertools import cycle

from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import ModalScreen

from tui_ir.i18n import N_, _
from tui_ir.render.blocks import Block, draw, prose_blocks
from tui_ir.render.palette import BAD, CHOSEN, FAINT, GOOD, STRONG
from tui_ir.render.text import Line, span, wrap
from tui_ir.teaching.exercises.exercise import Exercise
from tui_ir.teaching.exercises.kinds import kind_named, variants_of
from tui_ir.teaching.exercises.question import Question, Reply, written
from tui_ir.tui.bars import KeyBar
from tui_ir.tui.canvas import as_text
from tui_ir.tui.keys import QUIT
from tui_ir.tui.line_input import LineInput
from tui_ir.tui.pane import TextPane

_WIDEST_TEXT = 100


@dataclass
class _Attempt:
    """How far the student has got with one question."""

    question: Question
    typed: str = ""
    reply: Reply | None = None
    """What was said of the answer that was typed last."""
    revealed: int = 0
    """How many steps of the working are shown. The answer is one more."""

    @property
    def is_right(self) -> bool:
        return bool(self.reply and self.reply.is_right)

    @property
    def is_done(self) -> bool:
        return self.is_right or self.revealed > len(self.question.working)

    def blocks(self, width: int) -> list[Block]:
        blocks: list[Block] = [*wrap(span(self.question.text, STRONG), width)]
        for step in self.question.working[: self.revealed]:
            blocks += [[], *prose_blocks(step, width, spaced=False)]
        if self.reply:
            mark, style = ("✓", GOOD) if self.is_right else (f"✗ {self.typed} ·", BAD)
            blocks += wrap(span(f"{mark} {self.reply.message}", style), width, 2)
        elif self.is_done:
            answer = _("Answer: {answer}", answer=written(self.question.answer))
            blocks += [[], span(answer, STRONG)]
        return blocks


@dataclass
class _Progress:
    """How far the student has got with an exercise."""

    exercise: Exercise
    attempts: list[_Attempt] = field(init=False)
    at: int = 0

    def __post_init__(self) -> None:
        self.attempts = list(map(_Attempt, self.exercise.questions))

    @property
    def attempt(self) -> _Attempt:
        return self.attempts[self.at]


class _Paper(TextPane[_Progress], can_focus=False):
    """The statement, and under it the current question with its working so far."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self._title = title

    def title(self) -> Line:
        line = span(self._title + " ")
        for n, attempt in enumerate(self.view.attempts):
            label = f" {'abcd'[n]}{' ✓' * attempt.is_right} "
            line += span(
                label, CHOSEN if n == self.view.at else GOOD if attempt.is_right else FAINT
            )
        return line

    def text(self, width: int) -> list[Line]:
        width = min(width, _WIDEST_TEXT)
        statement = prose_blocks(self.view.exercise.content, width)
        return draw([*statement, [], *self.view.attempt.blocks(width)], width)


class Practice(ModalScreen[None]):
    """The variants of one kind of exercise, a question at a time."""

    AUTO_FOCUS = "LineInput"
    BINDINGS = [
        Binding("enter", "answer", show=False, priority=True),
        Binding("tab", "turn(1)", N_("next question"), priority=True),
        Binding("shift+tab", "turn(-1)", show=False, priority=True),
        Binding("ctrl+n", "another", N_("another exercise")),
        Binding("up", "scroll_by(-1)", N_("scroll"), key_display="↑↓"),
        Binding("down", "scroll_by(1)", show=False),
        Binding("escape", "close", N_("back")),
        Binding("f6", "app.step_lesson(0)", show=False),
        QUIT,
    ]

    def __init__(self, kind: str, seed: int) -> None:
        super().__init__()
        self._exercises = cycle(variants_of(kind, seed))
        self._paper, self._input = _Paper(_(kind_named(kind).title)), LineInput()
        self._input.border_title = as_text(span(_("Your answer")))
        self.progress = _Progress(next(self._exercises))

    def compose(self) -> ComposeResult:
        yield self._paper
        yield self._input
        yield KeyBar()

    def on_mount(self) -> None:
        self._show()

    def _show(self) -> None:
        """Show the end of the paper, where the news is."""
        self._input.set_text("")
        self._paper.show(self.progress)
        self._paper.action_page(999)
        self._input.placeholder = (
            _("Enter goes on")
            if self.progress.attempt.is_done
            else _("Enter checks it; with nothing typed, it shows a step")
        )

    def action_answer(self) -> None:
        attempt, typed = self.progress.attempt, self._input.value.strip()
        if typed:
            attempt.typed, attempt.reply = typed, attempt.question.check(typed)
        elif attempt.is_done:
            self._go_on()
        else:
            attempt.revealed, attempt.reply = attempt.revealed + 1, None
        self._show()

    def _go_on(self) -> None:
        """Go to the first question that is still open or, with none, to another exercise."""
        still_open = [n for n, one in enumerate(self.progress.attempts) if not one.is_done]
        if still_open:
            self.action_turn(still_open[0] - self.progress.at)
        else:
            self.action_another()

    def action_turn(self, steps: int) -> None:
        self.progress.at = (self.progress.at + steps) % len(self.progress.attempts)
        self._show()

    def action_another(self) -> None:
        self.progress = _Progress(next(self._exercises))
        self._show()

    def action_scroll_by(self, lines: int) -> None:
        self._paper.action_scroll_by(lines)

    def action_close(self) -> None:
        self.dismiss()
