"""Latent semantic analysis of a matrix of counts that is small enough to be seen whole."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, product, zip_longest

import numpy as np
from rich.cells import cell_len
from rich.style import Style

from tui_ir.engine.arrays import Array
from tui_ir.engine.query import Term, listed_term
from tui_ir.i18n import N_, _
from tui_ir.render.chart import Series, map_of
from tui_ir.render.numbers import decimal, decimals
from tui_ir.render.palette import FAINT, KEY, RULE, STRONG, Ink, ink
from tui_ir.render.table import Bar, Cell, Column, Entry, Table
from tui_ir.render.text import Line, beside, centred, clip, fit, joined, span, width_of
from tui_ir.teaching.steps.layout import captioned
from tui_ir.teaching.steps.walk import Frame, Walk

_MOST_TERMS, _MOST_DOCUMENTS, _WIDEST_WORD, _WIDEST_ID = 12, 9, 10, 4
_PATTERN_WORDS = 4
# A window on a larger corpus has two subjects, each with this many terms and documents.
_OWN_SUBJECT, _OTHER_SUBJECT = (5, 4), (3, 2)


class Latent(Walk):
    """A walk through a small SVD. Its answer is each term's point in k dimensions, by label."""

    TITLE = N_("Latent semantic analysis")
    SUMMARY = N_("A small matrix as U·Σ·Vᵀ, cut down until words that keep like company meet.")

    def run(self) -> Iterator[Frame]:
        subject, followed = self.subject, self.subject.terms(2, 3)
        terms, docs = self._window(followed)
        self._words = [term.shown_word() for term in terms]
        self._styles = [subject.ink(t.label).style + STRONG for t in followed]
        self._styles += [Style()] * (len(terms) - len(followed))
        self._ids = list(map(subject.name, docs))
        if max(map(cell_len, self._ids)) > _WIDEST_ID:
            self.notes.append(" ".join(f"d{n} = {id}." for n, id in enumerate(self._ids, 1)))
            self._ids = [f"d{n}" for n in range(1, len(docs) + 1)]
        counts = np.array([[term.tf[term.docs == doc].sum() for doc in docs] for term in terms])
        u, values, vt = _decomposed(counts.astype(float))
        k = self.adjustable(2, 1, len(values), lambda k: f"k = {k}")
        points = u[:, :k] * values[:k]
        self.answer = {term.label: point for term, point in zip(terms, points, strict=True)}

        def nearness(rows: Array) -> Line:
            cosine = rows[0] @ rows[1] / (np.linalg.norm(rows[:2], axis=1).prod() + 1e-9)
            said = _("cosine of {a} and {b}", a=self._words[0], b=self._words[1])
            return span(f"{said} = {decimal(round(cosine, 2), 2)}", KEY)

        yield self._matrix(
            _("The matrix has a row for each word and a column for each document, with counts."),
            counts,
            0,
            nearness(counts),
        )
        yield self._factors(
            _("Any matrix is a product U·Σ·Vᵀ. Σ weighs its dimensions, the strongest first."),
            (u, values, vt),
            k,
        )._replace(slide=partial(self._patterns, u, values))
        yield self._factors(
            _("Keep only the strongest dimensions, k = {k}, and drop the rest.", k=k),
            (u[:, :k], values[:k], vt[:k]),
            k,
        )
        yield self._matrix(
            _("Multiplied back, words gain weight in documents that never had them."),
            points @ vt[:k],
            2,
            nearness(points),
        )
        flat = _directions(points)
        cuts = [*range(len(followed) + 1), len(terms)]
        inks = [*(subject.ink(term.label) for term in followed), Ink(Style(), "●", "●")]
        words = [
            Series("", flat[0, a:b], flat[1, a:b], own, joined=False, names=self._words[a:b])
            for a, b, own in zip(cuts, cuts[1:], inks, strict=False)
        ]
        places = _directions(vt[:k].T * values[:k])
        documents = Series(
            _("documents"),
            places[0],
            places[1],
            ink(3)._replace(marker="□"),
            joined=False,
            names=self._ids,
        )
        for sentence, series in [
            (_("Each word is now a direction. Words that keep the same company meet."), words),
            (
                _("Documents lie on the same map, near words that they may not contain."),
                [*words, documents],
            ),
        ]:
            chart = map_of(series, (0, 1))
            yield Frame(sentence, [chart], partial(captioned, chart.lines, nearness(points)))

    def _window(self, followed: list[Term]) -> tuple[list[Term], list[int]]:
        """All of a small corpus. Of a larger one, the followed words' subject and another."""
        scope, size = self.subject.scope, self.subject.index.size
        df, terms, docs = scope.inverted_index.df, list(followed), list[int]()

        def add_terms(rows: Sequence[int], most: int) -> None:
            labels = {term.label for term in terms}
            listed = (listed_term(row, scope) for row in rows[: most + len(terms)])
            terms.extend([term for term in listed if term.label not in labels][:most])

        def add_subject(seeds: list[Term], most_terms: int, most_docs: int) -> None:
            turns = chain(*zip_longest(*(term.docs[:20].tolist() for term in seeds)))
            own = [doc for doc in dict.fromkeys(turns) if doc not in (None, *docs)][:most_docs]
            docs.extend(own)
            shared = Counter(row for doc in own for row in scope.vectors[doc][0].tolist())
            telling = sorted(shared, key=lambda row: (-shared[row], df[row], row))
            add_terms(telling, most_terms)

        if size <= _MOST_DOCUMENTS and len(df) <= _MOST_TERMS:
            add_terms(range(len(df)), _MOST_TERMS)
            return terms, list(range(size))
        add_subject(followed, _OWN_SUBJECT[0] - len(followed), _OWN_SUBJECT[1])
        elsewhere = np.where(df <= max(size // 50, 8), df, 0)
        elsewhere[np.concatenate([scope.vectors[doc][0] for doc in docs])] = 0
        if elsewhere.any():
            add_subject([listed_term(int(elsewhere.argmax()), scope)], *_OTHER_SUBJECT)
        note = _("A window of {terms} terms and {n} documents.", terms=len(terms), n=len(docs))
        self.notes.append(note)
        return terms, docs

    def _table(self, title: str, rows: Array, headings: Sequence[str], places: int) -> Table:
        columns = [Column(h, format=decimals(places), least=5) for h in headings]
        body = [
            [Cell(word, style), *(Cell(v, style if round(v, places) else RULE) for v in row)]
            for word, style, row in zip(self._words, self._styles, rows.tolist(), strict=True)
        ]
        return Table([Column(_("term"), text=True), *columns], body, title)

    def _matrix(self, sentence: str, rows: Array, places: int, caption: Line) -> Frame:
        table = self._table("", rows.round(9), self._ids, places)

        def picture(width: int, height: int) -> list[Line]:
            return centred([*table.lines(width), []], width)

        return Frame(sentence, [table], partial(captioned, picture, caption))

    def _patterns(self, u: Array, values: Array, width: int, _height: int) -> list[Line]:
        """Each dimension as its strength and its heaviest words, with none of U's figures."""
        rows: list[list[Entry]] = []
        for number, (weights, value) in enumerate(zip(u.T.round(9), values, strict=True), 1):
            order = np.argsort(-abs(weights), kind="stable")[:_PATTERN_WORDS]
            poles = (
                joined(span(" "), (span(self._words[n], self._styles[n]) for n in order[side]))
                for side in (weights[order] > 0, weights[order] < 0)
            )
            words = Cell.of_text(joined(span(" ↔ ", FAINT), poles))
            rows.append([number, value, Bar(value, values[0], ink(2).style), words])
        columns = [Column(_("pattern")), Column(_("strength"), format=decimals(2))]
        columns += [Column.of_bars(width // 4), Column(_("words"), text=True, least=width // 2)]
        return centred(Table(columns, rows).lines(width), width)

    def _factors(self, sentence: str, factors: tuple[Array, Array, Array], k: int) -> Frame:
        u, values, vt = (factor.round(9) for factor in factors)
        numbers = [str(n + 1) for n in range(len(values))]
        tables = [
            self._table("U", u, numbers, 2),
            Table(list(map(Column, numbers)), [values.tolist()], "Σ"),
            Table(list(map(Column, self._ids)), vt.tolist(), "Vᵀ"),
        ]
        words = [
            clip(span(word, style), _WIDEST_WORD)
            for word, style in zip(self._words, self._styles, strict=True)
        ]

        def picture(width: int, height: int) -> list[Line]:
            """The factors in a row if they fit, and otherwise with Σ over Vᵀ."""
            for is_in_a_row, places in product((True, False), (2, 1)):
                left = _bracketed("U", u, places, (len(u), k))
                right = _bracketed("Vᵀ", vt, places, (k, len(self._ids)), self._ids)
                if is_in_a_row:
                    right = beside(_bracketed("Σ", np.diag(values), places, (k, k)), right, 1)
                else:
                    diagonal = _bracketed(_("Σ, its diagonal"), values[None], places, (1, k))
                    right = [*diagonal, [], *right]
                lines = beside(beside([[], [], *words], left, 1), right, 1)
                if max(map(width_of, lines)) <= width:
                    break
            return centred(lines, width)

        return Frame(sentence, tables, picture)


def _decomposed(matrix: Array) -> tuple[Array, Array, Array]:
    """The SVD without its null dimensions, with each column's largest entry positive."""
    u, values, vt = np.linalg.svd(matrix, full_matrices=False)
    rank = np.linalg.matrix_rank(matrix)
    signs = np.where(u.max(axis=0) < -u.min(axis=0), -1, 1)
    return (u * signs)[:, :rank], values[:rank], (vt * signs[:, None])[:rank]


def _directions(points: Array) -> Array:
    """The first two coordinates of points scaled to length 1, which is how a cosine sees them."""
    lengths = np.linalg.norm(points.round(9), axis=1)
    return np.pad(points.T / np.where(lengths, lengths, np.inf), ((0, 1), (0, 0)))[:2].round(9)


def _bracketed(
    name: str, matrix: Array, places: int, kept: tuple[int, int], headings: Sequence[str] = ()
) -> list[Line]:
    """A matrix under its name. What lies past the `kept` rows and columns is faint."""
    texts = [[decimal(round(v, places), places) if v else "0" for v in r] for r in matrix.tolist()]
    size = max(map(cell_len, chain(headings, *texts))) + 1
    width = size * len(texts[0])
    top = [part for heading in headings for part in fit(span(heading, FAINT), size, right=True)]
    lines = [span(name.center(width + 2), KEY), span("┌") + fit(top, width) + span("┐")]
    for y, row in enumerate(texts):
        styles = (STRONG if y < kept[0] and x < kept[1] else FAINT for x in range(len(row)))
        cells = [span(text.rjust(size), style)[0] for text, style in zip(row, styles, strict=True)]
        lines.append(span("│") + cells + span("│"))
    return [*lines, span("└" + " " * width + "┘")]
