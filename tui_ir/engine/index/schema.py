"""What each field of the documents is, and so how it is indexed."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from tui_ir.engine.analysis.analyzer import STEMMERS
from tui_ir.engine.analysis.languages import language_code
from tui_ir.engine.analysis.words import fold, folded_words
from tui_ir.engine.parameters import Number
from tui_ir.errors import SettingError
from tui_ir.i18n import _

MEASURED_TYPES = ("number", "date", "boolean")
DAY_NUMBERS = "day-numbers"
"""The `order` of a date field whose values are all a spreadsheet's counts of days."""
# What may be stated of each type, beside `type` and `stored`.
_BOOST = Number("boost", "", 1, 0.01, 1000, 0.5)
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
    "number": ("decimal", "strict"),
    "date": ("order", "strict"),
    "boolean": ("strict",),
}
_SPLITTERS = {
    "comma": re.compile(r"[,;|]|\s/\s"),
    "slash": re.compile(r"[,;|]|(?!(?<=\b[Nn])/[AaDd]\b)/"),  # But not that of N/A.
    "space": re.compile(r"[\s,]+"),
}
_CHOICES = {
    "split": (*_SPLITTERS, "none"),
    "decimal": (".", ","),
    "order": ("day-first", "month-first"),
    "stemmer": STEMMERS,
    "stopwords": ("default", "none"),
}


def field_key(name: str) -> str:
    """What a name is compared by: `Fecha de Emisión` is `fecha_de_emision`."""
    return "_".join(folded_words(name)).replace("ñ", "n")


def texts_of(value: object) -> list[str]:
    """The separate texts in a field's value: one for each item of a list or a table."""
    if isinstance(value, dict):
        return [text for item in value.values() for text in texts_of(item) if text]
    if isinstance(value, list | tuple | set):
        return [text for item in value for text in texts_of(item)]
    return ["" if value is None or value != value else str(value)]


def text_of(value: object) -> str:
    """A field's value as one text, to be shown."""
    return value if isinstance(value, str) else ", ".join(texts_of(value))


def exact_key(value: str) -> str:
    """What a whole value is compared by: case, accents and spacing aside, as it is written."""
    return fold(" ".join(value.replace("\0", " ").split()))


@dataclass(frozen=True)
class Field:
    """One field of the documents: its type, the options stated, and what its values showed."""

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
    strict: bool = True
    """Whether a value that does not fit its type is an error, rather than no value."""
    refuses_codes: bool = False
    """Whether only its first values made it a number, so that a later `007` shows a mistake."""
    undecided: bool = False
    """Whether it has had no value yet, so that later documents will tell its type."""
    doubt: str = ""
    """A value that can be read two ways. Until the schema settles it, none is indexed."""
    mixed: bool = False
    """Whether its numbers have both decimal marks, so that no other field can settle a doubt."""
    stray: str = ""
    """The values that made text of a column of numbers or dates, each with its place."""
    nearly: str = "number"
    """The type that the field would have without its stray values."""

    @property
    def is_countable(self) -> bool:
        return bool(self.exact_name) or self.type in ("boolean", "number")

    @property
    def query_name(self) -> str:
        """How to type its name: `Año de Estreno` is `año_de_estreno`."""
        return "_".join(folded_words(self.name)) or self.name

    @property
    def holds_prose(self) -> bool:
        """Whether a clause on it ranks, as words do. On labels or amounts, it is a filter."""
        return self.type == "text" and not (self.values or self.stray)

    @property
    def ranks(self) -> bool:
        """Whether a clause on it adds to the score."""
        return self.holds_prose or self.scored

    @property
    def exact_name(self) -> str | None:
        """The name under which its whole values are inverted, if it has any."""
        return f"\0{self.name}" if self.values or self.type in ("keyword", "id") else None

    @property
    def day_first(self) -> bool | None:
        return {"day-first": True, "month-first": False}.get(self.order)

    def values_of(self, value: object) -> list[str]:
        if isinstance(value, list | tuple | set):
            pieces = list(map(text_of, value))
        elif splitter := _SPLITTERS.get(self.split):
            pieces = splitter.split(text := text_of(value))
            if text.startswith("[") and text.endswith("]"):
                # A list, as pandas writes one in a table's cell.
                pieces = [piece.strip("[]'\" ") for piece in pieces]
        else:
            pieces = [text_of(value)]
        return [piece for piece in map(str.strip, pieces) if piece]

    def how_to_pass_over(self, kind: str) -> str:
        fix = f'{field_key(self.name)} = {{ type = "{kind}", strict = false }}'
        return _("correct the source, or count such values as missing in a schema: {fix}", fix=fix)

    def why_no_code(self, value: str) -> str:
        cause = _(
            "“{value}” is a code, and “{name}” is indexed as numbers; make the index anew with "
            "{as_code} in a schema, or read it as a number with {as_number}"
        )
        key = field_key(self.name)
        as_code, as_number = f"{key} = {{ values = true }}", f'{key} = "number"'
        return cause.format(value=value, name=self.name, as_code=as_code, as_number=as_number)

    def why_unordered(self) -> str:
        cause = _("“{name}” has no order of numbers or dates because of {values}")
        why = cause.format(name=self.name, values=self.stray)
        return f"{why}; {self.how_to_pass_over(self.nearly)}"

    def why_unread(self) -> str:
        if self.type == "date":
            cause = _("the dates of “{name}”, such as {value}, may be day-first or month-first")
            fix = '{ type = "date", order = "day-first" }'
        else:
            cause = _("the numbers of “{name}”, such as {value}, may have decimals or thousands")
            fix = '{ type = "number", decimal = "," }'
        how = _("say which in a schema: {key} = {fix}", key=field_key(self.name), fix=fix)
        return f"{cause.format(name=self.name, value=self.doubt)}; {how}"


