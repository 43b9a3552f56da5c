"""The tree of a query as it was typed. Printing a tree and parsing that gives it back."""

from dataclasses import dataclass, field

from tui_ir.engine.analysis.words import TOKEN

Span = tuple[int, int]


@dataclass(frozen=True)
class Node:
    """A part of a query, with the `span` of characters that it was typed at."""

    span: Span = field(default=(0, 0), compare=False, kw_only=True)

    def enclosed(self) -> str:
        """The node as an operand: in brackets, unless it is all of a piece."""
        return f"({self})"


@dataclass(frozen=True)
class Atom(Node):
    """A node that needs no brackets around it."""

    def enclosed(self) -> str:
        return str(self)


@dataclass(frozen=True)
class Word(Atom):
    """Text between spaces. It may hold wildcards, punctuation or a field's value."""

    text: str

    @property
    def is_plain(self) -> bool:
        """Whether it is just one word, as a document's are."""
        return self.text.isalnum() if self.text.isascii() else bool(TOKEN.fullmatch(self.text))

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Phrase(Atom):
    """Words in quotes, each at most `slop` positions after the last."""

    text: str
    slop: int = 1

    def __str__(self) -> str:
        return f'"{self.text}"' + (f"~{self.slop}" if self.slop != 1 else "")


@dataclass(frozen=True)
class Fuzzy(Atom):
    """The words within some edits of one: `vampyre~2`."""

    text: str
    edits: int

    def __str__(self) -> str:
        return f"{self.text}~{self.edits}"


@dataclass(frozen=True)
class Range(Atom):
    """The words, numbers or dates between two ends: `[a TO c}`."""

    low: str
    high: str
    """An empty end is open."""
    includes_low: bool = True
    includes_high: bool = True

    def __str__(self) -> str:
        return show_range(self.low, self.high, self.includes_low, self.includes_high)


ANY_VALUE = Range("", "")
"""`[TO]`, which finds the documents that have a field."""


def show_range(low: str, high: str, includes_low: bool, includes_high: bool) -> str:
    ends = f"{low} TO {high}".strip()
    return f"{'[' if includes_low else '{'}{ends}{']' if includes_high else '}'}"


def comparison(sign: str, value: str, span: Span) -> Range:
    """The range that `>=2000` and its like stand for."""
    if sign.startswith(">"):
        return Range(value, "", includes_low="=" in sign, span=span)
    return Range("", value, includes_high="=" in sign, span=span)


@dataclass(frozen=True)
class InField(Atom):
    """A clause on one field: `title:ghost`."""

    name: str
    child: Node
    exact: bool = False
    """`genre:=drama` asks for a whole value of a field that is also text."""

    def __str__(self) -> str:
        text = self.child.enclosed()
        if isinstance(self.child, InField) or text.startswith("'" if self.exact else ("'", "=")):
            text = f"({text})"
        return f"{self.name}:{'=' * self.exact}{text}"


@dataclass(frozen=True)
class Boost(Node):
    """A clause whose score is multiplied: `ghost^2`."""

    child: Node
    factor: float

    def __str__(self) -> str:
        return f"{self.child.enclosed()}^{self.factor:f}".rstrip("0").rstrip(".")


@dataclass(frozen=True)
class Not(Node):
    """An exclusion: `NOT ghost` or `-ghost`."""

    child: Node

    def __str__(self) -> str:
        return f"NOT {self.child.enclosed()}"


@dataclass(frozen=True)
class Must(Node):
    """A clause that is insisted on: `+ghost`."""

    child: Node

    def __str__(self) -> str:
        return _signed("+", self.child)


@dataclass(frozen=True)
class Near(Node):
    """Operands that lie close together: `crew NEAR/3 ship`."""

    children: tuple[Node, ...]
    distances: tuple[int | None, ...]
    """Between each child and the next: a number of positions, or None for one sentence."""

    def __str__(self) -> str:
        text = self.children[0].enclosed()
        for distance, child in zip(self.distances, self.children[1:], strict=True):
            text += f" {'SENTENCE' if distance is None else f'NEAR/{distance}'} {child.enclosed()}"
        return text


@dataclass(frozen=True)
class And(Node):
    """Clauses joined by AND."""

    children: tuple[Node, ...]

    def __str__(self) -> str:
        return " AND ".join(
            str(child) if isinstance(child, Not) else child.enclosed() for child in self.children
        )


@dataclass(frozen=True)
class Or(Node):
    """Clauses joined by OR."""

    children: tuple[Node, ...]

    def __str__(self) -> str:
        return " OR ".join(child.enclosed() for child in self.children)


@dataclass(frozen=True)
class SideBySide(Node):
    """Clauses with only spaces between them."""

    children: tuple[Node, ...]

    def __str__(self) -> str:
        return " ".join(map(self._show, self.children))

    @staticmethod
    def _show(child: Node) -> str:
        if isinstance(child, Not):
            return _signed("-", child.child)
        return str(child) if isinstance(child, Must | Boost) else child.enclosed()


def _signed(sign: str, child: Node) -> str:
    text = child.enclosed()
    return sign + text if text[0].isalnum() or text[0] in '("' else f"{sign}({text})"


def is_everything(node: Node) -> bool:
    """Whether it is `*`, or Lucene's `*:*`, which match every document."""
    return isinstance(node, Word) and (node.text == "*:*" or not node.text.strip("*"))


def words_in(node: Node) -> list[Word | Phrase | Fuzzy]:
    """The words of an operand, which are several in a NEAR."""
    if isinstance(node, Near | Or | SideBySide):
        return [word for child in node.children for word in words_in(child)]
    return [node] if isinstance(node, Word | Phrase | Fuzzy) else []
