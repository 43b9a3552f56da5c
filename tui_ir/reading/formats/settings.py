"""JSON and XML that are met in a folder may hold documents, or a program's settings."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from tui_ir.reading.formats import plain
from tui_ir.reading.formats.record import ID_NAMES, TEXT_NAMES, Record, conventional
from tui_ir.reading.formats.source_file import SourceFile

# Settings have a `name` and a `description` too, so those prove nothing.
_DOCUMENT_NAMES = ("title", "titulo", *(n for n in TEXT_NAMES if not n.startswith("descrip")))
_RECORDS_EXAMINED = 20


def unless_settings(
    file: SourceFile, records: Iterator[Record], *, one_is_enough: bool = False
) -> Iterable[Record]:
    """A file's records, or its plain text if it is settings, whose every key would be a field.

    With `one_is_enough`, a file that is a single record is a document whatever its fields.
    """
    if file.is_only or not file.is_loose:
        return records
    sample = list(islice(records, _RECORDS_EXAMINED))
    if not (_are_documents(sample) or (one_is_enough and len(sample) == 1)):
        return plain.whole(file)
    if len(sample) == 1 and not conventional(sample[0].fields, ID_NAMES):
        return [sample[0]._replace(id=file.name)]
    return chain(sample, records)


def _are_documents(sample: list[Record]) -> bool:
    """Whether records have a title, a text or an id or, being several, share a field of prose."""
    if 2 * sum(bool(conventional(r.fields, _DOCUMENT_NAMES)) for r in sample) > len(sample):
        return True
    shared = [
        name for r in sample[:1] for name in r.fields if all(name in s.fields for s in sample)
    ]
    values = (record.fields[name] for record in sample for name in shared)
    has_prose = any(isinstance(value, str) and " " in value for value in values)
    has_ids = bool(conventional(shared, ID_NAMES))
    return (has_ids and len(shared) > 1) or (has_prose and len(sample) > 1)
