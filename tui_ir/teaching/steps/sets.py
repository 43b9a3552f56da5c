"""A Boolean query as overlapping sets, shaded one operator at a time."""

from collections.abc import Iterator
from functools import partial

from tui_ir.engine.query import AllOf, Clause, HasTerm
from tui_ir.i18n import N_, _, ngettext
from tui_ir.render.palette import KEY
from tui_ir.render.text import span
from tui_ir.render.venn import MOST_SETS, QueryVenn, operands_of, query_in_words
from tui_ir.teaching.steps.layout import captioned
from tui_ir.teaching.steps.walk import Frame, Walk

_MEANINGS = {
    "AND": N_("AND is the intersection: only what lies in every one of its sets."),
    "OR": N_("OR is the union: whatever lies in at least one of its sets."),
    "NOT": N_("NOT is the complement: all of the corpus that lies outside its set."),
}


class Sets(Walk):
    """A walk that shades a Venn diagram. Its answer is the documents that satisfy `clause`."""

    TITLE = N_("Boolean queries as sets")
    SUMMARY = N_("A circle for each word: AND intersects, OR unites and NOT leaves out.")

    def run(self) -> Iterator[Frame]:
        subject, clause = self.subject, self.subject.clause
        if clause and len(operands_of(clause)) > MOST_SETS:
            self.notes.append(_("Only three sets can be drawn: these are the first words."))
            clause = None
        if not (clause and clause.children):
            clause = AllOf([HasTerm(term) for term in subject.terms(2, MOST_SETS)])
        self.clause = clause
        venn = QueryVenn(
            clause, subject.index.size, subject.name, lambda label: subject.ink(label).style
        )
        self.answer = venn.satisfying(clause)[venn.region_of].nonzero()[0].tolist()
        yield Frame(
            _("Each circle holds the documents that have its word. Each region says how many."),
            [venn.table()],
            partial(captioned, partial(venn.lines, None), []),
        )
        for part in _innermost_first(clause):
            shaded = venn.satisfying(part)
            count = ngettext("{n} document", "{n} documents", int(venn.counts[shaded].sum()))
            caption = span("░░ ") + span(f"{query_in_words(part)}: {count}", KEY)
            layout = partial(captioned, partial(venn.lines, shaded), caption)
            yield Frame(_(_MEANINGS[part.label]), [venn.table(shaded)], layout)


def _innermost_first(clause: Clause) -> Iterator[Clause]:
    for child in clause.children:
        yield from _innermost_first(child)
    if clause.children:
        yield clause
