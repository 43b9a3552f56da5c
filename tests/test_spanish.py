"""The Spanish catalogue is whole, and is used."""

import gettext
import os
import re
import subprocess
import sys
from io import BytesIO
from pathlib import Path
from string import Formatter

import pytest
from babel.messages.extract import extract_from_dir
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

import tui_ir
from tui_ir.plumbing import preferences

PACKAGE = Path(tui_ir.__file__).parent
PO = PACKAGE / "locale/es/LC_MESSAGES/tui_ir.po"
README = Path(__file__).parents[1] / "README.es.md"


def forms(text):
    return (text,) if isinstance(text, str) else tuple(text)


@pytest.fixture(scope="module")
def catalogue():
    with PO.open("rb") as file:
        return read_po(file, abort_invalid=True)


@pytest.fixture(scope="module")
def pairs(catalogue):
    """Each English form with its Spanish."""
    return [
        pair
        for message in catalogue
        if message.id
        for pair in zip(forms(message.id), forms(message.string), strict=True)
        if pair[1]
    ]


def test_every_message_is_translated_and_none_is_left_over(catalogue):
    def english(messages):
        return {form for message in messages for form in forms(message) if form}

    wanted = english(text for _file, _line, text, *_rest in extract_from_dir(PACKAGE))
    translated = english(m.id for m in catalogue if all(forms(m.string)) and not m.fuzzy)
    assert len(wanted) > 1000
    assert sorted(wanted - translated) == [], "run `make locale`, translate, and run it again"
    assert sorted(english(m.id for m in catalogue) - wanted) == [], "run `make locale`"


def placeholders(text):
    braces = {field[1:] for field in Formatter().parse(text) if field[1] is not None}
    return braces, sorted(re.findall(r"%(?:\(\w+\))?[srd]", text))


def options_and_commands(text):
    return sorted(re.findall(r"`[^`]+`|--[a-z-]+", text))


def margins(text):
    return re.match(r"\s*", text)[0], re.search(r"\s*$", text)[0]


@pytest.mark.parametrize("kept", [placeholders, options_and_commands, margins])
def test_a_translation_keeps(kept, pairs):
    assert [pair for pair in pairs if kept(pair[0]) != kept(pair[1])] == []


def test_the_compiled_catalogue_is_in_step(catalogue):
    def messages(compiled):
        return gettext.GNUTranslations(BytesIO(compiled))._catalog | {"": "the header"}

    fresh = BytesIO()
    write_mo(fresh, catalogue)
    compiled = PO.with_suffix(".mo").read_bytes()
    assert messages(compiled) == messages(fresh.getvalue()), "run `make locale`"


def test_the_glossary_gives_each_name_of_recall(pairs):
    (entry,) = (spanish for english, spanish in pairs if "in Spanish books" in english)
    assert all(name in entry for name in ("recall", "exhaustividad", "memoria", "cobertura"))


def run(*words, **locale):
    """The language is settled at import, so each choice needs a process of its own."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("LANG", "LC_"))}
    command = [sys.executable, "-m", "tui_ir", *words]
    return subprocess.run(command, env=inherited | locale, capture_output=True, encoding="utf-8")


def test_help_is_in_spanish():
    text = run("--help", LANGUAGE="es").stdout
    assert text.startswith("uso: tui-ir")
    for words in "opciones:", "mostrar esta ayuda", "Medir y ajustar":
        assert words in text


@pytest.mark.parametrize(
    ("words", "error"),
    [
        (["search", "aula"], "faltan estos argumentos: QUERY"),
        (["search", "aula", "sol", "--model", "bm52"], "modelo desconocido «bm52»"),
    ],
)
def test_errors_are_in_spanish(words, error):
    result = run(*words, LANGUAGE="es")
    assert result.returncode and error in result.stderr


@pytest.mark.parametrize(
    ("chosen", "locale", "start"),
    [
        (None, {"LANG": "es_MX.UTF-8"}, "uso:"),
        (None, {"LANGUAGE": "ca:es", "LANG": "en_GB.UTF-8"}, "uso:"),
        (None, {"LANG": "fr_FR.UTF-8"}, "usage:"),
        ("es", {"LANGUAGE": "en"}, "uso:"),
        ("en", {"LANGUAGE": "es"}, "usage:"),
    ],
)
def test_a_remembered_choice_wins_over_the_locale(chosen, locale, start):
    if chosen:
        preferences.remember(language=chosen)
    assert run("--help", **locale).stdout.startswith(start)


def test_the_readmes_links_lead_somewhere():
    for target in re.findall(r"\]\((?!http)([^)#]+)", README.read_text("utf-8")):
        assert (README.parent / target).exists(), target
