"""The words of the trade, for the help."""

from tui_ir.i18n import N_, _
from tui_ir.render.palette import KEY, STRONG
from tui_ir.render.text import Line, span, wrap

_ENTRIES = (
    (N_("term"), N_("what a word becomes after folding and stemming; the index lists terms")),
    (N_("stop word"), N_("a function word, such as “the”, that is left out of searches")),
    (
        N_("posting list"),
        N_("the documents that hold a term, with its count and positions in each"),
    ),
    (N_("posting"), N_("one entry of a posting list: a term in a document, however often")),
    ("tf", N_("term frequency: how often a term occurs in a document")),
    ("df", N_("document frequency: how many documents hold a term")),
    ("idf", N_("inverse document frequency: a weight that is higher for rarer terms")),
    ("SMART", N_("letters for the weights of document.query: tf, then idf, then the norm")),
    (N_("topic"), N_("a need for information, with the query that states it")),
    (N_("judgment"), N_("a grade given to one document for one topic; a file of them is qrels")),
    (N_("pool"), N_("the top results of several systems, gathered to be judged")),
    (N_("run"), N_("a system's results for all the topics")),
    (N_("precision"), N_("the share of the results that is relevant")),
    (
        N_("recall, R"),
        N_(
            "the share of the relevant documents that is found; "
            "in Spanish books, exhaustividad, memoria or cobertura"
        ),
    ),
    (
        "AP, MAP",
        N_("average precision, over a topic's relevant documents; and its mean over topics"),
    ),
    ("nDCG", N_("grades discounted by rank, as a share of what the best order would give")),
    (N_("feedback"), N_("rewriting a query from documents that are, or seem, relevant")),
)


def glossary_lines(width: int) -> list[Line]:
    lines = [span(_("Glossary"), STRONG)]
    for word, meaning in _ENTRIES:
        lines += wrap(span(f"  {_(word)}", KEY) + span(f"  {_(meaning)}"), width, 4)
    return lines
