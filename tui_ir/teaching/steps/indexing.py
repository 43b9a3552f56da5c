"""Building an inverted index by sorting (term, document) pairs."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np
from rich.style import Style

from tui_ir.i18n import N_, _, ngettext
from tui_ir.render.palette import FAINT, KEY, RULE, STRONG
from tui_ir.render.table import Cell, Column, Table
from tui_ir.render.text import Line, clip, fit, joined, plain, span, wrap
from tui_ir.teaching.steps.layout import folded
from tui_ir.teaching.steps.subject import SOME_DOCUMENTS
from tui_ir.teaching.steps.walk import Frame, Walk

_MOST_TOKENS, _MOST_CHARACTERS = 30, 2000
_ARROW = span("→ ", RULE)
_CHANGED = Style(bold=True, underline=True)

_Pair = tuple[str, int]
_Counts = dict[str, dict[int, int]]


class Indexing(Walk):
    """A walk that inverts a few `documents`. Its answer is each term's count in each."""

    TITLE = N_("Building the index")
    SUMMARY = N_("From text to tokens, terms, sorted pairs, a dictionary and postings.")

    def run(self) -> Iterator[Frame]:
        self.subject.require_texts()
        count = self.adjustable(3, 1, 8, lambda n: ngettext("{n} document", "{n} documents", n))
        self.documents = self._choose(count)
        self._traces = {document: self._trace(document) for document in self.documents}
        yield from self._analyse()

        pairs: list[_Pair] = []
        for document, trace in self._traces.items():
            pairs = pairs + [(term, document) for term in trace["term"] if term]
            sentence = _(
                "Each term of document {name} is written down with that number. Pairs so far: {n}.",
                name=self.subject.name(document),
                n=len(pairs),
            )
            yield self._pairs(sentence, pairs, document)

        pairs = sorted(pairs)
        yield self._pairs(
            _("Sort by term, then by document. This is the inversion: equal terms now meet."),
            pairs,
            None,
        )
        counts = Counter(pairs)
        yield self._counted(
            _("Equal pairs become one, with their count: the term frequency, tf."),
            counts,
        )
        postings: _Counts = {}
        for (term, document), tf in counts.items():
            postings.setdefault(term, {})[document] = tf
        self.answer = postings
        sentence = _(
            "Each term goes once into the dictionary, with its df, and points to its postings, "
            "already in order. Terms: {terms}; postings: {postings}.",
            terms=len(postings),
            postings=len(counts),
        )
        yield self._index(sentence, postings)

    def _choose(self, count: int) -> list[int]:
        """The documents with most of the query's terms, so that lists have several entries."""
        subject = self.subject
        terms = subject.terms(1, 8)
        self._asked = {term.label for term in terms}
        held = np.bincount(
            np.concatenate([term.docs for term in terms]), minlength=subject.index.size
        )
        documents = sorted(np.argsort(-held, kind="stable")[:count].tolist())
        subject.note_window(SOME_DOCUMENTS, len(documents), subject.index.size)
        return documents

    def _trace(self, doc: int) -> dict[str, list[str]]:
        analyzers = {field.name: field.analyzer for field in self.subject.scope.fields}
        trace: dict[str, list[str]] = {"token": [], "folded": [], "kept": [], "term": []}
        for name, text in self.subject.texts(doc).items():
            for stage, words in analyzers[name].trace(text[:_MOST_CHARACTERS]).items():
                trace[stage] += words
        note = _("Each is cut at {n} tokens.", n=_MOST_TOKENS)
        if len(trace["token"]) > _MOST_TOKENS and note not in self.notes:
            self.notes.append(note)
        return {stage: words[:_MOST_TOKENS] for stage, words in trace.items()}

    def _analyse(self) -> Iterator[Frame]:
        texts = [
            span(" ¶ ".join(self.subject.texts(document).values())[:_MOST_CHARACTERS])
            for document in self.documents
        ]
        yield Frame(
            _("An index starts from plain text. Each document gets a number."),
            [self._texts(texts)],
            partial(self._passages, texts),
        )
        sentences = {
            "token": _("The text is cut into tokens, and punctuation is dropped. Tokens: {n}."),
            "folded": _("Case and accents are folded away. Tokens changed, underlined: {n}."),
            "kept": _("Stop words are too common to tell documents apart. Dropped: {n}."),
            "term": _("Stemming gives a word's forms one term. Tokens changed, underlined: {n}."),
        }
        before = "token"
        for stage, sentence in sentences.items():
            changes = [
                list(zip(trace[before], trace[stage], strict=True))
                for trace in self._traces.values()
            ]
            n = sum(was != now or stage == "token" for words in changes for was, now in words)
            lines = [
                joined(span(" · ", RULE), [self._token(*change) for change in words])
                for words in changes
            ]
            layout = partial(self._stage, lines, stage)
            yield Frame(sentence.format(n=n), [self._texts(lines)], layout)
            before = stage

    def _texts(self, texts: list[Line]) -> Table:
        rows = list(zip(map(self.subject.name, self.documents), map(plain, texts), strict=True))
        return Table([Column(_("document")), Column(_("text"), text=True)], rows)

    def _stage(self, texts: list[Line], stage: str, width: int, height: int) -> list[Line]:
        """The documents and, if there is room, what this stage did to each word that it changed."""
        lines = self._passages(texts, width, height)
        changes = dict.fromkeys(
            (was, now)
            for trace in self._traces.values()
            for earlier, later in pairwise(trace)
            if later == stage
            for was, now in zip(trace[earlier], trace[later], strict=True)
            if was != now
        )
        if not changes or height - len(lines) < 6:
            return lines
        rows = [(was, Cell(now, drawn=_ARROW + self._term(now or "×"))) for was, now in changes]
        changed = Table([Column(_("word"), True), Column("", True)], rows).lines(width)
        wanted = [now in self._asked for _was, now in changes]
        return lines + folded(changed, wanted, width, min(height - len(lines), 16))

    def _token(self, was: str, now: str) -> Line:
        if not now:
            return span("×" * len(was), FAINT) if was else []
        line = self._term(now)
        return line if was == now else span(now, (line[0].style or STRONG) + _CHANGED)

    def _term(self, term: str) -> Line:
        return self.subject.inked(term) if term in self._asked else span(term)

    def _passages(self, texts: list[Line], width: int, height: int) -> list[Line]:
        names = [self.subject.name(document) for document in self.documents]
        margin, share = max(map(len, names)) + 2, max(height // len(texts), 1)
        blocks = []
        for name, text in zip(names, texts, strict=True):
            rows = wrap(text, width - margin)
            if len(rows) > share:
                rows[share - 1 :] = [clip(rows[share - 1] + span(" " * width), width - margin)]
            blocks.append(
                [fit(span("" if y else name, KEY), margin) + row for y, row in enumerate(rows)]
            )
        spacing: list[Line] = [[]] * (sum(map(len, blocks)) + len(blocks) - 1 <= height)
        return [line for block in blocks for line in block + spacing]

    def _pairs(self, sentence: str, pairs: list[_Pair], newest: int | None) -> Frame:
        rows = [
            [self._cell(term), Cell(self.subject.name(d), KEY if d == newest else FAINT)]
            for term, d in pairs
        ]
        wanted = [d == newest or term in self._asked for term, d in pairs]
        return Frame.in_columns(
            sentence, Table([Column(_("term"), True), Column("d")], rows), wanted
        )

    def _counted(self, sentence: str, counts: Counter[_Pair]) -> Frame:
        rows = [
            [self._cell(term), Cell(self.subject.name(d), FAINT), Cell(tf, KEY if tf > 1 else None)]
            for (term, d), tf in counts.items()
        ]
        columns = [Column(_("term"), True), Column("d"), Column("tf")]
        wanted = [tf > 1 or term in self._asked for (term, _d), tf in counts.items()]
        return Frame.in_columns(sentence, Table(columns, rows), wanted)

    def _index(self, sentence: str, postings: _Counts) -> Frame:
        rows = []
        for term, counts in postings.items():
            text = " ".join(self.subject.name(d) + f"×{tf}" * (tf > 1) for d, tf in counts.items())
            rows.append((self._cell(term), len(counts), Cell(text, drawn=_ARROW + span(text))))
        columns = [Column(_("term"), True), Column("df"), Column(_("posting list"), True)]
        wanted = [sum(tf.values()) > 1 or term in self._asked for term, tf in postings.items()]
        return Frame.in_columns(sentence, Table(columns, rows), wanted)

    def _cell(self, term: str) -> Cell:
        return Cell(term, drawn=self._term(term))
