"""What a walk works on: the query's terms or, when those do not suit, some of the corpus's."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from tui_ir.engine import Searcher
from tui_ir.engine.analysis import normalize
from tui_ir.engine.index import InvertedIndex, Scope, text_of
from tui_ir.engine.query import Term, listed_term
from tui_ir.errors import QueryError
from tui_ir.i18n import N_, _
from tui_ir.plumbing.wording import short_name
from tui_ir.render.palette import Ink, ink
from tui_ir.render.table import Cell
from tui_ir.render.text import Line, span

_SAMPLED_DOCUMENTS, _SAMPLED_CHARACTERS = 12, 2000
_LONGEST_NAME = 20
_WORD = re.compile(r"[\w*]*\w[\w*]*")
_OPERATORS = ("AND", "OR", "NOT")
SOME_DOCUMENTS = N_("Showing {n} of {total:,} documents.")
SOME_POSTINGS = N_("Showing {n} of {total:,} postings.")


class Unsuited(Exception):
    """The corpus has too little in it for this walk: too few terms, unless it says otherwise."""

    def __str__(self) -> str:
        return super().__str__() or _("This corpus has too few terms for this step-through.")


class Subject:
    """The corpus and the query of a walk, with notes on whatever it had to make up."""

    def __init__(self, searcher: Searcher, text: str) -> None:
        self.searcher, self.scope, self.index = searcher, searcher.scope, searcher.index
        self.notes: list[str] = []
        try:
            self.query = searcher.bind(text)
            self.clause = self.query.clause
        except QueryError as error:
            self.notes.append(_("The query was set aside: {cause}.", cause=error))
            self.query, self.clause = searcher.bind(""), None
        spelling = searcher.analyzer.spelling_only
        self.typed = spelling.fold(
            [normalize(w) for w in _WORD.findall(text) if w not in _OPERATORS]
        )
        """The query's words and patterns as they are spelled, known or not."""
        self.asked = [entry.term for entry in self.query.terms]
        self._inks = {term.label: ink(number) for number, term in enumerate(self.asked)}

    def ink(self, label: str) -> Ink:
        """A term of the query has the ink that it has in the other tabs."""
        return self._inks.setdefault(label, ink(len(self._inks)))

    def inked(self, label: str) -> Line:
        return span(label, self.ink(label).style)

    def cell(self, label: str) -> Cell:
        return Cell(label, self.ink(label).style)

    def note_borrowed(self, words: list[str]) -> None:
        if words:
            note = _("Too few known words in the query; from the corpus: {terms}.")
            self.notes.append(note.format(terms=", ".join(words)))

    def note_window(self, note: str, shown: int, total: int) -> None:
        """Say that only `n` of a `total` are shown, if that is so."""
        if shown < total:
            self.notes.append(_(note, n=shown, total=total))

    def terms(self, least: int, most: int | None = None) -> list[Term]:
        """The query's first known terms, made up to `least` with terms that occur beside them."""
        terms = [term for term in self.asked if term.df][: most or least]
        own = len(terms)
        while len(terms) < least:
            terms.append(self.companion(terms))
        self.note_borrowed([term.label for term in terms[own:]])
        for term in terms:
            self.ink(term.label)
        return terms

    def typed_words(self, least: int, most: int | None = None) -> list[str]:
        """The query's first words, made up to `least` with some of the corpus's longer ones."""
        words = [word for word in self.typed if "*" not in word][: most or least]
        if len(words) < least:
            spare = sorted(
                self.vocabulary(), key=lambda word: (not word.isalpha(), abs(len(word) - 6))
            )
            taken = [word for word in spare[: least + 1] if word not in words][: least - len(words)]
            words += taken
            self.note_borrowed(taken)
        if len(words) < least:
            raise Unsuited
        return words

    def vocabulary(self) -> list[str]:
        """The corpus's words as they are spelled, in order."""
        if counts := self.index.count_table:
            return sorted(map(normalize, counts.tf))
        return self.words().terms.tolist()

    def companion(self, terms: list[Term]) -> Term:
        """Another term, if possible one that shares documents with the first of these."""
        inverted, taken = self.scope.inverted_index, {term.label for term in terms}
        df = inverted.df
        beside: Counter[int | None] = Counter()
        for document in terms[0].docs[:_SAMPLED_DOCUMENTS].tolist() if terms else ():
            text = " ".join(self.texts(document).values())[:_SAMPLED_CHARACTERS]
            beside.update(map(inverted.terms.find, set(self.searcher.analyzer.trace(text)["term"])))
        # A term that is in a great part of a large corpus is boilerplate, and shows nothing.
        telling = np.where(df <= max(self.index.size // 50, 30), df, 0)
        rows = [row for row in beside if row is not None and telling[row]]
        rows.sort(key=lambda row: (-beside[row], -df[row], row))
        rows += np.argsort(-telling, kind="stable")[: len(terms) + 1].tolist()
        for row in rows:
            if inverted.terms[row] not in taken:
                return listed_term(row, self.scope)
        raise Unsuited

    def texts(self, doc: int) -> dict[str, str]:
        """The searched fields of a document."""
        stored = self.index.fields_of(doc)
        return {f.name: text_of(stored[f.name]) for f in self.scope.fields if f.name in stored}

    def name(self, doc: int) -> str:
        return short_name(self.index.id_of(doc), _LONGEST_NAME)

    def require_texts(self) -> None:
        if self.index.count_table:
            raise Unsuited(_("This step-through needs texts, and the source has only counts."))

    def words(self) -> InvertedIndex:
        """The inverted index of the words as written: no stems, and the stop words kept."""
        bare = self.searcher.analyzer.spelling_only
        fields = [replace(field, boost=1.0, analyzer=bare) for field in self.scope.fields]
        inverted = Scope(self.index, fields).inverted_index
        if len(inverted.terms) < 2:
            raise Unsuited
        return inverted
