"""Text on its way through the analyzer's stages."""

from tui_ir.engine.analysis import Analyzer
from tui_ir.i18n import _
from tui_ir.render.palette import FAINT, STRONG
from tui_ir.render.table import Cell, Column, Table


def stages_table(analyzer: Analyzer, text: str) -> Table:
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
            Cell(word or None, STRONG if word != was else None if word else FAINT)
            for word, was in zip(words, before, strict=True)
        ]
        rows.append([Cell(names[stage], FAINT), *cells])
        before = words
    # The tokens are the heading.
    return Table([Column(str(cell.value), text=True, least=40) for cell in rows[0]], rows[1:])
