"""The topic, the pool and the scale, around the document that is being judged."""

from tui_ir.i18n import N_, _, ngettext
from tui_ir.judging.verdict import LATER, UNSURE
from tui_ir.render.bars import progress_bar
from tui_ir.render.judging import GRADE_NAMES, judges_line, verdict_mark
from tui_ir.render.palette import BAD, CHOSEN, FAINT, GOOD, KEY, STRONG
from tui_ir.render.passages import caption
from tui_ir.render.text import Line, clip, joined, span, width_of, wrap
from tui_ir.tui.judge.view import JudgeView
from tui_ir.tui.pane import ListPane, Pane, TextPane
from tui_ir.tui.requests import Change


class TopicPane(TextPane[JudgeView]):
    """The topic's query, and the need behind it."""

    NAME = N_("Topic")
    HELP = N_("Judge by the need, not by the words.")

    def title(self) -> Line:
        return span(_("Topic {id}", id=self.view.topic.id))

    def text(self, width: int) -> list[Line]:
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
            need = span(_("No system finds anything for it. Q rewords it, and D drops it."), BAD)
        lines = wrap(query, width) + wrap(need, width)
        if self.view.lost:
            note = ngettext(
                "! {n} graded document was not found; @ relinks its grades",
                "! {n} graded documents were not found; @ relinks their grades",
                self.view.lost,
            )
            lines += wrap(span(note, BAD), width)
        return lines


class VerdictPane(Pane[JudgeView], can_focus=False):
    """The scale, with the judgment given, and the progress."""

    def title(self) -> Line:
        view = self.view
        who = _("Settling") if view.queue.settling else _("Judge {name}", name=view.judge)
        return span(who) + span(f" · {view.pooling}" if view.pooling else "", FAINT)

    def draw(self, width: int, height: int) -> list[Line]:
        view = self.view
        if view.pair is None:
            return []
        verdict = view.queue.verdict(view.pair)
        scale: list[tuple[str, object, str]] = [
            (str(n), n, _(name)) for n, name in enumerate(GRADE_NAMES)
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


class PoolPane(ListPane[JudgeView]):
    """The topic's pooled documents, each with its verdict so far."""

    NAME = N_("Pool")
    HELP = N_("The systems' top results for this topic, once each, in an order that tells nothing.")

    def show(self, view: JudgeView) -> None:
        super().show(view)
        self.show_items(len(view.pool), view.pool.index(view.pair) if view.pair else 0)

    def title(self) -> Line:
        return span(_("Disagreements")) if self.view.queue.settling else super().title()

    def items(self, visible: range, width: int) -> list[Line]:
        index, queue = self.view.index, self.view.queue
        return [
            verdict_mark(queue.verdict(pair)) + caption(index, index.doc_of(pair[1]), width - 3)
            for pair in self.view.pool[visible.start : visible.stop]
        ]

    def moved_to(self, item: int) -> None:
        self.send(Change(judging=self.view.pool[item]))
