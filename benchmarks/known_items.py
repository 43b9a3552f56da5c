"""How often the right page of a Sphinx manual comes first: python -m benchmarks.known_items FOLDER…

The answers come from the manual's `objects.inv`, which tui-ir never reads. There are three sets,
each drawn with a fixed seed:

- names: 300 names of its API that have an anchor of their own, typed as they stand;
- sections: up to 300 captions of its labels, of three words or more, as plain words;
- sentences: 300 times, five words drawn from one sentence of a paragraph, as by someone who half
  remembers it. No heading helps here, so this shows what the boosts cost.
"""

import random
import re
import sys
import zlib
from collections import defaultdict
from pathlib import Path

import tui_ir

SAMPLE = 300
SPECS = {"without headings": "bm25:fields=title^20/text", "default": None}
_ENTRY = re.compile(r"(.+?) +(\w+):(\S+) +-?\d+ +(\S*) +(.*)")

Questions = list[tuple[str, set[str]]]
"""Queries, each with the pages that answer it."""


def from_inventory(folder: Path, collection: tui_ir.Collection) -> dict[str, Questions]:
    packed = (folder / "objects.inv").read_bytes().split(b"\n", 4)[4]
    pages: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for line in zlib.decompress(packed).decode().splitlines():
        entry = _ENTRY.fullmatch(line)
        if not entry or (page := entry[4].partition("#")[0]) not in collection:
            continue
        # Aliases, and a C function's parameters, lead to another name's anchor and are on no page.
        if entry[2] != "std" and entry[4].endswith(("$", entry[1])):
            pages["names"][entry[1]].add(page)
        elif entry[3] == "label" and len(words := re.findall(r"\w+", entry[5].lower())) > 2:
            pages["sections"][" ".join(words)].add(page)
    return {
        kind: random.Random(1).sample(sorted(own.items()), min(SAMPLE, len(own)))
        for kind, own in sorted(pages.items())
    }


def half_remembered(collection: tui_ir.Collection) -> Questions:
    sentences = [
        (words, page)
        for page in collection
        for paragraph in collection[page]["text"].split("\n\n")
        for sentence in re.findall(r"[A-Z][a-z ,]+\.", paragraph)
        if len(words := re.findall(r"[a-z]{4,}", sentence.lower())) >= 8
    ]
    chance = random.Random(1)
    drawn = chance.sample(sentences, SAMPLE)
    return [(" ".join(chance.sample(words, 5)), {page}) for words, page in drawn]


def measure(collection: tui_ir.Collection, questions: Questions, spec: str | None) -> str:
    """The share of right first hits, and the mean reciprocal rank in the first ten."""
    reciprocals = []
    for query, pages in questions:
        hits = enumerate(collection.search(query, spec), 1)
        reciprocals.append(next((1 / rank for rank, hit in hits if hit.id in pages), 0))
    return f"{reciprocals.count(1) / len(questions):.0%} ({sum(reciprocals) / len(questions):.2f})"


def main() -> None:
    for folder in map(Path, sys.argv[1:]):
        collection = tui_ir.open(folder)
        sets = from_inventory(folder, collection) | {"sentences": half_remembered(collection)}
        print(f"{folder}: {len(collection)} pages")
        for label, spec in SPECS.items():
            figures = (f"{kind} {measure(collection, own, spec)}" for kind, own in sets.items())
            print(f"  {label:<20}", *figures, sep="   ")


if __name__ == "__main__":
    main()
