import tui_ir
from tui_ir.engine.scoring import definitions_of


async def test_parameters_and_analysis_change_from_the_keyboard(explore):
    async with explore(model="bm25") as user:
        await user.press("enter", "plus", "plus")
        assert str(user.state.system) == "bm25:k1=1.4"
        await user.press("minus", "minus", "a", "down")
        assert str(user.state.system) == "bm25:stemmer=none"
        terms = tui_ir.open("classroom", stemmer="none").searcher().scope.inverted_index.terms
        assert f"{len(terms)} terms" in user.sees()


async def test_the_bar_says_the_letters_and_cuts_no_definition(explore):
    async with explore(size=(80, 24), model="tfidf:smart=atc.lpn") as user:
        assert "atc.lpn (augmented tf·idf·cosine)" in user.sees()
        await user.press("down", "m", "right")
        assert "query: log tf · probabilistic idf · no norm" in user.sees()
        for name, text in definitions_of(user.state.system.formula):
            assert f"{name} = {text}" in user.sees()


async def test_the_bar_and_the_measures_speak_spanish(explore):
    async with explore(size=(220, 30)) as user:
        await user.press("f9", "enter", "full_stop")
        assert "operador O  mínimo una" in user.sees()
    async with explore(["red apple", "green apple"]) as user:
        await user.press(*"apple", "enter", "3")
        assert "Juzgados@10" in user.sees()
