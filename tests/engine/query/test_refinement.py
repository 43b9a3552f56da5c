"""Synonyms, `phrases`, `match` and `stop`: what a system does to a query."""

from random import Random

import pytest
from pytest import approx

import tui_ir
from tui_ir.evaluation.answering import answer
from tui_ir.reading.formats import files

TEXTS = [
    "regular expression syntax",
    "a regex cheat sheet, regex by regex",
    "regular hours",
    "the angle of attack",
    "incidence of an attack",
    "vitamin a",
    "vitamin c",
    "retinol syntax",
]
RULES = "Regex, regular expressions; angle of attack, incidence; vitamin a => retinol"


@pytest.fixture(scope="module")
def corpus():
    return tui_ir.open(TEXTS, language="en")


def found(corpus, query, spec):
    return sorted(hit.doc for hit in corpus.search(query, spec, None))


@pytest.mark.parametrize(
    "query, expected",
    [
        ("regexes", [0, 1]),
        ("regular expression", [0, 1]),
        ("regular-expression", [0, 1]),
        ('"regular expression"', [0, 1]),
        ("regular", [0, 2]),
        ("regular OR expression", [0, 2]),
        ("regex AND syntax", [0]),
        ("(regular expression) AND sheet", [1]),
        ("syntax -regex", [7]),
        ("syntax NOT (regex OR hours)", [7]),
        ("text:regex", [0, 1]),
        ("angle of attack", [3, 4]),
        ("incidence", [3, 4]),
        ("vitamin a", [7]),
        ("vitamin", [5, 6]),
        ("retinol", [7]),
        ("is it retinol", [7]),
    ],
)
def test_what_synonyms_match(corpus, query, expected):
    assert found(corpus, query, f'bm25:same="{RULES}"') == expected


@pytest.mark.parametrize("model", ["bm25", "ql", "bim", "tfidf:smart=ltn"])
def test_a_group_scores_as_if_its_words_were_one(model):
    random = Random(5)
    texts = [
        " ".join(random.choices(["car", "auto", "sun", "sea"], k=n % 5 + 1)) for n in range(30)
    ]
    corpus, united = tui_ir.open(texts), tui_ir.open([t.replace("auto", "car") for t in texts])
    ranking = corpus.search("auto sun car", corpus.system(model).set("same", "car, auto"), None)
    expected = united.search("car sun car", model, None)
    assert {h.id: h.score for h in ranking} == approx({h.id: h.score for h in expected})
    assert ranking.labels == ["car|auto", "sun"]


def test_every_member_of_a_group_is_marked(corpus):
    (group,) = corpus.search("regex", f'bm25:same="{RULES}"').terms
    assert (group.places(0), group.places(1)) == ({"text": [0, 1]}, {"text": [1, 4, 6]})


def test_a_group_that_no_document_has_is_named_whole(corpus):
    assert corpus.search("owl", "bm25:same=fox, owl").notes == ["no document matches fox|owl"]


@pytest.mark.parametrize(
    ("query", "rule", "docs"),
    [
        ("IT", "IT, computing", [0, 1]),
        ("computing", "IT, computing", [0, 1]),
        ("computing", "computing => IT", [0]),
        ("the IT band", "IT => computing", [1, 2]),
        ("IT AND jobs", "IT, computing", [0, 1]),
        ("jobs -IT", "IT, computing", [3]),
        ("text:(IT AND jobs)", "IT => computing", [1]),
        ("farm by the who", "The Who, band", [2, 3]),
        ("the farm", "The Who, band; IT, computing", [3]),
    ],
)
def test_a_synonym_of_stop_words_alone_is_matched_as_written(query, rule, docs):
    corpus = tui_ir.open(["IT jobs", "computing jobs", "the band", "farm jobs"], language="en")
    assert found(corpus, query, f'bm25:same="{rule}"') == docs


def test_any_word_has_synonyms_once_it_is_not_stopped(corpus):
    assert found(corpus, "IT", 'bm25:same="IT, hours",stopwords=none') == [2]


def test_unspaced_words_have_synonyms():
    corpus = tui_ir.open(["我喜欢电脑", "这台计算机很快", "算盘"], language="en")
    assert found(corpus, "电脑", "bm25:same=电脑, 计算机,phrases=1") == [0, 1]


