"""`explain`: one document's score, taken apart, or two set against each other."""

from argparse import Namespace
from dataclasses import asdict

from tui_ir.cli import output
from tui_ir.cli.opening import opened
from tui_ir.cli.searching import chosen_system, note_reading, searched, spec_of
from tui_ir.engine import Ranking
from tui_ir.i18n import _
from tui_ir.render.blocks import Block
from tui_ir.render.contrast import contrast_blocks, contrast_title
from tui_ir.render.explanation import full_explanation, headline
from tui_ir.render.inks import Inks
from tui_ir.render.palette import FAINT, STRONG
from tui_ir.render.query_tree import branches, tree_table
from tui_ir.render.text import span


def explain(options: Namespace) -> None:
    collection = opened(options)
    system = chosen_system(collection, options)
    ranking = searched(collection, options, 1, system)
    note_reading(ranking)
    if options.other is not None:
        _contrast(ranking, options)
        return
    explanation, rank = ranking.explain(options.document), ranking.rank_of(options.document)
    if options.json:
        rows = [
            {
                "term": row.label,
                "share": row.share,
                **row.columns,
                "fields": {name: own._asdict() for name, own in row.fields.items()},
                "steps": list(map(asdict, row.steps)),
            }
            for row in explanation.rows
        ]
        output.show_json(
            {
                "id": explanation.id,
                "rank": rank,
                "score": explanation.score,
                "contributions": explanation.contributions,
                "mismatch": explanation.mismatch,
                "rows": rows,
                "notes": ranking.notes,
            }
        )
        return
    output.note(*ranking.notes)
    facts = str(spec_of(collection, system, options))
    if rank:
        facts += " · " + _("rank {rank} of {total}", rank=rank, total=ranking.total)
    heading: list[Block] = [span(headline(explanation), STRONG), span(facts, FAINT), []]
    inks, width = Inks(ranking), output.text_width()
    if ranking.query is not None:
        doc = collection.index.doc_of(options.document)
        heading += [tree_table(branches(ranking.query), inks, doc), []]
    output.show([*heading, *full_explanation(explanation, inks, width)], options.format)


def _contrast(ranking: Ranking, options: Namespace) -> None:
    contrast = ranking.explain(options.document, options.other)
    output.note(*ranking.notes)
    if not options.json:
        blocks = contrast_blocks(contrast, Inks(ranking), output.text_width())
        output.show([span(contrast_title(contrast), STRONG), [], *blocks], options.format)
        return
    documents = [
        {
            "id": each.id,
            "rank": ranking.rank_of(each.id),
            "score": each.score,
            "contributions": each.contributions,
            "mismatch": each.mismatch,
        }
        for each in (contrast.first, contrast.second)
    ]
    output.show_json(
        {"documents": documents, "gap": contrast.gap, "differences": contrast.differences}
    )
