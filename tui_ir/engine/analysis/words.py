"""What a word is. Documents, queries and stop lists all go through these two steps."""

import re
import unicodedata
from functools import lru_cache

# `\w` leaves out combining marks and invisible joiners, which would cut words in two.
_MARKS = (
    "\u00ad\u0300-\u036f\u0483-\u0489\u0591-\u05bd\u0610-\u061a\u064b-\u065f\u0670"
    "\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e\u200c\u200d\u3099\u309a"
)
# Chinese characters are written without spaces, so each one is a token.
_HAN = "\u4e00-\u9fff"
TOKEN = re.compile(rf"[^\W_{_HAN}](?:[^\W_{_HAN}]++|[{_MARKS}])*+|[^\W_]")
_ASCII_TOKEN = re.compile("[a-z0-9]+")

# Only Latin and Greek marks are accents: in other scripts a mark makes another letter.
_ACCENTS = re.compile("(?<=[a-z\u00c0-\u024f\u0370-\u03ff])[\u0300-\u036f]+")
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200c\u200d"))
_PLAIN_LETTERS = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i"})


def fold(token: str) -> str:
    """Drop case, accents and Unicode form. *ñ* stays, for the analyzer to keep or fold."""
    return token.lower() if token.isascii() else _fold_unicode(token)


@lru_cache(maxsize=1 << 16)
def _fold_unicode(token: str) -> str:
    lower = unicodedata.normalize("NFKD", token.translate(_INVISIBLE)).casefold()
    apart = unicodedata.normalize("NFD", lower).replace("n\u0303", "ñ")
    return unicodedata.normalize("NFC", _ACCENTS.sub("", apart)).translate(_PLAIN_LETTERS)


def words_of(text: str) -> list[str]:
    if text.isascii():
        return _ASCII_TOKEN.findall(text.lower())
    return [fold(token) for token in TOKEN.findall(text)]
