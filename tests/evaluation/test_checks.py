import pytest
from scipy import stats

import tui_ir
from tui_ir.cli.main import main


@pytest.fixture
def files(write):
    """The second run halves RR on topic b, and doubles it on topic c."""
    qrels = write("qrels", "a 0 x 1\nb 0 x 1\nc 0 x 1\n")
    old = write("old", '{"a": {"x": 1}, "b": {"x": 1}, "c": {"y": 2, "x": 1}}')
    new = write("new", '{"a": {"x": 1}, "b": {"y": 2, "x": 1}, "c": {"x": 1}}')
    return qrels, [old, new]


def test_requirements_judge_the_last_system(files):
    reports = tui_ir.evaluate_runs(*files, "RR")
    assert tui_ir.failed_checks(reports, ["RR>=0.8", "Success@2 >= 1", "P@1<0,7"]) == []
    assert tui_ir.failed_checks(reports, "Success@2>1") == ["new fails Success@2>1, with 1.0000"]
    with pytest.raises(tui_ir.SettingError, match="in quotes"):
        tui_ir.failed_checks(reports, "RR")


def test_a_drop_is_found_though_the_mean_holds(files):
    reports = tui_ir.evaluate_runs(*files, "RR")
    assert tui_ir.failed_checks(reports, max_drop=0.5) == []
    (failure,) = tui_ir.failed_checks(reports, max_drop=0.4)
    assert failure.endswith("on 1 topic: b (−0.5000)")
    with pytest.raises(tui_ir.SettingError, match="two systems"):
        tui_ir.failed_checks(reports[:1], max_drop=0.4)


def test_less_fallout_is_better(files):
    reports = tui_ir.evaluate_runs(*files, "Fallout", size=11)
    assert tui_ir.failed_checks(reports, max_drop=0)[0].endswith("b (−0.1000)")
    assert tui_ir.compare(reports, "Fallout")[0].gains.tolist() == pytest.approx([0, -0.1, 0.1])


def test_a_failed_check_still_reports_and_exits_with_3(files, capsys):
    words = ["eval", "--qrels", str(files[0]), "--run", *map(str, files[1]), "--require"]
    assert main([*words, "RR>=0.8", "--measure", "RR", "--max-drop", "0.5"]) == 0
    assert capsys.readouterr().err.splitlines() == [
        "tui-ir: new passes RR>=0.8, with 0.8333",
        "tui-ir: new passes: no topic loses over 0.5 RR to old",
    ]
    with pytest.raises(SystemExit, match="3"):
        main([*words, "Rprec>=0.9"])
    out, err = capsys.readouterr()
    assert "Rprec" in out and "new fails Rprec>=0.9" in err


def test_the_interval_equals_scipys():
    old, new = tui_ir.open("classroom").experiment().evaluate(["euclidean", "bm25"], "AP")
    expected = stats.ttest_rel(new.values["AP"], old.values["AP"]).confidence_interval()
    assert tui_ir.compare([old, new])[0].interval == pytest.approx(tuple(expected))
    assert tui_ir.compare([old.only("1"), new.only("1")])[0].interval is None
