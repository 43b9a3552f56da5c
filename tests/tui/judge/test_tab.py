import tui_ir
from tui_ir.tui.workbench.pool import Queue
from tui_ir.tui.workbench.workbench import Workbench


def logged(judge="ana"):
    """What another process would find on disk."""
    judgments = tui_ir.open("classroom").judgments(judge)
    return {pair: judgments.verdict(pair)[:2] for pair in judgments.verdicts}


def bench(judge="ana"):
    return Workbench(tui_ir.open("classroom"), judge=judge)


async def test_the_judge_tab_saves_undoes_postpones_and_resumes(explore):
    async with explore(bench(), tab="judge") as user:
        pairs = user.app.tab.view.queue.pairs
        await user.press("2", "u")
        assert user.app.tab.view.pair == pairs[0] and logged()[pairs[0]] == (None, "")
        await user.press("U", "right", "l", "number_sign", *"hm", "enter", "x")
        assert list(logged().values()) == [(2, ""), ("later", ""), ("unsure", "hm")]
    async with explore(bench(), tab="judge", size=(80, 24)) as user:
        assert user.app.tab.view.pair == pairs[3]
        assert f"2/{len(pairs)} in all" in user.sees()
        assert user.app.workbench.judgments.qrels() == {pairs[0][0]: {pairs[0][1]: 2}}


async def test_the_pool_has_the_results_of_a_system_just_tuned(explore):
    async with explore(bench()) as user:
        await user.press("enter", "equals_sign", "ctrl+u", *'bm25:same="storm, castle"', "enter")
        await user.press("f4")
        found = tui_ir.open("classroom").search("storm wind rain", model=user.state.system)
        plain = tui_ir.open("classroom").search("storm wind rain", k=None)
        assert {hit.id for hit in found} - {hit.id for hit in plain}
        assert {("1", hit.id) for hit in found} <= set(user.app.tab.view.queue.pairs)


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
        await user.press("0", "J")
        assert "zoe 3" in user.sees() and "ben 0" in user.sees()
        await user.press("2")
        assert user.app.workbench.judgments.qrels() == {topic: {document: 2}}
