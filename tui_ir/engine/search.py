"""From a query to its hits. Start reading here.

To rank all its matches, `k=None`, the query `sun sea` passes through five files. This is the first.

1. `Searcher.search` takes it through the steps.
2. `query/parser.py` finds two words, and no operator.
3. `query/lookup.py` makes each word a term of the `Query`, whose matches are those of any term.
4. `index/inverted_index.py` reads each term's posting list.
5. `scoring/formula_scorer.py` weighs each posting by the model's formula, such as BM25's, and
   adds up each document's weights.

Then `rank` sorts the documents. That defines the answer. Asked for the first k, as it usually is,
`search` takes a faster way in `scoring/`, which gives the start of that ranking to the last bit:
`maxscore.py` skips documents, `shortcut.py` skips parsing, and `impacts.py` has weights ready.
"""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from functools import cached_property, partial
from numbers import Integral
from typing import NamedTuple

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
from tui_ir.engine.query.lookup import free_text_query, literal_words
from tui_ir.engine.query.operands import LocalTarget
from tui_ir.engine.query.parser import Note, parse
from tui_ir.engine.query.query import Query, clause_of
from tui_ir.engine.query.refinement import Refinement
from tui_ir.engine.query.synonyms import Synonyms
from tui_ir.engine.query.syntax import Span
from tui_ir.engine.query.terms import Term
from tui_ir.engine.ranking import LocalRanking
from tui_ir.engine.scoring.batch import batch_of
from tui_ir.engine.scoring.formula_scorer import FormulaScorer
from tui_ir.engine.scoring.scorer import Scorer
from tui_ir.engine.scoring.shortcut import Shortcut
from tui_ir.engine.scoring.topk import Scored
from tui_ir.engine.system import Fusion, System
from tui_ir.errors import QueryError, SettingError
from tui_ir.i18n import _

Selection = str | Iterable[str]
"""Some documents: those that match a query, or those with these ids."""
Grades = Mapping[int, int]
"""What a user thought of some documents, by their numbers, for feedback to learn from."""


def rank(scorer: Scorer) -> Scored:
    """The definition of a ranking: every match, the best first, and equals in corpus order."""
    docs = scorer.matches
    scores = scorer.score(docs)
    order = np.lexsort((docs, -scores))
    return docs[order], scores[order]


