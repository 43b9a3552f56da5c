"""The work that is under way in the background, and which keys must wait for it.

A tab's view holds up only the keys that act on it. `Work` is the rest of a key's action, and holds
up all. So does an `Errand`, such as a sweep, until the user has had time to see that it is long.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from time import monotonic
from typing import NamedTuple

from textual.app import App

from tui_ir.tui.background import Background, Job
from tui_ir.tui.workbench.state import TabName

# Work that ends within this of a key is shown in the key's own frame. Painting takes as long again.
_SAME_FRAME_SECONDS = 0.016
# A key that is pressed sooner than this after a change on the screen was not meant as its answer.
_NOTICING_SECONDS = 0.5


class Activity(NamedTuple):
    """What the last line says of unfinished work."""

    progress: tuple[str, float] | None
    is_long: bool
    """Whether Escape cancels it. Until it does, Escape is a key that was typed ahead."""


class Jobs:
    """The views of each tab, the work of keys and the errands, each in a background of its own."""

    def __init__(
        self, app: App[None], deliver: Callable[[Job], None], on_change: Callable[[], None]
    ) -> None:
        """`deliver` gets each wanted job that has ended, and `on_change` follows `activity`."""
        self._app, self._deliver, self._on_change = app, deliver, on_change
        background = partial(Background, partial(app.call_later, self._look))
        self._viewers: dict[TabName, Background] = defaultdict(background)
        self.viewer, self._worker, self._errands = background(), background(), background()
        self._selection: Job | None = None
        self._passed: Job | None = None
        """The errand that keys no longer wait for."""
        self._pressed_at = 0.0
        self._will_look = False

    def view(self, tab: TabName, job: Job, may_wait: bool) -> None:
        """Prepare a tab's view, and give up that of any other tab."""
        if self.viewer is not self._viewers[tab]:
            self.viewer.cancel()
            self.viewer = self._viewers[tab]
        self._start(self.viewer, job, may_wait)

    def select(self, job: Job, may_wait: bool) -> None:
        """Find the document to select. The pending view is dropped, as its cursor is outdated."""
        self._selection = job
        self._start(self.viewer, job, may_wait)

    def work(self, job: Job, is_errand: bool, may_wait: bool) -> None:
        self._start(self._errands if is_errand else self._worker, job, may_wait)

    def cancel_all(self) -> None:
        for background in self.viewer, self._worker, self._errands:
            background.cancel()

    def note_key(self, is_first_in_line: bool) -> None:
        self._pressed_at = monotonic()
        if is_first_in_line and _is_noticed(self._errands):
            self._passed = self._errands.wanted

    def in_the_way(self, needs_view: bool) -> list[Background]:
        """The backgrounds that a key must wait for."""
        holding = [self._worker]
        if needs_view or self.viewer.wanted is self._selection:
            holding.append(self.viewer)
        if self._errands.wanted is not self._passed:
            holding.append(self._errands)
        return [background for background in holding if background.wanted]

    @property
    def busy(self) -> list[Background]:
        return [each for each in (self._worker, self.viewer, self._errands) if each.wanted]

    @property
    def foremost(self) -> Background | None:
        """The background that the last line speaks of. A dialog minds only what holds it up."""
        busy = self.in_the_way(needs_view=False) if self._is_in_dialog else self.busy
        return max(busy, key=_is_long, default=None)

    @property
    def activity(self) -> Activity | None:
        shown = self.foremost
        return Activity(shown.progress, _is_long(shown)) if shown else None

    @property
    def _is_in_dialog(self) -> bool:
        return len(self._app.screen_stack) > 1

    def _start(self, background: Background, job: Job, may_wait: bool) -> None:
        # All the jobs that one key starts share its wait.
        since_key = monotonic() - self._pressed_at
        wait = _SAME_FRAME_SECONDS - since_key * (since_key < _NOTICING_SECONDS)
        if background.run(job) and may_wait and job.done.wait(wait):
            self._end(background, job)
        self._tell()

    def _look(self) -> None:
        if not self._app.is_running:
            return
        # What an errand brings takes the keys, so it waits for a pause in them.
        is_engaged = self._is_in_dialog or monotonic() < self._pressed_at + _NOTICING_SECONDS
        for background in self.busy:
            job = background.wanted
            if job and job.done.is_set() and not (job is self._passed and is_engaged):
                self._end(background, job)
        self._tell()

    def _end(self, background: Background, job: Job) -> None:
        background.wanted = None
        self._deliver(job)

    def _tell(self) -> None:
        """Unfinished jobs are looked at again: they progress, grow long, or find the user idle."""
        self._on_change()
        if self.busy and not self._will_look:
            self._will_look = True
            self._app.set_timer(_NOTICING_SECONDS / 5, self._look_again)

    def _look_again(self) -> None:
        self._will_look = False
        self._look()


def _is_noticed(background: Background) -> bool:
    job = background.wanted
    return job is not None and monotonic() > job.asked_at + _NOTICING_SECONDS


def _is_long(background: Background) -> bool:
    return background.progress is not None or _is_noticed(background)
