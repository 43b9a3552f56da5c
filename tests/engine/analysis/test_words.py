import unicodedata

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import tui_ir
from tui_ir.engine.analysis import numbering as numbering_module
from tui_ir.engine.analysis.bulk import Texts, tokenize
from tui_ir.engine.analysis.numbering import Numbering
from tui_ir.engine.analysis.words import JOINT, fold, whole, words_of
from tui_ir.engine.query.diagnosis import why_unknown
from tui_ir.render.palette import ink
from tui_ir.render.passages import summary

AWKWARD = "aAnñÑéİßﬁ½¹中文ラーกิ한ـَ_.!¿—。 \n\0\u0301\u0303\u00ad\u200d" + JOINT
texts = st.text() | st.text(AWKWARD) | st.text("abAB ", max_size=60)


def found(documents, query, **options):
    return sorted(hit.id for hit in tui_ir.open(documents, **options).search(query, k=None))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("¿Dónde está la POLICÍA?", "dónde está la policía"),
        ("AÑO an\u0303o pingüino", "año año pingüino"),
        ("e-mail snake_case 3.14", "e mail snake case 3 14"),
        ("Straße ﬁn ＡＢＣ İzmir H₂O", "strasse fin abc izmir h2o"),
        ("infor\u00admación", "información"),
        ("a theory¹ of²³ it", "a theory of it"),
        ("中文abc ｶﾞスLinux를", "中 文 abc ガ ス linux 를"),
        (unicodedata.normalize("NFD", "한글"), "한 글"),
        ("กินข้าว", "กิ น ข้ า ว"),
        ("नमस्ते दुनिया", "नमस्ते दुनिया"),
        ("المَدْرَسَـــةِ שָׁלוֹם", "المدرسة שלום"),
        ("loadUserProfile", "loaduserprofile"),
    ],
)
def test_words(text, words):
    assert words_of(text) == words.split()


def test_only_accents_are_folded_and_not_the_marks_that_make_letters():
    assert fold("ΟΔΌΣ Œuvre Việt Йод ガ أحمد") == "οδοσ oeuvre viet йод ガ احمد"


@given(st.text(st.characters(max_codepoint=0x148, categories=["Lu", "Ll", "Zs"])))
def test_case_and_unicode_form_change_no_word(text):
    forms = [unicodedata.normalize("NFD", text), text.upper(), text.lower()]
    assert [[*map(fold, words_of(form))] for form in forms] == [[*map(fold, words_of(text))]] * 3


@settings(max_examples=300)
@given(st.lists(texts, max_size=5))
@example(["a" * n + end for n in (7, 8, 15, 16, 17, 300) for end in "abé"])
@example([" ".join(f"w{n}" for n in range(5000)), "", "half\ud800pair", "ـ" + JOINT])
def test_bulk_tokens_are_the_words_of_each_text(texts):
    numbering = Numbering()
    tokens = tokenize(Texts.of(texts), numbering)
    spelled = numbering.finish()
    words = [whole(spelled[number]) for number in tokens.stream]
    starts = [*tokens.text_starts, len(words)]
    assert [words[starts[n] : starts[n + 1]] for n in range(len(texts))] == [*map(words_of, texts)]
    assert len(set(spelled)) == len(spelled)


def test_words_remembered_from_one_batch_are_the_words_of_the_next(monkeypatch):
    monkeypatch.setattr(numbering_module, "_LOOKUPS_BEFORE_REMEMBERING", 0)
    shapes = ["w{}", "W{}", "¿Ñandú{}?", "x{}—y", "a_very_long{}", "extraordinarilylong{}", "«"]
    text = " ".join(shape.format(number) for number in range(1500) for shape in shapes)
    numbering = Numbering()
    batches = [text, " ".join(reversed(text.split())) + " new", "w7 w8 fresh"]
    tokenized = [tokenize(Texts.of([batch]), numbering) for batch in batches]
    spelled = numbering.finish()
    for batch, tokens in zip(batches, tokenized, strict=True):
        assert [spelled[n] for n in tokens.stream] == words_of(batch)


@settings(max_examples=40, deadline=None)
@given(st.lists(st.text("ラメン東京한글ก", min_size=1, max_size=8), min_size=1), st.data())
def test_an_unspaced_word_is_found_wherever_it_is_a_substring(documents, data):
    word = data.draw(st.text("".join(documents), min_size=1, max_size=3))
    expected = sorted(str(n) for n, text in enumerate(documents) if word in text)
    assert found(documents, word) == found(documents, word + "*") == expected


