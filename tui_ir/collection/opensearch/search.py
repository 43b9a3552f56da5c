"""One search request, and all that a server has told of it so far."""

from collections.abc import Sequence
from dataclasses import dataclass
from threading import Lock

import numpy as np

from tui_ir.collection.opensearch.connection import Json
from tui_ir.collection.opensearch.documents import RemoteDocuments
from tui_ir.collection.opensearch.explanation import rows_of
from tui_ir.collection.opensearch.highlights import RemoteTerm, highlighted_page, likeness, mark
from tui_ir.collection.opensearch.mapping import flattened
from tui_ir.collection.opensearch.server import USUAL_WINDOW, Hits, is_hybrid
from tui_ir.engine.analysis import words_of
from tui_ir.engine.index import text_of
from tui_ir.engine.scoring import Contribution
from tui_ir.i18n import _

_USUAL_SIZE = 10


@dataclass(frozen=True)
class Explained:
    """A document's score, and the rows that add up to it."""

    score: float
    rows: list[Contribution]


def narrowed(body: Json, clause: Json) -> Json:
    """A request that finds only what also fits `clause`. No score changes."""
    return body | {"post_filter": {"bool": {"filter": [*_post_filters(body), clause]}}}


def _post_filters(body: Json) -> list[Json]:
    return [body["post_filter"]] if "post_filter" in body else []


def score_of(hit: Json) -> float:
    """A hit's score, which a hybrid query that is sorted by a field does not give."""
    return hit["_score"] or 0.0


