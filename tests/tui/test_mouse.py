"""The mouse, by the events that a terminal sends for it."""

from textual import events

import tui_ir


async def mouse(user, pane, row, *kinds):
    x, y = pane.content_region.x + 5, pane.content_region.y + row
    for kind in kinds:
        user.app.post_message(kind(None, x, y, 0, 0, 1, False, False, False, x, y))
    await user.settle()


async def test_the_wheel_moves_a_click_selects_and_a_double_click_opens(explore):
    hits = tui_ir.open("classroom").search("storm wind rain")
    click = events.MouseDown, events.MouseUp
    async with explore() as user:
        results = user.app.tab.results
        await mouse(user, results, 0, *[events.MouseScrollDown] * 3)
        assert f"Why document {hits[3].id} " in user.sees()
        await mouse(user, results, 3, *click)
        assert f"Why document {hits[1].id} " in user.sees() and results.has_focus
        await mouse(user, results, 5, *click, *click)
        assert f"Document {hits[2].id} " in user.sees()
