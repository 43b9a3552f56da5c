"""HTTP to a server: the login, new tries after a passing failure, and errors of one line."""

import math
import os
import re
import time
from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import opensearchpy

from tui_ir.collection.opensearch.address import Address
from tui_ir.errors import ServerError, SettingError
from tui_ir.i18n import _

Json = dict[str, Any]
Result = TypeVar("Result")

PASSING = (429, 502, 503, 504)
"""The statuses of a server, or a proxy before it, that is busy or restarting."""
BACKOFF_SECONDS = (0.2, 0.6, 1.8)
"""The pause before each new try."""

_CLAUSE_LIMIT = re.compile("maxClauseCount|too many (nested )?clauses")
_LONGEST_REASON = 400


class Missing(ServerError):
    """No index has the name."""


class Busy(ServerError):
    """A failure that may pass by itself."""


class Failed(ServerError):
    """The server, or one of its shards, did not carry out a request."""


class Refused(Failed):
    """The request itself is at fault."""


class TooManyClauses(Failed):
    """The query's words, times the fields that they search, exceed the server's limit."""


class _QuietHttp(opensearchpy.Urllib3HttpConnection):  # type: ignore[misc]
    """The client's connection, without its log and its warnings.

    It would log whole answers, which may repeat a login, and print notices across the screen.
    """

    def _say_nothing(self, *_arguments: Any, **_options: Any) -> None:
        pass

    log_request_success = log_request_fail = _raise_warnings = _say_nothing


def patiently(attempt: Callable[[], Result]) -> Result:
    """The result of `attempt`, which is tried again while the server is busy."""
    for pause in BACKOFF_SECONDS:
        with suppress(Busy):
            return attempt()
        time.sleep(pause)
    return attempt()


def _timeout() -> float:
    with suppress(ValueError):
        if 0 < (seconds := float(os.environ.get("OPENSEARCH_TIMEOUT") or 30)) < math.inf:
            return seconds
    raise SettingError(_("OPENSEARCH_TIMEOUT must be a number of seconds"))


def _has_login(address: Address) -> bool:
    """Whether the environment's login is for this server: OPENSEARCH_URL's, or this machine's."""
    url = os.environ.get("OPENSEARCH_URL", "").strip()
    return address.is_at(url) if url else address.is_loopback


def _login() -> tuple[str, list[str]]:
    """The Authorization header that the environment asks for, and the secrets that it holds."""
    user, password = (os.environ.get(f"OPENSEARCH_{name}", "") for name in ("USER", "PASSWORD"))
    key = os.environ.get("OPENSEARCH_API_KEY", "").strip()
    if key and (user or password):
        raise SettingError(_("set OPENSEARCH_API_KEY or OPENSEARCH_USER, not both"))
    # An HTTP library that is given a malformed header repeats it in its error.
    if key and not re.fullmatch(r"[\w.~+/=-]+", key, re.ASCII):
        raise SettingError(_("OPENSEARCH_API_KEY must hold just the key, in its encoded form"))
    if key:
        return f"ApiKey {key}", [key]
    if user or password:
        token = b64encode(os.fsencode(f"{user}:{password}")).decode()
        return f"Basic {token}", [token, password] if password else [token]
    return "", []


class Connection:
    """Sends requests to the server of an address. Each gets JSON back, or a `ServerError`."""

    def __init__(self, address: Address) -> None:
        self.address, self._timeout = address, _timeout()
        authorization, self._secrets = _login() if _has_login(address) else ("", [])
        if authorization and address.scheme == "http" and not address.is_loopback:
            cause = _(
                "credentials are not sent in clear; use https, or unset "
                "OPENSEARCH_USER, OPENSEARCH_PASSWORD and OPENSEARCH_API_KEY"
            )
            raise SettingError(f"{address}: {cause}")
        authority = os.environ.get("OPENSEARCH_CA_FILE") or None
        if authority and not Path(authority).is_file():
            raise SettingError(_("OPENSEARCH_CA_FILE names no file: {path}", path=authority))
        self._transport = opensearchpy.Transport(
            [{"host": address.host, "port": address.port, "url_prefix": address.prefix}],
            connection_class=_QuietHttp,
            use_ssl=address.scheme == "https",
            verify_certs=True,
            ca_certs=authority,
            headers={"authorization": authorization} if authorization else None,
            timeout=self._timeout,
            max_retries=0,
            pool_maxsize=8,
        )

    def request(self, method: str, path: str, body: object = None, **parameters: str) -> Json:
        return patiently(lambda: self.request_once(method, path, body, **parameters))

    def request_once(self, method: str, path: str, body: object = None, **parameters: str) -> Json:
        try:
            answer = self._transport.perform_request(method, path, parameters, body)
        # No error of the client's is passed on, since its traceback holds the request's headers.
        except Exception as error:
            raise self._translated(error) from None
        if not isinstance(answer, dict):
            raise self.unrecognised()
        return answer

    def error(self, cause: str, kind: type[ServerError] = ServerError) -> ServerError:
        return kind(f"{self.address}: {cause}")

    def unrecognised(self) -> ServerError:
        return self.error(_("the answer is not OpenSearch's"))

    def failure(self, cause: str, details: object, kind: type[ServerError] = Failed) -> ServerError:
        """The error for a request that was not run, with the reason in the server's `details`."""
        why = self.reason(details)
        if _CLAUSE_LIMIT.search(why):
            cause = _("the query has more words than the server allows ({why})", why=why)
            return self.error(cause, TooManyClauses)
        return self.error(f"{cause}: {why}" if why else cause, kind)

    def reason(self, error: object) -> str:
        """The innermost cause that the server gives, on one line and without any secret."""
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
        status = error.status_code
        # The server's own words on a refused login name the user, so they are not repeated.
        if status in (401, 403) and not _has_login(self.address):
            cause = _("it wants a login ({status}), which is sent only with OPENSEARCH_URL={url}")
            return self.error(cause.format(status=status, url=self.address.server))
        if status == 401:
            names = "OPENSEARCH_USER, OPENSEARCH_PASSWORD, OPENSEARCH_API_KEY"
            return self.error(_("not logged in (401); check {names}", names=names))
        if status == 403:
            cause = _("this user is not allowed to do that, or the index is blocked (403)")
            return self.error(cause)
        if error.error == "index_not_found_exception":
            return self.error(_("there is no such index"), Missing)
        details = error.info.get("error") if isinstance(error.info, dict) else None
        if status in PASSING:
            cause = _("the server is too busy ({status}); try again later", status=status)
            return self.failure(cause, details, Busy)
        cause = _("the server answered {status}", status=status)
        return self.failure(cause, details, Refused if status == 400 else Failed)
