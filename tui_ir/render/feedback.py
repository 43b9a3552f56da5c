"""A query as feedback rewrote it: each term's weight before and after, or round by round."""

from tui_ir.engine import LocalRanking
from tui_ir.engine.models import RELEVANCE_WEIGHT, CosineScorer, Rewriting
from tui_ir.i18n import _, ngettext
from tui_ir.render.blocks import Block
from tui_ir.render.inks import Inks
from tui_ir.render.numbers import decimal, exact
from tui_ir.render.palette import FAINT, GOOD
from tui_ir.render.table import Bar, Cell, Column, Entry, Table
from tui_ir.render.text import span, wrap


def rewriting_blocks(insight: Rewriting, ranking: LocalRanking, width: int) -> list[Block]:
    index, inks, last = ranking.scorer.scope.index, Inks(ranking), insight.rounds[-1]
    origin = (
        _("{method}, from your grades of {ids}")
        if insight.from_grades
        else _("{method}, from the top documents {ids}")
    )
    used = [(doc, "") for doc in last.docs.tolist()] + [(d, " ✗") for d in last.against.tolist()]
    ids = ", ".join(index.id_of(doc) + mark for doc, mark in used[:12]) + "…" * (len(used) > 12)
    blocks = wrap(span(origin.format(method=insight.method, ids=ids), FAINT), width)[:2]
    if insight.method == "bim":
        return [*blocks, *_rounds(insight, ranking, inks, width)]
    if insight.method == "rocchio" and isinstance(ranking.scorer, CosineScorer):
        # The query's point has moved, and its terms are as they were.
        return [*blocks]
    was = {entry.term.label: entry.count * entry.boost for entry in insight.original}
    now = {entry.term.label: entry.count * entry.boost for entry in last.terms}
    rows: list[list[Entry]] = [
        [
            Cell(label, drawn=inks[label].label(label)),
            Cell(was[label], FAINT) if label in was else Cell(None, GOOD, text=_("new")),
            weight,
            Bar(weight, max(now.values()), inks[label].style),
        ]
        for label, weight in sorted(now.items(), key=lambda entry: -entry[1])
    ]
    columns = [
        Column(_("term"), text=True, least=14),
        Column(_("was"), format=decimal),
        Column(_("now"), format=decimal),
        Column.of_bars(24),
    ]
    return [*blocks, Table(columns, rows)]


def _rounds(insight: Rewriting, ranking: LocalRanking, inks: Inks, width: int) -> list[Block]:
    size, rows = ranking.scorer.scope.index.collection_size, list[list[Entry]]()
    for count, terms in enumerate([insight.original, *(found.terms for found in insight.rounds)]):
        for entry in terms:
            known = {
                "N": size,
                "df": entry.term.collection_df,
                "R": entry.relevant[0],
                "r": entry.relevant[1],
            }
            label = entry.term.label
            rows.append(
                [
                    Cell(count, drawn=None if entry is terms[0] else []),
                    Cell(label, drawn=inks[label].label(label)),
                    *known.values(),
                    float(RELEVANCE_WEIGHT.evaluate(known)),
                ]
            )
    columns = [
        Column(_("round")),
        Column(_("term"), text=True, least=7),
        # N never changes and R seldom does, so they are the first to make room.
        Column("N", optional=4, format=exact),
        Column("n", optional=2, format=exact),
        Column("R", optional=3, format=exact),
        Column("r", optional=1, format=exact),
        Column(_("weight"), format=decimal),
    ]
    count = len(insight.rounds)
    ending = (
        ngettext("Settled after {n} round.", "Settled after {n} rounds.", count)
        if insight.settled
        else _("Stopped, unsettled, after {n} rounds.", n=count)
    )
    if (cutoff := ranking.scorer.cutoff) is not None:
        ending += " " + _(
            "The odds of relevance pass 1 at a score of {score}.", score=decimal(cutoff)
        )
    return [*wrap(span(ending), width), Table(columns, rows)]
