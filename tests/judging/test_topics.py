"""Topics are known by their queries, and can be reworded and dropped."""

import json
from random import Random

import pytest

import tui_ir
from tui_ir.collection.pooling import Pooling, pooled_pairs
from tui_ir.engine.system import System
from tui_ir.tui.workbench.workbench import Workbench

WORDS = ["apple", "plum", "pear", "fig", "lime"]


@pytest.fixture
def source(write):
    return write("fruit.tsv", "id\ttext\n" + "".join(f"{word}\t{word} jam\n" for word in WORDS))


@pytest.fixture
def judged(source, write):
    """Topics 1 to 3 of a file of four, each with the one document that its query finds."""
    judgments = tui_ir.open(source).judgments(topics=write("all.txt", "\n".join(WORDS[:4])))
    for number, word in enumerate(WORDS[:3], 1):
        judgments.grade(str(number), word, 1)
    return source


def per_topic(command, *words):
    (system,) = command.json("eval", *words, "--measure", "AP")["systems"]
    return {topic: values["AP"] for topic, values in system["per_topic"].items()}


def test_a_file_gives_just_its_topics_each_with_the_grades_of_its_query(command, judged, write):
    topics = "--topics", write("some.txt", "pear\nlime\nplum\n")
    assert per_topic(command, judged, *topics) == {"1": 1, "3": 1}
    qrels = write("qrels", command("judgments", "export", judged, *topics))
    run = write("run", command("run", judged, *topics))
    assert "1→3, 3→2" in command.notes
    assert per_topic(command, "--qrels", qrels, "--run", run) == {"1": 1, "3": 1}
    assert per_topic(command, judged) == {"1": 1, "2": 1, "3": 1}


def test_a_file_is_remembered_whole(judged):
    assert [t.query for t in tui_ir.open(judged).judgments().topics.values()] == WORDS[:4]


@pytest.mark.parametrize("seed", range(5))
def test_grades_stay_with_their_query_through_any_files(source, write, seed):
    random, collection = Random(seed), tui_ir.open(source)
    expected, dropped = {}, set()
    for _sitting in range(8):
        file = write("t.txt", "\n".join(random.sample(WORDS, 3)))
        judgments = collection.judgments(topics=random.choice([file, file, None]))
        if random.random() < 0.4:
            judgments.add_topic(f"{random.choice(WORDS)} jam")
        for topic in list(judgments.dropped.values())[:1]:
            judgments.restore(topic)
            dropped.remove(topic.query)
        for topic in list(judgments.topics.values())[-2:]:
            document, grade = random.choice(WORDS), random.randrange(4)
            judgments.grade(topic, document, grade)
            expected.setdefault(topic.query, {})[document] = grade
            if topic.query in WORDS and random.random() < 0.2:
                judgments.drop(topic)
                dropped.add(topic.query)
        whole = collection.judgments()
        found = {whole.topics[id].query: grades for id, grades in whole.qrels().items()}
        assert found == {query: expected[query] for query in expected.keys() - dropped}


def test_a_collections_qrels_go_to_no_other_query_unless_named(command, write):
    classroom = tui_ir.open("classroom")
    topics = "--topics", write("t.tsv", f"1\t{classroom.topics['2'].query}\n2\tsomething else\n")
    second = per_topic(command, "classroom")["2"]
    assert per_topic(command, "classroom", *topics) == {"1": second}
    assert "--qrels" in command.notes
    named = "--qrels", classroom.source.layout.qrels
    assert list(per_topic(command, "classroom", *topics, *named)) == ["1", "2"]
    other = write("other.tsv", "1\tsomething else\n")
    assert "no query of the file" in command.refusal("eval", "classroom", "--topics", other)


def test_an_edit_of_the_collections_topics_moves_no_grade(write):
    write("c/corpus.tsv", "".join(f"{word}\t{word} jam\n" for word in WORDS))
    folder = write("c/queries.txt", "aple\nplum\n").parent
    judgments = tui_ir.open(folder).judgments()
    judgments.grade("1", "apple", 1)
    judgments.grade("2", "plum", 2)
    with pytest.raises(tui_ir.Error, match="collection's own"):
        judgments.drop("1")
    write("c/queries.txt", "plum\napple\n")
    judgments = tui_ir.open(folder).judgments()
    assert judgments.qrels() == {"1-old": {"apple": 1}, "1": {"plum": 2}}
    judgments.reword("1-old", "apple")
    assert judgments.qrels() == {"2": {"apple": 1}, "1": {"plum": 2}}
    assert not judgments.notes


def test_a_corrected_file_gets_its_grades_by_rewording(command, judged, write):
    corrected = write("new.txt", "apples\nplum\n")
    assert per_topic(command, judged, "--topics", corrected) == {"2": 1}
    assert "“apples” has no grades; if it corrects topic 1, “apple”" in command.notes
    tui_ir.open(judged).judgments(topics=corrected).grade("2", "fig", 0)
    command("judgments", "reword", judged, "1", "apples")
    for file in corrected, write("old.txt", "apple\nplum\n"):
        assert per_topic(command, judged, "--topics", file) == {"1": 1, "2": 1}
        assert next(tui_ir.open(judged).run(topics=file))[0].query == "apples"
    assert list(tui_ir.open(judged).judgments().topics) == ["1", "2", "3", "4"]
    assert "topic 2 asks that" in command.refusal("judgments", "reword", judged, "1", "plum")


