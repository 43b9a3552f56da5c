"""The documents to judge for a topic, in an order that gives nothing away, and who judges each."""

from collections.abc import Iterable, Sequence
from random import Random

import xxhash

from tui_ir.errors import SettingError
from tui_ir.i18n import _
from tui_ir.judging.verdict import Pair, judge_name


def pool(topic: str, tops: Iterable[Sequence[str]], seed: int) -> list[str]:
    """The systems' top documents, once each.

    A document's place comes from a hash of its id, not from shuffling, so the order says nothing
    of ranks or systems, and stays as it is when another system or more depth is added.
    """

    def place(document: str) -> int:
        return xxhash.xxh3_64_intdigest(ascii((seed, topic, document)).encode())

    return sorted({document for ids in tops for document in ids}, key=place)


def divide(
    pairs: Sequence[Pair], judges: Iterable[str], overlap: float, seed: int
) -> dict[str, list[Pair]]:
    """Each pair goes to the `overlap` judges who have the fewest so far.

    Lots are drawn among equals, so that each judge shares pairs with many others.
    """
    names = list(filter(None, map(judge_name, judges)))
    if len({name.casefold() for name in names}) < len(names):
        raise SettingError(_("two judges have the same name"))
    if not 1 <= overlap <= len(names):
        raise SettingError(_("the overlap is from 1 to the number of judges, {n}", n=len(names)))
    shares: dict[str, list[Pair]] = {name: [] for name in sorted(names)}
    lots = Random(seed)
    for number, pair in enumerate(pairs):
        wanted = round((number + 1) * overlap) - round(number * overlap)
        for name in sorted(shares, key=lambda name: (len(shares[name]), lots.random()))[:wanted]:
            shares[name].append(pair)
    return shares
