"""The documents to judge for a topic, in an order that gives nothing away."""

from collections.abc import Iterable, Sequence

import xxhash


def pool(topic: str, tops: Iterable[Sequence[str]], seed: int) -> list[str]:
    """The systems' top documents, once each.

    A document's place comes from a hash of its id, not from shuffling, so the order says nothing
    of ranks or systems, and stays as it is when another system or more depth is added.
    """

    def place(document: str) -> int:
        return xxhash.xxh3_64_intdigest(ascii((seed, topic, document)).encode())

    return sorted({document for ids in tops for document in ids}, key=place)
