"""The user's own systems in the explorer."""

from pathlib import Path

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


def test_a_lesson_runs_no_code(command, folder, monkeypatch):
    lesson = "# Mine\nsource: classroom\n\n## One\nmodel: python:mine.py:mine\n\nLook.\n"
    monkeypatch.chdir(folder({"mine.py": "open('ran', 'w')", "lesson.txt": lesson}))
    assert "must be typed" in command.refusal("lesson", "lesson.txt")
    assert not Path("ran").exists()


async def test_typing_goes_on_past_a_query_that_a_function_fails_on(explore):
    async with explore(model=lambda query: {"sun": ["3"]}[query]) as user:
        await user.type("su")
        assert "KeyError: 'su'" in user.sees()
        await user.type("n")
        assert "Roman aqueducts" in user.sees()
