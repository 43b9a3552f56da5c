"""`python screenshots/make.py` drives the explorer and saves what it shows, beside this file."""

import asyncio
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from raster import draw_screen
from textual.pilot import Pilot

import tui_ir
from tui_ir.tui.app import Explorer
from tui_ir.tui.workbench.workbench import Workbench


class Shot(NamedTuple):
    name: str
    corpus: str
    size: tuple[int, int]
    keys: list[str]
    language: str = "en"


SHOTS = [
    Shot("search", "classroom", (120, 34), ["enter"]),
    Shot("index", "classroom", (120, 34), ["f2"]),
    Shot("evaluate", "classroom", (120, 34), ["f3"]),
    Shot("search-aula", "aula", (120, 34), ["enter"], "es"),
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


def main(language: str | None = None) -> None:
    if language:
        for shot in SHOTS:
            if shot.language == language:
                print(asyncio.run(take(shot)))
        return
    # Messages are translated as they are imported, so each language takes a process.
    for language in dict.fromkeys(shot.language for shot in SHOTS):
        with TemporaryDirectory() as home:
            settings = {"LANGUAGE": language, "TUI_IR_HOME": home}
            environment = {k: v for k, v in os.environ.items() if k != "NO_COLOR"} | settings
            subprocess.run([sys.executable, __file__, language], env=environment, check=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
