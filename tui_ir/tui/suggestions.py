"""What the prompts offer while one types."""

import os
from contextlib import suppress
from itertools import islice
from pathlib import Path

from tui_ir.collection.base import Collection
from tui_ir.engine.analysis import fold, folded_words
from tui_ir.engine.index import MEASURED_TYPES, Schema
from tui_ir.engine.models import MODELS
from tui_ir.evaluation.definitions import DEFINITIONS
from tui_ir.evaluation.measures import example
from tui_ir.i18n import N_, _
from tui_ir.plumbing import extras, folders
from tui_ir.reading.formats.topics import Topic
from tui_ir.reading.irds_library import IRDS
from tui_ir.render.palette import FAINT, STRONG
from tui_ir.render.text import span
from tui_ir.tui.dialogs import Suggestion

_MOST_FILES = 2000
_SMALL_COLLECTIONS = {
    "cranfield": N_("1,400 abstracts on aeronautics"),
    "vaswani": N_("11,429 abstracts on physics"),
    "beir/scifact/test": N_("5,183 abstracts that test claims"),
    "beir/nfcorpus/test": N_("3,633 abstracts on nutrition"),
}


def paths(typed: str) -> list[Suggestion]:
    folder, start = os.path.split(typed)
    found = []
    with (
        suppress(OSError, ValueError, RuntimeError),
        os.scandir(Path(folder).expanduser()) as files,
    ):
        for entry in islice(files, _MOST_FILES):
            if entry.name.lower().startswith(start.lower()) and not entry.name.startswith("."):
                name = entry.name + os.sep * entry.is_dir()
                found.append((typed.removesuffix(start) + name, span(name)))
    return sorted(found, key=lambda option: option[0].lower())


def sources(typed: str) -> list[Suggestion]:
    bundled = [
        (name, span(name, STRONG) + span("  " + _("bundled"), FAINT))
        for name in folders.bundled_corpora()
        if name.startswith(typed)
    ]
    public = [
        (IRDS + name, span(IRDS + name, STRONG) + span(f"  {_(about)}", FAINT))
        for name, about in _SMALL_COLLECTIONS.items()
        if (IRDS + name).startswith(typed)
    ]
    return bundled + public * extras.is_installed("datasets") + paths(typed)


def models(collection: Collection, first: str, typed: str) -> list[Suggestion]:
    """Those that begin as typed. An empty line, or one that says `first`, lists all after it."""
    known = collection.models
    if collection.has_postings:
        # Suggestions include the models that load too slowly for the arrow keys to step through.
        known = {name: model.summary for name, model in MODELS.items()}
    known = collection.systems | {name: _(summary) for name, summary in known.items()}
    margin, start = max(map(len, known)) + 2, typed.strip()
    if start in ("", first):
        names = list(dict.fromkeys([first, *known]))
    else:
        names = sorted((name for name in known if name.startswith(start)), key=start.__ne__)
    return [
        (name, span(name.ljust(margin), STRONG) + span(known.get(name, ""), FAINT))
        for name in names
    ]


def topics(known: dict[str, Topic], typed: str) -> list[Suggestion]:
    wanted = folded_words(typed)
    found = [
        topic
        for topic in known.values()
        if all(word in " ".join(folded_words(f"{topic.id} {topic.query}")) for word in wanted)
    ]
    found.sort(key=lambda topic: topic.id != typed.strip())
    return [(topic.id, span(f"{topic.id:>4}  ", FAINT) + span(topic.query)) for topic in found]


def measures(typed: str) -> list[Suggestion]:
    return [
        (example(known), span(f"{example(known):<12}", STRONG) + span(_(known.meaning), FAINT))
        for known in DEFINITIONS
        if known.name.lower().startswith(typed.lower().partition("@")[0])
    ]


def orders(schema: Schema, typed: str) -> list[Suggestion]:
    options = [("", span(_("score")))]
    for field in sorted(schema, key=lambda field: field.type not in MEASURED_TYPES):
        options.append((field.name, span(field.name) + span(_("  rising"), FAINT)))
        options.append((f"-{field.name}", span(f"-{field.name}") + span(_("  falling"), FAINT)))
    wanted = fold(typed.strip())
    return [option for option in options if wanted in fold(option[0])]
