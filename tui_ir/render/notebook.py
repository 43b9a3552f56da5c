"""Results as a notebook has them: as HTML or LaTeX, from the usual tables, and as frames."""

from collections import defaultdict
from dataclasses import replace
from itertools import count, product

from tui_ir.engine import Matrix, Ranking
from tui_ir.engine.scoring import Contrast, Explanation
from tui_ir.errors import Error
from tui_ir.evaluation.comparison import Comparison, Comparisons, compare_on_all
from tui_ir.evaluation.diagnosis import Diagnoses, Diagnosis
from tui_ir.evaluation.report import Report, Reports
from tui_ir.evaluation.tuning import Sweep
from tui_ir.i18n import _
from tui_ir.reading.formats.frames import DataFrame
from tui_ir.render.blocks import Block, Content, Exhibit, exhibits_in
from tui_ir.render.chart import Chart
from tui_ir.render.comparison import differences_chart, test_table, verdict_lines
from tui_ir.render.contrast import contrast_table, contrast_title
from tui_ir.render.diagnosis import diagnoses_blocks, fix_facts, main_cause, worst_table
from tui_ir.render.evaluation import export_reports, measure_table, test_facts
from tui_ir.render.explanation import headline, ordered_rows, share_table
from tui_ir.render.export import export
from tui_ir.render.heat_map import HeatMap
from tui_ir.render.html import html_fragment
from tui_ir.render.inks import Inks
from tui_ir.render.matrix import matrix_table
from tui_ir.render.numbers import alike
from tui_ir.render.palette import Ink, ink
from tui_ir.render.passages import summary
from tui_ir.render.plot_files import reports_chart
from tui_ir.render.results import match_count
from tui_ir.render.sweeps import sweep_blocks
from tui_ir.render.table import Bar, Cell, Column, Entry, Table
from tui_ir.render.text import joined, plain, span

_HITS_SHOWN, _BAR_WIDTH, _UNWRAPPED = 20, 20, 1000
_Row = dict[str, object]


def html_of(result: object) -> str:
    return html_fragment(_content(result))


def latex_of(result: object) -> str:
    if isinstance(result, Report | Reports) and result:
        reports = result if isinstance(result, Reports) else [result]
        return export_reports("latex", reports, compare_on_all(reports))
    if isinstance(result, Comparison | Comparisons) and result:
        tests = result if isinstance(result, Comparisons) else [result]
        verdict = " ".join(map(plain, verdict_lines(tests, _UNWRAPPED)))
        return export("latex", [replace(test_table(tests), title=verdict)])
    return export("latex", _content(result))


def _content(result: object) -> Content:
    match result:
        case Ranking():
            return [*([_hit_table(result)] if len(result) else []), *result.notes]
        case Explanation():
            numbers = count()
            inks: dict[str, Ink] = defaultdict(lambda: ink(next(numbers)))
            # The terms get their inks in the query's order, as they do in the ranking.
            inks.update({row.label: inks[row.label] for row in result.rows})
            table = replace(share_table(ordered_rows(result), inks), title=headline(result))
            return [table, *filter(None, [result.mismatch])]
        case Contrast():
            inks = {label: ink(number) for number, label in enumerate(result.differences)}
            return [replace(contrast_table(result, inks), title=contrast_title(result))]
        case Diagnosis():
            blocks = diagnoses_blocks([result], _UNWRAPPED)
            return [
                b if isinstance(b, Table) else plain(b)
                for b in blocks
                if isinstance(b, Table | list) and b
            ]
        case Diagnoses() if result:
            return [worst_table(result[:_HITS_SHOWN])]
        case Report():
            return _content(Reports([result]))
        case Reports() if result:
            notes = dict.fromkeys(note for report in result for note in report.notes)
            return [_measure_table(result), reports_chart(result), *notes]
        case Comparison():
            return _content(Comparisons([result]))
        case Comparisons() if result:
            verdict = verdict_lines(result, _UNWRAPPED)
            return _in_words([_test_table(result), differences_chart(result), *verdict])
        case Sweep():
            return _in_words(sweep_blocks(result, _UNWRAPPED))
        case Matrix():
            return [matrix_table(result)]
        case Chart() | HeatMap():
            return [result]
    return [repr(result)]


def _in_words(blocks: list[Block]) -> list[Exhibit | str]:
    return [*exhibits_in(blocks), *(plain(b) for b in blocks if isinstance(b, list) and b)]


