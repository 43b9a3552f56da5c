"""The top 10 for each form of query, beside tantivy and, on fewer documents, beside Whoosh.

Every engine gets one text field with positions, unstemmed and with no stop list, so that patterns
mean the same to all, and a number field that holds the length of the text.
"""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Protocol

import orjson
import tantivy
import whoosh.fields
import whoosh.index
import whoosh.qparser
import whoosh.query
from whoosh.analysis import RegexTokenizer

import tui_ir
from benchmarks import targets
from benchmarks.engines import OURS, TOP, read_documents
from benchmarks.query_forms import FORMS, WORST_CASES, samples
from benchmarks.report import Row, Table
from benchmarks.timing import PASSES, Figures, interleaved, two_passes
from benchmarks.workload import Bench, Workload, emptied, is_complete, mark_complete

ROUNDS = 3
WHOOSH_DOCUMENTS = 20_000
QUERIES = {"tantivy": 100, "Whoosh": 10}
LEADS = {"tantivy": 1, "Whoosh": 20}
METHOD = (
    "The top 10 on one unstemmed text field with positions and no stop list, and a number field."
    f" Queries are sampled from the text; a figure is the median of {ROUNDS} interleaved rounds'"
    " means, in ms; Whoosh has one round. *Same* counts the queries for which both engines find as"
    " many documents."
)
TANTIVY_FORMS = (
    "conjunction", "conjunction, common", "phrase", "phrase, common", "prefix", "word range",
    "number range", "word in range",
)  # fmt: skip


class Engine(Protocol):
    def __init__(self, folder: Path) -> None: ...

    def build(self, texts: Sequence[str]) -> None: ...

    def open(self) -> None:
        """Load the index, forgetting whatever earlier queries left in memory."""

    def top(self, query: str) -> object: ...

    def count(self, query: str) -> int: ...


class Ours:
    def __init__(self, folder: Path) -> None:
        self._corpus = folder / "corpus.jsonl"

    def build(self, texts: Sequence[str]) -> None:
        records = (orjson.dumps({"body": text, "size": len(text)}) for text in texts)
        self._corpus.write_bytes(b"\n".join(records))

    def open(self) -> None:
        self._collection = tui_ir.open(
            self._corpus, language="en", stemmer="none", stopwords="none"
        )

    def top(self, query: str) -> object:
        return self._collection.search(query, k=TOP).docs

    def count(self, query: str) -> int:
        return self._collection.search(query).total


class Tantivy:
    def __init__(self, folder: Path) -> None:
        self._folder = str(folder)

    def build(self, texts: Sequence[str]) -> None:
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
    def __init__(self, folder: Path) -> None:
        self._folder = str(folder)

    def build(self, texts: Sequence[str]) -> None:
        body = whoosh.fields.TEXT(RegexTokenizer())
        schema = whoosh.fields.Schema(body=body, size=whoosh.fields.NUMERIC())
        with whoosh.index.create_in(self._folder, schema).writer(limitmb=1000) as writer:
            for text in texts:
                writer.add_document(body=text, size=len(text))

    def open(self) -> None:
        self._searcher = whoosh.index.open_dir(self._folder).searcher()
        self._parser = whoosh.qparser.QueryParser("body", self._searcher.schema)
        self._parser.add_plugin(whoosh.qparser.FuzzyTermPlugin())

    def _parse(self, query: str) -> object:
        if ends := re.fullmatch(r"\[(\w+) TO (\w+)]", query):
            # Its parser would take the “to” of `[sto TO stom]` for the separator.
            return whoosh.query.TermRange("body", *ends.groups())
        either_order = re.sub(r"(\w+) NEAR/(\d+) (\w+)", r'"\1 \3"~\2 OR "\3 \1"~\2', query)
        return self._parser.parse(either_order)

    def top(self, query: str) -> object:
        return self._searcher.search(self._parse(query), limit=TOP).top_n

    def count(self, query: str) -> int:
        return len(set(self._searcher.docs_for_query(self._parse(query))))


def measure(bench: Bench) -> Iterator[Table]:
    workload = bench.medium
    # With only ASCII letters and digits left, every tokenizer cuts the same words.
    texts = [
        " ".join(re.findall("[a-z0-9]+", text.lower()))
        for _id, text in read_documents(workload.corpus)
    ]
    yield _beside(Tantivy, "tantivy", TANTIVY_FORMS, texts, bench)
    yield _beside(Whoosh, "Whoosh", list(FORMS), texts[:WHOOSH_DOCUMENTS], bench)
    yield _worst_cases(bench.largest)


def _built(kind: type[Engine], texts: Sequence[str], workload: Workload) -> Engine:
    folder = workload.index_folder(f"forms-{kind.__name__.lower()}-{len(texts)}")
    if not is_complete(folder):
        kind(emptied(folder)).build(texts)
        mark_complete(folder)
    return kind(folder)


def _beside(
    kind: type[Engine], name: str, forms: Sequence[str], texts: Sequence[str], bench: Bench
) -> Table:
    ours, peer = (_built(engine, texts, bench.medium) for engine in (Ours, kind))
    chosen = list(islice(samples(texts, bench.seed), QUERIES[name]))
    rows: list[Row] = []
    for form in forms:
        queries = list(map(FORMS[form], chosen))
        trials = {OURS: partial(_trial, ours, queries), name: partial(_trial, peer, queries)}
        times = interleaved(trials, ROUNDS, once=["Whoosh"])
        same = sum(ours.count(query) == peer.count(query) for query in queries)
        for when, own, theirs in zip(PASSES, *times.values(), strict=True):
            check = targets.FORMS.at_least(LEADS[name], theirs / own, agrees=same == len(queries))
            rows.append([f"{form}, {when}", own, theirs, f"{same}/{len(queries)}", check])
    heading = ["Form, pass", OURS, name, "Same", f"{name} ÷ {OURS}"]
    method = METHOD if kind is Tantivy else ""
    return Table(f"Forms beside {name}, {len(texts):,} documents", heading, rows, method)


def _trial(engine: Engine, queries: list[str]) -> Figures:
    engine.open()
    # What is paid once a process, such as importing, belongs to no query.
    for query in ("warm AND up", "warmth~1" if isinstance(engine, Ours) else "warm", "warm*"):
        engine.top(query)
    return two_passes(engine.top, queries)


def _worst_cases(workload: Workload) -> Table:
    def first_page(query: str) -> Figures:
        collection = workload.open()
        collection.search("warm")
        return two_passes(lambda text: collection.search(text).total, [query])

    times = interleaved({query: partial(first_page, query) for query in WORST_CASES}, ROUNDS)
    return Table(
        f"The worst cases, {workload.name}",
        ["Query", "Repeated, ms", "First time"],
        [
            [f"`{query}`", repeated, targets.at_most(targets.KEY_MILLISECONDS, first)]
            for query, (first, repeated) in times.items()
        ],
        "The first page and the number of matches, with the default analysis.",
    )
