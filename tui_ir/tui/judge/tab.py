"""One topic and one document at a time: a key grades, saves and advances."""

from textual.binding import Binding
from textual.geometry import Region

from tui_ir.errors import Error
from tui_ir.formats.topics import Topic
from tui_ir.i18n import _
from tui_ir.judging.verdict import LATER, UNSURE
from tui_ir.tui import commands
from tui_ir.tui.dialogs import Prompt
from tui_ir.tui.judge.panes import PoolPane, TopicPane, VerdictPane
from tui_ir.tui.judge.view import JudgeView
from tui_ir.tui.reader import Reader
from tui_ir.tui.tab import NARROW, Plan, Tab, columns, rows
from tui_ir.workbench.state import State
from tui_ir.workbench.workbench import Workbench


class JudgeTab(Tab):
    TITLE = _("Judge")
    HELP = _("Every verdict is on disk before the next document shows.")
    SHOWS_SYSTEM = False
    BINDINGS = [
        Binding("0", "give(0)", _("grade and advance"), False, "0-3"),
        *(Binding(str(grade), f"give({grade})", show=False) for grade in (1, 2, 3)),
        Binding("l", f"give('{LATER}')", _("leave it for later; no grade"), False),
        Binding("x", f"give('{UNSURE}')", _("can't tell; no grade"), False),
        Binding(
            "left", "move(-1)", _("move"), key_display="←→", tooltip=_("previous or next document")
        ),
        Binding("right", "move(1)", show=False),
        Binding("u", "app.do('undo')", _("undo")),
        Binding("c", "note", _("note"), tooltip=_("write a note on this document")),
        Binding("e", "need", _("need"), tooltip=_("state what the searcher needs")),
        Binding("w", "write_topic", _("new topic"), tooltip=_("write a new topic")),
        Binding(
            "d",
            "settle",
            _("disagreements"),
            tooltip=_("switch between the pool and the disagreements"),
        ),
        Binding("p", "pool", _("pool the systems of the Evaluate tab"), False),
        Binding("full_stop", "step_topic(1)", _("next topic"), False, "."),
        Binding("comma", "step_topic(-1)", _("previous topic"), False, ","),
    ]

    def __init__(self) -> None:
        self.reader, self.pool, self.topic = Reader(), PoolPane(), TopicPane()
        self.verdict = VerdictPane()
        super().__init__(self.reader, self.pool, self.topic, fixtures=[self.verdict])
        self.view: JudgeView | None = None

    def plan(self, area: Region) -> Plan:
        wanted = len(self.topic.text(area.width - 4)) + 2
        tall = area.height > 14
        topic, middle, verdict = rows(
            area, min(wanted, max(area.height // 4, 3)), 1.0, 5 if tall else 4
        )
        plan: Plan = {topic: [self.topic], verdict: [self.verdict]}
        if area.width < NARROW:
            return plan | {middle: [self.reader, self.pool]}
        document, pool = columns(middle, 0.74, 0.26)
        return plan | {document: [self.reader], pool: [self.pool]}

    def prepare(self, workbench: Workbench, state: State) -> JudgeView | Error:
        try:
            return JudgeView.of(workbench, state)
        except Error as error:
            return error

    def show(self, prepared: JudgeView | Error) -> None:
        before, view = self.view, None if isinstance(prepared, Error) else prepared
        self.view, self.topic.obstacle = view, "" if view else str(prepared)
        for pane in self.topic, self.pool, self.verdict:
            pane.show(view)
        if view is None:
            self.reader.clear()
        elif not before or (before.index, before.pair) != (view.index, view.pair):
            self.reader.read(
                view.index, view.index.number_of(view.pair[1]), view.terms, from_top=True
            )
        self.place_panes()

    def action_give(self, value: int | str) -> None:
        # A key pressed before the next document shows was meant for no document.
        if (view := self.view) and not self.explorer.drawing.busy:
            self.explorer.workbench.grader.give(view.pair, view.queue.judge, value)
            self.explorer.change(judging=view.queue.next_open(view.pair) or view.pair)

    def action_move(self, steps: int) -> None:
        if view := self.view:
            pairs = view.queue.pairs
            self.explorer.change(judging=pairs[(view.queue.place[view.pair] + steps) % len(pairs)])

    def action_step_topic(self, steps: int) -> None:
        if view := self.view:
            topics = list(dict.fromkeys(topic for topic, _document in view.queue.pairs))
            self.explorer.change(
                judging=(topics[(topics.index(view.topic.id) + steps) % len(topics)], "")
            )

    def action_note(self) -> None:
        if not (view := self.view):
            return

        def accept(note: str) -> None:
            self.explorer.workbench.grader.annotate(view.pair, view.queue.judge, note)
            self.explorer.change(judging=view.pair)

        title, hint = _("Note on document {id}", id=view.pair[1]), _("It goes out with the CSV.")
        self.app.push_screen(Prompt(title, accept, view.queue.verdict(view.pair).note, hint=hint))

    def action_need(self) -> None:
        if self.view:
            commands.ask_need(self.explorer, self.view.topic)

    def action_write_topic(self) -> None:
        workbench = self.explorer.workbench

        def accept(query: str) -> None:
            workbench.baseline_ranking(Topic(_("new"), query, typed=True))
            self.explorer.change(
                judging=(workbench.judgments.add_topic(query).id, ""), settling=False
            )

        self.app.push_screen(
            Prompt(_("The new topic's query"), accept, hint=_("Its results are pooled at once."))
        )

    def action_settle(self) -> None:
        self.explorer.change(settling=not self.explorer.workbench.state.settling, judging=None)

    def action_pool(self) -> None:
        workbench = self.explorer.workbench
        systems = workbench.systems(workbench.state)
        self.explorer.change(pooled=tuple(systems), settling=False)
        self.explorer.key_bar.say(_("pooling {systems}", systems=", ".join(map(str, systems))))
