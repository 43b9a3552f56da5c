"""A source, opened: its index, topics and judgments. This is the Python interface."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path

from tui_ir.engine.analysis.analyzer import Analyzer
from tui_ir.engine.analysis.languages import detect_language, function_words, language_code
from tui_ir.engine.index.stored import Fields
from tui_ir.engine.inspection import Posting, postings_of
from tui_ir.engine.ranking import Ranking
from tui_ir.engine.searcher import Searcher
from tui_ir.engine.system import System
from tui_ir.errors import SourceError
from tui_ir.evaluation.report import Report, choose_measures
from tui_ir.experiment import DEPTH, Experiment, answer, with_own_ids
from tui_ir.formats.qrels import Qrels
from tui_ir.formats.stop_list import read_stop_list
from tui_ir.formats.topics import Topic
from tui_ir.i18n import _
from tui_ir.sources.benchmark import Benchmark, load_benchmark
from tui_ir.sources.source import Openable, Source, open_source

PathLike = str | os.PathLike[str]
Spec = str | System | None


def open(
    source: Openable,
    *,
    language: str | None = None,
    stemmer: str = "snowball",
    stopwords: PathLike | Iterable[str] = "default",
) -> "Collection":
    """Open a file, a folder, a bundled corpus by name, or a list of strings or of dicts.

    `language` is detected unless given. `stemmer` is `snowball`, `plural` or `none`.
    `stopwords` is `default`, `none`, a file or a list of words.
    """
    language = language and language_code(language)
    return Collection(open_source(source), language, stemmer, stopwords)


class Collection:
    def __init__(
        self,
        source: Source,
        language: str | None,
        stemmer: str,
        stopwords: PathLike | Iterable[str],
    ) -> None:
        self.source = source
        self.index = source.index
        self.name = source.layout.name
        manifest = source.layout.manifest
        stated = language or manifest.language
        self.language = language_code(stated) if stated else detect_language(self.index.occurrences)
        self.stemmer = stemmer
        self._own_stop_list = ""
        if isinstance(stopwords, str | os.PathLike):
            self.stopwords = os.fspath(stopwords)
        else:
            self.stopwords, self._own_stop_list = "given", " ".join(stopwords)
        self.default_system = System.parse(manifest.model or "bm25")
        self.searcher = lru_cache(maxsize=16)(self._searcher)
        """The searcher of a SPEC and, optionally, an operator."""
        self._analyzer = lru_cache(maxsize=16)(self._make_analyzer)
        self.analyzer()

    def __len__(self) -> int:
        return self.index.size

    def __repr__(self) -> str:
        return f"<Collection {self.name!r}: {len(self)} documents in {self.language}>"

    def __getitem__(self, document_id: str) -> Fields:
        return self.index.fields_of(self.index.number_of(document_id))

    def __iter__(self) -> Iterator[str]:
        """The documents' ids, in corpus order."""
        return iter(self.index.ids)

    def __contains__(self, document_id: object) -> bool:
        return self.index.find(str(document_id)) is not None

    @property
    def fields(self) -> dict[str, str]:
        """Each field's type."""
        return {field.name: field.type for field in self.index.schema}

    def system(self, model: Spec = None) -> System:
        if model is None:
            return self.default_system
        return model if isinstance(model, System) else System.parse(model)

    def analyzer(self, model: Spec = None) -> Analyzer:
        system = self.system(model)
        stemmer, stopwords = system.stated("stemmer"), system.stated("stopwords")
        return self._analyzer(stemmer or self.stemmer, stopwords or self.stopwords)

    def _make_analyzer(self, stemmer: str, stopwords: str) -> Analyzer:
        known = {"default": function_words(self.language), "none": "", "given": self._own_stop_list}
        text = known[stopwords] if stopwords in known else read_stop_list(Path(stopwords))
        return Analyzer(self.language, stemmer, text)

    def _searcher(self, model: Spec = None, operator: str | None = None) -> Searcher:
        system = self.system(model)
        if operator:
            system = system.set("operator", operator.lower())
        return Searcher(self.index, system, self.analyzer(system))

    def search(
        self, query: str, model: Spec = None, k: int | None = 10, operator: str | None = None
    ) -> Ranking:
        """The `k` best matches, or all if `k` is None. `model` is a SPEC such as `bm25:b=0.5`."""
        return self.searcher(model, operator).search(query, k)

    def similar(self, document_id: str, model: Spec = None, k: int | None = 10) -> Ranking:
        """The documents most like one, by TF-IDF cosine unless `model` says otherwise."""
        return self.searcher(model or "tfidf").similar(self.index.number_of(document_id), k)

    def postings(self, word: str, model: Spec = None) -> list[Posting]:
        """The documents that hold a word's term, with its count and positions in each."""
        term = self.searcher(model).term(word)
        return postings_of(term) if term else []

    @cached_property
    def benchmark(self) -> Benchmark:
        return self.load_benchmark()

    def load_benchmark(
        self, topics: PathLike | None = None, qrels: PathLike | None = None
    ) -> Benchmark:
        """The collection's topics and qrels, with either replaced by a file."""
        layout = self.source.layout
        read = load_benchmark(
            layout, Path(topics) if topics else None, Path(qrels) if qrels else None
        )
        return replace(read, qrels=with_own_ids(read.qrels, self.index, read.notes))

    @property
    def topics(self) -> dict[str, Topic]:
        return self.benchmark.topics

    @property
    def qrels(self) -> Qrels:
        return self.benchmark.qrels

    def run(
        self, model: Spec = None, topics: PathLike | None = None, depth: int = DEPTH
    ) -> Iterator[tuple[Topic, Ranking]]:
        """Each topic with its results."""
        asked = self.load_benchmark(topics).topics if topics else self.topics
        if not asked:
            raise SourceError.at(self.name, None, _("it has no topics; name a file with --topics"))
        searcher = self.searcher(model)
        return ((topic, answer(searcher, topic, depth)) for topic in asked.values())

    def experiment(
        self, topics: PathLike | None = None, qrels: PathLike | None = None, relevant_from: int = 1
    ) -> Experiment:
        benchmark = self.load_benchmark(topics, qrels) if topics or qrels else self.benchmark
        if not benchmark.topics:
            raise SourceError.at(self.name, None, _("it has no topics; name a file with --topics"))
        if not benchmark.qrels:
            raise SourceError.at(
                self.name, None, _("it has no judgments; name a file with --qrels")
            )
        experiment = Experiment(self.index, benchmark.topics, benchmark.qrels, relevant_from)
        experiment.notes[:0] = benchmark.notes
        return experiment

    def evaluate(
        self,
        model: Spec = None,
        measures: Iterable[str] | None = None,
        topics: PathLike | None = None,
        qrels: PathLike | None = None,
    ) -> Report:
        """Measure a system on the collection's topics: see the report's `mean` and `per_topic`."""
        searcher, experiment = self.searcher(model), self.experiment(topics, qrels)
        chosen = choose_measures(measures, [searcher.system.model.ranked])
        return Report(str(searcher.system), experiment.outcome(searcher), chosen, experiment.notes)
