import re
import shutil
import subprocess

import pytest

import tui_ir
from tui_ir import i18n
from tui_ir.teaching.exercises.kinds import KINDS


@pytest.mark.parametrize("form", ["markdown", "latex", "html"])
def test_a_sheet_has_answers_only_when_asked(command, form):
    words = ("exercise", "tfidf", "--seed", 7, "--variants", 2, "--format", form)
    sheet, solved = command(*words), command(*words, "--solutions")
    assert "variant 2" in sheet and "6.633" not in sheet and "Answer: 6.633" in solved
    assert solved == tui_ir.exercise("tfidf", 7, 2).export(form, solutions=True)


@pytest.mark.parametrize("kind", KINDS)
def test_the_command_knows_every_kind(command, kind):
    (exercise,) = command.json("exercise", kind, "--solutions")["exercises"]
    assert all(question["working"] for question in exercise["questions"])
    assert command("exercise", kind, "--solutions").count("Answer:") == len(exercise["questions"])


def test_bad_requests_are_refused(command):
    assert "1 to 200" in command.refusal("exercise", "bm25", "--variants", 201)
    with pytest.raises(tui_ir.SettingError, match="kappa"):
        tui_ir.exercise("capa")
    with pytest.raises(tui_ir.SettingError, match="gift"):
        tui_ir.exercise("kappa").export("svg")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
@pytest.mark.parametrize("language", i18n.LANGUAGES)
def test_every_kind_compiles_in_latex(tmp_path, language):
    i18n.speak(language)
    files = [tui_ir.exercise(kind).export("latex", solutions=True) for kind in KINDS]
    parts = [re.split(r"\\(?:begin|end)\{document\}", text) for text in files]
    body = "".join(part[1] for part in parts)
    whole = rf"{parts[0][0]}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "all.tex").write_text(whole, "utf-8")
    run = ["pdflatex", "-halt-on-error", "all.tex"]
    done = subprocess.run(run, cwd=tmp_path, capture_output=True, stdin=subprocess.DEVNULL)
    assert done.returncode == 0 and b"Overfull" not in done.stdout, done.stdout[-2000:]


@pytest.mark.parametrize("kind", KINDS)
def test_gift_marks_as_practice_does(kind):
    """The text is split as Moodle does it: at every special character that has no backslash."""
    sheet = tui_ir.exercise(kind, variants=2)
    text = re.sub(r"\\[\\~=#{}:]", "_", sheet.export("gift", solutions=True))
    blocks = [block for block in text.strip().split("\n\n") if not block.startswith("$CATEGORY:")]
    parts = zip(*(one.questions for one in sheet.exercises), strict=True)
    plain = "[^~=#{}:]+"
    for block, question in zip(blocks, [q for part in parts for q in part], strict=True):
        found = re.fullmatch(rf"::{plain}::\[html\]{plain}\{{(#?)([^{{}}~]+)####{plain}\}}", block)
        assert bool(found[1]) == isinstance(question.answer, int | float)
        answers = found[2].split("=")[1:]
        assert not answers[0].startswith("%")
        for answer in answers:
            value, _hash, feedback = answer.removeprefix("%0%").strip().partition("#")
            value, _colon, tolerance = value.partition(":")
            assert question.check(value).is_right == (not feedback) == (answer[0] != "%")
            assert float(tolerance or 0) == (0.005 if isinstance(question.answer, float) else 0)
