"""Soundex: a code of a letter and three digits for how an English name sounds."""

from collections.abc import Iterator
from itertools import groupby

from tui_ir.i18n import N_, _
from tui_ir.render.palette import FAINT, GOOD, KEY
from tui_ir.render.table import Cell, Column, Entry, Table
from tui_ir.teaching.steps.subject import Unsuited
from tui_ir.teaching.steps.walk import Frame, Walk

_SOUNDS = ("AEIOUHWY", "BFPV", "CGJKQSXZ", "DT", "L", "MN", "R")
_DIGITS = {letter: str(digit) for digit, letters in enumerate(_SOUNDS) for letter in letters}
_MOST_WORDS, _MOST_ALIKE = 4, 30


def stages(word: str, census: bool) -> list[str]:
    """The word's letters, as digits, without repeats, without zeros, and as the code.

    By the `census` rules, H and W keep no two digits apart, and the first letter's digit counts
    among the repeats. None is left of a word that has no letter from A to Z.
    """
    letters = "".join(filter(_DIGITS.__contains__, word.upper().replace("Ñ", "N")))
    if not letters:
        return []
    first, rest = letters[0], letters[1:]
    digits = "".join(_DIGITS[letter] for letter in rest if not (census and letter in "HW"))
    runs = "".join(digit for digit, _run in groupby(digits))
    runs = runs.removeprefix(_DIGITS[first] * census)
    consonants = first + runs.replace("0", "")
    return [letters, first + digits, first + runs, consonants, consonants.ljust(4, "0")[:4]]


class Soundex(Walk):
    """A walk that codes the query's words. Its answer maps each to its code."""

    TITLE = N_("Soundex")
    SUMMARY = N_("Names that sound alike get one code, and so find one another.")

    def run(self) -> Iterator[Frame]:
        rules = _("the textbook's rules"), _("the US census's rules")
        census = self.adjustable(1, 1, 2, lambda n: rules[n - 1]) == 2
        words = self.subject.typed_words(1, _MOST_WORDS)
        worked = {word: own for word in words if (own := stages(word, census))}
        if not worked:
            raise Unsuited(_("Soundex codes only the letters A to Z."))
        self.answer = codes = {word: own[-1] for word, own in worked.items()}
        sounds: list[list[Entry]] = [
            [Cell(n, KEY), " ".join(letters)] for n, letters in enumerate(_SOUNDS)
        ]
        yield Frame(
            _("Letters that sound alike share a digit. Vowels, H, W and Y are 0."),
            [Table([Column(_("digit")), Column(_("letters"), text=True)], sounds)],
        )
        names = _("letters"), _("digits"), _("no repeats"), _("no zeros"), _("code")
        sentences = (
            _("Keep the first letter, drop H and W, and write each other letter's digit.")
            if census
            else _("Keep the first letter, and write each other letter's digit."),
            _("A run of one digit becomes one. The first letter's own digit begins a run.")
            if census
            else _("A run of one digit becomes one."),
            _("Drop the zeros. They were there to keep equal digits apart."),
            _("Keep three digits, and add zeros if there are fewer."),
        )
        columns = [Column(name, text=True) for name in names]
        for done, sentence in enumerate(sentences, 1):
            rows: list[list[Entry]] = [
                [*own[:done], Cell(own[done], KEY)] for own in worked.values()
            ]
            yield Frame(sentence, [Table(columns[: done + 1], rows)])
        alike: dict[str, list[str]] = {code: [] for code in codes.values()}
        initials = {code[0] for code in alike}
        for word in self.subject.vocabulary():
            if word[0].upper() in initials and (code := stages(word, census)[-1]) in alike:
                alike[code].append(word)
        rows = [
            [Cell(code, GOOD), Cell(len(found), FAINT), " ".join(found[:_MOST_ALIKE]) or "∅"]
            for code, found in alike.items()
        ]
        yield Frame(
            _("An index from codes to words finds all that sound like the query in this corpus."),
            [Table([columns[-1], Column("n"), Column(_("words"), text=True)], rows)],
        )
