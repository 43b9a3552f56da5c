"""Top-k pruning: MaxScore, a document at a time."""

from collections.abc import Iterator
from itertools import accumulate
from typing import Literal, NamedTuple

from tui_ir.engine import System
from tui_ir.engine.arrays import union
from tui_ir.engine.query import Query, QueryTerm
from tui_ir.engine.scoring import FormulaScorer
from tui_ir.i18n import N_, _
from tui_ir.render.numbers import decimal
from tui_ir.render.palette import BAD, FAINT, GOOD, KEY, RULE
from tui_ir.render.table import Cell, Column, Entry, Table
from tui_ir.render.text import Line, span
from tui_ir.teaching.steps.layout import amounts, pointed, scrolled
from tui_ir.teaching.steps.subject import SOME_DOCUMENTS
from tui_ir.teaching.steps.walk import Frame, Walk

_MOST_TERMS, _NARRATED, _MOST_DOCUMENTS = 5, 16, 20_000


class Visit(NamedTuple):
    """What became of one document."""

    doc: int
    outcome: Literal["kept", "scored", "abandoned", "skipped"]
    first_read: int
    """The lists from this one on were read for it."""
    ceiling: float
    """The most that it could score, given what was read."""
    threshold: float
    best: list[tuple[float, int]]
    """The best scores once it has been dealt with, each with its document."""


def visits(lists: list[dict[int, float]], bounds: list[float], k: int) -> Iterator[Visit]:
    """`lists` map documents to positive shares, and are in the order of their rising `bounds`."""
    reach = [0.0, *accumulate(bounds)]
    best: list[tuple[float, int]] = []
    for doc in sorted(set().union(*lists)):
        threshold = best[-1][0] if len(best) == k else 0.0
        # The first lists together cannot beat the threshold, so only the others offer documents.
        unread = sum(total <= threshold for total in reach[1:])
        if not any(doc in shares for shares in lists[unread:]):
            yield Visit(doc, "skipped", len(lists), reach[unread], threshold, best)
            continue
        score = sum(shares.get(doc, 0.0) for shares in lists[unread:])
        while unread and score + reach[unread] > threshold:
            unread -= 1
            score += lists[unread].get(doc, 0.0)
        if unread:
            yield Visit(doc, "abandoned", unread, score + reach[unread], threshold, best)
        elif score > threshold:
            best = sorted([*best, (score, doc)], key=lambda entry: -entry[0])[:k]
            yield Visit(doc, "kept", 0, score, threshold, best)
        else:
            yield Visit(doc, "scored", 0, score, threshold, best)


