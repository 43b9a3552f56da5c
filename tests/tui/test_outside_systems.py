"""The user's own systems in the explorer."""

MINE = """
import tui_ir
def longest(query, documents):
    return [len(document["text"]) for document in documents]
reranked = tui_ir.rerank("bm25", longest, depth=5)
"""


async def test_a_typed_reranker_and_a_run_stand_side_by_side(explore, folder, monkeypatch):
    monkeypatch.chdir(folder({"mine.py": MINE, "a.run": "1 Q0 7 1 2.5 t\n"}))
    async with explore() as user:
        user.app.workbench.open_topic("1")
        await user.press("escape", "=", "ctrl+u", *"python:mine.py:reranked", "enter")
        await user.press("c", *"run:a.run", "enter")
        assert (str(user.state.system), str(user.state.beside)) == (
            "python:mine.py:reranked",
            "run:a.run",
        )
        assert "(longest)" in user.sees() and "2.500" in user.sees()
