"""The edit distance between two words, as the table that dynamic programming fills."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

from rich.style import Style

from tui_ir.i18n import N_, _
from tui_ir.render.palette import CHOSEN, FAINT, GOOD, KEY, STRONG
from tui_ir.render.table import Cell, Column, Entry, Table
from tui_ir.teaching.steps.walk import Frame, Walk

_LONGEST = 17
Square = tuple[int, int]


class Edits(Walk):
    """A walk that fills the table of two `words`. Its answer is their Levenshtein distance."""

    TITLE = N_("Edit distance")
    SUMMARY = N_("The fewest edits that turn one word into another, a row of the table at a time.")

    def run(self) -> Iterator[Frame]:
        self._cost = self.adjustable(1, 1, 2, lambda n: _("a replacement costs {n}", n=n))
        words = self.subject.typed_words(2)
        if max(map(len, words)) > _LONGEST:
            self.notes.append(_("Words are cut to {n} letters.", n=_LONGEST))
        self.words = a, b = words[0][:_LONGEST], words[1][:_LONGEST]
        self._distances = table = [list(range(len(b) + 1))]
        table += [[i] for i in range(1, len(a) + 1)]
        sentence = _(
            "Each cell is the distance from a start of {a} to a start of {b}. "
            "From nothing, or to nothing, it is one edit for each letter.",
            a=a,
            b=b,
        )
        yield self._frame(sentence, 0, {})
        for i in range(1, len(a) + 1):
            for j in range(1, len(b) + 1):
                table[i].append(min(self._ways(i, j).values()))
            j = -(-i * len(b) // len(a))
            ways = self._ways(i, j)
            diagonal, above, left = ways.values()
            sentence = _(
                "{a} → {b} is the least of: {diagonal} from the diagonal ({how}), {above} from "
                "above (delete {x}) and {left} from the left (insert {y}).",
                a=a[:i],
                b=b[:j],
                x=a[i - 1],
                y=b[j - 1],
                how=self._edit((i - 1, j - 1), (i, j)),
                diagonal=diagonal,
                above=above,
                left=left,
            )
            yield self._frame(sentence, i, dict.fromkeys(ways, KEY) | {(i, j): CHOSEN})
        self.answer = table[-1][-1]
        self.path = path = self._path()
        sentence = _(
            "The distance is the last cell: {n}. Going back the way that each least came from "
            "gives the edits.",
            n=self.answer,
        )
        yield self._frame(sentence, len(a), dict.fromkeys(path, GOOD + CHOSEN))
        rows: list[list[Entry]] = []
        for before, (i, j) in pairwise(path):
            cost = table[i][j] - table[before[0]][before[1]]
            edit = Cell(self._edit(before, (i, j)), KEY if cost else FAINT)
            rows.append([edit, b[:j] + a[i:], cost])
        columns = [
            Column(_("operation"), True, least=24),
            Column(_("word"), True),
            Column(_("cost")),
        ]
        yield Frame(_("One cheapest way from {a} to {b}.", a=a, b=b), [Table(columns, rows)])

    def _ways(self, i: int, j: int) -> dict[Square, int]:
        """What a cell would be, coming from the diagonal, from above and from the left."""
        table, (a, b) = self._distances, self.words
        return {
            (i - 1, j - 1): table[i - 1][j - 1] + self._cost * (a[i - 1] != b[j - 1]),
            (i - 1, j): table[i - 1][j] + 1,
            (i, j - 1): table[i][j - 1] + 1,
        }

    def _path(self) -> list[Square]:
        path = [(len(self.words[0]), len(self.words[1]))]
        while path[-1] != (0, 0):
            i, j = path[-1]
            ways = self._ways(i, j) if i and j else {(max(i - 1, 0), max(j - 1, 0)): 0}
            path.append(min(ways, key=ways.__getitem__))
        return path[::-1]

    def _edit(self, before: Square, after: Square) -> str:
        x, y = (word[n:m] for word, n, m in zip(self.words, before, after, strict=True))
        if x and y:
            return _("keep {x}", x=x) if x == y else _("replace {x} with {y}", x=x, y=y)
        return _("delete {x}", x=x) if x else _("insert {y}", y=y)

    def _frame(self, sentence: str, row: int, marks: Mapping[Square, Style]) -> Frame:
        a, b = self.words
        rows: list[list[Entry]] = []
        for i, (letter, filled) in enumerate(zip(["", *a], self._distances, strict=True)):
            cells: list[Entry] = [Cell(n, marks.get((i, j))) for j, n in enumerate(filled)]
            rows.append([Cell(letter, STRONG), *cells, *[""] * (len(b) + 1 - len(cells))])
        table = Table([Column(""), *(Column(letter, least=2) for letter in ["", *b])], rows)
        return Frame.scrolling(sentence, table, row)
