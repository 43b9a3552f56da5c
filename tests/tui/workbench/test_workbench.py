import tui_ir
from tui_ir.engine.models.registry import MODELS
from tui_ir.tui.workbench.workbench import Workbench


def test_feedback_ignores_grades_that_are_switched_off():
    bench = Workbench(tui_ir.open("classroom"))
    bench.type("storm wind")
    before = bench.results(bench.state).ranking
    bench.grade(before[2].doc, 3)
    bench.toggle_feedback()
    assert len(bench.results(bench.state).ranking.query.terms) > 2
    bench.change(own_grades=False)
    assert len(bench.results(bench.state).ranking.query.terms) == 2


def test_stepping_passes_over_the_models_that_stand_on_an_extra():
    bench, met = Workbench(tui_ir.open("site")), set()
    for _step in MODELS:
        bench.adjust("model", 1)
        met.add(bench.state.system.name)
    assert MODELS.keys() - met == {"dense"}
