"""A query to open with, so that there is something to see at once."""

from tui_ir.collection.base import Collection
from tui_ir.collection.local import LocalCollection
from tui_ir.engine import System
from tui_ir.engine.analysis import TOKEN, fold, normalize
from tui_ir.engine.index import text_of
from tui_ir.engine.query import word_term


def sample_query(collection: Collection, system: System) -> str:
    """Some words of the first documents."""
    index = collection.index
    if isinstance(collection, LocalCollection) and (counts := collection.index.count_table):
        return " ".join(term if term.isalnum() else f'"{term}"' for term in list(counts.tf)[:2])
    scope = collection.searcher(system).scope if isinstance(collection, LocalCollection) else None
    names = [field.name for field in (scope.fields if scope else index.schema.text_fields)]

    def telling_term(token: str) -> str | None:
        if scope is None:
            # With no stop list or df to go by, length has to do.
            return fold(token) if len(token) > 4 else None
        term = word_term(normalize(token), scope)
        return term.label if term and term.df > min(index.size - 1, 1) else None

    words: dict[str, str] = {}
    for doc in collection.browse(range(min(index.size, 5))):
        fields = index.fields_of(doc)
        for name in names:
            for token in TOKEN.findall(text_of(fields.get(name))[:500]):
                if token.isalpha() and len(token) > 2 and (term := telling_term(token)):
                    words.setdefault(term, token.lower())
                if len(words) == 3:
                    return " ".join(words.values())
    return " ".join(words.values())
