"""A source that we index ourselves, opened."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from tui_ir.collection.base import Collection
from tui_ir.collection.cached import READING_VERSION
from tui_ir.collection.saved_systems import manifest_spec, save_grades, save_system, saved_systems
from tui_ir.collection.source import Source
from tui_ir.collection.systems import Spec, Systems
from tui_ir.engine import (
    Fusion,
    Graph,
    LocalRanking,
    Matrix,
    OutsideSystem,
    Posting,
    Searcher,
    Selection,
    System,
    clause_for,
    matrix_of,
)
from tui_ir.engine.analysis import Analyzer, function_words, words_of
from tui_ir.engine.arrays import Array
from tui_ir.engine.index import LINK_NAMES, Field, Index
from tui_ir.engine.models import DAMPING, MODELS
from tui_ir.errors import NeedsLocalIndex, SettingError, SourceError
from tui_ir.i18n import _
from tui_ir.plumbing.folders import PathLike
from tui_ir.reading.formats import files
from tui_ir.reading.formats.record import conventional
from tui_ir.reading.formats.stop_list import read_stop_list
from tui_ir.reading.manifest import MANIFEST_NAME

if TYPE_CHECKING:
    from tui_ir.judging.judgments import Judgments
    from tui_ir.judging.saved import SavedChanges
    from tui_ir.judging.snapshot import Snapshot

_USUAL_ANALYSIS = {"stemmer": "snowball", "accents": "fold", "stopwords": "default"}


def _read_links(index: Index, table: PathLike | None, name: str) -> Graph:
    from tui_ir.reading.links import graph_of_documents

    return graph_of_documents(index, Path(table) if table else None, name)


def _read_text(name: str) -> str:
    """A file's present text. It is read again only once it has changed."""
    path = Path(name).expanduser()
    return _text_of(path, files.version(path))


@lru_cache(maxsize=8)
def _text_of(path: Path, _version: object) -> str:
    return files.read_text(path, files.MAX_DOCUMENT_BYTES)


