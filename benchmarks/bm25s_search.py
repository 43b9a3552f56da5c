"""The least that a script can do to search a saved bm25s index: FOLDER QUERY LANGUAGE STOPPED…"""

import os
import sys

from benchmarks.engines import TOP, analysis


def main(folder: str, query: str, language: str, *stopped: str) -> None:
    # bm25s imports these if they are installed, which costs one query far more than it saves.
    sys.modules.update(dict.fromkeys(["numba", "scipy", "jax"]))
    os.environ["DISABLE_TQDM"] = "1"
    import bm25s

    retriever = bm25s.BM25.load(folder, load_corpus=True, mmap=True, show_progress=False)
    terms = analysis(language, stopped)(query)
    [documents], [scores] = retriever.retrieve([terms], k=TOP, show_progress=False)
    for rank, (document, score) in enumerate(zip(documents, scores, strict=True), 1):
        if score:
            print(rank, document["id"], score, repr(document["text"][:200]), sep="\t")


if __name__ == "__main__":
    main(*sys.argv[1:])
