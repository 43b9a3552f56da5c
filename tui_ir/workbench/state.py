"""Everything that decides what the explorer shows, as one immutable value."""

from dataclasses import dataclass

from tui_ir.engine.system import System


@dataclass(frozen=True)
class State:
    system: System
    query: str = ""
    like: int | None = None
    """A document whose neighbours are shown instead of the query's results."""
    topic: str | None = None
    """The topic that the query was taken from."""
    document: int | None = None
    """The document that the user chose. Until one is, panes follow the top result."""
    term: str | None = None
    """The label of the term whose postings are open."""
    examined: str | None = None
    """The topic that is being evaluated; None for the mean of all."""
    compared: tuple[System, ...] = ()
    """Systems kept for comparison with the current one."""
