import tui_ir
from tui_ir.tui.workbench.workbench import Workbench


def test_a_new_grade_is_measured_without_running_the_topics_again(pushed, relay, topics):
    collection = tui_ir.open(relay.to(pushed("classroom")))
    collection.benchmark = collection.load_benchmark(*topics[1::2])
    bench = Workbench(collection)

    def mean():
        return bench.experiment_and_reports(bench.state)[1][0].mean["AP"]

    before = mean()
    bench.grade(collection.search(bench.state.query)[0].number, 0)
    relay.requests.clear()
    assert mean() < before
    assert not [data for _method, _path, data in relay.requests if b"multi_match" in data]
