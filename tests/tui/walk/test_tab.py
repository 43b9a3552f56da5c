import tui_ir
from tui_ir.tui.workbench.workbench import Workbench


async def test_keys_step_play_and_adjust_a_step_through(explore):
    bench = Workbench(tui_ir.open("classroom"))
    bench.change(walk="skips", frame=999)
    async with explore(bench, (80, 24), tab="walk") as user:
        tab = user.app.tab
        assert "step 12 of 12" in user.sees()
        await user.press("home", "left", "right", "right", "left")
        assert user.state.frame == 1 and "11 = 11" in user.sees()
        await user.press("space")
        assert "pause" in user.sees()
        tab.play_on()
        await user.settle()
        await user.press("space")
        assert user.state.frame == 3 and "play" in user.sees()
        await user.press("end", "down", "up")
        assert (user.state.knob, user.state.frame) == (3, -1)
        await user.press("slash", "ctrl+u", *"ball", "enter")
        assert user.state.frame == 0 and "ball AND" in user.sees()
