"""The top 10 for each form of query, beside tantivy and, on fewer documents, beside Whoosh.

Every engine gets one text field with positions, unstemmed and with no stop list, so that patterns
mean the same to all, and a number field that holds the length of the text.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from random import Random
from tempfile import mkdtemp
from typing import NamedTuple, Protocol

import orjson
import tantivy
import whoosh.fields
import whoosh.index
import whoosh.qparser
from whoosh.analysis import RegexTokenizer

import tui_ir
from benchmarks.engines import OURS, TOP, english_stop_words, read_documents
from benchmarks.timing import Figures, interleaved, mean_milliseconds, table
from benchmarks.workload import Workload

ROUNDS = 3
WHOOSH_DOCUMENTS = 20_000
QUERIES = {"tantivy": 100, "Whoosh": 10}
TANTIVY_FORMS = (
    "conjunction", "conjunction, common", "phrase", "phrase, common", "prefix", "word range",
    "number range", "word in range",
)  # fmt: skip
WORST_CASES = (
    "s*", "*tion", "*e*", "?a*", "*a*e*", '"of the"', '"of the"~5', "the NEAR/5 of",
    "the SENTENCE of", "word~2", "[a TO m]", "NOT word", "*", "s* AND c*", '"s* of"',
    "s* NEAR/5 c*", "*e* NEAR/5 *a*",
)  # fmt: skip


class Engine(Protocol):
    def open(self) -> None:
        """Load the index, forgetting whatever earlier queries left in memory."""

    def top(self, query: str) -> object: ...

    def count(self, query: str) -> int: ...


class Ours:
    def __init__(self, texts: Sequence[str], folder: Path) -> None:
        self._corpus = folder / "corpus.jsonl"
        records = (orjson.dumps({"body": text, "size": len(text)}) for text in texts)
        self._corpus.write_bytes(b"\n".join(records))

    def open(self) -> None:
        self._collection = tui_ir.open(
            self._corpus, language="en", stemmer="none", stopwords="none"
        )

    def top(self, query: str) -> object:
        return self._collection.search(query, k=TOP).numbers

    def count(self, query: str) -> int:
        return self._collection.search(query).total


class Tantivy:
    def __init__(self, texts: Sequence[str], folder: Path) -> None:
        self._folder = str(folder)
        schema = tantivy.SchemaBuilder()
        schema.add_text_field("body")
        schema.add_integer_field("size", indexed=True, fast=True)
        writer = tantivy.Index(schema.build(), self._folder).writer(2_000_000_000, 1)
        for text in texts:
            document = tantivy.Document(body=text)
            document.add_integer("size", len(text))
            writer.add_document(document)
        writer.commit()
        writer.wait_merging_threads()

    def open(self) -> None:
        self._index = tantivy.Index.open(self._folder)
        self._searcher = self._index.searcher()

    def _parse(self, query: str) -> tantivy.Query:
        # Its parser has no prefix of a single word, and a range must name its field.
        if query.endswith("*"):
            return tantivy.Query.regex_query(self._index.schema, "body", query[:-1] + ".*")
        return self._index.parse_query("body:" * query.startswith("[") + query, ["body"])

    def top(self, query: str) -> object:
        return self._searcher.search(self._parse(query), TOP, count=False).hits

    def count(self, query: str) -> int:
        return self._searcher.search(self._parse(query), 1).count  # type: ignore[attr-defined]


class Whoosh:
    def __init__(self, texts: Sequence[str], folder: Path) -> None:
        self._folder = str(folder)
        body = whoosh.fields.TEXT(RegexTokenizer())
        schema = whoosh.fields.Schema(body=body, size=whoosh.fields.NUMERIC())
        with whoosh.index.create_in(self._folder, schema).writer(limitmb=1000) as writer:
            for text in texts:
                writer.add_document(body=text, size=len(text))
        self._parser = whoosh.qparser.QueryParser("body", schema)
        self._parser.add_plugin(whoosh.qparser.FuzzyTermPlugin())

    def open(self) -> None:
        self._searcher = whoosh.index.open_dir(self._folder).searcher()

    def _parse(self, query: str) -> object:
        either_order = re.sub(r"(\w+) NEAR/(\d+) (\w+)", r'"\1 \3"~\2 OR "\3 \1"~\2', query)
        return self._parser.parse(either_order)

    def top(self, query: str) -> object:
        return self._searcher.search(self._parse(query), limit=TOP).top_n

    def count(self, query: str) -> int:
        return len(set(self._searcher.docs_for_query(self._parse(query))))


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


def measure(workload: Workload) -> Iterator[str]:
    # With only ASCII letters and digits left, every tokenizer cuts the same words.
    texts = [
        " ".join(re.findall("[a-z0-9]+", text.lower()))
        for _id, text in read_documents(workload.corpus)
    ]

    def folder() -> Path:
        return Path(mkdtemp(dir=workload.scratch))

    yield _worst_cases(workload.corpus)
    yield _beside("tantivy", Tantivy(texts, folder()), Ours(texts, folder()), texts, TANTIVY_FORMS)
    texts = texts[:WHOOSH_DOCUMENTS]
    yield _beside("Whoosh", Whoosh(texts, folder()), Ours(texts, folder()), texts, list(FORMS))


def _samples(texts: Sequence[str]) -> Iterator[Sample]:
    random, stop_words = Random(1), set(english_stop_words())
    # Each first word is used once, so that the first pass finds nothing cached.
    seen: set[str] = set()
    for text in random.sample(texts, len(texts)):
        pairs = [
            (first, second)
            for first, second in pairwise(text.split())
            if len(first) > 4 and first[:3] not in seen and (first + second).isalpha()
            if first != second and not {first, second} & stop_words
        ]
        if pairs:
            first, second = random.choice(pairs)
            seen.add(first[:3])
            yield Sample(first, second, len(text))


def _beside(
    name: str, peer: Engine, ours: Engine, texts: Sequence[str], forms: Sequence[str]
) -> str:
    samples = list(islice(_samples(texts), QUERIES[name]))
    rows: list[list[str | float]] = []
    for form in forms:
        queries = list(map(FORMS[form], samples))
        trials = {
            OURS: partial(_two_passes, ours, queries),
            name: partial(_two_passes, peer, queries),
        }
        times = interleaved(trials, ROUNDS)
        rows.append([form])
        for mine, theirs in zip(times[OURS], times[name], strict=True):
            rows[-1] += [mine, theirs, theirs / mine]
        agreeing = sum(ours.count(query) == peer.count(query) for query in queries)
        rows[-1].append(f"{agreeing}/{len(queries)}")
    passes = [[f"{OURS}, {when}", name, f"{name} ÷ {OURS}"] for when in ("first time", "repeated")]
    return table(
        f"Forms beside {name}, {len(texts):,} documents: mean ms",
        ["Form", *passes[0], *passes[1], "Same total"],
        rows,
    )


def _two_passes(engine: Engine, queries: list[str]) -> Figures:
    engine.open()
    # What is paid once a process, such as importing, belongs to no query.
    for query in ("warm AND up", "warmth~1" if isinstance(engine, Ours) else "warm", "warm*"):
        engine.top(query)
    return mean_milliseconds(engine.top, queries), mean_milliseconds(engine.top, queries)


def _worst_cases(corpus: Path) -> str:
    """With the default analysis, and counting the matches, as a page of results does."""

    def first_page(query: str) -> Figures:
        collection = tui_ir.open(corpus)
        collection.search("warm")
        page = partial(mean_milliseconds, lambda text: collection.search(text).total, [query])
        return page(), page()

    times = interleaved({query: partial(first_page, query) for query in WORST_CASES}, ROUNDS)
    return table(
        "Worst cases, the first page and the total: ms",
        ["Query", "First time", "Repeated"],
        [[f"`{query}`", *times[query]] for query in WORST_CASES],
    )
