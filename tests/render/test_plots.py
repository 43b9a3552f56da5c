from dataclasses import replace
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tui_ir
from tui_ir.evaluation.pattern import pattern_report
from tui_ir.render.chart import Axis, Chart, Series
from tui_ir.render.curves import precision_recall_chart
from tui_ir.render.palette import ink
from tui_ir.render.text import plain, width_of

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


@given(
    st.floats(-1e4, 1e4),
    st.just(0) | st.floats(1e-3, 1e6),
    st.booleans(),
    st.integers(5, 120),
    st.integers(1, 40),
)
def test_ticks_are_evenly_spaced_and_a_plot_keeps_to_its_room(low, extent, whole, width, height):
    axis, ends = Axis("a", low, low + extent, whole), np.array([low, low + extent])
    lines = Chart([Series("s", ends, ends, ink(0))], axis, axis, (low, low)).lines(width, height)
    assert len(lines) <= height and all(width_of(line) <= width for line in lines)
    rows = [n for n, line in enumerate(lines) if "┤" in plain(line)]
    assert len({below - above for above, below in pairwise(rows)}) <= 1


def test_each_rank_of_a_short_list_has_a_dot_on_its_nearest_row():
    chart = precision_recall_chart([pattern_report("RRNNRRN/8")], interpolated=False)
    rows = [plain(line) for line in chart.lines(44, 14)[1:12]]
    dots = {
        (round((x - 4) / 35 * 8), 10 - y)
        for y, row in enumerate(rows)
        for x, glyph in enumerate(row)
        if glyph == "●"
    }
    hits = [1, 2, 2, 2, 3, 4, 4]
    assert dots == {(found, round(10 * found / rank)) for rank, found in enumerate(hits, 1)}


def test_a_legend_too_wide_for_one_line_loses_no_system():
    x = np.linspace(0, 1, 3)
    series = [Series(f"a-long-name-{n}", x, x, ink(n)) for n in range(4)]
    shown = "\n".join(map(plain, Chart(series, Axis("x"), Axis("y")).lines(40, 16)))
    assert all(one.label in shown for one in series)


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


def test_a_name_stays_text_in_a_plot(tmp_path):
    report = replace(pattern_report("RN"), name='</text><script>"&ñ\x1b\uffff')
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
        tui_ir.save_plot(pattern_report("R"), qrels)
    assert qrels.read_text() == "1 0 1 1\n"
    assert "x.svg" in command.refusal("eval", "classroom", "--plot", tmp_path / "no" / "x.svg")


async def test_the_explorer_saves_the_plot_in_view(explore, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with explore(size=(80, 24), tab="evaluate") as user:
        await user.press("e", "enter", "down", "r", "e", "ctrl+u", *"one.svg", "enter")
        await user.press("w", *"smart", "enter", "e", "ctrl+u", *"sweep.svg", "enter")
        assert "saved" in user.sees()
    assert {"Precision–recall · mean of 8 topics", "tfidf", "bm25"} <= set(texts("plot.svg"))
    assert texts("one.svg")[0] == "Precision–recall · topic 1: storm wind rain"
    assert "tfidf, interpolated" in texts("one.svg") and texts("sweep.svg")[0] == "MAP by smart"
