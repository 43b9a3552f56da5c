"""Topics, qrels and runs, as people keep them, set against a collection."""

import json
import os
from pathlib import Path

import pytest

import tui_ir

FILMS = "id,title,genres,price\n1,red sun,war,5\n2,sun red,drama,20\n3,moon,war,30\n4,sea,drama,8\n"


def answers(collection, **options):
    return [[hit.id for hit in ranking] for _topic, ranking in collection.run(**options)]


@pytest.mark.parametrize("query", ["genres:war price:<10", '"red sun"', "sun -genres:war", "s*"])
@pytest.mark.parametrize("prefix", ["", "a\t"])
def test_my_topics_find_what_search_finds(write, query, prefix):
    films = tui_ir.open(write("films.csv", FILMS))
    found = [hit.id for hit in films.search(query)]
    assert answers(films, topics=write("mine.txt", f"{prefix}{query}\n")) == [found]


def test_topics_as_overrules_a_list_and_a_collections_own(write, command):
    write("c/corpus.csv", FILMS)
    write("c/qrels.txt", "1 0 1 1\n")
    own, copy = (write(name, "1\tred -sun\n") for name in ("c/queries.tsv", "copy.tsv"))
    mine = write("mine.tsv", "1\tred red -sun\n")
    collection = tui_ir.open(own.parent)
    for options, count in [
        ({}, 2),
        ({"topics": own}, 2),
        ({"topics": copy}, 2),
        ({"topics_as": "queries"}, 0),
        ({"topics": copy, "topics_as": "queries"}, 0),
        ({"topics": mine}, 0),
        ({"topics": mine, "topics_as": "words"}, 2),
    ]:
        assert len(answers(collection, **options)[0]) == count
        report = collection.evaluate(measures="SetR", qrels=own.parent / "qrels.txt", **options)
        assert report.mean["SetR"] == count / 2
    assert command("run", own.parent, "--topics", mine, "--topics-as", "words").count("Q0") == 2
    with pytest.raises(tui_ir.SettingError, match="words or as queries"):
        collection.experiment(topics_as="prose")


def test_prose_that_is_no_query_names_its_topic_and_the_way_out(write):
    films, topics = tui_ir.open(write("films.csv", FILMS)), write("t.tsv", "x\tsun price:<cheap\n")
    with pytest.raises(tui_ir.SourceError, match=r"topic x: .*--topics-as words"):
        answers(films, topics=topics)


def test_quepids_export_needs_no_topics(write, command):
    films = write("films.csv", FILMS)
    case = write("case.csv", "query,docid,rating\nsun genres:drama,2,3\nmoon,3,1\nmoon,4,\n")
    run = write("x.run", command("run", films, "--topics", case))
    reports = tui_ir.open(films).experiment(qrels=case).evaluate([None, *tui_ir.read_runs(run)])
    for report in reports:
        assert report.topics == ["sun genres:drama", "moon"]
        assert report.mean["AP"] == 1
    numbered = write("topics.tsv", "7\tmoon\n")
    assert tui_ir.open(films).evaluate(topics=numbered, qrels=case).topics == ["7"]


@pytest.mark.parametrize("name", ["owl", "owl.txt", "birds/owl", "birds/owl.txt"])
def test_qrels_and_runs_may_name_a_file_without_its_folder_or_ending(write, name):
    write("d/bees/bee.txt", "dance")
    collection = tui_ir.open(write("d/birds/owl.txt", "diet").parent.parent)
    experiment = collection.experiment(write("t", "diet\n"), write("q", f"1 0 {name} 1\n"))
    systems = [None, *tui_ir.read_runs(write("r", "1 Q0 owl 1 2 x\n"))]
    assert [report.mean["AP"] for report in experiment.evaluate(systems)] == [1, 1]


def test_a_name_that_fits_two_files_is_refused(write):
    write("d/a/owl.txt", "diet")
    collection = tui_ir.open(write("d/b/owl.md", "diet").parent.parent)
    with pytest.raises(tui_ir.SourceError, match=r"any of the documents a/owl\.txt, b/owl\.md"):
        collection.experiment(write("t", "diet\n"), write("q", "1 0 owl 1\n"))


