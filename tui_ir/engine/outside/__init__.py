"""Systems that the user brings: a model of their own, a function, a run or a reranker.

Each is a `System` that carries its `Model`. All but the first only list documents with their
scores, and `ListedScorer` makes a scorer of that, which is all that fusion, evaluation and the
explorer ask for.
"""