class SearchRequest(NamedTuple):
    """What a search asks for, before any system has analysed it."""

    text: str = ""
    literal: bool = False
    """Whether the text is just words, whatever it holds."""
    within: Clause | None = None
    without: Clause | None = None
    grades: Grades | None = None
    topic: str = ""
    example: int | None = None
    """A document whose terms take the place of the text."""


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
        is_unranked = not system.model.ranked
        usual = "and" if is_unranked and system.stated("match") in (None, "any") else "or"
        all_words = (system.stated("operator") or usual) == "and"
        self.target = LocalTarget(self.scopes, all_words, lower_case_operators=is_unranked)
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
        within = None if filter is None else self._given(filter, _("filter"))
        without = None if mask is None else self._given(mask, _("mask"))
        request = SearchRequest(text, literal, within, without, grades, topic)
        if k is None and not sort:
            # The exhaustive ranking.
            scorer = self.scorer(request)
            return LocalRanking(rank(scorer), scorer, self.scopes)
        shortcut = None if within or without or sort else self._shortcut
        if k and shortcut and (hits := shortcut.top_k(text, literal, k)):
            # Plain words are not parsed until an explanation is asked for.
            return LocalRanking(hits, partial(self.scorer, request), self.scopes)
        return LocalRanking.top_k(self.scorer(request), self.scopes, k, sort)

    def scorer(self, request: SearchRequest) -> Scorer:
        """The model's scorer of the query, or a fusion, reranking or feedback that wraps it."""
        system = self.system
        if self._parts:
            parts = [
                (label, float(part.system.value("weight")), part.scorer(request))
                for label, part in self._parts.items()
            ]
            return FusedScorer(parts, str(system.value("fusion")))
        if self._first and isinstance(system, Reranking):
            return system.rescored(self._first.scorer(request))
        query = self._query(request)
        if system.feedback:
            return system.feedback.apply(query, self.model_scorer, request.grades or {})
        return self.model_scorer(query)

    def model_scorer(self, query: Query) -> Scorer:
        system = self.system
        if system.formula:
            return FormulaScorer(system.formula, query, self.scope)
        assert system.model.scorer
        return system.model.scorer(query, self.scope, **system.for_size(self.index.size).arguments)

    def _query(self, request: SearchRequest) -> Query:
        if request.example is not None:
            return Query.of_document(request.example, self.scope)
        if self.system.model.reads_syntax:
            query = self.bind(request.text, request.literal)
        else:
            query = as_text(self.bind(request.text, literal=True), request.topic)
        query = query.within(request.within) if request.within else query
        return query.without(request.without) if request.without else query

    def bind(self, text: str, literal: bool = False) -> Query:
        """What `text` means in this index, with the system's synonyms if it has any."""
        query = self._parse_and_look_up(text, literal)
        return self._refinement().apply(query) if self._is_refined else query

    def _parse_and_look_up(self, text: str, literal: bool, quoted: Container[Span] = ()) -> Query:
        """The query as it is written. Stop words are left out, unless they are `quoted`."""
        dialect = self.target.dialect
        if literal:
            words = literal_words(text, self.scope)
        else:
            parsed = parse(text, dialect)
            if not (words := parsed.free_text):
                return self.target.query(parsed, quoted)
        return free_text_query(text, words, self.scope, dialect.all_words, quoted)

    def _refinement(self) -> Refinement:
        """It is made for each query, so that an edit to the synonyms takes effect at once."""
        stated = self.system.stated
        texts = [("same", (stated("same") or "").replace(";", "\n"))]
        if (file := stated("synonyms")) and file != "none":
            texts.insert(0, (file, self._read(file)))
        synonyms = self.index.cache.get(("synonyms", *texts), Synonyms, texts)
        match, phrases = stated("match") or "any", float(stated("phrases") or 0)
        return Refinement(synonyms, match, phrases, self.scope, self._parse_and_look_up)

    @cached_property
    def _shortcut(self) -> Shortcut | None:
        system, formula = self.system, self.system.formula
        changes_words = self._is_refined or system.feedback or self.index.count_table
        is_any_word = system.model.ranked and not self.target.dialect.all_words
        if formula and formula.is_plain_sum and is_any_word and not changes_words:
            return Shortcut(formula, self.scope, system.is_default_model)
        return None

    def similar(self, doc: int, k: int | None) -> LocalRanking:
        """Search with a document's own terms and counts, leaving the document out."""
        check_depth(k)
        return LocalRanking.top_k(self.scorer(SearchRequest(example=doc)), self.scopes, k, None)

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
        batch = batch_of(
            queries, self._parse_and_look_up, self.scope, self.target.dialect.all_words
        )
        if batch and self._is_refined:
            return batch.refined_ranks(self._refinement(), formula, wanted)
        return (batch.ranks(formula, wanted), batch.totals) if batch else None

    def _given(self, selection: Selection, role: str) -> Clause | None:
        return None if selection == "" else self.selected(selection, role)

    def selected(self, selection: Selection, role: str, is_final: bool = False) -> Clause:
        """A doubtful query is refused. If it `is_final`, operators must be in capitals."""
        if not isinstance(selection, str):
            docs = np.array([self.index.doc_of(id) for id in selection], np.uint32)
            return Filter(f"({role})", np.unique(docs))
        try:
            roles, reading = bind(parse(selection, self.target.dialect), self.target)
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


def check_depth(k: int | None) -> None:
    if k is not None and not (isinstance(k, (int, Integral)) and k >= 1):
        raise SettingError(_("k must be a whole number from 1, not {k}", k=repr(k)))
