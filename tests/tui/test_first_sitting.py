"""What someone who has not read the manual does at the keyboard."""

import tui_ir
from tui_ir.plumbing import preferences
from tui_ir.teaching.lessons.catalogue import find_lesson
from tui_ir.tui.lesson.staging import stage
from tui_ir.tui.requests import Change
from tui_ir.tui.workbench.workbench import Workbench

FRUIT = ["red apple", "green apple", "red wine", "white wine"]


def workbench(source=FRUIT):
    return Workbench(tui_ir.open(source, language="en"))


async def test_grades_for_a_second_query_go_to_its_own_results(explore):
    async with explore(workbench()) as user:
        await user.press(*"apple", "enter", "3", "2", "slash", "ctrl+u", *"wine", "enter", "1", "0")
        assert user.app.workbench.judgments.qrels() == {
            "u1": {"0": 3, "1": 2},
            "u2": {"2": 1, "3": 0},
        }


async def test_the_selection_follows_an_edit_but_no_grade_goes_to_what_is_out_of_sight(explore):
    async with explore(workbench()) as user:
        await user.press(*"apple", "enter", "down", "slash", *" red")
        assert (user.state.query, user.state.document) == ("apple red", 1)
        await user.press("enter", "f", *"red", "enter")
        await user.send(Change(document=1))
        await user.press("3")
        assert "not in these results" in user.sees()
        assert not user.app.workbench.judgments.qrels()


async def test_typing_replaces_a_given_query_and_continues_ones_own(explore):
    async with explore() as user:
        await user.press("enter", "full_stop", "slash", *"sun")
        assert user.state.query == "sun"
        await user.press("enter", "slash", *" sea")
        assert user.state.query == "sun sea"


async def test_the_first_screen_takes_typing_on_a_projector_too(explore):
    preferences.remember(theme="dark")
    async with explore(size=(80, 24)) as user:
        await user.type("cats")
        assert user.state.query == "cats" and "F3" in user.sees() and "Results" in user.sees()


async def test_a_lesson_survives_a_q_and_gives_back_the_users_source(explore):
    async with explore(own := workbench()) as user:
        await user.press(*"wine", "enter")
        await user.play(stage(find_lesson("tfidf")))
        await user.press("q")
        assert user.app.is_running and "F7 ends the lesson" in user.sees()
        await user.press("f7", "f1")
        assert user.app.workbench is own and user.state.query == "wine"


async def test_the_palette_finds_keys_and_panes_by_their_words(explore):
    async with explore("films", (80, 24)) as user:
        await user.press("ctrl+p", *"pane values", "enter")
        assert user.app.tab.values.has_focus
        await user.press("ctrl+p", *"evaluate", "enter")
        assert user.app.tab_name == "evaluate"
        await user.press("ctrl+p", *"zzz", "enter")
        assert "no command has these words" in user.sees()


async def test_results_show_the_numbers_and_dates_that_were_asked_about(explore):
    films = [
        {"title": "Up", "plot": "a house flies", "price": 4.5, "shown": "2009-05-29"},
        {"title": "Jaws", "plot": "a shark bites", "price": 12.25, "shown": "1975-06-20"},
    ]
    async with explore(workbench(films)) as user:
        await user.type("price:<10 shown:>2000")
        assert "4.5 · 2009-05-29  a house flies" in user.sees(user.app.tab.results)
