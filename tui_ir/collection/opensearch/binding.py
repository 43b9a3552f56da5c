"""Binds a typed query to a server's index, by the engine's own rules."""

from tui_ir.collection.opensearch.documents import RemoteDocuments
from tui_ir.collection.opensearch.dsl import ID, RemoteClause, Translator
from tui_ir.engine.index import Field
from tui_ir.engine.query import BooleanQuery, Dialect, Operand, Reading, bind, parse


class RemoteTarget:
    """The binder's target for a server. Its clauses stay operands, for `Translator` to write."""

    def __init__(self, documents: RemoteDocuments, translator: Translator) -> None:
        self._documents, self._translator = documents, translator
        mapping = documents.mapping
        self.dialect = Dialect(
            mapping.query_schema, self._field, mapping.language, translator.all_words
        )
        self._is_stop_word: dict[Operand, bool] = {}

    def _field(self, name: str) -> Field | None:
        return self.dialect.schema.find(name) or (ID if name.lower() in ("id", "_id") else None)

    def operand(self, operand: Operand) -> RemoteClause | None:
        return None if self._is_stop_word.get(operand) else operand

    def group(self, group: BooleanQuery[RemoteClause]) -> RemoteClause:
        return group

    def bind(self, text: str) -> tuple[BooleanQuery[RemoteClause], Reading[RemoteClause]]:
        """The query without its stop words, which would make an AND match nothing."""
        parsed = parse(text, self.dialect)
        query, reading = bind(parsed, self)
        needs_clauses = reading.has_syntax or self.dialect.all_words
        while needs_clauses and self._finds_stop_words(reading):
            query, reading = bind(parsed, self)
        return query, reading

    def _finds_stop_words(self, reading: Reading[RemoteClause]) -> bool:
        """Asks the server about the operands that are new. Whether any is a stop word."""
        probes = {
            operand: probe
            for operand in reading.operands
            if operand not in self._is_stop_word
            if (probe := self._translator.stop_word_probe(operand))
        }
        if not probes:
            return False
        # A search takes no further rights, as the endpoint that analyses text would.
        any_document = {"ids": {"values": [self._documents.id_of(0)]}}
        answers = self._documents.server.any_pass(any_document, [*probes.values()])
        self._is_stop_word |= dict(zip(probes, answers, strict=True))
        return any(answers)


def described(clause: RemoteClause, is_inner: bool = False) -> str:
    """A bound query, as it could have been typed."""
    if isinstance(clause, Operand):
        name = f"{clause.field.name}:{'=' * clause.exact}" if clause.field else ""
        return f"{name}{clause.node.enclosed()}" + f"^{clause.boost:g}" * (clause.boost != 1)
    if not isinstance(clause, BooleanQuery):
        return ""
    must, should, filters, must_not = (
        [described(child, is_inner=True) for child in children]
        for children in (clause.must, clause.should, clause.filter, clause.must_not)
    )
    required = [*must, *filters, *(f"NOT {child}" for child in must_not)]
    if must and should:
        text = " ".join([*(f"+{x}" for x in must), *should, *filters, *(f"-{x}" for x in must_not)])
    elif choice := " OR ".join(should):
        text = " AND ".join([f"({choice})" if should[1:] and required else choice, *required])
    else:
        text = " AND ".join(required)
    return f"({text})" if is_inner else text
