"""Turns a query, under a system, into a search request."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NoReturn

from tui_ir.collection.opensearch.connection import Json, Refused, TooManyClauses
from tui_ir.collection.opensearch.documents import RemoteDocuments
from tui_ir.collection.opensearch.dsl import NOTHING, Translator, Untranslatable
from tui_ir.collection.opensearch.mapping import Boosted
from tui_ir.collection.opensearch.ranking import RemoteRanking
from tui_ir.collection.opensearch.search import RemoteSearch, narrowed
from tui_ir.collection.opensearch.server import is_hybrid
from tui_ir.collection.opensearch.syntax import Bool, Leaf, Typed, leaves
from tui_ir.collection.opensearch.template import Template
from tui_ir.engine import Selection, System, check_depth
from tui_ir.engine.query import check_length
from tui_ir.errors import NeedsLocalIndex, QueryError, SettingError
from tui_ir.i18n import _

_Writer = Callable[[Translator], Json]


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
        self._is_stop_word: dict[Leaf, bool] = {}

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

        def rank(body: Json | None, notes: Sequence[str] = (), shown: str = "") -> RemoteRanking:
            body = body and self._arranged(body, filter, mask, sort)
            return RemoteRanking(
                RemoteSearch(self.index, text, body), k and int(k), sort, notes, shown
            )

        def rank_within_limit(
            write: _Writer, probe: _Writer, notes: Sequence[str], shown: str = ""
        ) -> RemoteRanking:
            """A word is a clause for each field, and a server limits a query's clauses."""
            translator = self._translator
            try:
                return rank(self._request(write(translator)), notes, shown)
            except TooManyClauses:
                translator = replace(translator, fields=self._fields_matching(probe))
            try:
                return rank(self._request(write(translator)), notes, shown)
            except TooManyClauses as refusal:
                note = _("the query is too long to score each field apart, so they count as one")
                try:
                    query = write(replace(translator, combines_fields=True))
                    return rank(self._request(query), [*notes, note], shown)
                except Refused:
                    raise refusal from None

        if not text.strip():
            return rank(None)
        if self._template:
            return rank(self._template.filled(text))
        words, notes = text, []
        if not literal:
            typed = Typed(text, self._mapping, self._translator.all_words)
            words, notes = typed.words, typed.notes
            try:
                if not typed.is_plain:
                    anywhere = Bool(should=tuple(x for x in leaves(typed.clause) if not x.field))
                    write, probe = self._writer(typed.clause), self._writer(anywhere)
                    return rank_within_limit(write, probe, notes, typed.understood)
            except TooManyClauses:
                raise
            except (Refused, Untranslatable):
                # A fault that lies elsewhere than in the syntax comes up again below.
                notes.append(_("the server cannot read this syntax, so it is taken as plain words"))
        if not self._translator.fields:
            raise SettingError(_("the index has no text field; search it with a template"))
        write = partial(Translator.words, text=words)
        return rank_within_limit(write, write, notes)

    def _request(self, query: Json) -> Json:
        tie_breakers = self._mapping.tie_breakers
        return {"query": query} | ({"sort": ["_score", *tie_breakers]} if tie_breakers else {})

    def _writer(self, clause: Bool | Leaf) -> _Writer:
        stop_words = self._stop_words(leaves(clause))
        return lambda translator: (
            replace(translator, stop_words=stop_words).query(clause) or NOTHING
        )

    def _stop_words(self, among: Iterable[Leaf]) -> set[Leaf]:
        """The leaves that the server's analysis leaves empty. Asking needs only search rights."""
        among, known = set(among), self._is_stop_word
        probes = {x: self._translator.stop_word_probe(x) for x in among if x not in known}
        if asked := {leaf: probe for leaf, probe in probes.items() if probe}:
            any_document = {"ids": {"values": [self.index.id_of(0)]}}
            known |= dict(zip(asked, self._match(any_document, [*asked.values()]), strict=True))
        return {leaf for leaf in among if known.get(leaf)}

    def _fields_matching(self, probe: _Writer) -> list[Boosted]:
        """The fields that hold some word of the query. Leaving out the rest changes no score."""
        fields = self._translator.fields
        probes = [probe(Translator(self._mapping, [field], all_words=False)) for field in fields]
        matched = self._match({"match_all": {}}, probes)
        return [field for field, is_matched in zip(fields, matched, strict=True) if is_matched]

    def _match(self, query: Json, filters: list[Json]) -> list[bool]:
        """For each filter, whether any match of `query` passes it."""
        body = {"query": query, "size": 0, "aggs": {"each": {"filters": {"filters": filters}}}}
        buckets = self.index.server.search(body)["aggregations"]["each"]["buckets"]
        return [bucket["doc_count"] > 0 for bucket in buckets]

    def _arranged(
        self, body: Json, filter: Selection | None, mask: Selection | None, sort: str | None
    ) -> Json:
        if filter is not None and filter != "":
            body = narrowed(body, self._selected(filter))
        if mask is not None and mask != "":
            body = narrowed(body, {"bool": {"must_not": self._selected(mask)}})
        if sort:
            # A hybrid query can be sorted by a field or by its scores, but not by both.
            ties = [] if is_hybrid(body) else ["_score", *self._mapping.tie_breakers]
            body = body | {"sort": [self._mapping.sort_key(sort), *ties]}
        return body | {"track_scores": True} if "sort" in body and not is_hybrid(body) else body

    def _selected(self, selection: Selection) -> Json:
        if not isinstance(selection, str):
            self.index.look_up(ids := list(map(str, selection)))
            return {"ids": {"values": [self.index.id_of(self.index.doc_of(id)) for id in ids]}}
        typed = Typed(selection, self._mapping, self._translator.all_words)
        # A name that is no field would quietly let the wrong documents through.
        for name in typed.unknown_fields:
            self._mapping.query_schema.named(name)
        if typed.doubts:
            raise SettingError(typed.doubts[0])
        try:
            return self._writer(typed.clause)(self._translator)
        except QueryError as error:
            raise SettingError(str(error)) from None
        except Untranslatable:
            cause = _("the server cannot filter by “{query}”", query=selection)
            raise SettingError(cause) from None
