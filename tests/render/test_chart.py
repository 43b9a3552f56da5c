from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tui_ir.evaluation.exercises import evaluate_pattern
from tui_ir.render.chart import Axis, Chart, Series
from tui_ir.render.curves import precision_recall_chart
from tui_ir.render.palette import ink
from tui_ir.render.text import plain, width_of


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
    chart = precision_recall_chart([evaluate_pattern("RRNNRRN/8")], interpolated=False)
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


def test_equal_curves_both_stay_visible():
    x = np.linspace(0, 1, 11)
    series = [Series("", x, 1 - x, ink(n), marked=False) for n in range(2)]
    lines = Chart(series, Axis("x"), Axis("y")).lines(50, 15)
    dotted = {piece.style for line in lines for piece in line if "⠀" < piece.text[:1] <= "⣿"}
    assert dotted == {ink(0).style, ink(1).style}
    assert len(lines) == 15 and all(width_of(line) <= 50 for line in lines)
