import pytest

from tui_ir import SourceError
from tui_ir.teaching.exercises.kinds import KINDS
from tui_ir.teaching.exercises.question import written
from tui_ir.teaching.lessons.script import parse_lesson
from tui_ir.tui.lesson.staging import stage


def lesson(tmp_path, practice):
    text = f"## Try\npractice: {practice}\n\nGo.\n\n## End\n\nDone."
    return stage(parse_lesson(text, tmp_path / "mine.txt"))


async def test_a_student_slips_looks_at_the_working_and_gets_it_right(explore, tmp_path):
    async with explore(size=(80, 24)) as user:
        await user.play(lesson(tmp_path, "tfidf 7"))
        await user.settle()
        assert "P practise" in user.sees()
        await user.press("P", *"0,903", "enter")
        assert "That is with base 10." in user.sees()
        await user.press("3", "enter")
        assert "Right" in user.sees()
        await user.press("enter")
        assert "Euclidean length" in user.sees() and "√56" not in user.sees()
        await user.press("enter")
        assert "√56" in user.sees() and "Answer" not in user.sees()
        await user.press("enter")
        assert "Answer" in user.sees()
        await user.press("tab", "pagedown", *"0,65", "enter")
        assert "Right" in user.sees()
        await user.press("escape")
        assert "Go." in user.sees()
        await user.press("pagedown")
        assert "P practise" not in user.sees()


async def test_every_kind_can_be_answered_from_the_learn_tab(explore):
    async with explore(size=(80, 24)) as user:
        await user.press("escape", "f5", "P")
        for _kind in KINDS:
            await user.press("enter")
            first = user.app.screen.progress.exercise
            for question in first.questions:
                await user.press(*written(question.answer), "enter")
                assert "Right" in user.sees()
                await user.press("enter")
            assert user.app.screen.progress.exercise.statement != first.statement
            await user.press("escape", "down")


@pytest.mark.parametrize("practice, cause", [("cosine", "tfidf"), ("bm25 x", "whole number")])
def test_a_mistake_in_naming_an_exercise_has_its_line(tmp_path, practice, cause):
    with pytest.raises(SourceError, match=rf"2\b.*{cause}"):
        lesson(tmp_path, practice)


async def test_f6_returns_from_an_exercise_only_to_a_lesson(explore, tmp_path):
    async with explore(size=(80, 24)) as user:
        await user.press("escape", "f5", "P", "enter", "f6")
        assert "Your answer" in user.sees()
        await user.press("escape")
        await user.play(lesson(tmp_path, "tfidf 7"))
        await user.settle()
        await user.press("P", "enter", "pagedown")
        assert "Your answer" in user.sees()
        await user.press("f6")
        assert "Go." in user.sees() and "Your answer" not in user.sees()
