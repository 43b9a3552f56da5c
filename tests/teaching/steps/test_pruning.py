import pytest
from hypothesis import given
from hypothesis import strategies as st

import tui_ir
from tui_ir.teaching.steps.pruning import Pruning, visits

rows = st.dictionaries(st.integers(1, 25), st.integers(1, 6), min_size=1)
MODELS = ["bm25", "tfidf", "tfidf:smart=nnn.nnn", "ql", "bm25:idf=robertson", "boolean"]


@given(st.lists(rows, min_size=3, max_size=3), st.integers(1, 4), st.sampled_from(MODELS))
def test_pruning_ends_in_the_engines_best_scores(counts, k, model):
    corpus = tui_ir.open(dict(zip("abc", counts, strict=True)), matrix=True)
    walk = Pruning(corpus.searcher(model), "a b b c", k)
    engine = {hit.doc: hit.score for hit in corpus.search("a b b c", walk.system, None)}
    assert [score for score, _doc in walk.answer] == pytest.approx(list(engine.values())[:k])
    assert all(score == pytest.approx(engine[doc]) for score, doc in walk.answer)


def test_each_way_of_dealing_with_a_document():
    common, rare = {1: 1, 2: 1, 3: 1, 5: 1}, {1: 4, 3: 2, 4: 4.5, 5: 5}
    outcomes = [visit.outcome for visit in visits([common, rare], [1, 5], 1)]
    assert outcomes == ["kept", "skipped", "abandoned", "scored", "kept"]
