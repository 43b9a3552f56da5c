"""Exercises in which pages, or users, vote for one another."""

from dataclasses import replace
from itertools import islice
from random import Random
from statistics import mean

import numpy as np

from tui_ir.engine import Graph, PageRank
from tui_ir.i18n import _
from tui_ir.plumbing.rounding import number
from tui_ir.recommend import Recommender
from tui_ir.recommend.ratings import Ratings
from tui_ir.render.blocks import Content
from tui_ir.render.links import iterations_table, votes_table
from tui_ir.render.numbers import decimal
from tui_ir.render.ratings import arithmetic, parts_table
from tui_ir.render.table import Column, Entry, Table
from tui_ir.teaching.exercises.exercise import Exercise, require
from tui_ir.teaching.exercises.question import TOLERANCE, Question, written


def _after(graph: Graph, damping: float, iterations: int) -> PageRank:
    """The ranks after so many iterations, whether they have settled or not."""
    history = list(islice(graph.iterate(damping), iterations + 1))
    changes = abs(np.diff(history, axis=0)).sum(axis=1).tolist()
    return PageRank(graph, damping, "uniform", history[-1], history[-2], changes)


def pagerank(random: Random) -> Exercise:
    """The page with the most links to it does not come first."""
    size, damping = 5, 0.8
    links = [
        sorted(random.sample([other for other in range(size) if other != page], count))
        for page, count in enumerate(random.sample([0, 1, 1, 2, 2], size))
    ]
    sources, targets = np.array([(page, to) for page, own in enumerate(links) for to in own]).T
    graph = Graph(size, sources, targets, [])
    first, second = _after(graph, damping, 1), _after(graph, damping, 2)
    links_in = np.bincount(targets, minlength=size)
    popular, (runner_up, best) = int(links_in.argmax()), second.ranks.argsort()[-2:].tolist()
    require(links_in[best] < links_in[popular], (links_in == links_in[popular]).sum() == 1)
    require(second.ranks[best] - second.ranks[runner_up] > 4 * TOLERANCE)

    def name(page: int) -> str:
        return str(page + 1)

    def question(text: str, found: PageRank, page: int, *before: Content) -> Question:
        rank, iterations = float(found.ranks[page]), len(found.changes)
        lost = _(
            "The page with no links gives each page {sum}.",
            sum=f"{number(damping)}·{number(found.before[graph.dangling].sum())}/{size}",
        )
        slips = {
            _("That loses the rank of the page with no links."): rank - found.from_dangling,
            _("That leaves out the random jump."): rank - found.from_boredom,
            _("That is with no damping."): float(_after(graph, 1, iterations).ranks[page]),
            _("That is one iteration short."): float(found.before[page]),
        }
        working = [*before, [lost], [votes_table(found, page, name)]]
        return Question(text.format(page=name(page)), rank, working, slips)

    rules = _(
        "Each of these 5 pages starts with a rank of 1/5. In an iteration, a page's new rank is "
        "(1 − d)/5 + d·(what it receives), with d = {d}. Each page shares its old rank equally "
        "among its links. A page with no links shares it among all 5, itself too.",
        d=number(damping),
    )
    table = Table(
        [Column(_("page")), Column(_("links to"), text=True)],
        [[page + 1, written([to + 1 for to in own]) or None] for page, own in enumerate(links)],
    )
    pages = np.arange(size)
    return Exercise(
        [rules, table],
        [
            question(_("What is the rank of page {page} after one iteration?"), first, popular),
            question(
                _("What is the rank of page {page} after two iterations?"),
                second,
                popular,
                [iterations_table(first, pages, name)],
            ),
            Question(
                _("Which page ranks highest after two iterations?"),
                best + 1,
                [[iterations_table(second, pages, name)]],
                {_("That page has the most links to it, but they carry less rank."): popular + 1},
            ),
        ],
    )


def recommend(random: Random) -> Exercise:
    """A neighbour's rating counts by how far it is from that neighbour's own mean."""
    items = random.sample(_("comedy drama western musical thriller").split(), 4)
    rows: dict[str, list[int]] = {}
    for user, count in ("u1", 3), ("u2", 4), ("u3", 4), ("u4", 4):
        # A whole mean keeps the deviations whole.
        while user not in rows or sum(rows[user]) % count or len(set(rows[user][:3])) == 1:
            rows[user] = random.choices(range(1, 6), k=count)
    entries = [(u, i, r) for u, row in enumerate(rows.values()) for i, r in enumerate(row)]
    users, rated, values = np.array(entries).T
    ratings = Ratings(list(rows), items, users, rated, values.astype(float))
    spec = "user-knn:centre=mean,similarity=pearson,shrinkage=0,damping=0"
    prediction = Recommender(ratings, None, []).explain("u1", items[-1], spec)
    require([part.kind for part in prediction.parts] == ["user mean", "user", "user"])
    centre, *neighbours = prediction.parts
    nearer, further = neighbours
    require(0.2 < further.weight < nearer.weight - 0.05, nearer.value != further.value)
    require(nearer.value, further.value, 1 < prediction.score < 5)
    means = {user: int(mean(row)) for user, row in rows.items()}
    deviations = {user: [r - means[user] for r in row] for user, row in rows.items()}

    def table(rows: dict[str, list[int]]) -> Table:
        cells: list[list[Entry]] = [[user, *row] for user, row in rows.items()]
        cells[0].append(None)
        return Table([Column(_("user"), text=True), *map(Column, items)], cells)

    def quotient(user: str) -> str:
        own, theirs = np.array(deviations["u1"]), np.array(deviations[user][:3])
        return f"sim(u1, {user}) = {own @ theirs}/√({own @ own}·{theirs @ theirs})"

    def similarity(user: str, value: float, *before: Content) -> Question:
        own, theirs = np.array(rows["u1"]), np.array(rows[user][:3])
        raw = float(own @ theirs / np.sqrt((own @ own) * (theirs @ theirs)))
        slips = {
            _("That is before taking away the means."): raw,
            _("That takes the mean of just the items in common."): float(
                np.corrcoef(own, theirs)[0, 1]
            ),
        }
        text = _("What is the similarity of u1 and {user}?", user=user)
        return Question(text, value, [*before, [f"{quotient(user)} ≈ {decimal(value)}"]], slips)

    listed = "; ".join(f"{user}: {value}" for user, value in means.items())
    centred: Content = [_("Take away each user's mean ({means}).", means=listed), table(deviations)]
    (stranger,) = rows.keys() - {"u1", nearer.id, further.id}
    rules = _(
        "A deviation is a rating less the mean of all that user's ratings. Two users' similarity "
        "is the cosine between their deviations, over the items that both rated. A prediction is "
        "the user's mean + Σ similarity·deviation/Σ similarity, over the other users whose "
        "similarity is above 0."
    )
    last = Question(
        _("What rating is predicted for u1 and “{item}”?", item=items[-1]),
        prediction.score,
        [
            [_("{sum} is not above 0, so that user is left out.", sum=quotient(stranger))],
            [f"{part.id}: {arithmetic(part)}" for part in neighbours],
            [parts_table(prediction, str)],
        ],
        {
            _("That averages the ratings, and not their deviations."): sum(
                replace(part, value=part.rating or 0).share for part in neighbours
            ),
            _("That does not divide by the sum of the similarities."): centre.share
            + sum(part.weight * part.value for part in neighbours),
            _("That leaves out the user's mean."): prediction.score - centre.share,
        },
    )
    return Exercise(
        [rules, table(rows)],
        [
            similarity(nearer.id, nearer.weight, centred),
            similarity(further.id, further.weight),
            last,
        ],
    )
