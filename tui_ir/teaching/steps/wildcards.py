"""Two indexes of the dictionary itself, for wildcards and spelling: permuterm and k-grams."""

from bisect import bisect_left
from collections.abc import Iterator
from fnmatch import fnmatchcase

from tui_ir.i18n import N_, _
from tui_ir.render.numbers import decimal
from tui_ir.render.palette import BAD, FAINT, GOOD, KEY
from tui_ir.render.table import Cell, Column, Entry, Table
from tui_ir.render.text import span
from tui_ir.teaching.steps.layout import amounts, listed
from tui_ir.teaching.steps.subject import Subject, Unsuited
from tui_ir.teaching.steps.walk import Frame, Walk

_MOST_ROWS, _NEIGHBOURS, _SMALL_DICTIONARY, _LONGEST_LIST = 40, 2, 5000, 200


def rotations(word: str) -> list[str]:
    marked = word + "$"
    return [marked[n:] + marked[:n] for n in range(len(marked))]


def permuterm_key(pattern: str) -> str:
    """What the rotations of a pattern's words begin with."""
    first, *middle, last = pattern.split("*")
    return f"{last}${first}" if first or last else max(middle, key=len)


def k_grams(pattern: str, k: int) -> list[str]:
    """Those of a word, or of the stretches between a pattern's stars, with $ at each end."""
    pieces = f"${pattern}$".split("*")
    return list(dict.fromkeys(p[n : n + k] for p in pieces for n in range(len(p) - k + 1)))


