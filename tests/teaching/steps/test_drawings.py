"""The drawn step-throughs show the engine's figures, and their pictures can be read."""

import random
import re

import numpy as np
import pytest

import tui_ir
from tui_ir.render.network import network_lines
from tui_ir.render.text import plain
from tui_ir.teaching.steps.registry import WALKS

CARS = ["coche motor taller", "automóvil motor taller", "coche motor", "flor jardín", "flor taller"]


def picture(walk, step, height=15):
    return "\n".join(map(plain, walk.draw(step, 76, height)))


@pytest.mark.parametrize(
    "query", ["storm AND wind", "NOT storm", "(storm OR rain) AND NOT wind", '"storm cloud" OR sun']
)
def test_the_shaded_sets_are_the_engines_matches(query):
    corpus = tui_ir.open("classroom")
    walk, found = WALKS["sets"](corpus.searcher(), query), corpus.search(query, "boolean", None)
    assert walk.answer == sorted(hit.doc for hit in found)
    assert f": {len(found)} documents" in picture(walk, -1)
    assert "░" in picture(walk, -1).splitlines()[4] and "░" not in picture(walk, 0)


def test_every_region_shows_its_count():
    words = ["sun", "sea", "sand"]
    texts = [
        " ".join(["sky", *(word for bit, word in enumerate(words) if region >> bit & 1)])
        for region in range(8)
        for _copy in range(10 + region)
    ]
    walk = WALKS["sets"](tui_ir.open(texts, language="en").searcher(), " OR ".join(words))
    for height in range(11, 24):
        counts = re.findall(r"(?<![(\d])\d+", picture(walk, 0, height))
        assert sorted(map(int, counts)) == list(range(10, 18))


@pytest.mark.parametrize("topic", "1368")
def test_the_sets_and_the_curve_give_the_measures(topic):
    corpus = tui_ir.open("aula")
    own = corpus.evaluate("bm25", ["P@3", "R@3", "F1@3", "11pt"]).per_topic[topic]
    *at_three, eleven_point = own.values()
    sets = WALKS["retrieved"](corpus.searcher("bm25"), topic, 3, corpus.experiment())
    assert sets.answer == pytest.approx(at_three)
    assert f"/3 = {at_three[0]:.2f}" in picture(sets, 1)
    curve = WALKS["sawtooth"](corpus.searcher("bm25"), topic, 1000, corpus.experiment())
    assert np.mean(curve.answer) == pytest.approx(eleven_point)
    assert "══" not in picture(curve, 1) and "══" in picture(curve, 2)


def test_without_judgments_the_walk_says_what_it_needs():
    assert "judged topic" in WALKS["retrieved"](tui_ir.open(CARS).searcher(), "coche").sentence(0)


@pytest.mark.parametrize("damping", [85, 50])
def test_the_boxes_end_with_the_engines_pagerank(damping):
    site = tui_ir.open("site")
    walk, ranks = WALKS["pagerank"](site.searcher(), "", damping), site.pagerank(damping / 100)
    assert walk.answer == pytest.approx(ranks)
    shown = re.findall(r"║(0\.\d+)", picture(walk, -1))
    assert sorted(shown) == sorted(f"{rank:.3f}" for rank in ranks.values())
    *addends, total = map(float, re.findall(r"0\.\d+", picture(walk, 2).splitlines()[-1]))
    assert sum(addends) == pytest.approx(total, abs=0.003)


@pytest.mark.parametrize("pages", range(2, 9))
def test_every_link_has_its_arrow(pages):
    pairs = [(a, b) for a in range(pages) for b in range(pages) if a != b]
    links = random.Random(pages).sample(pairs, min(2 * pages, len(pairs)))
    lines = network_lines("ABCDEFGH"[:pages], links, np.ones(pages), {}, 1, 76, 14)
    assert len(re.findall("[▶◀▲▼]", "".join(map(plain, lines)))) == len(links)


@pytest.mark.parametrize("k", [2, 3])
def test_the_latent_points_give_the_engines_cosines(k):
    corpus = tui_ir.open(CARS, language="es")
    walk = WALKS["lsa"](corpus.searcher(), "coche automóvil", k)
    (u, values, vt) = (
        np.array([row[-size:] for row in list(table.values())[1:]])
        for table, size in zip(walk.exhibits(2), (k, k, len(CARS)), strict=True)
    )
    documents = vt.T * values
    cosines = documents @ u[0] / np.linalg.norm(documents, axis=1) / np.linalg.norm(u[0])
    hits = corpus.search("coche", f"lsa:k={k},smart=nnn", None)
    assert len(hits) > 2
    assert [hit.score for hit in hits] == pytest.approx([cosines[h.doc] for h in hits], abs=1e-5)


def test_synonyms_meet_on_the_map():
    walk = WALKS["lsa"](tui_ir.open("aula").searcher(), "coche automóvil")
    assert picture(walk, 0).endswith("= 0.00") and picture(walk, 4).endswith("= 1.00")
    rows = picture(walk, 4).splitlines()
    (y, x), (other_y, other_x) = (
        next((n, row.index(word)) for n, row in enumerate(rows) if word in row)
        for word in ("coche", "automóvil")
    )
    assert abs(y - other_y) <= 1 and abs(x - other_x) <= 12


def test_the_model_pane_draws_sets_graphs_and_named_points(command):
    def details(source, query, model):
        return command("search", source, query, "--model", model, "--details", "-k", 1)

    assert "leche (7)" in details("aula", "leche AND NOT azúcar", "boolean")
    assert "═lighthouse═" in details("site", "*", "pagerank")
    assert re.search(r"[│┤].*automóvil", details("aula", "reparar el coche", "lsa:k=8"))
