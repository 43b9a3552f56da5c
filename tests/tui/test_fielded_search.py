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


async def test_filtering_masking_and_sorting_by_keyboard(explore):
    async with explore("films") as user:
        await user.press("enter", "b")
        assert "year:[1980 TO]" in user.sees() and "Query tree" in user.sees()
        await user.press("f", *"year:>2010", "enter", "F", *"id:4", "enter", "r", *"-ye", "enter")
        assert "filter year:>2010 · mask id:4 · sort -year" in user.sees()
        assert "3 matches" in user.sees()


async def test_a_counted_value_becomes_a_filter(explore):
    async with explore("films", (80, 24)) as user:
        await user.press("enter")
        for _pane in range(8):
            if type(user.app.focused).__name__ != "ValuesPane":
                await user.press("tab")
        await user.press("enter")
        assert user.state.filter == 'genres:"space"' and "5 matches" in user.sees()
        await user.press("down", "x")
        assert user.state.mask == 'genres:"science fiction"' and "3 matches" in user.sees()


async def test_completion_and_history(explore):
    async with explore("films") as user:
        await user.press(*"gen", "right", *"ani", "right")
        assert user.state.query == "genres:animation"
        await user.press("enter", "slash", "ctrl+u", *"vamp", "right")
        assert user.state.query == "vampire"
        await user.press("up")
        assert user.state.query == "genres:animation"
        await user.press("down")
        assert user.state.query == "vampire"
        await user.press(*" genres:sci", "right")
        assert user.state.query == 'vampire genres:"science fiction"'
