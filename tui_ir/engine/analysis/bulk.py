"""`indexed_words` for megabytes of text at a time, with no Python step for most tokens.

Text is cut as bytes, at ASCII punctuation and spaces. Only the pieces that the `Numbering` does not
remember become Python strings, and only those that are not ASCII get the full Unicode treatment.
"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import chain, count

import numpy as np

from tui_ir.engine.analysis.numbering import UNKNOWN, Numbering
from tui_ir.engine.analysis.words import MAX_WORD_LENGTH, TOKEN, indexed_words, shortened
from tui_ir.engine.arrays import Array, blocks, offsets_of, ranges, rows

_GAP, _FULL_STOP = 0, 1
# The arrays made of this much text fit in the processor's cache.
_BYTES_AT_ONCE = 256 << 10
_LONGEST_REMEMBERED = 16


def _classify(byte: int) -> int:
    if byte > 127 or chr(byte).isalnum():
        return byte
    return _FULL_STOP if chr(byte) in ".!?" else _GAP


_BYTE_CLASSES = bytes(map(_classify, range(256)))
_OTHER_SENTENCE_ENDS = [end.encode() for end in ("\n\n", "\n\r\n", *"。！？؟।")]
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)


@dataclass(frozen=True)
class Texts:
    """Some texts as UTF-8, end to end. Each has a space before it, where its offset points."""

    data: bytes
    offsets: Array

    @staticmethod
    def of(texts: list[str]) -> "Texts":
        if all(map(str.isascii, texts)):
            data, sizes = " ".join(["", *texts]).encode(), map(len, texts)
        else:
            encoded = [text.encode("utf-8", "replace") for text in texts]
            data, sizes = b" ".join([b"", *encoded]), map(len, encoded)
        return Texts(data, offsets_of(np.fromiter(sizes, np.int64, len(texts)) + 1))


@dataclass(frozen=True)
class Tokens:
    """Some texts as one stream of word numbers."""

    stream: Array
    """For each token, its word's number."""
    text_starts: Array
    """For each text, the index of its first token in `stream`."""
    sentence_starts: Array
    """The tokens that follow a full stop, an exclamation or question mark, or a blank line."""


def tokenize(texts: Texts, numbering: Numbering) -> Tokens:
    streams, text_starts, sentence_starts = ([np.empty(0, np.int64)] for _list in range(3))
    before = 0
    for first, stop in blocks(texts.offsets, _BYTES_AT_ONCE):
        start = texts.offsets[first]
        data = _classified(texts.data[start : texts.offsets[stop]])
        stream, places = _tokens(data, numbering)
        streams.append(stream)
        text_starts.append(places.searchsorted(texts.offsets[first:stop] - start) + before)
        sentence_starts.append(places.searchsorted(_sentence_ends(data)) + before)
        before += len(stream)
    return Tokens(*map(np.concatenate, (streams, text_starts, sentence_starts)))


def whole_values(lists: list[list[str]], numbering: Numbering) -> Tokens:
    """Each list as a text whose words are its values, spaces and all."""
    starts = offsets_of(list(map(len, lists)))[:-1]
    return Tokens(numbering.number(list(chain.from_iterable(lists))), starts, starts[:0])


def _classified(text: bytes) -> bytes:
    """The text with all that is no letter or digit made a gap or a full stop, and gaps after it."""
    # Replacing by text of the same length keeps the offsets true.
    for end in _OTHER_SENTENCE_ENDS:
        if end[0] in text:
            text = text.replace(end, b".".ljust(len(end)))
    return text.translate(_BYTE_CLASSES) + bytes(_LONGEST_REMEMBERED)


def _tokens(data: bytes, numbering: Numbering) -> tuple[Array, Array]:
    """Each token's word, and the byte at which its piece starts."""
    classes = np.frombuffer(data, np.uint8)
    in_piece = classes > _FULL_STOP
    edges = (in_piece[1:] != in_piece[:-1]).nonzero()[0]
    starts, sizes = edges[0::2] + 1, edges[1::2] - edges[0::2]

    heads, tails = eight_bytes(data, starts, sizes), np.zeros(len(starts), np.uint64)
    (long,) = (sizes > 8).nonzero()
    long_sizes = sizes.take(long)
    tails[long] = eight_bytes(data, starts.take(long) + 8, long_sizes - 8)
    stream = numbering.recall(heads, tails)
    stream[long[long_sizes > _LONGEST_REMEMBERED]] = UNKNOWN

    (new,) = (stream == UNKNOWN).nonzero()
    spelled = classes.take(ranges(starts[new], sizes[new] + 1)).tobytes().replace(b"\1", b"\0")
    words, counts = _words_of(spelled.decode().split("\0")[:-1], numbering)
    is_one_word = counts == 1
    single = new[is_one_word]
    stream[single] = words[offsets_of(counts)[:-1][is_one_word]]
    short = single[sizes[single] <= _LONGEST_REMEMBERED]
    numbering.remember(heads[short], tails[short], stream[short])
    if len(single) == len(new):
        return stream, starts
    repeats = np.ones(len(stream), np.intp)
    repeats[new] = counts
    stream = stream.repeat(repeats)
    stream[ranges(offsets_of(repeats)[new], counts)] = words
    return stream, starts.repeat(repeats)


def _words_of(pieces: list[str], numbering: Numbering) -> tuple[Array, Array]:
    """The numbers of these pieces' words, end to end, and how many words each piece has."""
    distinct: dict[str, int] = defaultdict(count().__next__)
    which = np.fromiter(map(distinct.__getitem__, pieces), np.intp, len(pieces))
    tokens, offsets = "\0".join([*distinct, ""]), np.arange(len(distinct) + 1)
    if not tokens.isascii():
        # A piece such as "¿dónde", "—" or "sí—no" holds one token, none or several.
        split = [[piece] if piece.isascii() else TOKEN.findall(piece) for piece in distinct]
        tokens = "\0".join([*chain.from_iterable(split), ""])
        offsets = offsets_of(list(map(len, split)))
    words = indexed_words(tokens)
    if max(map(len, words), default=0) > MAX_WORD_LENGTH:
        words = list(map(shortened, words))
    return rows(numbering.number(words), offsets, which)


def _sentence_ends(data: bytes) -> Array:
    """The full stops that no letter or digit follows: that of "3.14" or "1.º" ends nothing."""
    classes = np.frombuffer(data, np.uint8)
    stops = (classes == _FULL_STOP).nonzero()[0]
    following = classes[1:].take(stops)
    ends = following <= _FULL_STOP
    # One byte cannot tell a letter from a closing quote or a no-break space.
    unsure = following > 127
    ends[unsure] = [
        not data[stop + 1 : stop + 5].decode("utf-8", "ignore")[0].isalnum()
        for stop in stops[unsure].tolist()
    ]
    return stops[ends]


def eight_bytes(data: bytes, starts: Array, sizes: Array) -> Array:
    """Up to eight bytes from each start, as an integer. `data` must go on for all eight."""
    everywhere = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))
    return everywhere[starts] & _FIRST_BYTES.take(sizes, mode="clip")
