"""The known ways to compute something else, each as a choice that can be made another way."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product

from tui_ir.collection.local import LocalCollection
from tui_ir.engine import System
from tui_ir.engine.models import in_words
from tui_ir.i18n import N_, _
from tui_ir.plumbing.specs import show_value
from tui_ir.teaching.marking.submission import OutputKind

_LOGS = {"e": "ln", "10": "log10", "2": "log2"}
_BM25_IDFS = {
    "lucene": "log(1+(N-df+0.5)/(df+0.5))",
    "robertson": "log((N-df+0.5)/(df+0.5))",
    "plain": "log(N/df)",
}
_IDFS = (
    "log(N/df)",
    "log(N/(df+1))",
    "1+log(N/df)",
    "log(1+N/df)",
    "log((N+1)/(df+1))",
    "N/df",
    "1",
)
_LETTERS = {"tf": "nlabL", "idf": "ntps", "norm": "ncu"}
_SIDES = ("document", "query")
_WEIGHTINGS: dict[str, dict[str, tuple[str, ...]]] = {
    "tfidf": {
        **{f"{side} {part}": tuple(_LETTERS[part]) for side in _SIDES for part in _LETTERS},
        "log": tuple(_LOGS),
    },
    "bm25": {
        "k1": (*(f"{n / 10:g}" for n in range(31)), "0.75", "1.25", "1.75"),
        "b": tuple(f"{n / 20:g}" for n in range(21)),
        "k3": ("inf", "0", "1.2", "1.5", "2", "7", "8", "100", "1000"),
        "idf": (*_BM25_IDFS.values(), f"max(0,{_BM25_IDFS['robertson']})", *_IDFS[1:]),
        "log": tuple(_LOGS),
        "numerator": ("tf*(k1+1)", "tf"),
    },
    # Sums of tf·idf that SMART has no letters for.
    "sum": {
        "tf": ("tf/length", "tf", "(1+log(tf))", "log(1+tf)"),
        "idf": _IDFS,
        "log": tuple(_LOGS),
        "query": ("qtf", "1", "qtf*idf"),
    },
}
_TUNED = ("k1", "b")
_OF_QUERY = ("query", "k3", "operator")
_ANALYSIS = ("stemmer", "stopwords", "accents", "fields", "operator")
_WORDS = {
    ("stemmer", "none"): N_("no stemming"),
    ("stemmer", "snowball"): N_("the Snowball stemmer"),
    ("stemmer", "porter"): N_("Porter's stemmer"),
    ("stemmer", "plural"): N_("only plurals stemmed"),
    ("stopwords", "none"): N_("stop words kept"),
    ("stopwords", "default"): N_("the default stop words removed"),
    ("accents", "keep"): N_("accents kept"),
    ("accents", "fold"): N_("accents dropped"),
    ("operator", "and"): N_("only documents with every word"),
    ("operator", "or"): N_("documents with any word"),
    ("k3", "0"): N_("repeated query words counted once"),
    ("numerator", "tf"): N_("no factor k1 + 1"),
    ("idf", "1"): N_("no idf"),
}


@dataclass(frozen=True)
class Variant:
    """A weighting and an analysis, as the value of each choice."""

    weighting: str
    """A key of `_WEIGHTINGS`, or empty for the reference's own model."""
    choices: tuple[tuple[str, str], ...]

    @property
    def untuned(self) -> "Variant":
        return self.changed(dict.fromkeys(_TUNED, ""))

    def changed(self, changes: dict[str, str]) -> "Variant":
        return Variant(self.weighting, tuple((dict(self.choices) | changes).items()))


