"""What each field of the documents is, and so how it is indexed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from tui_ir.engine.analysis.words import words_of


def field_key(name: str) -> str:
    """What a name is compared by: `Fecha de Emisión` is `fecha_de_emision`."""
    return "_".join(words_of(name))


def text_of(value: object) -> str:
    """A field's value as it is indexed and shown."""
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return ", ".join(map(text_of, value))
    if isinstance(value, dict):
        return ", ".join(f"{key}: {text_of(item)}" for key, item in value.items())
    return "" if value is None else str(value)


@dataclass(frozen=True)
class Field:
    name: str
    type: str = "text"


class Schema:
    def __init__(self, fields: Iterable[Field] = ()) -> None:
        self._fields = {field.name: field for field in fields}

    def __iter__(self) -> Iterator[Field]:
        return iter(self._fields.values())

    def find(self, name: str) -> Field | None:
        """The field of that name, whatever its case and accents."""
        if name in self._fields:
            return self._fields[name]
        key = field_key(name)
        return next((field for field in self if field_key(field.name) == key), None)

    @property
    def text_fields(self) -> list[Field]:
        return [field for field in self if field.type == "text"]
