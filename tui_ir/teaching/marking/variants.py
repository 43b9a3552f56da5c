"""The known ways to compute something else, each as a choice that can be made another way."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product

from tui_ir.engine import System
from tui_ir.engine.models import document_weight
from tui_ir.engine.scoring import Aggregate, Expression, Formula, Symbol, parse_formula
from tui_ir.plumbing.specs import show_value
from tui_ir.teaching.marking.counting import CUTTINGS, DROPPINGS, Analysis, Counting
from tui_ir.teaching.marking.edits import edits_of
from tui_ir.teaching.marking.program import OF_QUERYS_TERMS, Program
from tui_ir.teaching.marking.submission import OutputKind

_LOGS = {"e": "ln", "10": "log10", "2": "log2"}
_BM25_IDFS = {
    "lucene": "log(1+(N-df+0.5)/(df+0.5))",
    "robertson": "log((N-df+0.5)/(df+0.5))",
    "plain": "log(N/df)",
}
_IDFS = (
    "log(N/(df+1))",
    "1+log(N/df)",
    "log(1+N/df)",
    "log((N+1)/df)",
    "log((N+1)/(df+1))",
    "log((N-df)/df)",
    "log(df/N)",
    "N/df",
)
_SATURATION = "tf*(k1+1)/(tf+k1*(1-b+b*length/mean))"
SIDES = ("document", "query")
PARTS = {
    "tf": (*"nlabL", "tf/length", "log(1+tf)", "log(tf)"),
    "idf": (*"ntps", *_IDFS),
    "norm": (*"ncu", "squared", "unweighted", "shared"),
}
"""SMART's letters, and what it has no letter for."""
_WEIGHTINGS: dict[str, dict[str, tuple[str, ...]]] = {
    "tfidf": {
        **{f"{side} {part}": PARTS[part] for side in SIDES for part in PARTS},
        "log": tuple(_LOGS),
    },
    "bm25": {
        "k1": (*(f"{n / 10:g}" for n in range(31)), "0.75", "1.25", "1.75"),
        "b": tuple(f"{n / 20:g}" for n in range(21)),
        "k3": ("inf", "0", "1.2", "1.5", "2", "7", "8", "100", "1000"),
        "log": tuple(_LOGS),
        "idf": (*_BM25_IDFS.values(), f"max(0,{_BM25_IDFS['robertson']})", *_IDFS, "1"),
        "saturation": (_SATURATION, _SATURATION.replace("tf", "1")),
    },
}
_STATISTICS = {
    "df": ("", "cf"),
    "length": ("", "distinct", "words", "characters"),
    "N": ("",),
    "mean": ("",),
}
"""What may stand in for each. The empty text is the statistic itself."""
_TUNED = ("k1", "b")
_REFINEMENTS = ("synonyms", "same", "match", "phrases")
_OF_QUERY = ("query", "k3", "operator")
_OF_ANALYSIS = (*Analysis._fields, "operator")
_LIKE_OURS = ("", r"\w+", r"[^\W_]+")
"""The cuttings that make a word of each run of letters and digits, as the engine does."""


@dataclass(frozen=True)
class Variant:
    """A weighting and an analysis, as the value of each choice."""

    weighting: str
    """A key of `_WEIGHTINGS`, or empty for the reference's own model."""
    choices: tuple[tuple[str, str], ...]

    @property
    def untuned(self) -> "Variant":
        return self.changed(dict.fromkeys(_TUNED, ""))

    @property
    def analysis(self) -> Analysis:
        analysis = Analysis(*map(dict(self.choices).__getitem__, Analysis._fields))
        # The engine's own words are always in lower case, and keep their *ñ*.
        is_ours = analysis.lowered == "both" and analysis.accents not in DROPPINGS
        return analysis if analysis.words or is_ours else analysis._replace(words=r"\w+")

    def changed(self, changes: dict[str, str]) -> "Variant":
        return Variant(self.weighting, tuple((dict(self.choices) | changes).items()))


