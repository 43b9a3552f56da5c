import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tui_ir

TERMS = ["salt", "sand", "sea", "sun"]
texts = st.lists(st.lists(st.sampled_from(TERMS), min_size=1, max_size=8), max_size=6)


@given(texts)
def test_weights_margins_and_scores_are_those_worked_out_by_hand(texts):
    texts = [TERMS, ["sun"], ["sea"], *texts]
    counts = np.array([[text.count(term) for text in texts] for term in TERMS])
    df = (counts > 0).sum(axis=1)
    idf = np.log10(len(texts) / df)
    weights = (1 + np.log10(np.maximum(counts, 1))) * (counts > 0) * idf[:, None]
    norms = np.linalg.norm(weights, axis=0)
    corpus, model = tui_ir.open(list(map(" ".join, texts))), "tfidf:smart=ltc.ltn,log=10"
    matrix = corpus.matrix(model, "sun sea")
    assert [list(row.values()) for row in corpus.matrix().weights.values()] == counts.tolist()
    assert [list(row.values()) for row in matrix.weights.values()] == pytest.approx(weights / norms)
    assert list(matrix.df.values()) == df.tolist()
    assert list(matrix.idf.values()) == pytest.approx(idf)
    assert list(matrix.norms.values()) == pytest.approx(norms)
    assert matrix.query == pytest.approx({"sea": idf[2], "sun": idf[3]})
    assert matrix.scores == {hit.id: hit.score for hit in corpus.search("sun sea", model, None)}


def test_idf_is_in_the_models_base_even_if_only_the_query_uses_it():
    corpus = tui_ir.open(["sun", "sea"])
    for letters in "lnc.ltc", "nnc.nnc":
        assert corpus.matrix(f"tfidf:smart={letters},log=2").idf["sun"] == 1


def test_a_large_matrix_is_refused_and_a_window_of_it_is_not(command, write):
    source = write("many.txt", "".join(f"w{n} all\n" for n in range(1100)))
    assert "--terms or --filter" in command.refusal("matrix", source)
    window = command.json("matrix", source, "--terms", "w7 w9", "--filter", "w7 OR w8")
    assert [list(row.values()) for row in window["weights"].values()] == [[1, 0], [0, 0]]


def test_a_model_without_weights_is_refused(command):
    assert "lsa gives no weight" in command.refusal("matrix", "classroom", "--model", "lsa")


@pytest.mark.parametrize("query", ["", "sun"])
def test_the_exported_counts_are_a_source(query, command, write):
    source = write("a.tsv", "=d1\tsun sun sea\nd2\tsea\n")
    saved = write("m.csv", command("matrix", source, query, "--format", "csv"))
    assert command.json("matrix", saved, "--matrix") == command.json("matrix", source)


def test_a_frame_of_counts_goes_in_and_comes_out():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"d1": [2, 0], "d2": [1, 3]}, index=["sun", "sea"])
    assert tui_ir.open(frame, matrix=True).matrix().to_pandas().to_dict() == frame.to_dict()


def test_a_stop_word_has_a_row_only_with_no_stop_list(command):
    words = "matrix", "classroom", "--terms", "the"
    assert "--stopwords none" in command.refusal(*words)
    assert list(command.json(*words, "--stopwords", "none")["weights"]) == ["the"]
