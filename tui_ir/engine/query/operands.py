"""Binds a query that has operators to one of our indexes, by the field of each operand."""

from collections.abc import Container

import numpy as np

from tui_ir.engine.analysis.words import UNSPACED, search_units
from tui_ir.engine.fields import Scopes
from tui_ir.engine.index.schema import MEASURED_TYPES, Field, exact_key, field_key
from tui_ir.engine.query import syntax
from tui_ir.engine.query.binder import bind
from tui_ir.engine.query.boolean import BooleanQuery, Operand, Reading
from tui_ir.engine.query.clauses import Clause, Filter
from tui_ir.engine.query.expansion import Between, Like, Pattern, Slot, Within, has_wildcard
from tui_ir.engine.query.filters import check_order_of_words, id_clause, measured_clause
from tui_ir.engine.query.lookup import has_value, in_text, shaped_clause
from tui_ir.engine.query.matches import Shape
from tui_ir.engine.query.parser import Dialect, Parse
from tui_ir.engine.query.query import Query, clause_of
from tui_ir.engine.query.shapes import MAX_EDITS
from tui_ir.engine.query.syntax import Node, Span
from tui_ir.errors import QueryError
from tui_ir.i18n import _

_DOCUMENT_ID = Field("id", "id")
# A shorter unspaced run is one word, and its parts would find other words.
_SHORTEST_SENTENCE = 5


class LocalTarget:
    """The binder's target for a local index. Its clauses are sets of documents."""

    def __init__(self, scopes: Scopes, all_words: bool, lower_case_operators: bool) -> None:
        self._scopes, self.scope, self._index = scopes, scopes.default, scopes.default.index
        language = self.scope.analyzers[0].language
        self.dialect = Dialect(
            self._index.schema, self._field, language, all_words, lower_case_operators
        )

    def query(self, parsed: Parse, quoted: Container[Span] = ()) -> Query:
        """A `quoted` stop word is searched."""
        roles, reading = bind(parsed, self, quoted=quoted)
        if not parsed.text.isascii() and (pairs := self._pairs_of_sentences(reading)):
            roles, reading = bind(parsed, self, pairs, quoted)
        return Query.of_reading(roles, reading, self._index.size)

    def _pairs_of_sentences(self, reading: Reading[Clause]) -> dict[Span, Node]:
        """For each unspaced sentence that no document has, those of its pairs that some have."""
        unfound = {m.span for m in reading.mentions if not (m.excluded or len(m.clause.docs))}
        pairs: dict[Span, Node] = {}
        for operand in () if self.dialect.all_words else reading.operands:
            node, at = operand.node, operand.node.span[0]
            if not isinstance(node, syntax.Word) or node.span not in unfound or operand.exact:
                continue
            if has_wildcard(node.text) or len(UNSPACED.findall(node.text)) < _SHORTEST_SENTENCE:
                continue
            units = (
                syntax.Word(node.text[start:stop], span=(at + start, at + stop))
                for start, stop in search_units(node.text)
            )
            if found := tuple(unit for unit in units if self._finds(operand._replace(node=unit))):
                pairs[node.span] = syntax.SideBySide(found, span=node.span)
        return pairs

    def _finds(self, operand: Operand) -> bool:
        clause = self.operand(operand)
        return clause is not None and len(clause.docs) > 0

    def _field(self, name: str) -> Field | None:
        is_id = field_key(name) in self._index.id_names
        return self._index.schema.find(name) or (_DOCUMENT_ID if is_id else None)

    def group(self, group: BooleanQuery[Clause]) -> Clause:
        clause = clause_of(group, self._index.size)
        assert clause
        return clause

    def operand(self, operand: Operand) -> Clause | None:
        node, field = operand.node, operand.field
        if syntax.is_everything(node):
            return Filter("*", np.arange(self._index.size, dtype=np.uint32))
        if field is None:
            return in_text(node, self.scope)
        if field is _DOCUMENT_ID:
            return id_clause(node, self._index)
        if field.type in MEASURED_TYPES:
            return measured_clause(field, node, self._index, self.dialect.language)
        if field.type == "text" and isinstance(node, syntax.Range):
            check_order_of_words(field, node)
        if field.type != "text" or operand.exact:
            return self._whole_value(node, field)
        # As words, `C#` is `C++`, and `Fiction` is in `Non-Fiction`, so a whole label goes first.
        return self._label(node, field) or in_text(node, self._scopes.of_text(field))

    def parts_of_labels(self, query: Query) -> list[str]:
        """The query's clauses that name no label of their field, and so match by words."""
        return (
            [
                f"{field.query_name}:{node}"
                for node, field, exact, _boost, _excluded in query.reading.operands
                if field and field.values and not exact and not self._label(node, field)
                if isinstance(node, syntax.Word | syntax.Phrase) and not has_wildcard(node.text)
            ]
            if query.reading
            else []
        )

    def _label(self, node: Node, field: Field) -> Clause | None:
        """The documents that have just this value in a text field, if there are any."""
        match node:
            case syntax.Word(text) | syntax.Phrase(text, 1) if field.values:
                clause = self._whole_value(syntax.Phrase(text, span=node.span), field)
                return clause if len(clause.docs) else None
        return None

    def _whole_value(self, node: Node, field: Field) -> Clause:
        scope = self._scopes.of_values(field)
        slot: Slot
        match node:
            case syntax.Range("", ""):
                return has_value(scope)
            case syntax.Word(text) if has_wildcard(text):
                slot = Pattern(exact_key(text))
            case syntax.Word(text) | syntax.Phrase(text, 1):
                slot = Like(exact_key(text))
            case syntax.Fuzzy(text, edits) if edits <= MAX_EDITS:
                slot = Within(exact_key(text), edits)
            case syntax.Range(low, high, includes_low, includes_high):
                low, high = (exact_key(end.strip('"')) for end in (low, high))
                slot = Between(low, high, includes_low, includes_high)
            case _:
                cause = _("{name} holds whole values, which {form} cannot match")
                raise QueryError(cause.format(name=field.name, form=node), node.span)
        label = f'"{slot}"' if isinstance(slot, Like) and " " in slot.word else str(slot)
        return shaped_clause(label, Shape(((slot,),)), scope, node.span)
