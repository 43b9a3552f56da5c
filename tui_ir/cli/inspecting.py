"""`inspect`."""

from argparse import Namespace

import numpy as np

from tui_ir.cli import output
from tui_ir.cli.opening import opened, opened_quietly
from tui_ir.collection.local import LocalCollection, with_postings
from tui_ir.engine.inspection import postings_of
from tui_ir.engine.query.diagnosis import why_unknown
from tui_ir.i18n import _
from tui_ir.render.analysis import trace_table
from tui_ir.render.blocks import Block
from tui_ir.render.overview import notes_on, overview_lines, segments_table
from tui_ir.render.palette import ink
from tui_ir.render.postings import postings_table, term_heading, vocabulary_table
from tui_ir.render.text import harmless
from tui_ir.tui.workbench.results import idf_formula


def inspect(options: Namespace) -> None:
    # The overview has all the notes in it.
    is_overview = options.word is None and not (options.json or options.skipped)
    collection = opened_quietly(options) if is_overview else opened(options)
    local = collection if isinstance(collection, LocalCollection) else None
    with output.showing_progress():
        terms = None if local is None else len(local.searcher().scope.matrix.terms)
    if options.word is not None:
        _word(with_postings(collection, _("posting list")), options.word, options.json)
    elif options.json:
        parts = [] if local is None else local.index.parts
        output.show_json(
            {
                "documents": len(collection),
                "terms": terms,
                "fields": collection.fields,
                "language": collection.language or None,
                "roles": collection.index.roles,
                "segments": [
                    {"documents": len(p.segment), "deleted": len(p.deleted)} for p in parts
                ],
                "skipped": dict(collection.source.skipped),
                "notes": notes_on(collection),
            }
        )
    elif options.skipped:
        output.write(
            f"{harmless(name)}\t{harmless(why)}" for name, why in collection.source.skipped
        )
    else:
        width = output.table_width()
        output.show(overview_lines(collection, None, width))
        if local is not None:
            _index(local, width)


def _index(collection: LocalCollection, width: int | None) -> None:
    searcher = collection.searcher()
    commonest = np.argsort(-searcher.scope.matrix.df, kind="stable")[:10].tolist()
    vocabulary = vocabulary_table(searcher.scope, commonest, idf_formula(searcher))
    segments: list[Block] = [[], segments_table(collection.index)] * collection.source.is_stored
    output.show([*segments, [], vocabulary])


def _word(collection: LocalCollection, word: str, as_json: bool) -> None:
    searcher = collection.searcher()
    term = searcher.term(word)
    if term is None:
        output.note(_("“{word}” has no term; `--stopwords none` keeps stop words", word=word))
    elif not term.df:
        output.note(why_unknown(term))
    if as_json:
        postings = [
            {"id": entry.id, "tf": entry.tf, "positions": entry.positions, "fields": entry.places}
            for entry in (postings_of(term) if term else [])
        ]
        output.show_json({"term": term and term.label, "df": len(postings), "postings": postings})
        return
    width = output.table_width()
    lines: list[Block] = [trace_table(searcher.analyzer, word)]
    if term and term.df:
        lines += [[], term_heading(term, ink(0), idf_formula(searcher), len(term.label) + 26)]
        lines += [postings_table(term, range(term.df), ink(0), width)]
    output.show(lines)
