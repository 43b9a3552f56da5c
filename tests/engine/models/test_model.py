"""What holds for every model, fusion and feedback method alike."""

from random import Random

import pytest
from pytest import approx

import tui_ir
from tui_ir.engine.models.registry import MODELS
from tui_ir.engine.system import System
from tui_ir.render.blocks import draw
from tui_ir.render.explanation import full_explanation
from tui_ir.render.inks import Inks
from tui_ir.render.insights import insight_blocks
from tui_ir.render.results import hit_lines

SPECS = [
    *(name for name, model in MODELS.items() if not model.extra),
    "lsa:k=3",
    "hits:role=hub",
    "bm25:feedback=rm3",
    "bm25:feedback=tuned",
    "bm25:feedback=bim",
    "ql:lambda=0.4,feedback=rocchio",
    "euclidean:feedback=rocchio,terms=2",
    "bm25:phrases=0.3",
    "ql:phrases=0.3,match=2",
    'tfidf:phrases=1,same="owl, red ship, rain; wine => salt wind"',
    'lsa:k=3,same="owl, salt wind"',
    'formula:document="tf - df/N", query="sqrt(qtf)"+bm25',
    "ql:feedback=rm3",
    "tfidf:feedback=rocchio",
    "jaccard:feedback=rocchio",
    "euclidean:feedback=rm3",
    "bim:feedback=bim",
    "lsa:k=4,feedback=rocchio",
    "bm25+pagerank",
    "bm25:weight=2+lsa:k=4",
    "boolean+bim",
    "ql:feedback=rm3+tfidf:stemmer=none+pagerank:fusion=rrf",
]
WORDS = ["sun", "sea", "salt", "bread", "wine", "stone", "wind", "rain", "ship", "fox", "owl"]
FORMS = [
    *("sun", "sun sea sea", "sun^3 owl", "sun nowhere", "nowhere", "the", "", "*", "NOT sun"),
    *("s*", "bred~", "[rain TO sea]", '"sun sea"~3 owl', "sun NEAR/2 sea", "sun SENTENCE sea"),
    *("title:sun wine", "year:>=2005", "(sun OR fox) AND wine^2", "sun^0"),
]
CONSTRAINTS = {
    "+sun sea": lambda words, year: "sun" in words,
    "sun sea -fox": lambda words, year: "fox" not in words,
    "sun sea NOT fox": lambda words, year: "fox" not in words,
    "sun AND sea": lambda words, year: {"sun", "sea"} <= set(words),
    '"sun sea"': lambda words, year: "sun sea" in " ".join(words),
    'owl +"sun sea"': lambda words, year: "sun sea" in " ".join(words),
    "sun year:>=2005": lambda words, year: year >= 2005,
}


@pytest.fixture(scope="module")
def corpus():
    random = Random(3)
    return tui_ir.open(
        [
            {
                "id": f"d{n}",
                "title": random.choice(WORDS),
                "text": " ".join(random.choices(WORDS, k=random.randint(1, 9))),
                "year": 2000 + n % 10,
                "links": [f"d{random.randrange(200)}" for _link in range(n % 3)],
            }
            for n in range(200)
        ],
        language="en",
    )


def check(corpus, query, spec):
    every = corpus.search(query, spec, None)
    hits = [(hit.id, hit.score) for hit in every]
    assert len(hits) == every.total
    order = [(-hit.score, hit.doc) for hit in every]
    assert order == sorted(order), query
    assert [(hit.id, hit.score) for hit in corpus.search(query, spec, 3)] == hits[:3], query
    for id, score in hits[:1] + hits[-1:]:
        explanation = every.explain(id)
        assert explanation.mismatch is None and explanation.score == approx(score), query
        assert sum(explanation.contributions.values()) == approx(score, abs=1e-6), query
    return every


@pytest.mark.parametrize("spec", SPECS)
def test_shares_add_up_and_the_top_is_a_prefix(corpus, spec):
    for query in FORMS:
        check(corpus, query, spec)


