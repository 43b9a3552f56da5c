import re

import pytest

import tui_ir
from tui_ir.tui.workbench.workbench import Workbench


async def compare_with(user, spec):
    await user.press("c")
    user.app.screen.query_one("Input").value = spec
    await user.settle()
    await user.press("enter")


FRUIT = ["red apple", "green apple", "red wine", "white wine"]


def workbench(source=FRUIT):
    return Workbench(tui_ir.open(source, language="en"))


@pytest.mark.parametrize(
    "query, reason",
    [
        ("of of", "no document matches"),
        ("catsle", "nearest: castle"),
        ("castle AND fox AND bat", "match"),
    ],
)
async def test_an_empty_result_says_why(explore, query, reason):
    async with explore() as user:
        await user.type(query)
        assert reason in user.sees(user.app.tab.results)


async def test_the_selection_stays_on_its_document(explore):
    async with explore() as user:
        await user.press("enter", "down", "down")
        chosen = user.app.tab.view.explanation.id
        await user.press("m", "up", "enter")
        assert user.state.system.name != "tfidf"
        assert user.app.tab.view.explanation.id == chosen
        await user.press("slash", "end", *" +pharaoh")
        assert f"Why document {chosen} is not retrieved" in user.sees()


async def test_similar_documents(explore):
    async with explore() as user:
        source = user.app.tab.view.explanation.id
        await user.press("enter", "s")
        nearest = tui_ir.open("classroom").similar(source)[0]
        assert f"Why document {nearest.id} scores {nearest.score:.3f}" in user.sees()
        await user.press("escape")
        assert user.app.tab.view.explanation.id == source


async def test_results_show_the_numbers_and_dates_that_were_asked_about(explore):
    films = [
        {"title": "Up", "plot": "a house flies", "price": 4.5, "shown": "2009-05-29"},
        {"title": "Jaws", "plot": "a shark bites", "price": 12.25, "shown": "1975-06-20"},
    ]
    async with explore(workbench(films)) as user:
        await user.type("price:<10 shown:>2000")
        assert "4.5 · 2009-05-29  a house flies" in user.sees(user.app.tab.results)


async def test_filtering_masking_and_sorting_by_keyboard(explore):
    async with explore("films") as user:
        await user.press("enter", "b")
        assert "year:[1980 TO]" in user.sees() and "Query tree" in user.sees()
        await user.press("f", *"year:>2010", "enter", "F", *"id:4", "enter", "r", *"-ye", "enter")
        assert "filter year:>2010 · mask id:4 · sort -year" in user.sees()
        assert "3 matches" in user.sees()


async def test_a_counted_value_becomes_a_filter(explore):
    async with explore("films", (80, 24)) as user:
        await user.press("enter")
        for _pane in range(8):
            if type(user.app.focused).__name__ != "ValuesPane":
                await user.press("tab")
        await user.press("enter")
        assert user.state.filter == 'genres:"space"' and "5 matches" in user.sees()
        await user.press("down", "F")
        assert user.state.mask == 'genres:"science fiction"' and "3 matches" in user.sees()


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


async def test_every_posting_list_has_its_idf(explore):
    async with explore("aula", (80, 24)) as user:
        await user.press("ctrl+u", *"chocolate leche")
        assert re.search(r"chocolat +5 +2\.485", user.sees(user.app.tab.postings))


async def test_why_sums_the_added_terms_until_it_has_the_focus(explore):
    async with explore(model="bm25:feedback=rm3,terms=35") as user:
        why, score = user.app.tab.why, user.app.tab.view.explanation.score
        assert len(why.rows) == 4 and " added" in user.sees(why)
        assert sum(row.share or 0 for row in why.rows) == pytest.approx(score)
        await user.press("enter", "tab")
        assert why.count >= 35


async def test_a_term_is_named_by_the_word_that_was_typed(explore):
    async with explore(["the winning team", "winning is all", "she wins"]) as user:
        await user.press(*"wins")
        assert "■ wins" in user.sees() and "■ winning" not in user.sees()


async def test_a_narrow_list_keeps_words_before_numbers(explore, folder):
    title = "<title>9.27. Administration</title><h2>9.27.1. Configuration settings</h2>"
    pages = folder({"own/a.html": f"{title}<p>unquestionably extraordinary</p>"}) / "own"
    async with explore(pages, (80, 24)) as user:
        await user.press(*'"unquestionably extraordinary"')
        assert "▸Adminis… › Configuration" in user.sees() and '■ "unquest' in user.sees()


async def test_choosing_the_topic_that_is_open_keeps_the_selection(explore):
    async with explore(["red apple", "green apple", "an apple pie"]) as user:
        await user.press(*"apple", "enter", "1", "down")
        selected = user.state.doc
        await user.press("t", "enter")
        assert selected is not None and user.state.doc == selected
