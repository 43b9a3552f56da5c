"""A variant's slips in words."""

from tui_ir.engine.models import in_words
from tui_ir.i18n import N_, _, localized
from tui_ir.teaching.marking.variants import PARTS, SIDES, Variant, Variants

_WORDS = {
    ("words", r"\w\w+"): N_("words of one letter dropped"),
    ("words", "letters"): N_("digits dropped"),
    ("words", "spaces"): N_("words cut at spaces only"),
    ("words", "joined"): N_("punctuation deleted before cutting"),
    ("words", "joined ascii"): N_("only ASCII punctuation deleted before cutting"),
    ("words", ""): N_("words cut at punctuation"),
    ("lowered", "both"): N_("lower-casing"),
    ("lowered", "none"): N_("no lower-casing"),
    ("lowered", "documents"): N_("queries not lower-cased"),
    ("lowered", "queries"): N_("documents not lower-cased"),
    ("stemmer", "none"): N_("no stemming"),
    ("stemmer", "snowball"): N_("the Snowball stemmer"),
    ("stemmer", "porter"): N_("Porter's stemmer"),
    ("stemmer", "plural"): N_("only plurals stemmed"),
    ("stopwords", "none"): N_("stop words kept"),
    ("stopwords", "default"): N_("the default stop words removed"),
    ("accents", "keep"): N_("accents kept"),
    ("fields", ""): N_("the usual fields"),
    ("operator", "and"): N_("only documents with every word"),
    ("operator", "or"): N_("documents with any word"),
    ("df", "cf"): N_("occurrences counted as df"),
    ("length", "distinct"): N_("length in distinct terms"),
    ("length", "words"): N_("length with stop words"),
    ("length", "characters"): N_("length in characters"),
    ("b", "0"): N_("no length normalisation (b = 0)"),
    ("k3", "0"): N_("repeated query words counted once"),
    ("saturation", "tf/(tf+k1*(1-b+b*length/mean))"): N_("no factor k1 + 1"),
    ("saturation", "1*(k1+1)/(1+k1*(1-b+b*length/mean))"): N_("binary tf"),
    ("idf", "1"): N_("no idf"),
    ("tf", "n"): N_("raw tf"),
    ("norm", "n"): N_("no normalisation"),
    ("norm", "squared"): N_("a norm with no square root"),
    ("norm", "unweighted"): N_("a norm without idf"),
    ("norm", "shared"): N_("a norm over the query's terms only"),
}
_FORMS = {
    "words": N_("words cut by {value}"),
    "accents": N_("accents dropped"),
    "fields": N_("only the fields {value}"),
    "log": N_("logarithms in base {value}"),
    "mean": N_("mean length = {value}"),
    "saturation": N_("tf weighed as {value}"),
    "tf": N_("tf weighed as {value}"),
}


def verdict_on(variant: Variant, variants: Variants) -> str:
    made, slips, said = dict(variant.choices), variants.slips(variant), []
    if variant.weighting != variants.start.weighting:
        said.append({"bm25": "BM25", "tfidf": "TF-IDF"}[variant.weighting])
    if {"k1", "b"} <= slips.keys() and (made["k1"], made["b"]) == (slips["b"], slips["k1"]):
        said.append(_("k1 and b swapped"))
        del slips["k1"], slips["b"]
    for key in slips:
        side, _space, part = key.rpartition(" ")
        words = _choice(part, made[key])
        twins = [f"{each} {part}" for each in SIDES]
        is_on_both = all(twin in slips and made[twin] == made[key] for twin in twins)
        if not side or variants.kind != "run" or is_on_both or made[key] == "shared":
            said += [words] * (side != "query")
        elif side == "query":
            said.append(_("{what} in the query", what=words))
        else:
            said.append(_("{what} in the documents", what=words))
    return ", ".join(said)


def _choice(key: str, value: str) -> str:
    if (key, value) in _WORDS:
        return _(_WORDS[key, value])
    if key in PARTS and len(value) == 1:
        return in_words("".join(value if part == key else "n" for part in PARTS))[
            list(PARTS).index(key)
        ]
    value = localized(value) if value.replace(".", "").isdecimal() else value
    return _(_FORMS[key]).format(value=value) if key in _FORMS else f"{key} = {value}"
