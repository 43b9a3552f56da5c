"""F9 changes the language in place."""

import pytest

from tui_ir import i18n
from tui_ir.plumbing import preferences
from tui_ir.teaching.lessons.catalogue import find_lesson
from tui_ir.tui.lesson.staging import stage


def without_timing(screen):
    return [line for line in screen.splitlines() if " ms " not in line]


@pytest.mark.parametrize(
    "tab", ["search", "index", "evaluate", "judge", "learn", "walk", "recommend"]
)
async def test_a_tab_looks_as_if_it_had_been_opened_in_the_new_language(explore, tab):
    source = "films" if tab == "recommend" else "classroom"
    async with explore(source, tab=tab) as user:
        english = user.sees()
        await user.press("f9")
        switched = user.sees()
    assert i18n.language() == preferences.recall()["language"] == "es"
    async with explore(source, tab=tab) as user:
        assert without_timing(switched) == without_timing(user.sees())
        await user.press("f9")
        assert without_timing(english) == without_timing(user.sees())
    assert "Buscar" in switched and "Search" not in switched


async def test_nothing_is_lost_and_notes_and_help_follow(explore):
    async with explore(["red apple", "green apple"]) as user:
        await user.press(*"apple", "enter", "3", "slash", *" aple", "enter")
        before = user.state
        assert "nearest" in user.sees()
        await user.press("f9")
        assert user.state == before and "nearest" not in user.sees()
        await user.press("question_mark")
        assert "Ayuda" in user.sees() and "grade the selected" not in user.sees()
        await user.press("escape", "u")
        assert not user.app.workbench.judgments.has_grades


async def test_a_lesson_goes_on_from_the_same_slide(explore):
    async with explore() as user:
        await user.play(stage(find_lesson("tfidf")), 1)
        await user.press("f9")
        spanish = stage(find_lesson("tfidf")).slides[1]
        assert spanish.title in user.sees() and user.state == spanish.scene.shown(projected=False)
