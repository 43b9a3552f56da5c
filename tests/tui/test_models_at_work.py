from pytest import approx

import tui_ir
from tui_ir.tui.workbench.workbench import Workbench


async def compare_with(user, spec):
    await user.press("c")
    user.app.screen.query_one("Input").value = spec
    await user.settle()
    await user.press("enter")


async def test_details_show_the_votes_and_why_shows_the_parts(explore):
    async with explore("site") as user:
        await user.press("enter", "d")
        assert "votes for harbour.html" in user.sees()
        assert user.sees(user.app.tab.why).split()[0] == "part"
        await user.press("d")
        assert "votes for" not in user.sees()


async def test_bim_keeps_its_weights_on_a_small_screen(explore):
    async with explore(size=(80, 24), model="bim") as user:
        await user.press("enter", "R")
        assert str(user.state.system) == "bim:feedback=bim"
        assert any("round" in line and "weight" in line for line in user.sees().splitlines())
        await user.press("R")
        assert str(user.state.system) == "bim"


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


async def test_each_side_has_its_own_measures(explore):
    async with explore() as user:
        await user.press("enter")
        await compare_with(user, "boolean")
        assert "SetP" in user.app.tab.beside.position and "AP" in user.app.tab.results.position
        await user.press("c")
        assert user.state.beside is None


async def test_the_other_side_says_what_it_lacks(explore):
    async with explore() as user:
        await user.press("enter")
        await compare_with(user, "pagerank")
        assert "PageRank needs links" in user.sees()
        await user.press("escape")
        await compare_with(user, "bm25:from=grades")
        assert "feedback needs a result graded" in user.sees(user.app.tab.beside)


def test_feedback_beside_none(command):
    found = command.json("search", "classroom", "car", "--relevant", 7, "--beside", "tfidf")
    assert "bonnet" in found["expanded"]
    plain = command.json("search", "classroom", "car")["hits"]
    assert [hit["id"] for hit in found["beside"]] == [hit["id"] for hit in plain]


def test_a_fusion_shows_its_formula_and_its_parts(command):
    shown = command("search", "classroom", "car", "--model", "bm25:weight=2+tfidf", "--details")
    assert "2·scaled(bm25) + 1·scaled(tfidf)" in shown and "sat = " in shown


def test_lsa_says_when_no_word_is_shared(command):
    assert "no word in common" in command("explain", "classroom", "car", 7, "--model", "lsa:k=8")


def test_refusals_say_what_is_missing(command):
    search = ("search", "classroom", "car")
    assert "needs links" in command.refusal(*search, "--beside", "pagerank")
    assert "graded relevant" in command.refusal(*search, "--beside", "bm25:from=grades")
    assert "cannot learn" in command.refusal(*search, "--model", "boolean", "--relevant", 7)
    assert "needs a query" in command.refusal("similar", "aula", 7, "--model", "lsa:from=grades")


def test_feedback_ignores_grades_that_are_switched_off():
    bench = Workbench(tui_ir.open("classroom"))
    bench.type("storm wind")
    before = bench.results(bench.state).ranking
    bench.grade(before[2].number, 3)
    bench.toggle_feedback()
    assert len(bench.results(bench.state).ranking.query.terms) > 2
    bench.change(own_grades=False)
    assert len(bench.results(bench.state).ranking.query.terms) == 2
