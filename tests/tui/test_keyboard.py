"""Keys act in the order pressed, however fast they arrive."""

import os
import random
import subprocess
import sys
import threading
from contextlib import suppress

import pytest
from textual import events
from textual.keys import key_to_character

import tui_ir
from tui_ir.collection import opening
from tui_ir.plumbing import extras, progress
from tui_ir.tui.workbench.workbench import Workbench

ENTER, BACKSPACE, DOWN, CLEAR, F4 = "\r", "\x7f", "\x1b[B", "\x15", "\x1bOS"


def sent_in_one_burst(keys):
    """Run the explorer in a real terminal, send it the keys in one write, and quit."""
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm-256color", "COLUMNS": "100", "LINES": "30"}
    command = [sys.executable, "-m", "tui_ir", "classroom"]
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    with subprocess.Popen(command, env=environment, **streams) as explorer:
        os.close(theirs)
        watchdog = threading.Timer(120, explorer.kill)
        watchdog.start()
        painted = b""
        # Linux tells that the other end has closed by an error, and macOS by an empty read.
        with suppress(OSError):
            while output := os.read(ours, 1 << 16):
                painted += output
                if keys and b"Results" in painted:
                    os.write(ours, f"{keys}q".encode())
                    keys = None
        watchdog.cancel()
    os.close(ours)
    assert explorer.returncode == 0, painted[-2000:]
    return grades_by_query()


def grades_by_query(log=None):
    judgments = tui_ir.open("classroom").judgments(path=log)
    return {judgments.topics[topic].query: grades for topic, grades in judgments.qrels().items()}


def hits(query, model=None, **options):
    return [hit.id for hit in tui_ir.open("classroom").search(query, model, **options)]


def test_a_corrected_query_and_its_grades_in_a_real_terminal():
    first, second, _third, fourth, *_rest = hits("castle")
    grades = sent_in_one_burst(f"castlx{BACKSPACE}e{ENTER}32{DOWN}1")
    assert grades == {"castle": {first: 3, second: 2, fourth: 1}}


def test_dialogs_take_their_keys_in_a_real_terminal():
    keys = f"stone wall{ENTER}={CLEAR}bm25:b=7{ENTER}{BACKSPACE}1{ENTER}Fcastle{ENTER}3"
    keys += f"{ENTER}q/{CLEAR}bat{ENTER}21u0"
    bats = hits("bat", "bm25:b=1", mask="castle")
    assert sent_in_one_burst(keys) == {
        "stone wall": {hits("stone wall", "bm25:b=1", mask="castle")[0]: 3},
        "bat": {bats[0]: 2, bats[1]: 0},
    }


def test_no_grade_of_the_judge_tab_is_dropped_in_a_real_terminal():
    (grades,) = sent_in_one_burst(f"{F4}3210").values()
    assert sorted(grades.values()) == [0, 1, 2, 3]


KEYS = [
    *"castle wall",
    *["enter", "enter", "escape", "escape", "backspace", "tab", "tab", "slash"] * 2,
    *["down", "down", "up", "left", "right", "pagedown", "end", "home"],
    *"0123uRfvzmi",
    *["f1", "f1", "f2", "f3", "f4", "full_stop", "plus"],
]


@pytest.mark.parametrize("seed", range(8 * int(os.environ.get("TUI_IR_FUZZ", "1"))))
async def test_a_burst_does_what_the_same_keys_do_one_by_one(explore, tmp_path, monkeypatch, seed):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(extras, "find_spec", lambda _library: None)
    keys = random.Random(seed).choices(KEYS, k=50)
    outcomes = []
    for pace in "slow", "burst":
        monkeypatch.setenv("TUI_IR_HOME", str(tmp_path / pace))
        async with explore(size=(100, 30)) as user:
            await (user.press if pace == "slow" else user.burst)(*keys)
            app = user.app
            outcomes.append((user.state, app.tab_name, app.focused.id, grades_by_query()))
    assert outcomes[0] == outcomes[1]


