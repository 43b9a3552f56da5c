import itertools
import os
import queue
import random
import signal
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

import tui_ir
from tui_ir import i18n
from tui_ir.engine.index import builder
from tui_ir.plumbing import progress, workers
from tui_ir.plumbing.workers import in_processes
from tui_ir.reading import ahead


@pytest.fixture
def started(monkeypatch):
    """Leaves every piece to the workers for as long as one is alive, and lists their processes."""
    monkeypatch.setattr(workers, "SECONDS_ALONE", 0)
    monkeypatch.setattr(ahead, "_WORKERS", 2)
    processes = []

    class Listed(subprocess.Popen):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            processes.append(self)

    class ForWorkers(queue.SimpleQueue):
        def get_nowait(self):
            until(lambda: self.empty() or (processes and have_ended(processes)), seconds=10)
            return super().get_nowait()

    monkeypatch.setattr(subprocess, "Popen", Listed)
    monkeypatch.setattr(workers, "SimpleQueue", ForWorkers)
    return processes


def until(is_so, seconds=30):
    deadline = time.monotonic() + seconds
    while not is_so() and time.monotonic() < deadline:
        time.sleep(0.005)
    return is_so()


def have_ended(processes):
    return None not in [process.poll() for process in processes]


PID = "__import__('os').getpid()"


def test_short_work_starts_no_worker():
    assert set(in_processes(eval, [PID] * 50, 2, seconds_alone=600)) == {os.getpid()}


def test_results_come_in_order_from_other_processes(started):
    results = list(in_processes(eval, [f"print('noise') or ({n}, {PID})" for n in range(40)], 2))
    assert [n for n, _pid in results] == list(range(40))
    assert {pid for _n, pid in results} <= {process.pid for process in started}
    assert have_ended(started)


def test_this_process_and_its_worker_share_the_pieces():
    pieces = itertools.repeat(f"__import__('time').sleep(0.01) or {PID}", 3000)
    seen = set()
    with closing(in_processes(eval, pieces, 1)) as results:
        assert any(seen.add(pid) or len(seen) == 2 for pid in results)
    assert os.getpid() in seen


def test_workers_speak_their_parent_s_language(started, monkeypatch):
    monkeypatch.setattr(i18n, "_language", "es")
    assert set(in_processes(eval, ["__import__('tui_ir').i18n.language()"] * 4, 2)) == {"es"}


@pytest.mark.parametrize("count", [0, 1])
def test_an_error_is_raised_in_its_turn(started, monkeypatch, count):
    if not count:
        monkeypatch.undo()
    results = in_processes(int, ["1", "2", "3", "four", "5"], count)
    assert [next(results) for _piece in range(3)] == [1, 2, 3]
    with pytest.raises(ValueError, match="four"):
        next(results)


def test_work_is_done_even_if_workers_die(started):
    dying = f"7 if {PID} == {os.getpid()} else __import__('os')._exit(9)"
    assert list(in_processes(eval, [dying] * 6, 2)) == [7] * 6


def test_work_is_done_even_if_workers_cannot_start(monkeypatch):
    monkeypatch.setattr(sys, "executable", "/no/such/python")
    assert list(in_processes(time.sleep, [0.01] * 5, 2, seconds_alone=0)) == [None] * 5


def test_closing_stops_workers_in_mid_piece(started):
    with closing(in_processes(time.sleep, [0, 600], 1)) as results:
        next(results)
    assert started and have_ended(started)


def test_an_idle_worker_ends_and_another_starts_when_there_is_work(started, monkeypatch):
    monkeypatch.setattr(workers, "SECONDS_IDLE", 0.05)
    results = in_processes(eval, itertools.repeat(PID, 3000), 1)
    first = next(results)
    assert until(lambda: have_ended(started))
    with closing(results):
        assert any(time.sleep(0.01) or pid not in (first, os.getpid()) for pid in results)


SLEEPING = """
import os, time
from tui_ir.plumbing.workers import in_processes
open('runs', 'a').write('x')
piece = (
    f"__import__('time').sleep(0.01) if (pid := __import__('os').getpid()) == {os.getpid()} else "
    "open('pid', 'w').write(str(pid)) and __import__('time').sleep(600)"
)
list(in_processes(eval, [piece] * 3000, 1, ahead=3000))
"""


def is_running(pid):
    try:
        return ") Z" not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


@pytest.mark.skipif(sys.platform != "linux", reason="looks at /proc")
@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT"])
def test_an_unguarded_script_runs_once_and_its_workers_end_with_it(tmp_path, name):
    (script := tmp_path / "script.py").write_text(SLEEPING)
    (written := tmp_path / "pid").touch()
    with subprocess.Popen([sys.executable, script], cwd=tmp_path, stderr=subprocess.PIPE) as parent:
        worker = int(until(written.read_text))
        assert is_running(worker)
        parent.send_signal(getattr(signal, name))
        assert parent.communicate()[1].count(b"Traceback") == (name == "SIGINT")
    assert until(lambda: not is_running(worker))
    assert (tmp_path / "runs").read_text() == "x"


def site(folder):
    folder.mkdir()
    for n in range(20):
        page = f"<title>Page {n} - Site</title><h1>Sun {n}</h1><a href='p{n + 1}.html'>next</a>"
        (folder / f"p{n}.html").write_text(page)
    (folder / "p5.pdf").write_text("%PDF-1.4 broken")
    (folder / "p6.jsonl").write_text('{"id": "p7.html", "text": "sun"}\n')
    (folder / "p8.ipynb").write_text("{\n\nnot JSON")
    return folder


def test_a_folder_is_read_alike_by_workers(tmp_path, request):
    def contents(folder):
        collection = tui_ir.open(site(folder))
        index = collection.index
        documents = [(id, collection[id]) for id in collection]
        hits = [(hit.id, hit.score) for hit in collection.search("sun", k=None)]
        return (
            documents,
            hits,
            list(index.schema),
            index.fingerprints.tolist(),
            collection.source.skipped,
        )

    alone = contents(tmp_path / "alone")
    started = request.getfixturevalue("started")
    assert contents(tmp_path / "shared") == alone
    assert started and len(alone[0]) == 21 and len(alone[-1]) == 2


def test_batches_are_indexed_alike_by_workers(monkeypatch, request):
    class Local(str):
        """No other process can have one of these."""

    def contents(odd):
        chance = random.Random(3)
        words = [f"w{n}" for n in range(300)] + ["año", "camelCase", "end."]
        texts = [" ".join(chance.choices(words, k=20)) for _n in range(90)]
        rows = [{"title": [text[:9], n], "text": text, "n": n} for n, text in enumerate(texts)]
        segment = tui_ir.open([*rows, {"text": odd}, *rows[:9]]).index.readers[0].segment
        arrays = [segment.fingerprints, segment.id_hashes, segment.words.data, segment.stored.data]
        for field in segment.text_fields.values():
            arrays += [field.offsets, field.positions, field.sentences.starts, field.texts.starts]
        return [array.tolist() for array in arrays]

    monkeypatch.setattr(builder, "BATCH_BYTES", 500)
    monkeypatch.setattr(builder, "WORKERS", 1)
    alone = contents("odd")
    started = request.getfixturevalue("started")
    monkeypatch.setattr(builder, "WORKERS", 3)
    assert contents("odd") == alone
    assert started
    assert contents(Local("odd")) == alone


def test_cancelling_a_folder_stops_its_workers(tmp_path, started):
    def cancel(_activity, _fraction):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), progress.watched_by(cancel):
        tui_ir.open(site(tmp_path / "site"))
    assert started and have_ended(started)
