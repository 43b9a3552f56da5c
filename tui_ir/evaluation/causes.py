"""Why a topic fails: what its relevant documents lack, and what the results above them win on."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import islice
from typing import Literal

import numpy as np

from tui_ir.engine import Ranking
from tui_ir.engine.analysis import normalize
from tui_ir.engine.arrays import NOTHING, Array, contains, index_of
from tui_ir.engine.index import Scope, text_of
from tui_ir.engine.query import Term, listed_term, word_term
from tui_ir.i18n import _, ngettext

CauseKind = Literal[
    "vocabulary", "term", "short", "long", "spread", "unmatched", "unjudged", "empty"
]

MINOR = 1 / 2
"""A cause or a fix with no more than this share of the weight of the greatest is left unsaid."""
_PAGE = 10
_MOST_LACKED, _MOST_INSTEAD, _MOST_EXAMINED = 2, 3, 50
_MOST_READ, _MOST_TEXT = 3, 50_000


@dataclass(frozen=True)
class Cause:
    """One reason why a topic fails, and the documents that show it."""

    kind: CauseKind
    ids: tuple[str, ...] = ()
    word: str = ""
    """The query's word that relevant documents lack, or that others win on."""
    instead: tuple[str, ...] = ()
    """The words that stand out in the relevant documents that lack it, or lose on it."""
    synonyms: tuple[tuple[float, str], ...] = ()
    """Those words that may be other names of it, each after the share that uses it."""

    def __str__(self) -> str:
        lacks = self.kind == "vocabulary"
        said = _("; used instead: {words}") if lacks else _("; relevant ones use: {words}")
        return self._finding + said.format(words=", ".join(self.instead)) * bool(self.instead)

    @property
    def _finding(self) -> str:
        n, word = len(self.ids), self.word
        match self.kind:
            case "vocabulary":
                return ngettext(
                    "{n} relevant document lacks “{word}”",
                    "{n} relevant documents lack “{word}”",
                    n,
                    word=word,
                )
            case "term":
                return ngettext(
                    "{n} result wins on “{word}”", "{n} results win on “{word}”", n, word=word
                )
            case "short":
                return ngettext(
                    "{n} result wins by being short", "{n} results win by being short", n
                )
            case "long":
                return ngettext("{n} result wins by being long", "{n} results win by being long", n)
            case "spread":
                return ngettext(
                    "{n} result wins on no one term", "{n} results win on no one term", n
                )
            case "unmatched":
                return ngettext(
                    "{n} relevant document is not retrieved",
                    "{n} relevant documents are not retrieved",
                    n,
                )
            case "unjudged":
                return ngettext(
                    "too little is judged to be sure: {n} result above a relevant one has no grade",
                    "too little is judged to be sure: "
                    "{n} results above a relevant one have no grade",
                    n,
                )
        return _("no document here is graded relevant: grade more results, or reword the topic")


def causes_of(
    ranking: Ranking, grades: Mapping[str, int], relevant_from: int, scope: Scope | None
) -> list[Cause]:
    """The causes, the most telling first. With no `scope`, words and lengths are not looked into.

    A rival is a result on the first page that stands above a more relevant document. A relevant
    document is missed if it stands below a rival, or is not retrieved.
    """
    index, docs = ranking.corpus, ranking.docs.tolist()
    graded = {doc: g for id, g in grades.items() if g >= 0 and (doc := index.find(id)) is not None}
    place = {doc: at for at, doc in enumerate(docs)}
    relevant = [doc for doc, grade in graded.items() if grade >= relevant_from]
    relevant.sort(key=lambda doc: place.get(doc, len(docs)))
    if not relevant:
        return [Cause("empty")]

    def is_below(doc: int, rival: int) -> bool:
        return place.get(doc, len(docs)) > place[rival] and graded[doc] > graded.get(rival, 0)

    beaten = {
        rival: doc
        for rival in docs[: max(_PAGE, min(len(relevant), _MOST_EXAMINED))]
        if (doc := next((doc for doc in relevant if is_below(doc, rival)), None)) is not None
    }
    missed = [d for d in relevant if d not in place or any(is_below(d, r) for r in beaten)]
    terms = [entry.term for entry in ranking.query.terms] if ranking.query and scope else []

    causes = list(_lacked_words(ranking, terms, missed[:_MOST_EXAMINED], scope)) if scope else []
    if not causes and (lost := [doc for doc in missed if doc not in place]):
        causes.append(Cause("unmatched", _ids(ranking, lost)))
    for cause in _wins(ranking, terms, {r: doc for r, doc in beaten.items() if doc in place}):
        # That results win on a word which the relevant ones lack is the same finding again.
        if cause.word and any(other.word == cause.word for other in causes):
            continue
        if scope and cause.kind == "term":
            top = max(graded[doc] for doc in missed)
            best = [doc for doc in missed if graded[doc] == top][:_MOST_EXAMINED]
            # Words that an earlier cause has named need no second mention.
            named = {word for other in causes for word in other.instead}
            words = _telling_words(np.array(best), terms, scope)
            cause = _with_words(cause, [w for w in words if w not in named], np.array(best), scope)
        causes.append(cause)
    if 2 * len(unjudged := [rival for rival in beaten if rival not in graded]) > len(beaten):
        causes.append(Cause("unjudged", _ids(ranking, unjudged)))
    return causes


def _ids(ranking: Ranking, docs: Sequence[int] | Array) -> tuple[str, ...]:
    return tuple(ranking.corpus.id_of(int(doc)) for doc in docs)


