"""`python -m benchmarks.corpus FOLDER` makes a workload from Debian's dict-gcide and dict-wn."""

import gzip
import re
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from random import Random
from string import ascii_lowercase, ascii_uppercase, digits

import orjson

from benchmarks.engines import english_stop_words
from benchmarks.workload import CORPUS, QUERY_FILES

DICTIONARIES = Path("/usr/share/dictd")
QUERIES = 1000
SENTENCE_WORDS = range(5, 21)
MOST_KEYWORDS = 3

_BASE_64 = ascii_uppercase + ascii_lowercase + digits + "+/"

Entry = tuple[str, str]
"""A headword and its definition."""


def main() -> None:
    parser = ArgumentParser("python -m benchmarks.corpus", description="Make a workload.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--documents", type=int, default=250_000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if options.documents < 1:
        parser.error("--documents must be at least 1")
    try:
        webster, wordnet = read_dictionary("gcide"), read_dictionary("wn")
    except FileNotFoundError as error:
        parser.error(f"{error.filename} is missing: install dict-gcide and dict-wn")

    options.folder.mkdir(parents=True, exist_ok=True)
    chosen = documents(webster + wordnet, options.documents, Random(options.seed))
    with (options.folder / CORPUS).open("wb") as corpus:
        for number, (title, text) in enumerate(chosen):
            corpus.write(orjson.dumps({"_id": f"d{number}", "title": title, "text": text}) + b"\n")
    # A generator of their own gives a seed the same queries at every size of corpus.
    for name, queries in query_sets(wordnet, Random(options.seed)).items():
        lines = [f"q{number}\t{query}\n" for number, query in enumerate(queries)]
        (options.folder / QUERY_FILES[name]).write_text("".join(lines), "utf-8")


def read_dictionary(name: str) -> list[Entry]:
    """A dictd index has a line for each headword: the word, then its entry's offset and length."""
    data = gzip.decompress((DICTIONARIES / f"{name}.dict.dz").read_bytes())
    # Several headwords may lead to one entry, which is taken once.
    entries: dict[int, Entry] = {}
    for line in (DICTIONARIES / f"{name}.index").read_text("utf-8").splitlines():
        headword, *place = line.split("\t")
        start, length = map(_from_base_64, place[:2])
        if start not in entries and not headword.startswith("00-"):
            text = data[start : start + length].decode(errors="replace")
            entries[start] = headword, " ".join(text.split())
    return list(entries.values())


def _from_base_64(numeral: str) -> int:
    return sum(_BASE_64.index(digit) << 6 * place for place, digit in enumerate(numeral[::-1]))


def documents(entries: list[Entry], count: int, random: Random) -> Iterator[Entry]:
    """An entry a document; once they run out, pairs of entries, so that no document is a copy."""
    yield from random.sample(entries, min(count, len(entries)))
    for _number in range(len(entries), count):
        (title, first), (_title, second) = random.sample(entries, 2)
        yield title, f"{first} {second}"


def query_sets(wordnet: list[Entry], random: Random) -> dict[str, list[str]]:
    """WordNet's quoted examples, whole or cut down to a few of their content words."""
    quoted = (example for _word, text in wordnet for example in re.findall('"([^"]+)"', text))
    # Bare lower-case words mean the same in every engine's query language.
    examples = sorted({tuple(re.findall("[a-z]+", example.lower())) for example in quoted})
    stop_words = set(english_stop_words())
    usable = [words for words in examples if len(words) in SENTENCE_WORDS and {*words} - stop_words]

    def keywords(sentence: tuple[str, ...]) -> list[str]:
        content = [word for word in sentence if word not in stop_words]
        return random.sample(content, min(random.randint(1, MOST_KEYWORDS), len(content)))

    return {
        "keywords": [" ".join(keywords(words)) for words in random.sample(usable, QUERIES)],
        "sentences": [" ".join(words) for words in random.sample(usable, QUERIES)],
    }


if __name__ == "__main__":
    main()
