"""`indexed_words` for megabytes of text at a time, with no Python step per token.

Text is cut as bytes, at ASCII punctuation and spaces. Only the distinct pieces become Python
strings, and only those that are not ASCII get the full Unicode treatment.
"""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from tui_ir.engine.analysis.numbering import Numbering, hash_slots
from tui_ir.engine.analysis.words import TOKEN, indexed_words
from tui_ir.engine.arrays import Array, offsets_of, ranges, rows

_GAP, _FULL_STOP = 0, 1


def _classify(byte: int) -> int:
    if byte > 127 or chr(byte).isalnum():
        return byte
    return _FULL_STOP if chr(byte) in ".!?" else _GAP


_BYTE_CLASSES = bytes(map(_classify, range(256)))
_OTHER_FULL_STOPS = [mark.encode() for mark in "。！？؟।"]
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)


@dataclass(frozen=True)
class Tokens:
    """Some texts as one stream of word numbers."""

    words: Array
    """The numbers of the distinct words, in no particular order."""
    stream: Array
    """For each token, its index in `words`."""
    text_starts: Array
    """For each text, the index of its first token in `stream`."""
    sentence_starts: Array
    """The tokens that follow a full stop, an exclamation or question mark, or a blank line."""


def tokenize(texts: list[str], numbering: Numbering) -> Tokens:
    encoded = [text.encode("utf-8", "replace") for text in texts]
    text_sizes = np.fromiter(map(len, encoded), np.int64, len(texts))
    joined = b" ".join([b"", *encoded, bytes(16)])
    # Replacing blank lines by text of the same length keeps the offsets true.
    if b"\n" in joined:
        joined = joined.replace(b"\n\n", b". ").replace(b"\n\r\n", b".  ")
    if not joined.isascii():
        for mark in _OTHER_FULL_STOPS:
            joined = joined.replace(mark, b".".ljust(len(mark)))
    data = joined.translate(_BYTE_CLASSES)
    classes = np.frombuffer(data, np.uint8)

    in_piece = classes > _FULL_STOP
    edges = (in_piece[1:] != in_piece[:-1]).nonzero()[0]
    starts, sizes = edges[0::2] + 1, edges[1::2] - edges[0::2]
    text_starts = starts.searchsorted(offsets_of(text_sizes + 1)[:-1])
    sentence_starts = starts.searchsorted(_sentence_ends(data, classes))

    heads, tails = _as_integers(data, starts, sizes)
    examples, stream = _distinct(heads, tails)
    heads, tails = heads[examples], tails[examples]
    numbers = numbering.recall(heads, tails)
    new = (numbers < 0).nonzero()[0]
    spelled = classes.take(ranges(starts[examples[new]], sizes[examples[new]] + 1))
    pieces = spelled.tobytes().replace(b"\1", b"\0").decode().split("\0")[:-1]
    counts = np.ones(len(numbers), np.intp)
    if not data.isascii():
        # A piece such as "¿dónde", "—" or "sí—no" holds one token, none or several.
        split = [[piece] if piece.isascii() else TOKEN.findall(piece) for piece in pieces]
        counts[new], pieces = list(map(len, split)), list(chain.from_iterable(split))
    offsets, numbers = offsets_of(counts), np.repeat(numbers, counts)
    numbers[numbers < 0] = numbering.number(indexed_words(pieces))
    single = new[counts[new] == 1]
    numbering.remember(heads[single], tails[single], numbers[offsets[single]])
    # Pieces that differ only in case are one word.
    words, own_numbers = np.unique(numbers, return_inverse=True)
    if len(single) == len(new):
        return Tokens(words, own_numbers.take(stream), text_starts, sentence_starts)
    stream, counts = rows(own_numbers, offsets, stream)
    moved = offsets_of(counts)
    return Tokens(words, stream, moved[text_starts], moved[sentence_starts])


def whole_values(lists: list[list[str]], numbering: Numbering) -> Tokens:
    """Each list as a text whose words are its values, spaces and all."""
    words, stream = np.unique(
        numbering.number(list(chain.from_iterable(lists))), return_inverse=True
    )
    starts = offsets_of(list(map(len, lists)))[:-1]
    return Tokens(words, stream, starts, starts[:0])


def _sentence_ends(data: bytes, classes: Array) -> Array:
    """The full stops that no letter or digit follows: that of "3.14" or "1.º" ends nothing."""
    stops = (classes == _FULL_STOP).nonzero()[0]
    following = classes[stops + 1]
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


def _as_integers(data: bytes, starts: Array, sizes: Array) -> tuple[Array, Array]:
    """Each piece as two integers, its first eight bytes and its next eight."""
    heads = eight_bytes(data, starts, sizes)
    tails = np.zeros_like(heads)
    medium = (sizes > 8).nonzero()[0]
    tails[medium] = eight_bytes(data, starts[medium] + 8, sizes[medium] - 8)
    # The few pieces that two integers cannot spell get a serial number, under a head of zero.
    long = medium[sizes[medium] > 16]
    serials: dict[bytes, int] = {}
    heads[long] = 0
    tails[long] = [
        serials.setdefault(data[start : start + size], len(serials))
        for start, size in zip(starts[long].tolist(), sizes[long].tolist(), strict=True)
    ]
    return heads, tails


def _distinct(heads: Array, tails: Array) -> tuple[Array, Array]:
    """One example of each distinct piece, and for every piece the number of its example."""
    example_of = _pick_examples(heads, tails, seed=1)
    examples = (example_of == np.arange(len(heads))).nonzero()[0]
    numbers = np.empty(len(heads), np.int32)
    numbers[examples] = np.arange(len(examples))
    return examples, numbers.take(example_of)


def _pick_examples(heads: Array, tails: Array, seed: int) -> Array:
    """For each (head, tail) pair, the index of one equal pair: the same for all its equals.

    Every pair writes its index into a hash table and reads back whichever was written last.
    The pairs that read back an unequal pair's index try again, with another hash.
    """
    bits = min(len(heads).bit_length() + 1, 18 + 2 * (len(heads) > 1 << 20))
    slots = hash_slots(heads, tails, seed, bits)
    table = np.empty(1 << bits, np.int32)
    table[slots] = np.arange(len(heads), dtype=np.int32)
    examples = table.take(slots).astype(np.intp)
    missed = ((heads.take(examples) != heads) | (tails.take(examples) != tails)).nonzero()[0]
    if len(missed):
        examples[missed] = missed[_pick_examples(heads[missed], tails[missed], seed + 1)]
    return examples
