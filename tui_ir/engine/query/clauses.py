"""A query's hard constraints, as a tree of sets of documents."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from operator import attrgetter

import numpy as np

from tui_ir.engine.arrays import Array, contains, index_of, union
from tui_ir.engine.query.expansion import Like
from tui_ir.engine.query.terms import Term

_ESTIMATE = attrgetter("estimate")


class Clause:
    """A set of documents that a query names, listed only when that is needed."""

    label: str
    children: Sequence["Clause"] = ()
    estimate: int
    """At least the number of its documents, and known without computing them."""

    @cached_property
    def docs(self) -> Array:
        raise NotImplementedError

    def holds(self, candidates: Array) -> Array:
        """Which of these documents satisfy the clause: cheaper than listing all that do."""
        return contains(self.docs, candidates)

    def matches(self, doc: int) -> bool:
        return bool(self.holds(np.array([doc], np.uint32))[0])

    @property
    def has_plain_word(self) -> bool:
        """Whether one word satisfies it, that is no pattern, phrase or word of a named field."""
        return False

    @property
    def choices(self) -> Sequence["Clause"]:
        """The clauses of which it is the union, however they are bracketed."""
        return (self,)

    def walk(self, depth: int = 0) -> Iterator[tuple[int, "Clause"]]:
        yield depth, self
        for child in self.children:
            yield from child.walk(depth + 1)

    def __str__(self) -> str:
        return self.label

    def enclosed(self) -> str:
        return f"({self})" if len(self.children) > 1 else str(self)


class HasTerm(Clause):
    """The documents on a term's posting list."""

    def __init__(self, term: Term) -> None:
        self.term, self.label, self.docs, self.estimate = term, term.label, term.docs, term.df

    @property
    def has_plain_word(self) -> bool:
        shape = self.term.shape
        is_word = not shape.needs_positions and isinstance(shape.runs[0][0], Like)
        return is_word and not self.term.scope.label

    def matches(self, doc: int) -> bool:
        return index_of(self.docs, doc) is not None


class Filter(Clause):
    """Documents that are chosen without adding to any score."""

    def __init__(self, label: str, docs: Array) -> None:
        self.label, self.docs, self.estimate = label, docs, len(docs)


class NoneOf(Clause):
    """The complement of a clause, among the `size` documents of an index."""

    label = "NOT"

    def __init__(self, child: Clause, size: int) -> None:
        self.children, self.estimate = [child], size

    @cached_property
    def docs(self) -> Array:
        flags = np.ones(self.estimate, bool)
        flags[self.children[0].docs] = False
        return flags.nonzero()[0].astype(np.uint32)

    def holds(self, candidates: Array) -> Array:
        return ~self.children[0].holds(candidates)

    def __str__(self) -> str:
        return f"NOT {self.children[0].enclosed()}"


class AnyOf(Clause):
    """The union of some clauses."""

    label = "OR"

    def __init__(self, children: Sequence[Clause]) -> None:
        self.children = children
        self.estimate = sum(map(_ESTIMATE, children))

    @cached_property
    def docs(self) -> Array:
        return union([child.docs for child in self.children])

    def holds(self, candidates: Array) -> Array:
        if len(candidates) * len(self.children) > self.estimate:
            return super().holds(candidates)
        return np.logical_or.reduce([child.holds(candidates) for child in self.children])

    @property
    def has_plain_word(self) -> bool:
        return any(child.has_plain_word for child in self.children)

    @property
    def choices(self) -> Sequence[Clause]:
        return [choice for child in self.children for choice in child.choices]

    def __str__(self) -> str:
        return " OR ".join(child.enclosed() for child in self.children)


class AllOf(Clause):
    """The intersection of some clauses, worked out from the smallest."""

    label = "AND"

    def __init__(self, children: Sequence[Clause]) -> None:
        self.children = children
        self.estimate = min(map(_ESTIMATE, children))

    @cached_property
    def docs(self) -> Array:
        smallest, *others = sorted(self.children, key=_ESTIMATE)
        docs = smallest.docs
        for child in others:
            docs = docs[child.holds(docs)]
        return docs

    def holds(self, candidates: Array) -> Array:
        return np.logical_and.reduce([child.holds(candidates) for child in self.children])

    def __str__(self) -> str:
        return " AND ".join(child.enclosed() for child in self.children)


def combine(kind: type[AllOf | AnyOf], clauses: Sequence[Clause | None]) -> Clause | None:
    """The clauses as one, with no AND straight inside an AND, nor OR inside an OR."""
    kept: list[Clause] = []
    for clause in filter(None, clauses):
        kept += clause.children if isinstance(clause, kind) else [clause]
    if len(kept) < 2:
        return kept[0] if kept else None
    return kind(kept)