def _pattern(subject: Subject) -> str:
    """The query's first pattern, or else one made of its first word."""
    if typed := [word for word in subject.typed if "*" in word]:
        return typed[0]
    (word,) = subject.typed_words(1)
    pattern = word[: max(len(word) // 2, 1)] + "*" + word[-1] * (len(word) > 2)
    subject.notes.append(_("The query has no *, so the pattern is {pattern}.", pattern=pattern))
    return pattern


def _checked(pattern: str, candidates: list[str]) -> tuple[list[str], Frame]:
    """The candidates that fit the pattern, and the step that shows which do not."""
    fits = {word: fnmatchcase(word, pattern) for word in candidates}
    shown = sorted(sorted(candidates, key=fits.__getitem__)[: _MOST_ROWS // 2])
    shown = sorted({*shown, *[word for word in candidates if fits[word]][: _MOST_ROWS // 2]})
    rows: list[list[Entry]] = [
        [word, Cell("✓", GOOD) if fits[word] else Cell("✗", BAD)] for word in shown
    ]
    answer = [word for word in candidates if fits[word]]
    sentence = _(
        "Each candidate is checked against {pattern}, which leaves {n:,} of {total:,}. "
        "The query is the OR of their posting lists.",
        pattern=pattern,
        n=len(answer),
        total=len(candidates),
    )
    table = Table([Column(_("word"), text=True), Column(_("fits"))], rows)
    return answer, Frame.in_columns(sentence, table, [not fits[word] for word in shown])


class Permuterm(Walk):
    """A walk through sorted rotations. Its answer is the words that fit `pattern`."""

    TITLE = N_("The permuterm index")
    SUMMARY = N_("Every rotation of every word, so that any wildcard is a search for a prefix.")

    def run(self) -> Iterator[Frame]:
        self.pattern = pattern = _pattern(self.subject)
        words, key = self.subject.vocabulary(), permuterm_key(pattern)
        # Of a large index, only the stretch that the search reads is built.
        start = key * (len(words) > _SMALL_DICTIONARY)
        near = [word for word in words if start in f"{word}${word}"]
        index = sorted((r, word) for word in near for r in rotations(word) if r.startswith(start))
        first = bisect_left(index, (key, ""))
        found = [word for rotation, word in index[first:] if rotation.startswith(key)]
        example = min(found or words, key=lambda word: not fnmatchcase(word, pattern))

        def rotation_table(entries: list[tuple[str, str]], marked: str) -> Table:
            rows: list[list[Entry]] = []
            for rotation, word in entries:
                hit = rotation.startswith(marked)
                line = span(marked, KEY) + span(rotation[len(marked) :]) if hit else span(rotation)
                rows.append([Cell.of_text(line), Cell(word, None if hit and marked else FAINT)])
            return Table([Column(_("rotation"), text=True), Column(_("word"), text=True)], rows)

        own = [(rotation, example) for rotation in rotations(example)]
        sentence = _(
            "A $ marks the end of {word}. Each rotation is indexed, and leads to the word.",
            word=example,
        )
        yield Frame.in_columns(sentence, rotation_table(own, ""))
        sentence = _("The pattern is rotated too, until its * is last. That leaves a prefix.")
        if pattern.count("*") > 1:
            sentence = _("With several stars, one stretch of the pattern is the prefix to look up.")
        stages: list[list[Entry]] = [
            [_("pattern"), pattern + "$"],
            [_("rotated"), Cell(key + "*", KEY)],
        ]
        yield Frame(sentence, [Table([Column("", text=True), Column("", True, least=40)], stages)])
        stop = first + min(len(found) + _NEIGHBOURS, _MOST_ROWS)
        entries = index[max(first - _NEIGHBOURS, 0) : stop]
        sentence = _(
            "The rotations are sorted, so those that begin with {key} stand together: {n:,}.",
            key=key,
            n=len(found),
        )
        yield Frame.in_columns(sentence, rotation_table(entries, key))
        self.answer, frame = _checked(pattern, sorted(set(found)))
        yield frame
        sizes = [(_("words"), len(words)), (_("rotations"), sum(map(len, words)) + len(words))]
        sentence = _("The price is room: a word of n letters has n + 1 rotations.")
        yield Frame(sentence, [amounts(_("entries"), sizes)])


class KGrams(Walk):
    """A walk through k-grams. Its answer is the words that fit `asked`, or overlap with it."""

    TITLE = N_("The k-gram index")
    SUMMARY = N_("Words by their runs of k letters: for a wildcard, or to correct a spelling.")

    def run(self) -> Iterator[Frame]:
        k, subject = self.adjustable(2, 2, 4, lambda n: f"k = {n}"), self.subject
        patterns = [word for word in subject.typed if "*" in word]
        self.asked = asked = (patterns or subject.typed_words(1))[0]
        grams, marked = k_grams(asked, k), [f"${word}$" for word in subject.vocabulary()]
        if not grams:
            raise Unsuited(_("{word} has no run of {k} characters. Lower k.", word=asked, k=k))
        lists = {gram: [word[1:-1] for word in marked if gram in word] for gram in grams}
        sentence = _(
            "With a $ at each end, {word} has these runs of {k} characters.", word=asked, k=k
        )
        starts = [f"${asked}$".index(gram) for gram in grams]
        rows = [
            [Cell(gram, drawn=span(" " * n + gram, KEY))]
            for gram, n in zip(grams, starts, strict=True)
        ]
        table = Table([Column(_("k-gram"), True, least=40, heading=f"${asked}$")], rows)
        yield Frame.in_columns(sentence, table)
        sentence = _("The index leads from each k-gram to the words that have it, in order.")
        yield _lists(sentence, lists, set())
        if not patterns:
            yield self._nearest(lists, k)
            return
        shared = set.intersection(*map(set, lists.values()))
        sentence = _(
            "Candidates are the words in all the lists: {n:,}. But the lists do not say "
            "where in the word a k-gram is.",
            n=len(shared),
        )
        yield _lists(sentence, lists, shared)
        self.answer, frame = _checked(asked, sorted(shared))
        yield frame

    def _nearest(self, lists: dict[str, list[str]], k: int) -> Frame:
        overlaps = {}
        for word in set().union(*lists.values()):
            own = set(k_grams(word, k))
            overlaps[word] = len(own & lists.keys()), len(own | lists.keys())
        self.answer = jaccard = {word: both / any_ for word, (both, any_) in overlaps.items()}
        best = sorted(jaccard, key=lambda word: (-jaccard[word], word))[:_MOST_ROWS]
        columns = [Column(_("word"), text=True), Column("∩"), Column("∪")]
        rows: list[list[Entry]] = [[word, *overlaps[word], jaccard[word]] for word in best]
        sentence = _(
            "The words in most lists are the nearest spellings. Jaccard divides the k-grams that "
            "two words share by those that either has."
        )
        return Frame(sentence, [Table([*columns, Column("Jaccard", format=decimal)], rows)])


def _lists(sentence: str, lists: dict[str, list[str]], shared: set[str]) -> Frame:
    """The `shared` words are marked, and come first so that a long list still shows them."""
    rows: list[list[Entry]] = []
    for gram, words in lists.items():
        shown = sorted(words, key=lambda word: word not in shared)[:_LONGEST_LIST]
        items = [
            span(word, GOOD if word in shared else FAINT if shared else None) for word in shown
        ]
        rows.append([Cell(gram, KEY), len(words), Cell.of_text(listed(items, _LONGEST_LIST))])
    columns = [Column(_("k-gram"), text=True), Column("n"), Column(_("words"), text=True)]
    return Frame(sentence, [Table(columns, rows)])
