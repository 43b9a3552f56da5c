"""Tuning a system in the explorer, and saving it with its grades."""

import shutil

import pytest
from pytest import approx

import tui_ir
from tui_ir.errors import SourceError

NOTES = {
    "docs/re.txt": "a regular expression matches text",
    "faq.txt": "regex or not",
    "howto.txt": "write a regular expression",
    "bread.txt": "flour and water",
}


def figure(system):
    return f"{tui_ir.open('classroom').evaluate(system).mean['AP']:.4f}"


@pytest.mark.parametrize("size", [(80, 24), (140, 40)])
async def test_a_fix_is_applied_with_one_key(explore, size):
    async with explore(size=size, model="bm25", tab="evaluate") as user:
        await user.press("w")
        assert "car repair" in user.sees(user.app.tab.diagnosis).splitlines()[0]
        await user.press("enter")
        assert "automobile" in user.sees() and "flatters" in user.sees()
        await user.press("enter", "escape")
        assert "automobile" in user.state.system.stated("same")
        assert "the worst topics" in user.sees() and figure(user.state.system) in user.sees()
        await user.press("w")
        assert "Diagnosis" not in user.sees()


@pytest.mark.parametrize("model", ["boolean", "lsa", "bm25+ql", "bm25:from=grades", "jaccard"])
async def test_any_kind_of_system_is_diagnosed_and_edited(explore, model):
    async with explore(size=(60, 12), model=model, tab="evaluate") as user:
        await user.press("w", "enter")
        assert "Diagnosis · topic" in user.sees()
        await user.press("W", "a", "f1", "enter", "M", "enter")
        assert user.state.system.name == "formula" and "Document weight" not in user.sees()


async def test_measures_follow_synonyms_and_stop_words(explore):
    async with explore(model="bm25", tab="evaluate") as user:
        await user.burst("W", *"car", "comma", *" automobile")
        assert figure('bm25:same="car, automobile"') in user.sees(user.app.tab.measures)
        await user.burst("down", *"bats", "enter")
        assert str(user.state.system) == 'bm25:same="car, automobile",stop=bats'
        assert "More stop words" not in user.sees()
        await user.press("W", "ctrl+u")
        assert str(user.state.system) == "bm25:stop=bats"
        await user.press("escape")
        assert user.state.system.stated("same") == "car, automobile"


async def test_measures_follow_a_file_of_synonyms_that_is_edited_elsewhere(explore, write):
    model = f"bm25:synonyms={write('synonyms.txt', 'sun, star')}"
    async with explore(model=model, tab="evaluate") as user:
        write("synonyms.txt", "car, automobile")
        await user.press("f3")
        assert figure('bm25:same="car, automobile"') in user.sees(user.app.tab.measures)


async def test_a_formula_is_measured_at_each_key_and_a_mistake_waits(explore):
    async with explore(model="bm25", tab="evaluate") as user:
        await user.press("M", "ctrl+u", *"tf")
        assert figure('formula:document="tf"') in user.sees(user.app.tab.measures)
        await user.press(*"/(tf-1)", "enter")
        assert "division by zero" in user.sees()
        await user.press("ctrl+u", *"tf?2")
        assert [marked[1:] for marked in user.app.focused.highlighter.spans] == [(2, 3)]
        assert user.state.system.stated("document") == "tf"
        await user.press("escape")
        assert str(user.state.system) == "bm25" and "Document weight" not in user.sees()


async def test_an_edited_topic_keeps_its_grades_in_view(explore):
    async with explore() as user:
        await user.press("enter", "t", *"car", "enter", "/", "end", *" garage")
        assert "trial with the grades of topic 6" in user.sees() and "✓" in user.sees()
        await user.press("ctrl+u", *"car")
        assert "trial" not in user.sees() and "✓" not in user.sees()


async def test_why_one_result_beats_another(explore):
    async with explore() as user:
        first, second = tui_ir.open("classroom").search(user.state.query)[:2]
        await user.press("enter", "down", "X", "enter")
        assert f"{second.id} loses to {first.id}" in user.sees()
        assert f"{second.score - first.score:+.3f}" in user.sees()


