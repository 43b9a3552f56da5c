"""`python screenshots/make.py` drives the explorer and saves what it shows, beside this file."""

import asyncio
import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from raster import draw_screen
from textual.pilot import Pilot

import tui_ir
from tui_ir import i18n
from tui_ir.tui.app import Explorer
from tui_ir.tui.handouts import screen_lines
from tui_ir.tui.workbench.workbench import Workbench


class Shot(NamedTuple):
    name: str
    corpus: str
    size: tuple[int, int]
    keys: list[str]
    language: str = "en"
    is_recording: bool = False


_KEY_MS, _LOOK_MS = 200, 2200
# Type a query, open a score, change the weighting, and see what that did to the measures.
TOUR = [*"castle walls", "enter", "down", "w", "escape", "plus", "f3"]
SHOTS = [
    Shot("tour", "classroom", (100, 30), TOUR, is_recording=True),
    Shot("index", "classroom", (120, 34), ["f2"]),
    Shot("evaluate", "classroom", (120, 34), ["f3"]),
    Shot("search-aula", "aula", (120, 34), ["enter"], "es"),
]


async def save(shot: Shot) -> Path:
    i18n.speak(shot.language)
    app = Explorer(Workbench(tui_ir.open(shot.corpus)))
    async with app.run_test(size=shot.size) as pilot:
        await settle(app, pilot)
        # Textual's one public export is an SVG that fetches its font, which GitHub blocks.
        screens = []
        for key in shot.keys:
            await pilot.press(key)
            await settle(app, pilot)
            screens.append(screen_lines(app.screen))
    path = Path(__file__).with_name(shot.name)
    if not shot.is_recording:
        draw_screen(screens[-1]).save(path := path.with_suffix(".png"), optimize=True)
        return path
    first, *others = map(draw_screen, screens)
    typed = shot.keys.index("enter")
    pauses = [_KEY_MS] * typed + [_LOOK_MS] * (len(screens) - typed)
    path = path.with_suffix(".gif")
    first.save(path, save_all=True, append_images=others, duration=pauses, loop=0)
    return path


async def settle(app: Explorer, pilot: Pilot[None]) -> None:
    await pilot.pause()
    while app.is_working or app.keyboard.waiting:
        await pilot.pause(0.01)
    await pilot.pause()


def main() -> None:
    os.environ.pop("NO_COLOR", None)
    with TemporaryDirectory() as home:
        os.environ["TUI_IR_HOME"] = home
        for shot in SHOTS:
            print(asyncio.run(save(shot)))


if __name__ == "__main__":
    main()
