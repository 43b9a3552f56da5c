"""What becomes of grades when a source is edited, copied or replaced."""

import subprocess
import sys

import tui_ir

FILMS = [
    "Alien,A creature stalks a freighter,5",
    "Heat,A detective hunts a professional thief,4",
    "Dune,An heir crosses the desert,3",
    "Dune,An heir crosses the desert,9",
    "Jaws,A shark closes the beaches,2",
]


def table(write, rows, header="title,text,price", name="films.csv"):
    return write(name, "".join(f"{row}\n" for row in [header, *rows]))


def grade(source, query):
    collection = tui_ir.open(source)
    judgments = collection.judgments()
    judgments.grade(judgments.add_topic(query), collection.search(query)[0].id, 2)


def test_a_row_keeps_its_grade_when_another_cell_is_edited(write, command):
    grade(table(write, FILMS), "creature")
    source = table(write, [*FILMS[1:], FILMS[0].replace(",5", ",7")])
    report = tui_ir.open(source).evaluate(measures=["AP"])
    assert report.mean["AP"] == 1
    assert report.notes[-1] == "document “Alien” has changed since it was graded"
    (row,) = command("judgments", "list", source).splitlines()[1:]
    assert "creature" in row and "! changed" in row


def test_a_row_leaves_no_grade_to_its_twin_and_one_note_names_it(write):
    grade(table(write, FILMS), "desert")
    grade(source := table(write, FILMS), "shark")
    report = tui_ir.open(table(write, FILMS[:2] + FILMS[3:])).evaluate(measures=["AP"])
    assert report.mean["AP"] == 0.5
    (note,) = [note for note in report.notes if "not in the collection" in note]
    assert "“Dune”" in note and "id column" in note
    table(write, [row.replace("beaches", "beach") for row in FILMS])
    assert "“Jaws”" in tui_ir.open(source).judgments().notes[0]


def test_an_unrelated_source_inherits_nothing_but_an_edit_of_every_row_does(write):
    rows, header = [f"{n},{row}" for n, row in enumerate(FILMS)], "id,title,text,price"
    grade(source := table(write, rows, header), "creature")
    table(write, ["0,Soup,Simmer the lentils,1", "1,Tart,Bake the apples,2"], header)
    judgments = tui_ir.open(source).judgments()
    assert not (judgments.verdicts or judgments.topics)
    assert "other documents were graded" in judgments.notes[0]
    grade(source, "apples")
    assert tui_ir.open(source).judgments().qrels() == {"u1": {"1": 2}}
    table(write, [f"{row},1999" for row in rows], f"{header},year")
    assert tui_ir.open(source).judgments().qrels() == {"u1": {"0": 2}}


def test_an_edited_copy_is_told_where_its_grades_are(write, command):
    grade(source := table(write, FILMS), "creature")
    copy = table(write, FILMS[:4], name="copy.csv")
    assert f"judgments export {source.resolve()} --format csv" in command.refusal("eval", copy)
    sheet = write("grades.csv", command("judgments", "export", source, "--format", "csv"))
    command("judgments", "import", copy, sheet)
    assert tui_ir.open(copy).evaluate().mean["AP"] == 1


def test_a_search_loads_no_log_and_no_measures():
    code = "import sys, tui_ir; tui_ir.open(['sun']).search('sun'); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not loaded & {"tui_ir.judging.log", "tui_ir.experiments", "tui_ir.evaluation"}
