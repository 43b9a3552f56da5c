"""The URL of an index on a server."""

import re
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import SplitResult, quote, unquote, urlsplit

from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.plumbing.urls import refuse_password

# These are the names that OpenSearch allows, plus `*` and `,` for patterns and lists. Its own
# endpoints start with an underscore, so no URL can name one.
_NAME = re.compile(r'(?![-_+]|\.\.?$)[^\\/?"<>|#:\s\x00-\x1f\ud800-\udfff]+')


def _port(url: SplitResult) -> int:
    return url.port or (443 if url.scheme == "https" else 80)


@dataclass(frozen=True)
class Address:
    """A server, and the index, alias, pattern or list of them that a URL names on it."""

    scheme: str
    host: str
    port: int
    prefix: str
    """The path under which a proxy serves the server."""
    index: str

    @staticmethod
    def parse(url: str) -> "Address":
        """A refusal never repeats the URL, which may hold a secret."""
        refuse_password(url)
        refusal = SourceError(
            _("a URL names an index and nothing else, as in http://localhost:9200/notes")
        )
        try:
            parts = urlsplit(url.strip())
            port = _port(parts)
        except ValueError:
            raise refusal from None
        *prefix, index = names = [unquote(name) for name in parts.path.strip("/").split("/")]
        has_more = "@" in parts.netloc or "?" in url or "#" in url
        is_named = parts.hostname and all(map(_NAME.fullmatch, names))
        if has_more or not is_named or parts.scheme not in ("http", "https"):
            raise refusal
        path = "".join(f"/{quote(name)}" for name in prefix)
        return Address(parts.scheme, str(parts.hostname), port, path, index)

    def __str__(self) -> str:
        return f"{self.server}{self.prefix}/{self.index}"

    @property
    def server(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self.scheme}://{host}:{self.port}"

    def is_at(self, url: str) -> bool:
        """Whether `url` has the same scheme, host and port."""
        try:
            other = urlsplit(url)
            return (self.scheme, self.host, self.port) == (
                other.scheme,
                other.hostname,
                _port(other),
            )
        except ValueError:
            return False

    @property
    def is_pattern(self) -> bool:
        return "*" in self.index or "," in self.index

    @property
    def is_loopback(self) -> bool:
        try:
            return self.host == "localhost" or ip_address(self.host).is_loopback
        except ValueError:
            return False
