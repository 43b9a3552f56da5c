"""A team's own search request, with `{{query}}` where the user's words go.

The words replace it in the parsed JSON, so they cannot change the request's structure. That is
not enough where the server parses a string again: there they are escaped, or the template refused.
"""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tui_ir.collection.opensearch.connection import Json
from tui_ir.collection.opensearch.dsl import escaped
from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.reading.formats import files

_SLOT = re.compile(r"\{\{\{\s*query\s*\}\}\}|\{\{\s*query\s*\}\}")
# These keys choose what is sent back, and not what is found or in which order.
_PRESENTATION = {
    "size", "from", "_source", "fields", "stored_fields", "docvalue_fields", "script_fields",
    "highlight", "aggs", "aggregations", "suggest", "explain", "profile", "track_total_hits",
    "search_after",
}  # fmt: skip
_MATCH = "match|match_phrase|match_phrase_prefix|match_bool_prefix"
# For each end of a JSON path, the function that keeps words plain there; None if none can.
_ESCAPES: dict[str, Callable[[str], str] | None] = {
    r"regexp/[^/]+(/value)?": None,
    r"(simple_)?query_string/query": escaped,
    r"wildcard/[^/]+(/value|/wildcard)?": lambda words: re.sub(r"([\\*?])", r"\\\1", words),
    rf"({_MATCH}|common)/[^/]+(/query)?": str,
    r"(multi_match|combined_fields)/query|more_like_this/like|terms/[^/]+": str,
    r"(term|prefix|fuzzy|span_term)/[^/]+(/value)?": str,
    r"neural(_sparse)?/[^/]+/query_text|query_context/query_text|model_text": str,
    r"(script|sltr)/params/.+": str,
}


class Template:
    """A search request from a file, checked to be safe for any words."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            body = json.loads(files.read_text(path))
        except json.JSONDecodeError as error:
            raise SourceError.at(path, error.lineno, _("not JSON: {why}", why=error.msg)) from None
        except RecursionError:
            body = None
        if not isinstance(body, dict) or not isinstance(body.get("query"), dict):
            raise self._refusal(_('a template is a search request: {"query": {…}}'))
        self._body = {key: value for key, value in body.items() if key not in _PRESENTATION}
        if self.filled("a") == self.filled("b"):
            raise self._refusal(_("it has no {{query}} to say where the words go"))

    def _refusal(self, cause: str) -> SourceError:
        return SourceError.at(self._path, None, cause)

    def filled(self, words: str) -> Json:
        return self._fill(self._body, "", words)

    def _fill(self, value: Any, place: str, words: str) -> Any:
        if isinstance(value, list):
            return [self._fill(item, place, words) for item in value]
        if isinstance(value, dict):
            if key := next((key for key in value if "{{" in key), None):
                raise self._unsafe(f"{place}/{key}")
            return {k: self._fill(item, f"{place}/{k}", words) for k, item in value.items()}
        if not isinstance(value, str):
            return value
        if other := re.search(r"\{\{\{?\s*[#^/&>!]?\s*[\w.]+\s*\}\}", _SLOT.sub("", value)):
            raise self._refusal(_("only the query is filled in; write out {tag}", tag=other[0]))
        if not _SLOT.search(value):
            return value
        make_safe = next((f for end, f in _ESCAPES.items() if re.search(f"/({end})$", place)), None)
        if make_safe is None:
            raise self._unsafe(place)
        return make_safe(words).join(_SLOT.split(value))

    def _unsafe(self, place: str) -> SourceError:
        cause = _(
            "at {place} the server would not take the words as plain text; "
            "put them in a match, a query string or a script's params"
        )
        return self._refusal(cause.format(place=place.strip("/").replace("/", ".")))
