"""What the mappings of a server's indexes say of their fields, in our terms."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

from tui_ir.collection.opensearch.connection import Json
from tui_ir.engine.index import Field, Fields, Schema
from tui_ir.errors import SettingError
from tui_ir.i18n import _
from tui_ir.reading.formats.record import TEXT_NAMES, TITLE_NAMES, conventional

Value = TypeVar("Value")

META = "tui-ir"
"""The key of `_meta` under which `push` leaves what a mapping cannot say."""
ORDER = "tui_ir_place"
"""The field in which `push` leaves each document's place in the corpus."""

_NUMBERS = "long integer short byte double float half_float scaled_float unsigned_long token_count"
_TYPES = {
    **dict.fromkeys(("text", "match_only_text", "search_as_you_type"), "text"),
    **dict.fromkeys(("keyword", "constant_keyword", "wildcard", "ip", "version"), "keyword"),
    **dict.fromkeys(_NUMBERS.split(), "number"),
    **dict.fromkeys(("date", "date_nanos"), "date"),
    "boolean": "boolean",
}


@dataclass(frozen=True)
class Indexed:
    """One way in which the server indexes a field: under its own name, or as a multi-field."""

    name: str
    server_type: str
    nested: str
    """The path of the nested documents that hold it, if any do."""
    analyzer: str = ""
    is_searchable: bool = True
    has_positions: bool = True
    has_doc_values: bool = True
    is_normalized: bool = False

    @property
    def type(self) -> str:
        return _TYPES.get(self.server_type, "stored")

    @property
    def is_text(self) -> bool:
        return self.type == "text" and self.is_searchable

    @property
    def is_sortable(self) -> bool:
        return self.type not in ("text", "stored") and self.has_doc_values and not self.nested


class Boosted(NamedTuple):
    """A text field that a plain word searches, with its weight."""

    text: Indexed
    boost: float = 1

    def __str__(self) -> str:
        return self.text.name if self.boost == 1 else f"{self.text.name}^{self.boost:g}"


def _indexed(name: str, stated: Json, nested: str) -> Indexed:
    return Indexed(
        name,
        stated.get("type", ""),
        nested,
        analyzer=stated.get("search_analyzer") or stated.get("analyzer", ""),
        is_searchable=stated.get("index", True),
        has_positions=stated.get("index_options") not in ("docs", "freqs"),
        has_doc_values=stated.get("doc_values", stated.get("type") != "wildcard"),
        is_normalized="normalizer" in stated,
    )


def _leaves(parent: Json, prefix: str = "", nested: str = "") -> Iterator[tuple[str, Json, str]]:
    """Each field's dotted name, what is stated of it, and its nested path."""
    for own_name, stated in parent.get("properties", {}).items():
        name = prefix + own_name
        if "properties" in stated:
            yield from _leaves(
                stated, f"{name}.", name if stated.get("type") == "nested" else nested
            )
        elif name != ORDER:
            yield name, stated, nested


def _read(mapping: Json) -> tuple[dict[str, list[Indexed]], dict[str, list[Indexed]]]:
    """The ways in which one index holds each field, and each field alias."""
    fields, paths = {}, {}
    for name, stated, nested in _leaves(mapping):
        if stated.get("type") == "alias":
            paths[name] = stated["path"]
        else:
            ways = {name: stated} | {f"{name}.{n}": x for n, x in stated.get("fields", {}).items()}
            fields[name] = [_indexed(*way, nested) for way in ways.items()]
    targets = {way.name: [way] for ways in fields.values() for way in ways} | fields
    # The server resolves an alias's own name, but knows multi-fields only under the target's.
    aliases = {
        name: [replace(targets[path][0], name=name), *targets[path][1:]]
        for name, path in paths.items()
        if path in targets
    }
    return fields, aliases


