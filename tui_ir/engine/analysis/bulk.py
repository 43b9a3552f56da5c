"""`indexed_words` for megabytes of text at a time, with no Python step per token.

Text is cut as bytes, at ASCII punctuation and spaces. Only the distinct pieces become Python
strings, and only those that are not ASCII get the full Unicode treatment.
"""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from tui_ir.engine.analysis.numbering import Numbering, hash_slots
from tui_ir.engine.analysis.words import MAX_WORD_LENGTH, TOKEN, indexed_words, shortened
from tui_ir.engine.arrays import Array, offsets_of, ranges, rows

_GAP, _FULL_STOP = 0, 1


def _classify(byte: int) -> int:
    if byte > 127 or chr(byte).isalnum():
        return byte
    return _FULL_STOP if chr(byte) in ".!?" else _GAP


_BYTE_CLASSES = bytes(map(_classify, range(256)))
_OTHER_SENTENCE_ENDS = [end.encode() for end in ("\n\n", "\n\r\n", *"。！？؟।")]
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
    joined, text_sizes = _joined(texts)
    data = bytearray(joined).translate(_BYTE_CLASSES)
    classes = np.frombuffer(data, np.uint8)
    _lower_initials(classes)

    in_piece = classes > _FULL_STOP
    edges = (in_piece[1:] != in_piece[:-1]).nonzero()[0]
    starts, sizes = edges[0::2] + 1, edges[1::2] - edges[0::2]
    text_starts = starts.searchsorted(offsets_of(text_sizes + 1)[:-1])
    sentence_starts = starts.searchsorted(_sentence_ends(data, classes))

    heads, tails = _as_integers(data, starts, sizes)
    example_of = _pick_examples(heads, tails, seed=1)
    examples = (example_of == np.arange(len(heads))).nonzero()[0]
    heads, tails = heads[examples], tails[examples]
    numbers = numbering.recall(heads, tails)
    new = (numbers < 0).nonzero()[0]
    spelled = classes.take(ranges(starts[examples[new]], sizes[examples[new]] + 1))
    pieces = spelled.tobytes().replace(b"\1", b"\0").decode()
    counts = np.ones(len(numbers), np.intp)
    if not pieces.isascii():
        # A piece such as "¿dónde", "—" or "sí—no" holds one token, none or several.
        split = [
            [piece] if piece.isascii() else TOKEN.findall(piece)
            for piece in pieces.split("\0")[:-1]
        ]
        counts[new], pieces = list(map(len, split)), "\0".join([*chain.from_iterable(split), ""])
    new_words = indexed_words(pieces)
    # Normalizing may make many characters of one that is not ASCII.
    if not pieces.isascii() or sizes.max(initial=0) > MAX_WORD_LENGTH // 2:
        new_words = list(map(shortened, new_words))
    offsets, numbers = offsets_of(counts), np.repeat(numbers, counts)
    numbers[numbers < 0] = numbering.number(new_words)
    single = new[counts[new] == 1]
    numbering.remember(heads[single], tails[single], numbers[offsets[single]])
    # Pieces that differ only in case are one word.
    words, own_numbers = np.unique(numbers, return_inverse=True)
    by_example = np.empty(len(example_of), np.int32)
    if len(single) == len(new):
        by_example[examples] = own_numbers
        return Tokens(words, by_example.take(example_of), text_starts, sentence_starts)
    by_example[examples] = np.arange(len(examples))
    stream, counts = rows(own_numbers, offsets, by_example.take(example_of))
    moved = offsets_of(counts)
    return Tokens(words, stream, moved[text_starts], moved[sentence_starts])


def _joined(texts: list[str]) -> tuple[bytes, Array]:
    """The texts as UTF-8, spaced apart and with every sentence ending in ASCII, and their sizes."""
    if all(map(str.isascii, texts)):
        joined, sizes = " ".join(["", *texts, "\0" * 16]).encode(), map(len, texts)
    else:
        encoded = [text.encode("utf-8", "replace") for text in texts]
        joined, sizes = b" ".join([b"", *encoded, bytes(16)]), map(len, encoded)
    # Replacing by text of the same length keeps the offsets true.
    for end in _OTHER_SENTENCE_ENDS:
        if end[0] in joined:
            joined = joined.replace(end, b".".ljust(len(end)))
    return joined, np.fromiter(sizes, np.int64, len(texts))


def _lower_initials(classes: Array) -> None:
    """Make `The` the same piece as `the`. Other capitals stay, since they may part a compound."""
    capitals = (classes - ord("A") < 26).nonzero()[0]
    is_initial = classes.take(capitals - 1) <= _FULL_STOP
    classes[capitals[is_initial & (classes.take(capitals + 1) - ord("a") < 26)]] += 32


def whole_values(lists: list[list[str]], numbering: Numbering) -> Tokens:
    """Each list as a text whose words are its values, spaces and all."""
    words, stream = np.unique(
        numbering.number(list(chain.from_iterable(lists))), return_inverse=True
    )
    starts = offsets_of(list(map(len, lists)))[:-1]
    return Tokens(words, stream, starts, starts[:0])


def _sentence_ends(data: bytes | bytearray, classes: Array) -> Array:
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


def eight_bytes(data: bytes | bytearray, starts: Array, sizes: Array) -> Array:
    """Up to eight bytes from each start, as an integer. `data` must go on for all eight."""
    everywhere = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))
    return everywhere[starts] & _FIRST_BYTES.take(sizes, mode="clip")


def _as_integers(data: bytes | bytearray, starts: Array, sizes: Array) -> tuple[Array, Array]:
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
        serials.setdefault(bytes(data[start : start + size]), len(serials))
        for start, size in zip(starts[long].tolist(), sizes[long].tolist(), strict=True)
    ]
    return heads, tails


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
