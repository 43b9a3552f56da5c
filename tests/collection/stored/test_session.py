import errno
import random
import struct
import subprocess
import sys
import time

import pytest

import tui_ir
from tui_ir.collection import cached
from tui_ir.engine.index import storage

# Each commit replaces the one version of every document with the next, and then says so.
WRITER = """
import sys, tui_ir
for version in range(int(sys.argv[2]), 10**6):
    with tui_ir.write(sys.argv[1]) as writer:
        writer.add(id=f"only{version}", text="kept")
        for number in range(20):
            writer.add(id=number, text="sun", version=version)
    print(version, flush=True)
"""


@pytest.fixture
def index(tmp_path):
    with tui_ir.write(tmp_path / "index") as writer:
        writer.add(id="a", text="sun")
        writer.add(id="b", text="sea")
    return tmp_path / "index"


def test_a_killed_writer_leaves_a_whole_commit_and_no_lock(tmp_path):
    chance, version = random.Random(1), -1
    for _kill in range(5):
        command = [sys.executable, "-c", WRITER, tmp_path / "index", str(version + 1)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            said = [process.stdout.readline()]
            for _read in range(5):
                assert len(tui_ir.open(tmp_path / "index").search("sun").counts("version")) == 1
            time.sleep(chance.random() / 20)
            process.kill()
            acknowledged = int((said + process.stdout.readlines())[-1])
        collection = tui_ir.open(tmp_path / "index")
        ((name, count),) = collection.search("sun").counts("version").items()
        version = int(name)
        assert count == 20 and version in (acknowledged, acknowledged + 1)
        assert collection.search("kept").total == version + 1


def test_a_second_writer_is_told_plainly(index):
    with tui_ir.write(index), pytest.raises(tui_ir.Error, match="another writer"):
        tui_ir.write(index).__enter__()


def test_a_reader_keeps_its_snapshot(index):
    reader = tui_ir.open(index)
    with tui_ir.write(index) as writer:
        writer.delete("a")
        writer.optimise()
    assert [hit.fields for hit in reader.search("sun")] == [{"text": "sun"}]
    assert not tui_ir.open(index).search("sun")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows deletes a mapped file only later")
@pytest.mark.parametrize("files_that_fit", range(3))
def test_a_full_disk_changes_nothing(index, monkeypatch, files_that_fit):
    before = {file.name: file.read_bytes() for file in index.iterdir()}
    real, room = storage.os.utime, iter(range(files_that_fit))

    def fill_up(*arguments):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")
        real(*arguments)

    monkeypatch.setattr(storage.os, "utime", fill_up)
    with pytest.raises(tui_ir.Error, match="No space"), tui_ir.write(index) as writer:
        writer.add(id="a", text="moon")
    assert {file.name: file.read_bytes() for file in index.iterdir()} == before


@pytest.mark.parametrize("pattern", ["*.segment", "*.commit", "*.deleted"])
@pytest.mark.parametrize("harm", ["flip", "cut", "lose"])
def test_damage_names_the_file_and_no_writer_makes_it_worse(index, pattern, harm):
    with tui_ir.write(index) as writer:
        writer.delete("a")
    (file,) = index.glob(pattern)
    data = bytearray(file.read_bytes())
    data[len(data) // 2] ^= 1
    file.unlink()
    if harm != "lose":
        file.write_bytes(data if harm == "flip" else data[:-9])
    names = {path.name for path in index.iterdir()}
    for attempt in tui_ir.open, lambda folder: tui_ir.write(folder).__enter__():
        with pytest.raises(tui_ir.SourceError, match=file.name):
            attempt(index)
    assert names <= {path.name for path in index.iterdir()}


def test_a_newer_format_is_refused_by_name(index):
    commit = index / "tui-ir.commit"
    data = bytearray(commit.read_bytes())
    struct.pack_into("<Q", data, 8, 99)
    commit.write_bytes(data)
    with pytest.raises(tui_ir.SourceError, match="format 99"):
        tui_ir.open(index)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows deletes a mapped file only later")
def test_no_trace_is_left_among_other_files_or_of_a_failed_start(tmp_path, write):
    write("work/thesis.partial", "mine")
    with pytest.raises(tui_ir.Error, match=r"thesis\.partial"):
        tui_ir.write(tmp_path / "work").__enter__()
    with pytest.raises(tui_ir.Error), tui_ir.write(tmp_path / "new") as writer:
        writer.add_source(tmp_path / "nowhere.csv")
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["thesis.partial", "work"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows deletes a mapped file only later")
def test_the_cache_is_bounded_and_keeps_what_was_used_last(private_home, write, monkeypatch):
    monkeypatch.setattr(cached, "MAX_CACHE_BYTES", 12_000)
    for number in range(8):
        assert tui_ir.open(write(f"{number}.txt", "sun\nsea\n")).search("sun")
    sizes = [file.stat().st_size for file in private_home.glob("cache/*/*/*")]
    assert len(sizes) >= 3 and sum(sizes) <= 12_000
