"""A source, opened: its index, topics and judgments. This is the Python interface."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path
from typing import Any

from tui_ir import folders
from tui_ir.engine.analysis.analyzer import Analyzer
from tui_ir.engine.analysis.languages import detect_language, function_words, language_code
from tui_ir.engine.index.index import Index
from tui_ir.engine.index.stored import Fields
from tui_ir.engine.inspection import Posting, postings_of
from tui_ir.engine.links import Graph
from tui_ir.engine.models.pagerank import DAMPING
from tui_ir.engine.ranking import Ranking
from tui_ir.engine.searcher import Searcher, Selection
from tui_ir.engine.system import System
from tui_ir.errors import SettingError, SourceError
from tui_ir.evaluation.report import Report
from tui_ir.experiment import DEPTH, Experiment, answer, with_own_ids
from tui_ir.formats.qrels import Qrels
from tui_ir.formats.record import LINK_NAMES, conventional
from tui_ir.formats.stop_list import read_stop_list
from tui_ir.formats.topics import Topic
from tui_ir.i18n import _
from tui_ir.judging.identity import Identities
from tui_ir.judging.judgments import Judgments
from tui_ir.judging.overlay import with_user_grades
from tui_ir.sources.benchmark import Benchmark, load_benchmark
from tui_ir.sources.choices import Choices, stated_fields
from tui_ir.sources.source import Openable, Source, open_source

PathLike = str | os.PathLike[str]
_NO_TOPICS = _("it has no topics; grade a result in the explorer, or name --topics")
Spec = str | System | None


def open(
    source: Openable,
    *,
    language: str | None = None,
    stemmer: str | None = None,
    stopwords: PathLike | Iterable[str] | None = None,
    schema: PathLike | Mapping[str, Any] | None = None,
    id_field: str | None = None,
    title_field: str | None = None,
    text_field: str | None = None,
    paragraphs: bool = False,
    links: PathLike | None = None,
) -> "Collection":
    """Open a file, a folder, a bundled corpus by name, or a list of strings or of dicts.

    `language` is detected unless given. `stemmer` is `snowball` (the default), `plural` or `none`.
    `stopwords` is `default`, `none`, a file or a list of words.
    `schema` states the types of some fields, as a dict or a TOML file; the others are inferred.
    The id, title and text fields are found by their names unless given.
    With `paragraphs`, each paragraph of a document's text is a document.
    `links` is a from,to table of ids for PageRank, if the documents do not hold their own.
    """
    language = language and language_code(language)
    choices = Choices(stated_fields(schema), id_field, title_field, text_field, paragraphs)
    return Collection(open_source(source, choices), language, stemmer, stopwords, links)


def _read_links(index: Index, table: PathLike | None, name: str) -> Graph:
    from tui_ir.sources.links import graph_of_documents

    return graph_of_documents(index, Path(table) if table else None, name)


class Collection:
    def __init__(
        self,
        source: Source,
        language: str | None = None,
        stemmer: str | None = None,
        stopwords: PathLike | Iterable[str] | None = None,
        links: PathLike | None = None,
    ) -> None:
        self.source = source
        self.index = source.index
        self.name = source.layout.name
        manifest = source.layout.manifest
        self.may_have_links = bool(links or conventional(self.fields, LINK_NAMES))
        self.index.links = cache(partial(_read_links, self.index, links, self.name))
        stated = language or manifest.language or source.analysis.get("language")
        self.language = language_code(stated) if stated else detect_language(self.index.occurrences)
        self.stemmer = stemmer or source.analysis.get("stemmer", "snowball")
        self._own_stop_list = source.analysis.get("stop_list", "")
        if stopwords is None:
            stopwords = source.analysis.get("stopwords", "default")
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

    def _searcher(
        self, model: Spec = None, operator: str | None = None, fields: str | None = None
    ) -> Searcher:
        system = self.system(model)
        if operator:
            system = system.set("operator", operator.lower())
        if fields:
            system = system.set("fields", fields)
        if system.needs_links and not self.may_have_links:
            # This says what is missing as the model is chosen, and not at its first query.
            self.index.links()
        return Searcher(self.index, system, self.analyzer)

    def search(
        self,
        query: str,
        model: Spec = None,
        k: int | None = 10,
        operator: str | None = None,
        *,
        fields: str | Iterable[str] | None = None,
        filter: Selection | None = None,
        mask: Selection | None = None,
        sort: str | None = None,
        grades: Mapping[str, int] | None = None,
    ) -> Ranking:
        """The `k` best matches, or all if `k` is None. `model` is a SPEC such as `bm25:b=0.5`.

        `fields` are those that a plain word searches. Results must be in `filter` and not in
        `mask`, each a query or a list of ids. `sort` is a field, with a minus for falling order.
        `grades`, by id, are what feedback learns from; with `from=grades` they default to the
        user's own for this query.
        """
        if not (fields is None or isinstance(fields, str)):
            fields = "/".join(fields)
        searcher = self.searcher(model, operator, fields)
        if grades is None and not searcher.system.learns_from_grades:
            return searcher.search(query, k, False, filter, mask, sort)
        searcher = self.searcher(searcher.system.from_grades())
        given = self.judgments().grades_for(query) if grades is None else grades
        numbered = self._numbered(given)
        if not any(grade > 0 for grade in numbered.values()):
            raise SettingError(
                _("feedback from grades needs a document graded relevant for this query")
            )
        return searcher.search(query, k, False, filter, mask, sort, numbered)

    def _numbered(self, grades: Mapping[str, int]) -> dict[int, int]:
        return {self.index.number_of(id): grade for id, grade in grades.items()}

    def pagerank(self, damping: float = 0.85) -> dict[str, float]:
        """Each document's PageRank. They add up to 1."""
        ranks = self.index.links().pagerank(DAMPING.parse(str(damping))).ranks
        return dict(zip(self.index.ids, ranks.tolist(), strict=True))

    def similar(self, document_id: str, model: Spec = None, k: int | None = 10) -> Ranking:
        """The documents most like one, by TF-IDF cosine unless `model` says otherwise."""
        searcher = self.searcher(model or "tfidf")
        if searcher.system.learns_from_grades:
            raise SettingError(_("feedback from grades needs a query, and not a document"))
        return searcher.similar(self.index.number_of(document_id), k)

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

    def judgments(self, judge: str | None = None, path: PathLike | None = None) -> Judgments:
        """The user's own topics and grades. New ones are given in the name of `judge`."""
        identities = Identities(self.index, self.source.location, self.source.ids_are_places)
        log = Path(path).expanduser() if path else folders.data_folder() / "judgments.sqlite"
        return Judgments(log, identities, self.topics, judge)

    def run(
        self,
        model: Spec = None,
        topics: PathLike | None = None,
        depth: int = DEPTH,
        judgments: Judgments | None = None,
    ) -> Iterator[tuple[Topic, Ranking]]:
        """Each topic with its results: the user's own, if there are no others or if given.

        With `from=grades`, the documents that the user graded feed back and are left out.
        """
        asked = self.load_benchmark(topics).topics if topics else self.topics
        if not topics and (judgments or not asked):
            asked = (judgments or self.judgments()).topics
        if not asked:
            raise SourceError.at(self.name, None, _NO_TOPICS)
        searcher = self.searcher(model)
        seen: dict[str, dict[int, int]] = {}
        if searcher.system.learns_from_grades:
            grades_for = (judgments or self.judgments()).grades_for
            seen = {topic.id: self._numbered(grades_for(topic.query)) for topic in asked.values()}
            if not any(grade > 0 for grades in seen.values() for grade in grades.values()):
                raise SettingError(
                    _("feedback from grades needs a document graded relevant for some topic")
                )
        return ((t, answer(searcher, t, depth, seen.get(t.id))) for t in asked.values())

    def experiment(
        self,
        topics: PathLike | None = None,
        qrels: PathLike | None = None,
        relevant_from: int = 1,
        grades: str | None = None,
        judgments: Judgments | None = None,
        judge: str | None = None,
    ) -> Experiment:
        """Topics with judgments, to evaluate, compare and sweep systems on.

        `grades` is `collection`, `mine` or `both`. By default the collection's are used, unless
        it has none, or `judgments` or a `judge` is named.
        """
        benchmark = self.load_benchmark(topics, qrels) if topics or qrels else self.benchmark
        asked = judgments is not None or judge is not None
        grades = grades or ("mine" if asked or not benchmark.qrels else "collection")
        if grades != "collection":
            benchmark = with_user_grades(benchmark, judgments or self.judgments(), grades, judge)
        elif not benchmark.topics:
            # Qrels that the user exported speak of the user's topics.
            benchmark = replace(benchmark, topics=(judgments or self.judgments()).topics)
        if not benchmark.topics:
            raise SourceError.at(self.name, None, _NO_TOPICS)
        if not benchmark.qrels:
            cause = _("it has no judgments; make some with `tui-ir judge`, or name --qrels")
            raise SourceError.at(self.name, None, cause)
        experiment = Experiment(self.searcher, benchmark.topics, benchmark.qrels, relevant_from)
        experiment.notes[:0] = benchmark.notes
        return experiment

    @cached_property
    def _own_experiment(self) -> Experiment:
        return self.experiment()

    def evaluate(
        self, model: Spec = None, measures: Iterable[str] | None = None, **setting: Any
    ) -> Report:
        """Measure one system: see the report's `mean`. Keywords are as for `experiment`."""
        unchanging = not setting and self.qrels and self.topics
        experiment = self._own_experiment if unchanging else self.experiment(**setting)
        return experiment.evaluate([model], measures)[0]
