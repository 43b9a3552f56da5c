import subprocess
import sys

import pytest

import tui_ir
from tui_ir.i18n import LANGUAGES
from tui_ir.teaching.lessons.catalogue import bundled_lessons
from tui_ir.tui import suggestions
from tui_ir.tui.lesson.staging import stage


@pytest.fixture(autouse=True)
def no_extras(monkeypatch):
    monkeypatch.setattr("tui_ir.plumbing.extras.find_spec", lambda library: None)


@pytest.mark.parametrize(
    ("extra", "words"),
    [
        ("dense", "search classroom car --model dense"),
        ("dense", "eval classroom --model bm25+dense:model=all-MiniLM-L6-v2"),
        ("dense", "similar classroom 7 --model dense"),
        ("datasets", "search irds:toy car"),
        ("datasets", "eval irds:toy"),
        ("datasets", "index irds:toy --into new"),
    ],
)
def test_a_command_says_what_to_install(command, extra, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert f'pip install "tui-ir[{extra}]"' in command.refusal(*words.split())


async def test_the_explorer_says_what_to_install_and_goes_on(explore):
    async with explore(model="bm25") as user:
        await user.press("enter", "m", "equals_sign", "ctrl+u", *"dense", "enter")
        assert "tui-ir[dense]" in user.sees() and user.state.system.name == "bm25"
    assert not suggestions.sources("irds")


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_mismatch_lesson_is_whole(language):
    (lesson,) = (lesson for lesson in bundled_lessons(language) if lesson.name == "lsa")
    assert stage(lesson).slides[-1].title in ("Your turn", "Te toca")


def test_a_lesson_with_nothing_left_says_what_to_install(command, write):
    lesson = write("mine.txt", "needs: dense\n## One\nmodel: dense\n\nLook.")
    assert "tui-ir[dense]" in command.refusal("lesson", lesson)


def test_a_file_may_be_named_like_a_data_set(write, tmp_path, monkeypatch):
    monkeypatch.chdir(write("irds:notes", "sun\nsea").parent)
    assert len(tui_ir.open("irds:notes")) == 2


def test_no_library_is_imported_before_it_is_used():
    code = """
import sys, tui_ir.tui.app
from tui_ir.cli.main import main
main(["search", "classroom", "car", "--model", "bm25+lsa", "--details"])
main(["lesson", "lsa", "--text"])
sys.exit(bool({"torch", "sentence_transformers", "ir_datasets"} & set(sys.modules)))
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0
