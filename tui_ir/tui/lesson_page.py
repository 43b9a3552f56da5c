"""A lesson as one web page: each slide's caption under the panes that the explorer draws for it."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from html import escape
from os import PathLike, fspath
from string import Template

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from tui_ir.i18n import _, language
from tui_ir.render.text import Line, harmless
from tui_ir.teaching.lessons.captions import Paragraph
from tui_ir.teaching.lessons.catalogue import find_lesson
from tui_ir.tui.app import Explorer
from tui_ir.tui.handouts import screen_lines
from tui_ir.tui.lesson.bar import LessonBar
from tui_ir.tui.lesson.staging import Slide, StagedLesson, stage
from tui_ir.tui.look import THEMES, Look

_COLUMNS, _ROWS = 110, 32
_PAGE = Template("""<!doctype html>
<html lang="$language">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>$title</title>
<style>
body { margin: 0; background: $paper; color: $ink; font: clamp(15px, 2.6vh, 30px)/1.35 sans-serif; }
section, nav { width: min(96vw, 150vh); margin: 0 auto; }
section { container-type: inline-size; padding-bottom: 3em; }
pre { margin: 0.4em 0; font: ${size}cqw/1.16 "DejaVu Sans Mono", Menlo, Consolas, monospace; }
pre span { display: inline-block; }
pre i { display: inline-block; width: 1ch; font-style: inherit; text-align: center; }
pre i.wide { width: 2ch; }
h2 { margin: 0.3em 0; font-size: 1.1em; }
p { margin: 0; }
code, .question h2, .formula, .item b { color: $accent; }
.formula { text-align: center; }
.item { padding-left: 1em; text-indent: -1em; }
.text { padding-top: 12vh; font-size: 1.3em; }
.text p { margin: 0.8em 0; }
nav { position: fixed; inset: auto 0 0; display: flex; gap: 1em; align-items: center;
  padding: 0.3em 0; background: $paper; font-size: 0.8em; }
h1 { flex: 1; margin: 0; font: inherit; opacity: 0.7; }
button { padding: 0.1em 1em; border: 1px solid; border-radius: 4px; background: none;
  color: inherit; font: inherit; cursor: pointer; }
button:disabled { opacity: 0.3; }
@media print { section { display: block; break-inside: avoid; print-color-adjust: exact;
  background: $paper; } nav { display: none; } }
$styles
</style>
$slides
<nav><h1>$title</h1><span id="place"></span>
<button id="back" aria-label="$back">←</button><button id="next" aria-label="$next">→</button></nav>
<script>
const slides = document.querySelectorAll("section");
const [place, back, next] = ["place", "back", "next"].map(id => document.getElementById(id));
let at = 0;
function show(number) {
  at = Math.max(0, Math.min(number, slides.length - 1));
  slides.forEach((slide, n) => slide.hidden = n !== at);
  place.textContent = (at + 1) + " / " + slides.length;
  back.disabled = at === 0;
  next.disabled = at === slides.length - 1;
  history.replaceState(null, "", "#" + (at + 1));
}
const steps = {ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1, Home: -1e6, End: 1e6};
onkeydown = event => {
  if (event.key in steps && !(event.altKey || event.metaKey || event.ctrlKey)) {
    event.preventDefault();
    show(at + steps[event.key]);
  }
};
back.onclick = () => show(at - 1);
next.onclick = () => show(at + 1);
(onhashchange = () => show((parseInt(location.hash.slice(1)) || 1) - 1))();
</script>
</html>
""")


def lesson_page(name: str | PathLike[str]) -> str:
    """A bundled lesson, or one in a file, as HTML that needs nothing else."""
    staged = stage(find_lesson(fspath(name)))
    # A notebook's thread is running an event loop already.
    with ThreadPoolExecutor(1) as thread:
        screens = thread.submit(asyncio.run, _screens(staged)).result()
    classes: dict[str, str] = {}
    slides = [_slide(*both, classes) for both in zip(staged.slides, screens, strict=True)]
    theme = THEMES[Look().theme]
    return _PAGE.substitute(
        language=language(),
        title=_text(staged.lesson.title),
        paper=theme.background,
        ink=theme.foreground,
        accent=theme.primary,
        # A letter is about 0.6 of its font's size across.
        size=f"{100 / (_COLUMNS * 0.605):.3f}",
        styles="\n".join(f".{name} {{ {css} }}" for css, name in classes.items()),
        slides="\n".join(slides),
        back=_("back"),
        next=_("next"),
    )


async def _screens(staged: StagedLesson) -> list[list[Line]]:
    """Play the lesson with no terminal, and keep what is above the caption at each slide."""
    app, screens = Explorer(staged.slides[0].workbench, "search", staged), []
    app.look = Look()
    app.theme = app.look.theme
    async with app.run_test(size=(_COLUMNS, _ROWS)) as pilot:
        for _slide in staged.slides:
            await pilot.pause(0.01)
            while app.is_working or app.keyboard.waiting:
                await pilot.pause(0.01)
            await pilot.pause(0.01)
            screens.append(screen_lines(app.screen)[1 : app.query_one(LessonBar).region.y])
            await pilot.press("pagedown")
    return screens


def _slide(slide: Slide, screen: list[Line], classes: dict[str, str]) -> str:
    def styled(piece: Segment) -> str:
        css = (piece.style or Style()).get_html_style()
        name = classes.setdefault(css, f"s{len(classes)}")
        cells = re.sub("[^ -~]", _in_its_cell, _text(piece.text))
        return f'<span class="{name}">{cells}</span>'

    drawn = "\n".join("".join(map(styled, Segment.simplify(line))) for line in screen)
    picture = "" if slide.scene.is_text else f"<pre>{drawn}</pre>"
    caption = "".join(map(_paragraph, slide.caption))
    kind = " ".join(["question"] * slide.is_question + ["text"] * slide.scene.is_text)
    heading = f"<h2>{slide.step}. {_text(slide.title)}</h2>"
    return f'<section class="{kind}">{picture}{heading}{caption}</section>'


def _paragraph(paragraph: Paragraph) -> str:
    html = "".join(
        f"<{mark}>{_text(text)}</{mark}>" if mark else _text(text)
        for mark, text in paragraph.pieces
    )
    if paragraph.bullet:
        return f'<p class="item"><b>{paragraph.bullet}</b> {html}</p>'
    return f'<p class="formula">{html}</p>' if paragraph.is_formula else f"<p>{html}</p>"


def _in_its_cell(found: re.Match[str]) -> str:
    """A glyph from another font, such as a Braille dot, would push the rest of its line along."""
    width = cell_len(found[0])
    if not width or found[0] in "─│━":
        return found[0]
    return f"<i>{found[0]}</i>" if width == 1 else f'<i class="wide">{found[0]}</i>'


def _text(text: str) -> str:
    return escape(harmless(text))
