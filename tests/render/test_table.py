import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tui_ir.render.table import Bar, Column, Table
from tui_ir.render.text import plain, width_of


def drawn(table, width):
    return [plain(line).rstrip() for line in table.lines(width)]


@given(st.integers(10, 60))
def test_a_table_drops_columns_rather_than_cut_a_number(width):
    columns = [Column("name", text=True), Column("a"), Column("b", optional=1), Column("c")]
    _heading, row = Table(columns, [["a rather long name", 0.125, 5.678, 1000]]).lines(width)
    assert width_of(row) <= width
    numbers = {word for word in plain(row).split() if word[0].isdigit()}
    assert numbers <= {"0.125", "5.678", "1,000"}


def test_counts_measures_and_missing_values_each_have_their_form():
    rows = [[np.uint32(12345)], [np.float32(0.5)], [-0.0], [0.0004], [None], ["1.10"]]
    shown = [text.strip() for text in drawn(Table([Column("")], rows), None)[1:]]
    assert shown == ["12,345", "0.500", "0.000", "0.00040", "–", "1.10"]


def test_bars_take_the_room_that_text_leaves():
    table = Table(
        [Column("", text=True), Column.of_bars(20, least=4)], [["a long name", Bar(1, 2)]]
    )
    assert drawn(table, None)[1] == "a long name  " + "━" * 10
    assert drawn(table, 21)[1] == "a long name  " + "━" * 4
    assert drawn(table, 12)[1] == "a long name"


def test_a_title_is_shortened_before_its_column_is_dropped():
    table = Table([Column("precision", short="P"), Column("recall", short="R")], [[0.5, 0.25]])
    assert drawn(table, 17)[0].split() == ["precision", "recall"]
    assert drawn(table, 16)[0].split() == ["P", "R"]
