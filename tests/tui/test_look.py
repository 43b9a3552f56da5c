from tui_ir.plumbing import preferences
from tui_ir.render.glyphs import in_ascii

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
