"""What lies behind a ranking: our model at work, or the request that a server was sent."""

import json

from tui_ir.engine import LocalRanking, Ranking
from tui_ir.render.blocks import Block
from tui_ir.render.insights import insight_blocks
from tui_ir.render.text import span, wrap


def detail_blocks(
    ranking: Ranking, doc: int | None, *size: int, is_brief: bool = False
) -> list[Block]:
    """`size` is a width and, optionally, a height."""
    if isinstance(ranking, LocalRanking):
        return insight_blocks(ranking, doc, *size, is_brief=is_brief)
    request = json.dumps(ranking.request, indent=1, ensure_ascii=False) if ranking.request else ""
    return [
        line
        for text in request.splitlines()
        for line in wrap(span(text), size[0], min(len(text) - len(text.lstrip()) + 1, size[0] // 2))
    ]
