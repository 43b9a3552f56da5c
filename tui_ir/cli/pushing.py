"""`push`."""

from argparse import Namespace

from tui_ir.cli import output
from tui_ir.cli.opening import source_options
from tui_ir.collection import opening
from tui_ir.errors import Error
from tui_ir.i18n import _


def push(options: Namespace) -> None:
    with output.showing_progress():
        pushed = opening.push(
            options.source,
            options.url,
            replace=options.replace,
            shards=options.shards,
            **source_options(options),
        )
    rejections = [_("rejected {id}: {why}", id=id, why=why) for id, why in pushed.rejected.items()]
    output.note(*pushed.notes, *rejections)
    counts = _(
        "{url}: {added:,} added, {rejected:,} rejected",
        url=pushed.url,
        added=pushed.added,
        rejected=len(rejections),
    )
    if rejections:
        raise Error(counts)
    output.note(counts)
