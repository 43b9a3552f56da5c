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
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer

import tui_ir
from benchmarks.engines import OURS, TOP, analysis, stop_words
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

    matrix = collection.searcher().scope.inverted_index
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
    matrix = collection.searcher().scope.inverted_index
    weigher = TfidfTransformer().fit(counts)
    # Its own idf is 1 more than the textbook's, which would give other answers.
    weigher.idf_ = np.log(len(collection) / matrix.df)
    documents = weigher.transform(counts).tocsr()
    by_term = documents.T.tocsr()

    terms_of = analysis(workload.language, stop_words(workload.language))
    counter = CountVectorizer(analyzer=terms_of, vocabulary=matrix.terms.tolist())

    def best(scores: Any, skipped: int) -> tuple[Any, Any]:
        k = TOP + skipped
        top = np.argpartition(-scores.data, k)[:k] if scores.nnz > k else np.arange(scores.nnz)
        top = top[np.argsort(-scores.data[top])][skipped:]
        return scores.indices[top], scores.data[top]

    def afresh(method: str, keys: list[str]) -> Figures:
        fresh = workload.open()
        # The documents' norms and vectors are prepared once, as the peer's matrix is.
        fresh.similar(fresh.index.id_of(len(fresh) - 1))
        return two_passes(partial(getattr(fresh, method), model="tfidf", k=TOP), keys)

    def of_text(query: str) -> Any:
        return weigher.transform(counter.transform([query]))

    def of_id(id_: str) -> Any:
        return documents[numbers[id_]]

    numbers = {collection.index.id_of(number): number for number in range(QUERIES)}
    tasks = {name: ("search", of_text, texts) for name, texts in queries.items()}
    tasks["similar documents"] = "similar", of_id, list(numbers)
    rows: list[Row] = []
    for name, (method, vector_of, keys) in tasks.items():
        # A document is the one most like itself, and is left out.
        top, vectors = (
            partial(best, skipped=int(method == "similar")),
            {k: vector_of(k) for k in keys},
        )
        peers = {
            "as usual": lambda key, f=vector_of, top=top: top((documents @ f(key).T).T.tocsr()),
            "by term": lambda key, f=vector_of, top=top: top(f(key) @ by_term),
            "product alone": lambda key, v=vectors, top=top: top(v[key] @ by_term),
        }
        agrees = all(
            _are_close(getattr(collection, method)(key, "tfidf", TOP).scores, peer(key)[1])
            for key in keys[:10]
            for peer in peers.values()
        )
        trials = {OURS: partial(afresh, method, keys)}
        trials |= {who: partial(two_passes, peer, keys) for who, peer in peers.items()}
        for when, own, *theirs in zip(PASSES, *interleaved(trials, ROUNDS).values(), strict=True):
            check = COSINE.at_least(10, theirs[1] / own, agrees=agrees)
            rows.append([f"{name}, {when}", own, *theirs, check])
    return Table(
        f"TF-IDF cosine, {workload.name}",
        ["Task, pass", OURS, "scikit-learn", "By term", "Product alone", "By term ÷ tui-ir"],
        rows,
        "From a query's text or a document's id to the top 10, in ms, with the same weights; the"
        " scores are checked. scikit-learn usually multiplies its matrix of documents by the query."
        " The target is set against its best, a transposed copy that is kept *by term*; the"
        " *product alone* leaves out making the query's vector.",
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
