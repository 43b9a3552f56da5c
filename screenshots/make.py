"""`python screenshots/make.py` drives the explorer and saves what it shows, beside this file."""

import asyncio
import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from raster import draw_screen
from textual.pilot import Pilot

import tui_ir
from tui_ir.tui.app import Explorer
from tui_ir.workbench.workbench import Workbench


class Shot(NamedTuple):
    name: str
    corpus: str
    size: tuple[int, int]
    keys: list[str]


SHOTS = [
    Shot("search", "classroom", (120, 34), ["enter"]),
    Shot("index", "classroom", (120, 34), ["f2"]),
    Shot("evaluate", "classroom", (120, 34), ["f3"]),
    Shot("search-aula", "aula", (80, 24), ["enter"]),
]


async def take(shot: Shot) -> Path:
    app = Explorer(Workbench(tui_ir.open(shot.corpus)))
    async with app.run_test(size=shot.size) as pilot:
        await settle(app, pilot)
        for key in shot.keys:
            await pilot.press(key)
            await settle(app, pilot)
        # Textual's one public export is an SVG that fetches its font, which GitHub blocks.
        lines = app.screen._compositor.render_strips()
    path = Path(__file__).with_name(f"{shot.name}.png")
    draw_screen(lines).save(path, optimize=True)
    return path


async def settle(app: Explorer, pilot: Pilot[None]) -> None:
    await pilot.pause()
    while app.drawing.busy:
        await pilot.pause(0.01)
    await pilot.pause()


def main() -> None:
    os.environ.pop("NO_COLOR", None)
    with TemporaryDirectory() as home:
        os.environ["TUI_IR_HOME"] = home
        for shot in SHOTS:
            print(asyncio.run(take(shot)))


if __name__ == "__main__":
    main()
