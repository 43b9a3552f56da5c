"""Programs read the parts of a score by their English names, so these are translated when drawn."""

from tui_ir.i18n import N_, _

SPOKEN = frozenset({
    N_("boost"), N_("distance"), N_("high"), N_("length"), N_("low"), N_("mean"), N_("pivot"),
    N_("rank"), N_("scaled"), N_("score"), N_("sum"), N_("unique"), N_("unique_q"), N_("weight"),
})  # fmt: skip
"""The symbols that are words, and so are translated when shown."""
_NAMES = {
    *SPOKEN,
    N_("(match)"),
    N_("(smoothing)"),
    N_("(votes)"),
    N_("(random jump)"),
    N_("(dead ends)"),
    N_("(rest)"),
    N_("(feedback)"),
    N_("document"),
    N_("links"),
    N_("query"),
    N_("score/sum"),
    N_("share"),
}


def spoken(name: str) -> str:
    """The name of a part of a score in the user's language. Any other name is left as it is."""
    return _(name) if name in _NAMES else name
