"""Several words or phrases that score as one term."""

from collections import Counter
from collections.abc import Iterable

from tui_ir.engine.arrays import add_up
from tui_ir.engine.index.inverted_index import Postings
from tui_ir.engine.query.terms import Term


class Group(Term):
    """Several terms as one: their tfs add up, and df counts the documents that have any."""

    __slots__ = ("members",)

    def __init__(self, label: str, members: list[Term]) -> None:
        self.members = members
        identity = "|".join(sorted(member.key for member in members))
        postings = Postings(*add_up([(member.docs, member.tf) for member in members]))
        super().__init__(label, members[0].scope, identity, members[0].shape, postings)

    def places(self, doc: int, most: int | None = None) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for member in self.members:
            for field, own in member.places(doc, most).items():
                places[field] = sorted({*places.get(field, ()), *own})[:most]
        return places

    def counts(self, doc: int) -> dict[str, int]:
        return dict(sum((Counter(member.counts(doc)) for member in self.members), Counter[str]()))

    def words(self, most: int) -> tuple[int, list[str]]:
        found = [member.words(most) for member in self.members if member.df]
        written = dict.fromkeys(word for _count, words in found for word in words)
        return sum(count for count, _words in found), list(written)[:most]


def members_of(term: Term) -> list[Term]:
    return term.members if isinstance(term, Group) else [term]


def as_one(terms: Iterable[Term], label: str | None = None) -> Term:
    """The group of some terms of one scope. Unless it has a `label`, a lone term stays as it is."""
    distinct = {term.key: term for term in terms}.values()
    members = sorted(distinct, key=lambda term: term.shape.needs_positions)
    if len(members) == 1 and label is None:
        return members[0]
    label = label or "|".join(map(name_of, members))
    key = (label, *(member.key for member in members))
    return members[0].scope.index.cache.get(key, Group, label, members)


def name_of(term: Term) -> str:
    """A term's label without its field's name."""
    return term.label.removeprefix(term.scope.label)
