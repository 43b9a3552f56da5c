"""The changes that the user makes to the judgments, and how each is undone."""

from collections.abc import Callable

from tui_ir.judging.judgments import Judgments
from tui_ir.judging.relinking import VerdictChange
from tui_ir.judging.verdict import Pair, Verdict

Undo = Callable[[], tuple[Pair, "Undo | None"]]
"""Takes back one change. It returns the pair that changed, and the call that redoes the change."""


class Grader:
    """Makes changes that can be undone. Undoing adds to the log too."""

    def __init__(self, judgments: Judgments) -> None:
        self._judgments = judgments
        self._done: list[Undo] = []
        self._undone: list[Undo] = []
        self.has_graded = False

    def _record(self, pair: Pair, judge: str, verdict: Verdict) -> Undo:
        self._judgments.topic(pair[0])
        before = self._judgments.verdict(pair, judge)
        self._judgments.record([(pair, judge, verdict)])
        return lambda: (pair, self._record(pair, judge, before))

    def _reword(self, topic: str, query: str) -> Undo:
        before = self._judgments.topic(topic).query
        self._judgments.reword(topic, query)
        return lambda: ((topic, ""), self._reword(topic, before))

    def _apply(self, changes: list[VerdictChange], pair: Pair) -> Undo:
        undoing = self._judgments.apply(changes)
        return lambda: (pair, self._apply(undoing, pair))

    def _push(self, undo: Undo) -> None:
        self._done.append(undo)
        self._undone.clear()
        self.has_graded = True

    def give(self, pair: Pair, judge: str, value: int | str | None) -> None:
        self._push(
            self._record(pair, judge, Verdict(value, self._judgments.verdict(pair, judge).note))
        )

    def annotate(self, pair: Pair, judge: str, note: str) -> None:
        self._push(
            self._record(pair, judge, self._judgments.verdict(pair, judge)._replace(note=note))
        )

    def reword(self, topic: str, query: str) -> None:
        self._push(self._reword(topic, query))

    def relink(self, old: str, new: str | None, pair: Pair) -> None:
        """Move a document's grades. Undoing it leads to `pair`."""
        undoing = self._judgments.relink({old: new})
        self._push(lambda: (pair, self._apply(undoing, pair)))

    def drop(self, topic: str) -> None:
        def restore() -> tuple[Pair, None]:
            # A drop is not redone, since that would lead to a topic that cannot be shown.
            self._judgments.restore(topic)
            return (topic, ""), None

        self._judgments.drop(topic)
        self._push(restore)

    def step(self, back: bool) -> Pair | None:
        """Undo or redo one change, and return the pair that it was made to."""
        source, target = (self._done, self._undone) if back else (self._undone, self._done)
        if not source:
            return None
        pair, reverse = source[-1]()
        source.pop()
        target += [reverse] if reverse else []
        return pair
