"""Text on its way through the analyzer's stages."""

from tui_ir.engine.analysis.analyzer import Analyzer
from tui_ir.i18n import _
from tui_ir.render.palette import FAINT, STRONG
from tui_ir.render.table import Column, table
from tui_ir.render.text import Line, span


def trace_table(analyzer: Analyzer, text: str, width: int | None) -> list[Line]:
    """A column for each token and a row for each stage. What a stage changed stands out."""
    names = {
        "token": _("tokens"),
        "folded": _("folded"),
        "kept": _("not stop words"),
        "term": _("stemmed"),
    }
    trace = analyzer.trace(text)
    before, rows = trace["token"], []
    for stage, words in trace.items():
        cells = [
            span(word or "–", STRONG if word != was else None if word else FAINT)
            for word, was in zip(words, before, strict=True)
        ]
        rows.append([span(names[stage], FAINT), *cells])
        before = words
    columns = [Column("", text=True, least=40)] * (len(before) + 1)
    return table(columns, rows, width)[1:]
