"""One key means one thing, and the last line lists few of them."""

import pkgutil
from collections import defaultdict
from importlib import import_module

import pytest

import tui_ir.tui
from tui_ir import i18n


def every_binding():
    for found in pkgutil.walk_packages(tui_ir.tui.__path__, "tui_ir.tui."):
        for kind in vars(import_module(found.name)).values():
            if isinstance(kind, type) and kind.__module__ == found.name:
                yield from vars(kind).get("BINDINGS", ())


def test_a_key_has_one_name_on_every_tab():
    names = defaultdict(set)
    for binding in every_binding():
        for key in binding.key.split(","):
            is_letter = len(key) == 1 and key.isalpha()
            if is_letter or key in ("slash", "delete", "full_stop", "comma", "at", "number_sign"):
                names[key].add(binding.description)
    # These stand in for the arrows, and q leaves a sheet as it leaves the explorer.
    assert {key for key in names if len(names[key]) > 1} <= {"k", "q"}
    assert names["r"] == {"sort"}
    assert len({min(own) for own in names.values()}) == len(names)


@pytest.mark.parametrize("language", ["en", "es"])
async def test_the_last_line_lists_a_few_keys_and_ends_with_the_help(explore, language):
    i18n.speak(language)
    async with explore(size=(80, 24)) as user:
        for key in "enter", "f2", "f3", "f4", "f5":
            await user.press(key)
            [line] = user.app.key_bar.lines()
            keys = [segment.text.strip() for segment in line[:-1:2]]
            assert 3 <= len(keys) <= 7 and keys[-1] == "?"


async def test_a_legend_that_is_cut_ends_with_an_ellipsis(explore):
    async with explore(size=(80, 24)) as user:
        await user.type("castle automobile football storm wind")
        [title] = [line for line in user.sees().splitlines() if "Results" in line]
        assert "castle" in title and "wind" not in title and " … " in title


async def test_the_palette_runs_a_command_that_has_no_key(explore):
    async with explore(tab="evaluate") as user:
        await user.press("ctrl+p", *"any measure", "enter", *"RR", "enter")
        assert user.state.measure == "RR"
