"""Which grades count: the collection's, the user's, or the user's over the collection's."""

from tui_ir.errors import SettingError
from tui_ir.formats.qrels import Qrels
from tui_ir.i18n import _
from tui_ir.judging.judgments import Judgments
from tui_ir.sources.benchmark import Benchmark

CHOICES = ("collection", "mine", "both")


def overlaid(below: Qrels, above: Qrels) -> Qrels:
    return {topic: below.get(topic, {}) | above.get(topic, {}) for topic in below | above}


def with_user_grades(
    benchmark: Benchmark, judgments: Judgments, grades: str, judge: str | None = None
) -> Benchmark:
    if grades not in CHOICES:
        raise SettingError(_("grades must be collection, mine or both, not “{text}”", text=grades))
    mine = judgments.qrels(judge)
    count = sum(map(len, mine.values()))
    notes = [*benchmark.notes, _("using {n} grades from {path}", n=count, path=judgments.path)]
    qrels = overlaid(benchmark.qrels, mine) if grades == "both" else mine
    own = {id: topic for id, topic in judgments.own_topics.items() if id not in benchmark.topics}
    return Benchmark(benchmark.topics | own, qrels, notes + judgments.notes)
