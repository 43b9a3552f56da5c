import csv
import io
from random import Random

import pytest
from sklearn.metrics import cohen_kappa_score

import tui_ir
from tui_ir.collection.pooling import Pooling, pooled_pairs
from tui_ir.engine.system import System
from tui_ir.judging.agreement import SETTLED, agreements, merged
from tui_ir.judging.pool import pool

TEXTS = ["red apple pie", "green apple tart", "plum jam", "pear cider"]
HEADER = "topic,document,grade,judge\n"


@pytest.mark.parametrize("seed", range(5))
def test_kappa_equals_scikit_learns_on_the_shared_pairs(seed):
    random = Random(seed)
    first = [random.randrange(4) for _ in range(60)]
    second = [grade if random.random() < 0.6 else random.randrange(3) for grade in first]
    grades = {("1", str(n)): {"a": first[n], "b": second[n], SETTLED: 0} for n in range(60)}
    (found,) = agreements(grades | {("1", "unshared"): {"a": 3}})
    assert (found.judges, found.shared) == (("a", "b"), 60)
    assert found.kappa == pytest.approx(cohen_kappa_score(first, second))


def test_the_merge_rule_is_the_lower_median_unless_settled():
    assert merged({"a": 3, "b": 1}) == 1
    assert merged({"a": 3, "b": 0, "c": 2}) == 2
    assert merged({"a": 0, "b": 1, SETTLED: 3}) == 3


def test_a_csv_comes_back_unchanged_and_holds_no_formula(write, tmp_path):
    ids = ["=1+1", "-2", "'=quoted", "my notes; ñ"]
    collection = tui_ir.open([{"id": id, "text": t} for id, t in zip(ids, TEXTS, strict=True)])
    ana, ben = collection.judgments("ana"), collection.judgments("@ben")
    topic = ana.add_topic('+apple -"apple pie"', need="=SUM(A1)")
    ana.add_topic("not yet judged")
    for id, value in zip(ids, [3, "later", "unsure", None], strict=True):
        ana.grade(topic, id, value, note='+1, "sic"')
    ben.refresh()
    ben.grade(topic, ids[0], 1)
    text = ana.export("csv")
    assert not any(
        cell.startswith(tuple("=+-@")) for r in csv.reader(io.StringIO(text)) for cell in r
    )

    other, path = collection.judgments(path=tmp_path / "other.sqlite"), write("out.csv", text)
    assert other.import_file(path).added == 5
    assert (other.grades(), other.topics) == (ana.grades(), ana.topics)
    assert other.export("csv") == text
    assert other.import_file(path).added == 0
    assert other.export() == "u1 0 =1+1 1\n"
    exported = collection.run(topics=write("topics.jsonl", other.export("topics")))
    assert [hit.id for hit in next(exported)[1]] == ["-2"]


def test_a_csv_from_before_a_sort_reaches_the_right_documents(write, tmp_path):
    theirs = tui_ir.open(TEXTS).judgments("ana", tmp_path / "theirs.sqlite")
    theirs.grade(theirs.add_topic("apple"), "0", 2)
    ours = tui_ir.open(TEXTS[::-1]).judgments("ana")
    ours.add_topic("plum")
    ours.grade(ours.add_topic("apple", need="Desserts"), "0", 2)
    added, notes = ours.import_file(write("theirs.csv", theirs.export("csv")))
    assert (added, notes) == (1, ["topic u1 of the file is topic u2 here"])
    assert ours.qrels() == {"u2": {"0": 2, "3": 2}}
    assert ours.topic("u2").need == "Desserts"


def test_an_import_erases_no_note_and_no_grade(write):
    judgments = tui_ir.open("classroom").judgments("ana")
    judgments.grade("1", "2", 1, note="borderline")
    judgments.import_file(write("new.qrels", "1 0 2 3\n"))
    judgments.import_file(write("blank.csv", HEADER + "1,2,,ana\n"))
    assert judgments.verdict(("1", "2"))[:2] == (3, "borderline")


def test_a_judge_is_one_person_however_an_accent_is_encoded(write):
    judgments = tui_ir.open("classroom").judgments()
    judgments.import_file(write("a.csv", HEADER + "1,2,1,Jos\xe9\n1,3,2,Jose\u0301\n"))
    assert judgments.qrels("Jose\u0301") == {"1": {"2": 1, "3": 2}}


def test_a_sheet_with_other_column_names_keeps_its_judges(write):
    judgments = tui_ir.open("classroom").judgments()
    judgments.import_file(write("sheet.csv", "Judge;qid;Doc ID;Relevance\nana;1;2;3\nben;1;3;0\n"))
    assert judgments.grades() == {("1", "2"): {"ana": 3}, ("1", "3"): {"ben": 0}}


@pytest.mark.parametrize(
    "text, cause",
    [
        ("1 0 2 1\n1 0 2 0\n", "line 2: document “2” appears twice"),
        ("1 0 2 1\n1 0 3 good\n", "line 2: “good” is no whole-number"),
        ("77 0 2 1\n", "no topic in common"),
        ("1 0 elsewhere 1\n", "none of its documents"),
        (HEADER + "1,2,1,ben\n1,2,0,ben\n", "line 3: document “2” appears twice"),
        (HEADER + "1,2,1,ben\n1,3,1.5,ben\n", "line 3: “1.5” is no whole-number"),
        (HEADER + "1,2,1,ben\n1,3\n", "line 3: this row does not fit"),
        (HEADER, "holds no judgments"),
        (HEADER[:-1] + ",query\nu1,2,1,a,sun\nu1,3,1,b,sea\n", "line 3: topic u1 had another"),
    ],
)
def test_a_failed_import_changes_nothing(write, text, cause):
    judgments = tui_ir.open("classroom").judgments("ana")
    judgments.grade("1", "1", 1)
    before = judgments.path.read_bytes()
    with pytest.raises(tui_ir.Error, match=cause):
        judgments.import_file(write("bad.txt", text), "ben")
    assert judgments.path.read_bytes() == before


def test_a_pools_order_depends_on_the_seed_and_not_on_ranks():
    ids = [f"d{n}" for n in range(30)]
    pooled = pool("1", [ids[:20], ids[10:]], seed=0)
    assert sorted(pooled) == sorted(ids) and pooled != ids
    assert pooled == pool("1", [ids[::-1]], seed=0) != pool("1", [ids], seed=1)
    assert pool("1", [ids[:5]], seed=0) == [id for id in pooled if id in ids[:5]]


def test_systems_and_run_files_share_a_pool(write):
    collection = tui_ir.open("classroom")
    topic = collection.topics["6"]
    runs = tui_ir.read_runs(write("run", "6 Q0 1 1 9 x\n6 Q0 absent 2 8 x\n6 Q0 2 3 7 x\n"))
    pairs = pooled_pairs(collection, [topic], [System("bm25"), *runs], Pooling(depth=2))
    best = [hit.id for hit in collection.search(topic.query, k=2)]
    assert sorted(id for _topic, id in pairs) == sorted({"1", *best})
