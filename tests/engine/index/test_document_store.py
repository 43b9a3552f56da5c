import tracemalloc

import pytest

from tui_ir.engine.index.document_store import encode
from tui_ir.errors import SourceError
from tui_ir.reading.formats import files, json_records


def test_short_documents_take_little_room_once_encoded():
    tracemalloc.start()
    try:
        lines = [encode({"n": number}) for number in range(1000)]
        held, _peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert lines[7] == b'{"n":7}'
    assert held < 500 * len(lines)


@pytest.mark.parametrize("block", [10, 40, 1000])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_json_lines_keep_their_numbers_across_blocks(tmp_path, monkeypatch, block, end, encoding):
    monkeypatch.setattr(files, "_BLOCK_BYTES", block)
    lines = ['{"t": "año"}'] * 5 + ["", '"sí"', '{"t": NaN}'] + ['{"t": "año"}'] * 5 + ["{"]
    path = tmp_path / "mixed.jsonl"
    path.write_bytes(end.join(lines).encode(encoding))
    read = []
    with pytest.raises(SourceError, match=r"\b14\b.*not valid JSON"):
        read.extend((record.line, *record.fields.values()) for record in json_records.records(path))
    years = [(line, "año") for line in (1, 2, 3, 4, 5, 9, 10, 11, 12, 13)]
    assert read == [*years[:5], (7, "sí"), (8, None), *years[5:]]
