import pytest

import tui_ir


def test_a_misspelled_keyword_is_named_with_the_known_ones(tmp_path):
    with pytest.raises(TypeError, match=r"'stemer'.*stemmer"):
        tui_ir.open(["sun"], stemer="none")
    with pytest.raises(TypeError, match="'matrix'"), tui_ir.write(tmp_path / "index", matrix=True):
        pass
    assert not (tmp_path / "index").exists()


def test_open_and_write_read_the_same_keywords_alike(tmp_path, write):
    rows = write("rows.csv", "code,body,year\na,The suns,1999\nb,Red seas,2001\n")
    options = {
        "stemmer": "none",
        "stopwords": write("stop.txt", "red\n"),
        "schema": {"year": "keyword"},
        "id_field": "code",
    }
    with tui_ir.write(tmp_path / "index", **options) as writer:
        writer.add_source(rows)
    for corpus in tui_ir.open(rows, **options), tui_ir.open(tmp_path / "index"):
        assert [hit.id for hit in corpus.search("red the")] == ["a"]
        assert not corpus.search("sun")
        assert corpus.fields["year"] == "keyword"
