"""`search`, `similar` and `explain`."""

from argparse import Namespace
from dataclasses import asdict

from tui_ir.cli import output
from tui_ir.cli.opening import opened
from tui_ir.engine.ranking import Ranking
from tui_ir.i18n import _
from tui_ir.render.explanation import full_explanation, headline
from tui_ir.render.palette import FAINT, STRONG
from tui_ir.render.passages import summary
from tui_ir.render.results import Inks, hit_lines, legend, match_count
from tui_ir.render.text import harmless, joined, plain, span


def search(options: Namespace) -> None:
    collection = opened(options)
    with output.showing_progress():
        ranking = collection.search(options.query, options.model, options.k, options.operator)
    _show(ranking, f"{collection.system(options.model)} · {collection.language}", options.json)


def similar(options: Namespace) -> None:
    collection = opened(options)
    with output.showing_progress():
        ranking = collection.similar(options.document, options.model, options.k)
    _show(ranking, f"{options.model or 'tfidf'} · {collection.language}", options.json)


def _show(ranking: Ranking, system: str, as_json: bool) -> None:
    if as_json:
        shares = ranking.scorer.shares(ranking.numbers)
        hits = [
            {"id": hit.id, "score": hit.score, "contributions": parts}
            for hit, parts in zip(ranking, shares, strict=True)
        ]
        output.show_json({"total": ranking.total, "hits": hits, "notes": ranking.notes})
        return
    output.note(*ranking.notes)
    inks, width = Inks(ranking), output.text_width()
    if output.table_width() is None:
        for rank, hit in enumerate(ranking, 1):
            parts = summary(ranking.scorer.scope.index, hit.number, inks.terms, (80, 120))
            text = plain(joined(span(": "), parts))
            output.write([f"{rank}\t{harmless(hit.id)}\t{hit.score:.6g}\t{text}"])
    elif len(ranking):
        heading = span(match_count(ranking), STRONG) + span(f" · {system}   ", FAINT)
        heading += legend(inks, width - len(plain(heading)))
        output.show([heading, *hit_lines(ranking, range(len(ranking)), inks, width)])


def explain(options: Namespace) -> None:
    collection = opened(options)
    with output.showing_progress():
        ranking = collection.search(options.query, options.model, 1, options.operator)
    explanation, rank = ranking.explain(options.document), ranking.rank_of(options.document)
    if options.json:
        rows = [
            {
                "term": row.label,
                "share": row.share,
                **row.columns,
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
    facts = str(collection.system(options.model))
    if rank:
        facts += " · " + _("rank {rank} of {total}", rank=rank, total=ranking.total)
    heading = [span(headline(explanation), STRONG), span(facts, FAINT), []]
    output.show(heading + full_explanation(explanation, Inks(ranking), output.text_width()))
