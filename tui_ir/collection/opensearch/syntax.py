"""Typed queries, written out in Lucene's syntax, and plain words kept out of it.

The two languages look alike, but Lucene's operators have no precedence, and its filters are just
more alternatives. So our parser reads the query, and each clause gets the sign that it needs.
"""

import re
from collections.abc import Iterator

from tui_ir.collection.opensearch.mapping import Mapping
from tui_ir.engine.index.schema import Field, Schema
from tui_ir.engine.query import syntax
from tui_ir.engine.query.connectives import read_connectives
from tui_ir.engine.query.expansion import has_wildcard
from tui_ir.engine.query.filters import as_range
from tui_ir.engine.query.lexer import QUOTES
from tui_ir.engine.query.near_misses import nearest_field
from tui_ir.engine.query.parser import parse
from tui_ir.engine.values.numbers import parse_boolean
from tui_ir.i18n import _

_OPERATOR = r"\b(?:AND|OR|NOT|TO)\b"
# The server takes `1999` for the year's first day, unless it is told to round.
_PERIODS = {r"\d{4}": "||/y", r"\d{4}-\d\d": "||/M"}


class Unwritable(Exception):
    """Lucene's syntax has no way to say it."""


def escaped(words: str) -> str:
    """Words that a query string takes as words. It has no way to escape `<` and `>`."""
    return re.sub(rf"[!-/:-@\[-`{{-~]|{_OPERATOR}", r"\\\g<0>", re.sub("[<>]", " ", words))


def field_clause(name: str, value: str) -> str:
    """Our phrases cannot hold a quote, but Lucene's can hold its code."""
    coded = re.sub(rf"[{QUOTES}\\]", lambda mark: f"\\u{ord(mark[0]):04x}", value)
    return f'{name}:"{coded}"'


def _quoted(text: str) -> str:
    return '"' + re.sub(r'"|\\(?!u[0-9a-f]{4})', r"\\\g<0>", text) + '"'


def _value(text: str, field: Field | None) -> str:
    if field and field.type == "date":
        text += next((unit for form, unit in _PERIODS.items() if re.fullmatch(form, text)), "")
    elif field and field.type == "boolean" and (truth := parse_boolean(text)) is not None:
        text = "true" if truth else "false"
    return text if text.isalnum() and not re.fullmatch(_OPERATOR, text) else _quoted(text)


def _group(clauses: list[str]) -> str:
    return f"({' '.join(filter(None, clauses))})"


def _any_of(clauses: list[str]) -> str:
    """With only spaces between them, a keyword field would take them for one value."""
    return " OR ".join(clauses)


def _nodes(node: syntax.Node, with_excluded: bool = True) -> Iterator[syntax.Node]:
    yield node
    match node:
        case syntax.SideBySide() | syntax.And() | syntax.Or() | syntax.Near():
            for child in node.children:
                yield from _nodes(child, with_excluded)
        case syntax.Not() if not with_excluded:
            return
        case syntax.Not() | syntax.Must() | syntax.Boost() | syntax.InField():
            yield from _nodes(node.child, with_excluded)


def _no_field(name: str, schema: Schema) -> str:
    note = _("“{name}” is not a field, so it was searched as a word", name=name)
    nearest = nearest_field(name, schema)
    return f"{note}; " + _("the nearest field is {field}", field=nearest) if nearest else note


