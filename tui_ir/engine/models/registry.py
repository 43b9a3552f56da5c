"""Every model, in the order that the explorer steps through them."""

from tui_ir.engine.models import (
    bim,
    bm25,
    boolean,
    coordination,
    dense,
    euclidean,
    hits,
    jaccard,
    lsa,
    pagerank,
    ql,
    tfidf,
    typed,
)

_MODULES = (
    boolean,
    coordination,
    jaccard,
    euclidean,
    tfidf,
    bm25,
    bim,
    ql,
    typed,
    lsa,
    dense,
    pagerank,
    hits,
)
MODELS = {module.MODEL.name: module.MODEL for module in _MODULES}
