"""Takes a query of plain words straight to MaxScore, with no tree and no `Query` on the way."""

import re
from functools import cached_property

from tui_ir.engine.analysis.words import UNSPACED, words_of
from tui_ir.engine.index.scope import Scope
from tui_ir.engine.query.lookup import word_term
from tui_ir.engine.query.parser import check_length
from tui_ir.engine.query.query import tally
from tui_ir.engine.scoring.formula import Formula, Operation
from tui_ir.engine.scoring.formula_scorer import summing_order, weights_of
from tui_ir.engine.scoring.impacts import StoredWeights
from tui_ir.engine.scoring.maxscore import ShareList, max_score, share_lists, slots_for
from tui_ir.engine.scoring.topk import Scored, best

# Anything but Latin letters, digits and spaces, or capitals that could be an operator.
_MAY_BE_SYNTAX = re.compile(r"[^A-Za-z0-9À-ÖØ-öø-ɏ ]|[A-Z]{2}")


class Shortcut:
    """For a system in which any word will do, and a score is the sum of the words' shares."""

    def __init__(self, formula: Formula, scope: Scope, is_default_model: bool) -> None:
        self._formula, self._scope, self._is_default_model = formula, scope, is_default_model
        self._slots = slots_for(scope.index)

    def top_k(self, text: str, literal: bool, k: int) -> Scored | None:
        """None if the text may be more than words, or they cannot be ranked this way."""
        if not literal:
            check_length(text)
        if (UNSPACED if literal else _MAY_BE_SYNTAX).search(text):
            return None
        words, stored = words_of(text), self._stored
        lists = stored.lists(words) if stored else self._computed(words)
        return best(*max_score(lists, k, self._slots), k) if lists else None

    @cached_property
    def _stored(self) -> StoredWeights | None:
        if not (self._is_default_model and StoredWeights.suit(self._scope)):
            return None
        assert isinstance(self._formula.document, Operation)
        return StoredWeights(self._formula.document, self._scope)

    def _computed(self, words: list[str]) -> list[ShareList]:
        scope = self._scope
        terms = tally([(term, 1.0) for word in words if (term := word_term(word, scope))])
        return share_lists(self._formula, weights_of(self._formula, summing_order(terms), scope))
