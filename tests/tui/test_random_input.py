"""Random keys, clicks and sizes: the explorer never crashes, and no pane shows an older state.

TUI_IR_FUZZ=20 tries twenty times as many seeds.
"""

import os
import random

import pytest

import tui_ir
from tui_ir.plumbing import extras, folders
from tui_ir.tui.canvas import Canvas
from tui_ir.tui.dialogs import Prompt
from tui_ir.tui.keys import TAB_TITLES
from tui_ir.tui.requests import Change

SEEDS = range(int(os.environ.get("TUI_IR_FUZZ", "1")))
CORPORA = {name: name for name in folders.bundled_corpora()}
CORPORA |= {"wordless": ["", "the"], "uneven": [{"n": 1}, {"text": "a\n\nb " * 90}]}
OUTSIDE = {
    "function": lambda query: ["3", "45", "7"],
    "reranker": tui_ir.rerank("ql", lambda query, documents: range(len(documents)), 5),
    "run": tui_ir.fuse("bm25", {"1": {"45": 2, "3": -1}}),
}
OWN = {
    "own files": {
        "a.py": "def test():\n\treturn 'sea'\n" * 40,
        "b.md": "# Sea\n\n| a | test |\n|-|-|\n| 1 | tea |\n",
        "c.html": "<h1 id=a>A test</h1><table><tr><td>tea<td>sea</table><pre>a</pre>",
    },
    "own table": {"a.csv": "title,year,tags\nA test,1990,sea|tea\nSea tea,,tea\n,2001,\n"},
}
MOVES = 30
SIZES = [(40, 12), (40, 40), (63, 13), (80, 24), (119, 14), (140, 40), (200, 12)]
USUAL = ["down", "down", "up", "enter", "enter", "tab", "tab", "escape", "left", "right"]
TYPED = [*'aest1 *"(:-', "backspace"]
# These end the program.
LEAVING = {"q", "ctrl+c", "ctrl+q"}


def key_for(app, rng):
    """One that does something here, as often as not."""
    bound = sorted(app.screen.active_bindings.keys() - LEAVING)
    # A slash or a dot could make a prompt open the whole disk.
    keys = [USUAL, TYPED] if isinstance(app.screen, Prompt) else [USUAL, TYPED, bound, bound]
    return rng.choice(rng.choice(keys))


async def at_rest(user):
    """The screen once it has stopped changing: a new layout is painted a frame or two later."""
    seen = None
    while seen != (seen := user.sees()):
        await user.app.screen.wait_for_refresh()
        await user.settle()
    return seen


async def assert_fresh(user):
    app = user.app
    # Textual lets the dimmed panes behind a dialog wait until it closes.
    while len(app.screen_stack) > 1:
        await user.press("escape")
    assert app.shown == app.workbench.state
    before = await at_rest(user)
    await user.send(Change())
    for canvas in app.screen.query(Canvas):
        canvas.redraw()
    assert await at_rest(user) == before


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("tab", [*TAB_TITLES, "walk", "recommend"])
@pytest.mark.parametrize("corpus", [*CORPORA, *OUTSIDE, *OWN])
async def test_random_keys(corpus, tab, seed, explore, folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # With the extras, a key could start a download.
    monkeypatch.setattr(extras, "find_spec", lambda _library: None)
    rng = random.Random(f"{corpus} {tab} {seed}")
    source, model = CORPORA.get(corpus, "classroom"), OUTSIDE.get(corpus)
    if corpus in OWN:
        source = folder({f"own/{name}": text for name, text in OWN[corpus].items()}) / "own"
    async with explore(source, rng.choice(SIZES), model, tab) as user:
        for move in range(1, MOVES + 1):
            chance, (width, height) = rng.random(), user.app.size
            if chance < 0.12:
                print(size := rng.choice(SIZES))
                await user.pilot.resize_terminal(*size)
            elif chance < 0.2:
                # The bottom line's buttons are keys, and one of them quits.
                print("click", spot := (rng.randrange(width), rng.randrange(height - 1)))
                await user.pilot.click(offset=spot)
            else:
                print(key := key_for(user.app, rng))
                await user.pilot.press(key)
            # Some keys come before the screen has caught up with the last.
            if rng.random() < 0.6 or move % 10 == 0:
                await user.settle()
            if move % 10 == 0:
                await assert_fresh(user)
        assert user.app.is_running
