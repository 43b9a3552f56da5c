import math
import re

import pytest

import tui_ir
from tui_ir.engine.scoring import definitions_of
from tui_ir.plumbing.rounding import number
from tui_ir.render.blocks import draw
from tui_ir.render.explanation import full_explanation, working_lines
from tui_ir.render.inks import Inks
from tui_ir.render.text import plain

PETS = ["cat eats fish", "dog eats meat", "cat dog play", "boy eats bread fish", "girl cat cat"]


def explained(source, query, model):
    ranking = tui_ir.open(source).search(query, model)
    explanation = ranking.explain(ranking[0].id)
    lines = draw(full_explanation(explanation, Inks(ranking), 100), 100)
    return explanation, [" ".join(plain(line).split()) for line in lines]


def calculated(text):
    text = re.sub(r" from \d+ more", "", text).replace(", …", "").replace("²", "**2")
    return eval(text.translate(str.maketrans("·−√", "*-r")), {"ln": math.log, "r": math.sqrt})


def test_both_lengths_are_worked_out_from_their_terms():
    explanation, lines = explained(PETS, "cat fish", "tfidf")
    pane = [plain(line).strip() for line in working_lines(explanation.rows[0].steps, 100)]
    # ln(5/2) = 0.916 and ln(5/3) = 0.511.
    assert "|d| = √Σ(tf·idf)² = √(0.916² + 0.511² + 0.511²) ≈ 1.167" in pane
    assert "|q| = √Σ(qtf·idf)² = √(0.916² + 0.511²) ≈ 1.049" in pane
    assert {"eat 1 3 0.511 0.511 0.261", "Σ 1.361", "score = 0.213 + 0.686 ≈ 0.899"} <= set(lines)


def test_a_long_documents_table_adds_up():
    source = [" ".join(f"w{n} " * (1 + n % 3) for n in range(50)), "w1 w2", "other"]
    _explanation, lines = explained(source, "w7", "tfidf")
    squares = [((1 + n % 3) * math.log(1.5 if n in (1, 2) else 3)) ** 2 for n in range(50)]
    assert {f"20 more {sum(sorted(squares)[:20]):.3f}", f"Σ {sum(squares):.3f}"} <= set(lines)


@pytest.mark.parametrize(
    "model", ["tfidf", "tfidf:smart=atc.Lpu", "tfidf:smart=Lnu.ltc", "bm25", "euclidean", "ql"]
)
def test_each_line_gives_its_result(model):
    explanation, _lines = explained("classroom", "stone castle castle wall^2", model)
    steps = [step for row in explanation.rows for step in row.steps if step.numbers]
    assert len(steps) > 5
    for step in steps:
        assert calculated(step.numbers) == pytest.approx(step.value, rel=0.02), step


def test_table_and_working_have_the_same_decimals():
    assert [number(x) for x in (math.log(20), 0.75, 3.0, 0.2001)] == ["2.996", "0.75", "3", "0.200"]


def test_counts_have_no_decimals():
    assert "score = 2 + 1 = 3" in explained(PETS, "cat girl", "tfidf:smart=nnn.bnn")[1]


def test_a_formula_keeps_the_querys_weights_apart():
    formula = tui_ir.open(PETS).searcher("tfidf:smart=lnc.atc").system.formula
    assert dict(definitions_of(formula)).items() >= {
        ("score", "Σ (qwf·idf/|q|)·(wf/|d|)"),
        ("wf", "1 + ln(tf)"),
        ("qwf", "0.5 + 0.5·qtf/max_qtf"),
    }
