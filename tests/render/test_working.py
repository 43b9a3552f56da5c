import re
from math import log2

import pytest
from sklearn.metrics import dcg_score


def rows_of(text):
    return [line.strip("│▸ ").split() for line in text.splitlines()]


def test_an_exercise_with_grades_shows_the_ideal_order(command):
    shown = command("eval", "--pattern", "30210")
    assert rows_of(shown)[3][:6] == ["3", "2.000", "✓2", "1.000", "✓1", "0.500"]
    own, ideal = (dcg_score([g], [[5, 4, 3, 2, 1]]) for g in ([3, 0, 2, 1, 0], [3, 2, 1, 0, 0]))
    assert f"nDCG = {own:.3f} / {ideal:.3f} = {own / ideal:.4f}" in shown


def test_the_ideal_order_holds_what_was_not_retrieved(command):
    shown = command("eval", "aula", "--measure", "nDCG", "--explain", 6)
    assert ["8", f"{log2(9):.3f}", "✓2", f"{2 / log2(9):.3f}"] in rows_of(shown)


def test_a_pattern_may_count_the_relevant_after_a_slash(command):
    assert "AP = (1/1 + 2/3 + 3/4) / 8 = 0.3021" in command("eval", "--pattern", "RNRRN/8")
    assert "only once" in command.refusal("eval", "--pattern", "RN/8", "--relevant", 7)
    assert "after the slash" in command.refusal("eval", "--pattern", "RN/x")
    assert r"\caption{1 topic.}" in command("eval", "--pattern", "RN", "--format", "latex")


@pytest.mark.parametrize("pattern", ["N", "?", "NN/3", "R" * 50, "2/900", "0?3"])
def test_any_pattern_is_worked(command, pattern):
    assert re.search(r"^nDCG = ", command("eval", "--pattern", pattern), re.M)


@pytest.mark.parametrize("pattern", ["RNRRN", "RNRRNNRNRR/9", "3021003102"])
async def test_an_exercise_fits_one_small_screen(explore, pattern):
    async with explore(size=(80, 24), tab="evaluate") as user:
        await user.press("p", *pattern, "enter")
        assert not user.app.screen.pane.position
        assert all(part in user.sees() for part in ("rank", "F1 =", "AP =", "nDCG =", "└"))


async def test_an_exercise_is_changed_and_saved_whole(explore, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with explore(size=(80, 14), tab="evaluate") as user:
        await user.press("p", *"RNRRR", "enter", "p", "backspace", *"N/8", "enter", "pagedown")
        await user.press("ctrl+s", "ctrl+u", *"x.txt", "enter")
        assert "saved" in user.sees()
        await user.press("escape")
        assert len(user.app.screen_stack) == 1
    saved = (tmp_path / "x.txt").read_text("utf-8")
    assert rows_of(saved)[0] == ["RNRRN/8"] and rows_of(saved)[3][:2] == ["1", "✓1"]
    assert "/ 8 = 0.3021" in saved and saved.endswith("= 0.4884\n")


async def test_the_trace_works_out_the_chosen_measure(explore):
    async with explore("aula", (80, 24), tab="evaluate") as user:
        trace = user.app.tab.trace
        await user.press(*["down"] * 6, "tab", "z", "down", "down", "down")
        assert "AP = (1/1 + 2/2 + 3/4 + 4/6) / 8 = 0.4271" in user.sees(trace)
        assert "El coche al taller" in user.sees(trace)
        for name, marked in ("P@4", ["3", "1", "4"]), ("R@4", ["3", "5", "8"]):
            await user.press("ctrl+p", *"any measure", "enter", *name, "enter")
            pieces = [piece for line in trace.lines() for piece in line if piece.style]
            assert [
                p.text.strip() for p in pieces if p.style.reverse and p.text.strip().isdigit()
            ] == marked
        await user.press("ctrl+p", *"any measure", "enter", *"nDCG@10", "enter", "end", "enter")
        assert "ideal grade" in user.sees(trace) and "6.467 / 10.038" in user.sees(trace)


async def test_a_projector_keeps_the_measures_and_the_topics(explore):
    async with explore(size=(80, 24)) as user:
        await user.press("f8", "f3")
        assert all(part in user.sees() for part in ("MAP", "P@10", "R@100", "storm wind"))
        await user.press("down")
        assert user.state.examined == "1" and "MAP" not in user.sees(user.app.tab.measures)
