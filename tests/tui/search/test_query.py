import tui_ir
from tui_ir.plumbing import preferences


async def test_it_opens_on_a_query_with_every_pane_filled(explore):
    async with explore() as user:
        best = tui_ir.open("classroom").search("storm wind rain")[0]
        screen = user.sees()
        assert f"Why document {best.id} scores {best.score:.3f}" in screen
        assert all(title in screen for title in ("Query", "Corpus", "Results", "Postings"))
        assert f"[{best.id}×" in user.sees(user.app.tab.postings)


async def test_the_ranking_follows_each_key(explore):
    collection = tui_ir.open("classroom")
    async with explore() as user:
        for count, letter in enumerate("castle wall", 1):
            await user.type(letter)
            expected = collection.search("castle wall"[:count])
            shown = user.app.tab.view.results.ranking
            assert [hit.id for hit in shown[:10]] == [hit.id for hit in expected]
        assert f"{expected.total} matches" in user.sees()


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


async def test_typing_replaces_a_given_query_and_continues_ones_own(explore):
    async with explore() as user:
        await user.press("enter", "full_stop", "slash", *"sun")
        assert user.state.query == "sun"
        await user.press("enter", "slash", *" sea")
        assert user.state.query == "sun sea"
        await user.press("enter", "2", "slash", *"bread")
        assert user.state.query == "bread"


async def test_the_first_screen_takes_typing_on_a_projector_too(explore):
    preferences.remember(theme="dark")
    async with explore(size=(80, 24)) as user:
        await user.type("cats")
        assert user.state.query == "cats" and "F3" in user.sees() and "Results" in user.sees()


async def test_keys_that_would_be_typed_are_not_offered_as_commands(explore):
    async with explore() as user:
        assert "? help" not in user.sees() and "/ query" not in user.sees()
        await user.press("enter")
        assert "? help" in user.sees() and "/ query" in user.sees()
