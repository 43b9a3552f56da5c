"""What a word is. Documents, queries and stop lists are all cut into words by these rules."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import filterfalse

import regex

JOINT = "\ufffe"
"""Where the parts of a compound meet: in `load|User|Profile`, or at a PDF's line end.

Unicode keeps this character for a program's own use, and no stored document holds it.
"""
MAX_WORD_LENGTH = 255

# Chinese, Japanese, Thai and their neighbours put no spaces between words, and Korean none before
# a particle. Unicode's line-breaking classes name them all.
_UNSPACED = r"[[\p{lb=ID}\p{lb=CJ}\p{lb=SA}\p{scx=Han}\p{scx=Kana}\p{Hangul}]&&[\p{L}\p{Nl}]]"
_UNSPACED = rf"[{_UNSPACED}--[\p{{Latin}}\p{{dt=font}}]]"
# A raised digit is a footnote mark, and the letter apostrophe is an apostrophe all the same.
_LETTER = rf"[[\p{{L}}\p{{N}}]--[\p{{No}}&&\p{{dt=super}}]--ʼ--{_UNSPACED}]"
_INSIDE = rf"[\p{{M}}\p{{Join_Control}}\u00ad\u2060{JOINT}]"
_SPACED_WORD = rf"(?:[a-zA-Z0-9]++|{_LETTER})(?:[a-zA-Z0-9]++|{_LETTER}|{_INSIDE})*+"

TOKEN = regex.compile(rf"{_SPACED_WORD}|(?={_UNSPACED})\X{JOINT}?", regex.V1)
"""A run of letters, digits and their marks, or one character of an unspaced script."""
UNSPACED = regex.compile(_UNSPACED, regex.V1)
_ASCII_TOKEN = re.compile("[a-zA-Z0-9]+")
_ASCII_WORDS_ONLY = bytes(n if bytes([n]).isalnum() else ord(" ") for n in range(256))

# The capital that starts a compound's part. Three letters on one side set it apart from the
# capitals of ordinary words: `PhD`, `NaCl`, `miRNA`, `ATPase`.
_START_OF_PART = regex.compile(
    r"""\p{Lu}(?:
        (?<=\p{L}\p{Ll}\p{M}*.)(?=[\p{Ll}\p{M}]{2})(?<!\b[Mm]c.)  # isEmpty, but not McDonald
        | (?<=\p{L}\p{Ll}{2}.)(?=\p{L})  # userId, getURL
        | (?<=[\p{Lu}\d]{3}.)(?=\p{Ll}{2})  # HTTPServer
        | (?<=\p{Ll}\d{1,3}.)(?=\p{Ll}{4})  # utf8Decode
    )""",
    regex.VERBOSE,
)
# Arabic and Hebrew are spelled the same with their vowel marks and without.
_UNSPELLED = regex.compile(
    r"[\p{Default_Ignorable_Code_Point}\u0640[\p{Mn}&&[\p{scx=Arabic}\p{scx=Hebrew}]]]", regex.V1
)
# In other scripts, a mark makes another letter.
_ACCENTS = regex.compile(r"(?<=[\p{Latin}\p{Greek}\p{Arabic}])\p{Mn}+")
_PLAIN_LETTERS = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i"})

_ELISION = r"^\W*(?:[cdjlmnst]|\w*qu|(?:a|da|de|ne|su|que)ll|quest|un)['’ʼ](?=\w)"
_CLITIC = re.compile(rf"{_ELISION}|(?<=\w)['’ʼ](?:s|d|m|ll|re|ve)\W*$", re.IGNORECASE)


def normalize(text: str) -> str:
    """Drop case, Unicode form and vowel marks. Accents stay, since a stemmer reads them."""
    if text.isascii():
        return text.lower()
    # Lower-case İ would keep its dot as a mark of its own.
    lower = unicodedata.normalize("NFKC", text).replace("İ", "i").casefold()
    return _UNSPELLED.sub("", unicodedata.normalize("NFC", lower))


def fold(text: str) -> str:
    """Normalize, and drop accents too. *ñ* stays, for the analyzer to keep or drop."""
    return text.lower() if text.isascii() else _fold_unicode(text)


@lru_cache(maxsize=1 << 16)
def _fold_unicode(text: str) -> str:
    return without_accents(normalize(text))


def without_accents(normalized: str) -> str:
    apart = unicodedata.normalize("NFD", normalized).replace("n\u0303", "ñ")
    return unicodedata.normalize("NFC", _ACCENTS.sub("", apart)).translate(_PLAIN_LETTERS)


def words_of(text: str) -> list[str]:
    """The words of `text`, one for each token. A compound is given whole."""
    if text.isascii() and len(text) <= MAX_WORD_LENGTH:
        return _ASCII_TOKEN.findall(text.lower())
    return list(map(word_of, TOKEN.findall(text)))


def tokens_of(text: str) -> Iterator[re.Match[str]]:
    return (_ASCII_TOKEN if text.isascii() else TOKEN).finditer(text)


def count_words(text: str) -> int:
    """As many as `tokens_of` gives. No token holds a space, and ASCII is far quicker to count."""
    if text.isascii():
        return len(text.encode().translate(_ASCII_WORDS_ONLY).split())
    pieces = text.split(" ")
    others = TOKEN.findall(" ".join(filterfalse(str.isascii, pieces)))
    return count_words(" ".join(filter(str.isascii, pieces))) + len(others)


def word_of(token: str) -> str:
    return whole(normalize(token))[:MAX_WORD_LENGTH]


def search_units(prose: str) -> list[tuple[int, int]]:
    """The spans by which prose is searched: words, or overlapping pairs of an unspaced run."""
    spans: list[tuple[int, int]] = []
    start = stop = -1
    for token in tokens_of(prose):
        is_unspaced = UNSPACED.match(token[0])
        if is_unspaced and token.start() == stop:
            if spans[-1] == (start, stop):
                spans.pop()
            spans.append((start, token.end()))
        else:
            spans.append(token.span())
        start, stop = token.span() if is_unspaced else (-1, -1)
    return spans


def indexed_words(tokens: str) -> list[str]:
    """Tokens as an index holds them: normalized, with a `JOINT` between a compound's parts.

    Each token ends in a zero character. One call for all is many times faster than one for each.
    """
    return normalize(_START_OF_PART.sub(JOINT + r"\g<0>", tokens)).split("\0")[:-1]


def shortened(word: str) -> str:
    return word if len(word) <= MAX_WORD_LENGTH else whole(word)[:MAX_WORD_LENGTH]


def whole(word: str) -> str:
    return word.replace(JOINT, "")


def parts_of(word: str) -> list[str]:
    """The parts of an indexed word, or none if it is no compound."""
    parts = list(filter(None, word.split(JOINT)))
    return parts if len(parts) > 1 else []


def folded_words(name: str) -> list[str]:
    """The words by which names are compared: without accents, and unspaced scripts left uncut."""
    if name.isascii():
        return _ASCII_TOKEN.findall(name.lower())
    return [fold(run) for run in regex.findall(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\p{Cf}]*", name)]


def without_clitics(typed: str) -> str:
    """The bare word of a possessive or an elision: `Kepler's`, `l'école`."""
    return _CLITIC.sub("", typed)
