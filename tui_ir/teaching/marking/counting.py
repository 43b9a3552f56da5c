"""A collection's terms and counts as a program has them, however it cuts its words."""

import re
import string
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from tui_ir.collection.local import LocalCollection
from tui_ir.engine import System
from tui_ir.engine.arrays import NOTHING, Array
from tui_ir.engine.index import text_of
from tui_ir.reading.formats.topics import Topic

_PUNCTUATION = re.compile(f"[{re.escape(string.punctuation)}]")
CUTTINGS: dict[str, Callable[[str], list[str]]] = {
    r"\w+": re.compile(r"\w+").findall,
    r"[^\W_]+": re.compile(r"[^\W_]+").findall,
    r"\w\w+": re.compile(r"\w\w+").findall,
    "letters": re.compile(r"[^\W\d_]+").findall,
    "[a-z]+": re.compile(r"[a-zA-Z]+").findall,
    "[a-z0-9]+": re.compile(r"[a-zA-Z0-9]+").findall,
    "[a-záéíóúüñ]+": re.compile(r"[a-záéíóúüñA-ZÁÉÍÓÚÜÑ]+").findall,
    "[a-záéíóúüñ0-9]+": re.compile(r"[a-záéíóúüñA-ZÁÉÍÓÚÜÑ0-9]+").findall,
    "spaces": str.split,
    "joined": lambda text: re.sub(r"[^\w\s]", "", text).split(),
    "joined ascii": lambda text: _PUNCTUATION.sub("", text).split(),
}
_KEPT_BYTES = 200 << 20


def _without_marks(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))


def _with_plain_vowels(text: str) -> str:
    return text.translate(str.maketrans("áéíóúüÁÉÍÓÚÜ", "aeiouuAEIOUU"))


DROPPINGS: dict[str, tuple[Callable[[str], str], Callable[[str], str]]] = {
    "marks": (_without_marks, _without_marks),
    "marks of texts": (_without_marks, str),
    "vowels": (_with_plain_vowels, _with_plain_vowels),
    "vowels of texts": (_with_plain_vowels, str),
}
"""How programs drop accents: what they do to the texts, and what to the stop list."""


class Analysis(NamedTuple):
    """How a program comes from texts to terms. The last four are as in a SPEC."""

    words: str
    """A key of `CUTTINGS`, or empty for the engine's own words."""
    lowered: str
    """What is put in lower case: `both`, `documents`, `queries` or `none`."""
    stemmer: str
    stopwords: str
    accents: str
    """It may also be a key of `DROPPINGS`."""
    fields: str

    def of(self, system: System) -> System:
        stated = self._asdict() | ({"accents": "fold"} if self.accents in DROPPINGS else {})
        for key in self._fields[2:]:
            system = system.set(key, stated[key] or None)
        return system


class QueryPostings(NamedTuple):
    """The terms of a query that some document has, and their posting lists end to end."""

    terms: list[str]
    named: int
    """How many terms the query has, with those that no document does."""
    qtf: Array
    df: Array
    cf: Array
    places: Array
    """For each posting, its term's place in `terms`."""
    docs: Array
    tf: Array


class CountedTerms:
    """A matrix of terms by documents, and the way from a topic to its terms."""

    def __init__(
        self,
        terms: list[str],
        tf: csr_array,
        asked: Callable[[str], list[tuple[str, float, Array, Array]]],
        df: Array | None = None,
    ) -> None:
        """`asked` gives a topic's terms, each with its qtf, its documents and its tf in them."""
        self.rows, self.tf, self._asked = {term: n for n, term in enumerate(terms)}, tf, asked
        self.df, self.cf = np.diff(tf.indptr) if df is None else df, tf.sum(axis=1)
        self.lengths = tf.sum(axis=0)
        self.distinct = np.bincount(tf.indices, minlength=tf.shape[1])
        self.of_topic = lru_cache(16)(self._of_topic)
        self.aggregates: dict[object, Array] = {}
        """Each document's norm and the like, as the programs that use these counts find them."""

    def postings(self, term: str) -> tuple[Array, Array]:
        if (row := self.rows.get(term)) is None:
            return NOTHING, np.zeros(0)
        entries = slice(*self.tf.indptr[row : row + 2])
        return self.tf.indices[entries], self.tf.data[entries]

    def of_term(self, term: str) -> QueryPostings:
        return self._gathered([(term, 1, *self.postings(term))])

    def _of_topic(self, topic: str) -> QueryPostings:
        return self._gathered(self._asked(topic))

    def _gathered(self, asked: list[tuple[str, float, Array, Array]]) -> QueryPostings:
        held = [entry for entry in asked if len(entry[2])]
        terms, qtf, docs, tf = zip(*held, strict=True) if held else ((), (), (), ())
        sizes = np.array(list(map(len, docs)), int)
        # A table of counts may state a df above the length of the list.
        stated = [self.df[self.rows[term]] if term in self.rows else 0 for term in terms]
        return QueryPostings(
            list(terms),
            len(asked),
            np.array(qtf, float),
            np.maximum(sizes, np.array(stated, float)),
            np.array([counts.sum() for counts in tf], float),
            np.repeat(np.arange(len(terms)), sizes),
            np.concatenate([NOTHING, *docs]).astype(int),
            np.concatenate([np.zeros(0), *tf]),
        )