class RemoteSearch:
    """A request, with the explanations and highlights that its rankings at any depth share."""

    def __init__(
        self,
        documents: RemoteDocuments,
        text: str,
        body: Json,
        notes: Sequence[str] = (),
        syntax: str = "",
    ) -> None:
        """With an empty `body`, nothing is asked and nothing is found."""
        self.documents, self.text, self.body, self.notes = documents, text, body, notes
        self.syntax = syntax
        """The query as it was understood, if an operator acted in it."""
        self._server = documents.server
        self.is_hybrid = is_hybrid(self.body)
        self.is_reranked = self.is_hybrid or "rescore" in self.body
        """Whether a document's score depends on which others are found with it."""
        self.explained: dict[int, Explained | None] = {}
        """The documents asked about so far; None for one that does not match."""
        self.terms: list[RemoteTerm] = []
        self.labels: list[str] = []
        self._matching: dict[int, bool] = {}
        self._lock = Lock()

    def top(self, k: int | None) -> Hits:
        """The first hits, without their content."""
        if not self.body:
            return Hits([], 0)
        hits, total = self._server.top(self.body | {"_source": False}, k and self._depth(k))
        if self.is_hybrid and any(score_of(hit) < 0 for hit in hits):
            # Without a pipeline, the server lists each query's hits between marks below zero.
            cause = _("a hybrid query needs a search pipeline; name one in the template")
            raise self._server.error(cause)
        return Hits(hits[:k], total)

    def _depth(self, k: int) -> int:
        """A hybrid query's scores vary with its depth, so a few hits are cut from a usual page."""
        return max(k, _USUAL_SIZE) if self.is_hybrid else k

    def _among(self, docs: list[int]) -> Json:
        return narrowed(self.body, {"ids": {"values": list(map(self.documents.id_of, docs))}})

    def matches(self, docs: list[int]) -> list[bool]:
        """Whether each of these documents matches."""
        if unknown := [doc for doc in docs if doc not in self._matching]:
            hits = self._server.top(self._among(unknown) | {"_source": False}, len(unknown)).hits
            found = set(self.documents.docs_of(hits))
            self._matching |= {doc: doc in found for doc in unknown}
        return [self._matching[doc] for doc in docs]

    def rank_by_counting(self, doc: int) -> int | None:
        """A match's rank, from how many score higher; None if scores do not give the order.

        Among more ties than a usual window holds, each has the rank of the first.
        """
        tie_breakers = self.documents.mapping.tie_breakers
        is_by_score = self.body.get("sort", ["_score"]) in (["_score"], ["_score", *tie_breakers])
        if self.is_reranked or "collapse" in self.body or not is_by_score:
            return None
        body = self.body | {"_source": False, "track_total_hits": True}
        own = self._server.page(self._among([doc]) | {"_source": False}, 1).hits
        if not own:
            return None
        score = np.float32(own[0]["_score"])
        just_above = np.nextafter(score, np.float32("inf"))
        higher, not_lower = (
            self._server.page(body | {"min_score": float(least)}, 1).total
            for least in (just_above, score)
        )
        if not 1 < (ties := not_lower - higher) <= USUAL_WINDOW:
            return higher + 1
        # In rising order the ties come first, and among themselves as they do in the ranking.
        rising = [{"_score": "asc"}, *self.body.get("sort", [])[1:]]
        tied = self._server.top(body | {"min_score": float(score), "sort": rising}, ties).hits
        ids = [hit["_id"] for hit in tied]
        return higher + 1 + (ids.index(own[0]["_id"]) if own[0]["_id"] in ids else 0)

    def explain_ranks(self, start: int, count: int) -> None:
        """Explains the documents at some ranks, which is right even if the top is reranked."""
        self._explain(self.body | {"from": start}, self._depth(count))

    def explain(self, docs: list[int]) -> None:
        """Explains these documents, wherever they rank."""
        while docs and self.body and not self.is_hybrid:
            some = docs[: self._server.window]
            self._explain(self._among(some), len(some))
            # The request may have shown the window to be smaller, and is then made again.
            if len(some) <= self._server.window:
                self._rule_out(some)
            docs = [doc for doc in docs if doc not in self.explained]
        self._rule_out(docs)

    def _rule_out(self, docs: list[int]) -> None:
        for doc in docs:
            self.explained.setdefault(doc, None)

    def _explain(self, body: Json, size: int) -> None:
        # The explain endpoint would use one shard's statistics, and so explain another score.
        fields = self.documents.mapping.highlighted
        hits = highlighted_page(self._server, body | {"explain": True}, size, fields)
        docs = self.documents.store(hits)
        scores = list(map(score_of, hits))
        rows = [rows_of(hit["_explanation"], x) for hit, x in zip(hits, scores, strict=True)]
        with self._lock:
            self._add_labels([row.label for own in rows for row in own])
            for doc, hit, score, own in zip(docs, hits, scores, rows, strict=True):
                self._mark(doc, hit, {row.label for row in own})
                self.explained[doc] = Explained(score, own)

    def _add_labels(self, labels: list[str]) -> None:
        """Adds the new terms, in the order of the query's words that they seem to come from."""
        words = words_of(self.text)

        def order(label: str) -> tuple[bool, int]:
            scores = [likeness(word, label) for word in words]
            return label.startswith("("), scores.index(max(scores)) if scores else 0

        for label in sorted(dict.fromkeys(labels), key=order):
            if label not in self.labels:
                self.labels.append(label)
                if not label.startswith("("):
                    self.terms.append(RemoteTerm(label))

    def _mark(self, doc: int, hit: Json, labels: set[str]) -> None:
        terms = [term for term in self.terms if term.label in labels]
        fields = flattened(hit.get("_source") or {})
        for name, values in hit.get("highlight", {}).items():
            field = self.documents.mapping.highlighted.get(name, name)
            mark(terms, doc, field, text_of(fields.get(field)), values)

    def counts(self, name: str, most: int | None) -> dict[str, int]:
        """How many of the matches have each value of a field, the commonest first."""
        values = self.documents.mapping.whole_values(name)[0]
        if not self.body:
            return {}
        # Each shard sends more than is wanted, or a value that is rare in one would be miscounted.
        terms = {"field": values.name, "size": most or USUAL_WINDOW, "shard_size": USUAL_WINDOW}
        if values.type == "date":
            terms["format"] = "strict_date_optional_time"
        kept = {"filter": {"bool": {"filter": _post_filters(self.body)}}}
        matching = {"query", "knn", "min_score", "derived", "runtime_mappings", "search_pipeline"}
        body = {key: self.body[key] for key in self.body.keys() & matching}
        body |= {"size": 0, "aggs": {"kept": kept | {"aggs": {"values": {"terms": terms}}}}}
        buckets = self._server.search(body)["aggregations"]["kept"]["values"]["buckets"]
        return {_value(bucket): bucket["doc_count"] for bucket in buckets}


def _value(bucket: Json) -> str:
    value = bucket.get("key_as_string", bucket["key"])
    return f"{value:.15g}" if isinstance(value, float) else str(value)
