"""Our analysis, rebuilt from the filters that every server has."""

from collections.abc import Iterable

from tui_ir.collection.opensearch.connection import Json
from tui_ir.engine.analysis import NOT_LATIN, SNOWBALL_NAMES, Analyzer
from tui_ir.errors import SettingError
from tui_ir.i18n import _

_ONCE = "remove_duplicates"
_NOT_IN_LUCENE = ("cs", "eo", "fa", "pl", "st")

# These patterns are Java's. They follow `engine/analysis/words.py`, but name scripts one by one,
# since Java does not know Unicode's line-breaking classes.
_SCRIPTS = "Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar"
_UNSPACED = "".join(rf"\p{{Is{script}}}" for script in _SCRIPTS) + "ー"
_LETTER = rf"[\p{{L}}\p{{N}}\p{{M}}\u00ad&&[^{_UNSPACED}¹²³⁰⁴-⁹ʼ]]"
_TOKEN = rf"[{_UNSPACED}&&[\p{{L}}\p{{Nl}}]]\p{{M}}*|{_LETTER}+"
_START_OF_PART = r"(?<=\p{L}\p{Ll})(?=\p{Lu}[\p{L}\d])|(?<=[\p{Lu}\d]{2})(?=\p{Lu}\p{Ll}{2})"


def _replacing(pattern: str, replacement: str) -> Json:
    return {"type": "pattern_replace", "pattern": pattern, "replacement": replacement}


_FILTERS = {
    "mark_parts": _replacing(_START_OF_PART, " "),
    "add_parts": {"type": "pattern_capture", "patterns": ["([^ ]+)"], "preserve_original": True},
    "unmark_parts": _replacing(" ", ""),
    "vowel_marks": _replacing(r"[\u00ad\u0640[\u0591-\u06ff&&\p{Mn}]]", ""),
    "accents": _replacing(r"[\u0300-\u036f]", ""),
    # In Spanish ñ is a letter, so it hides from the folding of accents.
    "hide_enye": _replacing(r"ñ|n\u0303", "\ue000"),
    "show_enye": _replacing("\ue000", "ñ"),
    "plural": _replacing("^(?=.{5})(.*?)e?s$", "$1"),
}


class AnalysisSettings:
    """The `analysis` settings of a new index, gathered as its fields are mapped."""

    def __init__(self) -> None:
        self._analyzers: dict[str, Json] = {}
        self._filters = dict(_FILTERS)
        self._lost_stems: dict[str, dict[str, str]] = {}

    def json(self) -> Json:
        return {
            "tokenizer": {"words": {"type": "pattern", "pattern": _TOKEN, "group": 0}},
            "filter": self._filters,
            "analyzer": self._analyzers,
            "normalizer": {"folded": {"filter": ["lowercase", "asciifolding"]}},
        }

    def add(self, analyzer: Analyzer, accented: Iterable[tuple[str, str]]) -> Json:
        """Defines an analyzer, and returns the keys by which a field's mapping names it.

        `accented` has the field's accented words, each without its accents and with its term.
        """
        name = f"{analyzer.language}_{analyzer.key}"
        stages = ["lowercase", "vowel_marks"]
        if analyzer.stop_words:
            stop = {"type": "stop", "stopwords": sorted(analyzer.stop_words)}
            stages.append(self._define(f"stop_{name}", stop))
        fold, stem = self._folding(analyzer), self._stemming(analyzer)
        if analyzer.stems_accents:
            # A word gets the stems of both its spellings, so that either one finds the other.
            both = [stem, fold + stem]
            restoring = [[*fold, f"accented_{name}", *stem]] * self._restore(
                name, analyzer, accented
            )
            typed = [*stages, self._union(f"typed_{name}", both + restoring), *fold, _ONCE]
            stages += [self._union(f"stems_{name}", both), *fold, _ONCE]
        else:
            typed = stages = stages + fold + stem
        # A document holds `loadUserProfile` whole and by its parts, but a query asks for it whole.
        compounds = ["mark_parts", "add_parts", "unmark_parts"]
        self._analyzers[name] = {"tokenizer": "words", "filter": compounds + stages}
        self._analyzers[f"query_{name}"] = {"tokenizer": "words", "filter": typed}
        return {"analyzer": name, "search_analyzer": f"query_{name}"}

    def _restore(self, name: str, analyzer: Analyzer, accented: Iterable[tuple[str, str]]) -> bool:
        """Give back the stems that words lose with their accents, as *volcan* does, if any do."""
        rules = self._lost_stems.setdefault(name, {})
        for plain, term in accented:
            if analyzer.fold([term]) != analyzer.stem([plain]):
                rules.setdefault(plain, f"{plain} => {term}")
        if rules:
            self._define(
                f"accented_{name}", {"type": "stemmer_override", "rules": [*rules.values()]}
            )
        return bool(rules)

    def _union(self, name: str, chains: list[list[str]]) -> str:
        """A filter that gives what each chain of filters makes of a word."""
        filters = list(map(", ".join, chains))
        return self._define(
            name, {"type": "multiplexer", "filters": filters, "preserve_original": False}
        )

    def _define(self, name: str, token_filter: Json) -> str:
        self._filters[name] = token_filter
        return name

    def _folding(self, analyzer: Analyzer) -> list[str]:
        if analyzer.accents == "keep":
            return []
        stages = ["accents", "asciifolding"]
        return ["hide_enye", *stages, "show_enye"] if analyzer.language == "es" else stages

    def _stemming(self, analyzer: Analyzer) -> list[str]:
        algorithms = ["porter"] * (analyzer.stemmer == "porter")
        if analyzer.stemmer == "snowball":
            if analyzer.language in _NOT_IN_LUCENE:
                cause = _("OpenSearch has no Snowball stemmer for {code}; use --stemmer none")
                raise SettingError(cause.format(code=analyzer.language))
            algorithms = [SNOWBALL_NAMES[analyzer.language]]
            algorithms += ["english"] * (analyzer.language in NOT_LATIN)
        return ["plural"] * (analyzer.stemmer == "plural") + [
            self._define(f"snowball_{name}", {"type": "snowball", "language": name.title()})
            for name in algorithms
        ]
