"""What the user says of how a source is to be read."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tui_ir.engine.index import Schema, declare
from tui_ir.errors import SettingError, SourceError
from tui_ir.i18n import _
from tui_ir.reading.manifest import Manifest, read_toml


@dataclass(frozen=True)
class Choices:
    """The options that change which documents and fields a source gives."""

    fields: dict[str, Any] = field(default_factory=dict)
    id_field: str | None = None
    title_field: str | None = None
    text_field: str | None = None
    paragraphs: bool = False

    def over(self, manifest: "Manifest | Choices") -> "Choices":
        """These choices, with the gaps filled from a manifest or from earlier choices."""
        chosen = Choices(
            manifest.fields | self.fields,
            self.id_field or manifest.id_field or None,
            self.title_field or manifest.title_field or None,
            self.text_field or manifest.text_field or None,
            self.paragraphs or manifest.paragraphs,
        )
        keys = [field.name for field in chosen.schema if field.unique]
        if len(keys) > 1:
            raise SettingError(_("only one field can be unique, not {all}", all=", ".join(keys)))
        return replace(chosen, id_field=chosen.id_field or next(iter(keys), None))

    @property
    def schema(self) -> Schema:
        return Schema(declare(name, stated) for name, stated in self.fields.items())


def stated_fields(schema: str | os.PathLike[str] | Mapping[str, Any] | None) -> dict[str, Any]:
    """The fields of a dict or a TOML file, where they may stand under `[fields]`."""
    if schema is None or isinstance(schema, Mapping):
        return dict(schema or {})
    table = read_toml(Path(schema))
    fields = table["fields"] if isinstance(table.get("fields"), dict) else table
    try:
        return {name: stated for name, stated in fields.items() if declare(name, stated)}
    except SettingError as error:
        raise SourceError.at(schema, None, str(error)) from None
