"""`steps`: every step of a step-through."""

import sys
from argparse import Namespace

from tui_ir.cli import output
from tui_ir.cli.opening import opened
from tui_ir.collection.local import with_postings
from tui_ir.i18n import _
from tui_ir.render.blocks import Exhibit
from tui_ir.render.export import export
from tui_ir.render.palette import FAINT, KEY, STRONG
from tui_ir.render.text import paragraphs, span, wrap
from tui_ir.teaching.steps.registry import walk_named

_HEIGHT = 14


def steps(options: Namespace) -> None:
    kind = walk_named(options.name)
    collection = with_postings(opened(options), _("step-throughs"))
    query = options.query or collection.source.layout.manifest.example or ""
    with output.showing_progress():
        experiment = collection.experiment() if kind.NEEDS_QRELS else None
        walk = kind(collection.searcher(), query, options.knob, experiment)
    if options.knob is not None and walk.knob is None:
        output.note(_("this step-through has nothing to adjust"))
    title, knob = _(walk.TITLE), f" · {walk.knob.label}" if walk.knob else ""
    if options.format in ("pdf", "png"):
        # A figure has no steps, so it is of the last.
        output.show(walk.exhibits(len(walk) - 1), options.format)
        return
    if options.format:
        content: list[Exhibit | str] = [title + knob, *walk.notes]
        for step in range(len(walk)):
            content += [f"{step + 1}/{len(walk)} {walk.sentence(step)}", *walk.exhibits(step)]
        sys.stdout.write(export(options.format, content))
        return
    width = output.text_width()
    output.show([span(title, STRONG) + span(knob), *paragraphs(walk.notes, width, FAINT)])
    for step in range(len(walk)):
        count = f"{step + 1}/{len(walk)}  "
        sentence = wrap(span(count, KEY) + span(walk.sentence(step), STRONG), width, len(count))
        output.show([[], *sentence, [], *walk.draw(step, width, _HEIGHT)])
