import pytest
from pytest import approx

import tui_ir
from tui_ir.errors import NotFound

FILLER = ["bread and butter", "tea for two", "green hills"]


def causes(documents, query, grades, model=None, measure="AP"):
    corpus = tui_ir.open([*documents, *FILLER])
    (diagnosis,) = corpus.diagnose(model, measure, topics={"t": query}, qrels={"t": grades})
    return {cause.kind: cause for cause in diagnosis.causes}


def test_relevant_documents_lack_a_word_and_use_another():
    documents = ["car", "old automobiles", "red automobiles"]
    cause = causes(documents, "Cars", {"0": 1, "1": 1, "2": 1})["vocabulary"]
    assert (cause.word, cause.ids, cause.instead[0]) == ("cars", ("1", "2"), "automobiles")


def test_two_words_that_go_together_are_offered_as_one_synonym():
    documents = ["regex", "regular expressions, a regular expression", "one regular expression"]
    found = causes(documents, "regex", {"1": 1, "2": 1})
    assert found["vocabulary"].instead[0] == "regular expression"


@pytest.mark.parametrize(
    ("rival", "relevant", "model", "kind"),
    [
        ("sun sun sun sea", "sun sand salt sea", "bm25", "term"),
        ("sun sea", "sun sea sand salt wind wave", "bm25", "short"),
        ("sun sun sand salt wind wave gull", "sun sand", "bm25:b=0", "long"),
    ],
)
def test_what_an_irrelevant_result_wins_on(rival, relevant, model, kind):
    found = causes([rival, relevant], "sun sea", {"0": 0, "1": 1}, model)
    assert found[kind].ids == ("0",) and "unjudged" not in found


def test_too_little_is_judged():
    assert causes(["sun sun", "sun sea"], "sun", {"1": 1})["unjudged"].ids == ("0",)
    assert list(causes(["sun"], "sun", {"0": 0})) == ["empty"]


def test_the_order_of_relevant_documents_matters_only_to_a_graded_measure():
    case = ["sun sun", "sun sea"], "sun", {"0": 1, "1": 3}
    assert not causes(*case) and "term" in causes(*case, measure="nDCG@10")


@pytest.mark.parametrize("measure", ["AP", "nDCG@10", "Fallout@10"])
@pytest.mark.parametrize("model", ["bm25", "tfidf", "ql:feedback=rm3", "bm25+lsa", "formula"])
def test_a_fix_gives_what_evaluating_its_spec_gives(model, measure):
    corpus, sign = tui_ir.open("classroom"), -1 if "Fallout" in measure else 1
    before = corpus.evaluate(model, [measure]).per_topic
    diagnoses = corpus.diagnose(model, measure)
    assert [sign * d.value for d in diagnoses] == sorted(sign * v[measure] for v in before.values())
    assert any(diagnosis.fixes for diagnosis in diagnoses[:3])
    for diagnosis in diagnoses[:3]:
        for fix in diagnosis.fixes:
            after = corpus.evaluate(str(fix.system), [measure]).per_topic
            gains = {t: sign * (after[t][measure] - before[t][measure]) for t in before}
            assert fix.gain == approx(gains.pop(diagnosis.topic.id)) and fix.gain > 0
            assert fix.others == approx(sum(gains.values()) / len(gains))
            assert fix.gain + sum(gains.values()) > 0
            assert fix.worse == sum(gain < -1e-9 for gain in gains.values())


def test_a_system_of_the_users_own_has_causes_and_no_fixes():
    corpus = tui_ir.open("classroom")
    worst = corpus.diagnose(lambda query: [hit.id for hit in corpus.search(query)])[0]
    assert worst.causes and not worst.fixes


def test_diagnoses_in_a_notebook():
    diagnoses = tui_ir.open("classroom").diagnose("bm25")
    assert "car repair" in diagnoses._repr_html_()
    assert "flatters" in diagnoses.topic("6")._repr_html_()
    with pytest.raises(NotFound):
        diagnoses.topic("99")


def test_the_command(command):
    shown = command("diagnose", "classroom", "6", "--model", "bm25")
    assert "automobile" in shown and "flatters" in shown
    worst, _second = command.json("diagnose", "classroom", "-k", 2)["topics"]
    assert worst["id"] == "6" and worst["fixes"][0]["gain"] > 0
    assert "99" in command.refusal("diagnose", "classroom", "99")
    assert "SetF" in command.refusal("diagnose", "classroom", "--model", "boolean")


@pytest.mark.parametrize("model", ["bm25", "tfidf", "ql", "lsa", "bm25+ql"])
def test_two_documents_differences_add_up_to_their_gap(model, command):
    ranking = tui_ir.open("classroom").search("storm wind rain", model)
    first, second = ranking[0], ranking[3]
    contrast = ranking.explain(first.id, second.id)
    assert sum(contrast.differences.values()) == approx(first.score - second.score)
    assert "beats" in contrast._repr_html_()
    words = ("explain", "classroom", "storm wind rain", second.id, first.id, "--model", model)
    assert "loses to" in command(*words)
    assert command.json(*words)["gap"] == approx(-contrast.gap)


def test_a_word_of_one_document_is_proposed_as_no_synonym():
    foxes, cars = (tui_ir.open("classroom").diagnose("bm25").topic(id) for id in "46")
    assert foxes.causes[0].instead and not any("same" in fix.change for fix in foxes.fixes)
    assert 'same="car => car, automobile"' in [fix.change for fix in cars.fixes]


def test_a_word_that_relevant_documents_lack_is_one_cause():
    found = causes(["kill query", "cancel query"], "kill query", {"0": 0, "1": 1})
    assert list(found) == ["vocabulary"] and found["vocabulary"].word == "kill"


def test_a_stop_word_must_help_a_second_topic():
    corpus = tui_ir.open(["kindly", "sun sea", "sun sea sand", *FILLER])
    qrels = {"a": {"0": 0, "1": 1, "2": 1}, "b": {"0": 0, "1": 1, "2": 1}}
    for other, is_proposed in ("sea", False), ("kindly sea", True):
        found = corpus.diagnose(topics={"a": "kindly sun", "b": other}, qrels=qrels).topic("a")
        assert ('stop="kindly"' in [fix.change for fix in found.fixes]) == is_proposed


def test_a_topic_with_nothing_relevant_gets_a_next_step(command, write):
    asked = "--topics", write("topics.tsv", "1\tstorm\n"), "--qrels", write("qrels", "1 0 1 0\n")
    command("eval", "classroom", *asked)
    assert "nothing graded relevant" in command.notes and "tui-ir judge" in command.notes
    assert "grade more results" in command("diagnose", "classroom", *asked)
