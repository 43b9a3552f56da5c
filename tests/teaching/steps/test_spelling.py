"""The step-throughs on words: edit distance, permuterm, k-grams and Soundex."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

import tui_ir
from tui_ir.teaching.steps.registry import WALKS

words = st.text("abc", min_size=1, max_size=7)
vocabularies = st.sets(words, min_size=2, max_size=20)


def walk(name, query, vocabulary=("sun", "sea"), knob=None):
    corpus = tui_ir.open([" ".join(vocabulary)], language="en")
    return WALKS[name](corpus.searcher(), query, knob)


@given(words, words, st.sampled_from([1, 2]))
def test_every_cell_is_an_edit_distance_and_the_edits_add_up(a, b, cost):
    edits = walk("edits", f"{a} {b}", knob=cost)
    _titles, *table = edits.exhibits(len(edits) - 2)[0].values()
    assert [row[1:] for row in table] == [
        [Levenshtein.distance(a[:i], b[:j], weights=(1, 1, cost)) for j in range(len(b) + 1)]
        for i in range(len(a) + 1)
    ]
    _titles, *steps = edits.exhibits(len(edits) - 1)[0].values()
    assert steps[-1][1] == b
    assert sum(step[2] for step in steps) == edits.answer == table[-1][-1]


@given(vocabularies, st.text("abc*", min_size=2, max_size=5), st.sampled_from([2, 3]))
def test_both_indexes_find_just_the_words_that_fit_a_pattern(vocabulary, pattern, k):
    pattern = pattern if "*" in pattern and pattern.strip("*") else "a*" + pattern
    fitting = sorted(w for w in vocabulary if re.fullmatch(pattern.replace("*", ".*"), w))
    assert walk("permuterm", pattern, vocabulary).answer == fitting
    has_gram = max(map(len, f"${pattern}$".split("*"))) >= k
    assert walk("kgrams", pattern, vocabulary, k).answer == (fitting if has_gram else None)


def test_a_k_gram_index_offers_words_that_do_not_fit():
    grams = walk("kgrams", "tan*", ["tank", "tartan", "tawny"])
    assert list(grams.exhibits(len(grams) - 1)[0].values())[1:] == [["tank", "✓"], ["tartan", "✗"]]


@given(vocabularies, words)
def test_the_overlap_of_bigrams_is_jaccards(vocabulary, asked):
    def pairs(word):
        return set(zip("$" + word, word + "$", strict=True))

    overlaps = {w: len(pairs(w) & pairs(asked)) / len(pairs(w) | pairs(asked)) for w in vocabulary}
    assert walk("kgrams", asked, vocabulary).answer == {w: j for w, j in overlaps.items() if j}


@pytest.mark.parametrize(
    ("name", "textbook", "census"),
    [
        ("Robert", "R163", "R163"),
        ("Lee", "L000", "L000"),
        ("Ashcraft", "A226", "A261"),
        ("Pfister", "P123", "P236"),
        ("Tymczak", "T522", "T522"),
        ("Muñoz", "M520", "M520"),
        ("Álvarez", "A416", "A416"),
    ],
)
def test_soundex_under_both_rules(name, textbook, census):
    codes = [walk("soundex", name, knob=knob).answer for knob in (1, 2)]
    assert [list(code.values()) for code in codes] == [[textbook], [census]]


@given(st.text("abcdhlmrsw", min_size=1, max_size=10))
def test_soundex_agrees_with_its_rules_as_substitutions(name):
    digits = name[1:].translate(str.maketrans("abcdhlmrsw", "0123045620"))
    code = name[0].upper() + re.sub(r"(.)\1+", r"\1", digits).replace("0", "") + "000"
    assert walk("soundex", name).answer == {name: code[:4]}


def test_soundex_finds_the_corpus_words_that_sound_alike():
    alike = walk("soundex", "Smith", ["smyth", "smithy", "smile", "snead"])
    assert list(alike.exhibits(len(alike) - 1)[0].values())[1] == ["S530", 3, "smithy smyth snead"]
