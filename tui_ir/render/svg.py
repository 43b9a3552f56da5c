"""Tables, charts and heat maps as SVG, on white, for a report."""

from collections.abc import Iterable, Sequence
from math import ceil
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from rich.cells import cell_len

from tui_ir.i18n import _
from tui_ir.render.blocks import Exhibit
from tui_ir.render.chart import Axis, Chart, Series
from tui_ir.render.heat_map import HeatMap
from tui_ir.render.numbers import decimal, exact
from tui_ir.render.palette import Ink
from tui_ir.render.table import Table
from tui_ir.render.text import clip, harmless, paragraphs, plain, span

# Okabe and Ito's own colours, which are meant for paper; the palette lightens them for a screen.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#000000", "#d55e00", "#56b4e9")
_GREY = "#777777"
# The palette's ●▲■◆×▼, as paths from their middles.
_SHAPES = (
    "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0z",
    "m0-5.5l5 9h-10z",
    "m-4-4h8v8h-8z",
    "m0-5.5l5.5 5.5l-5.5 5.5l-5.5-5.5z",
    "m-4-4l8 8m0-8l-8 8",
    "m0 5.5l5-9h-10z",
)
_NAMESPACE = "http://www.w3.org/2000/svg"
_INK, _GRID = "#222222", "#e3e3e3"
_WIDTH, _LEFT, _RIGHT, _TOP, _BOTTOM = 640, 84, 616, 44, 384
_LINE_HEIGHT, _LETTER_WIDTH = 22, 8
_MOST_TICKS, _LONGEST_TITLE = 7, 66


class _Drawing:
    """One exhibit's picture. Text enters only as an element's content, which is escaped."""

    def __init__(self) -> None:
        self._root = Element("svg", xmlns=_NAMESPACE)
        self._root.attrib |= {"font-family": "Helvetica, Arial, sans-serif", "font-size": "14"}
        self.add("rect", width="100%", height="100%", fill="white")

    def label(self, title: str, across: str, up: str) -> None:
        """Write a plot's title and the names of its axes."""
        middle = (_LEFT + _RIGHT) / 2
        self.text(middle, 22, plain(clip(span(title), _LONGEST_TITLE)), font_weight="bold")
        self.text(middle, _BOTTOM + 40, across)
        self.text(-(_TOP + _BOTTOM) / 2, 16, up, transform="rotate(-90)")

    def add(self, tag: str, **attributes: str | float) -> Element:
        written = {
            name.replace("_", "-"): value if isinstance(value, str) else f"{value:.6g}"
            for name, value in attributes.items()
        }
        return SubElement(self._root, tag, written)

    def text(
        self, x: float, y: float, text: str, anchor: str = "middle", **style: str | float
    ) -> None:
        """`y` is the middle of the letters."""
        element = self.add("text", x=x, y=y + 5, text_anchor=anchor, **{"fill": _INK, **style})
        # XML forbids U+FFFE and U+FFFF.
        element.text = harmless(text).replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")

    def line(
        self, points: Iterable[tuple[float, float]], colour: str, **style: str | float
    ) -> None:
        written = " ".join(f"{x:.6g},{y:.6g}" for x, y in points)
        self.add("polyline", points=written, fill="none", stroke=colour, **style)

    def marker(self, x: float, y: float, ink: Ink) -> None:
        """The markers of all inks but the first are hollow, so that none hides another."""
        colour, shape = colour_of(ink), _SHAPES[(ink.number or 0) % len(_SHAPES)]
        fill = colour if ink.number == 0 else "none"
        self.add("path", d=f"M{x:.6g} {y:.6g}{shape}", fill=fill, stroke=colour, stroke_width=1.6)

    def curve(self, points: Sequence[tuple[float, float]], one: Series) -> None:
        colour, dashes = colour_of(one.ink), "7 4" if one.stepped else "none"
        if one.joined:
            self.line(
                points, colour, stroke_width=2, stroke_dasharray=dashes, stroke_linejoin="round"
            )
        elif not one.marked:
            for x, y in points:
                self.add("circle", cx=x, cy=y, r=1.5, fill=colour)

    def finished(self, width: float, height: float) -> Element:
        return _sized(self._root, width, height)


def colour_of(ink: Ink) -> str:
    return _GREY if ink.number is None else _COLOURS[ink.number % len(_COLOURS)]


def _sized(picture: Element, width: float, height: float) -> Element:
    size = {"width": str(ceil(width)), "height": str(ceil(height))}
    picture.attrib |= size | {"viewBox": "0 0 {width} {height}".format(**size)}
    return picture


def svg_text(exhibits: Sequence[Exhibit]) -> str:
    """One picture, with each exhibit under the one before."""
    whole, width, height = Element("svg", xmlns=_NAMESPACE), 0, 0
    for picture in map(_picture, exhibits):
        picture.set("y", str(height))
        whole.append(picture)
        width = max(width, int(picture.attrib["width"]))
        height += int(picture.attrib["height"])
    indent(_sized(whole, width, height))
    return tostring(whole, encoding="unicode") + "\n"


def _picture(exhibit: Exhibit) -> Element:
    if isinstance(exhibit, Table):
        return _table(exhibit)
    return _chart(exhibit) if isinstance(exhibit, Chart) else _heat_map(exhibit)


