import os
import random
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

import tui_ir
from tui_ir import i18n
from tui_ir.engine import in_processes, workers
from tui_ir.engine.index import builder
from tui_ir.plumbing import progress
from tui_ir.reading import ahead


@pytest.fixture
def started(monkeypatch):
    """Makes any work long enough for workers, and lists their processes."""
    monkeypatch.setattr(workers, "SECONDS_ALONE", 0)
    monkeypatch.setattr(workers, "SECONDS_TO_START", 0)
    monkeypatch.setattr(ahead, "_WORKERS", 2)
    processes = []

    class Listed(subprocess.Popen):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            processes.append(self)

    monkeypatch.setattr(subprocess, "Popen", Listed)
    return processes


PID = "__import__('os').getpid()"


def test_short_work_starts_no_worker():
    assert set(in_processes(eval, [PID] * 50, 2)) == {os.getpid()}


def test_results_come_in_order_from_other_processes(started):
    results = list(in_processes(eval, [f"print('noise') or ({n}, {PID})" for n in range(40)], 2))
    assert [n for n, _pid in results] == list(range(40))
    assert {pid for _n, pid in results[1:]} == {process.pid for process in started}
    assert None not in [process.poll() for process in started]


def test_workers_speak_their_parent_s_language(started, monkeypatch):
    monkeypatch.setattr(i18n, "_language", "es")
    assert set(in_processes(eval, ["__import__('tui_ir').i18n.language()"] * 4, 2)) == {"es"}


def test_a_worker_s_error_is_raised_in_its_turn(started):
    results = in_processes(int, ["1", "2", "3", "four", "5"], 2)
    assert [next(results) for _piece in range(3)] == [1, 2, 3]
    with pytest.raises(ValueError, match="four"):
        next(results)


def test_work_is_done_even_if_workers_die_or_cannot_start(started, monkeypatch):
    dying = f"7 if {PID} == {os.getpid()} else __import__('os')._exit(9)"
    assert list(in_processes(eval, [dying] * 6, 2)) == [7] * 6
    monkeypatch.setattr(sys, "executable", "/no/such/python")
    assert list(in_processes(abs, range(-5, 0), 2)) == [5, 4, 3, 2, 1]


def test_closing_stops_workers_in_mid_piece(started):
    with closing(in_processes(time.sleep, [0, 0, 600, 600, 600], 2)) as results:
        next(results), next(results)
    assert len(started) == 2
    assert None not in [process.poll() for process in started]


@pytest.mark.skipif(sys.platform != "linux", reason="looks at /proc")
def test_an_unguarded_script_runs_once_and_its_workers_die_with_it(tmp_path):
    (script := tmp_path / "script.py").write_text(
        "from tui_ir.engine import workers\n"
        "workers.SECONDS_ALONE = workers.SECONDS_TO_START = 0\n"
        "open('runs', 'a').write('x')\n"
        f"pieces = [{PID!r}] * 2 + ['__import__(\"time\").sleep(600)'] * 4\n"
        "for pid in workers.in_processes(eval, pieces, 2):\n"
        "    print(pid, flush=True)\n"
    )
    with subprocess.Popen([sys.executable, script], cwd=tmp_path, stdout=subprocess.PIPE) as parent:
        _own, worker = (int(parent.stdout.readline()) for _line in range(2))
        parent.kill()

    def is_running():
        try:
            return ") Z" not in Path(f"/proc/{worker}/stat").read_text()
        except OSError:
            return False

    deadline = time.monotonic() + 30
    while is_running() and time.monotonic() < deadline:
        time.sleep(0.01)
    assert worker != parent.pid and not is_running()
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
    assert len(started) == 2 and len(alone[0]) == 21 and len(alone[-1]) == 2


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
    assert len(started) == 2
    assert contents(Local("odd")) == alone


def test_cancelling_a_folder_stops_its_workers(tmp_path, started):
    def cancel(_activity, _fraction):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), progress.watched_by(cancel):
        tui_ir.open(site(tmp_path / "site"))
    assert started and None not in [process.poll() for process in started]