class Typed:
    """A query, as it would be understood on a local index."""

    def __init__(self, text: str, mapping: Mapping, all_words: bool) -> None:
        self._text, self._mapping, self._all_words = text, mapping, all_words
        language = mapping.meta.get("language", "")
        self._tree, unfinished = parse(text, False, mapping.schema, language)
        self._nodes = list(_nodes(self._tree)) if self._tree else []
        names = [node.name for node in self._nodes if isinstance(node, syntax.InField)]
        self.unknown_fields = [name for name in names if not self._field(name)]
        slips = [note.text for note in unfinished]
        slips += [_no_field(name, mapping.schema) for name in self.unknown_fields]
        connectives = read_connectives(text, False, mapping.schema, language)[1]
        advice = [word.advice for word in connectives if word.may_mislead(all_words)]
        self.notes = list(dict.fromkeys(slips + advice))
        self.doubts = slips + [w.advice for w in connectives if w.beside_words or not w.acts]
        """What keeps it from being a filter, where nobody would see that it was misread."""

    @property
    def is_plain(self) -> bool:
        return all(
            isinstance(node, syntax.SideBySide)
            or (isinstance(node, syntax.Word) and not has_wildcard(node.text))
            or (isinstance(node, syntax.InField) and node.name in self.unknown_fields)
            for node in self._nodes
        )

    @property
    def words(self) -> str:
        """What it looks for, without its syntax or its exclusions."""
        if self.is_plain and not self.notes:
            return self._text
        words = []
        for node in _nodes(self._tree, with_excluded=False) if self._tree else ():
            if isinstance(node, syntax.Word | syntax.Phrase | syntax.Fuzzy):
                words.append(node.text)
            elif isinstance(node, syntax.InField) and node.name in self.unknown_fields:
                words.append(node.name)
        return " ".join(words)

    def in_lucene(self) -> str:
        if self._tree is None:
            return ""
        written = self._write(self._tree, None)
        is_group = isinstance(self._tree, syntax.SideBySide | syntax.And | syntax.Or)
        return written[1:-1] if is_group else written

    def _field(self, name: str) -> Field | None:
        """Under the server's name for it. `title.keyword` is one way to index `title`."""
        schema = self._mapping.schema
        if field := schema.find(name):
            texts = self._mapping.named(name).texts
            return Field(texts[0] if texts else field.name, field.type, values=field.values)
        parent, dot, way = name.rpartition(".")
        if field := schema.find(parent):
            whole = field.name + dot + way
            return Field(whole, "text" if whole in self._mapping.highlighted else "keyword")
        return Field("_id", "id") if name.lower() in ("id", "_id") else None

    def _write(self, node: syntax.Node, field: Field | None) -> str:
        """One clause, with no sign before it."""
        match as_range(node) if field else node:
            case syntax.SideBySide(children):
                return self._side_by_side(children, field)
            case syntax.And(children):
                return _group([self._signed(child, field) for child in children])
            case syntax.Or(children):
                return _group([_any_of([self._write(child, field) for child in children])])
            case syntax.Not():
                return _group([self._signed(node, field)])
            case syntax.Must(child):
                return self._write(child, field)
            case syntax.Boost(child, factor):
                written = self._write(child, field)
                return f"{_group([written]) if '^' in written else written}^{factor:f}"
            case syntax.InField(name, child):
                return self._in_field(name, child, field)
            case syntax.Range("", ""):
                return "*"
            case syntax.Range(low, high, includes_low, includes_high):
                low, high = (end.strip(QUOTES + "'") or "*" for end in (low, high))
                low, high = (end if end == "*" else _value(end, field) for end in (low, high))
                return str(syntax.Range(low, high, includes_low, includes_high))
            case syntax.Fuzzy(text, edits):
                return f"{escaped(re.sub('[<>]', '', text))}~{edits}"
            case syntax.Phrase(text, slop) if not field or field.type == "text":
                # Lucene counts the words between, where we count the steps.
                return _quoted(text) + f"~{slop - 1}" * (slop > 1)
            case syntax.Word("*:*"):
                return "*"
            case syntax.Word(text) if has_wildcard(text):
                return "".join(c if c in "*?" else escaped(c) for c in re.sub("[<>]", "?", text))
            case syntax.Word(text) | syntax.Phrase(text):
                return _value(text, field)
        raise Unwritable

    def _signed(self, node: syntax.Node, field: Field | None) -> str:
        if isinstance(node, syntax.Not):
            return "-" + self._write(node.child, field)
        return "+" + self._write(node, field)

    def _in_field(self, name: str, child: syntax.Node, around: Field | None) -> str:
        if (field := self._field(name)) is None:
            return self._side_by_side((syntax.Word(name), child), around)
        if (mapped := self._mapping.find(name)) and mapped.nested:
            raise Unwritable
        written = self._write(child, field)
        if isinstance(child, syntax.InField | syntax.Boost):
            written = _group([written])
        own_name = re.sub(r"[^\w.]", r"\\\g<0>", field.name)
        return f"{own_name}:{written}" + "^0" * (field.type != "text")

    def _side_by_side(self, children: tuple[syntax.Node, ...], field: Field | None) -> str:
        wanted, required, constraints = [], [], []
        for child in children:
            if isinstance(child, syntax.Not) or not (field or self._ranks(child)):
                constraints.append(self._signed(child, field))
            elif isinstance(child, syntax.Must) or self._all_words:
                required.append(self._signed(child, field))
            else:
                wanted.append(self._write(child, field))
        choice = _any_of(wanted)
        if wanted and not required and any(clause[0] == "+" for clause in constraints):
            # Beside a clause that must match, Lucene would ask for none of them.
            choice = "+" + (_group([choice]) if wanted[1:] else choice)
        return _group([*required, choice, *constraints])

    def _ranks(self, node: syntax.Node) -> bool:
        """Whether it holds words to look for, and not only filters and exclusions."""
        match node:
            case syntax.Not():
                return False
            case syntax.InField(name):
                return (field := self._field(name)) is None or field.holds_prose
            case syntax.Must(child) | syntax.Boost(child):
                return self._ranks(child)
            case syntax.SideBySide(children) | syntax.And(children) | syntax.Or(children):
                return any(map(self._ranks, children))
        return True
