"""Typing an exercise's numbers: a whole table or some posting lists, or one count."""

from dataclasses import replace
from functools import partial

from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import ModalScreen
from textual.widgets import TextArea

from tui_ir.collection.local import LocalCollection
from tui_ir.collection.source import counted_source
from tui_ir.engine.index import CountTable
from tui_ir.errors import Error
from tui_ir.i18n import N_, _
from tui_ir.reading.counts import as_text, looks_like_postings, parse_counts, with_count
from tui_ir.render.text import harmless, span
from tui_ir.tui import canvas
from tui_ir.tui.bars import KeyBar
from tui_ir.tui.dialogs import Prompt
from tui_ir.tui.keys import QUIT
from tui_ir.tui.requests import OpenDialog, Request, SwitchSource, Work
from tui_ir.tui.workbench.workbench import Workbench

_MOST_CELLS = 50_000
_EXAMPLE = N_("term  d1  d2  d3\nsun    3   0   1\nsea    1   2   0\nsand   0   4   1")


def _counts_of(workbench: Workbench) -> CountTable | None:
    collection = workbench.collection
    return collection.index.count_table if isinstance(collection, LocalCollection) else None


def _workbench_for(counts: CountTable, before: Workbench) -> Workbench:
    """After an edit, the query, the model and the selection stay. No file is changed."""
    collection = LocalCollection(counted_source(counts, _("typed table")))
    workbench = Workbench(collection, None, before.judgments.judge, before.judgments.path)
    if _counts_of(before):
        state, index = before.state, before.collection.index
        doc = None if state.doc is None else collection.index.find(index.id_of(state.doc))
        workbench.state, workbench.notes = replace(state, doc=doc, like=None, topic=None), []
    return workbench


class _Text(TextArea):
    """Textual's TextArea, typed into through the explorer's keyboard."""

    BINDINGS = [Binding("enter", "new_line", show=False)]

    async def type_text(self, text: str) -> None:
        lines = ["\t".join(map(harmless, line.split("\t"))) for line in f"{text} ".splitlines()]
        self.replace("\n".join(lines)[:-1], *self.selection, maintain_selection_offset=False)

    async def action_new_line(self) -> None:
        await self.type_text("\n")


class CountsEditor(ModalScreen[None]):
    """The numbers as text. It stays open until they can be read."""

    AUTO_FOCUS = "_Text"
    BINDINGS = [
        Binding("ctrl+s", "use", N_("use these numbers"), priority=True),
        Binding("escape", "close", N_("cancel"), priority=True),
        Binding("ctrl+a", "select_all", N_("select all"), priority=True),
        QUIT,
    ]

    def __init__(self, workbench: Workbench, text: str) -> None:
        super().__init__()
        self._workbench, self._text = (
            workbench,
            _Text(text, soft_wrap=False, show_line_numbers=True),
        )
        self._text.cursor_blink = False
        self._text.border_title = canvas.as_text(span(_("A table of counts, or posting lists")))
        hint = _("also: a df column · N = 1000 · sun: 3 17 4000")
        self._text.border_subtitle = canvas.as_text(span(hint))

    def compose(self) -> ComposeResult:
        yield self._text
        yield KeyBar()

    def action_use(self) -> None:
        text = self._text.text

        def load() -> Workbench:
            counts = parse_counts(text, looks_like_postings(text), None, _("typed table"))
            return _workbench_for(counts, self._workbench)

        def close(workbench: Workbench) -> Request:
            self.dismiss()
            return SwitchSource(workbench)

        self.app.post_message(Work(load, close))

    def action_select_all(self) -> None:
        self._text.select_all()

    def action_close(self) -> None:
        self.dismiss()


def ask_counts(workbench: Workbench) -> Request:
    counts = _counts_of(workbench)
    if counts:
        rows = counts.tf.values()
        cells = sum(map(len, rows)) if counts.are_postings else len(rows) * len(counts.ids)
        if cells > _MOST_CELLS:
            raise Error(_("past {n:,} counts, edit the file instead", n=_MOST_CELLS))
    return OpenDialog(CountsEditor(workbench, as_text(counts) if counts else _(_EXAMPLE)))


def ask_count(workbench: Workbench, term: str, doc: int) -> Request:
    counts = _counts_of(workbench)
    assert counts
    edited = partial(with_count, counts, term, doc)

    def accept(text: str) -> Request:
        return Work(lambda: _workbench_for(edited(text), workbench), SwitchSource)

    title = _("The count of {term} in {id}", term=term, id=counts.ids[doc])
    hint = _("It is {n:,} now. The file is not changed.", n=counts.tf[term].get(doc, 0))
    return OpenDialog(Prompt(title, accept, hint=hint, check=edited))
