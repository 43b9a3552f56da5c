"""Hits for other programs: as JSON, and a line each in a pipe."""

from collections.abc import Iterable, Iterator

from rich.style import Style

from tui_ir.engine import Ranking
from tui_ir.engine.index import Field, text_of
from tui_ir.engine.query import tokenize
from tui_ir.render.hit_lists import brief_fields
from tui_ir.render.inks import Inks
from tui_ir.render.palette import FAINT
from tui_ir.render.passages import summary
from tui_ir.render.text import Line, harmless, joined, plain, restyled, span


def as_json(ranking: Ranking) -> list[dict[str, object]]:
    ranking.fetch(ranking.docs.tolist())
    return [
        {
            "id": hit.id,
            "score": hit.score,
            "location": hit.location,
            "contributions": parts,
            "fields": brief_fields(ranking, hit),
        }
        for hit, parts in zip(ranking, ranking.shares(ranking.docs), strict=True)
    ]


def as_lines(ranking: Ranking, queries: Iterable[str]) -> Iterator[str]:
    """Rank, id, score and summary; then each field that the `queries` or the order go by."""
    ranking.fetch(ranking.docs.tolist())
    terms, asked = Inks(ranking).terms, _asked(ranking, queries)
    for rank, hit in enumerate(ranking, 1):
        text = plain(joined(span(": "), summary(ranking.corpus, hit.doc, terms, (80, 120))))
        fields = brief_fields(ranking, hit) if asked else {}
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
        if passage.url and ranking.corpus.origin_of(hit.doc).line is None:
            yield from (first, second, indent + span(passage.location, FAINT + link))
        else:
            yield from (restyled(first, link), second)


def _asked(ranking: Ranking, queries: Iterable[str]) -> list[Field]:
    names = [str(t.value) for query in queries for t in tokenize(query) if t.kind == "field"]
    fields = map(ranking.corpus.schema.find, [*names, *filter(None, [ranking.sort])])
    return [field for field in dict.fromkeys(fields) if field and not field.holds_prose]
