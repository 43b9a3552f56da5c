"""The term-document matrix, raw or weighted, with df, idf and norms in its margins."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tui_ir.engine.arrays import Array, find
from tui_ir.engine.index.scope import Scope
from tui_ir.engine.scoring.document_vector import Vector
from tui_ir.engine.scoring.formula import ONE, Aggregate, Expression, Operation, tf
from tui_ir.engine.scoring.formula_scorer import FormulaScorer, summing_order
from tui_ir.engine.scoring.scorer import Scorer
from tui_ir.engine.scoring.statistics import Statistics
from tui_ir.engine.system import System
from tui_ir.errors import SettingError
from tui_ir.i18n import _
from tui_ir.plumbing.notebooks import Displayable

MAX_CELLS = 1_000_000


@dataclass(frozen=True, repr=False)
class Matrix(Displayable):
    """A row for each of some terms, and a column for each of some documents."""

    model: str
    weighting: str
    """The formula of a cell."""
    size: int
    """N."""
    weights: dict[str, dict[str, float]]
    """By term, then by document id."""
    df: dict[str, int]
    idf: dict[str, float | None]
    norms: dict[str, float]
    """The length of each document's whole vector, before any cosine normalisation."""
    query: dict[str, float]
    """The weights of the query's terms, if there is a query."""
    scores: dict[str, float] | None
    """The scores of the documents that match the query, if there is one."""

    def __repr__(self) -> str:
        return f"<Matrix {len(self.weights):,} × {len(self.norms):,}: {self.weighting}>"


def matrix_of(
    scope: Scope,
    system: System,
    terms: Sequence[str],
    docs: Sequence[int],
    scorer: Scorer | None = None,
    is_raw: bool = False,
) -> Matrix:
    """Under the system's document weights, unless it `is_raw`. `scorer` adds a query."""
    if len(terms) * len(docs) > MAX_CELLS:
        cause = _(
            "{terms:,} terms × {n:,} documents is over {most:,} cells; "
            "choose some with --terms or --filter"
        )
        raise SettingError(cause.format(terms=len(terms), n=len(docs), most=MAX_CELLS))
    weight = tf if is_raw else _weight(system)
    index, inverted = scope.index, scope.inverted_index
    ids = list(map(index.id_of, docs))
    weights = {term: dict.fromkeys(ids, 0.0) for term in terms}
    rows = {inverted.terms.find(term): weights[term] for term in terms}
    plain, norms = _before_cosine(weight), {}
    for doc, id in zip(docs, ids, strict=True):
        own = Vector.of(weight, scope, doc)
        for number, value in zip(own.terms.tolist(), own.weights.tolist(), strict=True):
            if number in rows:
                rows[number][id] = float(value)
        unscaled = own if plain is weight else Vector.of(plain, scope, doc)
        norms[id] = float(np.linalg.norm(unscaled.weights))
    counted = {term: len(inverted.postings(term).docs) for term in terms}
    dfs = {t: index.count_table.df_of(t, n) if index.count_table else n for t, n in counted.items()}
    rarity = system.idf
    idf = {
        t: float(rarity.evaluate(Statistics(scope, df=n))) if n else None for t, n in dfs.items()
    }
    query = _query(scorer, not is_raw) if scorer else {}
    scores = _scores(scorer, np.array(docs, np.uint32)) if scorer else None
    return Matrix(
        str(system), weight.show(), index.collection_size, weights, dfs, idf, norms, query, scores
    )


def _weight(system: System) -> Expression:
    if system.formula is None:
        raise SettingError(_("{model} gives no weight to a term in a document", model=system.name))
    return system.formula.document or ONE


def _before_cosine(weight: Expression) -> Expression:
    match weight:
        case Operation(left, "/", Aggregate(kind="norm")):
            return left
    return weight


def _query(scorer: Scorer, is_weighted: bool) -> dict[str, float]:
    entries = summing_order(scorer.query.terms)
    if is_weighted and isinstance(scorer, FormulaScorer) and scorer.term_weights:
        return {
            e.term.label: float(w) for e, (w, _in) in zip(entries, scorer.term_weights, strict=True)
        }
    return {entry.term.label: entry.count * entry.boost for entry in entries}


def _scores(scorer: Scorer, docs: Array) -> dict[str, float]:
    matching = docs[find(scorer.matches, docs)[1]] if len(scorer.matches) else docs[:0]
    ids = map(scorer.scope.index.id_of, matching.tolist())
    return dict(zip(ids, scorer.score(matching).tolist(), strict=True)) if len(matching) else {}
