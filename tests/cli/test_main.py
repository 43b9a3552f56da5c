"""The command as a real process: in a closed pipe, interrupted, and with no UTF-8 locale."""

import os
import signal
import subprocess
import sys

import pytest

TUI_IR = [sys.executable, "-m", "tui_ir"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


@pytest.fixture
def long_output(write):
    return ["search", write("many.txt", "sun and sea\n" * 20_000), "sun", "-k", "20000"]


def test_a_closed_pipe_ends_quietly(long_output):
    with subprocess.Popen([*TUI_IR, *long_output], **PIPES) as process:
        assert process.stdout.readline().startswith(b"1\t")
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows sends Ctrl+C to a whole console")
def test_ctrl_c_ends_quietly(long_output):
    def listen():
        # A process that is started in the background inherits deafness to Ctrl+C.
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen([*TUI_IR, *long_output], preexec_fn=listen, **PIPES) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1], process.returncode) == (b"", 130)


def test_the_explorer_ends_with_its_terminal_though_no_signal_says_so():
    ours, theirs = pytest.importorskip("pty").openpty()
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    with subprocess.Popen([*TUI_IR, "classroom"], **streams) as explorer:
        os.close(theirs)
        try:
            painted = b""
            while b"Results" not in painted:
                painted += os.read(ours, 1 << 16)
            os.close(ours)
            assert explorer.wait(60) != 0
        finally:
            explorer.kill()


def test_nothing_depends_on_the_locales_encoding(write, tmp_path):
    notes = write("notes.csv", "id;título\naño;El niño y la cigüeña\nb;Pan\n")
    topics = write("topics.tsv", "1\tcigüeña\n")
    qrels = write("qrels.txt", "1 0 año 1\n")
    commands = [
        ["index", notes, "--into", tmp_path / "stored"],
        ["search", tmp_path / "stored", "*"],
        ["eval", notes, "--topics", topics, "--qrels", qrels],
        ["judgments", "import", notes, qrels],
        ["judgments", "export", notes],
        ["lesson", "tfidf", "--text"],
    ]
    strict = [sys.executable, "-X", "warn_default_encoding", "-W", "error::EncodingWarning"]
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "LANGUAGE": "es"}
    output = ""
    for words in commands:
        done = subprocess.run(
            [*strict, "-m", "tui_ir", *words], env=os.environ | ascii_only, **PIPES
        )
        assert done.returncode == 0, done.stderr.decode()
        output += done.stdout.decode()
    assert "El niño y la cigüeña" in output and "1 0 año 1" in output
