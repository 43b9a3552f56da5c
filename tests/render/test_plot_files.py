from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

import tui_ir
from tui_ir.evaluation.exercises import evaluate_pattern

SVG = "{http://www.w3.org/2000/svg}"


def texts(path):
    return [text.text for text in ElementTree.parse(path).iter(f"{SVG}text")]


def drawn_curves(path):
    """The coloured lines inside axes from 0 to 1, read back as values."""
    lines = [
        (line.get("stroke"), np.array([p.split(",") for p in line.get("points").split()], float))
        for line in ElementTree.parse(path).iter(f"{SVG}polyline")
    ]
    (frame,) = (n for n, (colour, _points) in enumerate(lines) if colour == "#222222")
    (_left, top), origin, (right, _bottom) = lines[frame][1]
    scale = np.array([right, top]) - origin
    return [(points - origin) / scale for _colour, points in lines[frame + 1 :] if len(points) > 2]


def test_a_saved_plot_has_each_systems_interpolated_precisions(command, tmp_path):
    path, levels = tmp_path / "pr.svg", [f"IPrec@{n / 10:g}" for n in range(11)]
    command("eval", "classroom", "--model", "tfidf", "--model", "lsa:k=8", "--plot", path)
    reports = tui_ir.open("classroom").experiment().evaluate(["tfidf", "lsa:k=8"], levels)
    for points, report in zip(drawn_curves(path), reports, strict=True):
        expected = list(zip(np.arange(11) / 10, report.mean.values(), strict=True))
        assert np.allclose(points, expected, atol=1e-4)
    assert {"tfidf", "lsa:k=8", "recall", "interpolated precision"} <= set(texts(path))


def test_an_exercises_plot_ends_with_its_last_drop(command, tmp_path):
    command("eval", "--pattern", "RNRRN", "--plot", tmp_path / "x.svg")
    raw, interpolated = drawn_curves(tmp_path / "x.svg")
    assert np.allclose(raw[-2:], [(1, 0.75), (1, 0.6)], atol=1e-4)
    assert np.allclose(interpolated[-1], (1, 0.75), atol=1e-4)


def test_a_system_has_one_colour_in_its_curves_and_in_its_differences(tmp_path):
    def colours(subject):
        tui_ir.save_plot(subject, tmp_path / "x.svg")
        lines = ElementTree.parse(tmp_path / "x.svg").iterfind(".//*[@stroke-linejoin]")
        return list(dict.fromkeys(line.get("stroke") for line in lines))

    reports = tui_ir.open("classroom").experiment().evaluate(["tfidf", "bm25", "ql"])
    assert len(colours(reports)) == 3 and colours(tui_ir.compare(reports)) == colours(reports)[1:]


def test_a_name_stays_text_in_a_plot(tmp_path):
    report = replace(evaluate_pattern("RN"), name='</text><script>"&ñ\x1b\uffff')
    tui_ir.save_plot(report, tmp_path / "x.svg")
    assert '</text><script>"&ñ\ufffd\ufffd' in texts(tmp_path / "x.svg")


@pytest.mark.parametrize("ranges", [["b=0,0.5,1"], ["stemmer"], ["k1=1,2", "b=0,1"]])
def test_a_sweep_is_saved_as_a_line_or_a_heat_map(ranges, tmp_path):
    sweep = tui_ir.open("classroom").experiment().sweep("bm25", *ranges)
    tui_ir.save_plot(sweep, tmp_path / "x.svg")
    shown = texts(tmp_path / "x.svg")
    assert shown[0] == "MAP by " + " × ".join(sweep.axes)
    if ranges == ["b=0,0.5,1"]:
        (points,) = drawn_curves(tmp_path / "x.svg")
        assert np.corrcoef(points[:, 1], sweep.means)[0, 1] == pytest.approx(1)
    else:
        assert shown[3 : 3 + sweep.means.size] == [f"{mean:.3f}" for mean in sweep.means.flat]


def test_a_plot_replaces_no_other_kind_of_file(command, write, tmp_path):
    qrels = write("qrels.txt", "1 0 1 1\n")
    assert ".svg" in command.refusal("eval", "classroom", "--plot", qrels)
    with pytest.raises(tui_ir.SettingError):
        tui_ir.save_plot(evaluate_pattern("R"), qrels)
    assert qrels.read_text() == "1 0 1 1\n"
    assert "x.svg" in command.refusal("eval", "classroom", "--plot", tmp_path / "no" / "x.svg")


async def test_the_explorer_saves_the_plot_in_view(explore, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with explore(size=(80, 24), tab="evaluate") as user:
        await user.press("S", "enter", "down", "I", "S", "ctrl+u", *"one.svg", "enter")
        await user.press("G", *"smart", "enter", "S", "ctrl+u", *"sweep.svg", "enter")
        assert "saved" in user.sees()
    assert {"Precision–recall · mean of 8 topics", "tfidf", "bm25"} <= set(texts("plot.svg"))
    assert texts("one.svg")[0] == "Precision–recall · topic 1: storm wind rain"
    assert "tfidf, interpolated" in texts("one.svg") and texts("sweep.svg")[0] == "MAP by smart"
