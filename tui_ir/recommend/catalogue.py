"""The documents that describe the items: their titles, and their vectors for `content`."""

from functools import cache, cached_property

from tui_ir.collection.local import LocalCollection
from tui_ir.engine import Searcher
from tui_ir.engine.index import text_of
from tui_ir.engine.query import Term, listed_term
from tui_ir.engine.scoring import Vector
from tui_ir.reading.formats.ratings import ITEM_KEYS
from tui_ir.reading.formats.record import as_id, conventional

# Unit vectors for the documents, and nothing but its boost for a term of the query.
_WEIGHTS = "tfidf:smart=ntc.bnn"


class Catalogue:
    """Finds the document that describes each rated item."""

    def __init__(self, collection: LocalCollection, items: list[str]) -> None:
        """Items are matched by id, by a field such as `movieId`, or by title: whichever fits."""
        self.collection = collection
        self.vector, self.title = cache(self._vector), cache(self._title)
        index = collection.index
        self._docs = {id: doc for doc, id in enumerate(index.ids)}
        for name in conventional(collection.fields, ITEM_KEYS), index.roles["title"]:
            if name and (matched := self.count(items)) < len(items):
                keys = {as_id(index.fields_of(n).get(name)): n for n in range(index.size)}
                if sum(item in keys for item in items) > matched:
                    self._docs = keys

    def count(self, items: list[str]) -> int:
        """How many of these items it describes."""
        return sum(item in self._docs for item in items)

    def document(self, item: str) -> int | None:
        return self._docs.get(item)

    def _title(self, item: str) -> str:
        index, document = self.collection.index, self.document(item)
        name = index.roles["title"] or index.roles["text"]
        if document is None or name is None:
            return item
        return text_of(index.fields_of(document).get(name) or item)[:200]

    @cached_property
    def searcher(self) -> Searcher:
        return self.collection.searcher(_WEIGHTS)

    def term(self, label: str) -> Term:
        scope = self.searcher.scope
        return listed_term(scope.inverted_index.terms.place(label), scope)

    def _vector(self, doc: int) -> Vector:
        formula = self.searcher.system.formula
        assert formula and formula.document
        return Vector.of(formula.document, self.searcher.scope, doc)
