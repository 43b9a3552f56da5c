import json

import tui_ir


async def test_evaluation_shows_the_mean_then_a_topics_trace(explore):
    report = tui_ir.open("classroom").evaluate()
    async with explore() as user:
        await user.press("f3")
        assert f"{report.mean['AP']:.4f}" in user.sees(user.app.tab.measures)
        await user.press("down", "down", "tab", "down", "down", "down", "down")
        values = report.per_topic["2"]
        assert f"{values['AP']:.4f}" in user.sees(user.app.tab.measures)
        assert f"P = {round(values['P@5'] * 5)}/5" in user.sees(user.app.tab.trace)
        await user.press("shift+tab", "enter")
        assert "Query · topic 2" in user.sees()


async def test_a_compared_system_is_made_current_and_not_by_the_key_that_copies(explore):
    async with explore(model="bm25", tab="evaluate") as user:
        await user.press("shift+tab", "down", "y")
        assert str(user.state.system) == "bm25"
        await user.press("C")
        assert str(user.state.system) == "tfidf"


async def test_known_items_keep_their_queries_whole_and_get_no_plots(explore, folder):
    query = "where is the lighthouse that guards the northern harbour of the island"
    files = {"docs/a.txt": "a lighthouse", "docs/b.txt": "a mill", "topics.tsv": f"1\t{query}\n"}
    async with explore(folder(files | {"qrels.txt": "1 0 docs/a.txt 1\n"}), tab="evaluate") as user:
        assert query in user.sees(user.app.tab.topics)
        assert "Precision–recall" not in user.sees() and "Trace" in user.sees()
        await user.press("tab", "tab")
        assert "Precision–recall" in user.sees()


async def test_sweeps_analyses_and_patterns_open_from_the_evaluate_tab(explore):
    best = tui_ir.open("classroom").experiment().sweep("bm25", "b=0,1").best
    async with explore(model="bm25", tab="evaluate") as user:
        await user.press("G", *"b=0,1", "enter")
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
        await user.press(
            "ctrl+p", *"run file", "enter", "r", "enter", "S", "ctrl+u", *"m.json", "enter"
        )
        saved = (folder / "m.json").read_text()
        assert {system["name"] for system in json.loads(saved)["systems"]} == {"bm25", "tfidf", "r"}
        await user.press("i")
        assert "r: 7 judged topics have no results and count as zero: 2, 3" in user.sees()
        await user.press("escape", "S", "ctrl+u", *"m.json", "enter")
        assert "exists" in user.sees()


async def test_with_nothing_relevant_the_tab_leads_back_to_grading(explore):
    async with explore(["red apple", "green apple"], (80, 24)) as user:
        await user.press(*"apple", "enter", "0", "f3")
        assert "Nothing is graded relevant yet" in user.sees()
        await user.press("enter", "down", "2", "f3")
        assert "Nothing is graded" not in user.sees() and "0.5000" in user.sees()


async def test_a_topics_id_is_whole_or_left_out(explore, folder):
    id, query = "56beb4343aeaaa14008c925b", "which apple is the red one that was picked first"
    files = {"docs.tsv": "d1\tred apple\nd2\tgreen apple\n", "topics.tsv": f"{id}\t{query}\n"}
    async with explore(folder(files | {"qrels.txt": f"{id} 0 d1 1\n"}), (80, 24)) as user:
        await user.press("f3")
        assert "│ which apple is the red one" in user.sees()
