"""Requests to a server. Each gets a whole answer, or else an error of one line."""

import math
import os
import time
import warnings
from base64 import b64encode
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

import opensearchpy

from tui_ir.collection.opensearch.address import Address
from tui_ir.errors import ServerError, SettingError
from tui_ir.i18n import _
from tui_ir.plumbing.waiting import Pending, may_wait

Json = dict[str, Any]

WINDOW = 10_000
"""The most hits that a server gives for one request, unless it is set up otherwise."""
BACKOFF_SECONDS = (0.2, 0.6, 1.8)
"""The pauses before each new try, while the server answers 429."""

# With each shard's own statistics, a score would depend on where its document happens to lie.
# A fixed preference goes to the same copy of each shard, so that ties keep their order.
_SEARCHING = {"search_type": "dfs_query_then_fetch", "preference": "tui-ir"}
_MOST_KEPT_ANSWERS = 32
_LONGEST_REASON = 300

# A server's notices of deprecation would be printed across the screen.
warnings.filterwarnings("ignore", category=opensearchpy.exceptions.OpenSearchWarning)


class Missing(ServerError):
    """No index has the name."""


class Refused(ServerError):
    """The request itself is at fault."""


def _timeout() -> float:
    with suppress(ValueError):
        if 0 < (seconds := float(os.environ.get("OPENSEARCH_TIMEOUT") or 30)) < math.inf:
            return seconds
    raise SettingError(_("OPENSEARCH_TIMEOUT must be a number of seconds"))


class Server:
    def __init__(self, address: Address) -> None:
        self.address, self._timeout = address, _timeout()
        user, password = (os.environ.get(f"OPENSEARCH_{n}", "") for n in ("USER", "PASSWORD"))
        token = b64encode(os.fsencode(f"{user}:{password}")).decode() if user or password else ""
        self._secrets = [secret for secret in (token, password) if secret]
        if token and address.scheme == "http" and not address.is_loopback:
            cause = _(
                "credentials are not sent in clear; "
                "use https, or unset OPENSEARCH_USER and OPENSEARCH_PASSWORD"
            )
            raise SettingError(f"{address}: {cause}")
        authority = os.environ.get("OPENSEARCH_CA_FILE") or None
        if authority and not Path(authority).is_file():
            raise SettingError(_("OPENSEARCH_CA_FILE names no file: {path}", path=authority))
        self._client = opensearchpy.OpenSearch(
            [{"host": address.host, "port": address.port, "url_prefix": address.prefix}],
            use_ssl=address.scheme == "https",
            verify_certs=True,
            ca_certs=authority,
            headers={"authorization": f"Basic {token}"} if token else None,
            timeout=self._timeout,
            max_retries=0,
            pool_maxsize=8,
        )
        self._kept: dict[str, Json] = {}

    def path(self, endpoint: str = "", index: str | None = None) -> str:
        return f"/{quote(index or self.address.index, safe='')}/{endpoint}".rstrip("/")

    def request(self, method: str, path: str, body: object = None, **parameters: str) -> Json:
        for pause in (*BACKOFF_SECONDS, None):
            try:
                # The client takes its own options out of the parameters that it is given.
                answer = self._client.transport.perform_request(method, path, {**parameters}, body)
                break
            # Whatever it is, it stops here: its traceback holds the request's headers.
            except Exception as error:
                if pause is None or getattr(error, "status_code", None) != 429:
                    raise self._translated(error) from None
                time.sleep(pause)
        if not isinstance(answer, dict):
            raise self.unrecognised()
        return answer

    def search(self, body: Json) -> Json:
        if may_wait():
            return self._whole(self.request("POST", self.path("_search"), body, **_SEARCHING), body)
        if (answer := self._kept.get(repr(body))) is None:
            raise Pending(partial(self._keep, body))
        return answer

    def _keep(self, body: Json) -> None:
        """Hold an answer for the thread that could not wait for it."""
        answer = self.search(body)
        self._kept = dict([*self._kept.items(), (repr(body), answer)][-_MOST_KEPT_ANSWERS:])

    def scroll(self, body: Json) -> Iterator[Json]:
        """Every hit, however many there are."""
        answer = self.request("POST", self.path("_search"), body, scroll="2m", **_SEARCHING)
        try:
            while hits := self._whole(answer, body)["hits"]["hits"]:
                yield from hits
                more = {"scroll": "2m", "scroll_id": answer["_scroll_id"]}
                answer = self.request("POST", "/_search/scroll", more)
        finally:
            with suppress(ServerError, KeyError):
                self.request("DELETE", "/_search/scroll", {"scroll_id": answer["_scroll_id"]})

    def _whole(self, answer: Json, body: Json) -> Json:
        if "hits" not in answer or "_shards" not in answer:
            raise self.unrecognised()
        shards = answer["_shards"]
        # A shard that no node holds is counted neither as failed nor as successful.
        if lost := max(shards["failed"], shards["total"] - shards["successful"]):
            why = self.reason(shards["failures"][0] if shards.get("failures") else None)
            cause = _(
                "{n} of {all} shards failed, so the result is partial and is not used",
                n=lost,
                all=shards["total"],
            )
            raise self.error(cause + f": {why}" * bool(why))
        # A server also says that it ended early when it had no need to look further.
        if answer.get("timed_out") or (
            answer.get("terminated_early") and "terminate_after" in body
        ):
            raise self.error(
                _("the search timed out or was cut short, so the result is partial and is not used")
            )
        return answer

    def error(self, cause: str, kind: type[ServerError] = ServerError) -> ServerError:
        return kind(f"{self.address}: {cause}")

    def unrecognised(self) -> ServerError:
        return self.error(_("the answer is not OpenSearch's"))

    def reason(self, error: object) -> str:
        """The innermost cause that the server gives, fit to be shown."""
        while isinstance(error, dict):
            roots = error.get("root_cause") or [None]
            error = roots[0] or error.get("caused_by") or error.get("reason") or error.get("type")
        text = str(error or "")
        for secret in self._secrets:
            text = text.replace(secret, "***")
        return " ".join(text.split())[:_LONGEST_REASON]

    def _translated(self, error: Exception) -> ServerError:
        if isinstance(error, opensearchpy.ConnectionTimeout):
            cause = _("no answer in {n:g} s; OPENSEARCH_TIMEOUT allows more", n=self._timeout)
            return self.error(cause)
        if isinstance(error, opensearchpy.SSLError):
            cause = _("TLS failed; OPENSEARCH_CA_FILE names an authority to trust ({why})")
            return self.error(cause.format(why=self.reason(error.error)))
        if isinstance(error, opensearchpy.ConnectionError):
            return self.error(_("the server cannot be reached; is it running, at this port?"))
        if not isinstance(error, opensearchpy.TransportError):
            return self.unrecognised()
        status, details = error.status_code, error.info
        # What a server says of a refused login names the user, so it is not repeated.
        known = {
            401: _("not logged in (401); check OPENSEARCH_USER and OPENSEARCH_PASSWORD"),
            403: _("this user is not allowed to do that, or the index is blocked (403)"),
            429: _("the server is too busy (429); try again later"),
        }
        if status in known:
            return self.error(known[int(status)])
        if error.error == "index_not_found_exception":
            return self.error(_("there is no such index"), Missing)
        why = self.reason(details.get("error")) if isinstance(details, dict) else ""
        cause = _("the server answered {status}", status=status) + f": {why}" * bool(why)
        return self.error(cause, Refused if status == 400 else ServerError)
