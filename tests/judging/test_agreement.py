import csv
from collections import Counter
from itertools import permutations
from random import Random

import pytest

import tui_ir
from tui_ir.judging.agreement import reliability
from tui_ir.judging.pool import divide
from tui_ir.render.blocks import draw
from tui_ir.render.judging import reliability_blocks
from tui_ir.render.text import width_of

PAIRS = [("1", str(n)) for n in range(900)]
NAMES = [f"judge{n}" for n in range(30)]


def test_alpha_of_krippendorffs_own_example():
    """From “Computing Krippendorff's Alpha-Reliability” (2011), where the ordinal one is 0.815."""
    given = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    grades = {
        ("1", str(n)): {str(judge): int(g) for judge, g in enumerate(unit) if g != "."}
        for n, unit in enumerate(zip(*given, strict=True))
    }
    assert reliability(grades).alpha == pytest.approx(0.815, abs=5e-4)


def test_alpha_follows_its_definition_and_exposes_a_random_judge():
    dice, grades = Random(1), {}
    truth = {pair: dice.randint(0, 3) for pair in PAIRS}
    for name, share in divide(PAIRS, NAMES, 2.5, 0).items():
        for pair in share:
            careful = min(max(truth[pair] + dice.choice([-1, 0, 0, 0, 1]), 0), 3)
            grades.setdefault(pair, {})[name] = dice.randint(0, 3) if name == "judge7" else careful
    units = [list(given.values()) for given in grades.values()]
    n = Counter(grade for unit in units for grade in unit)

    def distance(a, b):
        return (sum(n[g] for g in range(min(a, b), max(a, b) + 1)) - (n[a] + n[b]) / 2) ** 2

    within = sum(distance(*two) / (len(u) - 1) for u in units for two in permutations(u, 2))
    between = sum(n[a] * n[b] * distance(a, b) for a in n for b in n) / (n.total() - 1)
    found = reliability(grades)
    assert found.alpha == pytest.approx(1 - within / between)
    assert found.outliers == ["judge7"] == [found.judges[0].name]
    lines = draw(reliability_blocks(found, 80), 80)
    assert len(lines) < 21 and max(map(width_of, lines)) <= 80


@pytest.mark.parametrize("overlap", [1, 1.2, 3])
def test_shares_are_even_and_overlap_as_asked(overlap):
    shares = divide(PAIRS, NAMES, overlap, 0).values()
    assert {len(set(share)) for share in shares} == {30 * overlap}
    times = Counter(pair for share in shares for pair in share)
    assert len(times) == 900 and all(abs(n - overlap) < 1 for n in times.values())


def test_sheets_are_filled_in_and_imported_together(command, tmp_path):
    sheets = tmp_path / "sheets"
    words = "judgments", "assign", "classroom", "--judges", "ana,ben,eva,leo", "--out", sheets
    command(*words, "-k", 3)
    assert "not replaced" in command.refusal(*words)
    for path in sheets.iterdir():
        rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0], delimiter=";")
            writer.writeheader()
            writer.writerows(row | {"grade": len(row["text"]) % 4} for row in rows)
    (sheets / "zoe.csv").write_text("1 0 1 three\n")
    assert "zoe.csv" in command.refusal("judgments", "import", "classroom", sheets)
    assert not tui_ir.open("classroom").judgments().has_grades
    (sheets / "zoe.csv").unlink()
    command("judgments", "import", "classroom", sheets)
    found = command.json("judgments", "agreement", "classroom")
    assert found["alpha"] == 1 and [j["name"] for j in found["judges"]] == words[4].split(",")
    assert "kappa" not in command("judgments", "agreement", "classroom")
    assert "kappa" in command.json("judgments", "agreement", "classroom")["pairs"][0]


def test_a_judges_name_cannot_lead_out_of_the_folder(tmp_path):
    with pytest.raises(tui_ir.SettingError, match="name of a file"):
        tui_ir.assign(tui_ir.open("classroom"), ["../ana", "ben"], tmp_path / "sheets")
    assert not list(tmp_path.iterdir())


def test_a_sheet_that_was_downloaded_twice_is_no_second_judge(command, write):
    sheets = write("pool/eva (1).txt", "1 0 3 2\n").parent
    write("pool/leo.txt", "1 0 3 1\n")
    command("judgments", "import", "classroom", sheets)
    assert tui_ir.open("classroom").judgments().judges == ["eva", "leo"]
    write("pool/eva.txt", "1 0 3 0\n")
    assert "eva (1).txt" in command.refusal("judgments", "import", "classroom", sheets)
