"""HITS as a model: the query chooses a neighbourhood of pages, whose links decide the order."""

from functools import partial

from tui_ir.engine.arrays import Array, union
from tui_ir.engine.index.scope import Scope
from tui_ir.engine.models.model import Model
from tui_ir.engine.models.pagerank import LINK_WEIGHT, first_votes
from tui_ir.engine.parameters import Choice
from tui_ir.engine.query.query import Query
from tui_ir.engine.scoring.explanation import Contribution, Equation
from tui_ir.engine.scoring.scorer import Scorer
from tui_ir.i18n import N_, _
from tui_ir.plumbing.rounding import number
from tui_ir.plumbing.wording import short_name


class HitsScorer(Scorer):
    """Scores a document as an authority or a hub, among the pages around the query's terms."""

    def __init__(self, query: Query, scope: Scope, role: str) -> None:
        self.query, self.scope, self._role = query, scope, role
        graph, terms = scope.index.links(), [entry.term for entry in query.terms]
        # The root set comes from the terms and not the matches, so that a filter changes no score.
        self.hits = scope.index.cache.get(
            (graph, *(term.key for term in terms)),
            lambda: (graph.around(union([term.docs for term in terms])) if terms else graph).hits(),
        )
        self.notes, self.insights = self.hits.notes, [self.hits]

    @property
    def labels(self) -> list[str]:
        return ["(votes)"]

    def score(self, docs: Array) -> Array:
        return self.hits.scores[self._role].take(docs)

    def rows(self, doc: int) -> list[Contribution]:
        voters, theirs, total = self.hits.votes(doc, self._role)
        steps = partial(self._steps, voters, theirs, total)
        return [Contribution("(votes)", float(theirs.sum() / total), {"links": len(voters)}, steps)]

    def _steps(self, voters: Array, theirs: Array, total: float) -> list[Equation]:
        symbols = _("hub/sum") if self._role == "authority" else _("authority/sum")

        def vote(place: int) -> Equation:
            name, own = short_name(self.scope.index.id_of(int(voters[place])), 24), theirs[place]
            return Equation(name, symbols, f"{number(own)}/{number(total)}", float(own / total))

        return first_votes(theirs / total, vote)


MODEL = Model(
    "hits",
    N_("the matches, as authorities or hubs among the pages around them"),
    (
        Choice(
            "role",
            N_("good hubs link to an authority, and a hub links to good authorities"),
            ("authority", "hub"),
        ),
    ),
    scorer=HitsScorer,
    reads_terms=False,
    weight=LINK_WEIGHT,
)
