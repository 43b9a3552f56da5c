"""XML parsed into elements that know their line. Nothing outside the file is ever read."""

import re
from dataclasses import dataclass

from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.reading.formats import files

_ENTITY_CHARACTERS = 1000


@dataclass(slots=True, eq=False)
class Element:
    """An XML or SGML element, with its text and its children in order."""

    name: str
    """Without its namespace, like the names of its attributes."""
    attributes: dict[str, str]
    line: int
    content: list["Element | str"]
    prefix: str = ""
    namespace: str = ""
    """The address that the prefix stands for."""

    def all(self, name: str) -> list["Element"]:
        """The outermost elements of that name, at any depth under this one."""
        return [e for c in self.children for e in ([c] if c.name == name else c.all(name))]

    @property
    def children(self) -> list["Element"]:
        return [part for part in self.content if isinstance(part, Element)]

    @property
    def has_own_text(self) -> bool:
        return any(isinstance(part, str) and not part.isspace() for part in self.content)

    @property
    def text(self) -> str:
        """Elements amid text continue it, and those that stand alone are its paragraphs."""
        if not self.has_own_text:
            return "\n\n".join(filter(None, (child.text.strip() for child in self.children)))
        pieces, after_element = [], False
        for part in self.content:
            if isinstance(part, str):
                pieces.append(part)
            else:
                # An empty element is a break, such as `<br/>`.
                pieces.append(" " * after_element + (part.text or " "))
            after_element = isinstance(part, Element)
        return "".join(pieces)


def parse(text: str, place: object) -> Element:
    """The root element. `place` is what errors name."""
    from html.entities import html5
    from xml.parsers import expat

    parser = expat.ParserCreate()
    open_elements = [Element("", {}, 0, [])]

    namespaces: dict[str, str] = {}

    def refusal(cause: str) -> SourceError:
        return SourceError.at(place, parser.CurrentLineNumber + blank_lines, cause)

    def start(name: str, attributes: dict[str, str]) -> None:
        line = parser.CurrentLineNumber + blank_lines
        if len(open_elements) > files.MAX_DEPTH:
            raise files.too_deep(place, line)
        kept = {}
        for key, value in attributes.items():
            if key.startswith("xmlns"):
                namespaces[key.partition(":")[2]] = value
            elif not key.startswith("xsi:"):
                kept[key.rpartition(":")[2]] = value
        prefix, _colon, name = name.rpartition(":")
        element = Element(
            name, kept, line, [], prefix, namespaces.get(prefix, "") if prefix else ""
        )
        open_elements[-1].content.append(element)
        open_elements.append(element)

    def declared(name: str, is_parameter: bool, value: str | None, *_origin: object) -> None:
        if value is None:
            raise refusal(_("the entity “{name}” is in another file, which is not read", name=name))
        if len(value) > _ENTITY_CHARACTERS or re.search(r"&(?!#|(amp|lt|gt|quot|apos);)", value):
            raise refusal(_("the entity “{name}” could expand without bound", name=name))

    def undeclared(name: str, is_parameter: bool) -> None:
        # A DTD that is not read usually names letters as HTML does.
        if f"{name};" not in html5:
            raise refusal(_("the entity “{name}” is in another file, which is not read", name=name))
        open_elements[-1].content.append(html5[f"{name};"])

    parser.buffer_text = True
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda name: open_elements.pop()
    parser.CharacterDataHandler = lambda text: open_elements[-1].content.append(text)
    parser.EntityDeclHandler = declared
    parser.SkippedEntityHandler = undeclared
    markup = text.lstrip()
    blank_lines = text.count("\n", 0, len(text) - len(markup))
    try:
        parser.Parse(markup, True)
    except expat.ExpatError as error:
        cause = _("not valid XML: {why}", why=expat.ErrorString(error.code))
        raise SourceError.at(place, error.lineno + blank_lines, cause) from None
    return open_elements[0].children[0]
