"""`search` and `similar`."""

from argparse import Namespace
from collections.abc import Iterable

from tui_ir.cli import hits, output
from tui_ir.cli.opening import opened
from tui_ir.collection.base import Collection
from tui_ir.engine.ranking import Ranking
from tui_ir.engine.system import System
from tui_ir.errors import SettingError
from tui_ir.i18n import _
from tui_ir.render.facets import counts_table
from tui_ir.render.palette import FAINT, STRONG
from tui_ir.render.results import Inks, hit_lines, legend, match_count, side_by_side
from tui_ir.render.text import plain, span, wrap

# Side by side, a result is “new” if the other system does not have it this far down.
_MOVEMENT_DEPTH = 1000


def chosen_system(collection: Collection, options: Namespace) -> System:
    system = collection.system(options.model)
    return system.from_grades() if options.relevant or options.irrelevant else system


def searched(collection: Collection, options: Namespace, k: int, system: System) -> Ranking:
    restrictions = {name: getattr(options, name) for name in ("fields", "filter", "mask", "sort")}
    grades = dict.fromkeys(options.relevant, 1) | dict.fromkeys(options.irrelevant, 0)
    # The system beside learns only if it asks to, so that feedback can be compared with none.
    restrictions["grades"] = grades if grades and system.learns_from_grades else None
    with output.showing_progress():
        return collection.search(options.query, system, k, options.operator, **restrictions)


def search(options: Namespace) -> None:
    if options.csv and (options.json or options.beside or options.details or options.counts):
        raise SettingError(_("--csv writes the hits alone, and goes with no other output"))
    collection = opened(options)
    system = chosen_system(collection, options)
    ranking = searched(collection, options, options.k, system)
    counts = {field: ranking.counts(field) for field in options.counts}
    facts = " · ".join(filter(None, (str(system), collection.language)))
    more: dict[str, object] = {"query": ranking.understood, "counts": counts}
    if ranking.query is not None and ranking.before is not None:
        more["expanded"] = {e.term.label: e.count * e.boost for e in ranking.query.terms}
    if options.beside:
        beside = collection.system(options.beside)
        other = searched(collection, options, max(options.k, _MOVEMENT_DEPTH), beside)
        more["beside"] = [{"id": hit.id, "score": hit.score} for hit in other[: options.k]]
    if options.json:
        _show_json(ranking, more)
        return
    if options.csv:
        output.note(*ranking.notes)
        output.write([hits.as_csv(ranking).removesuffix("\n")])
        return
    if options.beside:
        output.note(*dict.fromkeys(ranking.notes + other.notes))
        rankings = (ranking.to_depth(max(options.k, _MOVEMENT_DEPTH)), other)
        names = (str(system), str(beside))
        output.show(side_by_side(rankings, names, options.k, output.text_width()))
    else:
        _show(ranking, facts, filter(None, (options.query, options.filter, options.mask)))
    if options.details:
        # It brings the plots, which every other search would wait for.
        from tui_ir.render.details import detail_blocks

        first = int(ranking.numbers[0]) if len(ranking) else None
        output.show([[], *detail_blocks(ranking, first, output.text_width())])
    for field, found in counts.items():
        if found:
            top = max(found.values())
            output.show([[], counts_table(field, list(found.items()), top)])


def similar(options: Namespace) -> None:
    collection = opened(options)
    with output.showing_progress():
        ranking = collection.similar(options.document, options.model, options.k)
    if options.json:
        _show_json(ranking, {})
    else:
        _show(ranking, f"{options.model or 'tfidf'} · {collection.language}", ())


def _show_json(ranking: Ranking, more: dict[str, object]) -> None:
    found = hits.as_json(ranking)
    output.show_json({"total": ranking.total, "hits": found, "notes": ranking.notes, **more})


def _show(ranking: Ranking, system: str, queries: Iterable[str]) -> None:
    output.note(*ranking.notes)
    if output.table_width() is None:
        output.write(hits.as_lines(ranking, queries))
    elif len(ranking):
        inks, width = Inks(ranking), output.text_width()
        heading = span(match_count(ranking), STRONG) + span(f" · {system}   ", FAINT)
        lines = [heading + legend(inks, width - len(plain(heading)))]
        if ranking.understood:
            lines += wrap(span(f"= {ranking.understood}", FAINT), width, 2)
        lines += hit_lines(ranking, range(len(ranking)), inks, width, None, ranking.before)
        output.show(lines)
