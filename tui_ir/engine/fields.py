"""An index's fields under one system: which a plain word searches, and how each is analysed."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from tui_ir.engine.analysis.analyzer import Analyzer
from tui_ir.engine.analysis.languages import function_words
from tui_ir.engine.index.index import Index
from tui_ir.engine.index.schema import Field, field_key
from tui_ir.engine.index.scope import Scope, ScopedField


class Scopes:
    """The scope of a plain word, and of each field's words and whole values, under one system."""

    def __init__(self, index: Index, analyzer: Analyzer, searched: str | None) -> None:
        """`searched` names the default fields with their boosts, as in `title^2/text`."""
        self._index, self._analyzer = index, analyzer
        self._chosen = index.schema.boosts(searched)
        self.default = self._scope([self._as_text(*chosen) for chosen in self._chosen.items()], "")
        self.of_text: Callable[[Field], Scope] = cache(self._of_text)
        self.of_values: Callable[[Field], Scope] = cache(self._of_values)

    def _of_text(self, field: Field) -> Scope:
        # A field that `fields=` leaves out has lost its boost with it.
        boost = self._chosen.get(field, 1 if field.default else field.boost)
        return self._scope([self._as_text(field, boost)], f"{field_key(field.name)}:")

    def _of_values(self, field: Field) -> Scope:
        """Whole values go through the same index as words, with no stop list and no stemmer."""
        assert field.exact_name
        whole = ScopedField(field.exact_name, 1.0, Analyzer(self._analyzer.language, "none", ""))
        return self._scope([whole], f"{field_key(field.name)}:")

    def _as_text(self, field: Field, boost: float) -> ScopedField:
        analyzer = self._analyzer
        if field.language or field.stemmer or field.stopwords:
            language = field.language or analyzer.language
            usual = field.stopwords == "default" or (
                language != analyzer.language and analyzer.stop_list
            )
            stop_list = function_words(language) if usual else analyzer.stop_list
            stop_list = "" if field.stopwords == "none" else stop_list
            analyzer = replace(
                analyzer,
                language=language,
                stemmer=field.stemmer or analyzer.stemmer,
                stop_list=stop_list,
            )
        return ScopedField(field.name, float(boost), analyzer, field.positions)

    def _scope(self, fields: list[ScopedField], label: str) -> Scope:
        scope = Scope(self._index, fields or [ScopedField("", 1.0, self._analyzer)], label)
        # Systems that differ only in their model share one scope, and all that it has derived.
        return self._index.cache.get((scope.key, label), lambda: scope)
