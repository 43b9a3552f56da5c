"""Where links come from: a field of the documents, CACM's citations, or a from,to table."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from unicodedata import normalize

import numpy as np

from tui_ir.engine import Graph
from tui_ir.engine.index import LINK_NAMES, Index, text_of
from tui_ir.engine.values import parse_moment
from tui_ir.errors import SourceError
from tui_ir.i18n import _, ngettext
from tui_ir.plumbing import progress
from tui_ir.reading.formats import delimited, files
from tui_ir.reading.formats.record import as_id, conventional

_FROM = ("from", "source", "src", "origen", "desde", "de", "fromnodeid", "citing")
_TO = ("to", "target", "dst", "destination", "destino", "hacia", "hasta", "a", "tonodeid", "cited")
_CITATION = re.compile(r"^(\d+)\s+5\s+(\d+)$", re.M)
_MONTH = re.compile(r"([A-Za-z]{3})[A-Za-z]*\W+(\d{4})")

Edge = tuple[str, str]
"""The ids of the page that links and of the page that it leads to."""


def read_link_table(path: Path) -> list[Edge] | None:
    """The links of a from,to table. None if the file is anything else."""
    head = files.head(path)
    delimiter, width = delimited.separator(head)
    every = (
        delimited.rows(path, delimiter)
        if width > 1
        else enumerate(map(str.split, files.lines(path)), 1)
    )
    rows = (row for row in every if row[1] and not row[1][0].startswith("#"))
    first = list(islice(rows, 20))
    for start, (_line, cells) in enumerate(first[:5]):
        names = conventional(cells, _FROM), conventional(cells, _TO)
        if names[0] and names[1] and not conventional(cells, ("subject", "asunto", "text", "body")):
            columns, first = (cells.index(names[0]), cells.index(names[1])), first[start + 1 :]
            break
    else:
        if not first or any(len(cells) != 2 or " " in "".join(cells) for _line, cells in first):
            return None
        if conventional(first[0][1], LINK_NAMES):
            return None
        columns = (0, 1)
    links = []
    source, target = columns
    for line, cells in chain(first, rows):
        if len(cells) <= source or not cells[source]:
            raise SourceError.at(path, line, _("this link comes from nowhere"))
        # A row with no target names a page that links to none.
        links.append((cells[source], cells[target] if len(cells) > target else ""))
    return links


def graph_of_table(links: list[Edge]) -> tuple[list[str], Graph]:
    """The pages that a table names, in order of appearance, and their graph."""
    named = list(chain.from_iterable(links))
    # An accent may be written as one character or as two, and the page is the same.
    page_of = {name: normalize("NFC", name) for name in dict.fromkeys(named) if name}
    pages = list(dict.fromkeys(page_of.values()))
    place = dict(zip(pages, range(len(pages)), strict=True))
    number = {name: place[page] for name, page in page_of.items()} | {"": -1}
    ends = np.fromiter(map(number.__getitem__, named), np.int64, len(named)).reshape(-1, 2)
    ends = ends[ends[:, 1] >= 0]
    return pages, Graph(len(pages), ends[:, 0], ends[:, 1], [])


def graph_of_documents(index: Index, table: Path | None, place: object) -> Graph:
    notes: list[str] = []
    if table:
        links = read_link_table(table)
        if links is None:
            raise SourceError.at(table, None, _("links need two columns, from and to"))
    else:
        links = list(_links_in_documents(index, notes))
    number = dict(zip(index.ids, range(index.size), strict=True))
    # When pages are cut into paragraphs, the first paragraph stands for its page.
    number |= {
        id[:-2]: n for id, n in number.items() if id.endswith("#1") and id[:-2] not in number
    }
    known = [(number[a], number[b]) for a, b in links if a in number and b in number]
    if not known:
        cause = _(
            "PageRank needs links between its documents, as does HITS: "
            "HTML links, a “links” field of ids, or --links FILE"
        )
        raise SourceError.at(place, None, cause)
    if lost := sum(bool(target) for _source, target in links) - len(known):
        notes.append(
            ngettext(
                "{n} link leads to no document, and is left out",
                "{n} links lead to no document, and are left out",
                lost,
            )
        )
    ends = np.array(known)
    return Graph(index.size, ends[:, 0], ends[:, 1], notes)


def _links_in_documents(index: Index, notes: list[str]) -> Iterator[Edge]:
    name = conventional([field.name for field in index.schema], LINK_NAMES)
    citations: set[Edge] = set()
    months: dict[str, float | None] = {}
    for number, page in enumerate(index.ids if name else ()):
        if number % 20_000 == 19_999:
            progress.report(_("Reading links"), number / index.size)
        fields = index.fields_of(number)
        value = fields.get(name or "")
        if isinstance(value, str) and re.match(r"\d+\t[456]\t\d+", value):
            citations.update((a, b) for a, b in _CITATION.findall(value) if a != b)
            dated = _MONTH.search(text_of(fields.get("source")))
            months[page] = parse_moment(" ".join(dated.groups()), None) if dated else None
        elif isinstance(value, list):
            yield from ((page, as_id(target)) for target in value)
        else:
            text = text_of(value)
            targets = re.split("[,;|\n]" if re.search("[,;|\n]", text) else " ", text)
            yield from (
                (page, target.strip())
                for target in ([text] if index.find(text) is not None else targets)
            )

    # SMART lists a citation under both papers, without saying which cites: the later one does.
    undecided = 0
    for first, second in {tuple(sorted(pair)) for pair in citations}:
        one, other = months.get(first), months.get(second)
        if one is None or other is None or one == other:
            undecided += 1
        else:
            yield (first, second) if one > other else (second, first)
    if undecided:
        notes.append(
            _(
                "{n} citations join papers of one month, so have no direction and are left out",
                n=undecided,
            )
        )
