"""Lessons as they are played: the bundled ones, and those that a lecturer writes."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

import tui_ir
from tui_ir import i18n
from tui_ir.i18n import LANGUAGES
from tui_ir.render.text import plain
from tui_ir.teaching.lessons.captions import caption_lines
from tui_ir.teaching.lessons.catalogue import bundled_lessons, find_lesson
from tui_ir.teaching.lessons.script import read_lesson
from tui_ir.tui.lesson.scene import PANES
from tui_ir.tui.lesson.staging import stage
from tui_ir.tui.requests import Follow
from tui_ir.tui.workbench.workbench import Workbench

FRUIT = ["red apple", "green apple", "red wine", "white wine"]


def workbench(source=FRUIT):
    return Workbench(tui_ir.open(source, language="en"))


EVERY_LESSON = [lesson for language in LANGUAGES for lesson in bundled_lessons(language)]


OWN_LESSON = """# Mine
source: notes.txt

## One
query: sun
show: results | postings

Note: {matches} of {documents} match, and `sun` has df {df sun}.

## Two
ask: And the sea?
query: sea

Document {top} scores {score}.
"""


CARRYING = """# Mine
```pets/corpus.tsv
a\t*cat* and *dog*
b\tdog
## c\tbird
```
```counts.txt
term A B
sand 4 0
tide 3 5
```

## Words
source: pets
query: cat
show: text

Of {documents}, *one* is **best**, as 2 * 3 * 4 and `c*t*` are not:

- {title}
- the next,
  on two lines

$$ tf * idf * 2

## Counts
matrix: counts.txt
query: tide