class Variants:
    """All that a program may have computed in place of a reference system."""

    def __init__(self, collection: LocalCollection, reference: System, kind: OutputKind) -> None:
        self._reference, self._kind = reference, kind
        self.system = cache(self._system)
        fields = [field.query_name for field in collection.index.schema.text_fields]
        prose = [name for name in fields if name in ("title", "text")]
        searched = ["/".join(names) for names in (fields, prose, *([name] for name in fields[:6]))]
        self._analyses = {
            "stemmer": (collection.stemmer, "none", "snowball", "porter", "plural"),
            "stopwords": (collection.stopwords, "none", "default"),
            "accents": (collection.accents, "fold", "keep"),
            "fields": ("", *filter(None, searched if len(fields) > 1 else ())),
            "operator": ("or" if reference.model.ranked else "and", "and", "or"),
        }
        analysis = {key: reference.stated(key) or self._analyses[key][0] for key in _ANALYSIS}
        is_known = reference.name in ("bm25", "tfidf") and kind != "postings"
        self.start = _usual(reference.name if is_known else "", analysis, reference)

    @property
    def starts(self) -> list[Variant]:
        """The reference, and then each other weighting as it comes."""
        if self._kind == "postings" or not self._reference.model.ranked:
            return [self.start]
        analysis = {key: value for key, value in self.start.choices if key in _ANALYSIS}
        others = (name for name in _WEIGHTINGS if name != self.start.weighting)
        return [self.start, *(_usual(name, analysis, self._reference) for name in others)]

    def options(self, variant: Variant) -> dict[str, tuple[str, ...]]:
        every = self._analyses | _WEIGHTINGS.get(variant.weighting, {})
        return {
            key: values
            for key, values in every.items()
            if self._kind == "run" or not key.startswith(_OF_QUERY)
        }

    def neighbours(self, variant: Variant) -> Iterator[Variant]:
        """Those that are one slip away. A slip in a shared function changes both sides."""
        options, made = self.options(variant), dict(variant.choices)
        if variant.weighting == "bm25":
            # Each of k1 and b can make up for the other, so they also move together.
            k1s, bs = (_around(made[key], options[key]) for key in _TUNED)
            moves = [*product(k1s[:3], bs[:3]), *product(k1s, bs[:1]), *product(k1s[:1], bs)]
            yield from (variant.changed({"k1": k1, "b": b}) for k1, b in moves)
        for key, values in options.items():
            if key in _TUNED:
                continue
            twin = key.replace("document ", "query ")
            for value in values:
                if twin != key:
                    yield variant.changed({key: value, twin: value})
                if twin == key or self._kind == "run":
                    yield variant.changed({key: value})

    def slips(self, variant: Variant) -> dict[str, str]:
        """For each choice that is not the usual one, what the usual one is."""
        analysis = {key: value for key, value in self.start.choices if key in _ANALYSIS}
        usual, made = _usual(variant.weighting, analysis, self._reference), dict(variant.choices)
        return {key: value for key, value in usual.choices if made[key] != value}

    def _system(self, variant: Variant) -> System:
        made, reference = dict(variant.choices), self._reference
        name, settings = _model(variant.weighting, made) if variant.weighting else ("", {})
        system = reference if name in ("", reference.name) else reference.with_model(name)
        if name == "formula":
            system = system.set("document", settings.pop("document"))
        changed = {key: made[key] or None for key in self.slips(variant) if key in _ANALYSIS}
        for key, value in (settings | changed).items():
            if key in changed or name == "formula" or show_value(system.value(key)) != value:
                system = system.set(key, value)
        return system

    def in_words(self, variant: Variant) -> str:
        made, slips, said = dict(variant.choices), self.slips(variant), []
        if variant.weighting == "sum":
            said.append(_("a sum of {weight}", weight=self.system(variant).stated("document")))
            slips = {key: value for key, value in slips.items() if key in (*_ANALYSIS, "query")}
        elif variant.weighting != self.start.weighting:
            said.append({"bm25": "BM25", "tfidf": "TF-IDF"}[variant.weighting])
        for key in slips:
            side, _space, part = key.partition(" ")
            if not part:
                said.append(_choice_in_words(key, made[key]))
                continue
            letters = "".join(made[f"{side} {each}"] for each in _LETTERS)
            words = in_words(letters)[list(_LETTERS).index(part)]
            words = {"tf": _("raw tf"), _("no norm"): _("no normalisation")}.get(words, words)
            twins = [f"{each} {part}" for each in _SIDES]
            if self._kind != "run" or all(t in slips and made[t] == made[key] for t in twins):
                said += [words] * (side == "document")
            elif side == "query":
                said.append(_("{what} in the query", what=words))
            else:
                said.append(_("{what} in the documents", what=words))
        return ", ".join(said)


def _around(value: str, values: tuple[str, ...]) -> list[str]:
    """The value itself, and those that are 1, 3 and 7 steps to either side of it."""
    ordered = sorted({value, *values}, key=float)
    places = (ordered.index(value) + step for step in (0, -1, 1, -3, 3, -7, 7))
    return [ordered[min(max(place, 0), len(ordered) - 1)] for place in places]


def _choice_in_words(key: str, value: str) -> str:
    if (key, value) in _WORDS:
        return _(_WORDS[key, value])
    if key == "log":
        return _("logarithms in base {base}", base=value)
    if key == "fields":
        return _("only the fields {names}", names=value) if value else _("the usual fields")
    return _("{what} in the query", what=value) if key == "query" else f"{key} = {value}"


def _usual(weighting: str, analysis: dict[str, str], reference: System) -> Variant:
    """A weighting as the reference has it or, if that is another model, as it comes."""
    made = {key: values[0] for key, values in _WEIGHTINGS.get(weighting, {}).items()}
    system = reference if reference.name == weighting else System(weighting)
    if weighting == "bm25":
        made |= {key: show_value(system.value(key)) for key in ("k1", "b", "k3")}
        made["idf"] = _BM25_IDFS[str(system.value("idf"))]
    elif weighting == "tfidf":
        smart = str(system.value("smart"))
        made = dict(zip(made, [*smart[:3], *smart[-3:], str(system.value("log"))], strict=True))
    return Variant(weighting, tuple((made | analysis).items()))


def _model(weighting: str, made: dict[str, str]) -> tuple[str, dict[str, str]]:
    """The model and settings that say it. What no model has a setting for is a typed formula."""
    if weighting == "tfidf":
        sides = ("".join(made[f"{side} {part}"] for part in _LETTERS) for side in _SIDES)
        return "tfidf", {"smart": ".".join(sides), "log": made["log"]}
    idf = f"({made['idf']})" if made["idf"].startswith("1+") else made["idf"]
    if weighting == "sum":
        document, query, numbers = f"{made['tf']}*{idf}", made["query"].replace("idf", idf), {}
    else:
        numbers = {key: made[key] for key in ("k1", "b")}
        named = next((name for name, text in _BM25_IDFS.items() if text == idf), None)
        if named and made["log"] == "e" and made["numerator"] != "tf":
            return "bm25", numbers | {"k3": made["k3"], "idf": named}
        document = f"{idf}*{made['numerator']}/(tf+k1*(1-b+b*length/mean))"
        query = "qtf" if made["k3"] == "inf" else "qtf*({k3}+1)/(qtf+{k3})".format_map(made)
    typed = {"document": document} | ({} if query == "qtf" else {"query": query})
    return "formula", {
        k: text.replace("log", _LOGS[made["log"]]) for k, text in typed.items()
    } | numbers