def test_a_correction_is_known_by_its_words_and_not_by_its_line(command, judged, write):
    per_topic(command, judged, "--topics", write("shifted.txt", "plum\npears\n"))
    assert "if it corrects topic 3, “pear”" in command.notes


def test_given_topics_and_qrels_are_evaluated_as_written(command, judged, write):
    command("judgments", "drop", judged, "1")
    command("judgments", "reword", judged, "2", "lime")
    files = "--topics", write("t.txt", "apple\nplum\n"), "--qrels", write("q", "1 apple\n2 plum\n")
    assert per_topic(command, judged, *files) == {"1": 1, "2": 1}


def test_a_dropped_topic_is_left_out_until_it_is_restored(command, judged, write):
    sheet = write("all.csv", command("judgments", "export", judged, "--format", "csv"))
    command("judgments", "drop", judged, "1", "3")
    command("judgments", "import", judged, sheet)
    assert list(per_topic(command, judged)) == ["2"]
    assert list(per_topic(command, judged, "--topics", judged.with_name("all.txt"))) == ["2"]
    assert command("judgments", "export", judged) == "2 0 plum 1\n"
    assert "apple" not in command("run", judged)
    listed = command.json("judgments", "topics", judged)["topics"]
    assert [topic["id"] for topic in listed if topic["dropped"]] == ["1", "3"]
    command("judgments", "restore", judged, "3")
    assert per_topic(command, judged) == {"2": 1, "3": 1}


@pytest.mark.parametrize("first_without", [False, True])
def test_qrels_and_topics_go_back_in_together(command, judged, write, tmp_path, first_without):
    qrels = write("qrels", command("judgments", "export", judged))
    topics = write("t.jsonl", command("judgments", "export", judged, "--format", "topics"))
    log = "--judgments", tmp_path / "other.sqlite"
    assert "no such judgment log" in command.refusal("eval", judged, *log)
    assert "--topics" in command.refusal("judgments", "import", judged, topics, *log)
    if first_without:
        command("judgments", "import", judged, qrels, *log)
        assert "import again with --topics" in command.notes
    command("judgments", "import", judged, qrels, "--topics", topics, *log)
    assert per_topic(command, judged, *log) == {"1": 1, "2": 1, "3": 1}
    assert "--grades mine" in command.refusal("eval", judged, "--grades", "collection")


def test_a_withdrawn_grade_is_not_in_force(source):
    judgments = tui_ir.open(source).judgments()
    judgments.grade(judgments.add_topic("jam"), "fig", 0)
    assert judgments.has_grades
    judgments.grade("u1", "fig", None)
    assert not judgments.has_grades


def test_a_system_that_learns_from_grades_pools_what_it_learns():
    collection = tui_ir.open(["sun wind", "sun rain", "rain cloud", "wind kite"])
    judgments = collection.judgments()
    judgments.grade(topic := judgments.add_topic("sun"), "0", 3)
    system = System.parse("bm25:feedback=rocchio,from=grades")
    pairs = pooled_pairs(collection, [topic], [system], Pooling(), judgments)
    assert sorted(id for _topic, id in pairs) == ["0", "1", "3"]


async def test_topics_are_written_reworded_and_dropped_at_the_keyboard(explore, source):
    bench = Workbench(tui_ir.open(source))
    async with explore(bench, tab="judge", size=(80, 24)) as user:
        await user.press("T", *"fig -lime", "enter", "2")
        assert "NOT lime" in user.sees() and "top 10 of bm25 · tfidf" in user.sees()
        await user.press("T", *"zzz", "enter", "3")
        assert "No system finds anything" in user.sees()
        assert bench.judgments.qrels() == {"u1": {"fig": 2}}
        await user.press("full_stop", "Q", "ctrl+u", *"figs", "enter")
        assert "figs" in user.sees() and bench.judgments.qrels() == {"u1": {"fig": 2}}
        await user.press("D")
        assert list(bench.topics) == ["u2"] and "dropped topic u1" in user.sees()
        await user.press("u", "u")
        assert bench.topics["u1"].query == "fig -lime" and bench.judgments.has_grades
    async with explore(Workbench(tui_ir.open(source)), tab="judge") as user:
        await user.press("backspace")
        assert not user.app.workbench.judgments.has_grades


@pytest.mark.parametrize(
    "logged, line",
    [
        (("1", "apple -jam"), "1\tapple -jam"),
        (("1", "apple pie"), '1\t"apple pie"'),
        (("1", "Sweet things apple"), "Sweet things\tapple"),
        (("1984", "apple"), "1984 apple"),
    ],
)
def test_grades_logged_for_plain_words_stay_with_their_line_of_a_file(write, logged, line):
    collection = tui_ir.open(["apple pie", "apple jam"])
    prose = write("old.jsonl", json.dumps({"id": logged[0], "query": logged[1]}))
    collection.judgments(topics=prose, topics_as="words").grade(logged[0], "0", 3)
    judgments = collection.judgments(topics=write("topics.txt", f"{line}\n"))
    (topic,) = judgments.topics.values()
    assert judgments.qrels() == {topic.id: {"0": 3}}
    assert topic.typed and line.endswith(topic.query)

    judgments.grade(topic, "1", 0)
    (kept,) = collection.judgments().topics.values()
    assert (kept.query, kept.typed) == (topic.query, True)
