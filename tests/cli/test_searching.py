import tui_ir


def found(result):
    return [hit["id"] for hit in result["hits"]]


def test_films_has_every_type_and_an_example_that_finds_some():
    films = tui_ir.open("films")
    assert list(films) == [str(number) for number in range(1, 41)]
    assert len(set(films.fields.values())) == 7
    ranking = films.search(films.source.layout.manifest.example)
    assert ranking.total == 8 and not ranking.notes


def test_options_of_the_search_command(command, write):
    options = ["--filter", "year:>=2000", "--mask", "genres:comedy", "--sort=-year"]
    assert found(command.json("search", "films", "love", *options)) == ["23", "21", "18"]
    assert found(command.json("search", "films", "ghost", "--fields", "title")) == ["40"]
    assert "horror" in command("search", "films", "ghost", "--counts", "genres")
    schema = write("schema.toml", 'year = "id"')
    assert command.json("search", "films", "year:193*", "--schema", schema)["total"] == 2
    assert "not a field" in command.refusal("search", "films", "love", "--filter", "yaer:2005")


def test_feedback_beside_none(command):
    found = command.json("search", "classroom", "car", "--relevant", 7, "--beside", "tfidf")
    assert "bonnet" in found["expanded"]
    plain = command.json("search", "classroom", "car")["hits"]
    assert [hit["id"] for hit in found["beside"]] == [hit["id"] for hit in plain]


def test_a_fusion_shows_its_formula_and_its_parts(command):
    shown = command("search", "classroom", "car", "--model", "bm25:weight=2+tfidf", "--details")
    assert "2·scaled(bm25) + 1·scaled(tfidf)" in shown and "sat = " in shown


def test_lsa_says_when_no_word_is_shared(command):
    assert "no word in common" in command("explain", "classroom", "car", 7, "--model", "lsa:k=8")


def test_refusals_say_what_is_missing(command):
    search = ("search", "classroom", "car")
    assert "needs links" in command.refusal(*search, "--beside", "pagerank")
    assert "graded relevant" in command.refusal(*search, "--beside", "bm25:from=grades")
    assert "cannot learn" in command.refusal(*search, "--model", "boolean", "--relevant", 7)
    assert "needs a query" in command.refusal("similar", "aula", 7, "--model", "lsa:from=grades")
