import errno
import random
import tempfile

import numpy as np
import pytest

from tui_ir.engine.index import spool
from tui_ir.engine.index.spool import Spool, page_out, pieces_of


class SmallDisk:
    """A file that takes so many bytes, the last of them in a short write."""

    def __init__(self, file, room):
        self._file, self._room = file, room
        self.fileno, self.close = file.fileno, file.close

    def write(self, data):
        if not self._room:
            raise OSError(errno.ENOSPC, "No space left on device")
        count = self._file.write(bytes(data[: self._room]))
        self._room -= count
        return count


@pytest.mark.parametrize("room", [0, 1, 101, 1000, 10**9])
def test_a_spool_gives_back_what_was_appended_however_full_the_disk(room, monkeypatch):
    monkeypatch.setattr(spool, "HELD_BYTES", 40)
    real = tempfile.TemporaryFile
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **how: SmallDisk(real(**how), room))
    chance, growing, expected = random.Random(room), Spool(np.uint8), []
    for kind, top in [(np.uint8, 255), (np.uint32, 10**9), (np.uint8, 9), (np.float64, 9)]:
        for _piece in range(20):
            values = [chance.randrange(top) for _value in range(chance.randrange(30))]
            growing.append(np.array(values, kind))
            expected += values
            assert len(growing) == len(expected)
    whole = growing.finish()
    page_out(whole[3:])
    assert [value for piece in pieces_of(whole) for value in piece.tolist()] == expected


def test_a_spool_leaves_no_file_to_find(tmp_path, monkeypatch):
    monkeypatch.setattr(spool, "HELD_BYTES", 8)
    monkeypatch.setattr(spool.folders, "cache_folder", lambda: tmp_path)
    growing = Spool(np.int64)
    growing.append(np.arange(100))
    assert not list(tmp_path.iterdir())
    assert growing.finish().sum() == 4950
