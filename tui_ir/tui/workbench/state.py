"""Everything that decides what the explorer shows, as one immutable value."""

from dataclasses import dataclass, field
from typing import Literal

from tui_ir.collection.pooling import Pooling
from tui_ir.engine import System
from tui_ir.evaluation.experiment import Contender
from tui_ir.judging.verdict import Pair

TabName = Literal["search", "index", "evaluate", "judge", "learn", "walk", "recommend"]


@dataclass(frozen=True)
class State:
    """What the user has typed and chosen. Every tab's view follows from it."""

    system: System
    query: str = ""
    beside: System | None = None
    """A second system, whose results are shown side by side."""
    filter: str = ""
    mask: str = ""
    sort: str = ""
    previews: bool = False
    """Whether Search shows the results beside a preview, instead of its five panes."""
    counted: str = ""
    """The field whose values are counted; empty for the first that has any."""
    like: int | None = None
    """A document whose neighbours are shown instead of the query's results."""
    topic: str | None = None
    """The topic that the query was taken from."""
    trial: tuple[str, str] | None = None
    """An edit of a topic's query, and that topic's id. The topic's grades stay in view."""
    doc: int | None = None
    """The document that the user chose. Until one is, panes follow the top result."""
    term: str | None = None
    """The label of the term whose postings are open."""
    examined: str | None = None
    """The topic that is being evaluated; None for the mean of all."""
    diagnosing: bool = False
    """Whether Evaluate says why topics fail."""
    rank: int = 1
    """Where the trace cuts the ranking."""
    compared: tuple[Contender, ...] = ()
    """Systems and runs kept for comparison with the current one. The first is the baseline."""
    measure: str = "AP"
    """The measure on which systems are tested and topics listed."""
    own_grades: bool = True
    """Whether the user's grades lie over the collection's."""
    pooled: tuple[Contender, ...] = ()
    """The systems and runs that were chosen for judging, if any were."""
    pooling: Pooling = field(default_factory=Pooling)
    settling: bool = False
    """Whether the Judge tab goes through the disagreements instead of the pool."""
    judging: Pair | None = None
    """The pair in the Judge tab; None for the first that is open."""
    walk: str = ""
    """The name of the step-through that is open."""
    frame: int = 0
    """The step-through's step; -1 is the last."""
    knob: int | None = None
    """The one number that a step-through lets the user adjust; None for its usual value."""
    recommender: str = ""
    """The SPEC of the recommender; empty for the default."""
    cell: tuple[str, str] | None = None
    """The user and the item that are selected in the rating matrix."""
    omitted: frozenset[str] = frozenset()
    """The details that a lesson has not taught yet, which panes leave out."""

    @property
    def systems(self) -> list[Contender]:
        """The current system, then the systems kept for comparison."""
        return list(dict.fromkeys((self.system, *self.compared)))
