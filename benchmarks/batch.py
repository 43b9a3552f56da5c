"""A file of topics to every topic's ids and scores, beside PISA."""

import os
from collections.abc import Iterator
from functools import cache, partial

import numpy as np
from pandas import DataFrame
from pyterrier_pisa import PisaIndex

from benchmarks.agreement import ENOUGH, agreement
from benchmarks.engines import OURS, analysis, read_documents, stop_words
from benchmarks.report import Row, Table
from benchmarks.targets import BATCH
from benchmarks.timing import PASSES, Figures, interleaved, seconds
from benchmarks.workload import Bench, Workload, emptied, is_complete, mark_complete

ROUNDS = 3
DEPTHS = (10, 1000)
COMPARED = 2000
"""How many results are checked against the other engine's."""
METHOD = (
    "Milliseconds for 1,000 topics under BM25, both engines held to one core; the median of"
    f" {ROUNDS} interleaved rounds, each from a freshly opened index. Both end with arrays of"
    " document ids and scores: PISA in its data frame, and tui-ir from `Collection.run`, by looking"
    " each ranking's numbers up in `list(collection)`, which is read beforehand. tui-ir reads and"
    " parses the topics; PISA is given their terms, and uses MaxScore with exact scores. *Agree* is"
    " the percentage of its results that are tui-ir's, ties allowed; its idf differs a little."
)


def measure(bench: Bench) -> Iterator[Table]:
    workload = bench.largest
    terms = analysis(workload.language, stop_words(workload.language))
    index = _pisa_index(workload)
    collection = workload.open()
    ids = np.array(list(collection), object)
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])

    def ours(query_set: str, depth: int) -> Figures:
        fresh = workload.open()
        fresh.search("sol")

        def run() -> object:
            answers = fresh.run("bm25", workload.topics(query_set), depth)
            return {topic.id: (ids[found.docs], found.scores) for topic, found in answers}

        return [1000 * seconds(run) for _pass in PASSES]

    def theirs(topics: DataFrame, depth: int) -> Figures:
        run = partial(_retriever(index, depth), topics)
        return [1000 * seconds(run) for _pass in PASSES]

    rows: list[Row] = []
    for name, queries in workload.query_sets.items():
        analysed = [" ".join(terms(query)) for query in queries]
        topics = DataFrame({"qid": map(str, range(len(queries))), "query": analysed})
        for depth in DEPTHS:
            sample = topics[: max(COMPARED // depth, 20)]
            found = _retriever(index, depth)(sample).groupby("qid").docno.agg(list)
            agreed = agreement(
                (collection.search(query, k=depth), found.get(qid, []))
                for qid, query in zip(sample.qid, queries, strict=False)
            )
            trials = {OURS: partial(ours, name, depth), "PISA": partial(theirs, topics, depth)}
            for when, own, peer in zip(PASSES, *interleaved(trials, ROUNDS).values(), strict=True):
                check = BATCH.at_least(
                    2 if depth > 10 else 1, peer / own, workload.size, agreed >= ENOUGH
                )
                rows.append([f"{name}, top {depth:,}, {when}", own, peer, agreed, check])
    heading = ["Topics, depth, pass", OURS, "PISA", "Agree", "PISA ÷ tui-ir"]
    yield Table(f"A batch of topics, {workload.name}", heading, rows, METHOD)


def _pisa_index(workload: Workload) -> PisaIndex:
    """It is given terms: its own analysis would count stop words in the documents' lengths."""
    folder = workload.index_folder("pisa")
    opened = partial(PisaIndex, str(folder), "text", stemmer="none", stops="none")
    if not is_complete(folder):
        emptied(folder)
        terms = analysis(workload.language, stop_words(workload.language))
        # Most of what stands between two spaces has been met before.
        terms_in = cache(lambda piece: " ".join(terms(piece)))
        opened(threads=os.cpu_count()).index(
            {"docno": id_, "text": " ".join(map(terms_in, text.split()))}
            for id_, text in read_documents(workload.corpus)
        )
        mark_complete(folder)
    return opened()


def _retriever(index: PisaIndex, depth: int) -> object:
    # Unless weighted, a term that a query repeats counts once.
    return index.bm25(1.2, 0.75, depth, threads=1, query_algorithm="maxscore", query_weighted=True)
