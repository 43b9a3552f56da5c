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
from benchmarks.timing import interleaved, mean_milliseconds, percentile_95, table
from benchmarks.workload import Workload
from tui_ir.engine.links import TOLERANCE, Graph
from tui_ir.engine.svd import truncated_svd

QUERIES, ROUNDS, DIMENSIONS = 50, 3, 100
PAGES, LINKS = 100_000, 1_000_000
SPECS = (
    *("boolean", "coordination", "jaccard", "euclidean", "tfidf", "bm25", "bim", "ql", "lsa"),
    *("pagerank", "bm25:feedback=rm3", "ql:feedback=rm3", "tfidf:feedback=rocchio"),
    *("bim:feedback=bim", "lsa:feedback=rocchio", "bm25+pagerank", "bm25+lsa"),
    "bm25+lsa:fusion=rrf",
)


def measure(workload: Workload) -> Iterator[str]:
    links = workload.scratch / "links.csv"
    collection = tui_ir.open(workload.corpus, links=links)
    ids = np.array(list(collection), object)
    rows = zip(*(ids[ends] for ends in _random_links(len(ids))), strict=True)
    links.write_text("from,to\n" + "".join(f"{a},{b}\n" for a, b in rows), "utf-8")
    queries = {name: texts[:QUERIES] for name, texts in workload.query_sets.items()}
    yield _first_pages(collection, queries)

    matrix = collection.searcher().scope.matrix
    entries = matrix.tf.astype(float), matrix.documents, matrix.offsets.astype(np.int32)
    counts = csc_array(entries, (len(collection), len(matrix.terms)))
    yield _cosines(collection, counts, queries)
    yield _decompositions(TfidfTransformer(sublinear_tf=True).fit_transform(counts))
    yield _pageranks()


def _random_links(pages: int) -> tuple[Any, Any]:
    """A few pages get most of the links, as on the web."""
    random = np.random.default_rng(1)
    return random.integers(pages, size=LINKS), (pages * random.random(LINKS) ** 3).astype(int)


def _first_pages(collection: tui_ir.Collection, queries: Mapping[str, list[str]]) -> str:
    def first_page(spec: str, query: str) -> object:
        return [hit.id for hit in collection.search(query, spec, TOP)]

    rows = []
    for spec in SPECS:
        answer = partial(first_page, spec)
        row: list[str | float] = [f"`{spec}`", mean_milliseconds(answer, ["first light"])]
        for texts in queries.values():
            # Each query is asked once, so its terms' weights are not in memory yet.
            times = [mean_milliseconds(answer, [text]) for text in texts]
            row += [median(times), percentile_95(times)]
        rows.append(row)
    heading = [f"{name}: {figure}" for name in queries for figure in ("median", "95th percentile")]
    return table("A model's first page: ms", ["SPEC", "Preparing", *heading], rows)


def _cosines(collection: tui_ir.Collection, counts: Any, queries: Mapping[str, list[str]]) -> str:
    """scikit-learn is given its queries as vectors, and its matrix by term, which is quickest."""
    weigher = TfidfTransformer().fit(counts)
    documents = weigher.transform(counts).tocsr()
    by_term, terms = documents.T.tocsr(), collection.searcher().scope.matrix.terms

    def vector_of(query: str) -> Any:
        row = np.zeros((1, len(terms)))
        for entry in collection.search(query, k=1).query.terms:
            if (column := terms.find(entry.term.label)) is not None:
                row[0, column] = entry.count
        return weigher.transform(row)

    def product(vectors: Mapping[str, Any], key: str) -> object:
        scores = vectors[key] @ by_term
        best = np.argpartition(-scores.data, TOP)[:TOP] if scores.nnz > TOP else slice(None)
        return scores.indices[best][np.argsort(-scores.data[best])]

    search = partial(collection.search, model="tfidf", k=TOP)
    tasks = {name: (search, {q: vector_of(q) for q in texts}) for name, texts in queries.items()}
    numbers = range(min(QUERIES, len(collection)))
    tasks["similar documents"] = (
        partial(collection.similar, k=TOP),
        {collection.index.id_of(number): documents[[number]] for number in numbers},
    )
    rows = []
    for name, (ours, vectors) in tasks.items():
        answers = {OURS: ours, "scikit-learn": partial(product, vectors)}
        trials = {
            who: partial(lambda f, keys: [mean_milliseconds(f, keys)], answer, list(vectors))
            for who, answer in answers.items()
        }
        [own], [theirs] = interleaved(trials, ROUNDS).values()
        rows.append([name, own, theirs, theirs / own])
    return table("TF-IDF cosine, top 10: ms", ["Task", OURS, "scikit-learn", "÷ tui-ir"], rows)


def _race(contenders: Mapping[str, Callable[[], Any]], rounds: int) -> list[tuple[str, float, Any]]:
    """Each contender's name, seconds and result."""
    results = {}

    def trial(name: str) -> list[float]:
        started = perf_counter()
        results[name] = contenders[name]()
        return [perf_counter() - started]

    times = interleaved({name: partial(trial, name) for name in contenders}, rounds)
    return [(name, seconds, results[name]) for name, [seconds] in times.items()]


def _decompositions(weights: Any) -> str:
    def ours() -> Any:
        single = weights.astype(np.float32)
        return single.tocsr() @ truncated_svd(weights, DIMENSIONS)[1]

    def theirs(matrix: Any) -> Any:
        return TruncatedSVD(DIMENSIONS, random_state=0).fit_transform(matrix)

    by_row = weights.tocsr()
    contenders = {
        OURS: ours,
        "TruncatedSVD": partial(theirs, by_row),
        "TruncatedSVD, float32": partial(theirs, by_row.astype(np.float32)),
    }
    raced = _race(contenders, 1)
    return table(
        f"LSA's fit in {DIMENSIONS} dimensions",
        ["Program", "Seconds", "÷ tui-ir", "Σσ² captured"],
        [
            [name, seconds, seconds / raced[0][1], float(np.square(points, dtype=float).sum())]
            for name, seconds, points in raced
        ],
    )


def _pageranks() -> str:
    sources, targets = _random_links(PAGES)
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
    raced = _race(contenders, ROUNDS)
    _name, own_seconds, own_ranks = raced[0]
    return table(
        f"PageRank of {PAGES:,} pages and {LINKS:,} links",
        ["Program", "Seconds", "÷ tui-ir", "Largest difference"],
        [
            [name, seconds, seconds / own_seconds, f"{abs(ranks - own_ranks).max():.0e}"]
            for name, seconds, ranks in raced
        ],
    )
