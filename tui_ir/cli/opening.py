"""Opens the SOURCE of a command."""

from argparse import Namespace
from typing import TYPE_CHECKING, Any

from tui_ir.cli.output import note, showing_progress
from tui_ir.collection import opening
from tui_ir.collection.base import Collection
from tui_ir.collection.options import OpenOptions

if TYPE_CHECKING:
    from tui_ir.evaluation.experiment import Experiment


def source_options(options: Namespace) -> dict[str, Any]:
    given = {name: getattr(options, name, None) for name in OpenOptions.__annotations__}
    return {name: value for name, value in given.items() if value or type(value) is int}


def opened_quietly(options: Namespace) -> Collection:
    """The collection, without the notes on how its source was read."""
    with showing_progress():
        return opening.open(options.source, **source_options(options))


def opened(options: Namespace) -> Collection:
    found = opened_quietly(options)
    note(*found.source.notes)
    return found


def experiment_of(options: Namespace, source: Collection | None = None) -> "Experiment":
    source = opened(options) if source is None else source
    judgments = source.judgments(path=options.judgments) if options.judgments else None
    return source.experiment(
        options.topics,
        options.qrels,
        options.relevant_from,
        options.grades,
        judgments,
        options.judge,
        options.topics_as,
    )
