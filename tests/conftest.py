import asyncio
import json
import os
import shlex
import sys
import tempfile
from contextlib import asynccontextmanager

# Set before tui_ir is imported, so that neither the locale nor a preference changes its messages.
os.environ.update(LANGUAGE="en", TUI_IR_HOME=tempfile.gettempdir() + "/tui-ir-tests-no-home")

import pytest
from hypothesis import settings
from textual.events import Key
from textual.keys import key_to_character

import tui_ir
from tui_ir import i18n
from tui_ir.cli.main import main
from tui_ir.render.text import plain
from tui_ir.tui.app import Explorer
from tui_ir.tui.handouts import screen_lines
from tui_ir.tui.lesson.bar import PlayLesson
from tui_ir.tui.workbench.workbench import Workbench

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("TUI_IR_HOME", str(home))
    yield home
    i18n.speak("en")


@pytest.fixture
def write(tmp_path):
    def write(name, text, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode(encoding))
        return path

    return write


@pytest.fixture
def folder(write, tmp_path):
    def folder(files):
        for name, text in files.items():
            write(name, text)
        return tmp_path

    return folder


class User:
    """Someone at the explorer's keyboard."""

    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def state(self):
        return self.app.workbench.state

    async def settle(self):
        # A change of layout takes a round of messages for each level of widgets.
        quiet = 0
        while quiet < 4 and self.app.is_running:
            busy = self.app.is_working or self.app.keyboard.waiting
            await self.pilot.pause(0.002 if busy else 0)
            quiet = 0 if busy else quiet + 1

    async def send(self, request):
        self.app.post_message(request)
        await self.settle()

    async def play(self, staged, number=0):
        await self.send(PlayLesson(staged, number))

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.settle()

    async def burst(self, *keys):
        """All the keys arrive before the explorer has seen the first."""
        for key in keys:
            character = {"plus": "+", "slash": "/"}.get(key) or key_to_character(key)
            self.app.post_message(Key("space" if key == " " else key, character))
        await self.settle()

    async def waits_to_see(self, *texts):
        async with asyncio.timeout(60):
            while not all(text in self.sees() for text in texts):
                await self.pilot.pause(0.01)

    async def type(self, text):
        await self.press(*text)

    def sees(self, pane=None):
        """The text of one pane, or of the whole screen."""
        if pane is not None:
            return "\n".join(map(plain, pane.lines()))
        return "\n".join(map(plain, screen_lines(self.app.screen)))


@pytest.fixture
def explore(monkeypatch):
    async def at_once(*_arguments, **_options):
        """Pilot waits for an idle processor after each key; `settle` waits for the app instead."""

    monkeypatch.setattr("textual.app.wait_for_idle", at_once)
    # No key may start the editor or the browser of whoever runs the tests.
    monkeypatch.setenv("VISUAL", shlex.join([sys.executable, "-c", "pass"]))
    monkeypatch.setattr("webbrowser.open", lambda _url: True)

    @asynccontextmanager
    async def explore(source="classroom", size=(140, 40), model=None, tab="search"):
        bench = source if isinstance(source, Workbench) else Workbench(tui_ir.open(source), model)
        async with Explorer(bench, tab).run_test(size=size) as pilot:
            user = User(pilot)
            await user.settle()
            yield user

    return explore


@pytest.fixture
def command(capsys):
    class Command:
        def __call__(self, *words):
            status = main([str(word) for word in words])
            out, self.notes = capsys.readouterr()
            assert status == 0, self.notes
            return out

        def json(self, *words):
            return json.loads(self(*words, "--json"))

        def refusal(self, *words):
            try:
                status = main([str(word) for word in words])
            except SystemExit as exit:
                status = exit.code
            out, notes = capsys.readouterr()
            assert status and not out
            return notes.splitlines()[-1]

    return Command()
