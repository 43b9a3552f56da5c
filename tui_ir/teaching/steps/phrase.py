"""Matching a phrase by comparing the positions of its words."""

from collections.abc import Iterator
from functools import partial, reduce
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tui_ir.engine.analysis import TOKEN, words_of
from tui_ir.engine.query import Like, Shape, Slot, Term, shaped_term, word_term
from tui_ir.i18n import N_, _
from tui_ir.render.numbers import whole
from tui_ir.render.palette import FAINT, GOOD, STRONG
from tui_ir.render.query_tree import verdict_cell
from tui_ir.render.table import Cell, Column, Entry, Table
from tui_ir.render.text import Line, fit, span, width_of
from tui_ir.teaching.steps.layout import WIDEST, listed, pointed, scrolled
from tui_ir.teaching.steps.subject import Unsuited
from tui_ir.teaching.steps.walk import Frame, Walk

_MOST_DOCUMENTS, _MOST_WORDS, _MOST_POSITIONS = 8, 4, 40


class Candidate(NamedTuple):
    """The words' positions in one field of a document, and where the phrase starts there."""

    field: str
    positions: list[list[int]]
    starts: list[int]


def phrase_starts(positions: list[list[int]]) -> list[int]:
    """Word k of a phrase that starts at p is at p + k."""
    shifted = [{position - k for position in found} for k, found in enumerate(positions)]
    return sorted(set.intersection(*shifted))


