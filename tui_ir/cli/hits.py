"""Hits for other programs: as JSON, as a table, and a line each in a pipe."""

from collections.abc import Iterable, Iterator
from datetime import date
from typing import cast

from rich.style import Style

from tui_ir.engine import Hit, Ranking, origin_of
from tui_ir.engine.index import Field, Fields, text_of
from tui_ir.engine.query import tokenize
from tui_ir.render.palette import FAINT
from tui_ir.render.passages import summary
from tui_ir.render.results import Inks
from tui_ir.render.table import Column, Entry, Table
from tui_ir.render.text import Line, harmless, joined, plain, restyled, span


def _fields(ranking: Ranking, hit: Hit) -> Fields:
    """A hit's fields as they are searched, but for the main text, which may be a whole book."""
    return {
        name: value.isoformat() if isinstance(value, date) else value
        for name, value in ranking.corpus.typed_fields(hit.doc).items()
        if name != ranking.corpus.roles.get("text")
    }


def as_json(ranking: Ranking) -> list[dict[str, object]]:
    ranking.fetch(ranking.docs.tolist())
    return [
        {
            "id": hit.id,
            "score": hit.score,
            "location": hit.location,
            "contributions": parts,
            "fields": _fields(ranking, hit),
        }
        for hit, parts in zip(ranking, ranking.shares(ranking.docs), strict=True)
    ]


def as_table(ranking: Ranking) -> Table:
    """A row for each hit, with a column for each field that any of them has."""
    ranking.fetch(ranking.docs.tolist())
    found = [_fields(ranking, hit) for hit in ranking]
    names = list(dict.fromkeys(name for fields in found for name in fields))
    rows: list[list[Entry]] = [
        [rank, hit.id, hit.score, *(_value(fields.get(name)) for name in names)]
        for rank, (hit, fields) in enumerate(zip(ranking, found, strict=True), 1)
    ]
    if any(locations := [hit.location for hit in ranking]):
        names.append("_location" if "location" in names else "location")
        rows = [[*row, location or ""] for row, location in zip(rows, locations, strict=True)]
    columns = [Column("rank"), Column("id", text=True), Column("score")]
    # A field's number is written as it stands, since it may be a year.
    return Table([*columns, *(Column(name, text=True, format=str) for name in names)], rows)


def _value(value: object) -> Entry:
    return cast(float, value) if type(value) in (int, float) else text_of(value)


def as_lines(ranking: Ranking, queries: Iterable[str]) -> Iterator[str]:
    """Rank, id, score and summary; then each field that the `queries` or the order go by."""
    ranking.fetch(ranking.docs.tolist())
    terms, asked = Inks(ranking).terms, _asked(ranking, queries)
    for rank, hit in enumerate(ranking, 1):
        text = plain(joined(span(": "), summary(ranking.corpus, hit.doc, terms, (80, 120))))
        fields = _fields(ranking, hit) if asked else {}
        values = [harmless(f"{f.query_name}={text_of(fields.get(f.name))}") for f in asked]
        yield "\t".join([str(rank), harmless(hit.id), f"{hit.score:.6g}", text, *values])


def as_quickfix(ranking: Ranking) -> Iterator[str]:
    """`path:line:text`, as grep writes it. A page or a PDF is at line 1, with its anchor."""
    terms = Inks(ranking).terms
    for hit in ranking:
        passage = hit.passage
        text = plain(summary(ranking.corpus, hit.doc, terms, (0, 160))[1])
        place = f"{passage.path or hit.id}:{passage.line or 1}"
        yield harmless(f"{place}:{f'#{passage.anchor} ' if passage.anchor else ''}{text}")


def with_links(ranking: Ranking, lines: list[Line]) -> Iterator[Line]:
    """Each hit's two lines, and its location as a link. A record's own first line is its link."""
    indent = span(" " * (len(str(len(ranking))) + 1))
    for hit, first, second in zip(ranking, lines[::2], lines[1::2], strict=True):
        passage = hit.passage
        link = Style(link=passage.url)
        if passage.url and origin_of(ranking.corpus, hit.doc).line is None:
            yield from (first, second, indent + span(passage.location, FAINT + link))
        else:
            yield from (restyled(first, link), second)


def _asked(ranking: Ranking, queries: Iterable[str]) -> list[Field]:
    names = [str(t.value) for query in queries for t in tokenize(query) if t.kind == "field"]
    fields = map(ranking.corpus.schema.find, [*names, *filter(None, [ranking.sort])])
    return [field for field in dict.fromkeys(fields) if field and not field.holds_prose]
