import unicodedata

import pytest
from snowballstemmer.french_stemmer import FrenchStemmer
from snowballstemmer.porter_stemmer import PorterStemmer
from snowballstemmer.portuguese_stemmer import PortugueseStemmer
from snowballstemmer.spanish_stemmer import SpanishStemmer

import tui_ir
from tui_ir.engine.analysis.analyzer import Analyzer, strip_plural

FAMILIES = [
    ("es", SpanishStemmer, "volcán volcanes comió comer buscaré buscar policía policías niño niña"),
    ("pt", PortugueseStemmer, "informação informações falará falar possível possíveis"),
    ("fr", FrenchStemmer, "école écoles sécurité sécurités fermée fermer première premier"),
]


def found(collection, query, **options):
    return sorted(hit.id for hit in collection.search(query, k=None, **options))


def unaccented(word):
    apart = unicodedata.normalize("NFD", word).replace("n\u0303", "ñ")
    return "".join(letter for letter in apart if not unicodedata.combining(letter))


@pytest.mark.parametrize(("language", "oracle", "words"), FAMILIES)
def test_a_word_finds_just_what_snowball_joins_it_with(language, oracle, words):
    words = words.split()
    collection, stems = tui_ir.open(words, language=language), oracle().stemWords(words)
    for word, stem in zip(words, stems, strict=True):
        family = sorted(str(n) for n, other in enumerate(stems) if other == stem)
        assert [term.label for term in collection.search(word).terms] == [stem]
        for query in word, unaccented(word), f'"{unaccented(word)}"~2':
            assert found(collection, query) == family, query


@pytest.mark.parametrize(
    ("language", "written", "typed"),
    [("es", "policías", "policia"), ("fr", "Etats", "état"), ("fr", "écoles", "ecole")],
)
def test_accents_missing_on_either_side_do_not_hide_a_plural(language, written, typed):
    assert found(tui_ir.open([written, "pan"], language=language), typed) == ["0"]


def test_an_accented_spelling_in_one_segment_finds_its_family_in_another(tmp_path):
    for id, text in enumerate(["comió pan", "comer pan"]):
        with tui_ir.write(tmp_path, language="es") as writer:
            writer.add(id=str(id), text=text)
    collection = tui_ir.open(tmp_path)
    assert found(collection, "comio") == found(collection, '"comio pan"') == ["0", "1"]


@pytest.mark.parametrize("stemmer", ["snowball", "porter", "plural", "none"])
@pytest.mark.parametrize("query", ["POLICIA", "policía", "policí*"])
def test_folded_accents_never_change_a_match(stemmer, query):
    collection = tui_ir.open(["policía", "policia", "pan"], language="es", stemmer=stemmer)
    assert found(collection, query) == ["0", "1"]


@pytest.mark.parametrize("query", ["papá", '"mi papá"', "*pá"])
def test_accents_can_be_kept(query, tmp_path):
    documents = ["mi papá", "mi papa"]
    folding = tui_ir.open(documents, language="es", stemmer="none")
    assert found(folding, query) == ["0", "1"]
    assert found(folding, query, model="bm25:accents=keep") == ["0"]
    assert found(tui_ir.open(documents, stemmer="none", accents="keep"), query) == ["0"]
    with tui_ir.write(tmp_path, stemmer="none", accents="keep") as writer:
        for id, text in enumerate(documents):
            writer.add(id=str(id), text=text)
    assert found(tui_ir.open(tmp_path), query) == ["0"]


@pytest.mark.parametrize(("language", "ids"), [("es", ["0"]), ("en", ["0", "1"])])
@pytest.mark.parametrize("query", ["caña", "cañ*", "*ña", '"caña dulce"', "[caña TO caña]"])
def test_enye_is_a_letter_only_in_spanish(language, ids, query):
    assert found(tui_ir.open(["caña dulce", "cana dulce"], language=language), query) == ids


def test_porter_is_the_original_algorithm():
    words = ["generously", "dying", "skies", "ponies"]
    assert Analyzer("en", "porter", "").terms(words) == PorterStemmer().stemWords(words)


def test_plural_stemmer():
    words = ["flores", "casas", "mes", "tres", "clase", "bases"]
    assert [*map(strip_plural, words)] == ["flor", "casa", "mes", "tres", "clase", "bas"]


def test_a_stop_list_with_accents_stops_only_its_own_words_and_their_plain_spellings():
    assert Analyzer("sv", "none", "är").stop(["är", "ar", "år"]) == ["", "", "år"]
    assert Analyzer("es", "none", "tambien").stop(["también", "tambien"]) == ["", ""]


def test_trace_shows_each_stage():
    assert Analyzer("es", "snowball", "LA").trace("¡La NIÑA comió!") == {
        "token": ["La", "NIÑA", "comió"],
        "folded": ["la", "niña", "comió"],
        "kept": ["", "niña", "comió"],
        "term": ["", "niñ", "com"],
    }


def test_a_spec_switches_stages():
    collection = tui_ir.open(["the cats", "a cat"], language="en")
    assert found(collection, "cat") == ["0", "1"]
    assert found(collection, "cat", model="bm25:stemmer=none") == ["1"]
    assert found(collection, "the dog") == []
    assert found(collection, "the dog", model="bm25:stopwords=none") == ["0"]


@pytest.mark.parametrize("setting", ["language", "stemmer", "accents"])
def test_unknown_analysis_is_refused(setting):
    with pytest.raises(tui_ir.SettingError, match="klingon"):
        tui_ir.open(["sun"], **{setting: "klingon"})
