"""What a query says in words, for a model that reads language rather than terms."""

from typing import NamedTuple

from tui_ir.engine.query import syntax
from tui_ir.engine.query.boolean import Reading
from tui_ir.engine.query.clauses import Clause


class Wording(NamedTuple):
    """The words of a query as written, stop words too, without operators or filters."""

    text: str
    terms: list[str | None]
    """For each character, the label of the term that it belongs to."""


def wording_of(reading: Reading[Clause]) -> Wording:
    owners: list[str | None] = [None] * len(reading.text)
    for clause, (start, stop), _boost, _excluded in reading.mentions:
        owners[start:stop] = [clause.label] * (stop - start)
    if not reading.operands:
        return Wording(reading.text, owners)
    said = [(text, node.span[0]) for node in reading.words if (text := _plain(node))]
    return Wording(
        " ".join(text for text, _at in said),
        [owners[at] for text, at in said for _character in f"{text} "],
    )


def _plain(node: syntax.Word | syntax.Phrase | syntax.Fuzzy) -> str:
    return "" if syntax.is_everything(node) else node.text.replace("*", "").strip()
