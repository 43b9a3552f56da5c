"""What an index's mapping says of its fields, in our terms."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from tui_ir.collection.opensearch.server import Json
from tui_ir.engine.index.schema import Field, Schema
from tui_ir.engine.index.stored import Fields
from tui_ir.errors import SettingError
from tui_ir.i18n import _
from tui_ir.reading.formats.record import TEXT_NAMES, TITLE_NAMES, conventional

Each = TypeVar("Each")

META = "tui-ir"
"""The key of `_meta` under which `push` leaves what a mapping cannot say."""
PLACE = "tui_ir_place"
"""In an index that we pushed, each document's place in the corpus."""

_NUMBERS = "long integer short byte double float half_float scaled_float unsigned_long"
_TYPES = {
    **dict.fromkeys(("text", "match_only_text", "search_as_you_type"), "text"),
    **dict.fromkeys(("keyword", "constant_keyword"), "keyword"),
    **dict.fromkeys(_NUMBERS.split(), "number"),
    **dict.fromkeys(("date", "date_nanos"), "date"),
    "boolean": "boolean",
}


@dataclass(frozen=True)
class Mapped:
    """One value of the documents, which the server may index in several ways."""

    field: Field
    texts: tuple[str, ...]
    """The names under which its words are searched, the usual one first."""
    exact: str | None
    """The name under which it is counted and sorted."""
    nested: str
    """The path of the nested documents that hold it, if any do."""


def _leaves(properties: Json, prefix: str = "", nested: str = "") -> Iterator[Mapped]:
    for own_name, stated in properties.items():
        name = prefix + own_name
        if "properties" in stated:
            within = name if stated.get("type") == "nested" else nested
            yield from _leaves(stated["properties"], f"{name}.", within)
        elif stated.get("type") != "alias" and name != PLACE:
            yield _mapped(name, stated, nested)


def _mapped(name: str, stated: Json, nested: str) -> Mapped:
    ways = {name: stated} | {f"{name}.{n}": way for n, way in stated.get("fields", {}).items()}
    kinds = {n: _TYPES.get(way.get("type", ""), "stored") for n, way in ways.items()}
    texts = tuple(n for n in ways if kinds[n] == "text" and ways[n].get("index", True))
    exacts = [
        n for n in ways if kinds[n] not in ("text", "stored") and ways[n].get("doc_values", True)
    ]
    # A normalizer would give values to count in another spelling than the documents'.
    exact = None if nested else min(exacts, key=lambda n: "normalizer" in ways[n], default=None)
    kind = "text" if texts else "stored" if kinds[name] == "text" else kinds[name]
    return Mapped(Field(name, kind), texts, exact, nested)


class Mapping:
    def __init__(self, mappings: list[Json], stated_roles: dict[str, str | None]) -> None:
        """An alias has a mapping for each of its indexes."""
        self.meta: Json = mappings[0].get("_meta", {}).get(META, {})
        found = {m.field.name: m for one in mappings for m in _leaves(one.get("properties", {}))}
        # A mapping lists its fields by name, so `push` notes their order.
        self._pushed: dict[str, Json] = {one["name"]: one for one in self.meta.get("fields", ())}
        found = self.in_order(found)
        self._found, self.schema = found, Schema(m.field for m in found.values())
        texts = [name for name, mapped in found.items() if mapped.texts]

        def role(name: str, usual: tuple[str, ...]) -> str | None:
            if stated := stated_roles.get(name):
                return self.named(stated).field.name
            return self.meta.get("roles", {}).get(name) or conventional(texts, usual)

        self.roles = {"title": role("title", TITLE_NAMES), "text": role("text", TEXT_NAMES)}
        self.schema = Schema(map(self._field, found.values()))
        self.highlighted = {text: name for name in texts for text in found[name].texts}
        """For each searchable name, the field whose text it is."""
        self.has_places = all(PLACE in one.get("properties", {}) for one in mappings)

    def in_order(self, fields: dict[str, Each]) -> dict[str, Each]:
        return {name: fields[name] for name in self._pushed if name in fields} | fields

    def _field(self, mapped: Mapped) -> Field:
        field = mapped.field
        pushed = self._pushed.get(field.name, {})
        if not mapped.texts:
            return replace(field, type="id") if pushed.get("type") == "id" else field
        boost = pushed.get("boost", 1)
        # Dynamic mapping gives every text a keyword twin, but no one counts titles.
        has_values = bool(mapped.exact) and field.name not in self.roles.values()
        return replace(field, boost=boost or 1, default=bool(boost), values=has_values)

    def find(self, name: str) -> Mapped | None:
        field = self.schema.find(name)
        return self._found[field.name] if field else None

    def named(self, name: str) -> Mapped:
        return self._found[self.schema.named(name).name]

    def exact(self, name: str) -> str:
        if exact := self.named(name).exact:
            return exact
        raise SettingError(
            _("the server keeps no values of “{name}” to count or sort by", name=name)
        )

    def searched(self, fields: str | None) -> dict[str, list[str]]:
        """By nested path, the boosted names that a plain word searches: the usual, or `fields`."""
        usual = [(f.name, f"{f.boost:g}") for f in self.schema.text_fields if f.default]
        items = (fields or "").replace(",", "/").replace("|", "/").split("/")
        by_path: dict[str, list[str]] = {}
        for name, boost in [item.partition("^")[::2] for item in items] if fields else usual:
            mapped = self.named(self.highlighted.get(name, name))
            if not mapped.texts:
                known = ", ".join(self.highlighted)
                raise SettingError(
                    _("“{name}” is no text field; use {known}", name=name, known=known)
                )
            text = name if name in mapped.texts else mapped.texts[0]
            suffix = f"^{boost}" if boost not in ("", "1") else ""
            by_path.setdefault(mapped.nested, []).append(text + suffix)
        return by_path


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
