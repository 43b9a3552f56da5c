"""RSS and Atom, whose entries become the same few fields."""

from typing import Any

from tui_ir.reading.formats import mail, web_page
from tui_ir.reading.formats.xml_tree import Element

_MEDIA_RSS = "search.yahoo.com/mrss"


def entries(root: Element) -> list[Element] | None:
    """A feed's entries, or None if the root is not that of a feed."""
    channels = [child for child in root.children if child.name == "channel"]
    parts = [part for parent in (root, *channels) for part in parent.children]
    found = [part for part in parts if part.name == ("entry" if root.name == "feed" else "item")]
    is_feed = root.name == "rss" or (root.name == "RDF" and channels)
    return found if is_feed or (root.name == "feed" and found) else None


def fields(entry: Element) -> dict[str, Any]:
    # An entry's own elements go before their namesakes in extensions, such as `itunes:title`.
    children = sorted(entry.children, key=lambda child: child.prefix != entry.prefix)
    own = [c for c in children if c.prefix != "media" and _MEDIA_RSS not in c.namespace]

    def parts(*names: str) -> list[Element]:
        return [child for name in names for child in own if child.name == name]

    def of_media(name: str) -> str:
        """What Media RSS says of a picture or a video, for an entry that says nothing itself."""
        return next(filter(None, map(_text, entry.all(name))), "")

    def first(*names: str) -> str:
        return next(filter(None, map(_text, parts(*names))), "")

    pages = [link for link in parts("link") if link.attributes.get("rel") in (None, "alternate")]
    texts = list(filter(None, map(_text, parts("encoded", "content", "description", "summary"))))
    date = first("pubDate", "published", "date", "updated")
    found = {
        "id": first("guid", "id"),
        "title": first("title") or of_media("title"),
        "text": texts[0] if texts else of_media("description"),
        "summary": next((text for text in texts[1:] if text not in texts[0]), ""),
        "author": ", ".join(" ".join(part.text.split()) for part in parts("author", "creator")),
        "date": mail.iso_date(date) or date,
        "category": [part.attributes.get("term") or _text(part) for part in parts("category")],
        "link": pages and (pages[0].attributes.get("href") or _text(pages[0])),
    }
    return {name: value for name, value in found.items() if value}


def _text(part: Element) -> str:
    # RSS does not say which of its texts are HTML.
    is_html = part.attributes.get("type") == "html" or part.name in ("description", "encoded")
    return web_page.visible_text(part.text) if is_html else part.text.strip()
