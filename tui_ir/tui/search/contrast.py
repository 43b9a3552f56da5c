"""Sets the selected document against another."""

from functools import partial

from tui_ir.i18n import _
from tui_ir.render.contrast import contrast_blocks, contrast_title
from tui_ir.render.palette import FAINT
from tui_ir.render.passages import caption
from tui_ir.render.text import plain, span
from tui_ir.tui.dialogs import Prompt, Suggestion, open_sheet
from tui_ir.tui.requests import OpenDialog, Request, Work
from tui_ir.tui.search.view import SearchView

_OFFERED, _WIDTH = 10, 76


def ask_contrast(view: SearchView, selected: str) -> Request:
    """The first results are offered, and any other document can be named by its id."""
    ranking = view.results.ranking
    offered = [
        (hit.id, span(f"{rank:>2} ", FAINT) + caption(ranking.corpus, hit.doc, _WIDTH))
        for rank, hit in enumerate(ranking[:_OFFERED], 1)
        if hit.id != selected
    ]

    def suggest(typed: str) -> list[Suggestion]:
        """An id is typed in full, so it goes before any result whose caption has those letters."""
        exact = [(typed, span(typed))] if typed and typed in view.collection else []
        return exact + [each for each in offered if typed.lower() in plain(each[1]).lower()]

    def accept(other: str) -> Request:
        return Work(
            lambda: ranking.explain(selected, other),
            lambda found: open_sheet(
                contrast_title(found), partial(contrast_blocks, found, view.inks)
            ),
        )

    title = _("Set document {id} against a result, or any id", id=selected)
    check = ranking.corpus.doc_of
    return OpenDialog(Prompt(title, accept, suggest=suggest, pick_first=True, check=check))