def _table(table: Table) -> Element:
    columns, rows = table.cells()
    drawing, left = _Drawing(), _LINE_HEIGHT
    for n, column in enumerate(columns):
        texts = [column.title, *(column.written(row[n]) for row in rows)]
        bolds = [False, *(row[n].is_bold for row in rows)]
        right = left + _LETTER_WIDTH * (max(map(cell_len, texts)) + 1)
        x, anchor = (left, "start") if column.text else (right, "end")
        for line, (text, is_bold) in enumerate(zip(texts, bolds, strict=True), 1):
            weight = "bold" if is_bold else "normal"
            drawing.text(x, line * _LINE_HEIGHT, text, anchor, font_weight=weight)
        left = right + _LINE_HEIGHT
    bottom = (len(rows) + 1.5) * _LINE_HEIGHT
    for y in 0.5 * _LINE_HEIGHT, 1.5 * _LINE_HEIGHT, bottom:
        drawing.line([(_LINE_HEIGHT / 2, y), (left - _LINE_HEIGHT / 2, y)], _INK)
    width = max(left, _WIDTH if table.title else 0)
    for caption in paragraphs([table.title] if table.title else [], width // _LETTER_WIDTH):
        bottom += _LINE_HEIGHT
        drawing.text(_LINE_HEIGHT / 2, bottom, plain(caption), "start")
    return drawing.finished(width, bottom + _LINE_HEIGHT)


def ticks_of(axis: Axis) -> list[float]:
    return next((ticks for ticks in axis.tickings() if len(ticks) <= _MOST_TICKS), axis.ends)


def _chart(chart: Chart) -> Element:
    across, up = chart.across, chart.up
    drawing = _Drawing()
    drawing.label(chart.title, across.label, up.label)

    def at(x: float, y: float) -> tuple[float, float]:
        return (
            _LEFT + (x - across.low) / across.extent * (_RIGHT - _LEFT),
            _BOTTOM - (y - up.low) / up.extent * (_BOTTOM - _TOP),
        )

    for tick in ticks_of(across):
        x, _y = at(tick, up.low)
        drawing.line([(x, _TOP), (x, _BOTTOM + 5)], _GRID)
        drawing.text(x, _BOTTOM + 17, exact(tick))
    for tick in ticks_of(up):
        _x, y = at(across.low, tick)
        drawing.line([(_LEFT - 5, y), (_RIGHT, y)], _GRID)
        drawing.text(_LEFT - 9, y, exact(tick), "end")
    drawing.line([(_LEFT, _TOP), (_LEFT, _BOTTOM), (_RIGHT, _BOTTOM)], _INK)

    named: list[tuple[float, float]] = []
    for number, one in enumerate(chart.series):
        points = list(map(at, one.x, one.y))
        drawing.curve(points, one)
        for n in one.marked_points(number):
            drawing.marker(*points[n], one.ink)
        for name, (x, y) in zip(one.names, points, strict=False):
            # The names of points that meet go one under another.
            while any(abs(x - a) < 60 and abs(y - b) < 14 for a, b in named):
                y += 14
            named.append((x, y))
            drawing.text(x + 8, y, name, "start")
    if chart.cursor:
        x, y = at(*chart.cursor)
        drawing.add("circle", cx=x, cy=y, r=9, fill="none", stroke=_INK, stroke_width=1.6)
    return drawing.finished(*_legend(drawing, chart.series))


def _legend(drawing: _Drawing, series: Sequence[Series]) -> tuple[float, float]:
    """Draw the legend under the plot, and give the size that the picture then needs."""
    x, y, width = _LEFT, _BOTTOM + 46, _WIDTH
    for one in series:
        if not one.label:
            continue
        size = 56 + _LETTER_WIDTH * cell_len(one.label)
        if x == _LEFT or x + size > _WIDTH:
            x, y = _LEFT, y + _LINE_HEIGHT
        drawing.curve([(x, y), (x + 30, y)], one)
        if one.marked:
            drawing.marker(x + 15, y, one.ink)
        drawing.text(x + 37, y, one.label, "start")
        x += size
        width = max(width, x)
    return width, y + _LINE_HEIGHT


def _heat_map(heat_map: HeatMap) -> Element:
    drawing, values = _Drawing(), heat_map.values
    drawing.label(heat_map.title, heat_map.across, heat_map.down)
    rows, columns = values.shape
    width, height = (_RIGHT - _LEFT) / columns, (_BOTTOM - _TOP) / rows
    for row in range(rows):
        for column in range(columns):
            x, y = _LEFT + column * width, _TOP + row * height
            paper, ink = heat_map.colours(row, column)
            drawing.add("rect", x=x, y=y, width=width, height=height, fill=paper, stroke=paper)
            if width >= 36 and height >= 14:
                figure = decimal(values[row, column])
                drawing.text(x + width / 2, y + height / 2, figure, fill=ink, font_size=12)
    row, column = heat_map.best
    x, y = _LEFT + column * width, _TOP + row * height
    drawing.add(
        "rect", x=x, y=y, width=width, height=height, fill="none", stroke="black", stroke_width=2.5
    )
    for row in range(0, rows, ceil(16 / height)):
        drawing.text(
            _LEFT - 6, _TOP + (row + 0.5) * height, heat_map.rows[row], "end", font_size=12
        )
    widest = _LETTER_WIDTH * max(map(cell_len, heat_map.columns)) + 4
    for column in range(0, columns, ceil(widest / width)):
        drawing.text(
            _LEFT + (column + 0.5) * width, _BOTTOM + 14, heat_map.columns[column], font_size=12
        )
    key = _(
        "Lighter is higher, from {low:.4f} to {high:.4f}. The best is framed.",
        low=values.min(),
        high=values.max(),
    )
    drawing.text((_LEFT + _RIGHT) / 2, _BOTTOM + 66, key, font_size=12)
    return drawing.finished(_WIDTH, _BOTTOM + 86)
