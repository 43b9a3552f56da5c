"""A collection's fields as an index's mapping, and its documents to fit that."""

from collections.abc import Iterator

from tui_ir.collection.local import LocalCollection
from tui_ir.collection.opensearch.analysis import AnalysisSettings
from tui_ir.collection.opensearch.connection import Json
from tui_ir.collection.opensearch.mapping import META, ORDER
from tui_ir.engine.index import MEASURED_TYPES, Field, Scope, text_of
from tui_ir.i18n import _

_WHOLE_VALUES = {"keyword": {"type": "keyword", "ignore_above": 8191}}
_TYPES: dict[str, Json] = {
    "keyword": {"type": "keyword", "normalizer": "folded", "fields": _WHOLE_VALUES},
    "id": {"type": "keyword", "normalizer": "folded", "fields": _WHOLE_VALUES},
    "number": {"type": "double"},
    "date": {"type": "date"},
    "boolean": {"type": "boolean"},
    "stored": {"type": "object", "enabled": False},
}


class Design:
    """The settings, mapping and documents of the index that `push` makes of a collection."""

    def __init__(self, collection: LocalCollection) -> None:
        self._collection = collection
        self._fields = [field for field in collection.index.schema if field.stored]
        self._analysis = AnalysisSettings()
        self.notes = [
            _("“{name}” is not stored, so it cannot be pushed", name=field.name)
            for field in collection.index.schema
            if not field.stored
        ]

    def index(self, shards: int | None) -> Json:
        """The request that creates the index."""
        properties = {field.name: self._property(field) for field in self._fields}
        meta = {
            "language": self._collection.language,
            "cuts_characters": True,
            "roles": self._collection.index.roles,
            "fields": [
                {"name": f.name, "type": f.type, "boost": f.boost * f.default} for f in self._fields
            ],
        }
        return {
            "settings": {"analysis": self._analysis.json()}
            | ({"number_of_shards": shards} if shards else {}),
            "mappings": {
                "dynamic": False,
                "_meta": {META: meta},
                "_source": {"excludes": [ORDER]},
                "properties": properties | {ORDER: {"type": "long"}},
            },
        }

    def _property(self, field: Field) -> Json:
        if field.type != "text":
            return _TYPES["stored" if field.doubt else field.type]
        scope = self._collection.searcher().scopes.of_text(field)
        analysis = self._analysis.add(scope.fields[0].analyzer, _accented_words(scope))
        stated: Json = {"type": "text", **analysis}
        if not field.positions:
            stated["index_options"] = "freqs"
        return stated | {"fields": _WHOLE_VALUES} if field.values else stated

    def documents(self) -> Iterator[tuple[str, Json]]:
        """Each id with its content, where numbers and dates are as we read them."""
        index = self._collection.index
        for doc in range(index.size):
            stored, typed, content = index.fields_of(doc), index.typed_fields(doc), Json()
            for field in self._fields:
                if field.type in MEASURED_TYPES and not field.doubt:
                    if typed[field.name] is not None:
                        content[field.name] = typed[field.name]
                elif field.name in stored:
                    content[field.name] = _written(field, stored[field.name])
            yield index.id_of(doc), content | {ORDER: doc}


def _accented_words(scope: Scope) -> Iterator[tuple[str, str]]:
    """Each word that has accents, without them, and with its term if the scope has that."""
    held = scope.inverted_index.terms
    for lexicon in (reader.lexicon for reader in scope.field_readers):
        for plain in lexicon.by_spelling.keys.tolist():
            terms = lexicon.terms_under(lexicon.by_spelling, plain)
            yield from ((plain, term) for term in terms if held.find(term) is not None)


def _written(field: Field, value: object) -> object:
    if field.type == "keyword" or (field.values and (field.split or isinstance(value, list))):
        return field.values_of(value)
    return text_of(value) if field.type in ("text", "id") else value