class LocalCollection(Collection):
    """A collection whose inverted index is ours, so that every number can be looked into."""

    source: Source
    index: Index
    searcher: Callable[..., Searcher]
    baselines = (System("bm25"), System("tfidf"))
    has_postings = True
    reopen: Callable[[], "LocalCollection"] | None = None
    """Opens its files again with the same choices, reading only those that have changed."""

    def __init__(
        self, source: Source, analysis: Mapping[str, str] = {}, links: PathLike | None = None
    ) -> None:
        """`analysis` is what the user states, over what the source does."""
        self.source = source
        self.index = source.index
        self.name, self.deepest = source.layout.name, source.index.size
        manifest = source.layout.manifest
        self.may_have_links = bool(links or conventional(self.fields, LINK_NAMES))
        self.index.links = cache(partial(_read_links, self.index, links, self.name))
        self.stated_analysis = {**source.analysis, **analysis}
        stated = _USUAL_ANALYSIS | self.stated_analysis
        self.language = stated.get("language") or self.index.language
        self.stemmer, self.accents, self.stopwords = (stated[key] for key in _USUAL_ANALYSIS)
        self._own_stop_list = stated.get("stop_list", "")
        self._systems = Systems(partial(saved_systems, source.layout), self._topic_of)
        if manifest.model:
            try:
                self._systems.default = self.system(
                    manifest_spec(manifest.model, source.layout.path)
                )
            except SettingError as error:
                raise SourceError.at(source.layout.path / MANIFEST_NAME, None, str(error)) from None
        self.default_system = self._systems.default
        self._kept_searcher = lru_cache(maxsize=16)(self._searcher)
        self.searcher = lambda model=None, operator=None, fields=None: self._kept_searcher(
            self._systems[model], operator, fields
        )
        self._analyzer = lru_cache(maxsize=16)(self._make_analyzer)
        self.analyzer()

    def __iter__(self) -> Iterator[str]:
        """The documents' ids, in corpus order."""
        return iter(self.index.ids)

    def ids_of(self, docs: Iterable[int]) -> list[str]:
        return list(map(self.index.ids.__getitem__, docs))

    @property
    def models(self) -> dict[str, str]:
        # One that stands on an extra takes seconds to load.
        return {
            name: _(model.summary)
            for name, model in MODELS.items()
            if (model.reads_terms or self.may_have_links) and not model.extra
        }

    def browse(self, places: range) -> range:
        return places

    def place_of(self, doc: int) -> int:
        return doc

    def clause_for(self, field: Field, value: str) -> str:
        return clause_for(field, value)

    def _snapshot(self) -> "Snapshot":
        from tui_ir.judging.local_snapshot import LocalSnapshot

        source = self.source
        return LocalSnapshot(
            self.index,
            source.location,
            source.layout,
            source.ids_are_places,
            source.sole_ids,
            READING_VERSION,
        )

    def system(self, model: Spec = None) -> System:
        return self._systems[model]

    def _topic_of(self, query: str) -> str:
        query = " ".join(query.split())
        return next((topic.id for topic in self.topics.values() if topic.query == query), "")

    @property
    def systems(self) -> dict[str, str]:
        return saved_systems(self.source.layout)

    def save_system(self, name: str, model: Spec) -> Path:
        """Keep a system in `collection.toml`, which is made if need be, and give that file."""
        return save_system(self.source.layout, name, self.storable(self.system(model)))

    def save_grades(
        self, judgments: "Judgments | None" = None, restore: bool = False
    ) -> "SavedChanges":
        """Keep in the folder the grades that the user has changed since last saving.

        `restore` also puts back those of the user's that have been removed from it.
        """
        return save_grades(self.source.layout, judgments or self.judgments(), restore)

    def storable(self, system: System) -> System:
        """The system as a file must state it: with any analysis that `open` was given."""
        for part in system.parts if isinstance(system, Fusion) else [system]:
            if isinstance(part, OutsideSystem) and not part.origin.startswith("run:"):
                cause = _("{system} cannot be saved, since a file runs no code; save its run")
                raise SettingError(cause.format(system=part))
        for key, usual in _USUAL_ANALYSIS.items():
            given, unstated = getattr(self, key), self.source.analysis.get(key, usual)
            if given not in (unstated, "given") and not system.stated(key):
                system = system.set(key, given)
        return system

    def analyzer(self, model: Spec = None) -> Analyzer:
        system = self.system(model)
        stemmer, stopwords = system.stated("stemmer"), system.stated("stopwords")
        accents = system.stated("accents") or self.accents
        more = system.stated("stop")
        if counts := self.index.count_table:
            stages = {stemmer or self.stemmer, stopwords or self.stopwords, more or "none"}
            if stages != {"none"} or accents != "keep":
                raise SettingError(_("these terms are taken as written, with no analysis"))
            return counts.analyzer(self.language)
        analyzer = self._analyzer(stemmer or self.stemmer, stopwords or self.stopwords, accents)
        return replace(analyzer, stop_list=f"{analyzer.stop_list} {more}") if more else analyzer

    def _make_analyzer(self, stemmer: str, stopwords: str, accents: str) -> Analyzer:
        known = {"default": function_words(self.language), "none": "", "given": self._own_stop_list}
        text = known[stopwords] if stopwords in known else read_stop_list(Path(stopwords))
        return Analyzer(self.language, stemmer, text, accents)

    def _searcher(
        self, model: Spec = None, operator: str | None = None, fields: str | None = None
    ) -> Searcher:
        system = self._system_with(model, operator, fields)
        if system.needs_links and not self.may_have_links:
            # Reading the links now names what is missing as the model is chosen, not at a query.
            self.index.links()
        return Searcher(self.index, system, self.analyzer, _read_text)

    def pagerank(self, damping: float = 0.85) -> dict[str, float]:
        """Each document's PageRank. They add up to 1."""
        found = self.index.links().pagerank(DAMPING.parse(str(damping)))
        return self._by_id(found.ranks, found.notes)

    def hits(self) -> dict[str, dict[str, float]]:
        """Each document's score under `authority` and under `hub`. Each kind adds up to 1."""
        found = self.index.links().hits()
        return {role: self._by_id(scores, found.notes) for role, scores in found.scores.items()}

    def _by_id(self, scores: Array, unsettled: list[str]) -> dict[str, float]:
        if unsettled:
            raise SettingError(unsettled[0])
        return dict(zip(self.index.ids, scores.tolist(), strict=True))

    def similar(self, document_id: str, model: Spec = None, k: int | None = 10) -> LocalRanking:
        """The documents most like one, by TF-IDF cosine unless `model` says otherwise."""
        searcher = self.searcher("tfidf" if model is None else model)
        if searcher.system.learns_from_grades:
            raise SettingError(_("feedback from grades needs a query, and not a document"))
        if not searcher.system.model.reads_syntax:
            raise SettingError(
                _("{system} needs a query, and not a document", system=searcher.system)
            )
        return searcher.similar(self.index.doc_of(document_id), k)

    def matrix(
        self,
        model: Spec = None,
        query: str = "",
        terms: str | None = None,
        filter: Selection | None = None,
    ) -> Matrix:
        """The term-document matrix: the counts, or a model's weights.

        A `query` adds its own weights and the documents' scores. Only the rows of the words in
        `terms`, and the columns of the documents in `filter`, are kept if those are given.
        """
        searcher = self.searcher(model or "tfidf:smart=nnn.nnn")
        rows, docs = searcher.scope.terms_in_order, list(range(self.index.size))
        if terms is not None:
            known = searcher.scope.inverted_index.terms
            if (words := words_of(terms)) and not any(self.analyzer(model).terms(words)):
                cause = _("“{text}” has only stop words; `--stopwords none` gives them rows")
                raise SettingError(cause.format(text=terms))
            asked = [entry.term for entry in searcher.bind(terms).terms]
            rows = [term.label for term in asked]
            if unlisted := [t.label for t in asked if t.df and known.find(t.label) is None]:
                raise SettingError(_("“{text}” is more than one term", text=unlisted[0]))
        if filter is not None:
            docs = searcher.selected(filter, _("filter")).docs.tolist()
        scorer = searcher.search(query, 1).scorer if query.strip() else None
        return matrix_of(searcher.scope, searcher.system, rows, docs, scorer)

    def postings(self, word: str, model: Spec = None) -> list[Posting]:
        """The documents that hold a word's term, with its count and positions in each."""
        term = self.searcher(model).term(word)
        return [Posting.at(term, entry) for entry in range(term.df)] if term else []


def with_postings(collection: Collection, what: str) -> LocalCollection:
    """The collection, if it `has_postings`; otherwise a refusal that names `what` was wanted."""
    if not isinstance(collection, LocalCollection):
        raise NeedsLocalIndex(what)
    return collection
