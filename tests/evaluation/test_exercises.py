import json

import pytest

import tui_ir


def test_each_pattern_is_a_system(command):
    words = "eval", "--pattern", "RNN", "--pattern", "NNR", "--relevant", "2", "--measure", "AP"
    answer = json.loads(command(*words, "--json"))
    assert [system["mean"]["AP"] for system in answer["systems"]] == pytest.approx([1 / 2, 1 / 6])
    assert "AP = 1/1 / 2" in command(*words) and "AP = 1/3 / 2" in command(*words)


def test_four_counts_give_the_measures_of_a_set(command):
    expected = {"SetP": 0.4, "SetR": 0.25, "SetF": 4 / 13, "Fallout": 30 / 1920, "Accuracy": 0.955}
    assert tui_ir.evaluate_counts(50, 20, 80, size=2000).mean == pytest.approx(expected)
    counts = "--retrieved", "50", "--hits", "20", "--relevant", "80", "--size", "2000"
    assert "Accuracy = (20 + 1890) / 2000" in command("eval", *counts)


@pytest.mark.parametrize("counts", [(5, 6, 9), (9, 6, 5), (5, -1, 5), (5, 2, 5, 7), (1, 1, 10**9)])
def test_counts_that_cannot_be_are_refused(counts):
    with pytest.raises(tui_ir.SettingError):
        tui_ir.evaluate_counts(*counts)


def test_fallout_needs_the_size():
    assert tui_ir.evaluate_pattern("RNN/2", measures="Fallout", size=12).mean == {"Fallout": 0.2}
    with pytest.raises(tui_ir.SettingError, match="--size"):
        assert tui_ir.evaluate_pattern("RNN/2", measures="Fallout").mean
