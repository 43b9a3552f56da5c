"""Every form of query, made of words that stand side by side in some document."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from random import Random
from typing import NamedTuple

from benchmarks.engines import stop_words

WORST_CASES = (
    "s*", "*tion", "*e*", "?a*", "*a*e*", '"of the"', '"of the"~5', "the NEAR/5 of",
    "the SENTENCE of", "word~2", "[a TO m]", "NOT word", "*", "s* AND c*", '"s* of"',
    "s* NEAR/5 c*", "*e* NEAR/5 *a*",
)  # fmt: skip


class Sample(NamedTuple):
    """Two neighbouring words of some document, and its size."""

    first: str
    second: str
    size: int


FORMS: dict[str, Callable[[Sample], str]] = {
    "conjunction": lambda s: f"{s.first} AND {s.second}",
    "conjunction, common": lambda s: f"{s.first} AND of AND the",
    "exclusion": lambda s: f"{s.first} AND NOT {s.second}",
    "nested, boosted": lambda s: f"({s.first}^2 OR {s.second}) AND (the OR of)",
    "phrase": lambda s: f'"{s.first} {s.second}"',
    "phrase, common": lambda s: f'"of the {s.first}"',
    "ordered proximity": lambda s: f'"{s.first} {s.second}"~3',
    "unordered proximity": lambda s: f"{s.first} NEAR/3 {s.second}",
    "prefix": lambda s: f"{s.first[:4]}*",
    "suffix": lambda s: f"*{s.first[-4:]}",
    "substring": lambda s: f"*{s.first[1:5]}*",
    "one wildcard": lambda s: f"{s.first[:2]}?{s.first[3:]}",
    "edit distance": lambda s: f"{s.first}~1",
    "word range": lambda s: f"[{s.first[:3]} TO {s.first[:3]}m]",
    "number range": lambda s: f"size:[{s.size} TO {s.size + 50}]",
    "word in range": lambda s: f"{s.first} AND size:[{s.size} TO {s.size * 2}]",
}


def samples(texts: Sequence[str], seed: int) -> Iterator[Sample]:
    random, stopped = Random(seed), set(stop_words("en"))
    # Each first word is used once, so that the first pass finds nothing cached.
    seen: set[str] = set()
    for text in random.sample(texts, len(texts)):
        pairs = [
            (first, second)
            for first, second in pairwise(text.split())
            if len(first) > 4 and first[:3] not in seen and re.fullmatch("[a-z]+", first + second)
            if first != second and not {first, second} & stopped
        ]
        if pairs:
            first, second = random.choice(pairs)
            seen.add(first[:3])
            yield Sample(first, second, len(text))
