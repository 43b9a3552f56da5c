import os
import tempfile

# Set before tui_ir is imported, so that neither the locale nor a preference changes its messages.
os.environ.update(LANGUAGE="en", TUI_IR_HOME=tempfile.gettempdir() + "/tui-ir-tests-no-home")

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("TUI_IR_HOME", str(home))
    return home


@pytest.fixture
def write(tmp_path):
    def write(name, text, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode(encoding))
        return path

    return write