class Pruning(Walk):
    """A walk of MaxScore over `terms` under `system`. Its answer is the k best (score, doc)."""

    TITLE = N_("Top-k pruning")
    SUMMARY = N_("MaxScore finds the k best without scoring every document.")

    def run(self) -> Iterator[Frame]:
        k, subject = self.adjustable(2, 1, 10, lambda n: f"k = {n}"), self.subject
        asked = {entry.term.label: entry for entry in subject.query.terms}
        self.terms = subject.terms(2, _MOST_TERMS)
        entries = [asked.get(term.label) or QueryTerm(term, 1) for term in self.terms]
        scorer = self._scorer(Query.of_terms(entries, subject.index.size))
        docs = union([term.docs for term in self.terms])
        subject.note_window(SOME_DOCUMENTS, _MOST_DOCUMENTS, len(docs))
        docs = docs[:_MOST_DOCUMENTS]
        shares: dict[str, dict[int, float]] = {term.label: {} for term in self.terms}
        for doc, own in zip(docs.tolist(), scorer.shares(docs), strict=True):
            for label, share in own.items():
                shares[label][doc] = share
        bounds = {label: max(own.values(), default=0.0) for label, own in shares.items()}
        self._bounds = dict(sorted(bounds.items(), key=lambda item: item[1]))
        self._lists = [shares[label] for label in self._bounds]
        self._visits = made = list(visits(self._lists, list(self._bounds.values()), k))
        self.answer = made[-1].best

        columns = [Column(_("term"), text=True), Column(_("postings"))]
        columns += [Column(_("bound"), format=decimal), Column("Σ", format=decimal)]
        rows: list[list[Entry]] = [
            [subject.cell(label), len(shares[label]), bound, total]
            for (label, bound), total in zip(
                self._bounds.items(), accumulate(self._bounds.values()), strict=True
            )
        ]
        sentence = _(
            "A term's bound is the most that it adds to any score under {model}. The threshold "
            "is the k-th best score so far: a document must beat it.",
            model=self.system.name,
        )
        yield Frame(sentence, [Table(columns, rows)])
        yield from map(self._frame, range(min(len(made), _NARRATED)))
        yield self._summary()

    def _scorer(self, query: Query) -> FormulaScorer:
        """The user's model if it is a sum of positive shares, as MaxScore needs, and else BM25."""
        for system in self.subject.searcher.system, System("bm25"):
            if system.formula and system.formula.document and system.formula.is_plain_sum:
                self.system, scorer = (
                    system,
                    FormulaScorer(system.formula, query, self.subject.scope),
                )
                if all(
                    factor > 0 and weights.lowest > 0 for factor, weights in scorer.term_weights
                ):
                    break
        if self.system != self.subject.searcher.system:
            self.notes.append(_("MaxScore needs a sum of positive weights, so this is BM25."))
        return scorer

    def _row(self, visit: Visit, is_here: bool) -> list[Entry]:
        name = self.subject.name(visit.doc)
        row: list[Entry] = [pointed(name, span(name), is_here)]
        for n, (label, shares) in enumerate(zip(self._bounds, self._lists, strict=True)):
            if visit.doc not in shares:
                row.append(Cell(0, RULE, text="·"))
            elif n < visit.first_read:
                row.append(Cell("?", FAINT))
            else:
                row.append(Cell(shares[visit.doc], self.subject.ink(label).style))
        outcome = {
            "kept": Cell(_("kept"), GOOD),
            "scored": Cell(_("too low")),
            "abandoned": Cell(_("abandoned"), BAD),
            "skipped": Cell(_("skipped"), FAINT),
        }[visit.outcome]
        ceiling = Cell(visit.ceiling, text="≤" * bool(visit.first_read) + decimal(visit.ceiling))
        return [*row, ceiling, Cell(visit.threshold, KEY), outcome]

    def _frame(self, at: int) -> Frame:
        visit = self._visits[at]
        sentence = {
            "kept": _(
                "{name} scores {score}, over the threshold of {theta}, so it joins the best."
            ),
            "scored": _(
                "{name} had a chance, and is scored in full: "
                "{score}, not over the threshold of {theta}."
            ),
            "abandoned": _(
                "Even with the bounds of the lists not yet read, {name} reaches only "
                "{score}, not over the threshold of {theta}. Those are not read."
            ),
            "skipped": _(
                "{name} is only in lists whose bounds add up to "
                "{score}, not over the threshold of {theta}. It is never looked at."
            ),
        }[visit.outcome].format(
            name=self.subject.name(visit.doc),
            score=decimal(visit.ceiling),
            theta=decimal(visit.threshold),
        )
        columns = [Column(_("document"), text=True)]
        columns += [Column(label, optional=1, format=decimal) for label in self._bounds]
        columns += [
            Column(_("score")),
            Column(_("threshold"), format=decimal),
            Column("", True, least=10),
        ]
        rows = [self._row(each, each is visit) for each in self._visits[: at + 1]]
        bounds = [Cell(bound, FAINT) for bound in self._bounds.values()]
        table = Table(columns, [[Cell(" " + _("bound"), FAINT), *bounds, "", "", ""], *rows])

        def layout(width: int, height: int) -> list[Line]:
            heading, *lines = table.lines(width)
            return [heading, *scrolled(lines, at, height - 3), [], self._best(visit)]

        return Frame(sentence, [table], layout)

    def _best(self, visit: Visit) -> Line:
        line = span(_("answer") + " →", FAINT)
        for score, doc in visit.best:
            line += span(f"  {self.subject.name(doc)}", GOOD) + span(f" {decimal(score)}")
        return line

    def _summary(self) -> Frame:
        made = self._visits
        read = sum(v.doc in shares for v in made for shares in self._lists[v.first_read :])
        work = [(_("without pruning"), sum(map(len, self._lists))), ("MaxScore", read)]
        columns = [Column(_("document"), text=True, least=20), Column(_("score"), format=decimal)]
        rows: list[list[Entry]] = [
            [Cell(self.subject.name(doc), GOOD), score] for score, doc in made[-1].best
        ]
        sentence = _(
            "At the end of the lists, these are exactly the best. Of {total:,} documents, "
            "{n:,} were scored in full.",
            total=len(made),
            n=sum(not visit.first_read for visit in made),
        )
        return Frame(sentence, [amounts(_("postings"), work), Table(columns, rows)])
