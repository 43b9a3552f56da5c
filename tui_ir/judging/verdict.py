"""What one judge says of one document for one topic."""

import unicodedata
from typing import NamedTuple

LATER, UNSURE = "later", "unsure"


def judge_name(typed: str | None) -> str:
    """One spelling for a name, whether a keyboard composes its accents or not."""
    return unicodedata.normalize("NFC", typed or "").strip()


class Verdict(NamedTuple):
    value: int | str | None = None
    """A grade, `LATER` or `UNSURE`; None if there is only a note, or nothing."""
    note: str = ""
    fingerprint: str = ""
    """Of the document as it was judged. Left empty, it is taken from the document as it is."""
    doubt: str = ""
    """`changed` or `missing`, if the document is no longer that."""

    @property
    def grade(self) -> int | None:
        return self.value if isinstance(self.value, int) else None
