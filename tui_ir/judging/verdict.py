"""What one judge says of one document for one topic."""

import unicodedata
from typing import NamedTuple

LATER, UNSURE = "later", "unsure"
CHANGED, MISSING = "changed", "missing"
SAVED = "(saved)"
"""The judge of a log's entry which says that a pair was saved, and with what grade."""
REPLACES = "(replaces)"
"""The judge of an entry which says what grade the saved folder had when a verdict was given."""

Pair = tuple[str, str]
"""A topic's id and a document's."""


def judge_name(typed: str | None) -> str:
    """One spelling for a name, whether a keyboard composes its accents or not."""
    return unicodedata.normalize("NFC", typed or "").strip()


class Verdict(NamedTuple):
    """A judge's grade or other answer, with a note."""

    value: int | str | None = None
    """A grade, `LATER` or `UNSURE`; None if there is only a note, or nothing."""
    note: str = ""
    fingerprint: str = ""
    """The fingerprint of the content that was judged. Empty means the document as it is."""
    doubt: str = ""
    """`CHANGED` or `MISSING`, if the document is no longer what was judged."""
    key: str = ""
    """The log's key for the document, once the verdict is logged."""

    @property
    def grade(self) -> int | None:
        return self.value if isinstance(self.value, int) else None

    @property
    def is_blank(self) -> bool:
        return self.value is None and not self.note


Verdicts = dict[Pair, dict[str, Verdict]]
"""For each pair, what each judge said last."""
