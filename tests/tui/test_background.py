import threading

from tui_ir.plumbing import progress
from tui_ir.tui.background import Background


def test_only_the_latest_job_is_delivered_and_a_cancelled_one_stops():
    gate, stopped, delivered, calls = threading.Event(), threading.Event(), [], []
    background = Background(lambda function, *values: calls.append((function, values)), print)

    def slow():
        gate.wait()
        try:
            progress.report("working", 0.5)
        except Exception:
            stopped.set()
            raise

    background.run(slow, delivered.append, delivered.append)
    background.cancel()
    background.run(lambda: "latest", delivered.append, delivered.append)
    gate.set()
    while background.is_busy:
        for function, values in list(calls):
            function(*values)
    assert stopped.is_set() and delivered == ["latest"]
