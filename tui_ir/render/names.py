"""Programs read the parts of a score by their English names, so these are translated when drawn."""

from tui_ir.engine.scoring.formula import SPOKEN
from tui_ir.i18n import _

_SPOKEN = SPOKEN | {
    "(match)": _("(match)"),
    "(smoothing)": _("(smoothing)"),
    "(votes)": _("(votes)"),
    "(random jump)": _("(random jump)"),
    "(dead ends)": _("(dead ends)"),
    "(rest)": _("(rest)"),
    "document": _("document"),
    "links": _("links"),
    "query": _("query"),
    "score/sum": _("score/sum"),
    "share": _("share"),
}


def spoken(name: str) -> str:
    return _SPOKEN.get(name, name)
