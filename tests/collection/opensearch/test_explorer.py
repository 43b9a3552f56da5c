"""The explorer on a server's index."""

import threading
import traceback

import pytest

import tui_ir
from tui_ir.tui.workbench.workbench import Workbench


@pytest.fixture
def bench(topics):
    def bench(url):
        collection = tui_ir.open(url)
        collection.benchmark = collection.load_benchmark(*topics[1::2])
        return Workbench(collection)

    return bench


async def test_search_grade_judge_and_evaluate(explore, pushed, bench, template):
    url = pushed("classroom")
    async with explore(bench(url)) as user:
        await user.type("storm wind")
        best = tui_ir.open(url).search("storm wind")[0]
        assert f"Why document {best.id} scores {best.score:.3f}" in user.sees()
        await user.press("enter", "enter")
        assert "match 2 of 2" in user.sees()
        await user.press(
            "escape", "3", "c", *template({"query": {"match": {"title": "{{query}}"}}})
        )
        await user.press("enter")
        assert "opensearch:template" in user.sees()
        await user.press("f4", "2")
        assert "2/" in user.sees(user.app.tab.verdict)
        await user.press("f3")
        assert "nDCG@10" in user.sees() and "opensearch" in user.sees(user.app.tab.measures)
    grades = tui_ir.open(url).judgments().qrels()
    assert grades["u1"] == {best.id: 3} and list(grades["1"].values()) == [2]


@pytest.mark.parametrize(
    "keys",
    [
        "f2",
        "s",
        "R",
        "a",
        "b",
        "tab tab tab",
        "ctrl+r",
        "f3 G",
        "f3 A",
        "f5 tab enter",
        "= ctrl+u l s a enter",
    ],
)
async def test_what_needs_a_local_index_says_so(keys, explore, pushed, bench):
    async with explore(bench(pushed("classroom"))) as user:
        await user.press("enter", *keys.split())
        assert "local index" in user.sees()


@pytest.mark.parametrize("size", [(60, 20), (80, 24), (140, 40)])
async def test_every_pane_can_be_visited(size, explore, pushed):
    async with explore(pushed("films"), size) as user:
        await user.type("love")
        await user.press("enter", "d", "d", "m", "up", "right", "up", "escape", "i", "escape")
        for _pane in user.app.tab.panes:
            await user.press("tab", "end")
        await user.press("f1", "slash", "enter", "right_square_bracket")
        assert user.app.tab_name == "evaluate"


async def test_a_value_filters_and_a_url_opens_from_the_dialog(explore, pushed):
    async with explore("classroom", tab="index") as user:
        await user.press("o", *pushed("films"), "enter")
        assert user.app.tab_name == "search" and "40 documents" in user.sees()
        await user.press("slash", "ctrl+u", *"love space", "enter")
        tab = user.app.tab
        tab.visit(tab.values)
        await user.settle()
        _value, count = tab.view.counts[0]
        await user.press("enter")
        assert tab.view.results.ranking.total == count


async def test_typing_goes_on_while_the_server_is_silent(explore, cluster, relay):
    url = cluster.index({str(n): {"text": f"word n{n}"} for n in range(300)})
    awake, answered = threading.Event(), []

    def sleep(*_request):
        answered.append(awake.wait(20))

    async with explore(relay.to(url)) as user:
        relay.meddle = sleep
        for key in "word":
            await user.pilot.pause(0.02)
            await user.pilot.press(key)
        while "Waiting for the server" not in user.sees() and not answered:
            await user.pilot.pause(0.05)
        assert "│ word " in user.sees() and not answered
        awake.set()
        await user.settle()
        assert "300 matches" in user.sees()


async def test_a_failure_keeps_the_query_and_shows_no_stale_result(explore, pushed, relay, bench):
    async with explore(bench(relay.to(pushed("classroom")))) as user:
        relay.meddle = lambda *_request: (429, {})
        await user.type("storm")
        assert user.app.tab.input.value == "storm" and "too busy" in user.sees()
        await user.press("enter", "3", "f3")
        assert not user.app.workbench.judgments.verdicts and "nDCG" not in user.sees()
        relay.meddle = lambda *_request: None
        await user.press("f1")
        assert "Why document" in user.sees()


