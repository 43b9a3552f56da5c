"""Which grades count: the collection's, the user's, or the user's over the collection's."""

from tui_ir.errors import SettingError
from tui_ir.i18n import _
from tui_ir.judging.judgments import Judgments
from tui_ir.reading.benchmark import Benchmark
from tui_ir.reading.formats.qrels import Qrels

CHOICES = ("collection", "mine", "both")


def overlaid(benchmark: Benchmark, judgments: Judgments, judge: str | None = None) -> Qrels:
    """The user's grades over the collection's. Over saved ones, just the user's changes."""
    if benchmark.saved_in and judgments.saved and judge is None:
        return judgments.over_saved()
    below = {id: each for id, each in benchmark.qrels.items() if id not in judgments.dropped}
    above = judgments.qrels(judge)
    return {topic: below.get(topic, {}) | above.get(topic, {}) for topic in below | above}


def with_grades(
    benchmark: Benchmark, judgments: Judgments, grades: str, judge: str | None = None
) -> Benchmark:
    """The topics of `judgments`, with the chosen grades."""
    if grades not in CHOICES:
        raise SettingError(_("grades must be collection, mine or both, not “{text}”", text=grades))
    given = {id: each for id, each in benchmark.qrels.items() if id not in judgments.dropped}
    if grades == "collection":
        return Benchmark(judgments.topics, given, benchmark.notes + judgments.topic_notes)
    below = given if grades == "both" else {}
    qrels = overlaid(benchmark, judgments, judge) if below else judgments.qrels(judge)
    count = sum(len(each.items() - below.get(id, {}).items()) for id, each in qrels.items())
    used = _("using {n} grades from {path}", n=count, path=judgments.path)
    flags = judgments.log_notes
    if below and benchmark.saved_in and judge is None:
        count, flags = qrels != benchmark.qrels, judgments.notes
        used = _("a clone lacks your latest grades until `tui-ir judgments save` adds them")
    elif below:
        used = _("{using}, over the collection's; --grades collection leaves them out", using=used)
    notes = benchmark.notes + [used] * bool(count) + flags
    return Benchmark(judgments.topics, qrels, notes)
