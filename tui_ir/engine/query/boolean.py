"""What binding makes of a query: its clauses in their four roles, and how its text was read."""

from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from tui_ir.engine.index.schema import Field
from tui_ir.engine.query.connectives import Connective
from tui_ir.engine.query.lexer import Token
from tui_ir.engine.query.parser import Note
from tui_ir.engine.query.syntax import Fuzzy, Node, Phrase, Span, Word, words_in
from tui_ir.i18n import _

C = TypeVar("C")
"""A clause, in whatever form an engine needs: a set of documents, or JSON for a server."""

_NARROWING = ("AND", "NOT", "BUT", "+", "-")


@dataclass(frozen=True)
class BooleanQuery(Generic[C]):
    """Clauses by their role, under the names that Lucene gives them."""

    should: tuple[C, ...] = ()
    """A match has at least one of these. Beside a `must`, they only add to its score."""
    must: tuple[C, ...] = ()
    filter: tuple[C, ...] = ()
    """A match has all of these too, but they add no score."""
    must_not: tuple[C, ...] = ()

    @property
    def is_empty(self) -> bool:
        return not (self.should or self.must or self.filter or self.must_not)


class Operand(NamedTuple):
    """A word, phrase, pattern, range or NEAR, with what the operators around it say of it."""

    node: Node
    field: Field | None = None
    exact: bool = False
    """Whether it asks for a whole value, as in `genre:=drama`."""
    boost: float = 1.0
    excluded: bool = False


class Mention(NamedTuple, Generic[C]):
    """A place in the text that names something to score by, and the clause that it became."""

    clause: C
    span: Span
    boost: float = 1.0
    excluded: bool = False


class Reading(NamedTuple, Generic[C]):
    """How the text of a query was read, for those who colour it or comment on it."""

    text: str
    mentions: tuple[Mention[C], ...] = ()
    stop_words: tuple[Span, ...] = ()
    """Where the query has stop words that were left out."""
    operands: tuple[Operand, ...] = ()
    """All of them, stop words too. Free text, which has no operators, lists none."""
    syntax: tuple[Token, ...] = ()
    """The tokens that are more than plain words."""
    connectives: tuple[Connective, ...] = ()
    slips: tuple[Note, ...] = ()
    """What was unfinished or almost right, and what was made of it."""
    all_words: bool = False

    @property
    def has_syntax(self) -> bool:
        """Whether an operator acted. Brackets around plain words change nothing."""
        return any(token.kind not in "()" for token in self.syntax)

    @property
    def notes(self) -> list[str]:
        """The slips, and the connectives that change the answer by being read one way."""
        telling = ("NOT", "OR") if self.all_words else ("NOT",)
        advice = [
            word.advice
            for word in self.connectives
            # "no" begins too many Spanish sentences to be worth a note each time.
            if word.acts or (word.operator in telling and word.word.lower() != "no")
        ]
        return list(dict.fromkeys([*(slip.text for slip in self.slips), *advice]))

    @property
    def doubts(self) -> list[Note]:
        """What keeps it from being a filter, where nobody would see that it was misread."""
        doubts = [*self.slips, *(Note(c.advice, c.span) for c in self.connectives if not c.acts)]
        if self.all_words or any(token.kind in _NARROWING for token in self.syntax):
            message = _("“{word}” is a stop word; put it in quotes")
            doubts += [Note(message.format(word=self.at(span)), span) for span in self.stop_words]
        return doubts

    @property
    def words(self) -> list[Word | Phrase | Fuzzy]:
        """What it looks for in prose, as written, without its filters and exclusions."""
        return [
            word
            for node, field, _exact, _boost, excluded in self.operands
            if not excluded and (field is None or field.holds_prose)
            for word in words_in(node)
        ]

    def at(self, span: Span) -> str:
        return self.text[slice(*span)]
