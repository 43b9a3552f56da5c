"""The settings that a system takes beside its model's own parameters."""

from tui_ir.engine.analysis.analyzer import ACCENTS, STEMMERS
from tui_ir.engine.models.feedback import METHODS
from tui_ir.engine.parameters import Choice, Number, Text, evenly
from tui_ir.engine.query.refinement import check_match
from tui_ir.i18n import N_


def _anything(text: str) -> None:
    """Files and fields can only be checked against a collection."""


# Settings that every model takes. Left out, they are the collection's.
COMMON = (
    Choice("stemmer", N_("how words are reduced to terms"), STEMMERS),
    Choice("stopwords", N_("which words are left out"), ("default", "none"), _anything),
    Choice("accents", N_("whether words that differ only in accents are one"), ACCENTS),
    Choice("operator", N_("what words side by side mean"), ("or", "and")),
    Choice(
        "match",
        N_("how many of the loose words a document must have"),
        ("any", "2", "3", "50%", "75%", "100%"),
        check_match,
    ),
    Choice("fields", N_("which fields a plain word searches"), ("",), _anything),
    Text("synonyms", N_("a file of synonyms, in Solr's format"), ("none",)),
    Text("same", N_("more synonyms, with a semicolon between rules"), ("",)),
    Text("stop", N_("more stop words"), ("",)),
)
ANALYSIS = ("stemmer", "stopwords", "accents")
"""The settings that say how text becomes terms."""
# Typed settings have nothing to step through, so they are controls only once they are stated.
TYPED = ("fields", "synonyms", "same", "stop")
PHRASES = Number(
    "phrases",
    N_("the weight of two neighbouring words where they stand together or near"),
    0,
    0,
    100,
    0.05,
    evenly(0, 0.5, 11),
)
FEEDBACK = Choice("feedback", N_("rewrite the query from relevant documents"), ("none", *METHODS))
FROM = Choice(
    "from", N_("whether the top documents are taken as relevant, or your grades"), ("top", "grades")
)
FUSING = (
    Number("weight", N_("how much this part counts"), 1, 0, 1000, 0.1, evenly(0, 2, 11)),
    Choice("fusion", N_("a sum of scaled scores, or of reciprocal ranks"), ("sum", "rrf")),
)