class Variants:
    """All that a program may have computed in place of a reference system."""

    def __init__(self, counting: Counting, kind: OutputKind, analysis: Analysis | None) -> None:
        """`analysis` is the assignment's, if it is not the reference's."""
        reference = counting.reference
        self._counting, self.reference, self.kind = counting, reference, kind
        self.program = lru_cache(4096)(self._program)
        collection, formula = counting.collection, reference.formula
        fields = [field.query_name for field in collection.index.schema.text_fields]
        prose = [name for name in fields if name in ("title", "text")]
        searched = ["/".join(names) for names in (fields, prose, *([name] for name in fields[:6]))]
        self._analyses = {
            "words": ("", *CUTTINGS),
            "lowered": ("both", "none", "documents", "queries"),
            "stemmer": (collection.stemmer, "none", "snowball", "porter", "plural"),
            "stopwords": (collection.stopwords, "none", "default"),
            "accents": (collection.accents, "fold", "keep", *DROPPINGS),
            "fields": ("", *filter(None, searched if len(fields) > 1 else ())),
            "operator": ("or" if reference.model.ranked else "and", "and", "or"),
        }
        if collection.index.count_table:
            self._analyses |= {key: self._analyses[key][:1] for key in Analysis._fields}
        self._analysis = {k: reference.stated(k) or v[0] for k, v in self._analyses.items()}
        self._analysis |= analysis._asdict() if analysis else {}
        is_refined = reference.feedback or any(map(reference.stated, _REFINEMENTS))
        is_plain = formula and formula.document and not formula.finish and not is_refined
        is_plain = is_plain and not any(topic.typed for topic in counting.topics.values())
        self._is_program = kind != "run" or bool(is_plain and reference.model.ranked)
        is_known = reference.name in _WEIGHTINGS and kind != "postings" and self._is_program
        self.start = self._usual(reference.name if is_known else "")
        self.conventions = self._conventions()

    def _conventions(self) -> dict[str, tuple[str, ...]]:
        """The choices that the assignment leaves to each program, with their right values."""
        collection, usual = self._counting.collection, self._analysis
        if collection.index.count_table:
            return {}
        is_stated = self.reference.stated("accents") or "accents" in collection.stated_analysis
        if not self._is_program:
            return {} if is_stated else {"accents": ("keep", "fold")}
        words = _LIKE_OURS + ("[a-záéíóúüñ0-9]+",) * (collection.language == "es")
        alike = ("keep",) if usual["accents"] == "keep" else ("fold", *DROPPINGS)
        return {
            "words": words if usual["words"] in words else (usual["words"],),
            "accents": alike if is_stated else ("keep", "fold", *DROPPINGS),
        }

    @property
    def right(self) -> list[Variant]:
        """The reference under each convention, its own first."""
        keys, values = self.conventions, product(*self.conventions.values())
        others = (self.start.changed(dict(zip(keys, each, strict=True))) for each in values)
        # A variant says the words that it really has, so that a search from it keeps them.
        stated = (each.changed({"words": each.analysis.words}) for each in others)
        return list(dict.fromkeys([self.start, *stated]))

    def starts(self, right: Variant) -> list[Variant]:
        """A right variant, and then each other weighting as it comes, under its conventions."""
        if self.kind == "postings" or not self.reference.model.ranked:
            return [right]
        analysis = {key: value for key, value in right.choices if key in _OF_ANALYSIS}
        others = (name for name in _WEIGHTINGS if name != right.weighting)
        return [right, *(self._usual(name).changed(analysis) for name in others)]

    def _usual(self, weighting: str) -> Variant:
        """A weighting as the reference has it or, if that is another model, as it comes."""
        made = {key: values[0] for key, values in _WEIGHTINGS.get(weighting, {}).items()}
        system = self.reference if self.reference.name == weighting else System(weighting)
        if weighting == "bm25":
            made |= {key: show_value(system.value(key)) for key in ("k1", "b", "k3")}
            made["idf"] = _BM25_IDFS[str(system.value("idf"))]
        elif weighting == "tfidf":
            smart = str(system.value("smart"))
            made = dict(zip(made, [*smart[:3], *smart[-3:], str(system.value("log"))], strict=True))
        made |= dict.fromkeys(_STATISTICS, "") | self._analysis
        return Variant(weighting, tuple(made.items()))

    def _options(self, variant: Variant) -> dict[str, tuple[str, ...]]:
        every = _WEIGHTINGS.get(variant.weighting, {}) | self._analyses
        if not isinstance(program := self.program(variant), Program):
            del every["words"], every["lowered"]
            return every | {"accents": every["accents"][:3]}
        every |= {key: values for key, values in _STATISTICS.items() if _uses(program, key)}
        if self._counting.collection.index.count_table:
            every.pop("length", None)
        return {k: v for k, v in every.items() if self.kind == "run" or not k.startswith(_OF_QUERY)}

    def numbers(self, variant: Variant) -> list[dict[str, float]]:
        """The choices that may be any number, with their values, as they are fitted together."""
        if not isinstance(program := self.program(variant), Program):
            return []
        groups = [_TUNED] * (variant.weighting == "bm25") + [("mean",), ("N",)]
        used = (keys for keys in groups if _uses(program, keys[0]))
        return [{key: float(program.constants[key]) for key in keys} for keys in used]

    def neighbours(self, variant: Variant, has_scores: bool) -> Iterator[Variant]:
        """Those that are one slip away. A slip in a shared function changes both sides."""
        options, made = self._options(variant), dict(variant.choices)
        if "N" in options and has_scores:
            size = self._counting.collection.index.collection_size
            yield from (variant.changed({"N": str(size + step)}) for step in (-1, 1))
        if variant.weighting == "bm25":
            # Each of k1 and b can make up for the other, so they also move together.
            k1s, bs = (_around(made[key], options[key]) for key in _TUNED)
            moves = [*product(k1s[:3], bs[:3]), *product(k1s, bs[:1]), *product(k1s[:1], bs)]
            moves += [(made["b"], made["k1"]), (made["k1"], "0"), (made["k1"], "1")]
            yield from (variant.changed({"k1": k1, "b": b}) for k1, b in moves)
            # An order alone cannot tell so many formulas apart.
            for key in ("idf", "saturation") * has_scores:
                options[key] += edits_of(dict(self._usual("bm25").choices)[key])
        for key, values in options.items():
            twin = key.replace("document ", "query ")
            for value in values if key not in _TUNED else ():
                if twin != key:
                    yield variant.changed({key: value, twin: value})
                if twin == key or self.kind == "run":
                    yield variant.changed({key: value})

    def slips(self, variant: Variant) -> dict[str, str]:
        """For each choice that is not a right one, what the usual one is."""
        made = dict(variant.choices)
        return {
            key: value
            for key, value in self._usual(variant.weighting).choices
            if made[key] not in self.conventions.get(key, (value,))
        }

    def _program(self, variant: Variant) -> Program | System:
        """The engine itself runs a model that is more than a sum over a bag of words."""
        made, analysis = dict(variant.choices), variant.analysis
        if variant.weighting == "bm25":
            formula = _bm25(*_bm25_texts(made))
        elif variant.weighting == "tfidf":
            document, query = ([made[f"{side} {part}"] for part in PARTS] for side in SIDES)
            formula = Formula(_tfidf(*query, made["log"]), _tfidf(*document, made["log"]))
        elif self.kind == "postings":
            formula = Formula(Symbol("qtf"), Symbol("tf"))
        elif self._is_program:
            assert self.reference.formula
            formula = self.reference.formula
        else:
            return self._analysed(self.reference, variant, {})
        given = {key: made[key] for key in (*_STATISTICS, *_TUNED) if made.get(key)}
        return Program(self._counting, analysis, formula, given, made["operator"] == "and")

    def _analysed(
        self, system: System, variant: Variant, unstated: Mapping[str, tuple[str, ...]]
    ) -> System:
        for key, value in variant.choices:
            if key not in _OF_ANALYSIS[2:] or value in unstated.get(key, ()):
                continue
            if value != (system.stated(key) or self._analyses[key][0]):
                system = system.set(key, "fold" if value in DROPPINGS else value or None)
        return system

    def system(self, variant: Variant) -> System | None:
        """The system that the variant would be a right answer to, if a SPEC can say it."""
        made, reference = dict(variant.choices), self.reference
        if self.slips(variant).keys() & {*_STATISTICS, "words", "lowered"}:
            return None
        if not variant.weighting:
            return self._analysed(reference, variant, self.conventions)
        name, settings = _model(variant.weighting, made)
        if not name:
            return None
        system = reference if name == self.start.weighting else reference.with_model(name)
        for key, value in settings.items():
            if name == "formula" or show_value(system.value(key)) != value:
                system = system.set(key, value)
        return self._analysed(system, variant, self.conventions)