@pytest.mark.parametrize("spec", SPECS)
def test_constraints_bind(corpus, spec):
    for query, allows in CONSTRAINTS.items():
        found = [hit.fields for hit in check(corpus, query, spec)]
        assert found, query
        for fields in found:
            assert allows([fields["title"], "|", *fields["text"].split()], fields["year"]), query
    kept = corpus.search("sun", spec, None, filter="year:<2005", mask="fox")
    assert kept and all(h.fields["year"] < 2005 and "fox" not in h.fields["text"] for h in kept)


@pytest.mark.parametrize("spec", SPECS)
def test_similar_leaves_the_document_out(corpus, spec):
    similar = corpus.similar("d5", spec, None)
    assert similar and "d5" not in [hit.id for hit in similar]


@pytest.mark.parametrize(
    "texts", [["sun"], ["sun", "sun"], ["", "sun sea"], ["the", "of the"], ["sun", "sea", ""]]
)
def test_degenerate_corpora_rank_and_draw(texts):
    records = [{"id": str(n), "text": text, "links": ["0"]} for n, text in enumerate(texts)]
    corpus = tui_ir.open(records, language="en", schema={"text": "text", "links": "stored"})
    for spec in SPECS:
        for query in ("sun", '"the"', "*"):
            ranking = check(corpus, query, spec)
            inks = Inks(ranking)
            hit_lines(ranking, range(len(ranking)), inks, 40, None, ranking.before)
            full_explanation(ranking.explain("0"), inks, 40)
            draw(insight_blocks(ranking, 0, 40), 40)


@pytest.mark.parametrize("spec", [*SPECS, "bm25:k1=1e+1+bm25:b=0", "bm25:from=grades+lsa"])
def test_specs_print_and_reparse(spec):
    system = System.parse(spec)
    assert System.parse(str(system)) == system
    for name, parameter in system.controls.items():
        for moved in (parameter.moved(system.value(name), 1), None):
            changed = system.set(name, moved)
            assert System.parse(str(changed)) == changed


@pytest.mark.parametrize(
    ("spec", "missing"),
    [
        ("pagerank", "needs links"),
        ("bm25+pagerank", "needs links"),
        ("bm25:from=grades", "graded relevant"),
        ("bm25:feedback=rocchio,from=grades+lsa", "graded relevant"),
    ],
)
def test_what_is_missing_is_said(spec, missing):
    classroom = tui_ir.open("classroom")
    with pytest.raises(tui_ir.Error, match=missing):
        classroom.search("car", spec)
    with pytest.raises(tui_ir.Error, match=missing):
        list(classroom.run(spec))


def test_feedback_from_grades_is_evaluated_on_the_rest():
    classroom, learner = tui_ir.open("classroom"), "bm25:feedback=rm3,from=grades,docs=2"
    reports = classroom.experiment().evaluate(["bm25", learner], ["AP"])
    expected = {"bm25": [], learner: []}
    for topic in classroom.topics.values():
        grades = classroom.qrels[topic.id]
        seen = {hit.id: grades[hit.id] for hit in classroom.search(topic.query, "bm25", 2)}
        left = {id for id, grade in grades.items() if grade > 0} - seen.keys()
        for spec, values in expected.items():
            given = seen if spec == learner and any(seen.values()) else None
            ranking = classroom.search(topic.query, spec if given else "bm25", None, grades=given)
            rest = [hit.id for hit in ranking if hit.id not in seen]
            ranks = [rank for rank, id in enumerate(rest, 1) if id in left]
            values.append(sum(n / rank for n, rank in enumerate(ranks, 1)) / len(left))
    means = [sum(values) / len(values) for values in expected.values()]
    assert [report.mean["AP"] for report in reports] == approx(means)


def test_a_document_outside_a_boolean_set_scores_nothing(write):
    collection = tui_ir.open(write("docs.tsv", "a\tsun sea\nb\tsun"))
    ranking = collection.search("sun AND sea", model="boolean")
    assert (ranking.explain("a").score, ranking.explain("b").score) == (1, 0)
    assert not ranking.explain("b").contributions
