"""The inverted index: facts about words and documents, never scores."""

from tui_ir.engine.index import storage
from tui_ir.engine.index.builder import Declarations, Document, build_segment
from tui_ir.engine.index.cache import Cache, load_and_touch
from tui_ir.engine.index.columns import parser_of, spelled
from tui_ir.engine.index.count_table import CountTable
from tui_ir.engine.index.document_store import Fields, PageLinks, encode, fingerprint
from tui_ir.engine.index.index import Index
from tui_ir.engine.index.inference import LINK_NAMES
from tui_ir.engine.index.inverted_index import InvertedIndex
from tui_ir.engine.index.merging import due_for_merging, merge
from tui_ir.engine.index.origin import HEADINGS, Origin, Region
from tui_ir.engine.index.schema import (
    DAY_NUMBERS,
    MEASURED_TYPES,
    Declaration,
    Field,
    Schema,
    declare,
    field_key,
    text_of,
)
from tui_ir.engine.index.scope import Scope
from tui_ir.engine.index.segment import Segment

__all__ = [
    "DAY_NUMBERS",
    "HEADINGS",
    "LINK_NAMES",
    "MEASURED_TYPES",
    "Cache",
    "CountTable",
    "Declaration",
    "Declarations",
    "Document",
    "Field",
    "Fields",
    "Index",
    "InvertedIndex",
    "Origin",
    "PageLinks",
    "Region",
    "Schema",
    "Scope",
    "Segment",
    "build_segment",
    "declare",
    "due_for_merging",
    "encode",
    "field_key",
    "fingerprint",
    "load_and_touch",
    "merge",
    "parser_of",
    "spelled",
    "storage",
    "text_of",
]
