import pytest

from tui_ir.recommend import open_ratings


@pytest.mark.parametrize("size", [(80, 17), (80, 24), (140, 40)])
async def test_all_of_films_and_a_prediction_fit(explore, size):
    films = open_ratings("films")
    async with explore("films", size, tab="recommend") as user:
        screen, prediction = user.sees(), films.explain("u1", "6")
        assert all(name in screen for name in ("u1", "u8", "Slow Orbit", "Something in"))
        assert f"{prediction.score:.3f}" in user.sees(user.app.tab.why)
        assert f"{prediction.parts[3].weight:.3f}" in user.sees(user.app.tab.why)


async def test_the_top_follows_an_edit_and_the_file_does_not(explore):
    films = open_ratings("films")
    edited = films.with_rating("u1", "6", 1).recommend("u1")[0]
    async with explore("films", (80, 24), tab="recommend") as user:
        tab = user.app.tab
        before = user.sees(tab.top)
        await user.press("1")
        assert "*1" in user.sees(tab.matrix) and "Silent" not in user.sees(tab.top)
        assert "liked by u2 0.577 + u7 0.577" in before and "1.155" in before
        assert f"{sum(vote.similarity for vote in edited.votes):.3f}" in user.sees(tab.top)
        await user.press("9")
        assert "from 1 to 5" in user.sees()
        await user.press("enter", "2", "full_stop", "5", "enter")
        assert "2.5" in user.sees(tab.matrix)
        await user.press("u", "u")
        assert user.sees(tab.top) == before
    assert len(open_ratings("films").ratings) == len(films.ratings)


async def test_models_neighbours_and_evaluation(explore):
    async with explore("films", (80, 24), tab="recommend") as user:
        await user.press("m", "m", "tab", "down", "down", "down", "enter")
        assert (user.state.recommender, user.state.cell) == ("user-knn", ("u2", "6"))
        await user.press("escape", "slash", "8", "enter")
        assert "u8 has no ratings" in user.sees()
        await user.press("c")
        assert "most popular" in user.sees()


async def test_a_source_without_ratings_offers_films(explore):
    async with explore("classroom", (80, 24), tab="recommend") as user:
        await user.press("1", "m", "tab", "right", "enter")
        assert "classroom has no ratings" in user.sees()
        await user.press("o", "enter")
        assert "Slow Orbit" in user.sees()


async def test_a_large_matrix_scrolls_and_names_are_not_markup(explore, write):
    write("shop/items.txt", "words")
    rows = "".join(
        f"[/u{n}],i{(n + j) % 50},{1 + n * j % 5}\n" for n in range(40) for j in range(5)
    )
    folder = write("shop/ratings.csv", "user,item,rating\n" + rows).parent
    async with explore(folder, (80, 24), tab="recommend") as user:
        await user.press("end", *["right"] * 5)
        assert "[/u5]" in user.sees(user.app.tab.matrix) and user.state.cell == ("[/u5]", "i43")
        await user.pilot.click(user.app.tab.matrix, offset=(46 - 3, 2))
        await user.settle()
        assert user.state.cell[1] != "i43"
