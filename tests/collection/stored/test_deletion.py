"""A query deletes the values that it names as they are written, or nothing."""

import pytest

import tui_ir


def left_after(folder, values, query, stated=None):
    with tui_ir.write(folder, schema=stated and {"x": stated}) as writer:
        writer.add_source({"id": f"d{n}", "text": "sun", "x": x} for n, x in enumerate(values))
    with tui_ir.write(folder) as writer:
        writer.delete_matching(query)
    return [hit.fields["x"] for hit in tui_ir.open(folder).search("*")]


@pytest.mark.parametrize(
    ("values", "query", "left"),
    [
        (["3.1", "3.10", "3.9"], "x:3.10", ["3.1", "3.9"]),
        (["3.1", "3.10", "3.9"], "x:3.1", ["3.10", "3.9"]),
        (["007", "7"], "x:007", ["7"]),
        (["007", "7"], "x:7", ["007"]),
        (["$4.50", "4.5", "6"], "x:[4.5 TO 4.5]", ["6"]),
        (["$4.50", "4.5", "6"], "x:4.5 AND id:d1", ["$4.50", "6"]),
        ([1999.0, 2005], "x:1999", [2005]),
        (["born in 1999", "later"], "x:1999", ["later"]),
    ],
)
def test_what_was_written_is_deleted(tmp_path, values, query, left):
    assert left_after(tmp_path, values, query) == left


@pytest.mark.parametrize(
    ("values", "stated", "query", "other"),
    [
        (["3.1", "3.9"], None, "x:3.10", "3.1"),
        (["7", "8"], None, "sun AND x:(007 9)", "7"),
        (["7", "007"], "number", 'x:"7"', "007"),
        (["3.10", "3.10.1", "3.9"], None, "x:3.10", "3.10.1"),
        (["AB-1", "AB-1-X"], None, "x:AB-1", "AB-1-X"),
        (["aB", "ab"], "id", "x:ab", "aB"),
        (["a", "b"], None, "id:D0", "d0"),
    ],
)
def test_a_value_that_is_written_otherwise_stops_the_deletion(
    tmp_path, values, stated, query, other
):
    with pytest.raises(tui_ir.Error, match=f"nothing was deleted.*also matches “{other}”"):
        left_after(tmp_path, values, query, stated)
    assert len(tui_ir.open(tmp_path)) == len(values)
