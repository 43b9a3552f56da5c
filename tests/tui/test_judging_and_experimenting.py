import json

import pytest

import tui_ir
from tui_ir.tui.workbench.judging import Queue
from tui_ir.tui.workbench.workbench import Workbench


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


async def test_the_judge_tab_saves_undoes_postpones_and_resumes(explore):
    async with explore(bench(), tab="judge") as user:
        pairs = user.app.tab.view.queue.pairs
        await user.press("2", "u")
        assert user.app.tab.view.pair == pairs[0] and logged()[pairs[0]] == (None, "")
        await user.press("U", "right", "l", "c", *"hm", "enter", "x")
        assert list(logged().values()) == [(2, ""), ("later", ""), ("unsure", "hm")]
    async with explore(bench(), tab="judge", size=(80, 24)) as user:
        assert user.app.tab.view.pair == pairs[3]
        assert f"2/{len(pairs)} in all" in user.sees()
        assert user.app.workbench.judgments.qrels() == {pairs[0][0]: {pairs[0][1]: 2}}


def test_what_was_left_for_later_returns_when_the_rest_is_done():
    judgments, pairs = bench().judgments, [("1", "1"), ("1", "2"), ("1", "3")]
    queue = Queue(judgments, pairs, settling=False)
    offered = [queue.next_open(None)]
    for value in "later", 1, "unsure", 0:
        judgments.grade(*offered[-1], value)
        offered.append(queue.next_open(offered[-1]))
    assert offered == [*pairs, pairs[0], None] and queue.count_done() == 3


async def test_judging_is_blind_and_settling_is_not(explore):
    async with explore(bench("ben"), tab="judge") as user:
        topic, document = user.app.tab.view.pair
        untouched = user.sees().splitlines()[1:]
        assert not any(word in user.sees() for word in ("score", "rank", "✓", "✗"))
        bench("zoe").judgments.grade(topic, document, 3)
        await user.press("right", "left")
        assert user.sees().splitlines()[1:] == untouched
        await user.press("0", "d")
        assert "zoe 3" in user.sees() and "ben 0" in user.sees()
        await user.press("2")
        assert user.app.workbench.judgments.qrels() == {topic: {document: 2}}


async def test_sweeps_analyses_and_patterns_open_from_the_evaluate_tab(explore):
    best = tui_ir.open("classroom").experiment().sweep("bm25", "b=0,1").best
    async with explore(model="bm25", tab="evaluate") as user:
        await user.press("w", *"b=0,1", "enter")
        assert "cross-validated" in user.sees()
        await user.press("enter")
        assert user.state.system == best
        await user.press("A")
        assert all(name in user.sees() for name in ("stop words", "stemming", "both", "baseline"))
        await user.press("escape", "p", *"RNR/4", "enter")
        assert "0.4167" in user.sees()


async def test_a_run_file_joins_the_comparison_and_its_export(explore, write, monkeypatch):
    folder = write("r", "1 Q0 1 1 2 x\n").parent
    monkeypatch.chdir(folder)
    async with explore(tab="evaluate") as user:
        await user.press("f", "r", "enter", "e", "ctrl+u", *"m.json", "enter")
        saved = (folder / "m.json").read_text()
        assert {system["name"] for system in json.loads(saved)["systems"]} == {"bm25", "tfidf", "r"}
        await user.press("N")
        assert "r: 7 judged topics have no results and count as zero: 2, 3" in user.sees()
        await user.press("escape", "e", "ctrl+u", *"m.json", "enter")
        assert "exists" in user.sees()


def test_judgments_go_in_and_out_by_command(command, write):
    for judge, text in {"ana": "1 0 1 3\n1 0 2 0\n", "ben": "1 0 1 1\n1 0 2 0\n"}.items():
        command("judgments", "import", "classroom", write(judge, text), "--judge", judge)
        assert command("judgments", "export", "classroom", "--judge", judge) == text
    assert command("judgments", "export", "classroom") == "1 0 1 1\n1 0 2 0\n"
    found = command.json("judgments", "agreement", "classroom")
    assert found["pairs"][0]["kappa"] == pytest.approx(1 / 3)
    assert [dispute["id"] for dispute in found["disagreements"]] == ["1"]
    assert command.json("eval", "classroom")["systems"][0]["topics"] == 8
    assert command.json("eval", "classroom", "--grades", "mine")["systems"][0]["topics"] == 1
    assert "ana, ben" in command.refusal("judgments", "export", "classroom", "--judge", "eve")


def test_a_pattern_needs_no_index(command):
    mean = command.json("eval", "--pattern", "RNRRN", "--relevant", 5)["systems"][0]["mean"]
    assert (mean["AP"], mean["SetR"]) == pytest.approx(((1 + 2 / 3 + 3 / 4) / 5, 0.6))
    assert "cannot have 1" in command.refusal("eval", "--pattern", "RR", "--relevant", 1)
    assert "made of R, N" in command.refusal("eval", "--pattern", "RXN")


def test_a_written_run_scores_as_its_system(command, write):
    run = write("run", command("run", "classroom", "--model", "bm25:k1=0"))
    own, read = command.json("eval", "classroom", "--model", "bm25:k1=0", "--run", run)["systems"]
    assert own["per_topic"] == read["per_topic"]
