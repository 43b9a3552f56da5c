import unicodedata

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import tui_ir
from tui_ir.engine.analysis.analyzer import Analyzer, strip_plural
from tui_ir.engine.analysis.bulk import tokenize
from tui_ir.engine.analysis.numbering import Numbering
from tui_ir.engine.analysis.words import words_of

AWKWARD = "aAnñÑéİßﬁ½中文_.!¿— \n\0\u0301\u0303\u00ad\u200d"
texts = st.text() | st.text(AWKWARD) | st.text("ab ", max_size=60)


def found(collection, query, **options):
    return sorted(hit.id for hit in collection.search(query, k=None, **options))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("¿Dónde está la POLICÍA?", "donde esta la policia"),
        ("AÑO an\u0303o pingüino", "año año pinguino"),
        ("e-mail snake_case 3.14", "e mail snake case 3 14"),
        ("Straße ﬁn Œuvre ＡＢＣ İzmir", "strasse fin oeuvre abc izmir"),
        ("infor\u00admación", "informacion"),
        ("ΟΔΌΣ Йод", "οδοσ йод"),
        ("中文abc", "中 文 abc"),
    ],
)
def test_folding(text, words):
    assert words_of(text) == words.split()


@given(st.text(st.characters(max_codepoint=0x24F, categories=["Lu", "Ll", "Zs"])))
def test_case_and_unicode_form_change_no_word(text):
    forms = [unicodedata.normalize("NFD", text), text.upper(), text.lower()]
    assert [words_of(form) for form in forms] == [words_of(text)] * 3


@settings(max_examples=200)
@given(st.lists(texts, max_size=5))
@example(["a" * n + end for n in (7, 8, 15, 16, 17) for end in "ab"])
@example([" ".join(f"w{n}" for n in range(5000)), "", "half\ud800pair"])
def test_bulk_tokens_are_the_words_of_each_text(texts):
    numbering = Numbering()
    tokens = tokenize(texts, numbering)
    spelled = numbering.finish()
    words = [spelled[tokens.words[number]] for number in tokens.stream]
    starts = [*tokens.text_starts, len(words)]
    assert [words[starts[n] : starts[n + 1]] for n in range(len(texts))] == [*map(words_of, texts)]
    assert len(set(tokens.words)) == len(tokens.words)


@pytest.mark.parametrize(("language", "ids"), [("es", ["0"]), ("en", ["0", "1"])])
@pytest.mark.parametrize("query", ["caña", "cañ*", "*ña", '"caña dulce"', "[caña TO caña]"])
def test_enye_is_a_letter_only_in_spanish(language, ids, query):
    assert found(tui_ir.open(["caña dulce", "cana dulce"], language=language), query) == ids


@pytest.mark.parametrize("stemmer", ["snowball", "plural", "none"])
def test_accents_never_change_a_match(stemmer):
    collection = tui_ir.open(["policía", "policia", "pan"], language="es", stemmer=stemmer)
    assert found(collection, "POLICIA") == found(collection, "policía") == ["0", "1"]


def test_plural_stemmer():
    words = ["flores", "casas", "mes", "tres", "clase", "bases"]
    assert [*map(strip_plural, words)] == ["flor", "casa", "mes", "tres", "clase", "bas"]


def test_trace_shows_each_stage():
    assert Analyzer("en", "snowball", "THE").trace("The Niños, running!") == {
        "token": ["The", "Niños", "running"],
        "folded": ["the", "ninos", "running"],
        "kept": ["", "ninos", "running"],
        "term": ["", "nino", "run"],
    }


def test_a_spec_switches_stages():
    collection = tui_ir.open(["the cats", "a cat"], language="en")
    assert found(collection, "cat") == ["0", "1"]
    assert found(collection, "cat", model="bm25:stemmer=none") == ["1"]
    assert found(collection, "the dog") == []
    assert found(collection, "the dog", model="bm25:stopwords=none") == ["0"]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "The history of the sea is told in a book"),
        ("es", "La historia del mar se cuenta en un libro con los mapas"),
        ("fr", "Les histoires de la mer sont dans un livre qui est au port"),
        ("de", "Die Geschichte des Meeres ist in dem Buch mit den Karten"),
        ("pt", "A história do mar não está em um livro com os mapas"),
        ("en", "12 34"),
    ],
)
def test_language_is_detected(language, text):
    assert tui_ir.open([text]).language == language


@pytest.mark.parametrize("setting", [{"language": "klingon"}, {"stemmer": "porter"}])
def test_unknown_analysis_is_refused(setting):
    with pytest.raises(tui_ir.SettingError, match=next(iter(setting.values()))):
        tui_ir.open(["sun"], **setting)


def test_words_remembered_from_one_batch_are_the_words_of_the_next(monkeypatch):
    monkeypatch.setattr("tui_ir.engine.analysis.numbering._LOOKUPS_BEFORE_REMEMBERING", 0)
    shapes = ["w{}", "¿Ñandú{}?", "x{}—y", "a_very_long{}", "extraordinarilylong{}", "«"]
    text = " ".join(shape.format(number) for number in range(1500) for shape in shapes)
    numbering = Numbering()
    batches = [text, " ".join(reversed(text.split())) + " new", "w7 w8 fresh"]
    tokenized = [tokenize([batch], numbering) for batch in batches]
    spelled = numbering.finish()
    for batch, tokens in zip(batches, tokenized, strict=True):
        assert [spelled[n] for n in tokens.words[tokens.stream]] == words_of(batch)
