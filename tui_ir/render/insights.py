"""What lies behind a ranking: our model at work, or the request that a server was sent."""

import json
from collections.abc import Iterator

from tui_ir.engine import HubsAndAuthorities, LocalRanking, PageRank, Ranking
from tui_ir.engine.models import (
    DenseScorer,
    FusedScorer,
    LatentScorer,
    Rewriting,
)
from tui_ir.engine.scoring import FormulaScorer
from tui_ir.i18n import _
from tui_ir.plumbing.rounding import number
from tui_ir.render.blocks import Block, Picture
from tui_ir.render.feedback import rewriting_blocks
from tui_ir.render.formulas import definition_lines, formula_lines
from tui_ir.render.inks import Inks
from tui_ir.render.links import (
    hits_blocks,
    pagerank_blocks,
)
from tui_ir.render.maps import dense_blocks, latent_blocks
from tui_ir.render.text import Line, span, wrap
from tui_ir.render.venn import MOST_SETS, QueryVenn, operands_of


def insight_blocks(
    ranking: Ranking, doc: int | None, width: int, height: int = 40, *, is_brief: bool = False
) -> list[Block]:
    """What the model has to show of its work, and then its formula if it has one.

    There may be more lines than `height`, which is how many are seen without scrolling.
    If `is_brief`, the formula comes only when there is nothing else.
    """
    if not isinstance(ranking, LocalRanking):
        return list(_request_lines(ranking.request, width))
    scorer, blocks = ranking.scorer, list[Block]()
    for insight in scorer.insights:
        blocks += [*_blocks(insight, ranking, doc, width, height), []]
    if is_brief and blocks:
        return blocks[:-1]
    clause, index = scorer.query.clause, scorer.scope.index
    if clause and not scorer.ranked and len(operands_of(clause)) <= MOST_SETS:
        inks = Inks(ranking)
        venn = QueryVenn(clause, index.size, index.id_of, lambda label: inks[label].style)
        lines = venn.lines(venn.satisfying(clause), width, min(height, 16))
        blocks += [Picture(lines, [venn.table()]), []]
    elif isinstance(scorer, FormulaScorer):
        blocks += [*formula_lines(scorer.formula, width), []]
    elif isinstance(scorer, FusedScorer):
        blocks += _fusion(scorer, Inks(ranking), width)
    return blocks[:-1]


def _fusion(fused: FusedScorer, inks: Inks, width: int) -> list[Block]:
    name = fused.scaled.show()
    shares = [f"{number(weight)}·{name}({label})" for label, (weight, _s) in fused.parts.items()]
    definitions = [(_("score"), " + ".join(shares)), (name, fused.scaled.definition.show())]
    blocks: list[Block] = [*definition_lines(definitions, width), []]
    for label, (_weight, part) in fused.parts.items():
        if isinstance(part, FormulaScorer):
            blocks += [inks[label].label(label), *formula_lines(part.formula, width), []]
    return blocks


def _blocks(
    insight: object, ranking: LocalRanking, doc: int | None, width: int, height: int
) -> list[Block]:
    match insight:
        case Rewriting():
            return rewriting_blocks(insight, ranking, width)
        case LatentScorer():
            return latent_blocks(insight, ranking, width, height)
        case DenseScorer():
            return dense_blocks(insight, ranking, width, height)
        case PageRank():
            return pagerank_blocks(insight, ranking, doc, width, height)
    assert isinstance(insight, HubsAndAuthorities)
    return hits_blocks(insight, ranking, width)


def _request_lines(request: object, width: int) -> Iterator[Line]:
    for text in json.dumps(request, indent=1, ensure_ascii=False).splitlines() if request else ():
        yield from wrap(span(text), width, min(len(text) - len(text.lstrip()) + 1, width // 2))
