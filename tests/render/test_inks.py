import tui_ir
from tui_ir.render.inks import Inks, legend
from tui_ir.render.results import hit_lines
from tui_ir.render.text import plain


def test_a_long_query_has_five_colours_and_a_grey_share():
    ranking = tui_ir.open("classroom").search("storm wind rain castle stone wall fox wolf ball bat")
    inks = Inks(ranking)
    pieces = [piece for line in hit_lines(ranking, range(10), inks, 120) for piece in line]
    assert len({piece.style for piece in pieces if "█" in piece.text}) == 6
    assert not set("▓▒▚░") & set(plain(pieces))
    assert plain(legend(inks, 200)).endswith("■ 5 more")


def test_terms_are_shown_as_words_and_added_ones_as_added():
    ranking = tui_ir.open("aula").search("mecánicos bicicletas", model="bm25:feedback=rm3")
    shown = plain(legend(Inks(ranking), 200))
    assert shown.startswith("■ mecánicos ") and shown.endswith(" added") and "+ " in shown
    assert Inks(tui_ir.open("aula").search("bicicletas"))["biciclet"].name() == "bicicletas"
