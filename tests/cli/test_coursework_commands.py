"""The commands of a course, from grades to exercises."""

import pytest

from tui_ir.cli.main import main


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


def test_the_command_prints_every_step(capsys):
    assert main(["steps", "classroom", "merge", "storm wind"]) == 0
    out = capsys.readouterr().out
    assert "1/11" in out and "11/11" in out and "answer → 11 20 45 48" in out


def test_a_file_that_is_not_there_is_no_students_fault(command):
    assert "nobody.run: No such file" in command.refusal("check", "classroom", "nobody.run")


def test_thirty_edit_distances_seldom_share_their_answers(command):
    made = command.json("exercise", "edits", "--variants", 30, "--solutions")["exercises"]
    assert len({str([q["answer"] for q in one["questions"]]) for one in made}) >= 25