Declaration = str | Mapping[str, str | float | bool]
"""What a user says of a field: its type's name, or a table of its options."""


def declare(name: str, stated: Declaration) -> Field:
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
    """The fields of a collection, in order."""

    def __init__(self, fields: Iterable[Field] = ()) -> None:
        self._fields = {field.name: field for field in fields}
        self._by_key = {
            field_key(name): field
            for name, field in reversed(self._fields.items())
            if "*" not in name
        }
        self._globs = [field for name, field in self._fields.items() if "*" in name]

    def __iter__(self) -> Iterator[Field]:
        return iter(self._fields.values())

    def find(self, name: str) -> Field | None:
        """The field of that name, whatever its case and accents."""
        return self._fields.get(name) or self._by_key.get(field_key(name))

    def named(self, name: str) -> Field:
        """The field of that name, or a refusal that lists the fields."""
        if field := self.find(name):
            return field
        cause = _("no field is named “{name}”; there are {known}")
        raise SettingError(cause.format(name=name, known=", ".join(self._fields)))

    def is_text(self, name: str) -> bool:
        return name in self._fields and self._fields[name].type == "text"

    def covering(self, name: str) -> Field | None:
        """The field of that name or, failing that, the first glob such as `*_date` to fit it."""
        spellings = (fold(name), field_key(name))
        fitting = (f for f in self._globs if any(fnmatchcase(s, fold(f.name)) for s in spellings))
        return self.find(name) or next(fitting, None)

    def boosts(self, searched: str | None) -> dict[Field, float]:
        """The fields that a plain word searches: the usual ones, or such as `title^2/text`."""
        texts = self.text_fields
        if not searched:
            return {field: field.boost for field in texts if field.default}
        boosts = {}
        for item in searched.replace(",", "/").replace("|", "/").split("/"):
            name, _caret, boost = item.partition("^")
            field = self.find(name)
            if field is None or field not in texts:
                cause = _("“{name}” is no text field; use {known}")
                raise SettingError(cause.format(name=name, known=", ".join(f.name for f in texts)))
            boosts[field] = _BOOST.parse(boost) if boost else 1
        return boosts

    @property
    def usual_fields(self) -> str | None:
        """The `fields=` that means what leaving it out does; None if no field is boosted."""
        searched = [field for field in self.text_fields if field.default]
        if all(field.boost == 1 for field in searched):
            return None
        heaviest_first = sorted(searched, key=lambda field: -field.boost)
        return "/".join(
            f.query_name + (f"^{f.boost:.10g}" if f.boost != 1 else "") for f in heaviest_first
        )

    @property
    def text_fields(self) -> list[Field]:
        return [field for field in self if field.type == "text"]
