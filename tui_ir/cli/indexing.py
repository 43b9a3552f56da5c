"""`index` and `delete`."""

from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from tui_ir.cli import output
from tui_ir.cli.opening import source_options
from tui_ir.collection.commit import is_stored_index
from tui_ir.collection.local import LocalCollection
from tui_ir.collection.source import open_source
from tui_ir.collection.stored.session import write
from tui_ir.errors import NeedsLocalIndex, SettingError, SourceError
from tui_ir.i18n import _, ngettext
from tui_ir.plumbing.urls import is_url
from tui_ir.reading.choices import Choices


def index(options: Namespace) -> None:
    if not options.source and not (
        options.optimise and is_stored_index(Path(options.into).expanduser())
    ):
        raise SettingError(_("name a SOURCE to add, or --optimise an index"))
    if any(map(is_url, [*options.source, options.into])):
        raise NeedsLocalIndex("index")
    if options.links:
        raise SettingError(_("--links is not kept in an index; give it when searching"))
    with output.showing_progress(), write(options.into, **source_options(options)) as writer:
        for source in options.source:
            writer.add_source(source, options.gone, replace=options.replace)
        if options.optimise:
            writer.optimise()
    _follow_grades(options.into)
    skipped = [_("skipped {name}: {why}", name=name, why=why) for name, why in writer.skipped]
    counts = _(
        "{folder}: {added:,} added, {replaced:,} replaced",
        folder=options.into,
        added=writer.added,
        replaced=writer.replaced,
    )
    output.note(*writer.notes, *skipped, counts)
    if writer.deleted:
        output.note(_deleted(writer.deleted))


def delete(options: Namespace) -> None:
    if is_url(options.folder):
        raise NeedsLocalIndex("delete")
    if not is_stored_index(Path(options.folder).expanduser()):
        raise SourceError.at(
            options.folder, None, _("not a stored index; `tui-ir index` makes one")
        )
    with output.showing_progress(), write(options.folder) as writer:
        count = writer.delete_matching(options.query, options.operator)
    _follow_grades(options.folder)
    output.note(*writer.notes, _deleted(count))


def _follow_grades(folder: str) -> None:
    """Let the judgment log see each commit as one step. An empty index has nothing to show it."""
    with suppress(SourceError):
        LocalCollection(open_source(folder, Choices())).follow_grades()


def _deleted(count: int) -> str:
    return ngettext("deleted {n} document", "deleted {n} documents", count)
