"""The package reads as its architecture says. `make lint` holds the direction of its imports."""

import ast
from collections import defaultdict
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGE, TESTS = ROOT / "tui_ir", ROOT / "tests"


def parsed(path):
    return ast.parse(path.read_text("utf-8"))


@pytest.fixture(scope="module")
def modules():
    return {path.relative_to(ROOT): parsed(path) for path in PACKAGE.rglob("*.py")}


def type_name(node):
    """The name of a public class or type alias."""
    name = node.name if isinstance(node, ast.ClassDef) else ""
    if isinstance(node, ast.Assign) and not isinstance(node.value, ast.Call):
        name = getattr(node.targets[0], "id", "")
    return name if name[:1].isupper() and not name.isupper() else None


def test_every_module_and_public_class_says_what_it_is(modules):
    silent = [
        f"{path} {getattr(node, 'name', '')}"
        for path, module in modules.items()
        for node in [module, *(n for n in module.body if isinstance(n, ast.ClassDef))]
        if not getattr(node, "name", "").startswith("_") and not ast.get_docstring(node)
        if path.name != "__main__.py"
    ]
    assert silent == []


def test_no_two_public_types_have_one_name(modules):
    homes = defaultdict(list)
    for path, module in modules.items():
        for name in filter(None, map(type_name, module.body)):
            homes[name].append(path)
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}


def test_the_engine_exports_nothing_that_only_it_uses(modules):
    exported, used = set(), set()
    for path, module in modules.items():
        imports = [node for node in ast.walk(module) if isinstance(node, ast.ImportFrom)]
        if "engine" not in path.parts:
            used |= {(node.module, alias.name) for node in imports for alias in node.names}
        elif path.name == "__init__.py":
            package = ".".join(path.parent.parts)
            exported |= {(package, alias.name) for node in imports for alias in node.names}
    assert exported and exported - used == set()


def test_a_file_of_tests_is_named_after_its_module_or_says_its_subject():
    strays = []
    for path in TESTS.rglob("test_*.py"):
        home, name = PACKAGE / path.parent.relative_to(TESTS), path.stem.removeprefix("test_")
        is_named = (home / f"{name}.py").exists() or ast.get_docstring(parsed(path))
        strays += [] if home.is_dir() and is_named else [path]
    assert strays == []
