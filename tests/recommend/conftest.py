import runpy
from pathlib import Path

# Test folders are not packages, so the front ends' fixtures cannot be imported.
_front = runpy.run_path(str(Path(__file__).parents[1] / "front" / "conftest.py"))
command, explore = _front["command"], _front["explore"]
