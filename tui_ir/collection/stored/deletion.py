"""Which documents a query deletes. A search may be generous, but a deletion must be exact."""

import re
from collections.abc import Iterator

import numpy as np

from tui_ir.engine import Searcher
from tui_ir.engine.arrays import Array
from tui_ir.engine.index import Index, field_key
from tui_ir.engine.query import as_range, has_wildcard, parse, syntax
from tui_ir.errors import SettingError
from tui_ir.i18n import _
from tui_ir.reading.formats.record import as_id

_CODE = re.compile(r"[^\s\d]*\d\S*")


def docs_to_delete(query: str, searcher: Searcher) -> Array:
    """All that the query finds, or a refusal if that may be more than was meant."""
    refused = _("nothing was deleted")
    docs = searcher.selected(query, refused, is_final=True).docs
    if not len(docs):
        return docs
    # Once the last `Fiction` has gone, the same query would go on to `Non-Fiction`.
    if parts := searcher.target.parts_of_labels(searcher.bind(query)):
        cause = _("{clause} is only part of a label; name whole ones", clause=parts[0])
        raise SettingError(f"{refused}: {cause}")
    tree = parse(query, searcher.target.dialect).tree
    for name, value in _values_named(tree, None):
        if mismatch := _other_spelling(name, value, docs, searcher):
            raise SettingError(f"{refused}: {mismatch}")
    return docs


def _values_named(
    node: syntax.Node | None, name: str | None
) -> Iterator[tuple[str, syntax.Word | syntax.Phrase]]:
    """Each field's name with a single value that the query asks of it."""
    match node:
        case syntax.InField(inner, child):
            yield from _values_named(child, inner)
        case syntax.And(children) | syntax.Or(children) | syntax.SideBySide(children):
            for child in children:
                yield from _values_named(child, name)
        case syntax.Not(child) | syntax.Must(child) | syntax.Boost(child):
            yield from _values_named(child, name)
        case syntax.Phrase() if name:
            yield name, node
        case syntax.Word(text) if name and as_range(node) is node and not has_wildcard(text):
            yield name, node


def _other_spelling(
    name: str, value: syntax.Word | syntax.Phrase, docs: Array, searcher: Searcher
) -> str | None:
    """Says so if a number or a code matches one that is written otherwise, as `007` does `7`."""
    index = searcher.index
    field = index.schema.find(name)
    kind = field.type if field else "id"
    is_words = bool(field and kind == "text" and not field.values)
    if kind not in ("number", "id") and not (is_words and _CODE.fullmatch(value.text)):
        return None
    clause = str(syntax.InField(field_key(name), value))
    for doc in np.intersect1d(searcher.selected(clause, name).docs, docs).tolist():
        written = _written(index, doc, field.name if field else None)
        # In prose a code is a word like any other, but `3.10` must not take `3.10.1`.
        if written in (value.text, "") or (is_words and not _CODE.fullmatch(written)):
            continue
        cause = _("{clause} also matches “{written}”", clause=clause, written=written[:40])
        if kind != "number":
            return cause
        as_a_range = f"{field_key(name)}:[{value.text} TO {value.text}]"
        return f"{cause}; " + _("{range} takes every spelling of it", range=as_a_range)
    return None


def _written(index: Index, doc: int, name: str | None) -> str:
    """A field's value or, with no name, the document's id. An unstored value is empty."""
    return as_id(index.fields_of(doc).get(name)) if name else index.id_of(doc)
