"""One query put to a server, and all that has been learnt of it, at whatever depth."""

from dataclasses import dataclass
from itertools import islice
from threading import Lock

from tui_ir.collection.opensearch.documents import RemoteDocuments
from tui_ir.collection.opensearch.explanation import rows_of
from tui_ir.collection.opensearch.mapping import flattened
from tui_ir.collection.opensearch.server import WINDOW, Json
from tui_ir.collection.opensearch.terms import CLOSING, OPENING, RemoteTerm, likeness, mark
from tui_ir.engine.analysis.words import words_of
from tui_ir.engine.index.schema import text_of
from tui_ir.engine.scoring.explanation import Row

# The highlighter fails on a longer text, unless it is told where to stop.
_HIGHLIGHTED_CHARACTERS = 999_999


@dataclass(frozen=True)
class Scored:
    score: float
    rows: list[Row]


def narrowed(body: Json, clause: Json) -> Json:
    """A request that finds only what also fits `clause`. No score changes."""
    return body | {"post_filter": {"bool": {"filter": [*_post_filters(body), clause]}}}


def _post_filters(body: Json) -> list[Json]:
    return [body["post_filter"]] if "post_filter" in body else []


class Question:
    def __init__(self, documents: RemoteDocuments, text: str, body: Json | None) -> None:
        """With no `body`, nothing is asked and nothing is found."""
        self.documents, self.text, self.body = documents, text, body
        self.notes: list[str] = []
        self.syntax = ""
        """The query as the server was given it to parse, if it was."""
        self.scored: dict[int, Scored | None] = {}
        """The documents that have been explained; None for one that does not match."""
        self.matching: dict[int, bool] = {}
        self.terms: list[RemoteTerm] = []
        self.labels: list[str] = []
        self._lock = Lock()

    def top(self, k: int | None) -> tuple[list[Json], int]:
        """The first hits, with no content, and how many there are in all."""
        if self.body is None:
            return [], 0
        server, size = self.documents.server, min(k or WINDOW, WINDOW)
        body = self.body | {"size": size, "_source": False, "track_total_hits": True}
        found = server.search(body)["hits"]
        if len(found["hits"]) < size:
            # A request that collapses its hits counts those that it has left out too.
            return found["hits"], len(found["hits"])
        total = found["total"]["value"]
        if min(k or total, total) > size:
            return list(islice(server.scroll(body), k)), total
        return found["hits"], total

    def _among(self, numbers: list[int]) -> Json:
        assert self.body
        ids = list(map(self.documents.id_of, numbers))
        return narrowed(self.body, {"ids": {"values": ids}}) | {"size": len(ids)}

    def check(self, numbers: list[int]) -> None:
        """Learn which of these documents match."""
        if unknown := [number for number in numbers if number not in self.matching]:
            body = self.body and self._among(unknown) | {"_source": False}
            hits = self.documents.server.search(body)["hits"]["hits"] if body else []
            found = self.documents.meet(hits)
            self.matching |= {number: number in found for number in unknown}

    def explain_ranks(self, start: int, count: int) -> None:
        """Documents are explained at their ranks, since rescoring treats the top ones apart."""
        assert self.body
        self._explain(self.body | {"from": start, "size": count})

    def explain(self, numbers: list[int]) -> None:
        if self.body:
            self._explain(self._among(numbers))
        for number in numbers:
            self.scored.setdefault(number, None)

    def _explain(self, body: Json) -> None:
        # The explain endpoint would use one shard's statistics, and so explain another score.
        highlight = {
            "fields": {name: {} for name in self.documents.mapping.highlighted},
            "number_of_fragments": 0,
            "max_analyzer_offset": _HIGHLIGHTED_CHARACTERS,
            "pre_tags": [OPENING],
            "post_tags": [CLOSING],
        }
        answer = self.documents.server.search(body | {"explain": True, "highlight": highlight})
        hits = answer["hits"]["hits"]
        numbers = self.documents.keep(hits)
        scored = [
            Scored(hit["_score"], rows_of(hit["_explanation"], hit["_score"])) for hit in hits
        ]
        with self._lock:
            self._learn_labels([row.label for one in scored for row in one.rows])
            for number, hit, one in zip(numbers, hits, scored, strict=True):
                self._mark(number, hit, {row.label for row in one.rows})
                self.scored[number] = one

    def _learn_labels(self, labels: list[str]) -> None:
        """New terms go in the order of the words that they seem to come from."""
        words = words_of(self.text)

        def place(label: str) -> tuple[bool, int]:
            scores = [likeness(word, label) for word in words]
            return label.startswith("("), scores.index(max(scores)) if scores else 0

        for label in sorted(dict.fromkeys(labels), key=place):
            if label not in self.labels:
                self.labels.append(label)
                if not label.startswith("("):
                    self.terms.append(RemoteTerm(label))

    def _mark(self, number: int, hit: Json, labels: set[str]) -> None:
        terms = [term for term in self.terms if term.label in labels]
        fields = flattened(hit.get("_source") or {})
        for name, values in hit.get("highlight", {}).items():
            field = self.documents.mapping.highlighted.get(name, name)
            mark(terms, number, field, text_of(fields.get(field)), values)

    def counts(self, name: str, most: int | None) -> dict[str, int]:
        field = self.documents.mapping.exact(name)
        if self.body is None:
            return {}
        # Each shard sends more than is wanted, or a value that is rare in one would be miscounted.
        terms = {"field": field, "size": most or WINDOW, "shard_size": WINDOW}
        kept = {"filter": {"bool": {"filter": _post_filters(self.body)}}}
        body = {key: self.body[key] for key in self.body.keys() & {"query", "min_score", "derived"}}
        body |= {"size": 0, "aggs": {"kept": kept | {"aggs": {"values": {"terms": terms}}}}}
        buckets = self.documents.server.search(body)["aggregations"]["kept"]["values"]["buckets"]
        return {_value(bucket): bucket["doc_count"] for bucket in buckets}


def _value(bucket: Json) -> str:
    value = bucket.get("key_as_string", bucket["key"])
    return f"{value:.15g}" if isinstance(value, float) else str(value)
