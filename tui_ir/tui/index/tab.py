"""The index itself, by term and by document."""

from textual.geometry import Region

from tui_ir.i18n import N_
from tui_ir.tui.index.documents import DocumentsPane, VectorPane
from tui_ir.tui.index.matrix import TermMatrixPane
from tui_ir.tui.index.postings import PositionsPane
from tui_ir.tui.index.segments import SegmentsPane
from tui_ir.tui.index.view import IndexView
from tui_ir.tui.index.vocabulary import IdfPane, VocabularyPane
from tui_ir.tui.layout import NARROW, SHORT, WIDE, Plan, columns, rows
from tui_ir.tui.tab import Tab
from tui_ir.tui.workbench.state import State
from tui_ir.tui.workbench.workbench import Workbench


class IndexTab(Tab[IndexView]):
    """The vocabulary and its postings, and the documents and their vectors."""

    NAME = N_("Index")
    PROJECTS_ONE_PANE = True

    def __init__(self) -> None:
        self.vocabulary, self.positions = VocabularyPane("vocabulary"), PositionsPane("positions")
        self.documents, self.vector = DocumentsPane("documents"), VectorPane("vector")
        self.idf, self.segments = IdfPane("idf"), SegmentsPane("segments")
        self.matrix = TermMatrixPane("matrix")
        by_term, by_document = (self.vocabulary, self.positions), (self.documents, self.vector)
        super().__init__(*by_term, *by_document, self.idf, self.segments, self.matrix)

    def show(self, view: IndexView) -> None:
        was_table = self.view and self.view.scope.index.count_table
        super().show(view)
        if view.scope.index.count_table and not was_table:
            self.visit(self.matrix)

    def plan(self, area: Region) -> Plan:
        if area.width < NARROW or area.height < SHORT:
            return {}
        if self.view and (counts := self.view.scope.index.count_table):
            # A table has no positions, and its matrix comes first.
            top, bottom = rows(area, min(len(counts.tf) + 5, area.height * 2 // 3), 1.0)
            left, right = columns(bottom, 0.5, 0.5)
            return {top: [self.matrix], left: [self.idf, self.vocabulary], right: [self.vector]}
        top, bottom = rows(area, 1.0, 1.0)
        if area.width >= WIDE:
            vocabulary, positions = columns(top, 0.29, 0.71)
            idf, documents, vector = columns(bottom, 0.29, 0.39, 0.32)
            plan: Plan = {vector: [self.vector]}
            if self.view and self.view.stored_segments:
                segments, idf = rows(idf, min(self.view.stored_segments + 3, idf.height // 2), 1.0)
                plan |= {segments: [self.segments], idf: [self.idf]}
            else:
                plan[idf] = [self.idf, self.segments]
        else:
            vocabulary, positions = columns(top, 0.4, 0.6)
            vector, documents = columns(bottom, 0.4, 0.6)
            plan = {vector: [self.vector, self.idf, self.segments]}
        return plan | {
            vocabulary: [self.vocabulary],
            positions: [self.positions],
            documents: [self.documents],
        }

    def prepare(self, workbench: Workbench, state: State, height: int) -> IndexView:
        return IndexView.of(workbench, state)
