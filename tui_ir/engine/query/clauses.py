"""A query's hard constraints, as a tree of sets of documents."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from tui_ir.engine.arrays import Array, contains, index_of, union
from tui_ir.engine.query.syntax import Span
from tui_ir.engine.query.terms import Term


class Clause:
    label: str
    span: Span
    children: Sequence["Clause"] = ()
    required = False
    """Whether the user insisted on it, with a plus."""
    estimate: int
    """At least the number of its documents, and known without computing them."""

    @cached_property
    def documents(self) -> Array:
        return self.evaluate()

    def evaluate(self) -> Array:
        raise NotImplementedError

    def holds(self, candidates: Array) -> Array:
        """Which of these documents satisfy the clause: cheaper than listing all that do."""
        return contains(self.documents, candidates)

    def matches(self, document: int) -> bool:
        return bool(self.holds(np.array([document], np.uint32))[0])

    def walk(self, depth: int = 0) -> Iterator[tuple[int, "Clause"]]:
        yield depth, self
        for child in self.children:
            yield from child.walk(depth + 1)

    def __str__(self) -> str:
        return self.label

    def enclosed(self) -> str:
        return f"({self})" if len(self.children) > 1 else str(self)


class HasTerm(Clause):
    def __init__(self, term: Term, span: Span) -> None:
        self.term, self.label, self.span, self.estimate = term, term.label, span, term.df

    def evaluate(self) -> Array:
        return self.term.documents

    def matches(self, document: int) -> bool:
        return index_of(self.documents, document) is not None


class Filter(Clause):
    """Documents that are chosen without adding to any score."""

    def __init__(self, label: str, documents: Array, span: Span) -> None:
        self.label, self.documents, self.span = label, documents, span
        self.estimate = len(documents)


class NoneOf(Clause):
    label = "NOT"

    def __init__(self, child: Clause, size: int, span: Span) -> None:
        self.children, self.estimate, self.span = [child], size, span

    def evaluate(self) -> Array:
        flags = np.ones(self.estimate, bool)
        flags[self.children[0].documents] = False
        return flags.nonzero()[0].astype(np.uint32)

    def holds(self, candidates: Array) -> Array:
        return ~self.children[0].holds(candidates)

    def __str__(self) -> str:
        return f"NOT {self.children[0].enclosed()}"


class AnyOf(Clause):
    label = "OR"

    def __init__(self, children: Sequence[Clause], span: Span) -> None:
        self.children, self.span = children, span
        self.estimate = sum(child.estimate for child in children)

    def evaluate(self) -> Array:
        return union([child.documents for child in self.children])

    def holds(self, candidates: Array) -> Array:
        return np.logical_or.reduce([child.holds(candidates) for child in self.children])

    def __str__(self) -> str:
        return " OR ".join(child.enclosed() for child in self.children)


class AllOf(Clause):
    label = "AND"

    def __init__(self, children: Sequence[Clause], span: Span) -> None:
        self.children, self.span = children, span
        self.estimate = min(child.estimate for child in children)

    def evaluate(self) -> Array:
        smallest, *others = sorted(self.children, key=lambda child: child.estimate)
        documents = smallest.documents
        for child in others:
            documents = documents[child.holds(documents)]
        return documents

    def holds(self, candidates: Array) -> Array:
        return np.logical_and.reduce([child.holds(candidates) for child in self.children])

    def __str__(self) -> str:
        return " AND ".join(child.enclosed() for child in self.children)


def combine(kind: type[AllOf | AnyOf], clauses: Sequence[Clause | None]) -> Clause | None:
    """A stop word has no clause, and so drops out of the one that it is in."""
    kept: list[Clause] = []
    for clause in filter(None, clauses):
        kept += clause.children if isinstance(clause, kind) else [clause]
    if len(kept) < 2:
        return kept[0] if kept else None
    starts, ends = zip(*(clause.span for clause in kept), strict=True)
    return kind(kept, (min(starts), max(ends)))
