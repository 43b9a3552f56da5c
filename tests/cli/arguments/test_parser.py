import argparse
import gettext
import re

import pytest

from tui_ir import i18n
from tui_ir.cli.arguments import build_parser


@pytest.fixture
def spanish():
    i18n.speak("es")
    yield
    i18n.speak("en")


@pytest.mark.parametrize(
    ("words", "spanish_words", "values"),
    [
        (["search", "aula"], "faltan estos argumentos", ["QUERY"]),
        (["search", "aula", "a", "-k", "%s: x"], "válido", ["-k", "'%s: x'"]),
        (["search", "aula", "a", "-k"], "se esperaba", ["-k"]),
        (["search", "aula", "a", "--operator", "y"], "válid", ["'y'", "and", "or"]),
        (["search", "aula", "a", "--json", "--csv"], "argumento", ["--csv", "--json"]),
        (["search", "aula", "a", "--json=1"], "argumento", ["--json", "'1'"]),
        (["search", "aula", "a", "--st"], "ambigua", ["--stemmer", "--stopwords"]),
        (["search", "aula", "a", "b", "c"], "argumentos", ["b c"]),
    ],
)
def test_each_complaint_is_in_spanish_with_its_values(
    spanish, command, words, spanish_words, values
):
    complaint = command.refusal(*words)
    assert all(part in complaint for part in (spanish_words, *values))
    assert not {"argument", "invalid", "expected", "allowed", "ignored"} & set(complaint.split())


@pytest.mark.parametrize("options", [["-k", "2"], ["--json"], ["--json", "-k", "2", "--"]])
def test_an_optional_argument_may_follow_an_option(options):
    parser, _commands = build_parser()
    parsed = parser.parse_args(["diagnose", "classroom", *options, "7"])
    assert (parsed.source, parsed.topic) == ("classroom", "7")
    assert parser.parse_args(["diagnose", "classroom", *options[:3]]).topic is None


def test_another_programs_parser_is_left_as_it_was(spanish, command):
    command.refusal("search")
    assert vars(argparse)["_"] is gettext.gettext
    assert argparse.ArgumentParser().format_help().startswith("usage: ")


@pytest.mark.parametrize("language", ["en", "es"])
def test_help_names_every_command_on_one_screen(language, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    i18n.speak(language)
    parser, commands = build_parser()
    lines = parser.format_help().splitlines()
    assert len(lines) <= 23 and max(map(len, lines)) <= 80
    assert set(commands) <= set(re.findall(r"[a-z]+", " ".join(lines[2:14])))


def test_usage_names_only_what_a_command_needs(capsys):
    parser, _commands = build_parser()
    with pytest.raises(SystemExit):
        parser.parse_args(["judgments", "reword", "--help"])
    usage = capsys.readouterr().out.splitlines()[0]
    assert usage == "usage: tui-ir judgments reword [options] SOURCE TOPIC QUERY"
