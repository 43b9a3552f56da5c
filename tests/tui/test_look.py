import numpy as np
import pytest

from tui_ir.plumbing import preferences
from tui_ir.render.glyphs import in_ascii
from tui_ir.teaching.lessons.catalogue import find_lesson
from tui_ir.tui.handouts import screen_lines
from tui_ir.tui.lesson.staging import stage

HOSTILE = "[bold]x[/etc] \x1b[2J\x1b]0;pwned\x07 \u202eevil a[i]"


async def test_markup_and_escape_sequences_stay_text(explore):
    records = [{"id": HOSTILE, HOSTILE: f"sun {HOSTILE}", "text": f"sun {HOSTILE}"}]
    async with explore(records, size=(200, 40)) as user:
        screens = []
        for keys in ([*"sun [/etc]"], ["enter", "enter"], ["escape", "f2"], ["f1", "V"]):
            await user.press(*keys)
            screens.append(user.sees())
        for screen in screens:
            assert "[bold]x[/etc]" in screen
            assert not {"\x1b", "\x07", "\u202e"} & set(screen)


async def test_projector_and_ascii_modes_are_remembered(explore):
    async with explore(size=(80, 24)) as user:
        await user.press("f8", "f8", "down", "ctrl+t")
        screen = user.sees()
        assert screen.isascii() and "Postings" not in screen and "^t" in screen.splitlines()[0]
    assert preferences.recall() == {"theme": "light", "glyphs": "ascii"}
    async with explore(size=(80, 24)) as user:
        assert user.app.theme == "light" and user.sees().isascii()
        await user.press("f8", "ctrl+t")
        assert "Postings" in user.sees() and "█" in user.sees()


def contrast(style):
    """The ratio that the Web Content Accessibility Guidelines define."""
    colours = np.array([style.color.get_truecolor(), style.bgcolor.get_truecolor()]) / 255
    linear = np.where(colours <= 0.04045, colours / 12.92, ((colours + 0.055) / 1.055) ** 2.4)
    luminances = linear @ [0.2126, 0.7152, 0.0722] + 0.05
    return luminances.max() / luminances.min()


@pytest.mark.parametrize("theme", ["dark", "light"])
async def test_every_letter_can_be_read_on_a_projector(explore, folder, theme):
    preferences.remember(theme=theme)
    code = 'def storm(wind):  # rain\n    return "castle", 7 * wall\n'
    files = folder({"own/a.py": code, "own/b.md": "# Storm\n\nwind"}) / "own"
    query = ["ctrl+u", *"storm OR wind rain castle wall -bat", "enter", "z"]
    tours = {
        "classroom": [query, ["f2"], ["f3"], ["G", "enter"], ["q", "f4"], ["f5"]],
        files: [query, ["down"]],
    }
    for source, tour in tours.items():
        async with explore(source) as user:
            for keys in tour:
                await user.burst(*keys)
                pieces = [piece for line in screen_lines(user.app.screen) for piece in line]
                written = [piece for piece in pieces if any(map(str.isalnum, piece.text))]
                assert written and not [p for p in written if contrast(p.style) < 4.5]


def test_ascii_keeps_products_and_shades_apart():
    assert in_ascii("3·2.48 − ñ") == "3*2.48 - n"
    assert len(set(in_ascii("█▓▒▚▄░"))) == len(set(in_ascii("●▲■◆×▼"))) == 6


async def test_without_colour_each_term_has_a_texture_of_its_own(explore, monkeypatch):
    async with explore() as user:
        assert "▓" not in user.sees()
    monkeypatch.setenv("NO_COLOR", "1")
    async with explore() as user:
        await user.press("enter")
        assert "█ storm  ▓ wind  ▒ rain" in user.sees() and "█▓" in user.sees()


@pytest.mark.parametrize("keys", [["f8"], ["f8"] * 2, ["f8"] * 3, ["f9"], ["ctrl+t"]])
@pytest.mark.parametrize("in_lesson", [False, True])
async def test_digits_are_still_typed_after_a_change_of_look(explore, keys, in_lesson):
    async with explore(size=(80, 24)) as user:
        if in_lesson:
            await user.play(stage(find_lesson("tfidf")), 1)
            await user.press("slash")
        await user.press(*keys, "ctrl+u", *"2015")
        assert user.state.query == "2015" and not user.app.workbench.judgments.has_grades


@pytest.mark.parametrize("way", [["m"], ["tab"], ["f2", "tab"], ["f3", "tab"], ["W"]])
async def test_a_change_of_look_leaves_the_focus_where_it_is(explore, way):
    async with explore(size=(80, 24)) as user:
        await user.press("enter", *way)
        focused = user.app.focused
        for key in "f8", "f9", "f8", "ctrl+t", "f8":
            await user.press(key)
            assert user.app.focused is focused and focused.region


@pytest.mark.parametrize(("key", "title"), [("d", "─ Model"), ("b", "─ Query tree")])
async def test_a_key_that_asks_for_a_pane_shows_it_on_a_projector(explore, key, title):
    async with explore(size=(80, 24)) as user:
        await user.press("f8", "enter", key)
        assert title in user.sees()
        await user.press(key)
        assert title not in user.sees() and user.app.tab.results.has_focus


async def test_a_projector_shows_two_rankings_side_by_side(explore):
    async with explore(size=(80, 24)) as user:
        await user.press("f8", "enter", "c", *"bm")
        assert "bm25" in user.sees() and "pagerank" not in user.sees()
        await user.press("enter")
        assert any("─ tfidf" in line and "─ bm25" in line for line in user.sees().splitlines())
