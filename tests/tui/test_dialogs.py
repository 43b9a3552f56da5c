async def test_a_bad_spec_is_refused_in_place(explore):
    async with explore() as user:
        await user.press("enter", "equals_sign", "ctrl+u", *"bm25:b=7", "enter")
        assert "b must be a number from 0 to 1" in user.sees()
        await user.press("backspace", "1", "enter")
        assert str(user.state.system) == "bm25:b=1"


async def test_another_source_opens_from_inside(explore, write, monkeypatch):
    monkeypatch.chdir(write("notes.txt", "sol mar\nsol pan\n").parent)
    async with explore() as user:
        await user.press("enter", "o", *"nowhere", "enter")
        assert "no such file" in user.sees()
        await user.press("ctrl+u", *"not", "tab", "enter")
        await user.settle()
        assert "2 documents" in user.sees()
        await user.press("f3")
        assert "No judged topics" in user.sees()


async def test_the_palette_finds_keys_and_panes_by_their_words(explore):
    async with explore("films", (80, 24)) as user:
        await user.press("ctrl+p", *"pane values", "enter")
        assert user.app.tab.values.has_focus
        await user.press("ctrl+p", *"evaluate", "enter")
        assert user.app.tab_name == "evaluate"
        await user.press("ctrl+p", *"zzz", "enter")
        assert "no command has these words" in user.sees()


async def test_arrows_choose_a_suggestion(explore):
    async with explore() as user:
        await user.press("enter", "t")
        assert "↑↓ choose" in user.sees()
        await user.press("down", "down", "down", "up", "enter")
        assert user.state.topic == "3"


async def test_enter_on_an_empty_line_compares_with_another_model(explore):
    async with explore(model="bm25") as user:
        await user.press("enter", "c", "enter")
        assert str(user.state.beside) == "tfidf"
