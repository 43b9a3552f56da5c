import pytest

import tui_ir
from tui_ir.reading.formats.stop_list import read_stop_list


def test_stop_lists(write):
    path = write("stop.txt", "# sol\r\nMÁS, el | mar\r\nla", "cp1252")
    assert read_stop_list(path).split() == ["MÁS,", "el", "la"]
    collection = tui_ir.open(["más el sol mar"], stopwords=path)
    assert list(collection.search("mas el sol mar").explain("0").contributions) == ["sol", "mar"]
    with pytest.raises(tui_ir.SourceError, match="missing"):
        tui_ir.open(["sol"], stopwords=path.with_name("missing"))
