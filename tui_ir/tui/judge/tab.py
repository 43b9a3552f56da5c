"""One topic and one document at a time: a key grades, saves and advances."""

from dataclasses import replace
from functools import partial

from textual.binding import Binding
from textual.geometry import Region

from tui_ir.errors import Error
from tui_ir.i18n import N_, _
from tui_ir.judging.verdict import LATER, UNSURE
from tui_ir.reading.formats.topics import Topic
from tui_ir.tui import prompts
from tui_ir.tui.dialogs import Prompt
from tui_ir.tui.judge.panes import PoolPane, TopicPane, VerdictPane
from tui_ir.tui.judge.relinking import ask_what_to_relink
from tui_ir.tui.judge.view import JudgeView
from tui_ir.tui.keys import TOPIC_STEPS, letter
from tui_ir.tui.layout import NARROW, Plan, columns, rows
from tui_ir.tui.reader import MarkedDocument, Reader
from tui_ir.tui.requests import Change, OpenDialog, Request, Work
from tui_ir.tui.tab import Tab
from tui_ir.tui.workbench.state import State
from tui_ir.tui.workbench.workbench import Workbench


class JudgeTab(Tab[JudgeView]):
    """Blind judging of the pooled documents, or the settling of disagreements."""

    NAME = N_("Judge")
    HELP = N_("Every judgment is on disk before the next document shows.")
    SHOWS_SYSTEM = False
    BINDINGS = [
        Binding("0", "give(0)", N_("grade and advance"), False, "0-3"),
        *(Binding(str(grade), f"give({grade})", show=False) for grade in (1, 2, 3)),
        letter("l", f"give('{LATER}')", N_("leave it for later; no grade")),
        letter("x", f"give('{UNSURE}')", N_("can't tell; no grade")),
        Binding(
            "delete,backspace", "give(None)", N_("remove"), False, tooltip=N_("clear your judgment")
        ),
        Binding(
            "left",
            "move(-1)",
            N_("move"),
            key_display="←→",
            tooltip=N_("previous or next document"),
        ),
        Binding("right", "move(1)", show=False),
        *TOPIC_STEPS,
        letter("u", "app.undo", show=True),
        letter("T", "write_topic", N_("write a new topic"), show=True),
        letter("Q", "reword", N_("correct the query, and keep its grades")),
        letter("D", "drop", N_("drop the topic; u brings it back")),
        letter("e", "need", N_("state what the searcher needs")),
        letter("J", "settle", N_("switch between the pool and the disagreements")),
        Binding("number_sign", "note", N_("write a note on this document"), False, "#"),
        Binding("at", "relink", N_("attach grades that were set aside"), False, "@"),
    ]
    KEYLESS = {"pool": N_("pool the systems of the Evaluate tab")}

    def __init__(self) -> None:
        self.reader, self.pool = Reader("document"), PoolPane("pool")
        self.topic, self.verdict = TopicPane("topic"), VerdictPane("verdict")
        super().__init__(self.reader, self.pool, self.topic, self.verdict)

    def plan(self, area: Region) -> Plan:
        wanted = len(self.topic.text(area.width - 4)) + 2 if self.view else 3
        tall = area.height > 14
        topic, middle, verdict = rows(
            area, min(wanted, max(area.height // 4, 3)), 1.0, 5 if tall else 4
        )
        plan: Plan = {topic: [self.topic], verdict: [self.verdict]}
        if area.width < NARROW:
            return plan | {middle: [self.reader, self.pool]}
        document, pool = columns(middle, 0.74, 0.26)
        return plan | {document: [self.reader], pool: [self.pool]}

    def unlisted_keys(self) -> tuple[str, ...]:
        return "O", "y", "slash", "tab"

    def prepare(self, workbench: Workbench, state: State, height: int) -> JudgeView | Error:
        try:
            return JudgeView.of(workbench, state)
        except Error as error:
            return error

    def show(self, view: JudgeView) -> None:
        before, self.view = self.view, view
        for pane in self.topic, self.pool, self.verdict:
            pane.show(view)
        if view.pair is None:
            self.reader.show_notice()
        elif not before or before.subject != view.subject:
            doc = view.index.doc_of(view.pair[1])
            self.reader.show(MarkedDocument(view.index, doc, view.terms))

    def action_give(self, value: int | str | None) -> None:
        if not ((view := self.view) and (pair := view.pair)):
            return

        def move_on(_recorded: None) -> Request:
            following = None if value is None else view.queue.next_open(pair)
            return Change(judging=following or pair)

        self.send(Work(partial(self.workbench.grader.give, pair, view.queue.judge, value), move_on))

    def action_move(self, steps: int) -> None:
        if (view := self.view) and view.pair:
            pairs = view.queue.pairs
            self.send(Change(judging=pairs[(view.queue.position[view.pair] + steps) % len(pairs)]))
        else:
            self.action_step_topic(steps)

    def action_step_topic(self, steps: int) -> None:
        if view := self.view:
            queued = dict.fromkeys(topic for topic, _document in view.queue.pairs)
            topics = list(queued if view.queue.settling else self.workbench.topics)
            at = topics.index(view.topic.id) + steps if view.topic.id in topics else 0
            self.send(Change(judging=(topics[at % len(topics)], "") if topics else None))

    def action_note(self) -> None:
        if not ((view := self.view) and (pair := view.pair)):
            return

        def accept(note: str) -> None:
            self.workbench.grader.annotate(pair, view.queue.judge, note)
            self.send(Change(judging=pair))

        title, hint = _("Note on document {id}", id=pair[1]), _("It goes out with the CSV.")
        self.send(OpenDialog(Prompt(title, accept, view.queue.verdict(pair).note, hint=hint)))

    def action_reword(self) -> None:
        if not self.view:
            return
        workbench = self.workbench
        topic = workbench.judgments.own_topic(self.view.topic)

        def check(query: str) -> None:
            workbench.pool.baseline_ranking(replace(topic, query=query))

        def accept(query: str) -> None:
            workbench.grader.reword(topic.id, query)
            if workbench.state.topic == topic.id:
                workbench.open_topic(topic.id)
            self.send(Change(judging=(topic.id, "")))

        title = _("The query of topic {id}", id=topic.id)
        hint = _("It keeps its grades. For another need, write a new topic.")
        if not topic.typed:
            hint += " " + _("This one is plain words, with no operators.")
        self.send(OpenDialog(Prompt(title, accept, topic.query, hint=hint, check=check)))

    def action_drop(self) -> None:
        if view := self.view:
            self.workbench.grader.drop(view.topic.id)
            note = _("dropped topic {id}; u brings it back", id=view.topic.id)
            self.send(Change(judging=None).saying(note))

    def action_need(self) -> None:
        if self.view:
            self.send(prompts.ask_need(self.workbench, self.view.topic))

    def action_write_topic(self) -> None:
        workbench = self.workbench

        def check(query: str) -> None:
            workbench.pool.baseline_ranking(Topic(_("new"), query, typed=True))

        def accept(query: str) -> Request:
            return Change(judging=(workbench.judgments.add_topic(query).id, ""), settling=False)

        title, hint = _("The new topic's query"), _("Its results are pooled at once.")
        self.send(OpenDialog(Prompt(title, accept, hint=hint, check=check)))

    def action_relink(self) -> None:
        self.send(ask_what_to_relink(self.workbench))

    def action_settle(self) -> None:
        self.send(Change(settling=not self.workbench.state.settling, judging=None))

    def action_pool(self) -> None:
        workbench = self.workbench
        self.send(Change(pooled=tuple(workbench.state.systems), settling=False))
