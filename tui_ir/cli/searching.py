"""`search` and `similar`."""

from argparse import Namespace
from collections.abc import Iterable

from tui_ir.cli import hits, output
from tui_ir.cli.opening import opened
from tui_ir.collection.base import Collection
from tui_ir.collection.local import with_postings
from tui_ir.engine import Ranking, System
from tui_ir.errors import SettingError
from tui_ir.i18n import _
from tui_ir.render.blocks import Block
from tui_ir.render.facets import counts_table
from tui_ir.render.hit_lists import hit_table
from tui_ir.render.inks import Inks, legend
from tui_ir.render.palette import FAINT, STRONG
from tui_ir.render.results import hit_lines, match_count, side_by_side
from tui_ir.render.text import plain, span, wrap

# Side by side, a result is “new” if the other system does not have it this far down.
_MOVEMENT_DEPTH = 1000
_USUAL_K = 10


def chosen_system(collection: Collection, options: Namespace) -> System:
    system = collection.system(options.model)
    has_grades = options.relevant or options.irrelevant
    return collection.learning_from_grades(system) if has_grades else system


def searched(collection: Collection, options: Namespace, k: int | None, system: System) -> Ranking:
    restrictions = {name: getattr(options, name) for name in ("fields", "filter", "mask", "sort")}
    grades = dict.fromkeys(options.relevant, 1) | dict.fromkeys(options.irrelevant, 0)
    # The `--beside` system gets the grades only if it asks, so feedback can be compared with none.
    restrictions["grades"] = grades if grades and system.learns_from_grades else None
    with output.showing_progress():
        return collection.search(options.query, system, k, options.operator, **restrictions)


def spec_of(collection: Collection, system: System, options: Namespace) -> System:
    """The system that ranked, with every boost that it used."""
    return collection.in_full(system.set("fields", options.fields) if options.fields else system)


def note_reading(ranking: Ranking) -> None:
    """Say how the query was understood if an operator acted, since one is easily typed unawares."""
    if ranking.has_syntax:
        output.note(_("the query was understood as: {query}", query=ranking.understood))


def search(options: Namespace) -> None:
    is_csv = options.format == "csv"
    if is_csv and (options.beside or options.details or options.counts):
        raise SettingError(_("--csv writes the hits alone, and goes with no other output"))
    has_more = options.beside or options.details or options.counts
    if options.quickfix and (options.format or options.json or has_more):
        raise SettingError(_("--quickfix writes the hits alone, and goes with no other output"))
    k = _USUAL_K if options.k is None else options.k
    collection = opened(options)
    system = chosen_system(collection, options)
    ranking = searched(collection, options, options.k if is_csv else k, system)
    note_reading(ranking)
    counts = {field: ranking.counts(field) for field in options.counts}
    beside = collection.system(options.beside) if options.beside else None
    other = searched(collection, options, max(k, _MOVEMENT_DEPTH), beside) if beside else None
    if options.json:
        more: dict[str, object] = {"query": ranking.understood, "counts": counts}
        if ranking.query is not None and ranking.before is not None:
            more["expanded"] = {e.term.label: e.count * e.boost for e in ranking.query.terms}
        if other is not None:
            more["beside"] = [{"id": hit.id, "score": hit.score} for hit in other[:k]]
        _show_json(ranking, more)
        return
    output.note(*dict.fromkeys(ranking.notes + ([] if other is None else other.notes)))
    blocks: list[Block] = []
    if other is not None:
        rankings, names = (ranking.to_depth(max(k, _MOVEMENT_DEPTH)), other), (system, beside)
        blocks.append(side_by_side(rankings, list(map(str, names)), k, output.text_width()))
    elif options.quickfix:
        output.write(hits.as_quickfix(ranking))
    elif options.format:
        blocks.append(hit_table(ranking))
    else:
        facts = " · ".join(
            filter(None, (str(spec_of(collection, system, options)), collection.language))
        )
        _show_hits(ranking, facts, filter(None, (options.query, options.filter, options.mask)))
    if options.details:
        # Imported late, since it loads every model, which other searches need not wait for.
        from tui_ir.render.insights import insight_blocks

        first = int(ranking.docs[0]) if len(ranking) else None
        blocks += [[], *insight_blocks(ranking, first, output.text_width())]
    for field, found in counts.items():
        if found:
            blocks += [[], counts_table(field, list(found.items()), max(found.values()))]
    output.show(blocks, options.format)


def similar(options: Namespace) -> None:
    collection = with_postings(opened(options), _("similar documents"))
    with output.showing_progress():
        ranking = collection.similar(options.document, options.model, options.k)
    if options.json:
        _show_json(ranking, {})
        return
    output.note(*ranking.notes)
    if options.format:
        output.show([hit_table(ranking)], options.format)
    else:
        _show_hits(ranking, f"{options.model or 'tfidf'} · {collection.language}", ())


def _show_json(ranking: Ranking, more: dict[str, object]) -> None:
    found = hits.as_json(ranking)
    output.show_json({"total": ranking.total, "hits": found, "notes": ranking.notes, **more})


def _show_hits(ranking: Ranking, system: str, queries: Iterable[str]) -> None:
    if output.table_width() is None:
        output.write(hits.as_lines(ranking, queries))
    elif len(ranking):
        inks, width = Inks(ranking), output.text_width()
        heading = span(match_count(ranking), STRONG) + span(f" · {system}   ", FAINT)
        lines = [heading + legend(inks, width - len(plain(heading)))]
        if ranking.understood and not ranking.has_syntax:
            lines += wrap(span(f"= {ranking.understood}", FAINT), width, 2)
        titles, *rows = hit_lines(ranking, range(len(ranking)), inks, width, None, ranking.before)
        lines += [titles, *hits.with_links(ranking, rows)]
        output.show(lines)
