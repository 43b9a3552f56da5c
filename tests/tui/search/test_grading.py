"""Grading results in the Search tab."""

from pytest import approx

import tui_ir
from tui_ir.tui.requests import Change
from tui_ir.tui.workbench.workbench import Workbench

FRUIT = ["red apple", "green apple", "red wine", "white wine"]


def workbench(source=FRUIT):
    return Workbench(tui_ir.open(source, language="en"))


def logged(judge="ana"):
    """What another process would find on disk."""
    judgments = tui_ir.open("classroom").judgments(judge)
    return {pair: judgments.verdict(pair)[:2] for pair in judgments.verdicts}


def bench(judge="ana"):
    return Workbench(tui_ir.open("classroom"), judge=judge)


async def test_grading_in_search_makes_a_topic_and_moves_on(explore):
    async with explore(bench()) as user:
        await user.press(*"bat", "enter", "3", "0")
        first, second = tui_ir.open("classroom").search("bat", k=2)
        assert logged() == {("u1", first.id): (3, ""), ("u1", second.id): (0, "")}
        assert "AP 1.00" in user.sees()
        await user.press("g")
        assert "AP 1.00" not in user.sees()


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
        assert (user.state.query, user.state.doc) == ("apple red", 1)
        await user.press("enter", "f", *"red", "enter")
        await user.send(Change(doc=1))
        await user.press("3")
        assert "not in these results" in user.sees()
        assert not user.app.workbench.judgments.qrels()


async def test_grades_that_fed_back_are_not_measured(explore):
    async with explore(model="bm25") as user:
        await user.press("enter", "3", "R")
        view = user.app.tab.view
        assert "from your grades" in user.sees() and "unseen: AP" in user.sees()
        (seen,) = view.grades.own
        left = {id for id, grade in view.grades.grades.items() if grade > 0} - {seen}
        rest = [hit.id for hit in view.results.ranking if hit.id != seen]
        ranks = [rank for rank, id in enumerate(rest, 1) if id in left]
        assert view.main.measures["AP"] == approx(
            sum(n / r for n, r in enumerate(ranks, 1)) / len(left)
        )
