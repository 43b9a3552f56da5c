"""Which words of a dictionary fit a pattern, found without a step of Python for each."""

import re
from fnmatch import fnmatchcase

import numpy as np

from tui_ir.engine.arrays import Array, run_starts
from tui_ir.engine.index.term_dictionary import Strings, TermDictionary

FEW = 4000
"""Up to so many words, trying each is faster than a pass over the whole dictionary."""
_ANY = ord("?")


def fits(pattern: str, string: str) -> bool:
    # To `fnmatch`, brackets too mean something.
    return fnmatchcase(string, pattern.replace("[", "[[]"))


def matching(pattern: str, words: TermDictionary) -> Array:
    """The words that fit a pattern, in which `*` is any characters and `?` is one."""
    literals = re.split(r"[*?]", pattern)
    if literals[0]:
        found = words.starting_with(literals[0])
    else:
        literals[-1] += "\0" * bool(literals[-1])
        longest = max(literals, key=len)
        found = _holding(longest, words) if longest else np.arange(len(words))
    if re.fullmatch(r"\*?[^*?]+\*|\*[^*?]+", pattern):
        return found
    if len(found) > FEW:
        return fitting(pattern, words, found)
    return found[[fits(pattern, word) for word in words.take(found)]]


def _holding(text: str, strings: Strings) -> Array:
    """The strings that hold `text`. A zero character in it stands for a string's end."""
    places = _occurrences(list(text.encode()), strings.data)
    numbers = strings.offsets.searchsorted(places, "right") - 1
    return numbers.take(run_starts(numbers))


def fitting(pattern: str, strings: Strings, candidates: Array) -> Array:
    characters, offsets = strings.data, strings.offsets
    if not pattern.isascii() or ("?" in pattern and characters.max(initial=0) > 127):
        characters = np.frombuffer(characters.tobytes().decode().encode("utf-32-le"), "<u4")
        offsets = np.concatenate(([0], (characters == 0).nonzero()[0] + 1))
    head, *others = ([*map(ord, piece)] for piece in pattern.split("*"))
    tail = others.pop() if others else []
    starts, ends = offsets.take(candidates), offsets.take(candidates + 1) - 1 - len(tail)
    at = starts + len(head)
    kept = at <= ends if "*" in pattern else at == ends
    for piece, places in ((head, starts), (tail, ends)):
        for offset, code in enumerate(piece):
            if code != _ANY:
                kept &= characters.take(places + offset, mode="clip") == code
    candidates, at, ends = candidates[kept], at[kept], ends[kept]
    # Taking each piece between stars as early as it occurs leaves most room for the next.
    for piece in others:
        if not len(candidates):
            break
        if set(piece) - {_ANY}:
            places = np.append(_occurrences(piece, characters), [len(characters)])
            at = places.take(places.searchsorted(at))
        kept = at + len(piece) <= ends
        candidates, at, ends = candidates[kept], at[kept] + len(piece), ends[kept]
    return candidates


def _occurrences(piece: list[int], characters: Array) -> Array:
    room = max(len(characters) - len(piece) + 1, 0)
    agrees = np.ones(room, bool)
    for offset, code in enumerate(piece):
        if code != _ANY:
            agrees &= characters[offset : offset + room] == code
    return agrees.nonzero()[0]
