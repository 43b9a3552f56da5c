"""Finding a word, and a prefix, in a hash table and in a B-tree of the whole dictionary."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple
from zlib import crc32

import numpy as np

from tui_ir.engine.query import Like, Pattern
from tui_ir.i18n import N_, _
from tui_ir.render.numbers import whole
from tui_ir.render.palette import FAINT, GOOD, KEY, RULE, STRONG
from tui_ir.render.table import Cell, Column, Table
from tui_ir.render.text import Line, clip, joined, span, width_of
from tui_ir.teaching.steps.layout import amounts, around, listed, pointed
from tui_ir.teaching.steps.subject import Unsuited
from tui_ir.teaching.steps.walk import Frame, Walk

_TERMS_PER_BUCKET, _MOST_BUCKETS = 2, 40


class TreeNode(NamedTuple):
    """A node of the B-tree that a search passes through."""

    keys: list[str]
    """A leaf's terms or, above the leaves, the first term under each child but the first."""
    branch: int | None
    """The child that the search goes on to; None in a leaf."""
    first: int
    """The row of the first term under it."""


def descend(terms: list[str], order: int, word: str) -> list[TreeNode]:
    """The path to a word's leaf, in a B-tree loaded evenly from the sorted terms."""
    capacity = 1
    while capacity * order < len(terms):
        capacity *= order
    path, low, high = [], 0, len(terms)
    while capacity > 1:
        children = -(-(high - low) // capacity)
        bounds = [low + (high - low) * n // children for n in range(children + 1)]
        keys = [terms[row] for row in bounds[1:-1]]
        branch = bisect_right(keys, word)
        path.append(TreeNode(keys, branch, low))
        (low, high), capacity = bounds[branch : branch + 2], capacity // order
    return [*path, TreeNode(terms[low:high], None, low)]


def _path_table(path: list[TreeNode]) -> Table:
    rows = [
        (level, " ".join(node.keys), "" if node.branch is None else node.branch + 1)
        for level, node in enumerate(path, 1)
    ]
    return Table([Column(_("level")), Column(_("terms"), text=True), Column(_("branch"))], rows)


class Dictionary(Walk):
    """A walk in two dictionaries. Its answer is `word`'s row, or None, and `prefix`'s terms."""

    TITLE = N_("Dictionary: hash or B-tree")
    SUMMARY = N_("A hash table finds a word at once, but only a tree keeps words in order.")

    def run(self) -> Iterator[Frame]:
        self._order = self.adjustable(5, 3, 8, lambda n: _("B-tree order {n}", n=n))
        self._terms = terms = self.subject.scope.inverted_index.terms.tolist()
        if not terms:
            raise Unsuited
        self.word, self.prefix = word, prefix = self._choose()
        self._size = len(terms) // _TERMS_PER_BUCKET + 1
        self._hashes = np.fromiter(map(crc32, map(str.encode, terms)), np.int64) % self._size

        bucket = crc32(word.encode()) % self._size
        chain = self._chain(bucket)
        probes = chain.index(word) + 1 if word in chain else len(chain)
        nearby = partial(self._nearby, bucket)
        sentence = _(
            "A hash function scatters the terms over {size:,} buckets. "
            "For {word} it gives bucket {bucket:,}, with no search at all.",
            size=self._size,
            word=word,
            bucket=bucket,
        )
        yield Frame(sentence, [self._buckets([bucket], [])], partial(nearby, []))
        sentence = _(
            "Only that bucket's terms are compared with {word}. Comparisons: {n}, "
            "and about as few however large the dictionary grows.",
            word=word,
            n=probes,
        )
        yield Frame(sentence, [self._buckets([bucket], [])], partial(nearby, [word]))

        path = descend(terms, self._order, word)
        yield from self._descent(path, word)
        leaf = path[-1]
        row = leaf.first + leaf.keys.index(word) if word in leaf.keys else None
        if row is None:
            sentence = _("{word} would be in this leaf, so it is in no document.", word=word)
        else:
            sentence = _("The leaf has {word}. Nodes read: {n}.", word=word, n=len(path))
        yield Frame(sentence, [_path_table(path)], partial(self._tree, path, [word]))

        prefix_path = descend(terms, self._order, prefix)
        found, scanned = self._scan(prefix_path[-1].first)
        sentence = _(
            "Now the prefix {prefix}*. Its terms hash to unrelated buckets, "
            "so the table can only try every term it has: {n:,}.",
            prefix=prefix,
            n=len(terms),
        )
        buckets = sorted({crc32(term.encode()) % self._size for term in found})
        table = self._buckets(buckets[:_MOST_BUCKETS], [])
        yield Frame(sentence, [table], partial(self._scattered, buckets, found))
        sentence = _(
            "The tree goes down to where {prefix} would be, then reads along the leaves "
            "until a term starts otherwise. Found: {n:,}.",
            prefix=prefix,
            n=len(found),
        )
        yield Frame(sentence, [_path_table(prefix_path)], partial(self._range, prefix_path, found))
        self.answer = (row, found)

        hashed, tree = _("hash table"), _("B-tree")
        exact = [(hashed, probes), (tree, sum(len(node.keys) for node in path))]
        ranged = [
            (hashed, len(terms)),
            (tree, sum(len(n.keys) for n in prefix_path[:-1]) + scanned),
        ]
        yield Frame(
            _(
                "Terms read by each search. Hashing is made for exact words; "
                "prefixes, ranges and wildcards need the order that a tree keeps."
            ),
            [amounts(word, exact), amounts(f"{prefix}*", ranged)],
        )

    def _choose(self) -> tuple[str, str]:
        word = prefix = ""
        for term in reversed(self.subject.asked):
            match term.shape.runs:
                case ((Like(),),):
                    word = term.label.removeprefix(term.scope.label)
                case ((Pattern(text),),) if text.endswith("*") and text[:-1].isalnum():
                    prefix = text[:-1]
        if not word:
            word = next((term for term in self._terms if prefix and term.startswith(prefix)), "")
        if not word:
            word = self.subject.companion([]).label
            self.subject.note_borrowed([word])
        return word, prefix or word[: 2 if len(self._terms) < 5000 else 3]

    def _chain(self, bucket: int) -> list[str]:
        return [self._terms[row] for row in (self._hashes == bucket).nonzero()[0].tolist()]

    def _scan(self, first: int) -> tuple[list[str], int]:
        """The prefix's terms, from a leaf on, and how many terms were read to be sure."""
        found = []
        for row in range(first, len(self._terms)):
            if (term := self._terms[row]).startswith(self.prefix):
                found.append(term)
            elif term > self.prefix:
                break
        return found, row - first + 1

    def _descent(self, path: list[TreeNode], word: str) -> Iterator[Frame]:
        for depth, (keys, branch, _first) in enumerate(path[:-1], 1):
            assert branch is not None
            bounds = [f"{key} ≤" for key in keys[:branch][-1:]] + [word]
            bounds += [f"< {key}" for key in keys[branch:][:1]]
            sentence = (
                _("A B-tree keeps the terms in order. At its root, {test}: take branch {n}.")
                if depth == 1
                else _("One level down, {test}: take branch {n}.")
            ).format(test=" ".join(bounds), n=branch + 1)
            layout = partial(self._tree, path, [], depth=depth)
            yield Frame(sentence, [_path_table(path[:depth])], layout)

    def _key(self, term: str, marked: list[str]) -> Line:
        return self.subject.ink(self.word).word(term) if term in marked else span(term)

    def _buckets(self, buckets: list[int], marked: list[str]) -> Table:
        home, rows = crc32(self.word.encode()) % self._size, []
        for bucket in buckets:
            chain = self._chain(bucket)
            drawn = joined(span(" → ", RULE), [self._key(term, marked) for term in chain])
            number = pointed(bucket, span(whole(bucket), FAINT), bucket == home)
            rows.append([number, Cell(" ".join(chain), drawn=drawn or span("∅", RULE))])
        return Table([Column(_("bucket")), Column(_("terms"), text=True)], rows)

    def _nearby(self, bucket: int, marked: list[str], width: int, height: int) -> list[Line]:
        formula = span("crc32(") + self.subject.inked(self.word)
        formula += span(f") mod {whole(self._size)} = ") + span(whole(bucket), KEY)
        shown = list(around(bucket, self._size, height - 3))
        return [formula, [], *self._buckets(shown, marked).lines(width)]

    def _scattered(
        self, buckets: list[int], found: list[str], width: int, height: int
    ) -> list[Line]:
        hit = {bucket * width // self._size for bucket in buckets}
        style = self.subject.ink(self.word).style
        strip = [
            part
            for x in range(width)
            for part in (span("▼", style) if x in hit else span("·", RULE))
        ]
        return [strip, [], *self._buckets(buckets[: max(height - 3, 1)], found).lines(width)]

    def _range(self, path: list[TreeNode], found: list[str], width: int, height: int) -> list[Line]:
        terms = [self._key(term, found[:width]) for term in found[:width]]
        along = span(f"{self.prefix}* → ", GOOD)
        along += listed(terms, width - width_of(along)) or span("∅")
        return [*self._tree(path, found[: self._order], width, height - 2), [], along]

    def _tree(
        self,
        path: list[TreeNode],
        marked: list[str],
        width: int,
        height: int,
        depth: int | None = None,
    ) -> list[Line]:
        """The nodes on the path, each under the branch that leads to it."""
        boxed, linked = 4 * len(path) - 1 <= height, 2 * len(path) - 1 <= height
        lines: list[Line] = []
        centre = width // 2
        for node in path[:depth]:
            row, exit_at = self._node(node, marked, width)
            size = width_of(row)
            left = max(min(centre - size // 2, width - size), 0)
            margin = span(" " * left)
            if lines and linked:
                lines.append(span(" " * centre) + span("▼", KEY))
            centre = left + exit_at
            edge = "─" * (size - 2)
            foot = edge if node.branch is None else f"{edge[: exit_at - 1]}┬{edge[exit_at:]}"
            lines += [margin + span(f"╭{edge}╮", RULE)] * boxed
            lines += [margin + row]
            lines += [margin + span(f"╰{foot}╯", RULE)] * boxed
        return lines[-max(height, 1) :]

    def _node(self, node: TreeNode, marked: list[str], width: int) -> tuple[Line, int]:
        """A node's keys between its branches, and the column of the branch that is taken."""
        room = max((width - 5) // max(len(node.keys), 1) - 3, 2)
        keys = [clip(self._key(key, marked), room) for key in node.keys]
        wall = span("│", RULE)
        if node.branch is None:
            return wall + span(" ") + joined(span(" │ ", RULE), keys) + span(" ") + wall, 0
        line, exit_at = list(wall), 0
        for branch, key in enumerate([*keys, []]):
            if branch == node.branch:
                exit_at = width_of(line) + 1
            line += span(" ● ", KEY + STRONG) if branch == node.branch else span(" ○ ", FAINT)
            line += key
        return line + wall, exit_at
