"""Searches on a server. Each gets a whole answer, however few hits one request may ask for."""

import re
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import quote

from tui_ir.collection.opensearch.connection import Connection, Failed, Json, Missing, patiently
from tui_ir.errors import ServerError
from tui_ir.i18n import _

USUAL_WINDOW = 10_000
"""The default of `index.max_result_window`: how far down one request may read."""

_WINDOW_EXCEEDED = re.compile(r"from \+ size must be less than or equal to: \[(\d+)\]")


class Hits(NamedTuple):
    """Some hits of a search, and how many it has in all."""

    hits: list[Json]
    total: int


def is_hybrid(body: Json) -> bool:
    """Whether a request fuses the best hits of several queries, in either server's syntax."""
    return "hybrid" in body.get("query", ()) or "knn" in body


def _parameters(body: Json) -> dict[str, str]:
    # A fixed preference goes to the same copy of each shard, so that ties keep their order.
    parameters = {"preference": "tui-ir"}
    # With each shard's own statistics, a score would depend on where its document lies. But
    # when asked for shared ones, a server refuses a hybrid query or skips its normalisation.
    return parameters if is_hybrid(body) else parameters | {"search_type": "dfs_query_then_fetch"}


class Server(Connection):
    """A connection that reads the index of its address."""

    window = USUAL_WINDOW
    """A lower limit is learnt from a refusal, since reading settings takes further rights."""

    def path(self, endpoint: str = "", index: str | None = None) -> str:
        return f"/{quote(index or self.address.index, safe='*,')}/{endpoint}".rstrip("/")

    def mappings(self) -> dict[str, Json]:
        """The mapping of each index that the address stands for, by the index's name."""
        answer = self.request("GET", self.path("_mapping"))
        if not answer and self.address.is_pattern:
            raise self.error(_("there is no such index"), Missing)
        if not answer or not all(isinstance(x, dict) and "mappings" in x for x in answer.values()):
            raise self.unrecognised()
        return {name: index["mappings"] for name, index in answer.items()}

    def search(self, body: Json) -> Json:
        answer = self.request("POST", self.path("_search"), body, **_parameters(body))
        return self._whole(answer, body)

    def any_pass(self, query: Json, filters: list[Json]) -> list[bool]:
        """For each filter, whether any match of `query` passes it."""
        body = {"query": query, "size": 0, "aggs": {"each": {"filters": {"filters": filters}}}}
        buckets = self.search(body)["aggregations"]["each"]["buckets"]
        return [bucket["doc_count"] > 0 for bucket in buckets]

    def page(self, body: Json, size: int) -> Hits:
        """The hits of one request: `size` of them, or as many as the window allows."""
        while True:
            allowed = max(0, min(size, self.window - body.get("from", 0)))
            # A start beyond the window is refused even for no hits.
            asked = body | {"size": allowed} | ({} if allowed else {"from": 0})
            try:
                found = self.search(asked)["hits"]
                return Hits(found["hits"], found.get("total", {}).get("value", 0))
            except Failed as failure:
                limit = _WINDOW_EXCEEDED.search(str(failure))
                if not limit or int(limit[1]) >= allowed + asked.get("from", 0):
                    raise
                self.window = int(limit[1])

    def top(self, body: Json, k: int | None) -> Hits:
        """The first `k` hits, or all of them. Those beyond the window take a scroll."""
        body = body | {"track_total_hits": True}
        hits, total = self.page(body, k or USUAL_WINDOW)
        if len(hits) < min(k or USUAL_WINDOW, self.window):
            # A request that collapses its hits counts those that it has left out too.
            return Hits(hits, len(hits))
        if len(hits) < (wanted := min(k or total, total)):
            # A failed request may still have moved the scroll on, so a new try starts it over.
            hits = patiently(lambda: self._scroll(body | {"size": self.window}, wanted))
        return Hits(hits, total)

    def _scroll(self, body: Json, wanted: int) -> list[Json]:
        start = _parameters(body) | {"scroll": "2m"}
        answer = self.request_once("POST", self.path("_search"), body, **start)
        hits: list[Json] = []
        try:
            while more := self._whole(answer, body)["hits"]["hits"]:
                hits += more
                if len(hits) >= wanted:
                    break
                going_on = {"scroll": "2m", "scroll_id": answer["_scroll_id"]}
                answer = self.request_once("POST", "/_search/scroll", going_on)
        finally:
            with suppress(ServerError, KeyError):
                self.request_once("DELETE", "/_search/scroll", {"scroll_id": answer["_scroll_id"]})
        return hits[:wanted]

    def _whole(self, answer: Json, body: Json) -> Json:
        """The answer, unless it is partial."""
        if "hits" not in answer or "_shards" not in answer:
            raise self.unrecognised()
        shards = answer["_shards"]
        # A shard that no node holds is counted neither as failed nor as successful.
        if lost := max(shards["failed"], shards["total"] - shards["successful"]):
            cause = _(
                "{n} of {all} shards failed, so the result is partial and is not used",
                n=lost,
                all=shards["total"],
            )
            raise self.failure(cause, next(iter(shards.get("failures", ())), None))
        # A server also says that it ended early when it had no need to look further.
        is_cut_short = answer.get("terminated_early") and "terminate_after" in body
        if answer.get("timed_out") or is_cut_short:
            raise self.error(
                _("the search timed out or was cut short, so the result is partial and is not used")
            )
        return answer