def _hit_table(ranking: Ranking) -> Table:
    """The first hits, each with its score as a bar of its parts, and a snippet."""
    hits, docs = ranking[:_HITS_SHOWN], ranking.docs[:_HITS_SHOWN]
    ranking.fetch(docs.tolist())
    inks, shares = Inks(ranking), ranking.shares(docs)
    top = max(sum(map(abs, parts.values())) for parts in shares)
    rows: list[list[Entry]] = []
    for rank, (hit, parts) in enumerate(zip(hits, shares, strict=True), 1):
        inked = [(label, share, inks[label].style) for label, share in parts.items()]
        text = joined(span(": "), summary(ranking.corpus, hit.doc, inks.terms, (80, 120)))
        rows.append([rank, hit.id, hit.score, Bar(hit.score, top, parts=inked), Cell.of_text(text)])
    columns = [
        Column(_("rank")),
        Column(_("id"), text=True),
        Column(_("score"), format=alike(hit.score for hit in hits)),
        Column.of_bars(_BAR_WIDTH),
        Column(_("document"), text=True),
    ]
    shown = _("the first {n} of {matches}", n=len(hits), matches=match_count(ranking))
    return Table(columns, rows, match_count(ranking) if len(hits) == ranking.total else shown)


def _with_bars(table: Table, place: int, bars: list[Bar]) -> Table:
    """The table with a column of bars after its column number `place`."""
    cut = place + 1
    columns = [*table.columns[:cut], Column.of_bars(_BAR_WIDTH // 2), *table.columns[cut:]]
    rows = [[*row[:cut], bar, *row[cut:]] for row, bar in zip(table.rows, bars, strict=True)]
    return replace(table, columns=columns, rows=rows)


def _measure_table(reports: Reports) -> Table:
    means = [report.mean.get(str(reports[0].measures[0]), 0) for report in reports]
    bars = [Bar(mean, max(means), ink(number).style) for number, mean in enumerate(means)]
    return _with_bars(measure_table(reports), 1, bars)


def _test_table(tests: Comparisons) -> Table:
    gains = [float(test.gains.mean()) for test in tests]
    bars = [Bar(gain, max(map(abs, gains)), diverging=True) for gain in gains]
    return _with_bars(test_table(tests), 2, bars)


def frame_of(result: object) -> DataFrame:
    try:
        import pandas
    except ImportError:
        raise Error(_("this needs pandas: pip install pandas")) from None
    if isinstance(result, Matrix):
        return pandas.DataFrame.from_dict(result.weights, orient="index").rename_axis("term")
    rows = _rows(result)
    # A ranking with no hits still has its columns, so that code which reads them goes on working.
    is_empty_ranking = isinstance(result, Ranking) and not rows
    return pandas.DataFrame(rows, columns=["rank", "id", "score"] if is_empty_ranking else None)


def _rows(result: object) -> list[_Row]:
    match result:
        case Ranking():
            result.fetch(result.docs.tolist())
            return [
                _beside({"rank": rank, "id": hit.id, "score": hit.score}, hit.values)
                for rank, hit in enumerate(result, 1)
            ]
        case Explanation():
            return [{"part": row.label, **row.columns, "share": row.share} for row in result.rows]
        case Contrast():
            return [{"part": part, "difference": gap} for part, gap in result.differences.items()]
        case Diagnosis():
            return list(map(fix_facts, result.fixes))
        case Diagnoses():
            return [
                {"topic": each.topic.id, str(each.measure): each.value, "cause": main_cause(each)}
                for each in result
            ]
        case Report():
            return [{"topic": topic, **values} for topic, values in result.per_topic.items()]
        case Reports():
            return [{"system": report.name, **report.mean} for report in result]
        case Comparison():
            by_topic = zip(result.topics, result.differences.tolist(), strict=True)
            return [{"topic": topic, "difference": difference} for topic, difference in by_topic]
        case Comparisons():
            return list(map(_test_record, result))
        case Sweep():
            settings = zip(product(*result.axes.values()), result.means.ravel(), strict=True)
            return [
                {**dict(zip(result.axes, values, strict=True)), result.measure: mean}
                for values, mean in settings
            ]
    assert isinstance(result, Chart | HeatMap)
    titles, *rows = result.table().values()
    return [dict(zip(map(str, titles), row, strict=True)) for row in rows]


def _beside(own: _Row, fields: _Row) -> _Row:
    """A hit's columns, then its fields. A field called `score` becomes `document.score`."""
    return own | {("document." * (name in own)) + name: value for name, value in fields.items()}


def _test_record(test: Comparison) -> dict[str, object]:
    """A frame's cell holds one number, so each end of the interval has a column."""
    low, high = test.interval or (None, None)
    facts = {key: value for key, value in test_facts(test).items() if key != "interval"}
    return facts | {"interval_low": low, "interval_high": high, "significant": test.significant}
