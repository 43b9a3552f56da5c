"""A table of counts, or posting lists, as a source."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tui_ir
from tui_ir.collection.local import LocalCollection
from tui_ir.collection.source import counted_source
from tui_ir.reading.counts import as_text, looks_like_postings, parse_counts
from tui_ir.render.text import plain
from tui_ir.teaching.steps.registry import WALKS

COUNTS = {"The": {"Emma": 30, "Jane Eyre": 5}, "e-mail": {"Emma": 0, "Jane Eyre": 12}}
SAMPLE = "term,df,d1,d2\nkite,100,3,0\nred,1000,1,2\nsky,10,0,0\n"
TERMS = ["sun", "sea", "sand", "salt"]
documents = st.lists(
    st.lists(st.sampled_from(TERMS), min_size=1, max_size=8), min_size=2, max_size=8
)


def scores(corpus, query, model, k=None):
    return {hit.id: hit.score for hit in corpus.search(query, model, k)}


def table_of(texts):
    return {term: {str(n): text.count(term) for n, text in enumerate(texts)} for term in TERMS}


@pytest.mark.parametrize(
    "text",
    [
        "term,Emma,Jane Eyre\nThe,30,5\ne-mail,0,12\n",
        "\ufeffsep=;\r\nExercise 3;;\r\n;;\r\n;Emma;Jane Eyre\r\nThe;30,0;5\r\ne-mail;;12\r\n",
        "\tEmma\tJane Eyre\nThe\t30\t5\ne-mail\t-\t12\nTotal\t30\t17\n",
        '     Emma  "Jane Eyre"\nThe    30   5\ne-mail  0  12 \n',
        "| term | Emma | Jane Eyre |\n|---|--:|--:|\n| The | 30 | 5 |\n| e-mail | 0 | 12 |\n",
        "Exercise 3,,,\nterm,,Emma,Jane Eyre\nThe,,30,5\ne-mail,,0,12\n",
        ",term,Emma,Jane Eyre,idf,\n,The,30,5,0.0,\n,e-mail,0,12,0.69,\n",
    ],
)
def test_a_table_is_read_however_it_was_saved(text, write):
    assert tui_ir.open(write("m.txt", text), matrix=True).matrix().weights == COUNTS


@pytest.mark.parametrize("line", ["sun: 3 17 4000", "sun → 3, 17, 4000", "sun -> <3,17,4000>"])
def test_posting_lists_keep_their_numbers(line, write):
    corpus = tui_ir.open(write("p.txt", f"# lists\n{line}\nsea: 17 90\n"), postings=True)
    assert list(corpus) == ["3", "17", "90", "4000"]
    assert list(scores(corpus, "sun AND NOT sea", "boolean")) == ["3", "4000"]
    coded = WALKS["compression"](corpus.searcher(), "sun")
    assert [row[1] for row in coded.exhibits(1)[0].values()][1:] == [3, 14, 3983]


def test_with_a_size_the_documents_that_no_list_has_exist():
    corpus = tui_ir.open({"sun": [2, 4]}, postings=True, size=5)
    assert list(scores(corpus, "NOT sun", "boolean")) == ["1", "3", "5"]


@pytest.mark.parametrize(
    ("text", "option", "cause"),
    [
        ("term,a\nsun,1.5\n", "--matrix", "line 2: “1.5” is not a count"),
        ("term,a\nsun,1.500\n", "--matrix", "not a count"),
        ("term,a,b\nsun,1\n", "--matrix", "line 2: this row has 2 cells"),
        ("term,a,a\nsun,1,2\n", "--matrix", "“a” is given twice"),
        ("term,a\nsun,1\nSun,2\n", "--matrix", "“sun” is given twice"),
        ("sun,1,2\nsea,3,4\n", "--matrix", "must name the documents"),
        ("df,a\n1,1\n", "--matrix", "must name the documents"),
        ("term,idf,a,b\nsun,1.65,27,4\n", "--matrix", "give a column “df”"),
        ("term,df,a\nsun,90,1\n", "--matrix", "state N"),
        ("term,df,a,b\nsun,1,1,1\n", "--matrix", "but 2 of these documents"),
        ("term,a\nsun,99999999999\n", "--matrix", "must add up"),
        ("", "--matrix", "first row"),
        ("sun: 3 4,000\n", "--postings", "000 follows 4"),
        ("sun 3 4\n", "--postings", "line 1: write a posting list"),
        ("sun: 2:<1,5>; 4:<7>\n", "--postings", "write a posting list"),
        ("N = 5\nsun: 3 6\n", "--postings", "document 6 is not among 5"),
    ],
)
def test_bad_numbers_are_refused_by_their_cause(text, option, cause, write, command):
    assert cause in command.refusal("search", write("m.csv", text), "sun", option)


@given(documents, st.sampled_from(["bm25", "tfidf", "ql", "bim", "jaccard", "bm25:feedback=rm3"]))
def test_a_table_ranks_as_the_texts_that_it_counts(texts, model):
    written = tui_ir.open(list(map(" ".join, texts)), stemmer="none", stopwords="none")
    counted = tui_ir.open(table_of(texts), matrix=True)
    for query in "sun sea sea", "sa* AND NOT sun":
        assert scores(counted, query, model) == pytest.approx(scores(written, query, model))


@given(documents, st.sampled_from(["tfidf", "tfidf:smart=lnc.ltc", "bm25:b=0", "bim"]))
def test_some_columns_with_df_and_n_score_as_in_the_whole_collection(texts, model):
    whole = tui_ir.open(table_of(texts), matrix=True)
    rows = [f"{t} {sum(t in text for text in texts)} {texts[0].count(t)}" for t in TERMS]
    counts = parse_counts("\n".join(["term df 0", *rows]), False, len(texts), "")
    part = LocalCollection(counted_source(counts, "typed"))
    expected = {
        id: score for id, score in scores(whole, "sun sea salt", model).items() if id == "0"
    }
    for k in 1, None:
        assert scores(part, "sun sea salt", model, k) == pytest.approx(expected)


def test_the_stated_df_and_n_reach_the_default_model_and_experiments(write):
    corpus = tui_ir.open(write("m.csv", SAMPLE), matrix=True, size=10_000)
    idf = math.log(1 + (10_000 - 100 + 0.5) / 100.5)
    assert scores(corpus, "kite", None, 10) == {"d1": pytest.approx(idf * 6.6 / (3 + 1.2 * 1.25))}
    assert corpus.search("kite").explain("d1").rows[0].columns["df"] == 100
    # By the table's own df, the rare word would be "a", and d1 would come first.
    table = write("t.csv", "term,df,d1,d2,d3\na,900,1,0,0\nb,2,0,1,1\n")
    corpus = tui_ir.open(table, matrix=True, size=1000)
    experiment = corpus.experiment({"1": "a b", "2": "b a"}, {"1": {"d2": 1}, "2": {"d2": 1}})
    assert experiment.evaluate(["bm25"], ["AP"])[0].mean == {"AP": 1}


@pytest.mark.parametrize(
    ("query", "model", "cause"),
    [
        ("kite", "ql", "cf"),
        ("red kite", "bm25:phrases=1", "needs texts"),
        ("k*", "bm25", "states no df"),
        ('"red kite"', "bm25", "no positions"),
        ("kite", "bm25:stemmer=porter", "as written"),
    ],
)
def test_what_the_numbers_cannot_tell_is_refused(query, model, cause, write):
    corpus = tui_ir.open(write("m.csv", SAMPLE), matrix=True, size=10_000)
    with pytest.raises(tui_ir.Error, match=cause):
        scores(corpus, query, model)


def test_terms_are_taken_as_written():
    corpus = tui_ir.open({**COUNTS, "new york": {"Emma": 2}, "cars": {"Emma": 1}}, matrix=True)
    found = scores(corpus, 'the e-mail "New York" car', "tfidf:smart=nnn.nnn")
    assert found == {"Emma": 32, "Jane Eyre": 17}
    assert corpus.searcher().term("the").words(1) == (1, ["The"])
    assert [hit.id for hit in corpus.searcher().search("E-mail", 5, literal=True)] == ["Jane Eyre"]


@pytest.mark.parametrize("name", WALKS)
def test_every_step_through_runs_on_counts_or_says_why_not(name, write):
    larger = tui_ir.open(write("m.csv", SAMPLE), matrix=True, size=10_000)
    for corpus in larger, tui_ir.open({"kite": [3, 9], "red": [9, 20]}, postings=True):
        walk = WALKS[name](corpus.searcher(), "kite red")
        assert ("needs texts" in walk.sentence(0)) == (name in ("indexing", "phrase", "heaps"))
        assert len(walk) == 1 or all(walk.draw(step, 76, 12) for step in range(len(walk)))


def test_documents_keep_their_names_in_step_throughs(write):
    plays = write("plays.tsv", "Emma\tlove storm\nJane Eyre\tstorm\n")
    for name in "incidence", "merge":
        walk = WALKS[name](tui_ir.open(plays).searcher(), "love AND storm")
        assert "Jane Eyre" in "".join(map(plain, walk.draw(0, 76, 12)))
    numbered = tui_ir.open(write("n.tsv", "777\tsun\n17743\tsun\n"))
    assert WALKS["compression"](numbered.searcher(), "sun").answer[0] == [777, 17743]


@pytest.mark.parametrize(
    "text", ["N = 10,000\n" + SAMPLE, 'term,"a: ""b""",2\n"x, y",1,0\n', "N = 9\nsun: 2×3 7\nsea:"]
)
def test_what_the_editor_shows_reads_back_the_same(text):
    counts = parse_counts(text, "sun" in text, None, "")
    shown = as_text(counts)
    again = parse_counts(shown, looks_like_postings(shown), None, "")
    assert (again.ids, again.tf, again.df, again.size) == (
        counts.ids,
        counts.tf,
        counts.df,
        counts.size,
    )


def test_a_table_that_states_its_df_shows_no_cf(write, command):
    table = write("sample.txt", "N = 900\nterm df d1 d2\nkite 100 2 5\nred 2 3 4\n")
    rows = [line.split() for line in command("inspect", table, "--matrix").splitlines()]
    assert sorted(row[:3] for row in rows[-2:]) == [["kite", "100", "–"], ["red", "2", "7"]]


def test_rocchio_names_the_documents_that_pushed_the_query_away(write, command):
    table = write("counts.txt", "term d1 d2\nkite 2 1\nred 3 4\n")
    grades = "--relevant", "d1", "--irrelevant", "d2", "--details"
    said = command("search", table, "kite", "--matrix", "--model", "tfidf:smart=nnn", *grades)
    assert "from your grades of d1, d2 ✗" in said


@pytest.mark.parametrize("idf", ["0,301", "1", "0.69"])
def test_an_idf_column_that_the_table_bears_out_is_accepted(write, idf):
    table = tui_ir.open(write("m.csv", f"term;a;b;idf\nsun;2;0;{idf}\nsea;1;1;0\n"), matrix=True)
    assert table.matrix().weights == {"sun": {"a": 2, "b": 0}, "sea": {"a": 1, "b": 1}}
