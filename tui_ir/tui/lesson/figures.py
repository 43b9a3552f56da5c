"""The numbers in a caption, such as `{df storm}`, come from the engine as the step is shown."""

import re
from dataclasses import replace

from tui_ir.collection.local import with_postings
from tui_ir.engine.query import Term
from tui_ir.errors import SettingError
from tui_ir.evaluation.comparison import compare
from tui_ir.evaluation.measures import Measure
from tui_ir.i18n import _
from tui_ir.plumbing.rounding import number
from tui_ir.render.numbers import decimal, p_value, whole
from tui_ir.render.passages import caption
from tui_ir.render.text import plain
from tui_ir.teaching.lessons.captions import BLANK
from tui_ir.tui.workbench.state import State
from tui_ir.tui.workbench.workbench import Workbench

_FIGURE = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")


def figures_in(text: str, workbench: Workbench, state: State) -> tuple[str, list[str]]:
    """The text with a `BLANK` for each figure, and the figures' values."""
    values = [
        found[0][0] if found[1] is None else _figure(found[1].split(), workbench, state)
        for found in _FIGURE.finditer(text)
    ]
    pieces = _FIGURE.sub(BLANK, text).split(BLANK)
    # A bound takes the place of an equals sign: “p < 0.001”, and not “p = < 0.001”.
    for n, value in enumerate(values):
        if value.startswith("< "):
            pieces[n] = re.sub(r"= *$", "", pieces[n])
    return BLANK.join(pieces), values


def _figure(words: list[str], workbench: Workbench, state: State) -> str:
    results = workbench.results(state)
    searcher = with_postings(workbench.collection, _("lessons")).searcher(results.searcher.system)
    ranking, index = results.ranking, searcher.index

    def term(word: str) -> Term:
        if (found := searcher.term(word)) is None:
            raise SettingError(_("“{words}” is a stop word, so it is not searched", words=word))
        return found

    def at_rank(rank: str) -> str:
        if not (rank.isdecimal() and 0 < int(rank) <= ranking.total):
            raise SettingError(_("the query has no result at rank {rank}", rank=rank))
        return results.down_to(int(rank))[int(rank) - 1].id

    def chosen(ids: list[str]) -> str:
        """The document named, or else the selected one."""
        if ids:
            return ids[0]
        return at_rank("1") if state.doc is None else index.id_of(state.doc)

    match words:
        case ["documents"]:
            return whole(index.size)
        case ["terms"]:
            return whole(len(searcher.scope.inverted_index.terms))
        case ["postings"]:
            return whole(len(searcher.scope.inverted_index.docs))
        case ["matches"]:
            return whole(ranking.total)
        case ["matches", *query]:
            return whole(searcher.search(" ".join(query), 1).total)
        case ["top", *rank] if len(rank) < 2:
            return at_rank(rank[0] if rank else "1")
        case ["title", *ids] if len(ids) < 2:
            return plain(caption(index, index.doc_of(chosen(ids)), 50))
        case ["score", *ids] if len(ids) < 2:
            return number(ranking.explain(chosen(ids)).score)
        case ["rank", *ids] if len(ids) < 2:
            return str(ranking.rank_of(chosen(ids)) or "–")
        case ["length", *ids] if len(ids) < 2:
            return number(float(searcher.scope.lengths[index.doc_of(chosen(ids))]))
        case ["distinct", *ids] if len(ids) < 2:
            return whole(len(searcher.scope.vectors[index.doc_of(chosen(ids))][0]))
        case ["df", word]:
            return whole(term(word).df)
        case ["idf", word] if term(word).df:
            return number(searcher.system.idf.evaluate({"N": index.size, "df": term(word).df}))
        case ["tf", word, *ids] if len(ids) < 2:
            found = term(word)
            return number(float(found.tf[found.docs == index.doc_of(chosen(ids))].sum()))
        case ["share", word, *ids] if len(ids) < 2:
            return number(ranking.explain(chosen(ids)).contributions.get(term(word).label, 0.0))
        case ["mean", name]:
            return _measure(name, workbench, replace(state, examined=None))
        case ["p"] if state.compared:
            reports = workbench.evaluator.experiment_and_reports(state)[1]
            if reports[1:] and (tests := compare(reports, state.measure, baseline=1)):
                return p_value(tests[0].randomisation).replace("<", "< ")
        case [name] if not name.islower():
            return _measure(name, workbench, state)
    raise SettingError(
        _("{figure} is no figure that a lesson can show", figure=f"{{{' '.join(words)}}}")
    )


def _measure(name: str, workbench: Workbench, state: State) -> str:
    """A measure of the current system, on the step's topic if it has one."""
    measure = str(Measure.parse(name))
    report = workbench.evaluator.experiment_and_reports(replace(state, measure=measure))[1][0]
    values = report.per_topic.get(state.examined, {}) if state.examined else report.mean
    if measure not in values:
        raise SettingError(_("{measure} has no value here", measure=measure))
    return decimal(values[measure], 2)
