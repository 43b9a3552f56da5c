"""What every reader of documents gives, and the names that people give their columns."""

import re
import unicodedata
from collections.abc import Iterable
from functools import partial
from typing import Any, NamedTuple


class Record(NamedTuple):
    """A document or a topic as a file has it, with the line on which it begins."""

    id: str | None
    """None if the format has no ids of its own: one of the fields may still hold it."""
    fields: dict[str, Any]
    line: int | None


ORIGIN = "\0origin"
"""The key of the `Origin` among the fields of a record that is a whole file."""

new_record = partial(tuple.__new__, Record)
"""A record from a tuple of its parts, in half the time, for readers of millions."""

ID_NAMES = (
    "id", "docid", "docno", "documentid", "pid", "uid", "uuid", "identifier", "identificador",
    "iddoc", "iddocumento",
)  # fmt: skip
TITLE_NAMES = (
    "title", "titulo", "headline", "titular", "subject", "asunto", "name", "nombre",
)  # fmt: skip
TEXT_NAMES = (
    "text", "texto", "body", "cuerpo", "content", "contents", "contenido", "abstract", "resumen",
    "summary", "synopsis", "sinopsis", "plot", "overview", "description", "descripcion",
)  # fmt: skip
TOPIC_NAMES = (
    "qid", "queryid", "topicid", "idconsulta", "idtema", "topic", "tema", "num", "number",
    "numero", "id",
)  # fmt: skip
QUERY_NAMES = ("query", "consulta", "question", "pregunta", "text", "texto", "title", "titulo")

_UNSTORABLE = re.compile(r"[\0\ud800-\udfff]")


def as_id(value: object) -> str:
    """A value as an id, empty if it is missing. pandas writes 12 as 12.0 beside a missing one."""
    if type(value) is str and value.isprintable():
        return value.strip()
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if value is None or value != value:
        return ""
    # The index ends each id with a zero byte, and UTF-8 has no half surrogates.
    return _UNSTORABLE.sub("\ufffd", str(value).strip())


def plain_name(name: str) -> str:
    """A column's name as conventions know it: `Doc_ID` is `docid`, and `Título` is `titulo`."""
    return re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKD", name).lower())


def conventional(names: Iterable[str], wanted: Iterable[str]) -> str | None:
    """The one of `names` that comes earliest among the `wanted` conventions."""
    known = {plain_name(name): name for name in reversed(list(names))}
    return next((known[name] for name in wanted if name in known), None)
