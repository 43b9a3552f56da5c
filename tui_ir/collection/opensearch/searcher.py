"""Turns a query, under a system, into a search request."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tui_ir.collection.opensearch.binding import RemoteTarget, described
from tui_ir.collection.opensearch.connection import Json, Refused, TooManyClauses
from tui_ir.collection.opensearch.documents import RemoteDocuments
from tui_ir.collection.opensearch.dsl import (
    Ids,
    PlainWords,
    RemoteClause,
    Translator,
    Untranslatable,
    loose,
)
from tui_ir.collection.opensearch.mapping import Boosted
from tui_ir.collection.opensearch.ranking import RemoteRanking
from tui_ir.collection.opensearch.search import RemoteSearch, narrowed
from tui_ir.collection.opensearch.server import is_hybrid
from tui_ir.collection.opensearch.template import Template
from tui_ir.engine import Selection, System, check_depth
from tui_ir.engine.query import BooleanQuery, check_length
from tui_ir.errors import QueryError, SettingError
from tui_ir.i18n import _


@dataclass(frozen=True)
class _Wanted:
    """All that a search asks for."""

    text: str
    query: RemoteClause
    restriction: BooleanQuery[RemoteClause]
    sort: str | None
    k: int | None
    notes: Sequence[str] = ()


class RemoteSearcher:
    """A system on a server's index: ready to answer any number of queries."""

    def __init__(self, index: RemoteDocuments, system: System) -> None:
        self.index, self.system, self._mapping = index, system, index.mapping
        path = system.stated("template")
        if path and (system.stated("operator") or system.stated("fields")):
            raise SettingError(_("a template chooses its own operator and fields"))
        self._template = Template(Path(path).expanduser()) if path else None
        fields = self._mapping.searched(system.stated("fields"))
        self._translator = Translator(self._mapping, fields, system.value("operator") == "and")
        self._target = RemoteTarget(index, self._translator)

    def search(
        self,
        text: str,
        k: int | None,
        literal: bool = False,
        filter: Selection | None = None,
        mask: Selection | None = None,
        sort: str | None = None,
        grades: Mapping[int, int] | None = None,
        topic: str = "",
    ) -> RemoteRanking:
        check_depth(k)
        if not literal:
            check_length(text)
        # A terminal can hand over bytes that are no text.
        text = text.encode("utf-8", "replace").decode()
        if not text.strip():
            return RemoteRanking(RemoteSearch(self.index, text, {}), k, sort)
        restriction = BooleanQuery(
            filter=self._selected(filter, _("filter")), must_not=self._selected(mask, _("mask"))
        )
        wanted = _Wanted(text, PlainWords(text), restriction, sort, k and int(k))
        if literal or self._template:
            return self._rank_within_limit(wanted)
        query, reading = self._target.bind(text)
        wanted = replace(wanted, notes=reading.notes)
        if not (reading.has_syntax or self._translator.is_cut_by_character(text)):
            return self._rank_within_limit(wanted)
        try:
            return self._rank_within_limit(replace(wanted, query=query))
        except (Refused, Untranslatable):
            # A fault that lies elsewhere than in the syntax comes up again.
            note = _("the server cannot read this syntax, so it is taken as plain words")
            words = PlainWords(" ".join(word.text for word in reading.words))
            return self._rank_within_limit(
                replace(wanted, query=words, notes=[*wanted.notes, note])
            )

    def _selected(self, selection: Selection | None, role: str) -> tuple[RemoteClause, ...]:
        """The clause of a filter or a mask, if one is given. A doubtful query is refused."""
        if selection is None or selection == "":
            return ()
        if not isinstance(selection, str):
            self.index.expect(ids := list(map(str, selection)))
            return (Ids(tuple(self.index.id_of(self.index.doc_of(id)) for id in ids)),)
        try:
            query, reading = self._target.bind(selection)
            if doubts := reading.doubts:
                raise QueryError(doubts[0].text, doubts[0].span)
            self._translator.write(query)
        except QueryError as error:
            raise SettingError(f"{role}: {error}") from None
        except Untranslatable:
            cause = _("the server cannot filter by “{query}”", query=selection)
            raise SettingError(cause) from None
        return (query,)

    def _rank_within_limit(self, wanted: _Wanted) -> RemoteRanking:
        """A word is a clause for each field, and a server limits the clauses of a query."""
        try:
            return self._rank(wanted, self._translator)
        except TooManyClauses:
            if self._template:
                raise
        narrower = replace(self._translator, fields=self._fields_with_words(wanted))
        try:
            return self._rank(wanted, narrower)
        except TooManyClauses as refusal:
            note = _("the query is too long to score each field apart, so they count as one")
            wanted = replace(wanted, notes=[*wanted.notes, note])
            try:
                return self._rank(wanted, replace(narrower, combines_fields=True))
            except Refused:
                # An older server has no `combined_fields`.
                raise refusal from None

    def _fields_with_words(self, wanted: _Wanted) -> list[Boosted]:
        """The fields that hold some word of a search. Leaving out the rest changes no score."""
        words = BooleanQuery(should=(*loose(wanted.query), *loose(wanted.restriction)))
        fields = self._translator.fields
        probes = [Translator(self._mapping, [f], all_words=False).write(words) for f in fields]
        answers = self.index.server.any_pass({"match_all": {}}, probes)
        return [field for field, has_words in zip(fields, answers, strict=True) if has_words]

    def _rank(self, wanted: _Wanted, translator: Translator) -> RemoteRanking:
        body = self._request(wanted, translator)
        search = RemoteSearch(self.index, wanted.text, body, wanted.notes, described(wanted.query))
        return RemoteRanking(search, wanted.k, wanted.sort)

    def _request(self, wanted: _Wanted, translator: Translator) -> Json:
        by_score = ["_score", *self._mapping.tie_breakers]
        if self._template:
            body = self._template.filled(wanted.text)
        elif isinstance(wanted.query, PlainWords) and not self._translator.fields:
            raise SettingError(_("the index has no text field; search it with a template"))
        else:
            body = {"query": translator.write(wanted.query)}
            body |= {"sort": by_score} if self._mapping.tie_breakers else {}
        if not wanted.restriction.is_empty:
            body = narrowed(body, translator.write(wanted.restriction))
        if wanted.sort:
            # A hybrid query can be sorted by a field or by its scores, but not by both.
            ties = [] if is_hybrid(body) else by_score
            body |= {"sort": [self._mapping.sort_key(wanted.sort), *ties]}
        return body | {"track_scores": True} if "sort" in body and not is_hybrid(body) else body