def test_a_file_of_synonyms_is_followed_as_it_is_edited(corpus, tmp_path):
    file = tmp_path / "a+b, c=d.txt"
    spec = f'bm25:synonyms="{file}"'
    file.write_text("# a, comment\r\n\r\nhours => sheet\r\nhours => angle # and\r\n", "utf-16")
    assert found(corpus, "hours", spec) == [1, 3]
    file.write_text("hours, retinol\n")
    assert found(corpus, "hours", spec) == [2, 7]
    file.write_text("hours, retinol\na => b => c\n")
    with pytest.raises(tui_ir.Error, match="line 2"):
        found(corpus, "hours", spec)


def test_a_file_of_synonyms_is_read_once_while_it_is_unchanged(corpus, tmp_path, monkeypatch):
    file = tmp_path / "synonyms.txt"
    file.write_text("hours, retinol\n")
    spec = f'bm25:synonyms="{file}"'
    assert found(corpus, "hours", spec) == [2, 7]
    monkeypatch.delattr(files, "read_text")
    assert found(corpus, "retinol", spec) == [2, 7]


def test_together_beats_near_which_beats_far():
    texts = ["castle " + "x " * 9 + "wall", "wall x castle" + " x" * 8, "castle wall" + " x" * 9]
    ranking = tui_ir.open(texts, language="en").search("castle wall", "coordination:phrases=0.25")
    assert [(hit.id, hit.score) for hit in ranking] == [("2", 2.5), ("1", 2.25), ("0", 2)]
    assert list(ranking.explain("2").contributions)[2:] == ['"castl wall"', "castl NEAR/8 wall"]


def test_pairs_span_stop_words_and_use_synonyms(corpus):
    assert '"angl attack"~2' in corpus.search("angle of attack", "bm25:phrases=1").labels
    ranking = corpus.search("regex syntax", f'coordination:phrases=1,same="{RULES}"')
    assert (ranking[0].doc, ranking[0].score) == (0, 4)


@pytest.mark.parametrize(
    "query, match, expected",
    [
        ("sun sea sand", "2", [1, 2]),
        ("sun sea sand", "75%", [1, 2]),
        ("sun sea sand", "100%", [2]),
        ("sun sea", "5", [1, 2]),
        ("sun sun", "2", [0, 1, 2]),
        ("sun sea sand", "10%", [0, 1, 2, 3]),
        ("+sun sea sand", "1", [1, 2]),
        ("(sun sea sand) -owl", "2", [1, 2]),
        ("(sun OR sea) sand", "2", [2]),
    ],
)
@pytest.mark.parametrize("model", ["bm25", "boolean"])
def test_match(model, query, match, expected):
    corpus = tui_ir.open(["sun", "sun sea", "sun sea sand", "sand"])
    assert found(corpus, query, f"{model}:match={match}") == expected


def test_why_says_that_too_few_words_match(corpus):
    explanation = corpus.search("regular syntax", "bm25:match=2").explain("2")
    assert "at least 2 of regular, syntax" in explanation.mismatch


def test_more_stop_words_are_as_a_longer_stop_list():
    ranking = tui_ir.open(TEXTS, stopwords=["a"]).search("regular syntax", 'bm25:stop="syntax c"')
    expected = tui_ir.open(TEXTS, stopwords=["a", "c", "syntax"]).search("regular syntax")
    assert list(ranking.scores) == list(expected.scores)


@pytest.mark.parametrize(
    "settings", ['same="car, automobile; storm, strong wind; of, sea"', "phrases=0.4", "match=2"]
)
def test_all_topics_at_once_rank_as_each_does_alone(settings):
    classroom = tui_ir.open("classroom")
    experiment, searcher = classroom.experiment(), classroom.searcher(f"bm25:{settings}")
    precisions = []
    for topic in experiment.topics:
        relevant = {id for id, grade in classroom.qrels[topic.id].items() if grade > 0}
        ranks = [n for n, hit in enumerate(answer(searcher, topic), 1) if hit.id in relevant]
        precisions.append(sum(n / rank for n, rank in enumerate(ranks, 1)) / len(relevant))
    (report,) = experiment.evaluate([searcher.system], ["AP"])
    assert report.mean["AP"] == approx(sum(precisions) / len(precisions))
