"""HTML: a page's title, the text that a reader sees, and where its links lead."""

import re
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote, urljoin

from tui_ir.engine.index import PageLinks, Region
from tui_ir.reading.formats import files
from tui_ir.reading.formats.outline import CLOSING, OPENING, regions_in, unmarked
from tui_ir.reading.formats.record import Record
from tui_ir.reading.formats.source_file import SourceFile

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

# Every selector of a list is tried on every element, so the rare ones stand behind one test.
_UNSEEN = (
    "script, style, template, noscript, iframe, noframes, title, desc, dialog:not([open]),"
    '[hidden]:not([hidden="until-found"]), [style]:is([style*="display:none" i],'
    '[style*="display: none" i], [style*="visibility:hidden" i], [style*="visibility: hidden" i])'
)
_NAVIGATION = (
    "nav, [role]:is([role=navigation], [role=search], [role=banner], [role=contentinfo],"
    # Tables of contents and indexes repeat the words of the pages that they lead to.
    "[role=doc-toc], [role=doc-index]), .toc, #toc, .toctree-wrapper, .indextable,"
    # DocBook, Texinfo and Doxygen are older than those roles, and mark their menus by class.
    ".navheader, .navfooter, .nav-panel, .navpath, .navbar, .breadcrumb, .breadcrumbs,"
    # What a site keeps from its own search engine. A mere `.menu` may be a restaurant's.
    ".nosearch, .noindex"
)
_BLOCKS = (
    "address article aside blockquote caption center dd details dialog div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p "
    "section summary table tr ul"
)
_BOXES = "td th button img input label option select svg text textarea"
_RAISED = "sup, [role=doc-noteref], .footnote-reference"
_REGION_KINDS = {f"h{level}": f"h{level}" for level in range(1, 7)} | {
    "dt": "term", "pre": "code", "table": "table", "tr": "row", "td": "cell", "th": "cell",
}  # fmt: skip
_PERMALINK_SIGNS = ("¶", "#", "§", "\uf0c1")
# Marks put into the tree, so that one call can take out all of its text. They are Unicode's
# noncharacters, which no text holds.
_BLOCK_END, _LINE_END, _PREFORMATTED = "\ufdd0", "\ufdd1", "\ufdd2"
_RAISED_START, _RAISED_END = "\ufdd3", "\ufdd4"
_MARKS_AROUND: dict[str | None, tuple[str, str]] = {
    **dict.fromkeys(_BLOCKS.split(), (_BLOCK_END, _BLOCK_END)),
    **dict.fromkeys(_BOXES.split(), (" ", " ")),
    "br": ("", _LINE_END),
    "pre": (_BLOCK_END + _PREFORMATTED, _BLOCK_END),
}
# Raised text, such as a footnote's mark, is a word of its own unless it ends an ordinal: 21st.
_RAISED_BESIDE_WORD = re.compile(
    rf"{_RAISED_START}(?<=[^\W\d].)(?={_RAISED_START}*\w)|{_RAISED_START}(?<=\d.)(?={_RAISED_START}*\d)"
    rf"|{_RAISED_END}(?=[{_RAISED_START}{_RAISED_END}]*\w)"
)