{top} has {tf tide}.
"""


@pytest.fixture
def own_lesson(write):
    write("notes.txt", "sun sea\nsun\nbread\n")
    return write("mine.txt", OWN_LESSON)


def test_both_languages_have_the_same_lessons():
    english, spanish = (
        [(x.name, len(x.steps)) for x in bundled_lessons(code)] for code in LANGUAGES
    )
    assert english == spanish and len(english) >= 12
    assert all(5 <= steps <= 14 for _name, steps in english)


@pytest.mark.parametrize("lesson", EVERY_LESSON, ids=lambda x: f"{x.path.parent.name}-{x.name}")
async def test_every_lesson_plays_on_a_projector(explore, lesson):
    i18n.speak(lesson.path.parent.name)
    staged = stage(replace(lesson, steps=[step for step in lesson.steps if not step.needs]))
    async with explore(staged.slides[0].workbench, (80, 24)) as user:
        await user.press("f8")
        await user.play(staged)
        await user.settle()
        for slide in staged.slides:
            assert user.app.shown == slide.scene.shown(projected=True)
            assert user.app.tab_name == slide.scene.tab
            assert not slide.scene.panes or user.app.tab.featured == slide.scene.panes
            lines = caption_lines(slide.caption, 78)
            assert " ".join(" ".join(map(plain, lines)).split()) in " ".join(user.sees().split())
            assert f" {slide.step}/{staged.slides[-1].step}  {slide.title}" in user.sees()
            assert slide.scene.is_text or len(lines) <= 2
            await user.press("pagedown")


async def test_a_step_of_text_has_lists_emphasis_and_a_formula(explore, write):
    staged = stage(read_lesson(write("mine.txt", CARRYING)))
    marked = [piece for piece in staged.slides[0].caption[0].pieces if piece[0]]
    assert marked == [("em", "one"), ("strong", "best"), ("code", "c*t*")]
    async with explore(staged.slides[0].workbench, (80, 24)) as user:
        await user.play(staged)
        await user.settle()
        lines = [line.strip() for line in user.sees().splitlines() if line.strip()]
        assert lines[2:-1] == [
            "Of 3, one is best, as 2 * 3 * 4 and c*t* are not:",
            "• *cat* and *dog*",
            "• the next, on two lines",
            "tf * idf * 2",
        ]
        await user.press("pagedown")
        assert "B has 5." in user.sees() and "Results" in user.sees()


async def test_a_projector_shows_only_the_details_that_a_step_asks_for(explore, write):
    steps = (
        "## A\nsource: classroom\ntopic: 6\nshow: results\n\nA.\n## B\nwith: measures model\n\nB."
    )
    staged = stage(read_lesson(write("mine.txt", steps)))

    def details():
        return [word for word in (" ms", "nDCG", "smart", "F2") if word in user.sees()]

    async with explore(staged.slides[0].workbench, (80, 24)) as user:
        await user.play(staged)
        await user.settle()
        assert details() == [" ms", "nDCG", "smart", "F2"]
        await user.press("f8")
        assert details() == [] and "F6" not in user.sees()
        await user.press("pagedown")
        assert details() == ["nDCG", "smart"]
        await user.press("tab")
        assert "F2" in user.sees()
        await user.press("f7", "f1")
        assert " ms" in user.sees()


async def test_a_step_through_in_a_lesson_has_one_narrator_and_one_counter(explore, write):
    steps = "## A\nwith:\nwalk: edits\nquery: cat cut\n\nMine."
    staged = stage(read_lesson(write("mine.txt", steps)))
    async with explore(staged.slides[0].workbench, (80, 24)) as user:
        await user.play(staged)
        await user.settle()
        assert "Each cell" not in user.sees() and "step 1 of" not in user.sees()
        await user.press("right")
        assert "step 2 of" in user.sees()


async def test_a_merge_in_a_lesson_hides_its_log_until_the_class_steps(explore, write):
    steps = "## A\nsource: classroom\nwith:\nwalk: merge\nquery: stone AND wall\nframe: 4\n\nMine."
    staged = stage(read_lesson(write("mine.txt", steps)))
    async with explore(staged.slides[0].workbench, (80, 30)) as user:
        await user.play(staged)
        await user.settle()
        assert "comparisons: 3" in user.sees() and "move on" not in user.sees()
        await user.press("right")
        assert "move on" in user.sees()


def test_figures_read_well_in_a_spanish_sentence(folder):
    texts = "".join(f"a{n}\tw{n} w{n} w{n} x y z\nb{n}\tw{n}\n" for n in range(14))
    queries, qrels = (
        "".join(f.format(n) for n in range(14)) for f in ("{0}\tw{0}\n", "{0} 0 b{0} 1\n")
    )
    root = folder({"c/corpus.tsv": texts, "c/queries.tsv": queries, "c/qrels.txt": qrels})
    steps = "source: c\n\n## A\nmodel: tfidf:smart=nnn.nnn\nquery: w1\n\nSuma {score}.\n\n"
    steps += "## B\ntab: evaluate\ncompare: bm25:b=1\n\nCon p = {p}."
    (root / "mine.txt").write_text(steps, "utf-8")
    i18n.speak("es")
    slides = stage(read_lesson(root / "mine.txt")).slides
    said = [plain(caption_lines(slide.caption, 78)[0]) for slide in slides]
    assert said == ["Suma 3.", "Con p < 0,001."]


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_bm25_lesson_changes_the_idf_only_where_it_says_so(language):
    (lesson,) = (one for one in bundled_lessons(language) if one.name == "bm25")
    slides = stage(lesson).slides
    idfs = [slide.scene.state.system.idf.evaluate({"N": 5, "df": 3}) for slide in slides]
    (changed,) = (slides[n + 1] for n in np.flatnonzero(np.diff(idfs)))
    assert idfs[0] == pytest.approx(np.log(5 / 3)) and "idf" in changed.title


def test_the_figure_p_is_the_share_of_sign_flips_as_far_from_zero(write):
    steps = "## A\nsource: classroom\ntab: evaluate\nmodel: lsa:k=8\ncompare: tfidf\n\np is {p}."
    staged = stage(read_lesson(write("mine.txt", steps)))
    corpus = staged.slides[0].workbench.collection
    ours, theirs = (corpus.evaluate(model).values["AP"] for model in ("lsa:k=8", "tfidf"))
    sums = abs(np.array(list(product((1, -1), repeat=len(ours)))) @ (ours - theirs))
    share = np.mean(sums >= sums[0] - 1e-9)
    assert plain(caption_lines(staged.slides[0].caption, 78)[0]) == f"p is {share:.3f}."


async def test_the_class_predicts_wanders_off_and_returns(explore, own_lesson):
    best = tui_ir.open(own_lesson.with_name("notes.txt")).search("sea")[0]
    async with explore(size=(80, 24)) as user:
        await user.press("f5", "ctrl+p", *"from a file", "enter", *str(own_lesson), "enter")
        await user.settle()
        assert "Note: 2 of 3 match, and sun has df 2." in user.sees()
        await user.press("pagedown")
        assert "And the sea?" in user.sees() and user.state.query == "sun"
        await user.press("pagedown", "slash", *" bread")
        assert f"Document 1 scores {best.score:.3f}" in user.sees() and "F6" in user.sees()
        await user.press("f6")
        assert user.state.query == "sea"
        await user.press("f7")
        assert user.app.tab_name == "learn" and user.app.lesson is None


@pytest.mark.parametrize(
    "right, wrong, line, cause",
    [
        ("query: sun", "qeury: sun", 5, "try query"),
        ("results | postings", "results | curve", 6, "this tab has"),
        ("{df sun}", "{open('x')}", 8, "open"),
        ("query: sea", "model: bm25:b=7", 12, "b must be"),
        ("query: sea", "document: 9", 12, "“9”"),
        ("notes.txt", "gone.txt", 2, "no such file"),
        ("query: sea", "needs: magic", 12, "is no extra"),
        ("query: sea", "with: sparkle", 12, "is no detail"),
        ("query: sea", "```../out.txt", 12, "a new file's name"),
        ("query: sea", "```/out.txt", 12, "a new file's name"),
        ("query: sea", "```a\n```\n```a/b\n```", 14, "a new file's name"),
        ("query: sea", "```open.txt", 12, "at its end"),
        ("{top}", "{top 7}", 14, "rank 7"),
    ],
)
def test_a_mistake_is_reported_with_its_line(command, own_lesson, right, wrong, line, cause):
    own_lesson.write_text(OWN_LESSON.replace(right, wrong))
    message = command.refusal("lesson", own_lesson)
    assert f"mine.txt, line {line}:" in message and cause in message


def test_lessons_are_listed_one_a_line(command):
    names = [line.split()[0] for line in command("lesson").splitlines()]
    assert names == [lesson.name for lesson in bundled_lessons()]


async def test_a_recorded_view_plays_back_the_same(explore, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with explore() as user:
        await user.press(*"castle -wall", "enter", "down", "a", "a", "enter", "z")
        await user.press("ctrl+r", "enter", *"{matches} found", "enter")
        first = user.app.scene
        await user.press("f3", "down", "ctrl+r", "enter", "enter")
        second = user.app.scene
    one, two = stage(read_lesson(tmp_path / "lesson.txt")).slides
    for name in "query", "system", "doc", "examined":
        assert getattr(one.scene.state, name) == getattr(first.state, name)
        assert getattr(two.scene.state, name) == getattr(second.state, name)
    assert (one.scene.panes, two.scene.tab) == ((("results",),), "evaluate")
    assert (
        plain(caption_lines(one.caption, 78)[0])
        == f"{tui_ir.open('classroom').search('castle -wall', first.state.system).total} found"
    )


async def test_the_panes_that_lessons_name_exist(explore):
    async with explore() as user:
        for tab, names in PANES.items():
            await user.send(Follow(tab))
            assert set(names) <= {pane.id for pane in user.app.tab.panes}


async def test_tab_moves_among_a_steps_panes_before_it_leaves_them(explore, own_lesson):
    staged = stage(read_lesson(own_lesson))
    async with explore(staged.slides[0].workbench, (80, 24)) as user:
        await user.play(staged)
        await user.settle()
        await user.press("tab")
        assert user.app.focused is user.app.tab.postings
        assert user.app.tab.featured == (("results", "postings"),)


async def test_a_lesson_survives_a_q_and_gives_back_the_users_source(explore):
    async with explore(own := workbench()) as user:
        await user.press(*"wine", "enter")
        await user.play(stage(find_lesson("tfidf")))
        await user.press("q")
        assert user.app.is_running and "F7 ends the lesson" in user.sees()
        await user.press("f7", "f1")
        assert user.app.workbench is own and user.state.query == "wine"
