import threading

import pytest

import tui_ir
from tui_ir.plumbing import progress
from tui_ir.tui.background import Background

HOSTILE = "[bold]x[/etc] \x1b[2J\x1b]0;pwned\x07 \u202eevil a[i]"


async def test_it_opens_on_a_query_with_every_pane_filled(explore):
    async with explore() as user:
        best = tui_ir.open("classroom").search("storm wind rain")[0]
        screen = user.sees()
        assert f"Why document {best.id} scores {best.score:.3f}" in screen
        assert all(title in screen for title in ("Query", "Corpus", "Results", "Postings"))
        assert f"[{best.id}×" in user.sees(user.app.tab.postings)


async def test_the_ranking_follows_each_key(explore):
    collection = tui_ir.open("classroom")
    async with explore() as user:
        for count, letter in enumerate("castle wall", 1):
            await user.type(letter)
            expected = collection.search("castle wall"[:count])
            shown = user.app.tab.view.results.ranking
            assert [hit.id for hit in shown[:10]] == [hit.id for hit in expected]
        assert f"{expected.total} matches" in user.sees()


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


async def test_parameters_and_analysis_change_from_the_keyboard(explore):
    async with explore(model="bm25") as user:
        await user.press("enter", "plus", "plus")
        assert str(user.state.system) == "bm25:k1=1.4"
        await user.press("minus", "minus", "a", "a", "a")
        assert str(user.state.system) == "bm25:stemmer=none"
        terms = tui_ir.open("classroom", stemmer="none").searcher().scope.inverted_index.terms
        assert f"{len(terms)} terms" in user.sees()


async def test_a_bad_spec_is_refused_in_place(explore):
    async with explore() as user:
        await user.press("enter", "equals_sign", "ctrl+u", *"bm25:b=7", "enter")
        assert "b must be a number from 0 to 1" in user.sees()
        await user.press("backspace", "1", "enter")
        assert str(user.state.system) == "bm25:b=1"


async def test_a_term_leads_to_its_postings_and_a_posting_to_its_document(explore):
    async with explore(size=(80, 24)) as user:
        await user.press("enter", "tab", "home", "enter")
        assert (user.app.tab_name, user.state.term) == ("index", "storm")
        await user.press("home", "enter")
        first = tui_ir.open("classroom").postings("storm")[0]
        assert f"Document {first.id}" in user.sees()
        await user.press("escape", "escape")
        assert user.app.tab_name == "search"


async def test_similar_documents(explore):
    async with explore() as user:
        source = user.app.tab.view.explanation.id
        await user.press("enter", "s")
        nearest = tui_ir.open("classroom").similar(source)[0]
        assert f"Why document {nearest.id} scores {nearest.score:.3f}" in user.sees()
        await user.press("escape")
        assert user.app.tab.view.explanation.id == source


async def test_the_vocabulary_sorts_and_filters(explore):
    async with explore(["sun sea", "sun sand", "sun"], tab="index") as user:
        await user.press("s")
        assert user.state.term == "sun"
        await user.press("f", *"an", "enter")
        assert user.sees(user.app.tab.vocabulary).split()[4:6] == ["▸sand", "1"]


async def test_evaluation_shows_the_mean_then_a_topics_trace(explore):
    report = tui_ir.open("classroom").evaluate()
    async with explore() as user:
        await user.press("f3")
        assert f"{report.mean['AP']:.4f}" in user.sees(user.app.tab.measures)
        await user.press("down", "down", "tab", "down", "down", "down", "down")
        values = report.per_topic["2"]
        assert f"{values['AP']:.4f}" in user.sees(user.app.tab.measures)
        assert f"P {round(values['P@5'] * 5)}/5" in user.sees(user.app.tab.trace)
        await user.press("shift+tab", "enter")
        assert "Query · topic 2" in user.sees()


async def test_another_source_opens_from_inside(explore, write, monkeypatch):
    monkeypatch.chdir(write("notes.txt", "sol mar\nsol pan\n").parent)
    async with explore() as user:
        await user.press("enter", "o", *"nowhere", "enter")
        assert "no such file" in user.sees()
        await user.press("ctrl+u", *"not", "tab", "enter")
        await user.settle()
        assert "2 documents" in user.sees()
        await user.press("f3")
        assert "No judged topics" in user.sees()


async def test_markup_and_escape_sequences_stay_text(explore):
    records = [{"id": HOSTILE, HOSTILE: f"sun {HOSTILE}", "text": f"sun {HOSTILE}"}]
    async with explore(records, size=(200, 40)) as user:
        screens = []
        for keys in ([*"sun [/etc]"], ["enter", "enter"], ["escape", "f2"], ["f1", "V"]):
            await user.press(*keys)
            screens.append(user.sees())
        for screen in screens:
            assert "[bold]x[/etc]" in screen
            assert not {"\x1b", "\x07", "\u202e"} & set(screen)


def test_only_the_latest_job_is_delivered_and_a_cancelled_one_stops():
    gate, stopped, delivered, calls = threading.Event(), threading.Event(), [], []
    background = Background(lambda function, *values: calls.append((function, values)), print)

    def slow():
        gate.wait()
        try:
            progress.report("working", 0.5)
        except Exception:
            stopped.set()
            raise

    background.run(slow, delivered.append, delivered.append)
    background.cancel()
    background.run(lambda: "latest", delivered.append, delivered.append)
    gate.set()
    while background.is_busy:
        for function, values in list(calls):
            function(*values)
    assert stopped.is_set() and delivered == ["latest"]