def _lacked_words(
    ranking: Ranking, terms: list[Term], missed: list[int], scope: Scope
) -> Iterator[Cause]:
    """The words whose absence costs most: the rare ones that many missed documents lack."""
    docs = np.array(missed, np.uint32)
    # A pair that `phrases` adds is no word of the user's.
    words = [term for term in terms if not term.shape.links]
    lacking = {term: docs[~contains(term.docs, docs)] for term in words}
    cost = {t: len(lacking[t]) * np.log1p(scope.index.size / (t.df + 1)) for t in words}
    named: tuple[str, ...] = ()
    for term in sorted(words, key=lambda term: -cost[term])[:_MOST_LACKED]:
        if len(lacking[term]):
            cause = Cause("vocabulary", _ids(ranking, lacking[term]), _typed(ranking, term))
            instead = _telling_words(lacking[term], terms, scope)
            cause = _with_words(cause, instead, lacking[term], scope)
            yield replace(cause, instead=()) if instead == named else cause
            named = instead


def _with_words(cause: Cause, words: Sequence[str], docs: Array, scope: Scope) -> Cause:
    """Any of their words would lift the documents, but a synonym is in most, and in few others."""
    synonyms = []
    for phrase in words:
        terms = (word_term(normalize(word), scope) for word in phrase.split())
        users = reduce(np.intersect1d, (term.docs if term else NOTHING for term in terms))
        if (n := int(contains(users, docs).sum())) >= max(2, len(docs) / 2, len(users) / 5):
            synonyms.append((n / len(docs), phrase))
    return replace(cause, instead=tuple(words), synonyms=tuple(synonyms))


def _typed(ranking: Ranking, term: Term) -> str:
    """A term as the query has it."""
    reading = ranking.query.reading if ranking.query else None
    mentions = reading.mentions if reading else ()
    spans = [mention.span for mention in mentions if mention.clause.label == term.label]
    return reading.at(spans[0]).strip('"').lower() if reading and spans else term.shown_word()


def _telling_words(docs: Array, query: list[Term], scope: Scope) -> tuple[str, ...]:
    """The words that most of these documents use, and use often, and that few others do."""
    terms, tf = map(
        np.concatenate, zip(*(scope.vectors[doc] for doc in docs.tolist()), strict=True)
    )
    asked = {label for term in query for label in term.label.split("|")}
    distinct, which, holders = np.unique(terms, return_inverse=True, return_counts=True)
    df = scope.collection_df(distinct)
    # A very rare word would mend this topic and be no synonym, so middling ones count most.
    rarity = np.log(scope.index.size / df) * np.log(df)
    weights = holders * np.bincount(which, np.sqrt(tf)) * rarity
    best = distinct[np.argsort(-weights, kind="stable")[: len(asked) + 4 * _MOST_INSTEAD]]
    listed = (listed_term(number, scope) for number in best.tolist())
    words = (term.shown_word() for term in listed if term.label not in asked)
    chosen = islice((word for word in words if word.isalpha() and word[1:]), _MOST_INSTEAD)
    fields = [scope.index.fields_of(doc) for doc in docs[:_MOST_READ].tolist()]
    text = " . ".join(text_of(own.get(f.name))[:_MOST_TEXT] for own in fields for f in scope.fields)
    phrases = [_with_companion(word, text.lower(), scope) for word in chosen]
    return tuple(p for p in phrases if not any(other.endswith(f" {p}") for other in phrases))


def _with_companion(word: str, text: str, scope: Scope) -> str:
    """A word with the one that mostly follows it, as *expression* does *regular*; else alone."""
    after = re.findall(rf"{word}(?<!\w{word})\b[ \n]?(\w*)", text)
    terms = [word_term(normalize(each), scope) if each.isalpha() else None for each in after]
    for term, n in Counter(filter(None, terms)).most_common(1):
        same = [w for w, t in zip(after, terms, strict=True) if t and t.key == term.key]
        if n > 1 and 2 * len(same) > len(after):
            return f"{word} {min(same, key=len)}"
    return word


def _wins(ranking: Ranking, terms: list[Term], beaten: dict[int, int]) -> list[Cause]:
    """What gives each rival more than half of its lead, for the two commonest answers."""
    docs = list({*beaten, *beaten.values()})
    shares = dict(zip(docs, ranking.shares(np.array(docs, np.uint32)), strict=True)) if docs else {}
    by_label = {term.label: term for term in terms}
    winners: dict[tuple[CauseKind, str], list[int]] = {}
    for rival, doc in beaten.items():
        leads: dict[tuple[CauseKind, str], float] = defaultdict(float)
        for label in shares[rival].keys() | shares[doc].keys():
            if (lead := shares[rival].get(label, 0) - shares[doc].get(label, 0)) > 0:
                term = by_label.get(label)
                by_length = term and _by_length(term, rival, doc)
                word = _typed(ranking, term) if term else label
                leads[(by_length, "") if by_length else ("term", word)] += lead
        half = sum(leads.values()) / 2
        reason = next((reason for reason, lead in leads.items() if lead > half), ("spread", ""))
        winners.setdefault(reason, []).append(rival)
    causes = [Cause(kind, _ids(ranking, docs), word) for (kind, word), docs in winners.items()]
    causes.sort(key=lambda cause: (cause.kind == "spread", -len(cause.ids)))
    return [cause for cause in causes[:2] if len(cause.ids) > MINOR * len(causes[0].ids)]


def _by_length(term: Term, rival: int, doc: int) -> CauseKind | None:
    """A rival that uses the term no more often, or no more densely, leads on it by its length."""
    own, other = (
        0 if (at := index_of(term.docs, d)) is None else term.tf[at] for d in (rival, doc)
    )
    length, other_length = term.scope.lengths[[rival, doc]]
    if 0 < own <= other and length < other_length:
        return "short"
    return "long" if own > other > 0 and own / length <= other / other_length else None