@pytest.fixture
def slow_workbench():
    """Its searches wait for `gate`, and report progress while they do."""
    workbench = Workbench(tui_ir.open("classroom"))
    workbench.gate, results = threading.Event(), workbench.results
    workbench.gate.set()

    def slow_results(state):
        while not workbench.gate.wait(0.01):
            progress.report("Searching", 0.5)
        return results(state)

    workbench.results = slow_results
    yield workbench
    workbench.gate.set()


async def test_typing_runs_ahead_of_a_slow_view_and_a_grade_waits_for_it(explore, slow_workbench):
    async with explore(slow_workbench) as user:
        slow_workbench.gate.clear()
        await user.pilot.press(*"batx", "backspace", "enter", "3")
        await user.waits_to_see("│ bat ", "Searching")
        assert not grades_by_query()
        user.app.post_message(events.AppBlur())
        await user.pilot.pause()
        slow_workbench.gate.set()
        await user.settle()
    assert grades_by_query() == {"bat": {hits("bat")[0]: 3}}


async def test_escape_cancels_slow_work_and_the_keys_that_waited_for_it(explore, slow_workbench):
    async with explore(slow_workbench) as user:
        await user.press("enter")
        before = user.state
        slow_workbench.gate.clear()
        await user.pilot.press("full_stop", "3")
        await user.waits_to_see("Searching")
        await user.pilot.press("escape")
        slow_workbench.gate.set()
        await user.settle()
        assert user.state == before and not grades_by_query()


async def test_no_grade_goes_to_an_old_view_whose_successor_was_cancelled(explore, slow_workbench):
    async with explore(slow_workbench) as user:
        await user.press("enter", "f5", "t", *"car", "enter")
        slow_workbench.gate.clear()
        await user.pilot.press("f1")
        await user.waits_to_see("Searching")
        await user.press("escape", "3")
        assert "cancelled" in user.sees() and not grades_by_query()


async def test_a_slow_view_holds_up_only_the_keys_that_act_on_it(explore, slow_workbench):
    async with explore(slow_workbench) as user:
        await user.press("enter")
        slow_workbench.gate.clear()
        await user.pilot.press("full_stop", "question_mark")
        await user.waits_to_see("Help")
        await user.pilot.press("q", "f5")
        await user.waits_to_see("The inverted index")
        await user.pilot.press("slash", *"bat", "enter", "3")
        await user.waits_to_see("│ bat ", "then ⏎ 3")
        slow_workbench.gate.set()
        await user.settle()
    assert grades_by_query() == {"bat": {hits("bat")[0]: 3}}


@pytest.fixture
def slow_opening(monkeypatch):
    """The gate that the opening of `films` waits for."""
    gate, quickly = threading.Event(), opening.open

    def slowly(source):
        if source == "films":
            gate.wait()
        return quickly(source)

    monkeypatch.setattr(opening, "open", slowly)
    yield gate
    gate.set()


async def test_keys_that_are_typed_ahead_of_an_opening_wait_for_it(explore, slow_opening):
    async with explore() as user:
        await user.press("enter", "o", *"films")
        for key in "enter", "enter", "slash", "x":
            user.app.post_message(events.Key(key, key_to_character(key)))
        await user.waits_to_see("esc cancel", "then ⏎ / x")
        assert user.state.query == "storm wind rain"


async def test_keys_go_on_during_a_long_opening_which_then_waits_for_a_dialog(
    explore, slow_opening
):
    async with explore() as user:
        await user.press("enter", "o", *"films")
        await user.pilot.press("enter")
        await user.waits_to_see("esc cancel")
        await user.pilot.press("full_stop", "w")
        await user.waits_to_see("esc back")
        assert user.state.topic == "2"
        slow_opening.set()
        await user.pilot.pause(1)
        assert user.app.workbench.collection.name == "classroom"
        await user.press("escape")
        assert user.app.workbench.collection.name == "films"


async def test_a_paste_keeps_its_place_among_the_keys(explore):
    async with explore() as user:
        for event in events.Key("a", "a"), events.Paste(" bat\nmore"), events.Key("s", "s"):
            user.app.post_message(event)
        await user.settle()
        assert user.state.query == "a bats"
