import numpy as np
import pytest
from rich.style import Style

import tui_ir
from tui_ir.render.text import plain
from tui_ir.teaching.lessons.catalogue import find_lesson
from tui_ir.teaching.steps.angles import Angles
from tui_ir.teaching.steps.plane import Plane, scale_for
from tui_ir.tui.lesson.staging import stage


def picture(step):
    walk = Angles(tui_ir.open("aula").searcher(), "chocolate azúcar")
    return "\n".join(map(plain, walk.draw(step, 76, 16)))


def test_angles_are_true_on_a_plane_that_is_not_square():
    extent = np.array([9.0, 3.0])
    plane = Plane(extent, scale_for(extent, 70, 14))
    plane.write(np.zeros(2), "O", Style())
    plane.write(np.array([3.0, 3.0]), "T", Style())
    lines = list(map(plain, plane.lines("x", "y")))
    (left, low), (right, high) = (
        next((line.index(mark), y) for y, line in enumerate(lines) if mark in line) for mark in "OT"
    )
    assert right - left == pytest.approx(2 * (low - high), abs=1) and right - left > 15


def test_tips_that_coincide_are_both_named():
    assert " B=D " in picture(5) and " C=Z " in picture(5)


def test_the_last_table_keeps_both_coordinates():
    # chocolate twice at ln(60/5), and azúcar once at ln(60/6).
    assert "4.970  2.303" in picture(-1)


async def test_a_lesson_speaks_alone_until_the_class_steps_on(explore, write):
    step = "## Two axes\nwalk: angles\nquery: castle tower\nframe: 5\nshow: picture\n\nLook.\n"
    staged = stage(
        find_lesson(str(write("angles.txt", f"# Angles\n\nsource: classroom\n\n{step}")))
    )
    async with explore(staged.slides[0].workbench, (80, 24)) as user:
        await user.play(staged)
        await user.settle()
        assert "19°" in user.sees() and "The angle ignores length" not in user.sees()
        await user.press("right")
        assert "Divide each vector" in user.sees()
