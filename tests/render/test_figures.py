import numpy as np
import pypdfium2
import pytest

import tui_ir
from tui_ir.cli.main import main
from tui_ir.render.chart import Axis, Chart, Series
from tui_ir.render.palette import ink


def test_a_pdf_has_the_charts_words_as_they_were_written(tmp_path):
    line = Series(r"_cost $\x$", np.array([0, 1.0]), np.array([0, 1.0]), ink(0))
    tui_ir.save_plot(Chart([line], Axis("recall"), Axis("precision")), tmp_path / "c.pdf")
    document = pypdfium2.PdfDocument(tmp_path / "c.pdf")
    text = document[0].get_textpage().get_text_range()
    document.close()
    assert r"cost $\x$" in text and "recall" in text


def test_commands_save_figures(command, tmp_path):
    command("sweep", "classroom", "k1", "b", "--model", "bm25", "--plot", tmp_path / "map.png")
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")
    assert "no chart" in command.refusal("search", "classroom", "storm", "--format", "pdf")


def test_eval_writes_its_curves_as_a_figure(capsysbinary):
    assert main(["eval", "classroom", "--format", "pdf"]) == 0
    assert capsysbinary.readouterr().out.startswith(b"%PDF")


def test_a_missing_extra_is_named_and_nothing_is_written(monkeypatch, tmp_path):
    monkeypatch.setattr("tui_ir.plumbing.extras.is_installed", lambda _extra: False)
    with pytest.raises(tui_ir.Error, match=r"tui-ir\[figures\]"):
        tui_ir.save_plot(tui_ir.open("classroom").evaluate(), tmp_path / "c.png")
    assert not list(tmp_path.iterdir())


async def test_the_handout_key_saves_a_panes_chart(explore, tmp_path):
    async with explore(tab="evaluate") as user:
        while not any(isinstance(one, Chart) for one in user.app.focused.exhibits()):
            await user.press("tab")
        await user.press("ctrl+s", "ctrl+u", *str(tmp_path / "c.pdf"), "enter")
    assert (tmp_path / "c.pdf").read_bytes().startswith(b"%PDF")