async def test_a_saved_system_gives_its_figure_in_a_copy_of_the_folder(
    explore, folder, command, tmp_path_factory, monkeypatch
):
    source = folder(NOTES | {"my notes.txt": "regular expression tips", "broken.pdf": "no"})
    log = tui_ir.open(source).judgments()
    topic = log.add_topic("regex")
    for id, grade in ("howto.txt", 3), ("my notes.txt", 2), ("faq.txt", 0):
        log.grade(topic, id, grade)
    async with explore(source, tab="evaluate") as user:
        await user.burst("W", *"regex", "comma", *" regular expression", "enter", "K", "enter")
        assert "3 new grades" in user.sees()
        seen = user.app.tab.view.overall[0].mean
    assert list(tui_ir.open(source).judgments().topics) == [topic.id]

    clone = shutil.copytree(source, tmp_path_factory.mktemp("elsewhere") / "clone")
    monkeypatch.setenv("TUI_IR_HOME", str(tmp_path_factory.mktemp("colleague")))
    default, tuned = command.json("eval", clone)["systems"]
    assert tuned["mean"] == approx(seen) and seen["nDCG@10"] > default["mean"]["nDCG@10"]

    corpus = tui_ir.open(clone)
    assert len(corpus) == len(NOTES) + 1
    corpus.judgments().grade(topic.id, "docs/re.txt", 1)
    corpus.save_grades()
    assert len(tui_ir.open(clone).qrels[topic.id]) == 4


def test_saving_grades_keeps_what_was_added_to_their_files_meanwhile(folder):
    source = folder(NOTES)
    corpus = tui_ir.open(source)
    log = corpus.judgments()
    log.grade(mine := log.add_topic("regex"), "faq.txt", 1)
    saved = corpus.save_grades(log).folder
    with (saved / "topics.jsonl").open("a") as topics, (saved / "qrels.txt").open("a") as qrels:
        topics.write('{"id": "b", "query": "flour", "owner": "bakery"}\n')
        qrels.write("b 0 bread.txt 2\n")
    log.grade(mine, "howto.txt", 2)
    log.grade(later := log.add_topic("text"), "docs/re.txt", 1)
    corpus.save_grades(log)
    reopened = tui_ir.open(source)
    assert [topic.query for topic in reopened.topics.values()] == ["regex", "flour", "text"]
    assert reopened.qrels == {
        mine.id: {"faq.txt": 1, "howto.txt": 2},
        "b": {"bread.txt": 2},
        later.id: {"docs/re.txt": 1},
    }
    assert '"owner": "bakery"' in (saved / "topics.jsonl").read_text()


def test_saved_grades_follow_the_log_and_spare_a_colleague_s(folder, command):
    source = folder(NOTES)
    log = tui_ir.open(source).judgments()
    topic = log.add_topic("regex").id
    for name in "faq.txt", "howto.txt", "docs/re.txt":
        log.grade(topic, name, 1)
    qrels = tui_ir.open(source).save_grades().folder / "qrels.txt"
    assert "using" not in " ".join(command.json("eval", source)["notes"])
    qrels.write_text(f"# ours\n{qrels.read_text()}\n# Ben's\n{topic} 0 bread.txt 2\n")
    (source / "howto.txt").rename(source / "guide.txt")

    corpus = tui_ir.open(source)
    log = corpus.judgments()
    log.grade(topic, "faq.txt", None)
    log.grade(topic, "docs/re.txt", 3)
    log.grade(topic, "bread.txt", 0)
    log.grade(topic, "bread.txt", None)
    corpus.save_grades()
    lines = ["# ours", "u1 0 docs/re.txt 3", "", "# Ben's", "u1 0 bread.txt 2", "u1 0 guide.txt 1"]
    assert qrels.read_text().splitlines() == lines


