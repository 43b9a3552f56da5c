"""The topic, the pool and the scale, around the document that is being judged."""

from tui_ir.i18n import _
from tui_ir.judging.verdict import LATER, UNSURE
from tui_ir.render.bars import progress_bar
from tui_ir.render.judging import GRADE_NAMES, judges_line, verdict_mark
from tui_ir.render.palette import BAD, CHOSEN, FAINT, GOOD, KEY, STRONG
from tui_ir.render.passages import caption
from tui_ir.render.text import Line, clip, joined, span, width_of, wrap
from tui_ir.tui.judge.view import JudgeView
from tui_ir.tui.pane import ListPane, Pane, TextPane


class TopicPane(TextPane):
    TITLE = _("Topic")
    HELP = _("Judge by the need, not by the words.")
    view: JudgeView | None = None
    obstacle = ""

    def show(self, view: JudgeView | None) -> None:
        self.view = view
        self.entitle(span(_("Topic {id}", id=view.topic.id) if view else self.TITLE))
        self.redraw()

    def text(self, width: int) -> list[Line]:
        if not self.view:
            return wrap(span(self.obstacle), width)
        topic = self.view.topic
        need = (
            span(topic.need)
            if topic.need
            else span(_("Press e to state what the searcher needs."), FAINT)
        )
        query = span(topic.query, STRONG)
        if self.view.reading:
            query += span(f"   = {self.view.reading}", KEY)
        if self.view.pair is None:
            need = span(_("No system finds anything for it. r rewords it, and D drops it."), BAD)
        return wrap(query, width) + wrap(need, width)


class VerdictPane(Pane, can_focus=False):
    """The scale, with the judgment given, and the progress."""

    view: JudgeView | None = None

    def show(self, view: JudgeView | None) -> None:
        self.view = view
        judgments = self.explorer.workbench.judgments
        settling = view and view.queue.settling
        who = _("Settling") if settling else _("Judge {name}", name=judgments.judge)
        about = view and view.pooling
        self.entitle(span(who) + span(f" · {about}" if about else "", FAINT))
        self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        if not (view := self.view) or view.pair is None:
            return []
        verdict = view.queue.verdict(view.pair)
        scale: list[tuple[str, object, str]] = [
            (str(n), n, name) for n, name in enumerate(GRADE_NAMES)
        ]
        scale += [("l", LATER, _("later")), ("x", UNSURE, _("can't tell"))]
        keys = [
            span(key, KEY) + span(" ") + span(name, CHOSEN if value == verdict.value else None)
            for key, value, name in scale
        ]
        choices = joined(span("  "), keys)
        if width_of(choices) >= width:
            choices = joined(
                span(" "),
                (key if scale[n][1] == verdict.value else key[:1] for n, key in enumerate(keys)),
            )

        here = sum(map(view.queue.is_done, view.pool))
        total = len(view.queue.pairs)
        counts = _(
            " {here}/{pool} of this topic · {done:,}/{all:,} in all",
            here=here,
            pool=len(view.pool),
            done=view.done,
            all=total,
        )
        status = progress_bar(
            here / len(view.pool), min(max(width - len(counts) - 3, 0), 30)
        ) + span(counts)
        if view.done == total:
            status = span(_("All {n:,} are judged. F3 evaluates.", n=total), GOOD)
        remarks = [
            judges_line(view.others),
            span(_("! it has changed since you graded it"), BAD) if verdict.doubt else [],
            span(f"✎ {verdict.note}", FAINT) if verdict.note else [],
        ]
        remark = joined(span("   "), filter(None, remarks))
        return [
            span(" ") + clip(line, width - 1)
            for line in (choices, remark, status)
            if line or height > 2
        ]


class PoolPane(ListPane):
    TITLE = _("Pool")
    HELP = _("The systems' top results for this topic, once each, in an order that tells nothing.")
    view: JudgeView | None = None

    def show(self, view: JudgeView | None) -> None:
        self.view = view
        self.entitle(span(_("Disagreements") if view and view.queue.settling else self.TITLE))
        place = view.pool.index(view.pair) if view and view.pair else 0
        self.show_items(len(view.pool) if view else 0, place)

    def items(self, visible: range, width: int) -> list[Line]:
        assert self.view
        index, queue = self.view.index, self.view.queue
        return [
            verdict_mark(queue.verdict(pair)) + caption(index, index.number_of(pair[1]), width - 3)
            for pair in self.view.pool[visible.start : visible.stop]
        ]

    def moved(self) -> None:
        assert self.view
        self.explorer.change(judging=self.view.pool[self.cursor or 0])
