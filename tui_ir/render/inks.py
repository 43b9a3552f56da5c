"""Which of a ranking's terms get a colour, and the words that they are shown by."""

from tui_ir.engine import AnyTerm, Ranking
from tui_ir.i18n import _
from tui_ir.render.palette import ADDED, GREY, Ink, ink
from tui_ir.render.text import Line, abridged, clip, span

MOST_COLOURS = 5
_HITS_WEIGHED = 5


class Inks(dict[str, Ink]):
    """The ink of each part of a ranking's scores, by its label.

    The five terms that fill the top bars most have colours. The other terms are grey, and so are
    those that feedback added.
    """

    def __init__(self, ranking: Ranking) -> None:
        self._terms = ranking.terms
        labels = [term.label for term in self._terms]
        before = ranking.scorer.before if ranking.scorer else None
        asked = {entry.term.label for entry in before.query.terms} if before else set(labels)
        self.coloured = _foremost([label for label in labels if label in asked], ranking)
        """The labels that have a colour, in the order of their colours."""
        for term in self._terms:
            own = GREY if term.label in asked else ADDED
            if term.label in self.coloured:
                own = ink(self.coloured.index(term.label))
            self[term.label] = own._replace(name=term.shown_word)
        self.parts = {label: self[label] for label in ranking.labels}
        """The inks of the parts that the bars are made of."""

    def __missing__(self, label: str) -> Ink:
        """A part that is no term, such as a page's votes, may have one of two more colours."""
        if len(self.coloured) >= MOST_COLOURS + 2:
            return GREY
        self.coloured.append(label)
        return self.setdefault(label, ink(len(self.coloured) - 1))

    @property
    def terms(self) -> list[tuple[AnyTerm, Ink]]:
        """Each term with its ink. Not cached, since a server's ranking keeps learning of terms."""
        return [(term, self[term.label]) for term in self._terms]

    def shares(self, parts: dict[str, float]) -> list[tuple[float, Ink]]:
        """A score's parts as a bar draws them: the coloured ones, then the grey ones together."""
        inked = [(share, self[label]) for label, share in parts.items()]
        return sorted(inked, key=lambda part: part[1].is_grey)

    def rest(self, labels: list[str]) -> tuple[str, Ink]:
        """The one name and ink that stand for several parts."""
        if all(self[label].swatch == ADDED.swatch for label in labels):
            return _("{n:,} added", n=len(labels)), ADDED
        return _("{n:,} more", n=len(labels)), GREY


def _foremost(labels: list[str], ranking: Ranking) -> list[str]:
    if len(labels) <= MOST_COLOURS:
        return labels
    top = ranking.shares(ranking.docs[:_HITS_WEIGHED]) if len(ranking) else []
    by_share = sorted(labels, key=lambda label: -sum(abs(row.get(label, 0)) for row in top))
    return sorted(by_share[:MOST_COLOURS], key=labels.index)


def legend(inks: Inks, width: int) -> Line:
    keys = [own.label(label) for label, own in inks.parts.items() if not own.is_grey]
    if grey := [label for label, own in inks.parts.items() if own.is_grey]:
        name, own = inks.rest(grey) if grey[1:] else (grey[0], inks[grey[0]])
        keys.append(own.label(name))
    # The first key is cut short, if need be, so that the legend always names something.
    keys[:1] = [clip(key, width - 2 * (len(keys) > 1)) for key in keys[:1]]
    return abridged(keys, span("  "), width)
