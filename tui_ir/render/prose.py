"""What a file gets as headlines, paragraphs and exhibits, laid out for a terminal."""

from tui_ir.render.blocks import Block
from tui_ir.render.export import Content
from tui_ir.render.palette import KEY, STRONG
from tui_ir.render.text import Headline, paragraphs


def prose_blocks(content: Content, width: int, spaced: bool = True) -> list[Block]:
    """If `spaced`, an empty line stands between each two parts."""
    blocks: list[Block] = []
    for part in content:
        blocks += [[]] * (spaced and bool(blocks))
        if isinstance(part, Headline):
            blocks += paragraphs([part], width, KEY if part.level == 1 else STRONG)
        else:
            blocks += paragraphs([part], width) if isinstance(part, str) else [part]
    return blocks
