"""Draws a terminal's cells as an image, in DejaVu Sans Mono.

Blocks and Braille are drawn as shapes, as terminals do: the font's blocks leave seams between
cells, and it has no Braille.
"""

from functools import cache

from PIL import Image, ImageDraw, ImageFont
from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

FONT_SIZE, WIDTH, HEIGHT, BASELINE = 25, 15, 29, 23
MARGIN = 14

Colour = tuple[int, int, int]

# The left, top, right and bottom of what each block fills, in eighths of a cell.
BLOCKS = {
    "▀": (0, 0, 8, 4),
    "▐": (4, 0, 8, 8),
    **{block: (0, 0, eighths, 8) for eighths, block in enumerate("▏▎▍▌▋▊▉█", 1)},
    **{block: (0, 8 - eighths, 8, 8) for eighths, block in enumerate("▁▂▃▄▅▆▇", 1)},
}
BLANK_BRAILLE = 0x2800
# The column and row of the dot that each bit of a Braille character raises.
BRAILLE_DOTS = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]
DOT_RADIUS = 2.5


def draw_screen(lines: list[list[Segment]]) -> Image.Image:
    cells = []
    for row, line in enumerate(lines):
        column = 0
        for text, style, _control in line:
            for character in text:
                corner = MARGIN + column * WIDTH, MARGIN + row * HEIGHT
                cells.append((corner, character, style or Style()))
                column += cell_len(character)

    size = Segment.get_line_length(lines[0]) * WIDTH + 2 * MARGIN, len(lines) * HEIGHT + 2 * MARGIN
    _ink, margin_colour = _colours(cells[len(cells) // 2][2])
    image = Image.new("RGB", size, margin_colour)
    for (x, y), character, style in cells:
        ink, paper = _colours(style)
        image.paste(paper, (x, y, x + WIDTH, y + HEIGHT))
        image.paste(ink, (x, y), _glyph(character, style))
    return image


def _colours(style: Style) -> tuple[Colour, Colour]:
    ink = style.color.get_truecolor() if style.color else (255, 255, 255)
    paper = style.bgcolor.get_truecolor(foreground=False) if style.bgcolor else (0, 0, 0)
    return (paper, ink) if style.reverse else (ink, paper)


@cache
def _glyph(character: str, style: Style) -> Image.Image:
    """How much ink each pixel of the cell gets."""
    mask = Image.new("L", (WIDTH, HEIGHT))
    pen, ink = ImageDraw.Draw(mask), 160 if style.dim else 255
    if character in BLOCKS:
        left, top, right, bottom = (eighths / 8 for eighths in BLOCKS[character])
        box = left * WIDTH, top * HEIGHT, right * WIDTH, bottom * HEIGHT
        mask.paste(ink, tuple(map(round, box)))
    elif 0 <= (dots := ord(character) - BLANK_BRAILLE) < 256:
        for bit, (column, row) in enumerate(BRAILLE_DOTS):
            if dots >> bit & 1:
                centre = int((column + 0.5) * WIDTH / 2), int((row + 0.5) * HEIGHT / 4)
                pen.circle(centre, DOT_RADIUS, ink)
    else:
        # Box-drawing characters have no bold form, nor a slanted one.
        is_line = "─" <= character <= "╿"
        font = _font(bool(style.bold) and not is_line, bool(style.italic) and not is_line)
        pen.text((0, BASELINE), character, ink, font, anchor="ls")
    for wanted, y in (style.underline, BASELINE + 3), (style.strike, HEIGHT // 2):
        if wanted:
            pen.line((0, y, WIDTH, y), ink, 2)
    return mask


@cache
def _font(bold: bool, italic: bool) -> ImageFont.FreeTypeFont:
    variant = "Bold" * bold + "Oblique" * italic
    name = f"DejaVuSansMono-{variant}.ttf" if variant else "DejaVuSansMono.ttf"
    try:
        return ImageFont.truetype(name, FONT_SIZE)
    except OSError:
        raise SystemExit(f"{name} is missing: install DejaVu (Debian's fonts-dejavu)") from None