def recognises(path: Path, head: str) -> bool:
    if files.suffix(path) in files.PAGE_SUFFIXES:
        return True
    if files.suffix(path) in (".txt", ".md") and not re.search(r"<(body|head|title)\b", head, re.I):
        # A note about HTML may well begin with one of its tags.
        return False
    return bool(re.match(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html[\s>])", head, re.I))


def documents(file: SourceFile) -> list[Record]:
    file.declared.defaults["links"] = "stored"
    page = _parse(files.read_markup(file.path, files.MAX_DOCUMENT_BYTES))
    links, permalinks = _links(page)
    links = PageLinks(file.linked_pages(file.name, links))
    title = _line(page.css_first("title:not(svg title)"))
    _remove(page.css(_UNSEEN))
    defined = [term for link in permalinks if (term := _give_anchor(link))]
    _remove(permalinks)
    marked = page.css("main, [role=main]")
    content = marked[0] if len(marked) == 1 and _has_text(marked[0]) else page.body
    if content is None:
        return file.one_document(title=title, text="", links=links)
    _remove([part for part in content.css(_NAVIGATION) if part.mem_id != content.mem_id])
    text, regions = _text(content, {term.mem_id for term in defined})
    title = title or _line(content.css_first("h1"))
    return file.one_document(title=title, text=text, links=links, regions=regions)


def title_in(head: str) -> str:
    """The title of a page, from the start of its markup."""
    found = re.search(r"<title\b[^<>]*>[^<>]*</title>", head, re.I)
    return _line(_parse(found[0]).css_first("title")) if found else ""


def visible_text(markup: str) -> str:
    """The text of HTML that comes inside something else, such as a message, a feed or a book."""
    return text_and_regions(markup)[0]


def text_and_regions(markup: str) -> tuple[str, list[Region]]:
    page = _parse(markup)
    _remove(page.css(_UNSEEN))
    return _text(page.body, set()) if page.body else ("", [])


def _parse(markup: str) -> "LexborHTMLParser":
    from selectolax.lexbor import LexborHTMLParser

    # In XHTML these close themselves. As HTML, they would swallow the rest of the page.
    return LexborHTMLParser(re.sub(r"<(script|title|iframe|textarea)\b[^<>]*/>", "", markup))


def _links(page: "LexborHTMLParser") -> tuple[list[str], list["LexborNode"]]:
    """The addresses of a page's links, and those of its links that are permalinks."""
    links, permalinks, bases = [], [], []
    for node in page.css("[href]"):
        address, tag = node.attrs.sget("href"), node.tag
        if tag == "a" or tag == "area":
            links.append(address)
            if address[:1] == "#" and node.text() in _PERMALINK_SIGNS:
                permalinks.append(node)
        elif tag == "base":
            bases.append(address)
    return [_under(bases[0], link) for link in links] if bases else links, permalinks


def _under(base: str, link: str) -> str:
    try:
        return urljoin(base, link)
    except ValueError:
        return ""


def _remove(nodes: list["LexborNode"]) -> None:
    for node in nodes:
        if node.tag not in ("html", "body"):  # Scripts hide a whole page only while it loads.
            node.decompose(recursive=False)


def _has_text(node: "LexborNode") -> bool:
    texts = (inner.text_content for inner in node.traverse(include_text=True))
    return any(text and not text.isspace() for text in texts)


def _line(node: "LexborNode | None") -> str:
    marks = f"[{_BLOCK_END}-{_RAISED_END}]"
    return " ".join(re.sub(marks, " ", unmarked(node.text())).split()) if node else ""


def _give_anchor(permalink: "LexborNode") -> "LexborNode | None":
    """A permalink leads to the heading that it is in, or else defines the element before it."""
    parent = permalink.parent
    is_inside = parent is not None and parent.tag in _REGION_KINDS
    target = parent if is_inside else permalink.prev
    if target is None or not target.is_element_node:
        return None
    target.attrs["id"] = unquote(permalink.attrs.sget("href")[1:])
    return None if is_inside else target


def _anchor(heading: "LexborNode") -> str:
    """A heading's id: its own, one inside it, one just before it, or that of what it opens."""
    if name := heading.id or next(filter(None, map(_name, heading.traverse())), ""):
        return name
    node, parent = heading.prev, heading.parent
    while node is not None and node.tag not in _REGION_KINDS and not (node.text() or "").strip():
        if name := _name(node):
            return name
        node = node.prev
    return _name(parent) if parent and node is None and parent.tag != "body" else ""


def _name(node: "LexborNode") -> str:
    if not node.is_element_node:
        return ""
    return node.id or (node.attrs.sget("name") if node.tag == "a" else "")


def _text(content: "LexborNode", defined: set[int]) -> tuple[str, list[Region]]:
    """A node's text, with a blank line between blocks and nothing between inline elements.

    The elements whose `mem_id` is among the `defined` are terms, whatever their tags.
    """
    # Ruby readings would cut the words that they stand over, so they follow the text.
    ruby = content.css("rt, rp")
    rubies = content.css("ruby") if ruby else []
    readings = ["".join(rt.text() for rt in own.css("rt")) for own in rubies]
    _remove(ruby)
    outline = _mark(content, defined)
    text = content.text()
    if _RAISED_START in text:
        text = _RAISED_BESIDE_WORD.sub(" ", text)
    for unseen in ("\N{SOFT HYPHEN}", _RAISED_START, _RAISED_END):
        text = text.replace(unseen, "")
    blocks = [*unmarked(text).split(_BLOCK_END), " ".join(readings)]
    shown = "\n\n".join(filter(None, map(_spaced, filter(str.strip, blocks))))
    for mark in _BLOCK_END, _LINE_END, _PREFORMATTED:
        text = text.replace(mark, " ")
    return shown, regions_in(shown, text, outline)


def _mark(content: "LexborNode", defined: set[int]) -> list[tuple[str, str]]:
    """Put marks around the elements that shape the text. Gives each region's kind and anchor."""
    outline, marked = [], []
    for node in content.css("*")[1:]:
        if (tag := node.tag) in _MARKS_AROUND or (defined and node.mem_id in defined):
            before, after = _MARKS_AROUND.get(tag, ("", ""))
            if tag in _REGION_KINDS or (defined and node.mem_id in defined):
                kind = _REGION_KINDS.get(tag or "", "term")
                is_heading = kind[0] == "h" or kind == "term"
                outline.append((kind, _anchor(node) if is_heading else _name(node)))
                before, after = OPENING + before, after + CLOSING
            marked.append((node, before, after))
    marked += [(node, _RAISED_START, _RAISED_END) for node in content.css(_RAISED)]
    for node, before, after in marked:
        node.insert_before(before)
        node.insert_after(after)
    return outline


def _spaced(block: str) -> str:
    if block[0] == _PREFORMATTED:
        return block[1:].replace(_LINE_END, "\n").strip("\n").rstrip()
    spaced = " ".join(block.split())
    if _LINE_END in spaced:
        return "\n".join(map(str.strip, spaced.split(_LINE_END))).strip()
    return spaced