class PhraseMatching(Walk):
    """A walk through positions. Its answer is those of the `documents` that have the `phrase`."""

    TITLE = N_("Matching a phrase")
    SUMMARY = N_("Having all the words is not enough: their positions must follow one another.")

    def run(self) -> Iterator[Frame]:
        self.subject.require_texts()
        slots = self._choose()
        self.phrase = '"' + " ".join(map(str, slots)) + '"'
        self._words = [self._term((slot,)) for slot in slots]
        self._inks = [self.subject.ink(self._label(slot)) for slot in slots]
        shared = reduce(np.intersect1d, [word.docs for word in self._words])
        self.documents = shared[:_MOST_DOCUMENTS].tolist()
        if len(shared) > _MOST_DOCUMENTS:
            # The first few candidates may all fail, and the class should see a match too.
            matches = self._term(slots).docs[: _MOST_DOCUMENTS // 2].tolist()
            self.documents = sorted([*dict.fromkeys(matches + self.documents)][:_MOST_DOCUMENTS])
            shown = len(self.documents)
            self.notes.append(_("Showing {n} of {total:,} candidates.", n=shown, total=len(shared)))
        self._checks = {document: self._check(document) for document in self.documents}

        sentence = _(
            "{phrase}: a positional index lists, for each word, its documents and "
            "where it stands in each, counting from 0.",
            phrase=self.phrase,
        )
        yield Frame(sentence, [self._postings()], self._lists)
        sentence = _(
            "First an ordinary AND. Documents with all the words, anywhere: {n:,}.", n=len(shared)
        )
        yield Frame(sentence, [self._candidates(0)])
        for row, (document, check) in enumerate(self._checks.items()):
            name = self.subject.name(document)
            if check.starts:
                sentence = _(
                    "Document {name}: take from each position the word's place in the phrase. "
                    "Every row has {start}, so the phrase starts there.",
                    name=name,
                    start=check.starts[0],
                )
            else:
                sentence = _(
                    "Document {name}: take from each position the word's place in the phrase. "
                    "No start is in every row, so the phrase is not here.",
                    name=name,
                )
            yield Frame(sentence, [self._shifted(check, WIDEST)], partial(self._document, row))
        self.answer = [document for document, check in self._checks.items() if check.starts]
        sentence = _(
            "Candidates checked: {checked}; with the phrase: {n}. "
            "The positions decided it, and no text had to be read.",
            checked=len(self.documents),
            n=len(self.answer),
        )
        yield Frame(sentence, [self._candidates(len(self.documents))])

    def _term(self, slots: tuple[Slot, ...]) -> Term:
        return shaped_term(" ".join(map(str, slots)), Shape((slots,)), self.subject.scope)

    def _label(self, slot: Slot) -> str:
        term = word_term(slot.word, self.subject.scope) if isinstance(slot, Like) else None
        return term.label if term else str(slot)

    def _choose(self) -> tuple[Slot, ...]:
        """The query's phrase; else its words, if they make one; else two that stand together."""
        subject = self.subject
        for term in subject.asked:
            if len(term.shape.runs) == 1 and len(term.shape.runs[0]) > 1:
                return term.shape.runs[0]
        typed = tuple(map(Like, words_of(subject.query.text)))
        if 1 < len(typed) <= _MOST_WORDS and self._term(typed).df:
            return typed
        anchor = next((term for term in subject.asked if term.df), None) or subject.companion([])
        pairs = [
            (Like(first), Like(second))
            for document in anchor.docs[:_MOST_DOCUMENTS].tolist()
            for text in subject.texts(document).values()
            for first, second in pairwise(words_of(text[:1000]))
        ]
        if not pairs:
            raise Unsuited(_("No phrase was found to match. Type one, in quotes."))

        def merit(pair: tuple[Like, Like]) -> tuple[bool, bool, int]:
            terms = [word_term(slot.word, subject.scope) for slot in pair]
            known = [term for term in terms if term]
            is_asked = any(term.label == anchor.label for term in known)
            return len(known) == 2, is_asked, min((term.df for term in known), default=0)

        self.notes.append(_("The query has no phrase, so one was taken from the corpus."))
        return max(dict.fromkeys(pairs), key=merit)

    def _check(self, doc: int) -> Candidate:
        """Look in the field that has the phrase or, if none does, most of its words."""
        places = [word.places(doc) for word in self._words]
        checks = [Candidate("", [[] for _word in places], [])]
        for field in self.subject.scope.fields:
            positions = [found.get(field.name, []) for found in places]
            if field.positions:
                checks.append(Candidate(field.name, positions, phrase_starts(positions)))
        return max(checks, key=lambda check: (bool(check.starts), sum(map(bool, check.positions))))

    def _heading(self, k: int) -> Line:
        return span(self._words[k].label, self._inks[k].style)

    def _postings(self) -> Table:
        rows = [
            (word.label, self.subject.name(doc), field, _spaced(positions))
            for word in self._words
            for doc in word.docs[: 2 * _MOST_DOCUMENTS].tolist()
            for field, positions in word.places(doc).items()
        ]
        titles = _("word"), _("document"), _("field"), _("positions")
        return Table([Column(title, text=True) for title in titles], rows)

    def _lists(self, width: int, height: int) -> list[Line]:
        lines: list[Line] = []
        share = max(min(height // len(self._words) - 2, _MOST_DOCUMENTS), 1)
        for k, word in enumerate(self._words):
            entries = [
                span(self.subject.name(document), STRONG)
                + span(f" ⟨{_places(word, document)}⟩ ", self._inks[k].style)
                for document in word.docs[: 2 * share + 1].tolist()
            ]
            lines.append(self._heading(k) + span(f"  df {whole(word.df)}", FAINT))
            for first in range(0, min(len(entries), 2 * share), 2):
                pair = [fit(entry, (width - 4) // 2) for entry in entries[first : first + 2]]
                lines.append(span("  ") + [part for entry in pair for part in entry])
            lines[-1] += span("…" * (word.df > 2 * share), FAINT)
            lines += [[]] * (height >= 3 * len(self._words))
        return lines

    def _candidates(self, done: int, at: int | None = None) -> Table:
        """The documents with all the words, of which the first `done` have their verdict."""
        rows: list[list[Entry]] = []
        for row, (document, check) in enumerate(self._checks.items()):
            name = self.subject.name(document)
            verdict = verdict_cell(bool(check.starts)) if row < done else Cell(None, text="?")
            cells = [self._positions(k, found, 14) for k, found in enumerate(check.positions)]
            rows.append(
                [pointed(name, span(name), row == at), verdict, Cell(check.field, FAINT), *cells]
            )
        columns = [Column(_("document")), Column(self.phrase, heading="")]
        columns += [Column(_("field"), True, optional=1)]
        return Table([*columns, *(Column(word.label, True) for word in self._words)], rows)

    def _positions(self, k: int, positions: list[int], room: int) -> Cell:
        drawn = listed([span(p, self._inks[k].style) for p in positions[:_MOST_POSITIONS]], room)
        return Cell(_spaced(positions), drawn=drawn or span("–"))

    def _shifted(self, check: Candidate, room: int) -> Table:
        """Each word's positions, less its place in the phrase. A list has `room` to be drawn in."""
        rows: list[list[Entry]] = []
        for k, found in enumerate(check.positions):
            # In a long text, the positions from the match on are the ones worth seeing.
            if len(found) > 5 and check.starts:
                found = found[found.index(check.starts[0] + k) :]
            starts = [position - k for position in found[:_MOST_POSITIONS]]
            marked = [span(f"[{p}]", GOOD) if p in check.starts else span(p) for p in starts]
            rows.append(
                [
                    Cell.of_text(self._heading(k)),
                    self._positions(k, found, room),
                    Cell(-k, text=f"− {k}"),
                    Cell(_spaced(starts), drawn=listed(marked, room) or span("–")),
                ]
            )
        columns = [Column(_("word"), True, heading=""), Column(_("positions"), True, least=room)]
        columns += [Column(_("shift"), heading=""), Column(_("starts"), True, least=room)]
        return Table(columns, rows)

    def _document(self, row: int, width: int, height: int) -> list[Line]:
        document = self.documents[row]
        check = self._checks[document]
        shifted = self._shifted(check, max((width - 30) // 2, 6))
        lines = [*self._text(document, check, width), [], *shifted.lines(width)]
        if (room := height - len(lines) - 1) > 2:
            lines += [[], *scrolled(self._candidates(row + 1, row).lines(width), row, room)]
        return lines

    def _text(self, doc: int, check: Candidate, width: int) -> list[Line]:
        """The words around the match, over their positions."""
        tokens = TOKEN.findall(self.subject.texts(doc).get(check.field, ""))
        inks = {p: self._inks[k] for k, found in enumerate(check.positions) for p in found}
        first = max((check.starts or sorted(inks) or [0])[0] - 2, 0)
        words, numbers = span("… " * bool(first), FAINT), span("  " * bool(first))
        for position, token in enumerate(tokens[first : first + width], first):
            word = inks[position].word(token) if position in inks else span(token)
            cell = max(width_of(word), len(str(position))) + 1
            if width_of(words) + cell >= width:
                return [words + span("…", FAINT), numbers]
            words += fit(word, cell)
            numbers += fit(span(position, STRONG if position in inks else FAINT), cell)
        return [words, numbers]


def _spaced(positions: list[int]) -> str:
    return " ".join(map(str, positions[:_MOST_POSITIONS]))


def _places(word: Term, doc: int) -> str:
    return "; ".join(
        f"{field} " + " ".join(map(str, found[:3])) + " …" * (len(found) > 3)
        for field, found in word.places(doc).items()
    )
