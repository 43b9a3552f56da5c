"""The words of the trade, for the help."""

from tui_ir.i18n import _
from tui_ir.render.palette import KEY, STRONG
from tui_ir.render.text import Line, span, wrap

_ENTRIES = (
    (_("term"), _("what a word becomes after folding and stemming; the index lists terms")),
    (_("stop word"), _("a function word, such as “the”, that is left out of searches")),
    (_("posting list"), _("the documents that hold a term, with its count and positions in each")),
    (_("posting"), _("one entry of a posting list: a term in a document, however often")),
    ("tf", _("term frequency: how often a term occurs in a document")),
    ("df", _("document frequency: how many documents hold a term")),
    ("idf", _("inverse document frequency: a weight that is higher for rarer terms")),
    ("SMART", _("letters for the weights of document.query: tf, then idf, then the norm")),
    (_("topic"), _("a need for information, with the query that states it")),
    (_("judgment"), _("a grade given to one document for one topic; a file of them is qrels")),
    (_("pool"), _("the top results of several systems, gathered to be judged")),
    (_("run"), _("a system's results for all the topics")),
    (_("precision"), _("the share of the results that is relevant")),
    (
        _("recall, R"),
        _(
            "the share of the relevant documents that is found; "
            "in Spanish books, exhaustividad, memoria or cobertura"
        ),
    ),
    (
        "AP, MAP",
        _("average precision, over a topic's relevant documents; and its mean over topics"),
    ),
    ("nDCG", _("grades discounted by rank, as a share of what the best order would give")),
    (_("feedback"), _("rewriting a query from documents that are, or seem, relevant")),
)


def glossary_lines(width: int) -> list[Line]:
    lines = [span(_("Glossary"), STRONG)]
    for word, meaning in _ENTRIES:
        lines += wrap(span(f"  {word}", KEY) + span(f"  {meaning}"), width, 4)
    return lines
