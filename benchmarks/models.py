"""Every model's first page, and cosines, LSA and PageRank beside scikit-learn and networkx."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from statistics import median
from time import perf_counter
from typing import Any

import networkx
import numpy as np
from scipy.sparse import csc_array
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfTransformer

import tui_ir
from benchmarks.engines import OURS, TOP
from benchmarks.report import Row, Table
from benchmarks.targets import COSINE, KEY_MILLISECONDS, at_least, at_most
from benchmarks.timing import (
    PASSES,
    Figures,
    interleaved,
    mean_milliseconds,
    percentile_95,
    two_passes,
)
from benchmarks.workload import Bench, Workload
from tui_ir.engine.links import TOLERANCE, Graph
from tui_ir.engine.vectors.svd import truncated_svd

QUERIES, ROUNDS, DIMENSIONS = 50, 3, 100
PAGES, LINKS = 100_000, 1_000_000
SPECS = (
    *("boolean", "coordination", "jaccard", "euclidean", "tfidf", "bm25", "bim", "ql", "lsa"),
    *("pagerank", "bm25:feedback=rm3", "ql:feedback=rm3", "tfidf:feedback=rocchio"),
    *("bim:feedback=bim", "lsa:feedback=rocchio", "bm25+pagerank", "bm25+lsa"),
    "bm25+lsa:fusion=rrf",
)


def measure(bench: Bench) -> Iterator[Table]:
    workload, links = bench.medium, bench.scratch / "links.csv"
    collection = workload.open(links=links)
    ids = np.array(list(collection), object)
    rows = zip(*(ids[ends] for ends in _random_links(len(ids), bench.seed)), strict=True)
    links.write_text("from,to\n" + "".join(f"{a},{b}\n" for a, b in rows), "utf-8")
    queries = {name: texts[:QUERIES] for name, texts in workload.query_sets.items()}
    yield _first_pages(collection, queries)

    matrix = collection.searcher().scope.matrix
    entries = matrix.tf.astype(float), matrix.documents, matrix.offsets.astype(np.int32)
    counts = csc_array(entries, (len(collection), len(matrix.terms)))
    yield _cosines(workload, counts, queries)
    yield _decompositions(TfidfTransformer(sublinear_tf=True).fit_transform(counts))
    yield _pageranks(bench.seed)


def _random_links(pages: int, seed: int) -> tuple[Any, Any]:
    """A few pages get most of the links, as on the web."""
    random = np.random.default_rng(seed)
    return random.integers(pages, size=LINKS), (pages * random.random(LINKS) ** 3).astype(int)


def _first_pages(collection: tui_ir.Collection, queries: Mapping[str, list[str]]) -> Table:
    def first_page(spec: str, query: str) -> object:
        return [hit.id for hit in collection.search(query, spec, TOP)]

    rows: list[Row] = []
    for spec in SPECS:
        answer = partial(first_page, spec)
        preparing = mean_milliseconds(answer, ["first light"])
        sets = [[mean_milliseconds(answer, [text]) for text in own] for own in queries.values()]
        slow = at_most(KEY_MILLISECONDS, percentile_95([ms for times in sets for ms in times]))
        rows.append([f"`{spec}`", preparing, *map(median, sets), slow])
    return Table(
        f"Each model's first page, {len(collection):,} documents",
        ["SPEC", "Preparing", *(f"Median of {name}" for name in queries), "95th percentile"],
        rows,
        "In ms, with each query asked once. *Preparing* is what a model's first query pays.",
    )


def _cosines(workload: Workload, counts: Any, queries: Mapping[str, list[str]]) -> Table:
    collection = workload.open()
    matrix = collection.searcher().scope.matrix
    weigher = TfidfTransformer().fit(counts)
    # Its own idf is 1 more than the textbook's, which would give other answers.
    weigher.idf_ = np.log(len(collection) / matrix.df)
    documents = weigher.transform(counts).tocsr()
    by_term = documents.T.tocsr()

    def vector_of(query: str) -> Any:
        row = np.zeros((1, len(matrix.terms)))
        for entry in collection.search(query, k=1).query.terms:
            if (column := matrix.terms.find(entry.term.label)) is not None:
                row[0, column] = entry.count
        return weigher.transform(row)

    def product(vector: Any, skipped: int) -> tuple[Any, Any]:
        scores, k = vector @ by_term, TOP + skipped
        best = np.argpartition(-scores.data, k)[:k] if scores.nnz > k else np.arange(scores.nnz)
        best = best[np.argsort(-scores.data[best])][skipped:]
        return scores.indices[best], scores.data[best]

    def afresh(method: str, keys: list[str]) -> Figures:
        fresh = workload.open()
        # The documents' norms and vectors are prepared once, as the peer's matrix is.
        fresh.similar(fresh.index.id_of(len(fresh) - 1))
        return two_passes(partial(getattr(fresh, method), model="tfidf", k=TOP), keys)

    tasks = {name: ("search", {q: vector_of(q) for q in texts}) for name, texts in queries.items()}
    vectors = {collection.index.id_of(number): documents[[number]] for number in range(QUERIES)}
    tasks["similar documents"] = "similar", vectors
    rows: list[Row] = []
    for name, (method, vectors) in tasks.items():
        # A document is the one most like itself, and is left out.
        theirs = partial(product, skipped=int(method == "similar"))
        agrees = all(
            _are_close(getattr(collection, method)(key, "tfidf", TOP).scores, theirs(vector)[1])
            for key, vector in vectors.items()
        )
        trials = {
            OURS: partial(afresh, method, list(vectors)),
            "scikit-learn": partial(two_passes, theirs, list(vectors.values())),
        }
        for when, own, peer in zip(PASSES, *interleaved(trials, ROUNDS).values(), strict=True):
            check = COSINE.at_least(10, peer / own, agrees=agrees)
            rows.append([f"{name}, {when}", own, peer, check])
    return Table(
        f"TF-IDF cosine, {workload.name}",
        ["Task, pass", OURS, "scikit-learn", "÷ tui-ir"],
        rows,
        "The top 10, in ms, with the same weights; the scores are checked. scikit-learn is given"
        " its queries as vectors, and its matrix by term, which is quickest; tui-ir gets strings.",
    )


def _are_close(ours: Any, theirs: Any) -> bool:
    return len(ours) == len(theirs) and np.allclose(ours, theirs, rtol=1e-5)


def _race(contenders: Mapping[str, Callable[[], Any]]) -> Iterator[tuple[str, float, Any]]:
    """Each contender's name, seconds and result."""
    for name, work in contenders.items():
        started = perf_counter()
        result = work()
        yield name, perf_counter() - started, result