def _uses(program: Program, symbol: str) -> bool:
    sides = program.formula.document, program.formula.query, program.formula.part
    return any(side.uses(symbol) for side in sides if side)


def _around(value: str, values: tuple[str, ...]) -> list[str]:
    """The value itself, and those that are 1, 3 and 7 steps to either side of it."""
    ordered = sorted({value, *values}, key=float)
    places = (ordered.index(value) + step for step in (0, -1, 1, -3, 3, -7, 7))
    return [ordered[min(max(place, 0), len(ordered) - 1)] for place in places]


def _parsed(text: str, side: str = "document") -> Expression:
    """k1 and b become symbols like `tf`, so that one tree serves for all their values."""
    tree = parse_formula(text, side, lambda _name: 0).tree
    return tree.rewritten(
        lambda part: Symbol(part.name) if isinstance(part, Symbol) and part.name in _TUNED else None
    )


def _bm25_texts(made: dict[str, str]) -> tuple[str, str]:
    document = f"({made['idf']})*({made['saturation']})".replace("log", _LOGS[made["log"]])
    return document, "qtf" if made["k3"] == "inf" else "qtf*({k3}+1)/(qtf+{k3})".format_map(made)


@cache
def _bm25(document: str, query: str) -> Formula:
    return Formula(_parsed(query, "query"), _parsed(document))


