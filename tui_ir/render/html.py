"""Tables and charts as HTML: a page of their own, or a fragment for a notebook."""

from html import escape

from rich.style import Style

from tui_ir.engine.scoring import spoken
from tui_ir.i18n import language
from tui_ir.render.blocks import Content, Exhibit
from tui_ir.render.palette import BAD, FAINT, GOOD
from tui_ir.render.svg import svg_text
from tui_ir.render.table import Bar, Column, Entry, Table, as_cell
from tui_ir.render.text import Headline, harmless, plain

_PAGE = """<!doctype html>
<html lang="{language}">
<meta charset="utf-8">
<title>tui-ir</title>
<style>
body {{ font-family: sans-serif; margin: 2em; }}
p {{ max-width: 45em; line-height: 1.4; }}
h2 ~ h2 {{ margin-top: 2em; break-before: page; }}
</style>
{body}
</html>
"""
# Jupyter would typeset what stands between two dollar signs, but for the classes that stop it.
_FRAGMENT = """<div class="tui-ir tex2jax_ignore mathjax_ignore">
<style>
div.tui-ir table {{ border-collapse: collapse; margin: 1em 0; border-block: 1px solid; }}
div.tui-ir caption {{ caption-side: bottom; padding: 0.5em; }}
div.tui-ir table th {{ border-bottom: 1px solid; }}
div.tui-ir table :is(th, td) {{ padding: 0.2em 0.7em; font-variant-numeric: tabular-nums; }}
</style>
{body}
</div>"""
_MOST_KEYS = 8


def html_page(content: Content) -> str:
    return _PAGE.format(language=language(), body=html_fragment(content))


def html_fragment(content: Content) -> str:
    return _FRAGMENT.format(body=html_body(content))


def html_body(content: Content) -> str:
    """The parts alone, for a page that has its own style sheet."""
    return "\n".join(map(_part, content))


def _part(part: Exhibit | str) -> str:
    if isinstance(part, Headline):
        return f"<h{part.level * 2}>{_text(part)}</h{part.level * 2}>"
    if isinstance(part, str):
        return f"<p>{_text(part)}</p>"
    return _table(part) if isinstance(part, Table) else svg_text([part])


def _table(table: Table) -> str:
    # Jupyter's own style sheet would set everything right, and outweighs ours.
    kinds = [f' style="text-align:{"left" if c.text else "right"}"' for c in table.columns]

    def line(tag: str, row: list[str]) -> str:
        cells = (f"<{tag}{kind}>{text}</{tag}>" for kind, text in zip(kinds, row, strict=True))
        return f"<tr>{''.join(cells)}</tr>"

    caption = [f"<caption>{_text(table.title)}</caption>"] if table.title else []
    titles = [
        _text(column.title) + _legend([row[n] for row in table.rows])
        for n, column in enumerate(table.columns)
    ]
    body = (line("td", list(map(_entry, table.columns, row))) for row in table.rows)
    return "\n".join(["<table>", *caption, line("th", titles), *body, "</table>"])


def _entry(column: Column, entry: Entry) -> str:
    if isinstance(entry, Bar):
        return _bar(entry, column.bar_width)
    cell = as_cell(entry)
    written = column.written(cell)
    if cell.drawn and plain(cell.drawn) == written:
        return "".join(_styled(piece.text, piece.style) for piece in cell.drawn).strip()
    return _styled(written.strip(), cell.style)


def _styled(text: str, style: Style | None) -> str:
    """A query's term, which a terminal underlines, is underlined in its ink."""
    if style and style.underline:
        return f'<b style="border-bottom:3px solid {_colour(style)}">{_text(text)}</b>'
    return f"<b>{_text(text)}</b>" if text and style and style.bold else _text(text)


def _bar(bar: Bar, width: int) -> str:
    """A bar's parts end to end, the negative ones drawn faint. `width` is in characters."""
    scale = width / bar.top if bar.top > 0 else 0
    if bar.diverging:
        size = abs(bar.value) * scale / 2
        start, style = (width / 2 - size, BAD) if bar.value < 0 else (width / 2, GOOD)
        drawn = _block(size, style, f"margin-left:{start:.2f}ch")
    else:
        parts = bar.parts or [("", min(max(bar.value, 0), bar.top), bar.style or FAINT)]
        drawn = "".join(
            _block(abs(share) * scale, style, "opacity:0.35" if share < 0 else "", label)
            for label, share, style in parts
        )
    return f'<div style="width:{width}ch;white-space:nowrap">{drawn}</div>'


def _block(width: float, style: Style, look: str = "", label: str = "") -> str:
    css = f"display:inline-block;height:0.8em;width:{width:.2f}ch;background:{_colour(style)}"
    return f'<span style="{css};{look}" title="{_text(label)}"></span>'


def _legend(entries: list[Entry]) -> str:
    bars = (entry for entry in entries if isinstance(entry, Bar))
    inks = {label: style for bar in bars for label, _share, style in bar.parts}
    keys = [
        f"{_block(1.2, style)}&nbsp;{_text(spoken(label) if label[:1] == '(' else label)}"
        for label, style in inks.items()
    ]
    return " ".join(keys[:_MOST_KEYS] + ["…"] * (len(keys) > _MOST_KEYS))


def _colour(style: Style) -> str:
    return style.color.get_truecolor().hex if style.color else "currentColor"


def _text(text: str) -> str:
    return escape(harmless(text))
