import csv
import io

import pytest

import tui_ir


def sheet(text):
    return list(csv.reader(io.StringIO(text), quoting=csv.QUOTE_NONNUMERIC))


def test_a_sheet_has_every_match_unless_told_how_many(command, write):
    source = write("t.csv", "id,text\n" + "".join(f"1.{n},drama\n" for n in range(25)))
    ids = [row[1] for row in sheet(command("search", source, "drama", "--csv"))[1:]]
    assert sorted(ids) == sorted(f"1.{n}" for n in range(25))
    assert len(sheet(command("search", source, "drama", "--csv", "-k", 3))) == 1 + 3
    assert len(command("search", source, "drama").splitlines()) == 10
    assert "k must be" in command.refusal("search", source, "drama", "--csv", "-k", 0)


def test_an_explanations_sheet_has_the_shares_unrounded(command):
    ranking = tui_ir.open("classroom").search("storm wind", "bm25")
    words = "explain", "classroom", "storm wind", ranking[0].id, "--model", "bm25"
    _tree, shares = command(*words, "--format", "csv").split("\n\n")
    expected = ranking.explain(ranking[0].id).contributions
    assert {row[0]: row[-1] for row in sheet(shares)[1:]} == expected


@pytest.mark.parametrize(
    ("words", "tables", "charts"),
    [
        (["search", "classroom", "storm"], 1, 0),
        (["search", "classroom", "storm", "--beside", "bm25"], 2, 0),
        (["search", "classroom", "storm", "--model", "lsa:k=8", "--details"], 2, 2),
        (["similar", "classroom", "3"], 1, 0),
        (["inspect", "classroom"], 2, 0),
        (["inspect", "classroom", "storm"], 2, 0),
        (["inspect", "classroom", "--skipped"], 1, 0),
    ],
)
def test_a_page_has_a_commands_tables_and_charts(command, words, tables, charts):
    page = command(*words, "--format", "html")
    assert (page.count("<table>"), page.count("\n<svg")) == (tables, charts)


def test_a_query_is_read_back_only_if_an_operator_acted(command, write):
    source = write("notes.txt", "python m venv\npython venv\n")
    assert [
        row.split("\t")[1] for row in command("search", source, "python -m venv").splitlines()
    ] == ["2"]
    assert "understood as" in command.notes and "NOT m" in command.notes
    command("search", source, "python venv")
    assert not command.notes
