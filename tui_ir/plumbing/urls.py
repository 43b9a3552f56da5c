"""Tells a source that is a URL from one that is a path."""

import re

from tui_ir.errors import SourceError
from tui_ir.i18n import _

_URL = re.compile(r"\s*https?://", re.IGNORECASE)
# A mistyped or forgotten scheme makes it a path, which an error would repeat.
_WITH_PASSWORD = re.compile(
    r"""(--[\w-]+=)? \s* (
          https?:// ( [^/\s:]*:.* | [^/\s]* ) @
        | [a-z]{2,} (:/+|//) [^/\s:]+ : \S* @
        | [^/\s:]+ : \S+ @ [\w.-]+ : \d+ /
    )""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)


def is_url(source: object) -> bool:
    return isinstance(source, str) and bool(_URL.match(source))


def refuse_password(text: str) -> None:
    """Call this before anything can repeat `text` in a message or a file."""
    if _WITH_PASSWORD.match(text):
        raise SourceError(
            _("a URL may hold no password; set OPENSEARCH_USER and OPENSEARCH_PASSWORD instead")
        )
