"""What a caption speaks of is on the screen, even on the smallest."""

import re
from dataclasses import replace

import pytest

from tui_ir.i18n import LANGUAGES
from tui_ir.teaching.lessons.catalogue import bundled_lessons
from tui_ir.tui.lesson.staging import stage

RANK = re.compile(r"\{rank ?([^{}]*)\}")
NAMING_RANKS = [
    replace(lesson, steps=[step for step in lesson.steps if not step.needs])
    for language in LANGUAGES
    for lesson in bundled_lessons(language)
    if RANK.search(lesson.path.read_text("utf-8"))
]


@pytest.mark.parametrize("lesson", NAMING_RANKS, ids=lambda x: f"{x.path.parent.name}-{x.name}")
async def test_a_document_named_by_its_rank_is_listed(explore, lesson):
    staged, unseen = stage(lesson), []
    async with explore(staged.slides[0].workbench, (80, 24)) as user:
        await user.play(staged)
        for slide in staged.slides:
            await user.settle()
            written = "" if slide.is_question else str(lesson.steps[slide.step - 1].caption)
            for id in RANK.findall(written):
                pane, index = user.app.tab.results, slide.workbench.collection.index
                id = id or index.id_of(pane.view.document)
                row = rf"^[ ▸]*{pane.view.results.ranking.rank_of(id)} .*\b{re.escape(id)} "
                if not (pane.display and re.search(row, user.sees(pane), re.MULTILINE)):
                    unseen.append((slide.step, id))
            await user.press("pagedown")
    assert not unseen
