"""What every model gives the searcher: the scores of a query's matches, and their parts."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from tui_ir.engine.arrays import Array, index_of
from tui_ir.engine.index.scope import Scope
from tui_ir.engine.query.query import Query
from tui_ir.engine.scoring.explanation import Contribution


class Scorer(ABC):
    """One query under one model. It scores any document, and takes that score apart."""

    query: Query
    """The query as it was run, which feedback may have rewritten."""
    scope: Scope
    ranked = True
    reads_any_word = False
    """Whether a word counts even if no document has it."""
    absence = ""
    """Why a document is no match, if the query does not decide that."""
    notes: Sequence[str] = ()
    insights: Sequence[object] = ()
    """What else there is to see of the model at work, such as its rounds or its dimensions."""
    before: "Scorer | None" = None
    """What ranked the query before feedback changed it."""
    cutoff: float | None = None
    """The score above which a document is more likely relevant than not, if the model knows."""

    @abstractmethod
    def score(self, docs: Array) -> Array:
        """The scores of these sorted documents."""

    @abstractmethod
    def rows(self, doc: int) -> list[Contribution]:
        """The parts of a document's score."""

    @property
    def matches(self) -> Array:
        """The documents to be ranked, sorted."""
        return self.query.matches

    def has_match(self, doc: int) -> bool:
        return index_of(self.matches, doc) is not None

    @property
    def labels(self) -> list[str]:
        """The names of the parts that scores are made of."""
        return [entry.term.label for entry in self.query.terms if entry.term.df]

    def shares(self, docs: Array) -> list[dict[str, float]]:
        """For each of these documents, in any order, what each part adds to its score."""
        return [
            {row.label: row.share for row in self.rows(doc) if row.share is not None}
            for doc in docs.tolist()
        ]
