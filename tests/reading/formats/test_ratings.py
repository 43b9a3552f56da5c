import pytest

import tui_ir
from tui_ir.recommend import open_ratings

RATINGS = {("1", "10"): 4.5, ("1", "20"): 3, ("2", "10"): 2, ("3", "30"): 5}
ROWS = "1,10,4.5\n1,20,3\n2,10,2\n3,30,5\n"
MATRIX = "10,20,30\n1,4.5,3,\n2,2,-,\n3,,NA,5\n"
FORMS = {
    "movielens": "userId,movieId,rating,timestamp\n" + ROWS.replace("\n", ",964982703\n"),
    "no header": ROWS,
    "u.data": ROWS.replace("\n", ",881250949\n").replace(",", "\t"),
    "ratings.dat": ROWS.replace("\n", ",978300760\n").replace(",", "::"),
    "spaces": ROWS.replace(",", " "),
    "titled, in Spanish": "Mis datos;;\n\nusuario;película;nota\n"
    + ROWS.replace(",", ";").replace(".", ","),
    "reordered": "value,item,user\n4.5,10,1\n3,20,1\n2,10,2\n5,30,3\n",
    "ids as floats": "user,item,rating\n1.0,10.0,4.5\n1,20,3\n2,10,2\n3,30,5\n",
    "matrix": "user," + MATRIX,
    "matrix with no corner": "," + MATRIX,
    "matrix by items": "movie,1,2,3,Mean\n10,4.5,2,,3.25\n20,3,,,3\n30,,,5,5\n",
}


def cells(recommender):
    r = recommender.ratings
    return {(r.users[u], r.items[i]): v for u, i, v in zip(r.user, r.item, r.value, strict=True)}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_ratings(form, write):
    assert cells(open_ratings(write("r.csv", FORMS[form]))) == RATINGS


@pytest.mark.parametrize(
    "text, cause",
    [
        ("user,item,rating\na,x,4\na,y,good\n", "line 3: the rating “good” is not a number"),
        ("1,10,nan\n1,20,3\n", "line 1: the rating “nan”"),
        ("user,item,rating\na,x,4\na,y,\n", "line 3: a row needs"),
        ("user,item,rating\na,x,4\na,y,3,5\n", "line 3: 4 cells"),
        ("user,item,when\na,x,964982703\n", "line 2: 964982703 is too large"),
        ("user,w,x,y,z\na,1,,,\nb,,x,,\n", "line 3: the rating “x”"),
        ("user,w,x,y,z\na,1,,,\na,,2,,\n", "line 3: the id “a” appears twice"),
        ("", "no ratings"),
    ],
)
def test_bad_files_are_refused_by_line(text, cause, write):
    with pytest.raises(tui_ir.SourceError, match=cause):
        open_ratings(write("r.csv", text))


def test_what_is_doubtful_is_noted(write):
    opened = open_ratings(write("r.csv", "user,item,rating\na,Up,1\na,Up,4\nb,UP,2\n"))
    assert cells(opened) == {("a", "Up"): 4, ("b", "UP"): 2}
    assert "look alike" in opened.notes[0] and "replaced" in opened.notes[1]
    assert "holds 0" in open_ratings(write("m.csv", "user,x,y\na,0,5\n")).notes[0]


def test_ratings_beside_documents_are_no_document(write):
    write("ml/movies.csv", "movieId,title\n10,Heat\n20,Casino\n")
    write("ml/tags.csv", "userId,movieId,tag\n1,10,long\n")
    write("ml/README.txt", "About.")
    folder = write("ml/ratings.csv", ROWS).parent
    assert len(tui_ir.open(folder)) == 2
    opened = open_ratings(folder)
    assert [opened.title(item) for item in ("10", "30")] == ["Heat", "30"]
    assert "1 rated item is not in ml" in opened.notes[0]

    write("own/collection.toml", 'ratings = "votes.csv"')
    write("own/a.txt", "words")
    folder = write("own/votes.csv", "user,item,rating\nu1,a.txt,3\n").parent
    assert list(tui_ir.open(folder)) == ["a.txt"] and len(open_ratings(folder).ratings) == 1


def test_only_last_rows_and_columns_are_sums(write):
    table = "user,Sum,Heat,Up,Total\nMedia,1,2,,3\nAna,4,,5,9\nMean,2.5,2,5,\n"
    ratings = open_ratings(write("r.csv", table)).ratings
    assert (ratings.users, ratings.items) == (["Media", "Ana"], ["Sum", "Heat", "Up"])
