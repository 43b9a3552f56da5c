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
    assert "variant 2" in sheet and "7.483" not in sheet and "Answer: 7.483" in solved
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
    files = [tui_ir.exercise(kind, 1, 2).export("latex", s) for kind in KINDS for s in (0, 1)]
    parts = [re.split(r"\\(?:begin|end)\{document\}", text) for text in files]
    body = "".join(part[1] for part in parts)
    whole = rf"{parts[0][0]}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "all.tex").write_text(whole, "utf-8")
    run = ["pdflatex", "-halt-on-error", "all.tex"]
    done = subprocess.run(run, cwd=tmp_path, capture_output=True, stdin=subprocess.DEVNULL)
    assert done.returncode == 0 and b"Overfull" not in done.stdout, done.stdout[-2000:]


def chosen(choices):
    """What earns full marks: the one order marked =, or every box with a positive share."""
    if "=" in choices:
        (order,) = re.findall(r"=(.*)", choices)
        return order
    boxes = {box: float(share) for share, box in re.findall(r"~%(.*)%(\d+)", choices)}
    assert sum(share for share in boxes.values() if share > 0) == pytest.approx(100, abs=1e-4)
    assert min(boxes.values()) == -100
    return " ".join(box for box, share in boxes.items() if share > 0)


@pytest.mark.parametrize("kind", ["index", "boolean", "merge", "tfidf", "bm25"])
def test_in_gift_documents_are_chosen_and_never_typed(kind):
    sheet = tui_ir.exercise(kind)
    lists = sum(isinstance(question.answer, list) for question in sheet.exercises[0].questions)
    assert sum("\n~" in block for block in sheet.export("gift").split("\n\n")) == lists > 0


def test_a_sheet_asks_for_a_name_and_its_key_opens_with_every_answer():
    sheet = tui_ir.exercise("bm25", variants=3)
    assert sheet.export("latex").count("Name:") == 3 and "a4paper" in sheet.export("latex")
    key = sheet.export("markdown", solutions=True)
    rows = [line.split("|")[2:-1] for line in key.split("variant 1")[0].splitlines() if "|" in line]
    worked = re.findall(r"Answer: (.*)", key)
    assert [cell.strip() for row in rows[2:] for cell in row] == worked and "Name:" not in key


@pytest.mark.parametrize("kind", KINDS)
def test_gift_marks_as_practice_does(kind):
    """The text is split as Moodle does it: at every special character that has no backslash."""
    sheet = tui_ir.exercise(kind, variants=2)
    text = re.sub(r"\\[\\~=#{}:]", "_", sheet.export("gift", solutions=True))
    blocks = [block for block in text.strip().split("\n\n") if not block.startswith("$CATEGORY:")]
    parts = zip(*(one.questions for one in sheet.exercises), strict=True)
    plain = "[^~=#{}:]+"
    for block, question in zip(blocks, [q for part in parts for q in part], strict=True):
        found = re.fullmatch(rf"::{plain}::\[html\]{plain}\{{(#?)([^{{}}]+)####{plain}\}}", block)
        assert bool(found[1]) == isinstance(question.answer, int | float)
        if "~" in found[2]:
            assert question.check(chosen(found[2])).is_right
            continue
        answers = found[2].split("=")[1:]
        assert not answers[0].startswith("%")
        for answer in answers:
            value, _hash, feedback = answer.removeprefix("%0%").strip().partition("#")
            value, _colon, tolerance = value.partition(":")
            assert question.check(value).is_right == (not feedback) == (answer[0] != "%")
            assert float(tolerance or 0) == (0.005 if isinstance(question.answer, float) else 0)