def test_microblog_topics_meet_their_qrels_by_number(write):
    topics = write("t", "<top><num> Number: MB001 </num><query>moon</query></top>")
    films = tui_ir.open(write("films.csv", FILMS))
    assert films.evaluate(topics=topics, qrels=write("q", "1 0 3 1\n")).mean["AP"] == 1


def test_in_beirs_layout_a_topics_own_document_is_left_out(write):
    texts = {"a": "ban cars now", "b": "cars help shops and towns", "c": "ban exams", "d": "exams"}
    lines = [json.dumps({"_id": id, "text": text}) + "\n" for id, text in texts.items()]
    write("c/corpus.jsonl", "".join(lines))
    folder = write("c/queries.jsonl", lines[0] + lines[2]).parent
    qrels = write("c/qrels/test.tsv", "query-id\tcorpus-id\tscore\na\tb\t1\nc\td\t1\n")
    collection = tui_ir.open(folder)
    assert [set(ids) for ids in answers(collection)] == [{"b", "c"}, {"a", "d"}]
    assert collection.evaluate("bm25", "RR").per_topic == {"a": {"RR": 0.5}, "c": {"RR": 1}}
    run = write("r", "a Q0 a 1 2 x\na Q0 b 2 1 x\nc Q0 d 1 1 x\n")
    assert collection.experiment().evaluate(tui_ir.read_runs(run))[0].mean["RR"] == 1
    assert tui_ir.evaluate_runs(qrels, run)[0].mean["RR"] == 1


@pytest.mark.parametrize(
    "text",
    [
        "1\tx\t1\n1\ta\t2\n",
        '{"1": {"a": 0.5, "x": 2}}',
        ",qid,docid,docno,rank,score,query\n0,1,5,x,0,2.5,barn owl\n1,1,6,a,1,1.5,barn owl\n",
        "qid\tdocno\trank\n1\ta\t2\n1\tx\t1\n",
        "  1  Q0\tx\t1\t2.0   t\n  1  Q0\ta\t2\t1.0   t\n",
    ],
)
def test_the_forms_of_a_run(write, text):
    assert tui_ir.read_runs(write("run", text))[0].results == {"1": ["x", "a"]}


@pytest.mark.parametrize("text", ["1 x 0.9\n1 a 0.2\n", "1 x 2\n1 a 1\n", "1 x 1\n1 a 1\n"])
def test_three_columns_that_are_no_ranks_are_refused(write, text):
    with pytest.raises(tui_ir.SourceError, match="rising rank"):
        tui_ir.read_runs(write("run", text))


def test_a_run_file_is_cut_at_a_thousand(write):
    run = write("run", "".join(f"1 Q0 d{n} {n} {-n} x\n" for n in range(1, 1003)))
    (report,) = tui_ir.evaluate_runs(write("qrels", "1 0 d1000 1\n1 0 d1001 1\n"), run, "SetR")
    assert report.mean["SetR"] == 0.5


def test_the_first_system_named_is_the_baseline(write, command):
    run = write("base.run", command("run", "classroom"))
    named = "--run", run, "--model", "euclidean", "--measure", "AP", "--json"
    (test,) = json.loads(command("eval", "classroom", *named))["comparisons"]
    assert (test["baseline"], test["system"]) == ("base.run", "euclidean")


@pytest.mark.skipif(not Path("/dev/fd").is_dir(), reason="needs pipes with names")
def test_topics_qrels_and_runs_may_come_through_pipes(write):
    ends = []

    def pipe(text):
        reader, writer = os.pipe()
        os.write(writer, text.encode())
        os.close(writer)
        ends.append(reader)
        return f"/dev/fd/{reader}"

    films = tui_ir.open(write("films.csv", FILMS))
    experiment = films.experiment(pipe("1\tmoon\n"), pipe('{"1": {"3": 1}}'))
    reports = experiment.evaluate([None, *tui_ir.read_runs(pipe("1 Q0 4 1 2 x\n1 Q0 3 2 1 x\n"))])
    assert [report.mean["AP"] for report in reports] == [1, 0.5]
    with pytest.raises(tui_ir.SourceError, match=r"^/dev/fd/\d+, line 1: expected"):
        tui_ir.read_runs(pipe("1 Q0 4 1 high x\n"))
    for end in ends:
        os.close(end)
