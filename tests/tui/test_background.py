import threading

import pytest

from tui_ir.plumbing import progress
from tui_ir.tui.background import Background, Cancelled, Job


@pytest.mark.parametrize(("subject", "stops"), [("the same", False), ("another", True)])
def test_a_replaced_job_goes_on_only_for_a_successor_that_needs_it(subject, stops):
    gate, background = threading.Event(), Background(lambda: None)

    def slow():
        gate.wait()
        progress.report("working", 0.5)

    first, skipped = Job(slow, print, print, "the same"), Job(list, print, print, "the same")
    latest = Job(lambda: "latest", print, print, subject)
    assert [background.run(job) for job in (first, skipped, latest)] == [True, False, False]
    gate.set()
    assert latest.done.wait(60) and latest.result == "latest" and background.wanted is latest
    assert isinstance(first.error, Cancelled) == stops and not skipped.done.is_set()
