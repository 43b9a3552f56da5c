"""A collection's fields and analysis as an index's mapping, and its documents to fit that."""

from collections.abc import Iterator

from tui_ir.collection.local import LocalCollection
from tui_ir.collection.opensearch.connection import Json
from tui_ir.collection.opensearch.mapping import META, ORDER
from tui_ir.engine.analysis import SNOWBALL_NAMES, Analyzer
from tui_ir.engine.index import MEASURED_TYPES, Field, text_of
from tui_ir.errors import SettingError
from tui_ir.i18n import _

_NOT_IN_LUCENE = ("cs", "eo", "fa", "pl", "st")
_LETTER = r"[\p{L}\p{N}\p{M}&&[^\p{IsHan}]]"


def _replacing(pattern: str, replacement: str) -> Json:
    return {"type": "pattern_replace", "pattern": pattern, "replacement": replacement}


_FILTERS = {
    "accents": _replacing(r"[\u0300-\u036f]", ""),
    # In Spanish ñ is a letter, so it hides from the folding of accents.
    "hide_enye": _replacing(r"ñ|n\u0303", "\ue000"),
    "show_enye": _replacing("\ue000", "ñ"),
    "plural": _replacing("^(?=.{5})(.*?)e?s$", "$1"),
}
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
        self._analyzers: dict[str, Json] = {}
        self._filters = dict(_FILTERS)
        self.notes = [
            _("“{name}” is not stored, so it cannot be pushed", name=field.name)
            for field in collection.index.schema
            if not field.stored
        ]

    def index(self, shards: int | None) -> Json:
        """The request that creates the index."""
        properties = {field.name: self._property(field) for field in self._fields}
        analysis = {
            "tokenizer": {
                "words": {"type": "pattern", "pattern": rf"\p{{IsHan}}|{_LETTER}+", "group": 0}
            },
            "filter": self._filters,
            "analyzer": self._analyzers,
            "normalizer": {"folded": {"filter": ["lowercase", "asciifolding"]}},
        }
        meta = {
            "language": self._collection.language,
            "roles": self._collection.index.roles,
            "fields": [
                {"name": f.name, "type": f.type, "boost": f.boost * f.default} for f in self._fields
            ],
        }
        return {
            "settings": {"analysis": analysis} | ({"number_of_shards": shards} if shards else {}),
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
        analyzer = self._collection.searcher().scopes.of_text(field).fields[0].analyzer
        stated: Json = {"type": "text", "analyzer": self._analyzer(analyzer)}
        if not field.positions:
            stated["index_options"] = "freqs"
        return stated | {"fields": _WHOLE_VALUES} if field.values else stated

    def _analyzer(self, analyzer: Analyzer) -> str:
        """Defines a server's analyzer with the same stages as ours, and returns its name."""
        name = f"{analyzer.language}_{analyzer.key}"
        stages = ["accents", "asciifolding"]
        stages = [
            "lowercase",
            *(["hide_enye", *stages, "show_enye"] if analyzer.language == "es" else stages),
        ]
        if analyzer.stop_words:
            stages.append(f"stop_{name}")
            self._filters[stages[-1]] = {"type": "stop", "stopwords": sorted(analyzer.stop_words)}
        if analyzer.stemmer == "plural":
            stages.append("plural")
        elif analyzer.stemmer == "snowball":
            if analyzer.language in _NOT_IN_LUCENE:
                cause = _("OpenSearch has no Snowball stemmer for {code}; use --stemmer none")
                raise SettingError(cause.format(code=analyzer.language))
            stages.append(f"stem_{name}")
            language = SNOWBALL_NAMES[analyzer.language].title()
            self._filters[stages[-1]] = {"type": "snowball", "language": language}
        self._analyzers[name] = {"tokenizer": "words", "filter": stages}
        return name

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


def _written(field: Field, value: object) -> object:
    if field.type == "keyword" or (field.values and (field.split or isinstance(value, list))):
        return field.values_of(value)
    return text_of(value) if field.type in ("text", "id") else value
