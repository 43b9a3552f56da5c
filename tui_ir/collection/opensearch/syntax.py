"""A typed query, as clauses that must, may or must not match."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from tui_ir.collection.opensearch.mapping import Mapping
from tui_ir.engine.index import Field
from tui_ir.engine.query import Dialect, has_wildcard, nearest_field, parse, syntax
from tui_ir.i18n import _


@dataclass(frozen=True)
class Leaf:
    """A word, phrase, pattern or range, in a field or in the usual ones."""

    node: syntax.Node
    field: Field | None = None
    exact: bool = False
    boost: float = 1


@dataclass(frozen=True)
class Bool:
    """Clauses that must, may or must not match."""

    must: tuple["Bool | Leaf", ...] = ()
    should: tuple["Bool | Leaf", ...] = ()
    filter: tuple["Bool | Leaf", ...] = ()
    must_not: tuple["Bool | Leaf", ...] = ()


def leaves(clause: Bool | Leaf, with_excluded: bool = True) -> Iterator[Leaf]:
    if isinstance(clause, Leaf):
        yield clause
        return
    for child in clause.must + clause.should + clause.filter + clause.must_not * with_excluded:
        yield from leaves(child, with_excluded)


def _words(node: syntax.Node) -> str:
    if isinstance(node, syntax.Word | syntax.Phrase | syntax.Fuzzy):
        return node.text
    return " ".join(map(_words, getattr(node, "children", ())))


class Typed:
    """A query, as it would be understood on a local index."""

    def __init__(self, text: str, mapping: Mapping, all_words: bool) -> None:
        self._text, self._schema, self._all_words = text, mapping.query_schema, all_words
        dialect = Dialect(self._schema, self._schema.find, mapping.language)
        tree, unfinished, _syntax, connectives = parse(text, dialect)
        self.understood = str(tree or "")
        self.unknown_fields: list[str] = []
        self.clause = self._bind(tree, Leaf(tree)) if tree else Bool()
        slips = [note.text for note in unfinished] + list(map(self._no_field, self.unknown_fields))
        advice = [word.advice for word in connectives if word.acts or word.word == "not"]
        self.notes = list(dict.fromkeys(slips + advice))
        self.doubts = slips + [w.advice for w in connectives if not w.acts]
        self.is_plain = self._is_plain(tree) if tree else True

    def _no_field(self, name: str) -> str:
        note = _("“{name}” is not a field, so it was searched as a word", name=name)
        nearest = nearest_field(name, self._schema)
        return f"{note}; " + _("the nearest field is {field}", field=nearest) if nearest else note

    def _is_plain(self, node: syntax.Node) -> bool:
        if isinstance(node, syntax.SideBySide):
            return all(map(self._is_plain, node.children))
        if isinstance(node, syntax.InField):
            return node.name in self.unknown_fields and self._is_plain(node.child)
        return isinstance(node, syntax.Word) and not has_wildcard(node.text)

    @property
    def words(self) -> str:
        if self.is_plain and not self.notes:
            return self._text
        return " ".join(_words(leaf.node) for leaf in leaves(self.clause, with_excluded=False))

    def _bind(self, node: syntax.Node, around: Leaf) -> Bool | Leaf:
        match node:
            case syntax.SideBySide(children):
                return self._side_by_side(children, around)
            case syntax.And(children):
                return Bool(must=tuple(self._bind(child, around) for child in children))
            case syntax.Or(children):
                return Bool(should=tuple(self._bind(child, around) for child in children))
            case syntax.Not(child):
                return Bool(must_not=(self._bind(child, around),))
            case syntax.Must(child):
                return self._bind(child, around)
            case syntax.Boost(child, factor):
                return self._bind(child, replace(around, boost=around.boost * factor))
            case syntax.InField(name, child, exact):
                field = self._schema.find(name)
                if field is None and name.lower() in ("id", "_id"):
                    field = Field("_id", "id")
                if field is None:
                    self.unknown_fields.append(name)
                    return self._side_by_side((syntax.Word(name), child), around)
                return self._bind(child, replace(around, field=field, exact=exact))
        return replace(around, node=node)

    def _side_by_side(self, children: tuple[syntax.Node, ...], around: Leaf) -> Bool:
        must, should, filters = [], [], []
        for child in children:
            clause = self._bind(child, around)
            ranks = any(not x.field or x.field.holds_prose for x in leaves(clause, False))
            if isinstance(child, syntax.Not) or not (around.field or ranks):
                filters.append(clause)
            elif isinstance(child, syntax.Must) or self._all_words:
                must.append(clause)
            else:
                should.append(clause)
        return Bool(tuple(must), tuple(should), tuple(filters))
