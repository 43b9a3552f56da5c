"""The documents to judge for a topic, in an order that gives nothing away."""

from collections.abc import Iterable, Sequence

import xxhash


def pool(topic: str, rankings: Iterable[Sequence[str]], depth: int, seed: int) -> list[str]:
    """The top of each ranking, once each.

    A document's place comes from a hash of its id, not from shuffling, so the order says nothing
    of ranks or systems, and stays as it is when another system or more depth is added.
    """

    def place(document: str) -> int:
        return xxhash.xxh3_64_intdigest(ascii((seed, topic, document)).encode())

    return sorted({document for ids in rankings for document in ids[:depth]}, key=place)
