"""tantivy, with positions and stored text."""

from collections.abc import Sequence
from pathlib import Path

from tantivy import Document, Filter, Index, SchemaBuilder, TextAnalyzerBuilder, Tokenizer

from benchmarks.engines import LANGUAGES, TOP, read_documents


class Engine:
    def __init__(self, corpus: Path, folder: Path, language: str, stopped: Sequence[str]) -> None:
        self._corpus, self._folder = corpus, folder
        analyzer = TextAnalyzerBuilder(Tokenizer.simple()).filter(Filter.lowercase())
        if language == "es":
            # This takes the tilde from ñ as well, which the others keep.
            analyzer = analyzer.filter(Filter.ascii_fold())
        analyzer = analyzer.filter(Filter.custom_stopword(list(stopped)))
        self._analyzer = analyzer.filter(Filter.stemmer(LANGUAGES[language])).build()

    def build(self) -> None:
        self._write(num_threads=0, heap_size=256_000_000)

    def build_for_searching(self) -> None:
        # One thread that never runs out of room writes one segment, which is the fastest to search.
        self._write(num_threads=1, heap_size=2_000_000_000)

    def _write(self, num_threads: int, heap_size: int) -> None:
        schema = SchemaBuilder()
        schema.add_bytes_field("id", stored=True, indexed=False)
        schema.add_text_field("body", stored=True, tokenizer_name="shared")
        index = Index(schema.build(), str(self._folder))
        index.register_tokenizer("shared", self._analyzer)
        writer = index.writer(heap_size, num_threads)
        for document_id, body in read_documents(self._corpus):
            document = Document()
            document.add_bytes("id", document_id.encode())
            document.add_text("body", body)
            writer.add_document(document)
        writer.commit()
        writer.wait_merging_threads()
        self.open()

    def open(self) -> None:
        self._index = Index.open(str(self._folder))
        self._index.register_tokenizer("shared", self._analyzer)
        self._searcher = self._index.searcher()

    def search(self, query: str) -> list:
        parsed = self._index.parse_query(query, ["body"])
        # Counting the matches would turn its pruning off.
        return self._searcher.search(parsed, TOP, count=False).hits

    def search_ids(self, query: str) -> list[tuple[str, float]]:
        stored = self._searcher.doc
        return [
            (stored(address).get_first("id").decode(), score)
            for score, address in self.search(query)
        ]
