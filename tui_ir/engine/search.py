"""From a query to its hits. Start reading here.

1. `Searcher.bind` parses the text and looks its words up (`query/lookup.py`). `word_term` in
   `query/terms.py` makes each a term, with the posting list that `Scope.look_up` slices from the
   inverted index (`index/scope.py`, `index/inverted_index.py`).
2. `scoring/weights.py` weighs each posting by the model's formula, such as that of
   `models/bm25.py`, and `scoring/formula_scorer.py` adds the weights up.
3. `rank` keeps the best. `Searcher.search` hands these steps to a `LocalRanking`, which runs them.

The faster ways are `scoring/maxscore.py`, `scoring/impacts.py` and `scoring/batch.py`. Each gives
what `rank` gives, to the last bit, and is tested to.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from numbers import Integral
from typing import TypeGuard

import numpy as np

from tui_ir.engine.analysis.analyzer import Analyzer
from tui_ir.engine.arrays import NOTHING, Array
from tui_ir.engine.fields import Scopes
from tui_ir.engine.index.index import Index
from tui_ir.engine.models.fusion import FusedScorer
from tui_ir.engine.outside.listing import as_text
from tui_ir.engine.outside.reranking import Reranking
from tui_ir.engine.query.binder import bind
from tui_ir.engine.query.clauses import Clause, Filter, HasTerm
from tui_ir.engine.query.lookup import Lookup
from tui_ir.engine.query.parser import Note
from tui_ir.engine.query.query import Query, QueryTerm, clause_of
from tui_ir.engine.query.refinement import Refinement
from tui_ir.engine.query.synonyms import Synonyms
from tui_ir.engine.query.terms import Term, listed_term
from tui_ir.engine.ranking import LocalRanking
from tui_ir.engine.scoring.batch import batch_of
from tui_ir.engine.scoring.formula import Operation
from tui_ir.engine.scoring.formula_scorer import FormulaScorer
from tui_ir.engine.scoring.impacts import StoredWeights
from tui_ir.engine.scoring.maxscore import contenders, max_score
from tui_ir.engine.scoring.scorer import Scorer
from tui_ir.engine.scoring.topk import Scored, best
from tui_ir.engine.system import Fusion, System
from tui_ir.errors import QueryError, SettingError
from tui_ir.i18n import _

Selection = str | Iterable[str]
"""Some documents: those that match a query, or those with these ids."""
Grades = Mapping[int, int]
"""What a user thought of some documents, by their numbers, for feedback to learn from."""


def rank(scorer: Scorer, k: int | None) -> Scored:
    """The definition of a ranking: score every document that matches, and keep the k best."""
    docs = scorer.matches
    return best(docs, scorer.score(docs), k)


def top_k(scorer: Scorer, k: int | None) -> Scored:
    """What `rank` gives, without scoring the documents that MaxScore can rule out."""
    pruned = contenders(scorer, k) if k and isinstance(scorer, FormulaScorer) else None
    return best(*pruned, k) if pruned else rank(scorer, k)


class Searcher:
    """A system set against an index, ready to answer any number of queries."""

    def __init__(
        self,
        index: Index,
        system: System,
        analyzer_of: Callable[[System], Analyzer],
        read: Callable[[str], str],
    ) -> None:
        """`read` gives the text of a file that the system names."""
        self.index, self.system, self.analyzer = index, system, analyzer_of(system)
        self.scopes = Scopes(index, self.analyzer, system.stated("fields"))
        self.scope = self.scopes.default
        is_set = not system.model.ranked
        usual = "and" if is_set and system.stated("match") in (None, "any") else "or"
        all_words = (system.stated("operator") or usual) == "and"
        self.lookup = Lookup(self.scopes, all_words, lower_case_operators=is_set)
        parts = system.labelled if isinstance(system, Fusion) else {}
        self._parts = {
            label: Searcher(index, part, analyzer_of, read) for label, part in parts.items()
        }
        first = system.first if isinstance(system, Reranking) else None
        self._first = first and Searcher(index, first, analyzer_of, read)
        self._read = read
        self._is_refined = any(map(system.stated, ("synonyms", "same", "match", "phrases")))
        if self._is_refined and not (parts or first):
            # A faulty rule is named as the system is chosen, and not at its first query.
            self._refinement()

    def search(
        self,
        text: str,
        k: int | None,
        literal: bool = False,
        filter: Selection | None = None,
        mask: Selection | None = None,
        sort: str | None = None,
        grades: Grades | None = None,
        topic: str = "",
    ) -> LocalRanking:
        """The k best documents for `text`, among those in `filter` and not in `mask`."""
        check_depth(k)

        def query_of(searcher: Searcher) -> Query:
            if searcher.system.model.reads_syntax:
                query = searcher.bind(text, literal)
            else:
                query = as_text(searcher.bind(text, literal=True), topic)
            if _is_given(filter):
                query = query.within(self.selected(filter, _("filter")))
            if _is_given(mask):
                query = query.without(self.selected(mask, _("mask")))
            return query

        is_unconstrained = not (_is_given(filter) or _is_given(mask) or sort)
        hits = self._from_stored_weights(text, literal, k) if k and is_unconstrained else None
        return LocalRanking(
            partial(self.scorer, query_of, grades), top_k, self.scopes, k, sort, hits
        )

    def bind(self, text: str, literal: bool = False) -> Query:
        """What `text` means in this index. A `literal` one is plain words, whatever it holds."""
        query = self.lookup.query(text, literal)
        return self._refinement().apply(query) if self._is_refined else query

    def _refinement(self) -> Refinement:
        """The file of synonyms is read each time, so that an edit takes effect at once."""
        stated = self.system.stated
        texts = [("same", (stated("same") or "").replace(";", "\n"))]
        if (file := stated("synonyms")) and file != "none":
            texts.insert(0, (file, self._read(file)))
        synonyms = self.index.cache.get(("synonyms", *texts), Synonyms, texts)
        match, phrases = stated("match") or "any", float(stated("phrases") or 0)
        return Refinement(synonyms, match, phrases, self.lookup)

    def scorer(
        self, query_of: Callable[["Searcher"], Query], grades: Grades | None = None
    ) -> Scorer:
        """The query is asked for and not given, since a fusion's parts may analyse it apart."""
        if self._parts:
            parts = [
                (label, float(part.system.value("weight")), part.scorer(query_of, grades))
                for label, part in self._parts.items()
            ]
            return FusedScorer(parts, str(self.system.value("fusion")), top_k)
        if self._first and isinstance(self.system, Reranking):
            return self.system.rescored(self._first.scorer(query_of, grades), top_k)
        if feedback := self.system.feedback:
            return feedback.apply(query_of(self), self._model_scorer, top_k, grades or {})
        return self._model_scorer(query_of(self))

    def _model_scorer(self, query: Query) -> Scorer:
        system = self.system
        if system.formula:
            return FormulaScorer(system.formula, query, self.scope)
        assert system.model.scorer
        return system.model.scorer(query, self.scope, **system.for_size(self.index.size).arguments)

    def _from_stored_weights(self, text: str, literal: bool, k: int) -> Scored | None:
        """The hits of plain words under the default model, whose weights are kept on disk."""
        if (words := self.lookup.loose_words(text, literal)) and (stored := self._stored_weights):
            lists = stored.lists(words)
            return best(*max_score(lists, k, stored.slots), k) if lists else None
        return None

    @cached_property
    def _stored_weights(self) -> StoredWeights | None:
        if not (self.system.is_default_model and StoredWeights.suit(self.scope)):
            return None
        assert self.system.formula and isinstance(self.system.formula.document, Operation)
        return StoredWeights(self.system.formula.document, self.scope)

    def similar(self, doc: int, k: int | None) -> LocalRanking:
        """Search with a document's own terms and counts, leaving the document out."""
        check_depth(k)

        def query_of(searcher: Searcher) -> Query:
            terms, counts = (column.tolist() for column in searcher.scope.vectors[doc])
            listed = [listed_term(term, searcher.scope) for term in terms]
            query = Query.of_terms(list(map(QueryTerm, listed, counts)), self.index.size, doc)
            return query.without(Filter(f"id:{self.index.id_of(doc)}", np.array([doc], np.uint32)))

        return LocalRanking(partial(self.scorer, query_of), top_k, self.scopes, k)

    def ranks_at_once(
        self, queries: tuple[tuple[str, bool], ...], wanted: Sequence[Array]
    ) -> tuple[Array, Array] | None:
        """For queries, each a text and whether it is literal, what a search of each would give.

        That is the rank of each one's `wanted` documents, end to end and 0 for no match, and
        each one's number of matches. None where searching them in turn is the quicker way.
        """
        formula = self.system.formula
        if formula is None or not formula.is_plain_sum or self.system.feedback:
            return None
        batch = batch_of(queries, self.lookup, self.scope)
        if batch and self._is_refined:
            return batch.refined_ranks(self._refinement(), formula, wanted)
        return (batch.ranks(formula, wanted), batch.totals) if batch else None

    def selected(self, selection: Selection, role: str, is_final: bool = False) -> Clause:
        """A doubtful query is refused. If it `is_final`, operators must be in capitals."""
        if not isinstance(selection, str):
            docs = np.array([self.index.doc_of(id) for id in selection], np.uint32)
            return Filter(f"({role})", np.unique(docs))
        try:
            roles, reading = bind(selection, self.lookup)
            lower_case = [Note(word.advice, word.span) for word in reading.connectives if is_final]
            if doubts := reading.doubts + lower_case:
                raise QueryError(doubts[0].text, doubts[0].span)
        except QueryError as error:
            raise SettingError(f"{role}: {error}") from None
        return clause_of(roles, self.index.size) or Filter(f"({role})", NOTHING)

    def term(self, text: str) -> Term | None:
        """The one term that `text` names, or None if it is a stop word."""
        query = self.bind(text)
        if len(query.terms) > 1:
            raise SettingError(_("“{text}” is more than one term", text=text))
        if query.terms:
            return query.terms[0].term
        # A filter's term has postings too, though it adds no score.
        return query.clause.term if isinstance(query.clause, HasTerm) else None


def _is_given(selection: Selection | None) -> TypeGuard[Selection]:
    return selection is not None and selection != ""


def check_depth(k: int | None) -> None:
    if k is not None and not (isinstance(k, (int, Integral)) and k >= 1):
        raise SettingError(_("k must be a whole number from 1, not {k}", k=repr(k)))
