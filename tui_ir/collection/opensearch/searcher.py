"""Turns a query, under a system, into a search request."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NoReturn

from tui_ir.collection.opensearch import syntax
from tui_ir.collection.opensearch.documents import RemoteDocuments
from tui_ir.collection.opensearch.mapping import PLACE
from tui_ir.collection.opensearch.question import Question, narrowed
from tui_ir.collection.opensearch.ranking import RemoteRanking
from tui_ir.collection.opensearch.server import Json, Refused
from tui_ir.collection.opensearch.template import Template
from tui_ir.engine.protocol import expect
from tui_ir.engine.query.parser import check_length
from tui_ir.engine.search import Selection, check_depth
from tui_ir.engine.system import System
from tui_ir.errors import NeedsLocalIndex, SettingError
from tui_ir.i18n import _


class RemoteSearcher:
    formula = None

    def __init__(self, index: RemoteDocuments, system: System) -> None:
        self.index, self.system, self._mapping = index, system, index.mapping
        path = system.stated("template")
        if path and (system.stated("operator") or system.stated("fields")):
            raise SettingError(_("a template chooses its own operator and fields"))
        self._template = Template(Path(path).expanduser()) if path else None
        self._fields = self._mapping.searched(system.stated("fields"))
        self._all_words = system.value("operator") == "and"

    @property
    def scope(self) -> NoReturn:
        raise NeedsLocalIndex(_("posting list"))

    def term(self, text: str) -> NoReturn:
        raise NeedsLocalIndex(_("posting list"))

    def search(
        self,
        text: str,
        k: int | None,
        literal: bool = False,
        filter: Selection | None = None,
        mask: Selection | None = None,
        sort: str | None = None,
        grades: Mapping[int, int] | None = None,
    ) -> RemoteRanking:
        check_depth(k)
        if not literal:
            check_length(text)
        # A terminal can hand over bytes that are no text.
        text = text.encode("utf-8", "replace").decode()

        def ranked(body: Json | None, *notes: str, written: str = "") -> RemoteRanking:
            question = Question(self.index, text, body and self._arranged(body, filter, mask, sort))
            question.notes, question.syntax = [*notes], written
            return RemoteRanking(question, k and int(k), sort)

        if not text.strip():
            return ranked(None)
        if self._template:
            return ranked(self._template.filled(text))
        if literal:
            return ranked(self._request(self._words(text)))
        typed = syntax.Typed(text, self._mapping, self._all_words)
        if not typed.is_plain:
            try:
                written = typed.in_lucene()
                return ranked(self._request(self._typed(written)), *typed.notes, written=written)
            except (Refused, syntax.Unwritable):
                # If the fault lies elsewhere than in the syntax, it comes up again.
                typed.notes.append(
                    _("the server cannot read this syntax, so it is taken as plain words")
                )
        return ranked(self._request(self._words(typed.words)), *typed.notes)

    def _request(self, query: Json) -> Json:
        if not self._mapping.has_places:
            return {"query": query}
        return {"query": query, "sort": ["_score", PLACE]}

    def _across(self, text: str, fields: list[str]) -> Json:
        """A word scores in every field that has it.

        `cross_fields` would too, but with a df that depends on how documents fall into shards.
        So it only decides, where all words are required, that each may be in any of the fields.
        """
        asked = {"query": text, "fields": fields}
        scoring = {"multi_match": asked | {"type": "most_fields"}}
        if not self._all_words:
            return scoring
        required = {"multi_match": asked | {"type": "cross_fields", "operator": "and"}}
        return {"bool": {"filter": required, "should": scoring}}

    def _words(self, text: str) -> Json:
        clauses: list[Json] = []
        for path, fields in self._fields.items():
            match = self._across(text, fields)
            clauses.append(
                {"nested": {"path": path, "query": match, "score_mode": "max"}} if path else match
            )
        if not clauses:
            raise SettingError(_("the index has no text field; search it with a template"))
        return clauses[0] if len(clauses) == 1 else {"bool": {"should": clauses}}

    def _typed(self, written: str) -> Json:
        asked = {"query": written, "fields": self._fields.get("", []), "type": "most_fields"}
        # A leading wildcard reads every shard's whole dictionary, and would at each key.
        return {"query_string": asked | {"allow_leading_wildcard": False}}

    def _arranged(
        self, body: Json, filter: Selection | None, mask: Selection | None, sort: str | None
    ) -> Json:
        if filter is not None and filter != "":
            body = narrowed(body, self._selected(filter))
        if mask is not None and mask != "":
            body = narrowed(body, {"bool": {"must_not": self._selected(mask)}})
        if sort:
            field = self._mapping.exact(sort.removeprefix("-"))
            order = {field: "desc" if sort.startswith("-") else "asc"}
            body = body | {"sort": [order, "_score", *[PLACE] * self._mapping.has_places]}
        return body | {"track_scores": True} if "sort" in body else body

    def _selected(self, selection: str | Iterable[str]) -> Json:
        if not isinstance(selection, str):
            expect(self.index, ids := list(map(str, selection)))
            return {"ids": {"values": [self.index.id_of(self.index.number_of(id)) for id in ids]}}
        typed = syntax.Typed(selection, self._mapping, self._all_words)
        # A name that is no field would quietly let the wrong documents through.
        for name in typed.unknown_fields:
            self._mapping.named(name)
        if typed.doubts:
            raise SettingError(typed.doubts[0])
        try:
            return self._typed(typed.in_lucene())
        except syntax.Unwritable:
            cause = _("the server cannot filter by “{query}”", query=selection)
            raise SettingError(cause) from None