class Mapping:
    """The fields of all the indexes that a URL stands for, and the server's names for them."""

    def __init__(self, mappings: list[Json], stated_roles: dict[str, str | None]) -> None:
        meta: Json = mappings[0].get("_meta", {}).get(META, {})
        self.language: str = meta.get("language", "")
        self.cuts_characters: bool = meta.get("cuts_characters", False)
        """Whether `push` made a term of each character of Japanese, Thai and the like."""
        # A mapping lists its fields by name, so `push` notes their order.
        self._pushed: dict[str, Json] = {one["name"]: one for one in meta.get("fields", ())}
        self.tie_breakers = [ORDER] * all(ORDER in one.get("properties", {}) for one in mappings)
        """The sort keys that put equal scores in corpus order, where that order is known."""

        self._by_index: dict[str, list[list[Indexed]]] = {}
        """For each field or alias, the ways in which each index that has it holds it."""
        concrete: dict[str, None] = {}
        for fields, aliases in map(_read, mappings):
            concrete |= dict.fromkeys(fields)
            for name, ways in (fields | aliases).items():
                self._by_index.setdefault(name, []).append(ways)
        names = list(self.in_order(concrete))
        self.highlighted = {text.name: name for name in names for text in self.texts(name)}
        """The field whose words each searchable name holds."""

        def role(name: str, usual: tuple[str, ...]) -> str | None:
            if stated := stated_roles.get(name):
                return Schema(map(Field, names)).named(stated).name
            texts = list(dict.fromkeys(self.highlighted.values()))
            return meta.get("roles", {}).get(name) or conventional(texts, usual)

        self.roles = {"title": role("title", TITLE_NAMES), "text": role("text", TEXT_NAMES)}
        self.schema = Schema(map(self._field, names))
        """The fields that documents hold."""
        others = {way.name: way for name in names for way in self.ways(name) if way.name != name}
        for name, way in others.items():
            self._by_index.setdefault(name, [[way]])
        self.query_schema = Schema(map(self._field, self.in_order(concrete | self._by_index)))
        """The fields that a query may name: those of `schema`, their multi-fields and aliases."""

    def in_order(self, fields: dict[str, Value]) -> dict[str, Value]:
        return {name: fields[name] for name in self._pushed if name in fields} | fields

    def ways(self, name: str) -> list[Indexed]:
        """All the ways in which any index holds a field, the one under its own name first."""
        return list(dict.fromkeys(way for ways in self._by_index[name] for way in ways))

    def texts(self, name: str) -> list[Indexed]:
        return [way for way in self.ways(name) if way.is_text]

    def _sortable(self, name: str) -> list[Indexed]:
        """The field's whole values in each index, under a name that all the indexes share."""
        each = [{w.name: w for w in ways if w.is_sortable} for ways in self._by_index[name]]
        shared = [[ways[n] for ways in each] for n in each[0] if all(n in ways for ways in each)]
        # A normalizer would give values to count in another spelling than the documents'.
        return min(shared, key=lambda ways: ways[0].is_normalized, default=[])

    def _field(self, name: str) -> Field:
        pushed = self._pushed.get(name, {})
        if not self.texts(name):
            kind = "id" if pushed.get("type") == "id" else self.ways(name)[0].type
            return Field(name, "stored" if kind == "text" else kind)
        boost = pushed.get("boost", 1)
        # Dynamic mapping gives every text a keyword twin, but no one counts titles.
        has_values = bool(self._sortable(name)) and name not in self.roles.values()
        return Field(name, boost=boost or 1, default=bool(boost), values=has_values)

    def whole_values(self, name: str) -> list[Indexed]:
        """How each index holds the values that a field is counted and sorted by."""
        if ways := self._sortable(self.query_schema.named(name).name):
            return ways
        raise SettingError(
            _("the server keeps no values of “{name}” to count or sort by", name=name)
        )

    def sort_key(self, order: str) -> Json:
        """The server's sort key for `year` or `-year`."""
        first, *others = self.whole_values(order.removeprefix("-"))
        # An index that lacks the field must be told its type, and takes only the plain types.
        plain = {
            "scaled_float": "double",
            "constant_keyword": "keyword",
            "wildcard": "keyword",
            "token_count": "integer",
        }
        key = {
            "order": "desc" if order.startswith("-") else "asc",
            "unmapped_type": plain.get(first.server_type, first.server_type),
        }
        common = {"number": "double", "date": "date"}.get(first.type)
        if common and any(other.server_type != first.server_type for other in others):
            key |= {"numeric_type": common, "unmapped_type": common}
        return {first.name: key}

    def searched(self, fields: str | None) -> list[Boosted]:
        """The fields that a plain word searches: the usual ones, or such as `title^2/text`."""
        boosts = (self.query_schema if fields else self.schema).boosts(fields)
        return [Boosted(self.texts(field.name)[0], boost) for field, boost in boosts.items()]


def flattened(source: Json, prefix: str = "") -> Fields:
    """A document's values by their dotted names. Those of a list of objects are gathered."""
    fields: Fields = {}
    for key, value in source.items():
        objects: list[Any] = value if isinstance(value, list) else [value]
        if not objects or not all(isinstance(one, dict) for one in objects):
            fields[prefix + key] = value
        elif isinstance(value, dict):
            fields |= flattened(value, f"{prefix}{key}.")
        else:
            for one in objects:
                for name, inner in flattened(one, f"{prefix}{key}.").items():
                    fields.setdefault(name, []).extend(
                        inner if isinstance(inner, list) else [inner]
                    )
    return fields
