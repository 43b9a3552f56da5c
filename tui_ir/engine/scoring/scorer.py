"""A query under a model: whatever scores documents for it, and takes those scores apart."""

from collections.abc import Sequence

from tui_ir.engine.arrays import Array
from tui_ir.engine.index.scope import Scope
from tui_ir.engine.query.query import Query
from tui_ir.engine.scoring import topk
from tui_ir.engine.scoring.explanation import Row


class Scorer:
    query: Query
    """The query as it was run, which feedback or the model may have widened."""
    scope: Scope
    ranked = True
    reads_any_word = False
    """Whether a word counts even if no document has it."""
    notes: Sequence[str] = ()
    insights: Sequence[object] = ()
    """What else there is to see of the model at work, such as its rounds or its dimensions."""
    before: "Scorer | None" = None
    """What ranked the query before feedback changed it."""
    cutoff: float | None = None
    """The score above which a document is more likely relevant than not, if the model knows."""

    @property
    def labels(self) -> list[str]:
        """The names of the parts that scores are made of."""
        return [entry.term.label for entry in self.query.terms if entry.term.df]

    def top(self, k: int | None) -> tuple[Array, Array]:
        """The k best documents and their scores."""
        return topk.best(self.query.matches, self.score(self.query.matches), k)

    def score(self, documents: Array) -> Array:
        """The scores of these sorted documents."""
        raise NotImplementedError

    def rows(self, document: int) -> list[Row]:
        """The parts of a document's score."""
        raise NotImplementedError

    def shares(self, documents: Array) -> list[dict[str, float]]:
        """For each of these documents, in any order, what each part adds to its score."""
        return [
            {row.label: row.share for row in self.rows(document) if row.share is not None}
            for document in documents.tolist()
        ]