async def test_values_the_list_of_commands_and_an_exercise(explore, pushed):
    async with explore(pushed("films")) as user:
        await user.type("love not genres:drama")
        await user.press("enter", "V")
        tab = user.app.tab
        ours = tui_ir.open("films").search("love not genres:drama")
        assert dict(tab.view.counts) == ours.counts("genres")
        _value, count = tab.view.counts[0]
        await user.press("F")
        assert tab.view.results.ranking.total == ours.total - count
        await user.press("ctrl+p", *"work an exercise", "enter", *"RNR", "enter")
        assert "0.833" in user.sees()


async def test_a_topic_is_reworded_dropped_and_brought_back(explore, cluster):
    url = cluster.pushed("classroom")
    async with explore(url) as user:
        judgments = user.app.workbench.judgments
        await user.type("storm")
        await user.press("enter", "3", "f4", "Q", *" wind", "enter")
        assert [topic.query for topic in judgments.topics.values()] == ["storm wind"]
        assert "Wind turbines" in user.sees()
        await user.press("D")
        assert not judgments.topics
        await user.press("u")
    assert list(tui_ir.open(url).judgments().qrels()["u1"].values()) == [3]


def test_a_new_grade_is_measured_without_running_the_topics_again(pushed, relay, topics):
    collection = tui_ir.open(relay.to(pushed("classroom")))
    collection.benchmark = collection.load_benchmark(*topics[1::2])
    bench = Workbench(collection)

    def mean():
        return bench.evaluator.experiment_and_reports(bench.state)[1][0].mean["AP"]

    before = mean()
    bench.grade(collection.search(bench.state.query)[0].doc, 0)
    relay.requests.clear()
    assert mean() < before
    assert not [data for _method, _path, data in relay.requests if b"multi_match" in data]


async def test_the_trace_names_a_servers_documents(explore, pushed, topics):
    collection = tui_ir.open(pushed("classroom"))
    collection.benchmark = collection.load_benchmark(*topics[1::2])
    best = collection.search("storm wind rain")[0]
    async with explore(Workbench(collection), (80, 24), tab="evaluate") as user:
        await user.press("down", "tab", "z")
        assert best.fields["title"] in user.sees() and "AP = (1/1" in user.sees()
        await user.press("ctrl+p", *"any measure", "enter", *"nDCG", "enter")
        assert best.fields["title"][:8] in user.sees() and "ideal grade" in user.sees()


async def test_no_request_is_made_on_the_screen_s_thread(explore, cluster, write, monkeypatch):
    documents = {str(n): {"text": f"word n{n}", "kind": f"k{n % 3}"} for n in range(400)}
    collection = tui_ir.open(cluster.index(documents))
    judged = "".join(f"1 0 {n} 1\n" for n in range(0, 400, 37))
    collection.benchmark = collection.load_benchmark(
        write("t.tsv", "1\tword\n"), write("q", judged)
    )
    server, blocking = collection.index.server, []
    request = server.request_once

    def watched(*arguments, **parameters):
        if threading.current_thread() is threading.main_thread():
            blocking.append("".join(traceback.format_stack(limit=16)))
        return request(*arguments, **parameters)

    async with explore(Workbench(collection)) as user:
        monkeypatch.setattr(server, "request_once", watched)
        await user.press("slash", "ctrl+u", *"word", "enter", "end", "enter", "escape")
        await user.press("3", "u", "2", "i", "escape", "V", "d", "d")
        for tab in "f1", "f3", "f4":
            await user.press(tab)
            for _pane in user.app.tab.panes:
                await user.press("tab", "end", "pageup")
        await user.press("2", "1", "u")
    assert not blocking, "\n\n".join(dict.fromkeys(blocking))
