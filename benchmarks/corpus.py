"""Documents and queries from real text, as Debian packages it.

English is the Collaborative International Dictionary of English (dict-gcide) and Princeton's
WordNet (dict-wn). Spanish is the quotations and proverbs of fortunes-es.
"""

import gzip
import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from random import Random
from string import ascii_lowercase, ascii_uppercase, digits

import orjson

from benchmarks.engines import folded, stop_words

DOCUMENTS = "corpus.jsonl"
SETS = ("keywords", "sentences")
DICTIONARIES = Path("/usr/share/dictd")
FORTUNES = Path("/usr/share/games/fortunes/es")
QUERIES = 1000
SENTENCE_WORDS = range(5, 21)
MOST_KEYWORDS = 3

_BASE_64 = ascii_uppercase + ascii_lowercase + digits + "+/"

Entry = tuple[str, str]
"""A title and a text, such as a headword and its definition."""


def write(folder: Path, language: str, size: int, entries_each: int, seed: int) -> None:
    if language == "es":
        entries = read_fortunes()
        sentences = [text.partition(" -- ")[0] for _title, text in entries]
        drawn = drawn_from(entries, 3, Random(seed))
    else:
        entries = read_dictionary("wn")
        sentences = [quote for _word, text in entries for quote in re.findall('"([^"]+)"', text)]
        drawn = drawn_from(read_dictionary("gcide") + entries, 2, Random(seed))
    with (folder / DOCUMENTS).open("wb") as file:
        for number in range(size):
            title, text = joined(islice(drawn, entries_each), "\n\n")
            file.write(orjson.dumps({"_id": f"d{number}", "title": title, "text": text}) + b"\n")
    # A generator of their own gives a seed the same queries at every size of corpus.
    for name, queries in zip(SETS, query_sets(sentences, language, Random(seed)), strict=True):
        lines = [f"q{number}\t{query}\n" for number, query in enumerate(queries)]
        (folder / f"{name}.tsv").write_text("".join(lines), "utf-8")


def _installed(path: Path, package: str) -> Path:
    if not path.exists():
        raise SystemExit(f"{path} is missing: install {package}")
    return path


@cache
def read_dictionary(name: str) -> list[Entry]:
    """A dictd index has a line for each headword: the word, then its entry's offset and length."""
    packed = _installed(DICTIONARIES / f"{name}.dict.dz", f"dict-{name}")
    data = gzip.decompress(packed.read_bytes())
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


def read_fortunes() -> list[Entry]:
    """A line with just `%` ends each. Its first words serve as its title."""
    files = sorted(_installed(FORTUNES, "fortunes-es").glob("*.fortunes"))
    fortunes = (text.split() for file in files for text in file.read_text("utf-8").split("\n%\n"))
    return [(" ".join(words[:3]), " ".join(words)) for words in fortunes if words]


def joined(entries: Iterable[Entry], separator: str) -> Entry:
    titles, texts = zip(*entries, strict=True)
    return titles[0], separator.join(texts)


def drawn_from(entries: list[Entry], together: int, random: Random) -> Iterator[Entry]:
    """Each entry once; when they run out, a few `together`, so that no document is a copy."""
    yield from random.sample(entries, len(entries))
    while True:
        yield joined(random.sample(entries, together), " ")


def query_sets(sentences: list[str], language: str, random: Random) -> list[list[str]]:
    """Sentences cut down to a few of their content words, and whole ones."""
    # Bare lower-case words mean the same in every engine's query language.
    examples = sorted({tuple(re.findall("[a-záéíóúüñ]+", text.lower())) for text in sentences})
    stopped = set(stop_words(language))

    def content(words: tuple[str, ...]) -> list[str]:
        return [word for word in words if folded(word) not in stopped]

    def keywords(words: list[str]) -> list[str]:
        return random.sample(words, min(random.randint(1, MOST_KEYWORDS), len(words)))

    usable = [words for words in examples if len(words) in SENTENCE_WORDS and content(words)]
    return [
        [" ".join(keywords(content(words))) for words in random.sample(usable, QUERIES)],
        [" ".join(words) for words in random.sample(usable, QUERIES)],
    ]
