"""Numbers follow the language for a reader, and keep the point for a program."""

import re

import pytest

from tui_ir import i18n
from tui_ir.i18n import _, ngettext
from tui_ir.plumbing.rounding import is_exact, number
from tui_ir.render import numbers


@pytest.fixture
def spanish():
    before = i18n.language()
    i18n.speak("es")
    yield
    i18n.speak(before)


def test_spanish_has_a_decimal_comma_and_a_point_for_thousands(spanish):
    assert (numbers.whole(1165), numbers.decimal(170 / 56)) == ("1.165", "3,036")
    assert (number(170.0), number(0.75), is_exact(0.75)) == ("170", "0,75", True)
    assert ngettext("{n} document", "{n} documents", 12345) == "12.345 documentos"
    assert _("{n:,} more", n=1200) == _("{n:,} more").format(n=1200) == "1.200 más"


def test_text_in_a_message_stays_as_it_is(spanish):
    assert _("topic {id}", id="1.5,2") == "tema 1.5,2"


@pytest.mark.parametrize(
    "words",
    [
        "explain aula leche 2 --model bm25",
        "explain aula leche 2 --model bm25 --format markdown",
        "eval aula",
        "steps aula tf leche",
        "steps site pagerank --format html",
    ],
)
def test_a_spanish_reader_meets_no_decimal_point(words, command, spanish):
    text = re.sub(r"(?s)<style.*?</style>|<[^>]*>", "", command(*words.split()))
    assert re.search(r"\d,\d\d", text) and not re.search(r"\d\.\d", text)


@pytest.mark.parametrize(
    "words",
    [
        "search aula leche --model bm25:k1=1.5 --json",
        "explain aula leche 2 --model bm25 --json",
        "explain aula leche 2 --model bm25 --format csv",
        "eval aula --format csv",
        "run aula",
    ],
)
def test_a_program_gets_the_same_numbers_in_both_languages(words, command, spanish):
    in_spanish = re.findall(r"\d+[.,]\d+", command(*words.split()))
    i18n.speak("en")
    assert in_spanish and in_spanish == re.findall(r"\d+[.,]\d+", command(*words.split()))
