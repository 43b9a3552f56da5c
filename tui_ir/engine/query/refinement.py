"""What a system does to a query before it scores it: synonyms, `match` and `phrases`."""

import re
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise, product

import numpy as np

from tui_ir.engine.arrays import add_up
from tui_ir.engine.index.scope import Scope
from tui_ir.engine.query.clauses import AnyOf, Filter, HasTerm
from tui_ir.engine.query.groups import as_one, members_of, name_of
from tui_ir.engine.query.matches import Shape
from tui_ir.engine.query.proximity import Link
from tui_ir.engine.query.query import Query, tally
from tui_ir.engine.query.synonyms import Synonyms
from tui_ir.engine.query.syntax import Span
from tui_ir.engine.query.terms import Term, shaped_term
from tui_ir.errors import SettingError
from tui_ir.i18n import _

# The window of Metzler and Croft's sequential dependence model.
_NEAR = Link(8, ordered=False)


@dataclass(frozen=True)
class Refinement:
    """A system's changes to any query."""

    synonyms: Synonyms
    match: str
    phrases: float
    scope: Scope
    look_up: Callable[[str, bool, Container[Span]], Query] = field(compare=False)
    """Binds a text, literal or not, with the stop words at some spans kept."""

    def apply(self, query: Query) -> Query:
        """The same object comes back if there is nothing to change."""
        scope = self.scope
        if query.reading and (quoted := self.synonyms.stop_words_in(query, scope)):
            # Only a query that was read as free text has no operands.
            query = self.look_up(query.text, not query.reading.operands, quoted)
        query = self.synonyms.apply(query, scope)
        if self.match != "any":
            query = _with_minimum(query, self.match)
        return _with_pairs(query, self.phrases) if self.phrases else query


def check_match(text: str) -> None:
    if not re.fullmatch(r"any|[1-9][0-9]{0,3}|(100|[0-9]{1,2}(\.[0-9]+)?)%", text):
        raise SettingError(
            _("match is a number of words or a share, such as 2 or 75%; not “{text}”", text=text)
        )


def _with_minimum(query: Query, match: str) -> Query:
    """A share is rounded down, and a query with too few loose words needs them all."""
    loose = query.should
    if len(loose) == 1 and isinstance(loose[0], AnyOf):
        loose = tuple(loose[0].children)
    words = {clause.enclosed(): clause for clause in loose}
    asked = float(match[:-1]) * len(words) // 100 if match.endswith("%") else int(match)
    least = min(int(asked), len(words))
    if least < (1 if query.must else 2):
        return query
    docs, counts = add_up([(word.docs, np.ones(len(word.docs))) for word in words.values()])
    label = _("at least {n} of {words}", n=least, words=", ".join(words))
    return query.within(Filter(label, docs[counts >= least]))


def _with_pairs(query: Query, weight: float) -> Query:
    pairs = tally((term, boost * weight) for term, boost in _pairs(query) if term.df)
    if not pairs:
        return query
    # A pair matches no document that its words do not, and as a choice it lets MaxScore prune.
    choices = [HasTerm(pair.term) for pair in pairs] if query.is_any_term else []
    return replace(query, terms=(*query.terms, *pairs), should=(*query.should, *choices))


def _pairs(query: Query) -> Iterator[tuple[Term, float]]:
    """For each two neighbouring terms, one for where they stand together and one for near."""
    for stretch in query.stretches:
        words = [
            (place, word.term, word.mention.boost)
            for place, word in enumerate(stretch)
            if word.term and word.mention and not word.mention.excluded
        ]
        for (place, first, boost), (next_place, second, _boost) in pairwise(words):
            if first.key != second.key and first.df and second.df:
                # Stop words keep their positions, so *angle of attack* is two steps long.
                for link in Link(next_place - place, ordered=True), _NEAR:
                    key = (first.key, second.key, link)
                    yield first.scope.index.cache.get(key, _pair, first, second, link), boost


def _pair(first: Term, second: Term, link: Link) -> Term:
    left, right, steps = _short_name(first), _short_name(second), link.distance
    label = f"{left} NEAR/{steps} {right}"
    if link.ordered:
        label = '"' + f"{left} {right}".replace('"', "") + '"' + (f"~{steps}" if steps != 1 else "")
    shapes = [
        Shape((one.shape.runs[0], other.shape.runs[0]), (link,))
        for one, other in product(members_of(first), members_of(second))
    ]
    return as_one((shaped_term(label, shape, first.scope) for shape in shapes), label)


def _short_name(term: Term) -> str:
    first, *others = members_of(term)
    return name_of(first) + "…" * bool(others)
