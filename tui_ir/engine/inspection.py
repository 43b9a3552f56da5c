"""Reads the index for people: posting lists, with ids and positions."""

from typing import NamedTuple

from tui_ir.engine.query.terms import Term


class Posting(NamedTuple):
    """One entry of a posting list: a document, and the term's count and positions in it."""

    id: str
    tf: float
    places: dict[str, list[int]]
    """For each field, which of its words (0, 1, 2 …) are the term."""

    @property
    def positions(self) -> list[int]:
        return [position for places in self.places.values() for position in places]

    @staticmethod
    def at(term: Term, entry: int) -> "Posting":
        doc, tf = int(term.docs[entry]), float(term.tf[entry])
        count = int(tf) if tf.is_integer() else tf
        return Posting(term.scope.index.id_of(doc), count, term.places(doc))