def test_a_grade_that_was_given_after_the_saving_was_not_what_was_saved(folder):
    saved = {
        "judged/topics.jsonl": '{"id": "1", "query": "flour"}',
        "judged/qrels.txt": "1 0 bread.txt 2\n",
    }
    source = folder(NOTES | saved | {"collection.toml": 'judged = "judged"'})
    corpus = tui_ir.open(source)
    for grade in 2, None:
        corpus.judgments().grade("1", "bread.txt", grade)
    assert (corpus.save_grades().folder / "qrels.txt").read_text() == "1 0 bread.txt 2\n"


async def test_the_three_interfaces_count_the_same_grades(explore, command, write):
    corpus = tui_ir.open("classroom")
    published = corpus.evaluate().mean
    log = corpus.judgments()
    log.grade("1", corpus.search(corpus.topics["1"].query)[0].id, 0)
    log.grade(log.add_topic("storm"), corpus.search("storm")[0].id, 2)
    async with explore(tab="evaluate") as user:
        seen = user.app.tab.view.overall[0].mean
    assert seen != approx(published) and corpus.evaluate().mean == approx(seen)
    run = write("mine.run", command("run", "classroom"))
    for words in (), ("--run", run):
        answer = command.json("eval", "classroom", *words)
        assert answer["systems"][0]["mean"] == approx(seen) and "using 2" in answer["notes"][0]
    for words in ("--grades", "collection"), ("--qrels", corpus.source.layout.qrels):
        assert command.json("eval", "classroom", *words)["systems"][0]["mean"] == approx(published)


def test_saving_grades_replaces_nothing_of_the_users(folder):
    source = folder(NOTES | {"judged/qrels.txt": "mine"})
    corpus = tui_ir.open(source)
    log = corpus.judgments()
    log.grade(log.add_topic("regex"), "faq.txt", 1)
    with pytest.raises(SourceError, match="judged"):
        corpus.save_grades()
    assert (source / "judged/qrels.txt").read_text() == "mine"


async def test_a_narrow_bar_shows_a_change_before_the_usual_boosts(explore, folder):
    source = folder({"a.md": "# Rows\n\ndelete a row", "b.md": "# Tables\n\ninheritance"})
    model = 'bm25:same="delete => delete, inheritance"'
    async with explore(source, size=(80, 24), model=model) as user:
        assert "synonyms delete" in user.sees()


async def test_every_interface_starts_from_the_saved_system_and_measure(explore, folder, command):
    manifest = """judged = "judged"
measures = ["P@2"]
[systems]
tuned = 'bm25:same="regex, regular expression"'
"""
    topics, qrels = '{"id": "1", "query": "regex"}', "1 0 howto.txt 1\n1 0 faq.txt 1\n"
    pages = {"howto.txt": "a regular expression", "faq.txt": "regex", "bread.txt": "flour"}
    saved = {"collection.toml": manifest, "judged/topics.jsonl": topics, "judged/qrels.txt": qrels}
    source = folder(pages | saved)
    assert [s["mean"]["P@2"] for s in command.json("eval", source)["systems"]] == [0.5, 1]
    diagnosed = command.json("diagnose", source)
    assert (diagnosed["measure"], diagnosed["topics"][0]["value"]) == ("P@2", 1)
    assert command.json("sweep", source, "k1=1,2")["score"] == 1
    corpus = tui_ir.open(source)
    assert corpus.evaluate().mean == {"P@2": 1} and corpus.diagnose()[0].value == 1
    async with explore(source, tab="evaluate") as user:
        view = user.app.tab.view
        assert [report.mean[view.measure] for report in view.overall] == [1, 0.5]


async def test_judging_passes_over_what_a_teammate_has_saved(explore, folder):
    pages = {"a.txt": "regex one", "b.txt": "regex two", "c.txt": "regex three"}
    topics, qrels = '{"id": "1", "query": "regex"}', "1 0 a.txt 3\n1 0 c.txt 1\n"
    saved = {"judged/topics.jsonl": topics, "judged/qrels.txt": qrels}
    source = folder(pages | saved | {"collection.toml": 'judged = "judged"'})
    async with explore(source, tab="judge") as user:
        assert "2/3 in all" in user.sees()
        await user.burst("2")
    assert tui_ir.open(source).save_grades().grades == {("1", "b.txt"): (None, 2)}
