"""What a query says in words, for a model that reads language rather than terms."""

from collections.abc import Iterator
from typing import NamedTuple

from tui_ir.engine.index.index import Index
from tui_ir.engine.index.schema import field_key
from tui_ir.engine.query import syntax
from tui_ir.engine.query.parser import parse
from tui_ir.engine.query.query import TypedQuery


class Wording(NamedTuple):
    text: str
    """The words as written, stop words too, without operators, exclusions or filters."""
    terms: list[str | None]
    """For each character, the label of the term that it belongs to."""


def wording_of(query: TypedQuery) -> Wording:
    owners: list[str | None] = [None] * len(query.text)
    for term, _boost, (start, stop), _excluded in query.binder.mentions:
        owners[start:stop] = [term.label] * (stop - start)
    if query.literal:
        return Wording(query.text, owners)
    index = query.context.scope.index
    context = query.context
    tree, _notes = parse(query.text, context.lower_case_operators, index.schema, context.language)
    said = [(text, at) for text, at in (_said(tree, index, False) if tree else ()) if text.strip()]
    return Wording(
        " ".join(text for text, _at in said),
        [owners[at] for text, at in said for _character in f"{text} "],
    )


def _said(node: syntax.Node, index: Index, excluded: bool) -> Iterator[tuple[str, int]]:
    """Each piece of text, with where it starts."""
    match node:
        case syntax.Word(text) | syntax.Phrase(text) | syntax.Fuzzy(text):
            if not excluded and text != "*:*":
                yield text.replace("*", ""), node.span[0]
        case syntax.Not(child):
            yield from _said(child, index, not excluded)
        case syntax.Must(child) | syntax.Boost(child):
            yield from _said(child, index, excluded)
        case syntax.InField(name, child):
            field = index.schema.find(name)
            is_no_field = field is None and field_key(name) not in index.id_names
            if is_no_field and not excluded:
                yield f"{name}:", node.span[0]
            if is_no_field or (field and field.holds_prose):
                yield from _said(child, index, excluded)
        case syntax.SideBySide() | syntax.And() | syntax.Or() | syntax.Near():
            for child in node.children:
                yield from _said(child, index, excluded)