class Counting:
    """Counts one collection under any analysis, and keeps the counts for the next program."""

    def __init__(
        self, collection: LocalCollection, reference: System, topics: Mapping[str, Topic]
    ) -> None:
        self.collection, self.reference, self.topics = collection, reference, topics
        kept = _KEPT_BYTES // (4 * collection.searcher(reference).scope.inverted_index.nbytes + 1)
        self.counts = lru_cache(max(kept, 4))(self._count)
        self._words = lru_cache(max(kept, 4))(self._cut)
        self.texts = cache(self._texts)

    def _texts(self, fields: str) -> list[tuple[float, list[str]]]:
        """Each searched field's boost, and its text in every document."""
        index = self.collection.index
        stored = list(map(index.fields_of, range(index.size)))
        return [
            (boost, [text_of(each.get(field.name) or "") for each in stored])
            for field, boost in index.schema.boosts(fields or None).items()
        ]

    def _cut(self, cutting: str, is_lowered: bool, fields: str) -> tuple[list[str], csr_array]:
        """The distinct words, and a matrix of them by documents."""
        numbers: dict[str, int] = {}
        rows, docs, counts = list[int](), list[int](), list[float]()
        for boost, texts in self.texts(fields):
            for doc, text in enumerate(texts):
                counted = Counter(CUTTINGS[cutting](text.lower() if is_lowered else text))
                rows += [numbers.setdefault(word, len(numbers)) for word in counted]
                docs += [doc] * len(counted)
                counts += [boost * count for count in counted.values()]
        shape = len(numbers), len(self.collection)
        return list(numbers), csr_array((counts, (rows, docs)), shape, float)

    def _count(self, analysis: Analysis) -> CountedTerms:
        system = analysis.of(self.reference)
        if not analysis.words:
            return self._engines(system)
        analyzer = self.collection.analyzer(system)
        of_texts, of_stop_list = DROPPINGS.get(analysis.accents, (str, str))
        if analysis.accents in DROPPINGS:
            analyzer = replace(analyzer, accents="keep", stop_list=of_stop_list(analyzer.stop_list))

        def terms_of(words: list[str]) -> list[str]:
            words = of_texts("\0".join(words)).split("\0")[: len(words)]
            return analyzer.terms(analyzer.fold(words))

        def asked(topic: str) -> list[tuple[str, float, Array, Array]]:
            text = self.topics[topic].query
            text = text.lower() if analysis.lowered in ("both", "queries") else text
            qtf = Counter(filter(None, terms_of(CUTTINGS[analysis.words](text))))
            return [(term, count, *counts.postings(term)) for term, count in qtf.items()]

        is_lowered = analysis.lowered in ("both", "documents")
        words, by_word = self._words(analysis.words, is_lowered, analysis.fields)
        numbers: dict[str, int] = {}
        kept = {n: term for n, term in enumerate(terms_of(words)) if term}
        rows = [numbers.setdefault(term, len(numbers)) for term in kept.values()]
        grouping = csr_array((np.ones(len(kept)), (rows, list(kept))), (len(numbers), len(words)))
        counts = CountedTerms(list(numbers), (grouping @ by_word).sorted_indices(), asked)
        return counts

    def _engines(self, system: System) -> CountedTerms:
        searcher = self.collection.searcher(system)
        inverted = searcher.scope.inverted_index
        shape = len(inverted.terms), len(self.collection)
        tf = csr_array((inverted.tf, inverted.docs, inverted.offsets), shape, float)

        def asked(topic: str) -> list[tuple[str, float, Array, Array]]:
            entries = searcher.bind(self.topics[topic].query, literal=True).terms
            return [(e.term.label, e.count, e.term.docs, e.term.tf) for e in entries]

        df = searcher.scope.collection_df(np.arange(shape[0]))
        return CountedTerms(inverted.terms.tolist(), tf, asked, df)
