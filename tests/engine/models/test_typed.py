"""The `formula` model, and the text that it is read from."""

import math
from random import Random

import pytest
from pytest import approx

import tui_ir
from tui_ir.engine import System
from tui_ir.errors import FormulaError

BM25 = 'formula:k=2,document="ln(1+(N-df+0.5)/(df+0.5))*tf*(k+1)/(tf+k*(1-b+b*length/mean))",b=.5'


@pytest.fixture(scope="module")
def corpus():
    return tui_ir.open(["sun sun sea", "sun", "the", "sand sun"], language="en")


def typed(document):
    return System.parse("formula").set("document", document)


def test_a_typed_bm25_is_bm25():
    classroom = tui_ir.open("classroom")
    ours, built_in = (classroom.search("storm wind", spec) for spec in (BM25, "bm25:k1=2,b=0.5"))
    assert ours.scores == approx(built_in.scores)
    swept = [classroom.experiment().sweep(spec, "b=0,1").means for spec in (BM25, "bm25:k1=2")]
    assert swept[0] == approx(swept[1])


def test_a_formula_can_be_typed_as_spanish_shows_it(corpus):
    english, spanish = (typed(f"tf/(tf + {text})") for text in ("length/mean", "longitud/media"))
    assert corpus.search("sun", spanish).scores.tolist() == approx([3 / 5, 1 / 2, 3 / 7])
    assert spanish.parameters.keys() == english.parameters.keys()


def test_random_arithmetic_agrees_with_pythons(corpus):
    random = Random(2)
    known = {"tf": 2, "df": 3, "cf": 4, "N": 4, "length": 3, "mean": 1.5, "ln": math.log}

    def text(depth):
        if not depth:
            return random.choice(["tf", "df", "cf", "N", "length", "mean", "0.7", "2e-1"])
        forms = [
            "{}+{}",
            "{} - {}",
            "{}*{}",
            "({})*-{}",
            "{}/2**tf**.5",
            "max({}, {}, 1)",
            "-tf**2",
        ]
        return random.choice([*forms, "ln(1+({})**2)"]).format(text(depth - 1), text(depth - 1))

    for document in (text(3) for _trial in range(60)):
        explanation = corpus.search("sun", typed(document)).explain("0")
        assert explanation.score == approx(eval(document, dict(known))), document
        shown = typed(document).formula.document.show()
        assert corpus.search("sun", typed(shown)).explain("0").score == approx(explanation.score)


def test_free_names_are_controls_that_come_and_go():
    system = typed("a*tf + lambda").set("a", 3)
    assert str(system) == 'formula:document="a*tf + lambda",a=3,lambda=1'
    assert list(system.controls)[:2] == ["a", "lambda"]
    assert str(system.set("document", "tf*a")) == "formula:document=tf*a,a=3"


@pytest.mark.parametrize(
    "spec",
    [
        'formula:document="tf+k+df",query="min(qtf,k)",k=2+ql',
        "formula:document='tf+k+df',query=min(qtf,k),k=2+ql",
        "formula:document=(tf+k+df),k=2+ql",
    ],
)
def test_a_plus_or_a_comma_in_a_formula_does_not_end_it(spec):
    fusion = System.parse(spec)
    assert [part.name for part in fusion.parts] == ["formula", "ql"]
    assert fusion.value("formula.k") == 2 and System.parse(str(fusion)) == fusion


@pytest.mark.parametrize(
    "document, at_fault, cause",
    [
        ("tf * len('a')", "len", "no function"),
        ("tf.real", ".", "expected"),
        ("tf df", "df", "expected"),
        ("ln(tf", "", "expected “\\)”"),
        ("", "", "expected a number"),
        ("min(tf)", ")", "expected “,”"),
        ("tf * qtf", "qtf", "belongs in query="),
        ("tf * weight", "weight", "a setting already"),
        ("(" * 999, "(", "at most"),
        ("1 + tf / (df - 3) * 2", "tf / (df - 3)", "division by zero in tf/.*df = 3"),
        ("tf + 1/0", "1/0", "division by zero"),
        ("2 * ln(tf - 1)", "ln(tf - 1)", "no finite value, where tf = 1"),
        ("sqrt(-tf)", "sqrt(-tf)", "no finite value"),
        ("9^9^9^9", "9^9^9", "no finite value"),
    ],
)
def test_a_mistake_is_named_where_it_stands(corpus, document, at_fault, cause):
    with pytest.raises(FormulaError, match=cause) as raised:
        corpus.search("sun", typed(document))
    assert document[slice(*raised.value.span)] == at_fault


def test_an_empty_document_is_no_division_by_zero(corpus):
    assert corpus.search("sun", typed("tf * (1/length)")).scores == approx([1, 2 / 3, 1 / 2])
