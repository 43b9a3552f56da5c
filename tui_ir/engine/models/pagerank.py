"""PageRank as a model: the query decides what matches, and the links decide the order."""

from collections.abc import Callable
from functools import partial

from tui_ir.engine.arrays import Array
from tui_ir.engine.index.scope import Scope
from tui_ir.engine.links import STARTS
from tui_ir.engine.models.model import Model
from tui_ir.engine.parameters import Choice, Number, evenly
from tui_ir.engine.query.query import Query
from tui_ir.engine.scoring.explanation import Contribution, Equation
from tui_ir.engine.scoring.scorer import Scorer
from tui_ir.i18n import N_, _
from tui_ir.plumbing.rounding import number
from tui_ir.plumbing.wording import short_name

DAMPING = Number(
    "damping",
    N_("how often the surfer follows a link"),
    0.85,
    0,
    1,
    0.05,
    evenly(0.05, 0.95, 10),
)
LINK_WEIGHT = 0.1
"""Links say nothing of what a page is about, so in a fusion they only settle near ties."""
_VOTES_WORKED = 8


class LinkScorer(Scorer):
    """Scores a document by its PageRank, whatever the query's terms are."""

    def __init__(self, query: Query, scope: Scope, damping: float, start: str) -> None:
        self.query, self.scope = query, scope
        graph = scope.index.links()
        self.pagerank = scope.index.cache.get(
            (graph, damping, start), graph.pagerank, damping, start
        )
        self.notes, self.insights = self.pagerank.notes, [self.pagerank]

    @property
    def labels(self) -> list[str]:
        return ["(votes)", "(random jump)", "(dead ends)"]

    def score(self, docs: Array) -> Array:
        return self.pagerank.ranks.take(docs)

    def rows(self, doc: int) -> list[Contribution]:
        found, (votes, jump, ends) = self.pagerank, self.labels
        d, size = number(found.damping), found.graph.size
        stranded = found.from_dangling * size / (found.damping or 1)
        jumping = Equation("share", "(1 − d)/N", f"(1 − {d})/{size}", found.from_boredom)
        spreading = Equation(
            "share", _("d·stranded/N"), f"{d}·{number(stranded)}/{size}", found.from_dangling
        )
        voters, passed = found.votes(doc)
        return [
            Contribution(
                votes, float(passed.sum()), {"links": len(voters)}, partial(self._votes, doc)
            ),
            Contribution(jump, jumping.value, {}, lambda: [jumping]),
            Contribution(ends, spreading.value, {"links": None}, lambda: [spreading]),
        ]

    def _votes(self, doc: int) -> list[Equation]:
        found = self.pagerank
        voters, votes = found.votes(doc)

        def vote(place: int) -> Equation:
            voter = int(voters[place])
            rank, links = number(found.before[voter]), found.graph.links_out[voter]
            name, numbers = self.scope.index.id_of(voter), f"{number(found.damping)}·{rank}/{links}"
            return Equation(short_name(name, 24), _("d·rank/links"), numbers, float(votes[place]))

        return first_votes(votes, vote)


def first_votes(votes: Array, worked_out: Callable[[int], Equation]) -> list[Equation]:
    """The first few votes, each `worked_out` by its place, and then the sum of the rest."""
    steps, rest = list(map(worked_out, range(len(votes))[:_VOTES_WORKED])), votes[_VOTES_WORKED:]
    if len(rest):
        steps.append(Equation(_("{n} more", n=len(rest)), "", "", float(rest.sum())))
    return steps


MODEL = Model(
    "pagerank",
    N_("the matches, by how often a random surfer visits them"),
    (DAMPING, Choice("start", N_("the ranks before the first iteration"), STARTS)),
    scorer=LinkScorer,
    reads_terms=False,
    weight=LINK_WEIGHT,
)