@cache
def _tfidf(tf: str, idf: str, norm: str, base: str) -> Expression:
    def part(value: str, letters: str) -> Expression:
        if len(value) == 1:
            return document_weight(letters.format(value), base)
        return _parsed(value.replace("log", _LOGS[base]))

    frequency = part(tf, "{}nn")
    weight = frequency * part(idf, "b{}n")
    divisors = {
        "c": Aggregate("|d|", "norm", weight),
        "squared": Aggregate("|d|²", "sum", weight * weight),
        "unweighted": Aggregate("|tf|", "norm", frequency),
        "shared": Aggregate(OF_QUERYS_TERMS, "norm", weight),
    }
    return weight / divisors[norm] if norm in divisors else weight * part(norm, "bn{}")


def _model(weighting: str, made: dict[str, str]) -> tuple[str, dict[str, str]]:
    """The model and settings that say it, if any do. A BM25 can always be a typed formula."""
    if weighting == "tfidf":
        smart = ".".join("".join(made[f"{side} {part}"] for part in PARTS) for side in SIDES)
        return "tfidf" if len(smart) == 7 else "", {"smart": smart, "log": made["log"]}
    numbers = {key: made[key] for key in _TUNED}
    named = next((name for name, text in _BM25_IDFS.items() if text == made["idf"]), None)
    is_in_range = 0 <= float(made["b"]) <= 1 and 0 <= float(made["k1"]) <= 100
    if named and is_in_range and (made["log"], made["saturation"]) == ("e", _SATURATION):
        return "bm25", numbers | {"k3": made["k3"], "idf": named}
    document, query = _bm25_texts(made)
    used = {key: value for key, value in numbers.items() if _parsed(document).uses(key)}
    return "formula", {"document": document} | ({} if query == "qtf" else {"query": query}) | used