def test_a_latin_word_is_found_inside_an_unspaced_sentence():
    assert found(["これはnftablesを使う", "Debian은 좋다"], "nftables debian") == ["0", "1"]


def test_unspaced_prose_is_searched_by_pairs_of_characters():
    collection = tui_ir.open(["配置防火墙很容易", "火车来了", "如何做饭"])
    assert [hit.id for hit in collection.searcher().search("如何配置防火墙", 10, literal=True)] == [
        "0",
        "2",
    ]


@pytest.mark.parametrize("query", ["如何配置防火墙", "如何配置防火墙？", "+如何配置防火墙 -火车"])
def test_a_sentence_that_no_document_has_is_searched_by_pairs_of_characters(query):
    ranking = tui_ir.open(["配置防火墙很容易", "火车来了", "如何做饭"]).search(query)
    assert [hit.id for hit in ranking] == ["0", "2"]
    assert "by pairs of characters" in ranking.notes[0]


def test_an_unspaced_sentence_stays_whole_where_it_must_be_exact(tmp_path):
    documents, sentence = ["配置防火墙很容易", "如何配置"], "如何配置防火墙"
    assert found(documents, "配置防火墙") == ["0"]
    assert found(documents, f'"{sentence}"') == []
    assert found(documents, f"配置 -{sentence}") == ["0", "1"]
    assert not tui_ir.open(documents).search("配置", filter=sentence).total
    with tui_ir.write(tmp_path / "index") as writer:
        writer.add(documents[0])
        assert writer.delete_matching(sentence) == 0


def test_a_sentence_typed_without_spaces_says_why_it_finds_nothing():
    (term,) = tui_ir.open(["配置防火墙很容易"]).search("如何配置防火墙", operator="and").terms
    assert "put spaces between its words" in why_unknown(term)


def test_an_ideographic_full_stop_ends_a_sentence():
    assert found(["猫がいる。犬もいる。", "猫と犬がいる。"], "猫 SENTENCE 犬") == ["1"]


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("Kepler's", "01"),
        ("KEPLER’S", "01"),
        ("+Kepler's -laws", "1"),
        ('"Kepler\'s laws"', "0"),
        ("l'école", "23"),
        ("qu’école", "23"),
        ("O'Brien", "4"),
    ],
)
def test_a_typed_possessive_or_elision_finds_the_bare_word(query, ids):
    documents = ["Kepler's laws", "Kepler", "une école", "l’école", "O'Brien", "Brien"]
    assert found(documents, query) == list(ids)


@pytest.mark.parametrize("stemmer", ["snowball", "none"])
@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("profile", "012"),
        ("loaduserprofile", "0"),
        ("loadUserProfile", "0"),
        ("prof*", "012"),
        ("loaduser*", "0"),
        ("loaduserprofle~1", "0"),
        ('"user profile"', "01"),
        ('"profile user"', "2"),
        ('"load profile"', ""),
        ('"call load user profile at start"', "0"),
        ('"call loadUserProfile at start"', "0"),
        ("server", "3"),
        ("JavaScript", "45"),
        ("+url +decode", "3"),
        ("phone rna donald", ""),
        ("long-distance", "6"),
        ('"a long distance call"', "6"),
        ('"information desk"', "6"),
    ],
)
def test_a_compound_is_found_whole_and_by_its_parts(query, ids, stemmer):
    documents = [
        "call loadUserProfile at start",
        "the user profile",
        "profileUser",
        "HTTPServer iPhone miRNA McDonald getURL utf8Decode",
        "JavaScript",
        "javascript",
        f"a long{JOINT}distance call to the infor{JOINT}mation desk",
    ]
    assert found(documents, query, stemmer=stemmer) == list(ids)


def test_a_joint_is_not_stored():
    assert tui_ir.open([f"infor{JOINT}mation"])["0"] == {"text": "information"}


@pytest.mark.parametrize(
    ("text", "query", "marked"),
    [
        ("駅でLinuxとラーメンを食べた", "ラーメン linux", "Linuxラーメン"),
        ("one¹ two² loadUserProfile three", "profile three", "loadUserProfilethree"),
        ("ذَهَبَ الوَلَدُ إِلَى", "الولد", "الوَلَدُ"),
        ("la niña comió pan", "comio", "comió"),
    ],
)
def test_what_matched_is_highlighted(text, query, marked):
    collection = tui_ir.open([text], language="es")
    terms = [(term, ink(0)) for term in collection.search(query).terms]
    _title, line = summary(collection.index, 0, terms, (80, 80))
    assert "".join(piece.text for piece in line if piece.style) == marked
