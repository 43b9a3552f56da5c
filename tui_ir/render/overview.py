"""An overview of a collection: how its source was read, and the size of its index."""

from tui_ir.collection.base import Collection
from tui_ir.collection.local import LocalCollection
from tui_ir.collection.systems import Spec
from tui_ir.engine import Searcher
from tui_ir.engine.index import Field, Index
from tui_ir.i18n import _
from tui_ir.render.blocks import Block, Picture
from tui_ir.render.numbers import decimal, whole
from tui_ir.render.palette import FAINT
from tui_ir.render.table import Column, Entry, Table
from tui_ir.render.text import paragraphs, span


def _describe(field: Field) -> str:
    facts = [
        field.type,
        _("with values") * field.values,
        field.order,
        _("unread") * bool(field.doubt),
    ]
    facts += [_("decimal comma") * (field.decimal == ","), _("not stored") * (not field.stored)]
    return f"{field.query_name} ({', '.join(filter(None, facts))})"


def notes_on(collection: Collection) -> list[str]:
    """All that there is to say of how the source was read."""
    schema = collection.index.schema
    notes = collection.source.notes
    if isinstance(collection, LocalCollection):
        notes = collection.source.all_notes
    return [
        *notes,
        *(field.why_unread() for field in schema if field.doubt),
        *(field.why_unordered() for field in schema if field.stray),
    ]


def _analysis_facts(searcher: Searcher) -> dict[str, str]:
    scope, analyzer = searcher.scope, searcher.analyzer
    return {
        _("terms"): whole(len(scope.inverted_index.terms)),
        _("postings"): whole(len(scope.inverted_index.docs)),
        _("mean length"): decimal(scope.mean_length, 1),
        _("language"): analyzer.language,
        _("stemmer"): analyzer.stemmer,
        _("stop words"): whole(len(analyzer.stop_words)),
    }


def overview_blocks(collection: Collection, model: Spec, width: int | None) -> list[Block]:
    layout, origin, analysis = collection.source.layout, collection.source.location, {}
    if isinstance(collection, LocalCollection):
        origin, analysis = collection.name, _analysis_facts(collection.searcher(model))
    facts: dict[str, str | list[str]] = {
        _("source"): origin,
        _("about"): layout.manifest.description,
        _("documents"): whole(len(collection)),
        **analysis,
        _("language"): collection.language,
        _("fields"): list(map(_describe, collection.index.schema)),
        _("shown as"): ", ".join(
            f"{role} = {name}" for role, name in collection.index.roles.items() if name
        ),
        _("topics"): layout.topics.name if layout.topics else "",
        _("qrels"): layout.qrels.name if layout.qrels else "",
        _("notes"): notes_on(collection),
    }
    margin, lines, rows = max(map(len, facts)) + 2, [], []
    for name, value in facts.items():
        texts = list(filter(None, [value] if isinstance(value, str) else value))
        rows += [(name, text) for text in texts]
        for n, line in enumerate(paragraphs(texts, max((width or 10_000) - margin, 10))):
            lines.append(span(("" if n else name).ljust(margin), FAINT) + line)
    return [Picture(lines, [Table([Column("", text=True)] * 2, rows)])]


def segments_table(index: Index) -> Table:
    columns = [
        Column(_("segment"), text=True),
        Column(_("documents")),
        Column(_("deleted")),
        Column(_("words"), optional=1),
    ]
    rows: list[list[Entry]] = [
        [part.segment.name[:8], len(part.segment), len(part.deleted), len(part.segment.words)]
        for part in index.readers
    ]
    return Table(columns, rows)
