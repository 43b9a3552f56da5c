"""What each field of the documents is, and so how it is indexed."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from tui_ir.engine.analysis.analyzer import STEMMERS
from tui_ir.engine.analysis.languages import language_code
from tui_ir.engine.analysis.words import fold, words_of
from tui_ir.errors import SettingError
from tui_ir.i18n import _

MEASURED_TYPES = ("number", "date", "boolean")
# What may be stated of each type, beside `type` and `stored`.
_OPTIONS = {
    "text": (
        "boost",
        "positions",
        "default",
        "language",
        "stemmer",
        "stopwords",
        "values",
        "split",
    ),
    "keyword": ("split", "scored", "boost"),
    "id": ("unique",),
    "stored": (),
    "number": ("decimal",),
    "date": ("order",),
    "boolean": (),
}
_SPLITTERS = {"": None, "comma": re.compile("[,;|]"), "space": re.compile(r"[\s,]+")}
_CHOICES = {
    "split": ("comma", "space", "none"),
    "decimal": (".", ","),
    "order": ("day-first", "month-first"),
    "stemmer": STEMMERS,
    "stopwords": ("default", "none"),
}


def field_key(name: str) -> str:
    """What a name is compared by: `Fecha de Emisión` is `fecha_de_emision`."""
    return "_".join(words_of(name)).replace("ñ", "n")


def text_of(value: object) -> str:
    """A field's value as it is indexed and shown."""
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple | set):
        return ", ".join(map(text_of, value))
    if isinstance(value, dict):
        return ", ".join(filter(None, map(text_of, value.values())))
    return "" if value is None or value != value else str(value)


def exact_key(value: str) -> str:
    """What a whole value is compared by: case, accents and spacing aside, as it is written."""
    return fold(" ".join(value.replace("\0", " ").split()))


@dataclass(frozen=True)
class Field:
    name: str
    type: str = "text"
    stored: bool = True
    boost: float = 1.0
    positions: bool = True
    default: bool = True
    """Whether a plain word searches it."""
    language: str = ""
    stemmer: str = ""
    stopwords: str = ""
    values: bool = False
    """Whether a text field also has whole values, to count and to match exactly."""
    split: str = ""
    scored: bool = False
    unique: bool = False
    decimal: str = ""
    order: str = ""
    undecided: bool = False
    """Whether it has had no value yet, so that later documents will tell its type."""
    doubt: str = ""
    """A value that can be read two ways. Until the schema settles it, none is indexed."""
    stray: str = ""
    """A value that made text of a column of numbers or dates, and so spoils their order."""

    @property
    def exact_name(self) -> str | None:
        """The name under which its whole values are inverted, if it has any."""
        return f"\0{self.name}" if self.values or self.type in ("keyword", "id") else None

    @property
    def day_first(self) -> bool | None:
        return self.order == "day-first" if self.order else None

    def values_of(self, value: object) -> list[str]:
        if isinstance(value, list | tuple | set):
            pieces = list(map(text_of, value))
        else:
            splitter = _SPLITTERS.get(self.split)
            pieces = splitter.split(text_of(value)) if splitter else [text_of(value)]
        return [piece for piece in map(str.strip, pieces) if piece]

    def why_unordered(self) -> str:
        return _(
            "“{name}” was read as text because of the value “{value}”, so it has no order of"
            ' numbers or dates; correct that value, or say in a schema: {key} = "text"',
            name=self.name,
            value=self.stray,
            key=field_key(self.name),
        )

    def why_unread(self) -> str:
        if self.type == "date":
            cause = _("the dates of “{name}”, such as {value}, may be day-first or month-first")
            fix = '{ type = "date", order = "day-first" }'
        else:
            cause = _("the numbers of “{name}”, such as {value}, may have decimals or thousands")
            fix = '{ type = "number", decimal = "," }'
        how = _("say which in a schema: {key} = {fix}", key=field_key(self.name), fix=fix)
        return f"{cause.format(name=self.name, value=self.doubt)}; {how}"


def declare(name: str, stated: str | Mapping[str, Any]) -> Field:
    """A field from its type's name, or from a table of its options."""

    def refuse(cause: str) -> SettingError:
        return SettingError(_("field “{name}”: {why}", name=name, why=cause))

    options: dict[str, Any] = dict(stated) if isinstance(stated, Mapping) else {"type": stated}
    kind = str(options.setdefault("type", "text"))
    if kind not in _OPTIONS:
        raise refuse(_("unknown type “{type}”; use {known}", type=kind, known=", ".join(_OPTIONS)))
    allowed = ("type", "stored", *_OPTIONS[kind])
    for key, value in options.items():
        if key not in allowed:
            raise refuse(
                _("{type} takes {known}, not “{key}”", type=kind, known=", ".join(allowed), key=key)
            )
        if key in _CHOICES and value not in _CHOICES[key]:
            raise refuse(_("{key} is one of: {known}", key=key, known=" ".join(_CHOICES[key])))
        is_boost = key == "boost" and type(value) in (int, float) and 0.01 <= value <= 1000
        if not is_boost and (key == "boost" or type(value) is not type(getattr(Field(""), key))):
            raise refuse(_("{key} cannot be {value}", key=key, value=repr(value)))
    if "language" in options:
        options["language"] = language_code(options["language"])
    if kind == "keyword":
        options.setdefault("split", "comma")
    return Field(name, **options)


class Schema:
    def __init__(self, fields: Iterable[Field] = ()) -> None:
        self._fields = {field.name: field for field in fields}
        self._by_key = {
            field_key(name): field
            for name, field in reversed(self._fields.items())
            if "*" not in name
        }

    def __iter__(self) -> Iterator[Field]:
        return iter(self._fields.values())

    def find(self, name: str) -> Field | None:
        """The field of that name, whatever its case and accents."""
        return self._fields.get(name) or self._by_key.get(field_key(name))

    def is_text(self, name: str) -> bool:
        return name in self._fields and self._fields[name].type == "text"

    def covering(self, name: str) -> Field | None:
        """The field of that name or, failing that, the first glob such as `*_date` to fit it."""
        spellings = (fold(name), field_key(name))
        globs = (field for field in self if "*" in field.name)
        fitting = (f for f in globs if any(fnmatchcase(s, fold(f.name)) for s in spellings))
        return self.find(name) or next(fitting, None)

    @property
    def text_fields(self) -> list[Field]:
        return [field for field in self if field.type == "text"]
