"""A query's clauses, with the size of the set at each."""

from tui_ir.engine.query import Clause, HasTerm, Like, Query
from tui_ir.i18n import _, ngettext
from tui_ir.render.inks import Inks
from tui_ir.render.palette import BAD, FAINT, GOOD, KEY, RULE, STRONG
from tui_ir.render.table import Cell, Column, Table
from tui_ir.render.text import Line, span

_WORDS_SHOWN = 20


def branches(query: Query) -> list[tuple[str, Clause]]:
    """Each clause with the lines that lead to it, then the terms that only add to the score."""

    def below(clause: Clause, stem: str) -> list[tuple[str, Clause]]:
        found = []
        for number, child in enumerate(clause.children, 1):
            last = number == len(clause.children)
            found += [
                (stem + ("└ " if last else "├ "), child),
                *below(child, stem + ("  " if last else "│ ")),
            ]
        return found

    if (root := query.clause) is None:
        return []
    rows = [("", root), *below(root, "")]
    hard = {clause.label for _stem, clause in rows}
    optional = [entry.term for entry in query.terms if entry.term.label not in hard]
    return rows + [(_("optional "), HasTerm(term)) for term in optional]


def tree_table(rows: list[tuple[str, Clause]], inks: Inks, doc: int | None) -> Table:
    """The `branches`. With a `doc`, each also says whether that document satisfies it."""
    cells = []
    for stem, clause in rows:
        name, size = clause.label, len(clause.docs)
        own = inks.get(name)
        label = own.label(name) if own else span(name, KEY if clause.children else None)
        cells.append(
            [
                Cell(name, drawn=span(stem, RULE) + label),
                Cell(size, STRONG if size else BAD),
                *([] if doc is None else [verdict_cell(clause.matches(doc))]),
                Cell.of_text(_words(clause)),
            ]
        )
    columns = [
        Column(_("clause"), text=True, least=20),
        Column(_("documents")),
        *([] if doc is None else [Column(_("this"))]),
        Column(_("as written"), text=True, optional=1),
    ]
    return Table(columns, cells)


def verdict_cell(holds: bool) -> Cell:
    return Cell(1, GOOD, text="✓") if holds else Cell(0, BAD, text="✗")


def _words(clause: Clause) -> Line:
    """What a word or a pattern stands for, the commonest first."""
    if not isinstance(clause, HasTerm) or not clause.estimate:
        return []
    shape = clause.term.shape
    if shape.needs_positions and all(isinstance(slot, Like) for run in shape.runs for slot in run):
        # A phrase's words out of their order would say less than its label.
        return []
    count, words = clause.term.words(_WORDS_SHOWN)
    many = ngettext("{n} word: ", "{n} words: ", count) if count > 3 else ""
    return span(many, FAINT) + span(", ".join(words))
