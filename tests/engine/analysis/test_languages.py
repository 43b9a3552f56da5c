import pytest

import tui_ir

SENTENCES = {
    "en": "The history of the sea is told in a book",
    "es": "La historia del mar se cuenta en un libro con los mapas",
    "fr": "Les histoires de la mer sont dans un livre qui est au port",
    "de": "Die Geschichte des Meeres ist in dem Buch mit den Karten",
    "it": "La storia del mare è in un libro che non si trova",
    "pt": "A história do mar não está em um livro com os mapas",
    "nl": "Het verhaal van de zee is niet in een boek te vinden",
    "ca": "La història del mar és en un llibre amb els mapes i les cartes",
    "sv": "Historien om havet är inte i en bok och den har kartor",
    "da": "Historien om havet er ikke i en bog af kort",
    "no": "Historien om havet er ikke i en bok av kart å lese",
    "ru": "История моря не в книге, а на карте и в песне",
    "pl": "Historia morza nie jest w książce, ale na mapie",
    "tr": "Bu kitap deniz ve gemiler için bir rehberdir",
    "el": "Η ιστορία της θάλασσας είναι σε ένα βιβλίο με χάρτες",
    "ar": "تاريخ البحر في كتاب مع خرائط من الميناء",
    "fa": "تاریخ دریا را در یک کتاب با نقشه خواندم",
}


@pytest.mark.parametrize("language", SENTENCES)
def test_a_detected_language_has_stop_words(language):
    collection = tui_ir.open([SENTENCES[language]])
    assert collection.language == language
    assert collection.analyzer().trace(SENTENCES[language])["kept"].count("") >= 3


@pytest.mark.parametrize("case", [str, str.upper, str.lower])
def test_names_of_places_are_no_evidence(case):
    cities = ["Los Angeles", "Las Vegas", "El Paso", "La Jolla", "Del Mar", "Los Gatos"]
    assert tui_ir.open([{"item": "Tents", "city": case(city)} for city in cities]).language == "en"


@pytest.mark.parametrize(
    "texts",
    [
        ["12 34"],
        ["Los Angeles", "Las Vegas", "El Paso"],
        ["Rio de Janeiro", "Miguel de la Torre", "Puerto de la Cruz"],
        ["pico de gallo", "chili con carne", *(f"fresh {w} salad bowl" for w in "bcfghjkmpqrx")],
    ],
)
def test_without_real_evidence_the_language_is_english(texts):
    assert tui_ir.open(texts).language == "en"


def test_text_in_capitals_is_evidence():
    rows = [{"n": "uno", "text": SENTENCES["es"].upper()}]
    assert tui_ir.open(rows).language == "es"


def test_unstored_text_is_evidence(tmp_path):
    with tui_ir.write(tmp_path, schema={"text": {"stored": False}}) as writer:
        writer.add(id="a", text=SENTENCES["fr"])
    assert tui_ir.open(tmp_path).language == "fr"


def test_a_text_translated_in_part_is_in_the_language_of_its_translation():
    english = ["The sea is told of in a book", "It was a map for this port"]
    assert tui_ir.open([*english, SENTENCES["es"], "y se lee por la noche"]).language == "es"
    assert tui_ir.open([*english, "He said it was a fait accompli de plus"]).language == "en"


def test_english_beside_another_script_is_stemmed_as_english():
    collection = tui_ir.open([SENTENCES["ru"], "The books are on the shelf"])
    assert collection.language == "ru"
    assert sorted(hit.id for hit in collection.search("книги book")) == ["0", "1"]
