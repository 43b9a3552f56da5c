"""What the user says of how a source is to be read."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from tui_ir.engine.index import Declaration, Schema, declare, storage
from tui_ir.errors import SettingError, SourceError
from tui_ir.i18n import _
from tui_ir.plumbing.folders import PathLike
from tui_ir.reading.manifest import Manifest, read_toml


@dataclass(frozen=True)
class Choices:
    """The options that change which documents and fields a source gives."""

    declared: dict[str, Declaration] = field(
        default_factory=dict, metadata={storage.STORED_AS: "fields"}
    )
    """The fields that are not to be inferred, by name or glob."""
    id_field: str | None = None
    title_field: str | None = None
    text_field: str | None = None
    paragraphs: bool = False

    @staticmethod
    def of(manifest: Manifest) -> "Choices":
        roles = (manifest.id_field, manifest.title_field, manifest.text_field)
        id, title, text = (name or None for name in roles)
        return Choices(manifest.fields, id, title, text, manifest.paragraphs)

    def over(self, earlier: "Choices") -> "Choices":
        """These choices, with the gaps filled from earlier ones, such as a manifest's."""
        chosen = Choices(
            earlier.declared | self.declared,
            self.id_field or earlier.id_field,
            self.title_field or earlier.title_field,
            self.text_field or earlier.text_field,
            self.paragraphs or earlier.paragraphs,
        )
        keys = [field.name for field in chosen.schema if field.unique]
        if len(keys) > 1:
            raise SettingError(_("only one field can be unique, not {all}", all=", ".join(keys)))
        return replace(chosen, id_field=chosen.id_field or next(iter(keys), None))

    @property
    def schema(self) -> Schema:
        return Schema(declare(name, stated) for name, stated in self.declared.items())


def declarations_in(schema: PathLike | Mapping[str, Declaration] | None) -> dict[str, Declaration]:
    """The fields of a dict or a TOML file, where they may stand under `[fields]`."""
    if schema is None or isinstance(schema, Mapping):
        return dict(schema or {})
    table = read_toml(Path(schema))
    fields = table["fields"] if isinstance(table.get("fields"), dict) else table
    try:
        return {name: stated for name, stated in fields.items() if declare(name, stated)}
    except SettingError as error:
        raise SourceError.at(schema, None, str(error)) from None
