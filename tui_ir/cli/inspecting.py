"""`inspect`: an overview of an index, or one word's postings."""

from argparse import Namespace

import numpy as np

from tui_ir.cli import output
from tui_ir.cli.opening import opened, opened_quietly
from tui_ir.collection.base import Collection
from tui_ir.collection.local import LocalCollection, with_postings
from tui_ir.engine.query import why_unknown
from tui_ir.i18n import _
from tui_ir.render.analysis import stages_table
from tui_ir.render.blocks import Block
from tui_ir.render.overview import notes_on, overview_blocks, segments_table
from tui_ir.render.palette import FAINT, ink
from tui_ir.render.postings import postings_table, term_heading, vocabulary_table
from tui_ir.render.table import Column, Table
from tui_ir.render.text import harmless, span

_POSTINGS_ON_A_TERMINAL = 1000


def inspect(options: Namespace) -> None:
    if options.word is not None:
        _word(with_postings(opened(options), _("posting list")), options)
    elif options.json:
        output.show_json(_facts(opened(options)))
    elif options.skipped:
        skipped = list(opened(options).source.skipped)
        if options.format:
            columns = [Column(_("file"), text=True), Column(_("cause"), text=True)]
            output.show([Table(columns, skipped)], options.format)
        else:
            output.write(f"{harmless(name)}\t{harmless(why)}" for name, why in skipped)
    else:
        _overview(options)


def _facts(collection: Collection) -> dict[str, object]:
    terms, segments = None, []
    if isinstance(collection, LocalCollection):
        with output.showing_progress():
            terms = len(collection.searcher().scope.inverted_index.terms)
        parts = collection.index.readers
        segments = [{"documents": len(p.segment), "deleted": len(p.deleted)} for p in parts]
    return {
        "documents": len(collection),
        "terms": terms,
        "fields": collection.fields,
        "language": collection.language or None,
        "roles": collection.index.roles,
        "segments": segments,
        "skipped": dict(collection.source.skipped),
        "notes": notes_on(collection),
    }


def _overview(options: Namespace) -> None:
    # The overview lists the source's notes itself.
    collection = opened_quietly(options)
    with output.showing_progress():
        blocks = overview_blocks(collection, None, output.table_width())
    if isinstance(collection, LocalCollection):
        searcher = collection.searcher()
        if collection.source.is_stored:
            blocks += [[], segments_table(collection.index)]
        commonest = np.argsort(-searcher.scope.inverted_index.df, kind="stable")[:10].tolist()
        blocks += [[], vocabulary_table(searcher.scope, commonest, searcher.system.idf)]
    output.show(blocks, options.format)


def _word(collection: LocalCollection, options: Namespace) -> None:
    word = options.word
    with output.showing_progress():
        searcher = collection.searcher()
        term = searcher.term(word)
    if term is None:
        output.note(_("“{word}” has no term; `--stopwords none` keeps stop words", word=word))
    elif not term.df:
        output.note(why_unknown(term))
    if options.json:
        postings = [
            {"id": entry.id, "tf": entry.tf, "positions": entry.positions, "fields": entry.places}
            for entry in collection.postings(word)
        ]
        df = term.collection_df if term else 0
        output.show_json({"term": term and term.label, "df": df, "postings": postings})
        return
    width = output.table_width()
    blocks: list[Block] = [stages_table(searcher.analyzer, word)]
    if term and term.df:
        blocks += [
            [],
            term_heading(term, ink(0), searcher.system.idf, len(term.label) + 26),
        ]
        entries = range(term.df)[
            : _POSTINGS_ON_A_TERMINAL if width and not options.format else None
        ]
        blocks += [postings_table(term, entries, ink(0), width)]
        if len(entries) < term.df:
            note = _("The first {n:,} postings; a pipe or a file gets them all.", n=len(entries))
            blocks += [span(note, FAINT)]
    output.show(blocks, options.format)
