import tui_ir


async def test_a_term_leads_to_its_postings_and_a_posting_to_its_document(explore):
    async with explore(size=(80, 24)) as user:
        await user.press("enter", "tab", "home", "enter")
        assert (user.app.tab_name, user.state.term) == ("index", "storm")
        await user.press("home", "enter")
        first = tui_ir.open("classroom").postings("storm")[0]
        assert f"Document {first.id}" in user.sees()
        await user.press("escape", "escape")
        assert user.app.tab_name == "search"


async def test_the_vocabulary_sorts_and_filters(explore):
    async with explore(["sun sea", "sun sand", "sun"], tab="index") as user:
        await user.press("r")
        assert user.state.term == "sun"
        await user.press("f", *"an", "enter")
        assert user.sees(user.app.tab.vocabulary).split()[4:6] == ["▸sand", "1"]
