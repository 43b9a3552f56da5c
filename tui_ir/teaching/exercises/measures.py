"""Exercises on measuring a ranking, and on the agreement of judges."""

import math
from random import Random

from tui_ir.evaluation.exercises import evaluate_pattern
from tui_ir.evaluation.measures import Measure
from tui_ir.i18n import _
from tui_ir.judging.agreement import agreements
from tui_ir.render.blocks import Content
from tui_ir.render.numbers import decimal
from tui_ir.render.table import Column, Table
from tui_ir.render.working import gain_table, trace_table
from tui_ir.teaching.exercises.exercise import Exercise, require, some_documents
from tui_ir.teaching.exercises.question import Question


def evaluation(random: Random) -> Exercise:
    """The relevant documents that were never retrieved count against a ranking."""
    hits, relevant = some_documents(random, 4, 10), random.choice((6, 7, 8))
    require(hits[1] <= 5 < hits[3])
    pattern = "".join("R" if rank in hits else "N" for rank in range(1, 11))
    names = ("P@5", "R@10", "AP", "nDCG@5")
    report = evaluate_pattern(pattern, relevant, measures=[*names, "R@5", "P@10"])
    as_if_all_found = evaluate_pattern(pattern, measures=names).mean
    values, outcome = report.mean, report.outcome

    def question(name: str, slips: dict[str, float], *tables: Table) -> Question:
        arithmetic = f"{name} = {Measure.parse(name).arithmetic(outcome)}"
        working: list[Content] = [*([table] for table in tables), [arithmetic]]
        return Question(_("What is {measure}?", measure=name), values[name], working, slips)

    missed = _("That forgets the relevant documents that were not retrieved.")
    rules = _(
        "A system returns these ten results, where R is relevant and N is not. The collection "
        "has {n} relevant documents. P@k and R@k are precision and recall in the first k. AP is "
        "the mean of the precision at each relevant document, which is 0 for one that is not "
        "retrieved. For nDCG, a relevant document gains 1/log₂(rank + 1), and the ideal ranking "
        "has all the collection's relevant documents first.",
        n=relevant,
    )
    columns = [Column(_("rank"), text=True), *(Column(str(rank)) for rank in range(1, 11))]
    gained = sum(1 / math.log2(rank + 1) for rank in hits if rank <= 5)
    return Exercise(
        [rules, Table(columns, [[_("result"), *pattern]])],
        [
            question(
                "P@5",
                {_("That is recall."): values["R@5"], _("That is at rank 10."): values["P@10"]},
            ),
            question(
                "R@10", {_("That is precision."): values["P@10"], missed: as_if_all_found["R@10"]}
            ),
            question("AP", {missed: as_if_all_found["AP"]}, trace_table(outcome, range(1, 11))),
            question(
                "nDCG@5",
                {missed: as_if_all_found["nDCG@5"], _("That is before normalising."): gained},
                gain_table(outcome, range(1, 6)),
            ),
        ],
    )


def kappa(random: Random) -> Exercise:
    """Judges who mostly say no agree often, and much of that is chance."""
    size = 100
    both, only_a, only_b = random.randint(5, 20), random.randint(2, 24), random.randint(2, 24)
    neither = size - both - only_a - only_b
    a, b = both + only_a, both + only_b
    require(a != b, a % 5 == 0 or b % 5 == 0, both + neither >= 70)
    grades = [(1, 1)] * both + [(1, 0)] * only_a + [(0, 1)] * only_b + [(0, 0)] * neither
    (found,) = agreements({("", str(n)): {"A": x, "B": y} for n, (x, y) in enumerate(grades)})
    assert found.kappa is not None
    require(0.15 < found.kappa < 0.55)
    pooled = ((a + b) / (2 * size)) ** 2 + (1 - (a + b) / (2 * size)) ** 2
    rules = _(
        "Judges A and B each said whether {n} documents are relevant. Cohen's kappa is "
        "(P(A) − P(E))/(1 − P(E)). P(A) is the share on which they agree. P(E) is the share "
        "expected by chance, if each judge kept their own rate of yes: do not pool the two.",
        n=size,
    )
    yes, no = _("yes"), _("no")
    table = Table(
        [Column("", text=True), Column(f"B: {yes}"), Column(f"B: {no}")],
        [[f"A: {yes}", both, only_a], [f"A: {no}", only_b, neither]],
    )
    observed, chance = decimal(found.observed), decimal(found.chance, 4)
    rates = f"({a}/{size})·({b}/{size}) + ({size - a}/{size})·({size - b}/{size})"
    only_yes, pooling = _("That counts only agreeing on yes."), _("That pools the judges' rates.")
    even = _("That takes yes and no to be equally likely.")
    return Exercise(
        [rules, table],
        [
            Question(
                _("What is {measure}?", measure="P(A)"),
                found.observed,
                [[f"P(A) = ({both} + {neither})/{size} = {observed}"]],
                {only_yes: both / size},
            ),
            Question(
                _("What is {measure}?", measure="P(E)"),
                found.chance,
                [
                    [_("A says yes {a} times, and B {b} times.", a=a, b=b)],
                    [f"P(E) = {rates} = {chance}"],
                ],
                {only_yes: a * b / size**2, pooling: pooled, even: 0.5},
            ),
            Question(
                _("What is {measure}?", measure="kappa"),
                found.kappa,
                [[f"kappa = ({observed} − {chance})/(1 − {chance}) ≈ {decimal(found.kappa)}"]],
                {
                    _("That is before normalising."): found.observed - found.chance,
                    pooling: found._replace(chance=pooled).kappa or 0,
                    even: found._replace(chance=0.5).kappa or 0,
                },
            ),
        ],
    )
