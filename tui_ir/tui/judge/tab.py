"""One topic and one document at a time: a key grades, saves and advances."""

from dataclasses import replace

from textual.binding import Binding
from textual.geometry import Region

from tui_ir.errors import Error
from tui_ir.i18n import _
from tui_ir.judging.verdict import LATER, UNSURE
from tui_ir.reading.formats.topics import Topic
from tui_ir.tui import commands
from tui_ir.tui.dialogs import Prompt
from tui_ir.tui.judge.panes import PoolPane, TopicPane, VerdictPane
from tui_ir.tui.judge.view import JudgeView
from tui_ir.tui.reader import Reader
from tui_ir.tui.tab import NARROW, Plan, Tab, columns, rows
from tui_ir.tui.workbench.state import State
from tui_ir.tui.workbench.workbench import Workbench


class JudgeTab(Tab):
    TITLE = _("Judge")
    HELP = _("Every judgment is on disk before the next document shows.")
    SHOWS_SYSTEM = False
    BINDINGS = [
        Binding("0", "give(0)", _("grade and advance"), False, "0-3"),
        *(Binding(str(grade), f"give({grade})", show=False) for grade in (1, 2, 3)),
        Binding("l", f"give('{LATER}')", _("leave it for later; no grade"), False),
        Binding("x", f"give('{UNSURE}')", _("can't tell; no grade"), False),
        Binding("backspace,delete", "give(None)", _("clear your judgment"), False, "Del"),
        Binding(
            "left", "move(-1)", _("move"), key_display="←→", tooltip=_("previous or next document")
        ),
        Binding("right", "move(1)", show=False),
        Binding(
            "full_stop",
            "step_topic(1)",
            _("topics"),
            key_display=", .",
            tooltip=_("previous or next topic"),
        ),
        Binding("comma", "step_topic(-1)", show=False),
        Binding("u", "app.do('undo')", _("undo")),
        Binding("w", "write_topic", _("new topic"), tooltip=_("write a new topic")),
        Binding("r", "reword", _("reword"), tooltip=_("correct the query, and keep its grades")),
        Binding("D", "drop", _("drop"), tooltip=_("drop the topic; u brings it back")),
        Binding("e", "need", _("need"), tooltip=_("state what the searcher needs")),
        Binding("c", "note", _("note"), tooltip=_("write a note on this document")),
        Binding("d", "settle", _("switch between the pool and the disagreements"), False),
        Binding("p", "pool", _("pool the systems of the Evaluate tab"), False),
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
        if view is None or view.pair is None:
            self.reader.position = ""
            self.reader.clear()
        elif not before or before.subject != view.subject:
            self.reader.read(
                view.index, view.index.number_of(view.pair[1]), view.terms, from_top=True
            )
        self.place_panes()

    def action_give(self, value: int | str | None) -> None:
        # A key pressed before the next document shows was meant for no document.
        if (view := self.view) and view.pair and not self.explorer.drawing.busy:
            self.explorer.workbench.grader.give(view.pair, view.queue.judge, value)
            following = None if value is None else view.queue.next_open(view.pair)
            self.explorer.change(judging=following or view.pair)

    def action_move(self, steps: int) -> None:
        if (view := self.view) and view.pair:
            pairs = view.queue.pairs
            self.explorer.change(judging=pairs[(view.queue.place[view.pair] + steps) % len(pairs)])
        else:
            self.action_step_topic(steps)

    def action_step_topic(self, steps: int) -> None:
        if view := self.view:
            queued = dict.fromkeys(topic for topic, _document in view.queue.pairs)
            topics = list(queued if view.queue.settling else self.explorer.workbench.topics)
            at = topics.index(view.topic.id) + steps if view.topic.id in topics else 0
            self.explorer.change(judging=(topics[at % len(topics)], "") if topics else None)

    def action_note(self) -> None:
        if not ((view := self.view) and (pair := view.pair)):
            return

        def accept(note: str) -> None:
            self.explorer.workbench.grader.annotate(pair, view.queue.judge, note)
            self.explorer.change(judging=pair)

        title, hint = _("Note on document {id}", id=pair[1]), _("It goes out with the CSV.")
        self.app.push_screen(Prompt(title, accept, view.queue.verdict(pair).note, hint=hint))

    def action_reword(self) -> None:
        if not self.view:
            return
        workbench = self.explorer.workbench
        topic = workbench.judgments.own_topic(self.view.topic)

        def accept(query: str) -> None:
            workbench.baseline_ranking(replace(topic, query=query))
            workbench.grader.reword(topic.id, query)
            if workbench.state.topic == topic.id:
                workbench.open_topic(topic.id)
            self.explorer.change(judging=(topic.id, ""))

        title = _("The query of topic {id}", id=topic.id)
        hint = _("It keeps its grades. For another need, write a new topic.")
        if not topic.typed:
            hint += " " + _("This one came from a file, so it is plain words, with no operators.")
        self.app.push_screen(Prompt(title, accept, topic.query, hint=hint))

    def action_drop(self) -> None:
        if (view := self.view) and not self.explorer.drawing.busy:
            self.explorer.workbench.grader.drop(view.topic.id)
            self.explorer.change(judging=None)
            self.explorer.key_bar.say(_("dropped topic {id}; u brings it back", id=view.topic.id))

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
        self.explorer.change(pooled=tuple(workbench.systems(workbench.state)), settling=False)
