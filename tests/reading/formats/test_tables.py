import pytest

import tui_ir

MARKS = "Student,Mark,Comment\nAnn,7,good\nBob,9,fine\n"


@pytest.mark.parametrize(
    "above",
    ["Class:,Biology,Term 1\n\n", "Biology marks\nTeacher:,Smith\n\n", "Biology,Term 1\n\n"],
)
def test_what_stands_above_a_header_is_passed_over(write, above):
    table = tui_ir.open(write("marks.csv", above + MARKS))
    assert (list(table.fields), len(table)) == (["Student", "Mark", "Comment"], 2)


def test_a_first_row_with_a_sentence_is_a_record(write):
    table = tui_ir.open(
        write("films.csv", "Alien,A crew meets a monster.\nUp,A house flies away.\n")
    )
    assert len(table) == 2 and table.search("monster").total == 1


@pytest.mark.parametrize("mark", ",;")
def test_long_names_are_a_header_and_the_user_is_told(write, mark):
    names = ["Which film you saw last", "What happens in the film"]
    table = tui_ir.open(
        write("films.csv", f"{mark.join(names)}\nDune{mark}sand\nEmma{mark}a match")
    )
    assert (list(table.fields), len(table)) == (names, 2)
    assert "is taken as the header" in table.source.notes[0]


@pytest.mark.parametrize("name", ["plays.txt", "plays.tsv"])
def test_ids_before_a_tab_may_hold_spaces(write, name):
    plays = tui_ir.open(write(name, "Julius Caesar\tbrutus\nThe Tempest\tmercy\n"))
    assert list(plays) == ["Julius Caesar", "The Tempest"]


def test_a_long_phrase_before_a_tab_is_kept_as_an_id_and_the_user_is_told(write):
    table = tui_ir.open(write("a.tsv", "Name of the film\tWhat happens\nDune\tsand\n"))
    assert len(table) == 2 and "is taken as an id" in table.source.notes[0]


def test_a_header_too_short_for_its_rows_is_not_passed_over(write):
    rows = "name,city\nAnn,Paris,France,tall\nBob,Rome,Italy,short\nCy,Oslo,Norway,mid\n"
    with pytest.raises(tui_ir.SourceError, match="line 2: 4 cells, but the header has 2"):
        tui_ir.open(write("people.csv", rows))


def test_a_last_column_may_lack_a_name(write):
    table = tui_ir.open(write("people.csv", "name,age,\nAnn,20,late\nBob,21,\n"))
    assert table.search("column3:late")[0].fields["name"] == "Ann"


def test_a_first_row_with_a_value_that_its_column_repeats_is_a_record(write):
    table = tui_ir.open(write("towns.csv", "Le Havre,France\nRome,Italy\nLyon,France\n"))
    assert len(table) == 3 and table.search("havre").total == 1


def test_a_column_of_ticks_may_repeat_its_name(write):
    table = tui_ir.open(write("poll.csv", "Who,Tea,Milk\nAnn,Tea,\nBob,,Milk\nCy,Tea,Milk\n"))
    assert (list(table.fields), len(table)) == (["Who", "Tea", "Milk"], 3)


@pytest.mark.parametrize(
    ("rows", "count"),
    [
        ("red apple,sweet fruit\nold bread,hard crust", 2),
        ("Ridley Scott;Una nave perdida\nPete Docter;Una casa que vuela", 2),
        ("red apple\nold bread\nfresh goat cheese", 3),
        ("Film director,Lead actor\nRidley Scott,Sigourney Weaver", 1),
        ("First Name,Home Town\nMary Ann,New York", 1),
        ("Customer question,Our answer\nWhere is my parcel now,It left us on Monday", 1),
        ("Nombre de la película,Qué pasa en ella\nEl día de la bestia,Un cura busca algo", 1),
    ],
)
def test_a_first_row_of_phrases_is_a_record_if_it_is_like_the_rest(write, rows, count):
    assert len(tui_ir.open(write("phrases.csv", rows))) == count


def test_phrases_above_phrases_are_never_taken_for_a_record_in_silence(write):
    rows = "\nRidley Scott,Sigourney Weaver\nSofia Coppola,Bill Murray\n"
    table = tui_ir.open(write("films.csv", "Film Director,Lead Actor" + rows))
    assert "“Film Director, Lead Actor” is taken as a record" in table.source.notes[0]
    renamed = tui_ir.open(write("renamed.csv", "Film Director,Text" + rows))
    assert (len(table), len(renamed), list(renamed.source.notes)) == (3, 2, [])
    assert not tui_ir.open(write("plots.csv", "Up in the air,A house flies away.\n")).source.notes


def test_words_above_words_are_never_taken_for_a_header_in_silence(write):
    table = tui_ir.open(write("food.csv", "apple,fruit\nbread,crust\n"))
    assert "“apple, fruit” is taken as the header" in table.source.notes[0]
    assert not tui_ir.open(write("marks.csv", MARKS)).source.notes


@pytest.mark.parametrize(
    "rows",
    [
        'id title year\na "Up, up" 2009\nb Alien 1979\n',
        '"id" "title"\r\n"a" "Up, up"\r\n"b" "Alien"',
        'id  title     year \na   "Up, up"  2009 \nb   Alien     1979 \n',
    ],
)
def test_spaces_may_part_the_cells(write, rows):
    films = tui_ir.open(write("films.csv", rows))
    assert {id: films[id]["title"] for id in films} == {"a": "Up, up", "b": "Alien"}


def test_phrases_of_one_length_stay_one_column(write):
    people = tui_ir.open(write("people.csv", "Full name\nAnn Lee\nBob Ray\n"))
    assert list(people.fields) == ["text"]


def test_a_table_of_counts_that_is_read_as_documents_says_so(write):
    assert "--matrix" in tui_ir.open(write("m.csv", "Término,d1,d2\nsol,1,0\n")).source.notes[0]


def test_measurements_in_an_unnamed_first_column_are_no_ids(write):
    rows = "".join(f"{n % 40}.5,{n},tumour\n" for n in range(50))
    assert tui_ir.open(write("cells.csv", rows)).search("column1:0.5").total == 2