def _decompositions(weights: Any) -> Table:
    def ours() -> Any:
        single = weights.astype(np.float32)
        return single.tocsr() @ truncated_svd(weights, DIMENSIONS)[1]

    # Single precision is its best setting, and captures as much.
    peer = TruncatedSVD(DIMENSIONS, random_state=0)
    by_row = weights.tocsr().astype(np.float32)
    contenders = {OURS: ours, "TruncatedSVD, float32": partial(peer.fit_transform, by_row)}
    raced = list(_race(contenders))
    rows = [
        [name, float(np.square(points, dtype=float).sum()), seconds]
        + [at_least(1, seconds / raced[0][1])] * (name != OURS)
        for name, seconds, points in raced
    ]
    heading = ["Program", "Σσ² captured", "Seconds", "÷ tui-ir"]
    return Table(f"LSA's fit in {DIMENSIONS} dimensions", heading, rows)


def _pageranks(seed: int) -> Table:
    sources, targets = _random_links(PAGES, seed)
    peer = networkx.DiGraph()
    peer.add_nodes_from(range(PAGES))
    peer.add_edges_from(zip(sources.tolist(), targets.tolist(), strict=True))
    contenders = {
        f"{OURS}, building its graph too": lambda: (
            Graph(PAGES, sources, targets, []).pagerank(0.85).ranks
        ),
        # Its tolerance is for each page, and ours for all together.
        "networkx, given its graph": lambda: np.array(
            list(networkx.pagerank(peer, 0.85, tol=TOLERANCE / PAGES).values())
        ),
    }
    (ours, own_seconds, own_ranks), (theirs, seconds, ranks) = _race(contenders)
    check = at_least(1, seconds / own_seconds, _are_close(own_ranks, ranks))
    return Table(
        f"PageRank of {PAGES:,} pages and {LINKS:,} links",
        ["Program", "Seconds", "÷ tui-ir"],
        [[ours, own_seconds], [theirs, seconds, check]],
    )
